//! Parts of a value that have no fixed lanes, kept as their plain bits.

use std::sync::Arc;

use pack_core::bits::mask;

/// Shared, since every client's baseline holds the same few versions.
pub(crate) type Blob = Option<Arc<BitString>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BitString {
    words: Vec<u64>,
    len: usize,
}

impl BitString {
    pub fn of(blob: &Blob) -> &Self {
        static EMPTY: BitString = BitString { words: Vec::new(), len: 0 };
        blob.as_deref().unwrap_or(&EMPTY)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The `count` bits at `start`, at most 64, with zeros past the end.
    pub fn get(&self, start: usize, count: u32) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64 & mask(count)
    }

    /// Appends `count` bits. `value` has no higher bit set.
    pub fn push(&mut self, value: u64, count: u32) {
        let shifted = u128::from(value) << (self.len % 64);
        let first = self.len / 64;
        self.len += count as usize;
        self.words.resize(self.len.div_ceil(64), 0);
        for (word, part) in self.words[first..].iter_mut().zip([shifted, shifted >> 64]) {
            *word |= part as u64;
        }
    }
}

/// Cuts the bits `start..end` into pieces of at most a word, each a start and a count.
pub(crate) fn pieces(start: usize, end: usize) -> impl Iterator<Item = (usize, u32)> {
    (start..end).step_by(64).map(move |at| (at, (end - at).min(64) as u32))
}
