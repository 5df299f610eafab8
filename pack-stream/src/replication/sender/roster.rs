//! Which entities one client sees, and which of them it may not be up to date on.

use super::holds::{Holds, Parking};
use super::interest::Interest;
use super::rests::Rests;
use super::seats::{Seat, Seats};
use crate::replication::baselines::Contents;
use crate::replication::frames::{Changes, Store};
use crate::replication::slot_set::{SlotSet, members_of};
use crate::replication::wire::{Departure, Format};

/// A complete packet tells of every rest, but it may be lost. So rests of so many frames are told
/// anyway, of up to so many entities at a time.
const LONG_REST: u64 = 32;
const MOST_TOLD_ANYWAY: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Roster {
    pub seats: Seats,
    pub holds: Holds,
    pub rests: Rests,
    /// The sources that the client gets the owner's row of.
    owned: SlotSet,
    /// Slots whose last change is not known to have arrived.
    pending: SlotSet,
    /// Those of them whose last change is in no numbered packet yet.
    unsent: SlotSet,
    /// The low bits of the first numbered packet that carried the last change, unless `unsent`.
    first_sent: Vec<u32>,
    /// The store's count of pushes at the last sync.
    synced: u64,
    /// Some visible entity has no slot, since too many despawns are unacked.
    out_of_slots: bool,
    /// Format 1 allows a slot one state a tick, so a change of hands within a tick needs another.
    respawns_for_owners: bool,
}

impl Roster {
    pub fn new(max_slots: usize) -> Self {
        Self { seats: Seats::new(max_slots), ..Self::default() }
    }

    #[inline]
    pub fn pending(&self) -> &SlotSet {
        &self.pending
    }

    /// The slots that the next packet may mention, as of the last [`refresh`](Self::refresh).
    #[inline]
    pub fn ready(&self) -> &SlotSet {
        self.holds.ready(&self.pending)
    }

    pub fn refresh(&mut self) {
        self.holds.refresh(&self.pending);
    }

    pub fn is_out_of_slots(&self) -> bool {
        self.out_of_slots
    }

    pub fn is_unsent(&self, slot: usize) -> bool {
        self.unsent.contains(slot)
    }

    #[inline]
    pub fn owns(&self, source: usize) -> bool {
        self.owned.contains(source)
    }

    /// The index of the slot's state among the store's rows, or `None` if it is to be despawned.
    #[inline]
    pub fn row(&self, store: &Store, slot: usize) -> Option<usize> {
        let source = self.seats.source(slot)?;
        Some(if store.has_private { store.row_of(source, self.owns(source)) } else { source })
    }

    /// Whether every pending change has been sent in a packet later than `baseline`.
    pub fn all_sent_after(&self, baseline: u64) -> bool {
        self.unsent.len() == 0
            && !self.holds.has_parked()
            && self.pending.iter_from(0).all(|slot| !self.was_sent_by(slot, baseline))
    }

    #[inline]
    fn was_sent_by(&self, slot: usize, number: u64) -> bool {
        (number as u32).wrapping_sub(self.first_sent[slot]) as i32 >= 0
    }

    /// Notes the rests that have ended since the last sync. It must come before the next.
    pub fn note_rests(&mut self, store: &Store, last_packet_was_complete: bool) {
        for wake in store.wakes_since(self.synced) {
            if last_packet_was_complete && self.rests.slots.len() >= MOST_TOLD_ANYWAY {
                return;
            }
            let source = store.slot_of_row(wake.row);
            if wake.from.pushes <= self.synced
                && (!last_packet_was_complete || wake.until.pushes - wake.from.pushes >= LONG_REST)
                && let Some(slot) = self.seats.slot_of(source)
                && !self.unsent.contains(slot)
                && self.row(store, slot) == Some(wake.row)
            {
                self.rests.add(slot, (wake.from.tick, wake.until.tick));
            }
        }
    }

    /// Catches up with the store and with the interest.
    pub fn sync(&mut self, store: &Store, interest: &mut Interest, format: Option<Format>) {
        self.respawns_for_owners = self.synced == store.now.pushes && format != Some(Format::V2);
        self.seats.grow_to(store.slot_count());
        let mut scans = true;
        if let Some((changes, toggled)) = store.changes_since(self.synced).zip(interest.toggled()) {
            changes.for_each(|changes| self.follow(store, interest, changes));
            for source in toggled.iter().filter_map(|&id| store.slot_of(id)) {
                self.reconcile(store, interest, source, store.now.tick);
            }
            scans = self.out_of_slots && self.seats.has_free_slot();
        }
        if scans {
            self.scan(store, interest);
        }
        self.holds.awaited.subtract(&self.unsent);
        self.synced = store.now.pushes;
        interest.synced(store.slot_count());
    }

