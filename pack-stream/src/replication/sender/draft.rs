//! A packet being filled, from which entities can be taken back.

use pack_core::BitWriter;

use super::scribe::{Scribe, Written};
use crate::replication::baselines::Contents;
use crate::replication::wire::{
    BATCH, Batch, Coverage, Cursor, Format, Request, Rest, Scheme, Sink, Step,
};

/// More than any ending takes: five decisions of at most 16 bits, four flags and a flush.
const ENDING_BITS: u64 = 104;
/// An update of more bits than this is as costly to repeat as a spawn.
const LARGE_UPDATE_BITS: u64 = 512;
/// Less room than this is no use for a piece.
const LEAST_PIECE_BITS: u64 = 144;
/// Fewer slots are quicker one by one.
const LEAST_BATCH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Added,
    /// It may fit in an emptier packet.
    NoRoom,
    /// It would not fit in this packet even alone, so it must not hold up the others.
    Skipped,
}

/// What was found out about the slots on the way.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    /// The entity of this id can't be sent.
    TooLarge(u64),
    /// The slot must go in pieces. It is urgent if it always goes first.
    Oversized { slot: usize, bits: u64, is_urgent: bool },
    /// The slot was added, and would be costly to repeat.
    Bulky { slot: usize, bits: u64 },
    /// It goes after the steps.
    Rest(Rest),
}

pub(super) struct Draft<'a, S> {
    pub sink: S,
    pub scribe: Scribe<'a>,
    pub contents: &'a mut Contents,
    pub findings: &'a mut Vec<Finding>,
    pub cursor: Cursor,
    /// Only for the coding without a model.
    pub batch: Option<&'a mut Batch>,
    /// The bits of the budget that the steps may use.
    pub capacity: u64,
    /// The most bits that a packet with just one entity can have. A larger one goes in pieces.
    pub solo_capacity: u64,
    /// The bits that the sink's header takes.
    pub start: u64,
    /// The bits that only a packet with a hello loses to it.
    pub hello_bits: u64,
    /// The bits of pieces that wait to be sent, until room is set aside for them.
    pub piece_bits: Option<u64>,
}

pub(super) struct Checkpoint<S: Sink> {
    mark: S::Mark,
    cursor: Cursor,
    capacity: u64,
    mentions: usize,
    findings: usize,
}

