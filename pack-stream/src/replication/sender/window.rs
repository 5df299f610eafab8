//! The numbered packets that are not yet acked.

use std::collections::VecDeque;

use super::draft::Finding;
use super::holds::Holds;
use crate::replication::baselines::Contents;
use crate::replication::row::RowLayout;
use crate::replication::wire::{Format, Header, Piece, WINDOW};

/// Until an ack has come, a packet counts as likely to be on its way for so many more.
const FIRST_PATIENCE: usize = 12;

#[derive(Debug)]
pub(super) struct Flight {
    pub contents: Contents,
    pub pieces: Vec<Piece>,
    /// The slots that are not repeated while this packet may still arrive.
    awaited: Vec<usize>,
}

impl Flight {
    /// Holds back the packet's spawns and large updates, unless repeating them is cheap. Repeating
    /// spares a round trip after a loss, which is worth more while the link is still unknown.
    pub fn hold_bulky(&mut self, findings: &[Finding], format: Option<Format>, holds: &mut Holds) {
        let most_repeated_bytes = match format {
            None => 256,
            Some(Format::V1) => return,
            Some(Format::V2) => 48,
        };
        let bulky = findings.iter().filter_map(|finding| match *finding {
            Finding::Bulky { slot, bits } => Some((slot, bits)),
            _ => None,
        });
        if bulky.clone().map(|(_, bits)| bits).sum::<u64>() > 8 * most_repeated_bytes {
            self.awaited.extend(bulky.map(|(slot, _)| slot));
            self.awaited.iter().for_each(|&slot| _ = holds.awaited.insert(slot));
        }
    }

    pub fn stop_awaiting(&mut self, holds: &mut Holds) {
        self.awaited.drain(..).for_each(|slot| _ = holds.awaited.remove(slot));
    }
}

#[derive(Debug, Default)]
pub(super) struct Window {
    /// The newest acked number. The packets after it are in flight, in order.
    pub baseline: u64,
    pub in_flight: VecDeque<Flight>,
    repeats: u64,
    /// The packets that were in flight when the last ack came.
    depth: Option<usize>,
    spare: Vec<Flight>,
}

impl Window {
    pub fn newest(&self) -> u64 {
        self.baseline + self.in_flight.len() as u64
    }

    fn is_full(&self) -> bool {
        self.in_flight.len() as u64 == WINDOW
    }

    pub fn next_header(&self, elapsed: u64) -> Header {
        let full = self.is_full();
        let repeat = if full { self.repeats + 1 } else { 0 };
        Header {
            number: self.newest() + u64::from(!full),
            repeat,
            baseline: self.baseline,
            elapsed,
        }
    }

    /// The last packet in flight that mentions a slot, or 0.
    pub fn last_mention(&self, slot: usize) -> u64 {
        let mut packets = self.in_flight.iter().rev().map(|flight| &flight.contents);
        let last =
            packets.find(|packet| packet.mentions.iter().any(|mention| mention.slot() == slot));
        last.map_or(0, |packet| packet.number)
    }

    /// Lets what is in the packets whose acks are overdue be sent again.
    pub fn give_up_on_overdue(&mut self, holds: &mut Holds) {
        let patience = match self.depth {
            _ if self.is_full() => 0,
            Some(depth) => depth + depth / 2 + 2,
            None => FIRST_PATIENCE,
        };
        if holds.awaited.len() > 0 {
            let overdue = self.in_flight.iter_mut().rev().skip(patience);
            overdue.for_each(|flight| flight.stop_awaiting(holds));
        }
    }

    pub fn blank(&mut self, layout: &RowLayout) -> Flight {
        let (pieces, awaited) = Default::default();
        self.spare.pop().unwrap_or_else(|| Flight {
            contents: Contents::new(layout),
            pieces,
            awaited,
        })
    }

    pub fn push(&mut self, header: &Header, flight: Flight) {
        self.repeats = header.repeat;
        if header.repeat == 0 { self.in_flight.push_back(flight) } else { self.recycle(flight) }
    }

    /// Takes out the packets up to `number`, and gives each to `resolve`.
    pub fn advance(&mut self, number: u64, mut resolve: impl FnMut(&mut Flight)) {
        self.depth = Some(self.in_flight.len());
        while let Some(mut flight) =
            self.in_flight.pop_front_if(|flight| flight.contents.number <= number)
        {
            resolve(&mut flight);
            self.recycle(flight);
        }
        (self.baseline, self.repeats) = (number, 0);
    }

    fn recycle(&mut self, mut flight: Flight) {
        flight.contents.clear();
        flight.pieces.clear();
        self.spare.push(flight);
    }
}