    fn follow(&mut self, store: &Store, interest: &Interest, changes: &Changes) {
        let &Changes { index, tick, mut changed, private, structural } = changes;
        for source in members_of(index, structural) {
            self.reconcile(store, interest, source, tick);
        }
        if private != 0 {
            changed |= private & self.owned.word(index);
        }
        let direct = changed & self.seats.direct.word(index);
        if direct != 0 {
            self.pending.insert_word(index, direct);
            self.unsent.insert_word(index, direct);
        }
        for source in members_of(index, changed & self.seats.indirect.word(index)) {
            self.touch_source(source);
        }
    }

    fn scan(&mut self, store: &Store, interest: &Interest) {
        self.out_of_slots = false;
        for source in 0..store.slot_count() {
            self.reconcile(store, interest, source, store.now.tick);
            if store.changed_since(store.row_of(source, self.owns(source)), self.synced) {
                self.touch_source(source);
            }
        }
    }

    #[inline]
    fn touch_source(&mut self, source: usize) {
        if let Some(slot) = self.seats.slot_of(source) {
            self.touch(slot);
        }
    }

    #[inline]
    fn touch(&mut self, slot: usize) {
        self.pending.insert(slot);
        self.unsent.insert(slot);
    }

    /// Gives the entity in a store slot a client's slot if it is visible, and despawns whichever
    /// entity the client had from there before.
    #[inline(never)]
    fn reconcile(&mut self, store: &Store, interest: &Interest, source: usize, tick: u64) {
        let alive = store.life(source);
        let wanted = alive.filter(|life| interest.shows(life.id));
        let owns = store.has_private && wanted.is_some_and(|life| interest.owns(life.id));
        let changes_hands = owns != self.owns(source);
        self.owned.set(source, owns);
        if let Some(slot) = self.seats.slot_of(source)
            && let Seat::Taken(life) = self.seats.seat(slot)
        {
            if wanted == Some(life) && !changes_hands {
                return;
            }
            self.holds.release(slot);
            self.touch(slot);
            if wanted == Some(life) && !self.respawns_for_owners {
                return;
            }
            self.rests.remove(slot);
            if !self.seats.vacate(slot, Departure { tick, was_hidden: alive == Some(life) }) {
                self.release(slot);
            }
        }
        match wanted.map(|life| self.seats.assign(source, life)) {
            Some(Some(slot)) => {
                self.first_sent.resize(self.seats.slot_count(), 0);
                self.touch(slot);
            }
            Some(None) => self.out_of_slots = true,
            None => {}
        }
    }

    fn release(&mut self, slot: usize) {
        self.pending.remove(slot);
        self.unsent.remove(slot);
        self.seats.release(slot);
    }

    /// Notes states and despawns that were written. Only a numbered packet can be acked.
    pub fn sent(&mut self, slots: impl Iterator<Item = usize> + Clone, number: Option<u64>) {
        self.seats.announce(slots.clone(), number.is_some());
        if let Some(number) = number {
            for slot in slots.filter(|&slot| self.unsent.remove(slot)) {
                self.first_sent[slot] = number as u32;
            }
        }
    }

    /// Notes a packet that was applied. It settles the entities that have not changed since.
    pub fn acked(&mut self, packet: &Contents) {
        self.rests.acked(packet);
        for mention in &packet.mentions {
            let slot = mention.slot();
            if !self.unsent.contains(slot)
                && self.was_sent_by(slot, packet.number)
                && self.pending.remove(slot)
            {
                self.holds.release(slot);
                if mention.is_despawn() {
                    self.release(slot);
                }
            }
        }
    }

    /// Lets a slot be mentioned again, if it is parked for this reason. Returns whether it was.
    pub fn unpark(&mut self, slot: usize, parking: Parking) -> bool {
        let is_parked = self.holds.parking(slot) == Some(parking);
        if is_parked {
            self.holds.release(slot);
        }
        is_parked
    }
}
