//! Which entities one client sees, in which slots, and which of them it may not be up to date on.

use foldhash::HashMap;

use crate::replication::baselines::Contents;
use crate::replication::frames::{Changes, Life, Store};
use crate::replication::slot_set::{SlotSet, members_of};

const NONE: u32 = u32::MAX;

/// The user's choices, which outlast resets.
#[derive(Debug, Default)]
pub(super) struct Visibility {
    hidden_by_default: bool,
    choices: HashMap<u64, bool>,
}

impl Visibility {
    pub fn shows(&self, id: u64) -> bool {
        self.choices.get(&id).copied().unwrap_or(!self.hidden_by_default)
    }
}

#[derive(Debug, Default)]
pub(super) struct Roster {
    pub visibility: Visibility,
    max_slots: usize,
    /// By store slot: the client's slot, or `NONE`.
    slots: Vec<u32>,
    /// The store slots that have the client's slot of the same number, which most do, and those
    /// that have another.
    direct: SlotSet,
    indirect: SlotSet,
    /// By client's slot: the store slot, or `NONE` once the entity has gone.
    sources: Vec<u32>,
    lives: Vec<Life>,
    /// The low bits of the first numbered packet that carried the last change, unless `unsent`.
    first_sent: Vec<u32>,
    /// Slots that no packet has mentioned.
    unannounced: SlotSet,
    free: SlotSet,
    /// No slot below this is free.
    least_free: usize,
    /// Slots whose last change is not known to have arrived.
    pending: SlotSet,
    /// Those of them whose last change is in no numbered packet yet.
    unsent: SlotSet,
    /// The store's count of pushes at the last sync, unless every entity must be looked at again.
    synced: u64,
    rescan: bool,
    /// Ids whose visibility has changed since the last sync.
    toggled: Vec<u64>,
    /// Some visible entity has no slot, since too many despawns are unacked.
    out_of_slots: bool,
}

impl Roster {
    pub fn new(max_slots: usize, visibility: Visibility) -> Self {
        Self { max_slots, visibility, rescan: true, ..Self::default() }
    }

    pub fn set_visible(&mut self, id: u64, choice: Option<bool>) {
        let before = self.visibility.shows(id);
        match choice {
            Some(visible) => self.visibility.choices.insert(id, visible),
            None => self.visibility.choices.remove(&id),
        };
        if before != self.visibility.shows(id) {
            self.rescan |= self.toggled.len() >= self.slots.len();
            if !self.rescan {
                self.toggled.push(id);
            }
        }
    }

    pub fn set_default_visible(&mut self, visible: bool) {
        self.rescan |= self.visibility.hidden_by_default == visible;
        self.visibility.hidden_by_default = !visible;
    }

    #[inline]
    pub fn pending(&self) -> &SlotSet {
        &self.pending
    }

    pub fn slot_count(&self) -> usize {
        self.sources.len()
    }

    pub fn is_out_of_slots(&self) -> bool {
        self.out_of_slots
    }

    /// The slot's entity in the store, or `None` if it is to be despawned.
    #[inline]
    pub fn source(&self, slot: usize) -> Option<usize> {
        if self.direct.contains(slot) {
            return Some(slot);
        }
        let source = self.sources[slot];
        (source != NONE).then_some(source as usize)
    }

    #[inline]
    pub fn id(&self, slot: usize) -> u64 {
        self.lives[slot].id
    }

    /// Whether every pending change has been sent in a packet later than `baseline`.
    pub fn all_sent_after(&self, baseline: u64) -> bool {
        self.unsent.len() == 0
            && self.pending.iter_from(0).all(|slot| !self.was_sent_by(slot, baseline))
    }

    #[inline]
    fn was_sent_by(&self, slot: usize, number: u64) -> bool {
        (number as u32).wrapping_sub(self.first_sent[slot]) as i32 >= 0
    }

