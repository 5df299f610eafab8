//! The newest frame as rows, which is all that senders see of it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::history::{Change, Changes, History};
use crate::replication::row::{RowLayout, Rows};

/// A sender that writes at least once in so many frames hears of every wake.
const WAKE_FRAMES: u64 = 64;

/// An entity from its spawn to its despawn. Its id may be used again after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Life {
    pub id: u64,
    /// The count of pushes at its spawn.
    pub born: u64,
}

pub(super) const HEAD_BYTES: usize = 24;

/// The start of an encoding, padded with zeros.
#[derive(Debug, Default)]
pub(super) struct Head([u64; HEAD_BYTES / 8]);

impl Head {
    fn of(encoded: &[u8]) -> Self {
        let (mut bytes, len) = ([0; HEAD_BYTES], encoded.len().min(HEAD_BYTES));
        bytes[..len].copy_from_slice(&encoded[..len]);
        Self(std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word])))
    }

    /// It goes by words, since a wider load of bytes that were just written would stall.
    #[inline(always)]
    pub fn matches(&self, bytes: &[u8; HEAD_BYTES]) -> bool {
        self.0
            .iter()
            .zip(bytes.as_chunks().0)
            .all(|(&word, &bytes)| word == u64::from_le_bytes(bytes))
    }
}

#[derive(Debug, Default)]
pub(super) struct Entry {
    pub id: u64,
    /// The counts of pushes at its spawn (0 if vacant) and at its last sighting.
    pub born: u64,
    pub seen: u64,
    /// The slot that followed in the last frame. Games list entities in a steady order, so this
    /// spares a hash lookup.
    pub next: usize,
    /// Most changes show here, which saves reading the whole encoding from the heap.
    pub head: Head,
    pub encoded: Vec<u8>,
}

/// One frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub pushes: u64,
    pub tick: u64,
}

/// A row changed after it had been the same in two frames or more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wake {
    pub row: usize,
    /// The first and the last of those frames.
    pub from: Moment,
    pub until: Moment,
}

/// An entity's encoding, and what all but its owner get if the type has `owner_only` fields.
#[derive(Clone, Copy)]
pub(super) struct Encodings<'a> {
    pub full: &'a [u8],
    pub public: Option<&'a [u8]>,
}

#[derive(Debug)]
pub(crate) struct Store {
    pub layout: Arc<RowLayout>,
    /// Tells this world from any other, whose slots would mean something else.
    pub instance: u64,
    /// The newest frame, and the one before it.
    pub now: Moment,
    before: Moment,
    pub(super) entries: Vec<Entry>,
    pub(super) slots: HashMap<u64, usize>,
    pub(super) history: History,
    /// As in `entries`, but dense, for senders to read.
    ids: Vec<u64>,
    /// With `owner_only` fields a slot has two rows: the public one, then the owner's.
    pub has_private: bool,
    pub rows: Rows,
    /// By row: its last change.
    changed: Vec<Moment>,
    wakes: VecDeque<Wake>,
    /// By slot, with `owner_only` fields.
    public_encodings: Vec<Vec<u8>>,
    vacant: Vec<usize>,
}

