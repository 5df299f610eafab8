//! Sends the entities that are too large for a packet, in pieces.
//!
//! A transfer carries one state, however the entity changes meanwhile. Its slot is parked until the
//! last piece is acked, so the baseline that the state was coded against stays put on both sides.

use std::collections::VecDeque;
use std::ops::Range;

use pack_core::BitWriter;

use super::holds::{Holds, Parking};
use super::meter::Meter;
use super::metered::{Account, Metered, Shares};
use super::roster::Roster;
use super::scribe::Scribe;
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::frames::Store;
use crate::replication::row::Rows;
use crate::replication::wire::{
    Grammar, LANES, NARROW_BYTES, Piece, Record, Rest, Sink, WIDE_LANES,
};

/// About what a piece takes beside its bytes.
const PIECE_HEADER_BITS: u64 = 128;

#[derive(Debug)]
struct Transfer {
    slot: usize,
    first_packet: u64,
    record: Vec<u8>,
    /// The state, as one row.
    state: Rows,
    /// Each with whether it has been sent before, and lost.
    unsent: VecDeque<(Range<usize>, bool)>,
    unacked_bytes: usize,
    pieces_in_flight: usize,
    /// The slot has been despawned or has changed hands. Pieces in flight may still complete it.
    is_cancelled: bool,
    shares: Shares,
}

/// A slot that waits for a lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    pub slot: usize,
    /// The last packet that can still change its baseline.
    pub after: u64,
}

#[derive(Debug, Default)]
pub(super) struct Transfers {
    /// Empty until one is needed.
    lanes: Vec<Option<Transfer>>,
    /// For the wide lanes, and for the narrow ones.
    queues: [VecDeque<Queued>; 2],
    turn: usize,
}

impl Transfers {
    /// The bits that would send all that is not on its way.
    pub fn unsent_bits(&self) -> u64 {
        let ranges = self.lanes.iter().flatten().flat_map(|transfer| &transfer.unsent);
        ranges.map(|(range, _)| 8 * range.len() as u64 + PIECE_HEADER_BITS).sum()
    }

    pub fn has_slot(&self, slot: usize) -> bool {
        self.lanes.iter().flatten().any(|transfer| transfer.slot == slot)
    }

    /// Stops the transfers whose slots the roster has taken back.
    pub fn follow(&mut self, holds: &mut Holds) {
        for lane in &mut self.lanes {
            let Some(transfer) = lane else { continue };
            if holds.parking(transfer.slot) != Some(Parking::InPieces) {
                transfer.is_cancelled = true;
                transfer.unsent.clear();
            }
            lane.take_if(|transfer| transfer.is_cancelled && transfer.pieces_in_flight == 0);
        }
        let is_outdated = std::mem::take(&mut holds.has_lost_queued);
        for queue in self.queues.iter_mut().filter(|_| is_outdated) {
            queue.retain(|queued| holds.parking(queued.slot) == Some(Parking::Queued));
        }
    }

    /// Lines up a slot whose state takes about so many bits.
    pub fn queue(&mut self, queued: Queued, bits: u64, is_urgent: bool) {
        self.lanes.resize_with(LANES, || None);
        let queue = &mut self.queues[usize::from(bits / 8 < NARROW_BYTES as u64)];
        if is_urgent { queue.push_front(queued) } else { queue.push_back(queued) }
    }