    /// Catches up with the store and with the visibility.
    pub fn sync(&mut self, store: &Store) {
        self.slots.resize(store.slot_count(), NONE);
        let changes = if self.rescan { None } else { store.changes_since(self.synced) };
        if let Some(changes) = changes {
            changes.for_each(|changes| self.follow(store, changes));
            for index in 0..self.toggled.len() {
                if let Some(source) = store.slot_of(self.toggled[index]) {
                    self.reconcile(store, source);
                }
            }
        }
        let room = self.free.len() > 0;
        if self.rescan || store.changes_since(self.synced).is_none() || self.out_of_slots && room {
            self.scan(store);
        }
        self.toggled.clear();
        (self.synced, self.rescan) = (store.pushes, false);
    }

    fn follow(&mut self, store: &Store, &Changes { index, changed, structural }: &Changes) {
        members_of(index, structural).for_each(|source| self.reconcile(store, source));
        let direct = changed & self.direct.word(index);
        if direct != 0 {
            self.pending.insert_word(index, direct);
            self.unsent.insert_word(index, direct);
        }
        for source in members_of(index, changed & self.indirect.word(index)) {
            self.touch(self.slots[source]);
        }
    }

    fn scan(&mut self, store: &Store) {
        self.out_of_slots = false;
        for source in 0..store.slot_count() {
            self.reconcile(store, source);
            if store.changed_since(source, self.synced) {
                self.touch(self.slots[source]);
            }
        }
    }

    #[inline]
    fn touch(&mut self, slot: u32) {
        if slot != NONE {
            self.pending.insert(slot as usize);
            self.unsent.insert(slot as usize);
        }
    }

    /// Gives the entity in a store slot a client's slot if it is visible, and despawns whichever
    /// entity the client had from there before.
    #[inline(never)]
    fn reconcile(&mut self, store: &Store, source: usize) {
        let wanted = store.life(source).filter(|life| self.visibility.shows(life.id));
        let slot = self.slots[source];
        if wanted == (slot != NONE).then(|| self.lives[slot as usize]) {
            return;
        }
        if slot != NONE {
            self.sources[slot as usize] = NONE;
            match self.unannounced.remove(slot as usize) {
                true => self.release(slot as usize),
                false => self.touch(slot),
            }
        }
        let slot = wanted.and_then(|life| self.assign_slot(source, life)).unwrap_or(NONE);
        self.slots[source] = slot;
        self.direct.set(source, slot as usize == source);
        self.indirect.set(source, slot != NONE && slot as usize != source);
        self.touch(slot);
    }

    fn assign_slot(&mut self, source: usize, life: Life) -> Option<u32> {
        let slot = self.free.next(self.least_free).unwrap_or(self.slot_count());
        if self.free.remove(slot) {
            (self.sources[slot], self.lives[slot], self.least_free) = (source as u32, life, slot);
        } else if slot < self.max_slots {
            self.sources.push(source as u32);
            self.lives.push(life);
            self.first_sent.push(0);
        } else {
            self.out_of_slots = true;
            return None;
        }
        self.unannounced.insert(slot);
        Some(slot as u32)
    }

    fn release(&mut self, slot: usize) {
        self.pending.remove(slot);
        self.unsent.remove(slot);
        self.free.insert(slot);
        self.least_free = self.least_free.min(slot);
    }

    /// Notes a packet that was written. Only a numbered one can be acked.
    pub fn sent(&mut self, packet: &Contents, numbered: bool) {
        let slots = packet.mentions.iter().map(|mention| mention.slot());
        if self.unannounced.len() > 0 {
            slots.clone().for_each(|slot| self.unannounced.set(slot, false));
        }
        if numbered {
            for slot in slots.filter(|&slot| self.unsent.remove(slot)) {
                self.first_sent[slot] = packet.number as u32;
            }
        }
    }

    /// Notes a packet that was applied. It settles the entities that have not changed since.
    pub fn acked(&mut self, packet: &Contents) {
        for mention in &packet.mentions {
            let slot = mention.slot();
            if !self.unsent.contains(slot)
                && self.was_sent_by(slot, packet.number)
                && self.pending.remove(slot)
                && mention.is_despawn()
            {
                self.release(slot);
            }
        }
    }
}
