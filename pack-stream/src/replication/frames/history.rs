//! What the last few frames changed, and what was there before.

use std::collections::VecDeque;
use std::collections::vec_deque::Iter;

use crate::replication::slot_set::SlotSet;

/// What a frame did to 64 neighbouring slots, a bit for each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Changes {
    /// The first slot, over 64.
    pub index: usize,
    pub tick: u64,
    pub changed: u64,
    /// These changed only in what their owners see.
    pub private: u64,
    /// These were filled or vacated.
    pub structural: u64,
}

/// Who must hear of a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Private,
    Public,
    Structural,
}

/// An entity's state before a frame changed it.
#[derive(Clone, Copy, Debug)]
struct Replaced {
    id: u64,
    /// Where its encoding lies among all the bytes ever kept, or `None` if it was not alive.
    bytes: Option<(u64, usize)>,
}

/// A frame's tick, and the counts of changes, states and bytes kept up to its end.
#[derive(Clone, Copy, Debug, Default)]
struct FrameEnd {
    tick: u64,
    changes: u64,
    states: u64,
    bytes: u64,
}

pub(super) enum Lookup {
    Unchanged,
    Absent,
    Was(Vec<u8>),
}

/// The queues start at the end of the oldest frame, since nothing before that can be asked for.
#[derive(Debug)]
pub(super) struct History {
    frames: VecDeque<FrameEnd>,
    /// At least two, so that a sender which writes every tick can follow the changes.
    capacity: usize,
    reach: usize,
    start: FrameEnd,
    changes: VecDeque<Changes>,
    /// The slots changed by the frame that is being pushed, and some kinds of them.
    changed: SlotSet,
    private: SlotSet,
    structural: SlotSet,
    /// Sorted by id within each frame.
    replaced: VecDeque<Replaced>,
    unsorted: Vec<Replaced>,
    bytes: VecDeque<u8>,
}

impl History {
    pub fn new(reach: usize) -> Self {
        Self {
            frames: VecDeque::new(),
            capacity: reach.max(2),
            reach,
            start: FrameEnd::default(),
            changes: VecDeque::new(),
            changed: SlotSet::default(),
            private: SlotSet::default(),
            structural: SlotSet::default(),
            replaced: VecDeque::new(),
            unsorted: Vec::new(),
            bytes: VecDeque::new(),
        }
    }

    pub fn newest_tick(&self) -> Option<u64> {
        self.frames.back().map(|frame| frame.tick)
    }

    #[inline]
    pub fn record(&mut self, slot: usize, change: Change, id: u64, before: Option<&[u8]>) {
        let at = self.start.bytes + self.bytes.len() as u64;
        self.changed.insert(slot);
        match change {
            Change::Private => _ = self.private.insert(slot),
            Change::Public => {}
            Change::Structural => _ = self.structural.insert(slot),
        }
        self.unsorted.push(Replaced { id, bytes: before.map(|bytes| (at, bytes.len())) });
        self.bytes.extend(before.unwrap_or_default());
    }

    pub fn end_frame(&mut self, tick: u64) {
        self.unsorted.sort_unstable_by_key(|replaced| replaced.id);
        self.replaced.extend(self.unsorted.drain(..));
        let mut from = 0;
        while let Some(index) = self.changed.next(from).map(|slot| slot / 64) {
            let (private, structural) = (self.private.word(index), self.structural.word(index));
            let changed = self.changed.word(index) & !private;
            self.changes.push_back(Changes { index, tick, changed, private, structural });
            from = (index + 1) * 64;
        }
        self.changed.clear();
        self.private.clear();
        self.structural.clear();

        let states = self.start.states + self.replaced.len() as u64;
        let changes = self.start.changes + self.changes.len() as u64;
        let bytes = self.start.bytes + self.bytes.len() as u64;
        if self.frames.len() == self.capacity {
            self.frames.pop_front();
        }
        self.frames.push_back(FrameEnd { tick, changes, states, bytes });

        let oldest = self.frames[0];
        self.changes.drain(..(oldest.changes - self.start.changes) as usize);
        self.replaced.drain(..(oldest.states - self.start.states) as usize);
        self.bytes.drain(..(oldest.bytes - self.start.bytes) as usize);
        self.start = oldest;
    }

    /// The changes of the newest `count` frames, if they are all still known.
    pub fn changes_of_last(&self, count: u64) -> Option<Iter<'_, Changes>> {
        let before = (self.frames.len() - 1).checked_sub(usize::try_from(count).ok()?)?;
        Some(self.changes.range((self.frames[before].changes - self.start.changes) as usize..))
    }

    /// An entity as of the last frame at or before `tick`, if that frame is within reach.
    pub fn lookup(&self, tick: u64, id: u64) -> Option<Lookup> {
        let next = self.frames.partition_point(|frame| frame.tick <= tick);
        if next == 0 || self.frames.len() - next >= self.reach || tick > self.newest_tick()? {
            return None;
        }
        let first_change = (next..self.frames.len()).find_map(|frame| self.find(frame, id));
        Some(match first_change.map(|replaced| replaced.bytes) {
            None => Lookup::Unchanged,
            Some(None) => Lookup::Absent,
            Some(Some((at, len))) => {
                let start = (at - self.start.bytes) as usize;
                Lookup::Was(self.bytes.range(start..start + len).copied().collect())
            }
        })
    }

    fn end_of(&self, frame: usize) -> usize {
        (self.frames[frame].states - self.start.states) as usize
    }

    fn find(&self, frame: usize, id: u64) -> Option<Replaced> {
        let (mut low, mut high) = (self.end_of(frame - 1), self.end_of(frame));
        while low < high {
            let middle = low.midpoint(high);
            match self.replaced[middle].id.cmp(&id) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(self.replaced[middle]),
            }
        }
        None
    }
}
