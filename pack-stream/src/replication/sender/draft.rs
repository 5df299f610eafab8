//! A packet being filled, from which entities can be taken back.

use super::roster::Roster;
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::frames::Store;
use crate::replication::wire::{self, BATCH, Batch, Coverage, Cursor, Request, Scheme, Sink, Step};

/// More than any ending takes: five decisions of at most 16 bits, two flags and a flush.
const ENDING_BITS: u64 = 104;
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

pub(super) struct Draft<'a, S> {
    pub sink: S,
    pub store: &'a Store,
    pub roster: &'a Roster,
    pub baselines: &'a Baselines,
    pub contents: &'a mut Contents,
    pub too_large: &'a mut Vec<u64>,
    pub cursor: Cursor,
    /// Only for the coding without a model.
    pub batch: Option<&'a mut Batch>,
    /// The bits of the budget that the sink may use.
    pub capacity: u64,
    /// The bits that the sink's header takes.
    pub start: u64,
    /// The bits that only a packet with a hello loses to it.
    pub hello_bits: u64,
}

pub(super) struct Checkpoint<S: Sink> {
    mark: S::Mark,
    cursor: Cursor,
    mentions: usize,
    too_large: usize,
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
        let (mentions, too_large) = (self.len(), self.too_large.len());
        Checkpoint { mark: self.sink.mark(), cursor: self.cursor, mentions, too_large }
    }

    pub fn rewind(&mut self, checkpoint: &Checkpoint<S>) {
        self.sink.rewind(checkpoint.mark);
        self.cursor = checkpoint.cursor;
        self.contents.mentions.truncate(checkpoint.mentions);
        self.too_large.truncate(checkpoint.too_large);
    }

    /// Adds pending slots, which rise, until the room runs out. Returns how many came before that.
    pub fn add_all(&mut self, slots: &[u32]) -> usize {
        let (mut batch, active) = (self.batch.take(), self.baselines.active());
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
        let mut sources = [u32::MAX; BATCH];
        for (source, &slot) in sources.iter_mut().zip(slots) {
            *source = self.roster.source(slot as usize).map_or(u32::MAX, |source| source as u32);
        }
        let mut from = self.cursor.from.min(slots[0] as usize);
        let (layout, rows, tick) = (&self.store.layout, &self.store.rows, self.contents.tick);
        batch.code(&Request {
            layout,
            tick,
            baselines: self.baselines,
            from,
            slots,
            sources: &sources,
            rows,
        });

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
        self.cursor.pass(self.baselines, last as usize, true);
        let first = self.len();
        self.contents.extend(added, batch.results(start..end));
        if self.store.layout.blobs > 0 {
            for (index, &slot) in (first..).zip(added) {
                let base = self.baselines.pairs().get(self.baselines.place(slot as usize));
                self.contents.rows.get_mut(index).blobs.clone_from_slice(base.blobs);
            }
        }
        end
    }

    /// Adds a pending slot, if the packet can still be ended within its budget after that.
    #[inline(never)]
    fn add(&mut self, slot: usize) -> Outcome {
        let checkpoint = self.checkpoint();
        if slot < self.cursor.from {
            self.cursor.step(&mut self.sink, self.baselines, Step::NewRun);
        }
        self.write(slot);
        match self.overrun() {
            None => Outcome::Added,
            Some(ended) => self.take_back(slot, &checkpoint, ended),
        }
    }

    #[inline]
    fn write(&mut self, slot: usize) {
        let (layout, tick) = (&self.store.layout, self.contents.tick);
        let Some(source) = self.roster.source(slot) else {
            self.cursor.step(&mut self.sink, self.baselines, Step::Despawn(slot));
            self.contents.push(slot, true);
            return;
        };
        self.cursor.step(&mut self.sink, self.baselines, Step::State(slot));
        let mut row = self.contents.push(slot, false);
        row.copy_from(self.store.rows.get(source));
        row.set_tick(tick);
        if let Some(past) = self.baselines.past(slot, tick) {
            wire::update(&mut self.sink, layout, &past, &mut row, self.cursor.last);
        } else {
            self.cursor.id(&mut self.sink, self.roster.id(slot));
            wire::whole(&mut self.sink, layout, &layout.fields, &mut row);
        }
    }

    #[inline(never)]
    fn take_back(&mut self, slot: usize, checkpoint: &Checkpoint<S>, ended: u64) -> Outcome {
        self.rewind(checkpoint);
        let alone = ended - (self.sink.bit_len() - self.start);
        // Its place in a run changes its cost a little, so only a clear excess counts here.
        let margin = if self.len() == 0 { 0 } else { ENDING_BITS };
        if alone > self.capacity + self.hello_bits + margin {
            self.too_large.push(self.roster.id(slot));
        }
        if alone > self.capacity + margin { Outcome::Skipped } else { Outcome::NoRoom }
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
            { self.cursor }.step(&mut self.sink, self.baselines, Step::End(coverage));
            let len = self.sink.bit_len();
            self.sink.rewind(mark);
            len
        });
        lengths.into_iter().fold(0, u64::max)
    }

    pub fn end(mut self, baseline: u64) -> S {
        let coverage = if self.roster.is_out_of_slots() {
            Coverage::Partial
        } else if self.len() == self.roster.pending().len() {
            Coverage::Complete
        } else if self.roster.all_sent_after(baseline) {
            Coverage::CompleteUnlessLost
        } else {
            Coverage::Partial
        };
        self.cursor.step(&mut self.sink, self.baselines, Step::End(coverage));
        self.sink
    }
}
