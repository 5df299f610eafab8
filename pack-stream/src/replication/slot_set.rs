//! A set of small integers that is walked in order.

#[derive(Clone, Debug, Default)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
    len: usize,
}

impl SlotSet {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.words.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    /// Returns whether the slot is new to the set.
    #[inline]
    pub fn insert(&mut self, slot: usize) -> bool {
        if slot / 64 >= self.words.len() {
            self.grow(slot);
        }
        let (word, bit) = (&mut self.words[slot / 64], 1 << (slot % 64));
        let added = *word & bit == 0;
        *word |= bit;
        self.len += usize::from(added);
        added
    }

    #[cold]
    fn grow(&mut self, slot: usize) {
        self.words.resize(slot / 64 + 1, 0);
    }

    /// Returns whether the slot was in the set.
    #[inline]
    pub fn remove(&mut self, slot: usize) -> bool {
        let Some(word) = self.words.get_mut(slot / 64) else { return false };
        let bit = 1 << (slot % 64);
        let removed = *word & bit != 0;
        *word &= !bit;
        self.len -= usize::from(removed);
        removed
    }

    #[inline]
    pub fn set(&mut self, slot: usize, member: bool) {
        match member {
            _ if self.contains(slot) == member => false,
            true => self.insert(slot),
            false => self.remove(slot),
        };
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The members from `64 × index` on, as bits.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn insert_word(&mut self, index: usize, bits: u64) {
        if index >= self.words.len() {
            self.grow(index * 64);
        }
        self.len += (bits & !self.words[index]).count_ones() as usize;
        self.words[index] |= bits;
    }

    /// Takes out the members of `other`.
    pub fn subtract(&mut self, other: &Self) {
        if self.len > 0 && other.len > 0 {
            for (word, other) in self.words.iter_mut().zip(&other.words) {
                self.len -= (*word & other).count_ones() as usize;
                *word &= !other;
            }
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.len = other.len;
    }

    pub fn clear(&mut self) {
        if self.len > 0 {
            self.words.fill(0);
            self.len = 0;
        }
    }

    /// Replaces `list` with the members from `from` on: at least `wanted`, if there are as many.
    pub fn list(&self, from: usize, wanted: usize, list: &mut Vec<u32>) {
        let (mut count, wanted) = (0, wanted.min(self.len));
        list.resize(wanted + 64 + 8, 0);
        for (index, &word) in self.words.iter().enumerate().skip(from / 64) {
            if count >= wanted {
                break;
            }
            let mut word = if index == from / 64 { word & u64::MAX << (from % 64) } else { word };
            let mut at = count;
            // Eight at a time, needed or not: the end of a shorter loop would be mispredicted.
            while word != 0 {
                count = at + word.count_ones() as usize;
                for slot in &mut list[at..at + 8] {
                    *slot = (index * 64) as u32 + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                at += 8;
            }
        }
        list.truncate(count);
    }

    /// The count of members from `from` up to `to`, which is no less and is not counted.
    pub fn count_between(&self, from: usize, to: usize) -> usize {
        let below = |slot: usize| (self.word(slot / 64) & ((1 << (slot % 64)) - 1)).count_ones();
        let words: u32 = (from / 64..to / 64).map(|index| self.word(index).count_ones()).sum();
        (words + below(to) - below(from)) as usize
    }

    /// The least member that is at least `from`.
    #[inline]
    pub fn next(&self, from: usize) -> Option<usize> {
        self.iter_from(from).next()
    }

    #[inline]
    pub fn iter_from(&self, from: usize) -> Members<'_> {
        let words = if self.len == 0 { None } else { self.words.get(from / 64..) };
        let (first, rest) = words.and_then(<[u64]>::split_first).unwrap_or((&0, &[]));
        Members { word: first & u64::MAX << (from % 64), start: from / 64 * 64, rest: rest.iter() }
    }
}

/// The slots that a [`word`](SlotSet::word) stands for.
#[inline]
pub(crate) fn members_of(index: usize, word: u64) -> Members<'static> {
    Members { word, start: index * 64, rest: [].iter() }
}

pub(crate) struct Members<'a> {
    word: u64,
    start: usize,
    rest: std::slice::Iter<'a, u64>,
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.rest.next()?;
            self.start += 64;
        }
        let slot = self.start + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(slot)
    }
}
