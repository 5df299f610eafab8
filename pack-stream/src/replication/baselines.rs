//! The acked state, which a sender and its receiver build alike from the same packets.

use super::past::Past;
use super::row::{BLOCK, Blobless, Block, Extent, Row, RowLayout, RowMut, Rows};
use super::slot_set::SlotSet;

/// The most room for rows that is set aside before it is needed.
const RESERVED_WORDS: usize = 4096;
const TWO_BLOCKS: usize = 2 * BLOCK;

/// What a packet says of a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention(u32);

impl Mention {
    #[inline]
    pub fn slot(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_despawn(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A packet's content, kept until it is acked or lost.
#[derive(Debug)]
pub(crate) struct Contents {
    pub number: u64,
    pub tick: u64,
    pub checksum: u32,
    pub mentions: Vec<Mention>,
    /// One for each mention, and maybe some spare.
    pub rows: Rows,
}

impl Contents {
    pub fn new(layout: &RowLayout) -> Self {
        Self { number: 0, tick: 0, checksum: 0, mentions: Vec::new(), rows: Rows::new(layout, 0) }
    }

    /// Makes room for what a packet about so many entities is likely to hold, so that an unusually
    /// full one doesn't allocate long after the start. Returns that count.
    pub fn reserve(&mut self, layout: &RowLayout, entities: usize) -> usize {
        let expected = entities.min(RESERVED_WORDS / layout.words);
        self.mentions.reserve(expected);
        self.rows.reserve(expected);
        expected
    }

    /// Empties it for reuse.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Keeps so many mentions. Spare rows have no blobs.
    pub fn truncate(&mut self, len: usize) {
        self.rows.release(len..self.mentions.len());
        self.mentions.truncate(len);
    }

    /// Adds a mention, and returns its row, which holds anything.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, despawn: bool) -> RowMut<'_> {
        let index = self.mentions.len();
        self.mentions.push(Mention((slot as u32) << 1 | u32::from(despawn)));
        self.rows.grow_to(index + 1);
        self.rows.get_mut(index)
    }

    /// Adds updates, given their rows' words. Their blobs are left to the caller.
    pub fn extend(&mut self, slots: &[u32], blocks: &[Block]) {
        let start = self.mentions.len();
        self.mentions.extend(slots.iter().map(|slot| Mention(slot << 1)));
        self.rows.grow_to(self.mentions.len());
        let start = start * (blocks.len() / slots.len());
        self.rows.blocks_mut()[start..][..blocks.len()].copy_from_slice(blocks);
    }
}

/// Each slot's newest acked state, and the one before it if that differs.
#[derive(Debug, Default)]
pub(crate) struct Baselines {
    live: SlotSet,
    active: SlotSet,
    /// By slot: the state, unless the slot is active.
    resting: Rows,
    /// Two states for each active slot, the newer first. They are kept close together because a
    /// server's time goes mostly on fetching them.
    pairs: Rows,
    /// By slot: the index of its pair's first row, if it is active.
    places: Vec<u32>,
    vacant: Vec<u32>,
    values: Extent,
    /// The same bits, word by word.
    value_masks: Vec<u64>,
    /// `None` if no row has a blob.
    blobless: Option<Blobless>,
    /// The tick of the newest packet folded in.
    tick: u64,
}

impl Baselines {
    pub fn new(layout: &RowLayout) -> Self {
        let (live, active, places, vacant) = Default::default();
        let (resting, pairs) = (Rows::new(layout, 0), Rows::new(layout, 0));
        let mut value_masks = vec![0; layout.words];
        layout.values.masks().for_each(|(word, bits)| value_masks[word] = bits);
        Self {
            live,
            active,
            resting,
            pairs,
            places,
            vacant,
            values: layout.values,
            value_masks,
            blobless: (layout.blobs > 0).then_some(layout.blobless),
            tick: 0,
        }
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The slots whose two newest states differ.
    #[inline]
    pub fn active(&self) -> &SlotSet {
        &self.active
    }

    /// A slot's newest state and the one before it, or the newest twice if it is not active.
    #[inline(always)]
    pub fn states(&self, slot: usize) -> Option<[Row<'_>; 2]> {
        if self.active.contains(slot) {
            Some(self.pairs.pair(self.place(slot)))
        } else if self.live.contains(slot) {
            Some([self.resting.get(slot); 2])
        } else {
            None
        }
    }

    #[inline]
    pub fn past(&self, slot: usize, tick: u64) -> Option<Past<'_>> {
        let [base, older] = self.states(slot)?;
        Some(Past::new(base, older, tick))
    }

    /// The states of the active slots, which [`place`](Self::place) points into.
    #[inline]
    pub fn pairs(&self) -> &Rows {
        &self.pairs
    }

    /// The index of an active slot's newest state. The one before it follows.
    #[inline(always)]
    pub fn place(&self, slot: usize) -> usize {
        self.places[slot] as usize
    }

    /// Starts fetching the pairs of many slots at once, which hides most of the wait for each.
    #[inline(always)]
    fn prefetch(&self, slots: impl Iterator<Item = usize>) {
        let places = slots.map(|slot| self.places.get(slot).map_or(0, |&place| place as usize));
        self.pairs.prefetch(places);
    }

    /// Takes in an acked packet. Packets must come in order.
    pub fn fold(&mut self, packet: &Contents) {
        self.tick = packet.tick;
        self.prefetch(packet.mentions.iter().map(|mention| mention.slot()));
        let mut index = 0;
        loop {
            index = match (self.value_masks.len(), self.blobless) {
                (BLOCK, None) => self.fold_short_moves::<BLOCK>(packet, index, |_| true),
                (BLOCK, Some(blobless)) => {
                    self.fold_short_moves::<BLOCK>(packet, index, |row| blobless.holds_in(row))
                }
                (TWO_BLOCKS, blobless) => {
                    self.fold_short_moves::<TWO_BLOCKS>(packet, index, |row| {
                        blobless.is_none_or(|blobless| blobless.holds_in(row))
                    })
                }
                _ => index,
            };
            let Some(&mention) = packet.mentions.get(index) else { return };
            self.fold_one(mention, packet.rows.get(index));
            index += 1;
        }
    }

    /// Takes in further moves of active slots from `start` on, and returns where they end. Most rows
    /// are short and have no blobs, and a constant length makes copying them a few instructions.
    fn fold_short_moves<const WORDS: usize>(
        &mut self,
        packet: &Contents,
        start: usize,
        is_blobless: impl Fn(&[u64]) -> bool,
    ) -> usize {
        let mask: [u64; WORDS] = std::array::from_fn(|word| self.value_masks[word]);
        let pairs = self
            .pairs
            .blocks_mut()
            .as_flattened_mut()
            .as_chunks_mut::<WORDS>()
            .0
            .as_chunks_mut::<2>()
            .0;
        let rows = packet.rows.blocks().as_flattened().as_chunks::<WORDS>().0;
        let mut index = start;
        for (mention, row) in packet.mentions[start..].iter().zip(&rows[start..]) {
            if mention.is_despawn() || !self.active.contains(mention.slot()) {
                break;
            }
            let pair = &mut pairs[self.places[mention.slot()] as usize / 2];
            let moves =
                (1..WORDS).fold(0, |all, word| all | (pair[0][word] ^ row[word]) & mask[word]) != 0;
            if !(moves
                && pair[0][0] != row[0]
                && is_blobless(row)
                && is_blobless(&pair[0])
                && is_blobless(&pair[1]))
            {
                break;
            }
            *pair = [*row, pair[0]];
            index += 1;
        }
        index
    }

    fn fold_one(&mut self, mention: Mention, row: Row<'_>) {
        let slot = mention.slot();
        match self.states(slot) {
            _ if mention.is_despawn() => self.remove(slot),
            // A second packet of one tick would wipe out the velocity.
            Some([base, _]) if base.tick() == row.tick() => {}
            Some([base, _]) if self.values.differs(base.words, row.words) => {
                if !self.active.contains(slot) {
                    let place = self.activate(slot);
                    self.pairs.get_mut(place).copy_from(self.resting.get(slot));
                    self.resting.get_mut(slot).clear();
                }
                let [mut base, mut older] = self.pairs.pair_mut(self.place(slot));
                older.copy_from(base.view());
                base.copy_from(row);
            }
            _ => {
                self.deactivate(slot);
                self.insert(slot).copy_from(row);
            }
        }
    }

    /// Makes a slot live, and returns its resting row.
    fn insert(&mut self, slot: usize) -> RowMut<'_> {
        if self.live.insert(slot) && slot >= self.places.len() {
            self.places.resize(slot + 1, 0);
            self.resting.grow_to(slot + 1);
        }
        self.resting.get_mut(slot)
    }

    fn remove(&mut self, slot: usize) {
        if self.live.remove(slot) {
            self.deactivate(slot);
            self.resting.get_mut(slot).clear();
        }
    }

    /// Gives a slot that is not active a pair, and returns its place.
    fn activate(&mut self, slot: usize) -> usize {
        let place = self.vacant.pop().map_or(2 * self.active.len(), |place| place as usize);
        self.pairs.grow_to(place + 2);
        // Coming to rest must not allocate.
        self.vacant.reserve(self.active.len() + 1);
        self.active.insert(slot);
        self.places[slot] = place as u32;
        place
    }

    fn deactivate(&mut self, slot: usize) {
        if self.active.remove(slot) {
            self.vacant.push(self.places[slot]);
            self.pairs.pair_mut(self.place(slot)).iter_mut().for_each(RowMut::clear);
        }
    }

    /// Folds packets in so that [`undo`](Self::undo) can take them out again.
    pub fn fold_tentatively<'a>(
        &mut self,
        packets: impl Iterator<Item = &'a Contents>,
        log: &mut UndoLog,
    ) {
        log.tick = self.tick;
        log.slots.clear();
        log.rows.release(0..log.rows.len());
        for packet in packets {
            self.prefetch(packet.mentions.iter().map(|mention| mention.slot()));
            log.rows.grow_to(2 * (log.slots.len() + packet.mentions.len()));
            for slot in packet.mentions.iter().map(|mention| mention.slot()) {
                let states = self.states(slot);
                if let Some([base, older]) = states {
                    let mut kept = log.rows.pair_mut(2 * log.slots.len());
                    kept[0].copy_from(base);
                    kept[1].copy_from(older);
                }
                log.slots.push((slot, states.is_some(), self.active.contains(slot)));
            }
            self.fold(packet);
        }
    }

    pub fn undo(&mut self, log: &UndoLog) {
        self.tick = log.tick;
        for (index, &(slot, live, active)) in log.slots.iter().enumerate().rev() {
            let [base, older] = log.rows.pair(2 * index);
            self.remove(slot);
            if active {
                self.insert(slot);
                let place = self.activate(slot);
                let mut pair = self.pairs.pair_mut(place);
                pair[0].copy_from(base);
                pair[1].copy_from(older);
            } else if live {
                self.insert(slot).copy_from(base);
            }
        }
    }
}

/// What a tentative fold replaced.
#[derive(Debug)]
pub(crate) struct UndoLog {
    tick: u64,
    /// Each slot, and whether it was live and active.
    slots: Vec<(usize, bool, bool)>,
    rows: Rows,
}

impl UndoLog {
    pub fn new(layout: &RowLayout) -> Self {
        Self { tick: 0, slots: Vec::new(), rows: Rows::new(layout, 0) }
    }

    pub fn reserve(&mut self, mentions: usize) {
        self.slots.reserve(mentions.saturating_sub(self.slots.len()));
        self.rows.reserve(2 * mentions);
    }
}
