//! Where codes lie within a row.

use pack_core::__private::bits::{mask, sign_extend};

/// The place of one code, stored as its distance from the least code. It never spans two words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subfield {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
    pub mask: u64,
    least: i64,
}

impl Subfield {
    pub fn new(bit: usize, width: u32, least: i64) -> Self {
        // A subfield of no width may lie just past the row's end.
        let word = if width == 0 { 0 } else { bit / 64 };
        Self { word, shift: (bit % 64) as u32, width, mask: mask(width), least }
    }

    pub fn first_bit(&self) -> Option<usize> {
        (self.width > 0).then_some(self.word * 64 + self.shift as usize)
    }

    pub fn is_signed(&self) -> bool {
        self.least < 0
    }

    #[inline]
    pub fn get(&self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask
    }

    #[inline]
    pub fn set(&self, words: &mut [u64], stored: u64) {
        let word = &mut words[self.word];
        *word = *word & !(self.mask << self.shift) | (stored & self.mask) << self.shift;
    }

    #[inline]
    pub fn code(&self, stored: u64) -> i64 {
        self.least.wrapping_add_unsigned(stored)
    }

    #[inline]
    pub fn stored(&self, code: i64) -> u64 {
        code.wrapping_sub(self.least) as u64 & self.mask
    }

    /// `to − from`, the short way round the subfield's width.
    #[inline]
    pub fn difference(&self, from: u64, to: u64) -> i64 {
        sign_extend(to.wrapping_sub(from), self.width)
    }
}

/// A run of a row's bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    first: usize,
    first_mask: u64,
    last: usize,
    last_mask: u64,
}

impl Extent {
    pub fn new(start: usize, end: usize) -> Self {
        if start == end {
            return Self::default();
        }
        let (first, last) = (start / 64, (end - 1) / 64);
        let (head, tail) = (u64::MAX << (start % 64), mask((end - last * 64) as u32));
        let first_mask = if first == last { head & tail } else { head };
        Self { first, first_mask, last, last_mask: tail }
    }

    #[inline]
    pub fn differs(&self, a: &[u64], b: &[u64]) -> bool {
        let head = (a[self.first] ^ b[self.first]) & self.first_mask != 0;
        if self.first == self.last {
            return head;
        }
        head || (a[self.last] ^ b[self.last]) & self.last_mask != 0
            || (self.first + 1..self.last).any(|word| a[word] != b[word])
    }

    /// Whether any of its bits is set.
    #[inline]
    pub fn is_set(&self, words: &[u64]) -> bool {
        self.masks().any(|(word, mask)| words[word] & mask != 0)
    }

    /// Each of its words, with its bits in that word.
    #[inline]
    pub fn masks(&self) -> impl Iterator<Item = (usize, u64)> {
        (self.first..self.last + 1).map(|word| match word {
            _ if word == self.first => (word, self.first_mask),
            _ if word == self.last => (word, self.last_mask),
            _ => (word, u64::MAX),
        })
    }

    pub fn clear(&self, words: &mut [u64]) {
        words[self.first] &= !self.first_mask;
        if self.first != self.last {
            words[self.first + 1..self.last].fill(0);
            words[self.last] &= !self.last_mask;
        }
    }
}
