//! Which of a client's slots each of the store's entities has.

use std::collections::VecDeque;

use crate::replication::frames::Life;
use crate::replication::slot_set::SlotSet;
use crate::replication::wire::Departure;

const NONE: u32 = u32::MAX;
/// So many despawns get the chance to reach a silent client before a spawn takes the slot of one.
const KEPT_DESPAWNS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Seat {
    Taken(Life),
    Left(Departure),
}

/// A *source* is a slot of the store.
#[derive(Debug, Default)]
pub(super) struct Seats {
    max_slots: usize,
    /// By source: the client's slot, or `NONE`.
    slots: Vec<u32>,
    /// The sources that have the client's slot of the same number, which most do, and those that
    /// have another.
    pub direct: SlotSet,
    pub indirect: SlotSet,
    /// By slot: the source, or `NONE` once the entity has gone.
    sources: Vec<u32>,
    seats: Vec<Seat>,
    /// Slots that no packet has mentioned, and those that no numbered packet has.
    unannounced: SlotSet,
    unnumbered: SlotSet,
    /// Slots that were left while unnumbered. They are in no baseline, so a spawn can stand in for
    /// their despawn. Without that, a client that never acks would need ever more slots.
    vacated: VecDeque<u32>,
    free: SlotSet,
    /// No slot below this is free.
    least_free: usize,
}

impl Seats {
    pub fn new(max_slots: usize) -> Self {
        Self { max_slots, ..Self::default() }
    }

    pub fn grow_to(&mut self, sources: usize) {
        self.slots.resize(sources, NONE);
    }

    pub fn slot_count(&self) -> usize {
        self.sources.len()
    }

    pub fn has_free_slot(&self) -> bool {
        self.free.len() > 0
    }

    pub fn unannounced(&self) -> &SlotSet {
        &self.unannounced
    }

    #[inline]
    pub fn slot_of(&self, source: usize) -> Option<usize> {
        Some(self.slots[source]).filter(|&slot| slot != NONE).map(|slot| slot as usize)
    }

    /// `None` if the slot is to be despawned.
    #[inline]
    pub fn source(&self, slot: usize) -> Option<usize> {
        if self.direct.contains(slot) {
            return Some(slot);
        }
        Some(self.sources[slot]).filter(|&source| source != NONE).map(|source| source as usize)
    }

    pub fn seat(&self, slot: usize) -> Seat {
        self.seats[slot]
    }

    /// Gives an entity a slot, unless too many despawns are unacked.
    pub fn assign(&mut self, source: usize, life: Life) -> Option<usize> {
        let slot = self.take_vacated().or_else(|| self.take_unused())?;
        (self.sources[slot], self.seats[slot]) = (source as u32, Seat::Taken(life));
        self.slots[source] = slot as u32;
        if slot == source { &mut self.direct } else { &mut self.indirect }.insert(source);
        Some(slot)
    }

    fn take_vacated(&mut self) -> Option<usize> {
        while self.vacated.len() > KEPT_DESPAWNS {
            let slot = self.vacated.pop_front()? as usize;
            if self.unnumbered.contains(slot) && self.sources[slot] == NONE {
                return Some(slot);
            }
        }
        None
    }

    fn take_unused(&mut self) -> Option<usize> {
        let slot = self.free.next(self.least_free).unwrap_or(self.slot_count());
        if self.free.remove(slot) {
            self.least_free = slot;
        } else if slot < self.max_slots {
            self.sources.push(NONE);
            self.seats.push(Seat::Left(Departure::default()));
        } else {
            return None;
        }
        self.unannounced.insert(slot);
        self.unnumbered.insert(slot);
        Some(slot)
    }

    /// Takes an entity out of its slot. Returns whether the client may know of the slot, and so
    /// needs a despawn.
    pub fn vacate(&mut self, slot: usize, departure: Departure) -> bool {
        let source = std::mem::replace(&mut self.sources[slot], NONE) as usize;
        (self.slots[source], self.seats[slot]) = (NONE, Seat::Left(departure));
        self.direct.remove(source);
        self.indirect.remove(source);
        let is_announced = !self.unannounced.remove(slot);
        if is_announced && self.unnumbered.contains(slot) {
            self.vacated.push_back(slot as u32);
        }
        is_announced
    }

    pub fn release(&mut self, slot: usize) {
        self.unnumbered.remove(slot);
        self.free.insert(slot);
        self.least_free = self.least_free.min(slot);
    }

    pub fn announce(&mut self, slots: impl Iterator<Item = usize>, numbered: bool) {
        if self.unnumbered.len() > 0 {
            for slot in slots {
                self.unannounced.remove(slot);
                if numbered {
                    self.unnumbered.remove(slot);
                }
            }
        }
    }
}
