//! The newest frame as rows, which is all that senders see of it.

use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::history::{Changes, History};
use crate::replication::row::{RowLayout, Rows};

/// An entity from its spawn to its despawn. Its id may be used again after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Life {
    pub id: u64,
    /// The count of pushes at its spawn.
    pub born: u64,
}

/// The start of an encoding, padded with zeros.
pub(super) type Head = [u8; 24];

#[derive(Debug, Default)]
pub(super) struct Entry {
    pub id: u64,
    /// The counts of pushes at its spawn (0 if vacant), its last change and its last sighting.
    pub born: u64,
    pub changed: u64,
    pub seen: u64,
    /// The slot that followed in the last frame. Games list entities in a steady order, so this
    /// spares a hash lookup.
    pub next: usize,
    /// Most changes show here, which saves reading the whole encoding from the heap.
    pub head: Head,
    pub encoded: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Store {
    pub layout: RowLayout,
    /// Tells this world from any other, whose slots would mean something else.
    pub instance: u64,
    pub pushes: u64,
    pub(super) entries: Vec<Entry>,
    pub(super) slots: HashMap<u64, usize>,
    pub(super) history: History,
    /// As in `entries`, but dense, for senders to read.
    ids: Vec<u64>,
    pub rows: Rows,
    vacant: Vec<usize>,
}

impl Store {
    pub(super) fn new(layout: RowLayout, history: usize) -> Self {
        static INSTANCES: AtomicU64 = AtomicU64::new(0);
        Self {
            instance: INSTANCES.fetch_add(1, Ordering::Relaxed),
            pushes: 0,
            entries: Vec::new(),
            slots: HashMap::default(),
            history: History::new(history),
            ids: Vec::new(),
            rows: Rows::new(&layout, 0),
            vacant: Vec::new(),
            layout,
        }
    }

    pub fn tick(&self) -> Option<u64> {
        self.history.newest_tick()
    }

    pub fn slot_count(&self) -> usize {
        self.entries.len()
    }

    pub fn slot_of(&self, id: u64) -> Option<usize> {
        self.slots.get(&id).copied()
    }

    pub fn life(&self, slot: usize) -> Option<Life> {
        let Entry { id, born, .. } = self.entries[slot];
        (born > 0).then_some(Life { id, born })
    }

    #[inline]
    pub fn id(&self, slot: usize) -> u64 {
        self.ids[slot]
    }

    pub fn changed_since(&self, slot: usize, pushes: u64) -> bool {
        self.entries[slot].changed > pushes
    }

    /// The changes since the count of pushes was `pushes`, unless they have expired.
    pub fn changes_since(&self, pushes: u64) -> Option<impl Iterator<Item = &Changes>> {
        self.history.changes_of_last(self.pushes - pushes)
    }

    pub(super) fn spawn(&mut self, id: u64, encoded: &[u8]) -> pack_core::Result<()> {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.ids.push(0);
            self.rows.grow_to(self.entries.len());
            self.entries.len() - 1
        });
        self.history.record(slot, true, id, None);
        self.slots.insert(id, slot);
        self.ids[slot] = id;
        let entry = &mut self.entries[slot];
        (entry.id, entry.born, entry.seen) = (id, self.pushes, self.pushes);
        self.fill(slot, encoded)
    }

    pub(super) fn change(&mut self, slot: usize, encoded: &[u8]) -> pack_core::Result<()> {
        let entry = &self.entries[slot];
        self.history.record(slot, false, entry.id, Some(&entry.encoded));
        self.fill(slot, encoded)
    }

    fn fill(&mut self, slot: usize, encoded: &[u8]) -> pack_core::Result<()> {
        let entry = &mut self.entries[slot];
        entry.changed = self.pushes;
        entry.head = std::array::from_fn(|at| encoded.get(at).copied().unwrap_or(0));
        encoded.clone_into(&mut entry.encoded);
        self.layout.parse(encoded, &mut self.rows.get_mut(slot))
    }

    pub(super) fn despawn_unseen(&mut self) {
        // Backwards, so that the least vacant slot is filled first.
        for (slot, entry) in self.entries.iter_mut().enumerate().rev() {
            if entry.born > 0 && entry.seen < self.pushes {
                self.history.record(slot, true, entry.id, Some(&entry.encoded));
                self.slots.remove(&entry.id);
                self.rows.get_mut(slot).clear();
                self.vacant.push(slot);
                entry.born = 0;
            }
        }
    }
}