impl Store {
    pub(super) fn new(layout: RowLayout, has_private: bool, history: usize) -> Self {
        static INSTANCES: AtomicU64 = AtomicU64::new(0);
        Self {
            instance: INSTANCES.fetch_add(1, Ordering::Relaxed),
            now: Moment::default(),
            before: Moment::default(),
            entries: Vec::new(),
            slots: HashMap::default(),
            history: History::new(history),
            ids: Vec::new(),
            rows: Rows::new(&layout, 0),
            has_private,
            changed: Vec::new(),
            wakes: VecDeque::new(),
            public_encodings: Vec::new(),
            vacant: Vec::new(),
            layout: Arc::new(layout),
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

    /// The index of the row that a client gets.
    #[inline]
    pub fn row_of(&self, slot: usize, is_owner: bool) -> usize {
        if self.has_private { 2 * slot + usize::from(is_owner) } else { slot }
    }

    pub fn slot_of_row(&self, row: usize) -> usize {
        row >> u32::from(self.has_private)
    }

    /// The length of the encoding that a client gets.
    pub fn encoded_len(&self, slot: usize, is_owner: bool) -> usize {
        let public = self.public_encodings.get(slot).filter(|_| !is_owner);
        public.unwrap_or(&self.entries[slot].encoded).len()
    }

    /// The id of an entity that looks different to its owner.
    pub fn first_with_private_state(&self) -> Option<u64> {
        let mut entries = self.entries.iter().zip(&self.public_encodings);
        Some(entries.find(|(entry, public)| entry.born > 0 && entry.encoded != **public)?.0.id)
    }

    pub fn changed_since(&self, row: usize, pushes: u64) -> bool {
        self.changed[row].pushes > pushes
    }

    /// The changes since the count of pushes was `pushes`, unless they have expired.
    pub fn changes_since(&self, pushes: u64) -> Option<impl Iterator<Item = &Changes>> {
        self.history.changes_of_last(self.now.pushes - pushes)
    }

    /// The wakes since then that have not expired.
    pub fn wakes_since(&self, pushes: u64) -> impl Iterator<Item = &Wake> {
        self.wakes.range(self.wakes.partition_point(|wake| wake.until.pushes < pushes)..)
    }

    pub(super) fn begin_frame(&mut self, tick: u64) {
        (self.before, self.now) = (self.now, Moment { pushes: self.now.pushes + 1, tick });
        let is_expired = |wake: &Wake| wake.until.pushes + WAKE_FRAMES < self.now.pushes;
        self.wakes.drain(..self.wakes.partition_point(is_expired));
    }

    pub(super) fn spawn(&mut self, id: u64, encodings: Encodings<'_>) -> pack_core::Result<()> {
        let slot = self.vacant.pop().unwrap_or_else(|| self.add_slot());
        self.history.record(slot, Change::Structural, id, None);
        self.slots.insert(id, slot);
        self.ids[slot] = id;
        let entry = &mut self.entries[slot];
        (entry.id, entry.born, entry.seen) = (id, self.now.pushes, self.now.pushes);
        let rows = self.row_of(slot, false)..=self.row_of(slot, true);
        self.changed[rows].fill(self.now);
        self.fill(slot, encodings)
    }

    fn add_slot(&mut self) -> usize {
        let slot = self.entries.len();
        self.entries.push(Entry::default());
        self.ids.push(0);
        self.public_encodings.extend(self.has_private.then(Vec::new));
        let rows = self.row_of(slot + 1, false);
        self.rows.grow_to(rows);
        self.changed.resize(rows, Moment::default());
        slot
    }

    pub(super) fn change(
        &mut self,
        slot: usize,
        mut encodings: Encodings<'_>,
    ) -> pack_core::Result<()> {
        let unchanged = encodings.public.take_if(|public| **public == self.public_encodings[slot]);
        let change = if unchanged.is_some() { Change::Private } else { Change::Public };
        let entry = &self.entries[slot];
        self.history.record(slot, change, entry.id, Some(&entry.encoded));
        self.fill(slot, encodings)
    }

    fn fill(
        &mut self,
        slot: usize,
        Encodings { full, public }: Encodings<'_>,
    ) -> pack_core::Result<()> {
        let entry = &mut self.entries[slot];
        entry.head = Head::of(full);
        full.clone_into(&mut entry.encoded);
        if let Some(public) = public {
            public.clone_into(&mut self.public_encodings[slot]);
            self.fill_row(self.row_of(slot, false), public)?;
        }
        self.fill_row(self.row_of(slot, true), full)
    }

    fn fill_row(&mut self, row: usize, encoded: &[u8]) -> pack_core::Result<()> {
        let from = std::mem::replace(&mut self.changed[row], self.now);
        if from.pushes < self.before.pushes {
            self.wakes.push_back(Wake { row, from, until: self.before });
        }
        self.layout.parse(encoded, &mut self.rows.get_mut(row))
    }

    pub(super) fn despawn_unseen(&mut self) {
        // Backwards, so that the least vacant slot is filled first.
        for slot in (0..self.entries.len()).rev() {
            let entry = &self.entries[slot];
            if entry.born > 0 && entry.seen < self.now.pushes {
                self.despawn(slot);
            }
        }
    }

    pub(super) fn despawn(&mut self, slot: usize) {
        let entry = &mut self.entries[slot];
        self.history.record(slot, Change::Structural, entry.id, Some(&entry.encoded));
        self.slots.remove(&entry.id);
        entry.born = 0;
        self.vacant.push(slot);
        for is_owner in [false, true] {
            self.rows.get_mut(self.row_of(slot, is_owner)).clear();
        }
    }
}
