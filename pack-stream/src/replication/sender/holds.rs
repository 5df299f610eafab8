//! The pending slots that the next packet is not to mention, and why.

use crate::replication::slot_set::SlotSet;

/// Why a slot is set aside whether it changes or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parking {
    /// It is in the backlog of a large join.
    Deferred,
    /// It is too large for a packet, and waits for a lane.
    Queued,
    InPieces,
}

#[derive(Debug, Default)]
pub(super) struct Holds {
    /// Costly to repeat, unchanged, and likely to be on their way.
    pub awaited: SlotSet,
    parked: SlotSet,
    /// By slot, if it is parked.
    parkings: Vec<Parking>,
    /// A queued slot has been released, so the queues must be sifted.
    pub has_lost_queued: bool,
    ready: SlotSet,
}

impl Holds {
    pub fn has_parked(&self) -> bool {
        self.parked.len() > 0
    }

    pub fn parking(&self, slot: usize) -> Option<Parking> {
        self.parked.contains(slot).then(|| self.parkings[slot])
    }

    pub fn park(&mut self, slot: usize, parking: Parking) {
        self.parkings.resize(self.parkings.len().max(slot + 1), parking);
        self.parkings[slot] = parking;
        self.parked.insert(slot);
    }

    pub fn release(&mut self, slot: usize) {
        self.awaited.remove(slot);
        self.has_lost_queued |= self.parked.remove(slot) && self.parkings[slot] == Parking::Queued;
    }

    /// Must come between any change and [`ready`](Self::ready).
    pub fn refresh(&mut self, pending: &SlotSet) {
        if self.holds_any() {
            self.ready.copy_from(pending);
            self.ready.subtract(&self.awaited);
            self.ready.subtract(&self.parked);
        }
    }

    /// The pending slots that are not held.
    pub fn ready<'a>(&'a self, pending: &'a SlotSet) -> &'a SlotSet {
        if self.holds_any() { &self.ready } else { pending }
    }

    fn holds_any(&self) -> bool {
        self.awaited.len() + self.parked.len() > 0
    }
}