    /// Gives the free lanes to those that have waited longest, given a packet's baseline and number.
    pub fn start(
        &mut self,
        (grammar, store, baselines): (Grammar<'_>, &Store, &Baselines),
        roster: &mut Roster,
        (baseline, number): (u64, u64),
    ) {
        for lane in (0..self.lanes.len()).rev() {
            let queue = &mut self.queues[usize::from(lane >= WIDE_LANES)];
            let is_due =
                |queued: &mut Queued| self.lanes[lane].is_none() && queued.after <= baseline;
            let Some(queued) = queue.pop_front_if(is_due) else { continue };
            let scribe = Scribe { grammar, store, roster, baselines };
            let transfer = Transfer::new(&scribe, queued.slot, number);
            if lane >= WIDE_LANES && transfer.record.len() > NARROW_BYTES {
                self.queues[0].push_back(queued);
                continue;
            }
            roster.holds.park(queued.slot, Parking::InPieces);
            roster.sent([queued.slot].into_iter(), Some(number));
            self.lanes[lane] = Some(transfer);
        }
    }

    /// Fills the packet `number` up to `capacity` bits. Returns how many entities it took pieces of.
    pub fn write(
        &mut self,
        sink: &mut impl Sink,
        (number, capacity): (u64, u64),
        pieces: &mut Vec<Piece>,
        mut meter: Option<&mut Meter>,
    ) -> usize {
        let mut entities = 0;
        while let Some(lane) = self.next_lane(number)
            && let Some(transfer) = &mut self.lanes[lane]
        {
            let before = pieces.len();
            while let Some((piece, is_resent)) = transfer.write(sink, lane, number, capacity) {
                pieces.push(piece);
                if let Some(meter) = &mut meter {
                    meter.add_piece(&transfer.shares, piece.len, is_resent);
                }
            }
            entities += usize::from(pieces.len() > before);
            if !transfer.unsent.is_empty() {
                break;
            }
        }
        entities
    }

    /// In half of the packets the shortest goes first. In the rest they take turns, so none starves.
    fn next_lane(&mut self, number: u64) -> Option<usize> {
        let busy = self.lanes.iter().enumerate().filter_map(|(lane, transfer)| {
            Some((lane, transfer.as_ref().filter(|transfer| !transfer.unsent.is_empty())?))
        });
        if number % 4 < 2 {
            return Some(busy.min_by_key(|(_, transfer)| transfer.unacked_bytes)?.0);
        }
        let lane = busy.min_by_key(|(lane, _)| (lane + LANES - self.turn) % LANES)?.0;
        self.turn = (lane + 1) % LANES;
        Some(lane)
    }

    /// Notes what became of a packet's pieces. A state that they complete joins its `contents`.
    pub fn resolve(
        &mut self,
        pieces: &[Piece],
        was_lost: bool,
        contents: &mut Contents,
        roster: &mut Roster,
    ) {
        for piece in pieces {
            let Some(transfer) = &mut self.lanes[piece.lane] else { continue };
            transfer.pieces_in_flight -= 1;
            if !was_lost {
                transfer.unacked_bytes -= piece.len;
            } else if !transfer.is_cancelled {
                transfer.unsent.push_front((piece.offset..piece.offset + piece.len, true));
            }
            if let Some(done) = self.lanes[piece.lane].take_if(|done| done.unacked_bytes == 0) {
                contents.push(done.slot, false).copy_from(done.state.get(0));
                if !done.is_cancelled {
                    roster.unpark(done.slot, Parking::InPieces);
                }
            }
        }
    }
}

impl Transfer {
    fn new(scribe: &Scribe<'_>, slot: usize, number: u64) -> Self {
        let Scribe { grammar, store, roster, baselines } = scribe;
        let source = roster.row(store, slot).expect("a despawn takes a slot out of its queue");
        let is_spawn = baselines.states(slot).is_none();
        let record_of = |id: Option<u64>| {
            let (mut state, mut record) = (Rows::new(grammar.layout, 1), Vec::new());
            let mut row = state.get_mut(0);
            row.copy_from(store.rows.get(source));
            row.set_tick(store.now.tick);
            let account = if is_spawn { Account::Spawns } else { Account::Updates };
            let mut shares = Shares::new(grammar.layout, row.view(), account);
            let mut sink = Metered::new(BitWriter::growing(&mut record), &mut shares);
            Record { slot, id }.code(&mut sink, grammar, baselines, &mut row);
            Rest::write_all(roster.rests.of(slot, 0, baselines), &mut sink, store.now.tick);
            sink.finish().expect("a vector has room for anything");
            (record, state, shares)
        };
        let source_slot = store.slot_of_row(source);
        let whole_len = store.encoded_len(source_slot, roster.owns(source_slot));
        let update =
            (!is_spawn).then(|| record_of(None)).filter(|(record, ..)| record.len() <= whole_len);
        let (record, state, shares) =
            update.unwrap_or_else(|| record_of(Some(scribe.id_of_row(source))));
        Self {
            slot,
            first_packet: number,
            unsent: [(0..record.len(), false)].into(),
            unacked_bytes: record.len(),
            record,
            state,
            pieces_in_flight: 0,
            is_cancelled: false,
            shares,
        }
    }

    /// Writes as much of the first unsent stretch as fits, and tells whether it was sent before.
    fn write(
        &mut self,
        sink: &mut impl Sink,
        lane: usize,
        number: u64,
        capacity: u64,
    ) -> Option<(Piece, bool)> {
        let (range, is_resent) = self.unsent.front_mut()?;
        let (first_packet, record_len) = (self.first_packet, self.record.len());
        let mut piece =
            Piece { lane, first_packet, record_len, offset: range.start, len: range.len() };
        // The header's size does not depend on the length. A last flag must fit after the bytes,
        // and a range coder may take a byte more than they do.
        let mark = sink.mark();
        Piece::code(Some(piece), sink, number);
        let room = capacity.saturating_sub(sink.bit_len() + 16) / 8;
        sink.rewind(mark);
        piece.len = piece.len.min(room.try_into().unwrap_or(usize::MAX));
        if piece.len == 0 {
            return None;
        }
        Piece::code(Some(piece), sink, number);
        Piece::code_bytes(sink, &mut self.record[piece.offset..][..piece.len]);
        let is_resent = *is_resent;
        range.start += piece.len;
        self.unsent.pop_front_if(|(range, _)| range.start == range.end);
        self.pieces_in_flight += 1;
        Some((piece, is_resent))
    }
}