impl<S: Scheme + Sink> Draft<'_, S> {
    pub fn room(&self) -> u64 {
        self.capacity.saturating_sub(self.sink.bit_len())
    }

    pub fn len(&self) -> usize {
        self.contents.mentions.len()
    }

    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint<S> {
        let (cursor, capacity) = (self.cursor, self.capacity);
        let (mentions, findings) = (self.len(), self.findings.len());
        Checkpoint { mark: self.sink.mark(), cursor, capacity, mentions, findings }
    }

    pub fn rewind(&mut self, checkpoint: &Checkpoint<S>) {
        self.sink.rewind(checkpoint.mark);
        (self.cursor, self.capacity) = (checkpoint.cursor, checkpoint.capacity);
        self.contents.truncate(checkpoint.mentions);
        self.findings.truncate(checkpoint.findings);
    }

    /// Sets up to half of the room aside for pieces, once those that always go first are in.
    pub fn make_room_for_pieces(&mut self) {
        let Some(wanted) = self.piece_bits.take() else { return };
        let room = self.capacity.saturating_sub(self.longest_ending());
        let share = if room / 2 >= LEAST_PIECE_BITS { wanted.min(room / 2) } else { 0 };
        self.capacity -= share;
        let left = self.capacity.saturating_sub(self.sink.bit_len() - self.start);
        self.solo_capacity = left.max(self.solo_capacity / 4);
        // Where half is too little, pieces take every other packet.
        if share == 0 && self.contents.number.is_multiple_of(2) && room >= LEAST_PIECE_BITS {
            self.capacity -= wanted.min(room);
        }
    }

    /// Adds pending slots, which rise, until the room runs out. Returns how many came before that.
    pub fn add_all(&mut self, slots: &[u32]) -> usize {
        let (mut batch, active) = (self.batch.take(), self.scribe.baselines.active());
        let stop = slots.chunks(BATCH).enumerate().find_map(|(chunk, slots)| {
            let mut movers = slots.iter().filter(|&&slot| active.contains(slot as usize));
            let stop = match &mut batch {
                Some(batch) if movers.nth(LEAST_BATCH - 1).is_some() => {
                    self.add_batch(batch, slots)
                }
                _ => slots.iter().position(|&slot| self.add(slot as usize) == Outcome::NoRoom),
            };
            Some(chunk * BATCH + stop?)
        });
        self.batch = batch;
        stop.unwrap_or(slots.len())
    }

    /// Returns the index of the slot at which the room ran out.
    fn add_batch(&mut self, batch: &mut Batch, slots: &[u32]) -> Option<usize> {
        let Scribe { grammar, store, roster, baselines } = self.scribe;
        let mut sources = [u32::MAX; BATCH];
        for (source, &slot) in sources.iter_mut().zip(slots) {
            *source = roster.row(store, slot as usize).map_or(u32::MAX, |row| row as u32);
        }
        if roster.rests.slots.len() > 0 {
            let rested = sources
                .iter_mut()
                .zip(slots)
                .filter(|(_, slot)| roster.rests.slots.contains(**slot as usize));
            rested.for_each(|(source, _)| *source = u32::MAX);
        }
        let mut from = self.cursor.from.min(slots[0] as usize);
        let (layout, rows, tick) = (grammar.layout, &store.rows, self.contents.tick);
        batch.code(&Request { layout, tick, baselines, from, slots, sources: &sources, rows });

        let mut index = 0;
        loop {
            // A step is coded from the slot before, which may have been skipped.
            if self.cursor.from == from {
                index = self.add_coded(batch, slots, index);
            }
            let slot = *slots.get(index)? as usize;
            if self.add(slot) == Outcome::NoRoom {
                return Some(index);
            }
            (index, from) = (index + 1, slot + 1);
        }
    }

    /// Adds the batch's updates from `start` on, while they surely fit. Returns where they end.
    fn add_coded(&mut self, batch: &Batch, slots: &[u32], start: usize) -> usize {
        let (mut room, mut end) = (self.room().saturating_sub(ENDING_BITS), start);
        while end < slots.len()
            && let Some((bits, count)) = batch.bits(end)
            && let Some(left) = room.checked_sub(count.into())
        {
            self.sink.bits(bits, count);
            (room, end) = (left, end + 1);
        }
        let added = &slots[start..end];
        let Some(&last) = added.last() else { return end };
        let baselines = self.scribe.baselines;
        self.cursor.pass(baselines, last as usize, true);
        let first = self.len();
        self.contents.extend(added, batch.results(start..end));
        if batch.has_blobs {
            for (index, &slot) in (first..).zip(added) {
                let base = baselines.pairs().get(baselines.place(slot as usize));
                self.contents.rows.get_mut(index).blobs.clone_from_slice(base.blobs);
            }
        }
        end
    }

    /// Adds a pending slot, if the packet can still be ended within its budget after that.
    #[inline(never)]
    fn add(&mut self, slot: usize) -> Outcome {
        if self.cursor.format == Format::V1 && self.exceeds_limit(slot) {
            self.note_too_large(slot);
            return Outcome::Skipped;
        }
        let (checkpoint, before) = (self.checkpoint(), self.sink.bit_len());
        let written = self.scribe.mention(&mut self.sink, &mut self.cursor, self.contents, slot);
        let bits = self.sink.bit_len() - before;
        if written == Written::Spawn || bits > LARGE_UPDATE_BITS {
            self.findings.push(Finding::Bulky { slot, bits });
        }
        if self.scribe.roster.rests.slots.contains(slot) && self.cursor.format == Format::V2 {
            self.add_rests(slot);
        }
        match self.overrun() {
            None => Outcome::Added,
            Some(ended) => self.take_back(slot, &checkpoint, ended),
        }
    }

    /// The frames take larger entities than a receiver of format 1 does.
    fn exceeds_limit(&self, slot: usize) -> bool {
        let Scribe { grammar, store, roster, .. } = self.scribe;
        let len = |source| store.encoded_len(source, roster.owns(source));
        grammar.layout.blobs > 0
            && roster.seats.source(slot).is_some_and(|source| len(source) > grammar.max_bytes)
    }

    /// Sets room aside for the rests of the slot that was just added.
    #[cold]
    fn add_rests(&mut self, slot: usize) {
        let mention = self.len() - 1;
        let mut last_mention =
            self.findings.iter().rev().find_map(Finding::rest).map_or(0, |rest| rest.mention);
        for rest in self.scribe.roster.rests.of(slot, mention, self.scribe.baselines) {
            let mut counter = BitWriter::new(&mut []);
            Rest::code(Some(rest), &mut counter, self.cursor.tick, last_mention);
            // A range coder's length is only known to the byte.
            let bits = counter.bit_len() + if S::MODELLED { 8 } else { 0 };
            self.capacity = self.capacity.saturating_sub(bits);
            self.findings.push(Finding::Rest(rest));
            last_mention = mention;
        }
    }

    #[inline(never)]
    fn take_back(&mut self, slot: usize, checkpoint: &Checkpoint<S>, ended: u64) -> Outcome {
        let ended = ended + (checkpoint.capacity - self.capacity);
        self.rewind(checkpoint);
        let alone = ended - (self.sink.bit_len() - self.start);
        if self.cursor.format == Format::V2 && self.solo_capacity >= self.start + LEAST_PIECE_BITS {
            if alone <= self.solo_capacity || self.scribe.roster.seats.source(slot).is_none() {
                return Outcome::NoRoom;
            }
            let is_urgent = self.piece_bits.is_some();
            self.findings.push(Finding::Oversized { slot, bits: alone, is_urgent });
            return Outcome::Skipped;
        }
        // Its place in a run changes its cost a little, so only a clear excess counts here.
        let margin = if self.len() == 0 { 0 } else { ENDING_BITS };
        if alone > self.capacity + self.hello_bits + margin {
            self.note_too_large(slot);
        }
        if alone > self.capacity + margin { Outcome::Skipped } else { Outcome::NoRoom }
    }

    fn note_too_large(&mut self, slot: usize) {
        let row = self.scribe.roster.row(self.scribe.store, slot);
        self.findings.extend(row.map(|row| Finding::TooLarge(self.scribe.id_of_row(row))));
    }

    /// The bits that the packet would take if it ended here, should they be too many.
    #[inline]
    pub fn overrun(&mut self) -> Option<u64> {
        if self.sink.bit_len() + ENDING_BITS <= self.capacity {
            return None;
        }
        Some(self.longest_ending()).filter(|&ended| ended > self.capacity)
    }

    #[inline(never)]
    fn longest_ending(&mut self) -> u64 {
        let mark = self.sink.mark();
        let lengths = Coverage::ALL.map(|coverage| {
            { self.cursor }.step(&mut self.sink, self.scribe.baselines, Step::End(coverage));
            if self.cursor.format == Format::V2 {
                // No more rests, and no more pieces.
                self.sink.flag(false);
                self.sink.flag(false);
            }
            let len = self.sink.bit_len();
            self.sink.rewind(mark);
            len
        });
        lengths.into_iter().fold(0, u64::max)
    }

    /// Writes all up to the pieces.
    pub fn end(mut self, baseline: u64) -> (S, Coverage) {
        let roster = self.scribe.roster;
        let left_out = roster.pending().len() - self.len();
        let coverage = if roster.is_out_of_slots() {
            Coverage::Partial
        } else if left_out == 0 {
            Coverage::Complete
        } else if left_out == roster.holds.awaited.len() || roster.all_sent_after(baseline) {
            Coverage::CompleteUnlessLost
        } else {
            Coverage::Partial
        };
        self.cursor.step(&mut self.sink, self.scribe.baselines, Step::End(coverage));
        if self.cursor.format == Format::V2 {
            let rests = self.findings.iter().filter_map(Finding::rest);
            Rest::write_all(rests, &mut self.sink, self.cursor.tick);
        }
        (self.sink, coverage)
    }
}

impl Finding {
    fn rest(&self) -> Option<Rest> {
        if let Self::Rest(rest) = *self { Some(rest) } else { None }
    }
}
