//! Takes bits from a slice.

use core::hint::select_unpredictable;

use super::{ReadBits, load_partial};
use crate::limits::StackBound;
use crate::{Cause, Error, Limits, Result};

/// Reads what a [`BitWriter`](crate::BitWriter) wrote; see there for an example.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: u64,
    /// Words are loaded from here: the input, or eight zeros if it is shorter.
    words: &'a [u8],
    /// The whole input if it is so short, and otherwise zero.
    short: u64,
    /// What all the values read may still use between them.
    pub(crate) allocation: usize,
    pub(crate) depth: u32,
    /// Set while inside a recursive field.
    pub(crate) stack: Option<StackBound>,
}

impl<'a> BitReader<'a> {
    /// Reads from the start of `bytes`, under the default [`Limits`].
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::with_limits(bytes, Limits::new())
    }

    /// Reads from the start of `bytes`. All the values read share one allocation limit.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn with_limits(bytes: &'a [u8], limits: Limits) -> Self {
        // The lengths of small messages fall to either side of eight, and are hard to predict.
        let is_short = bytes.len() < 8;
        let short = select_unpredictable(is_short, load_partial(&bytes[..bytes.len().min(8)]), 0);
        let words = select_unpredictable(is_short, &[0; 8][..], bytes);
        let allocation = limits.allocation_for(bytes.len());
        Self { bytes, position: 0, words, short, allocation, depth: limits.depth(), stack: None }
    }

    /// Reads on from what [`ReadBits::unread`] gave.
    #[inline]
    pub(crate) fn at(bytes: &'a [u8], position: u64) -> Self {
        let mut reader = Self::new(bytes);
        reader.skip(position);
        reader
    }

    /// Reads `count` bits.
    ///
    /// # Errors
    /// [`Cause::Truncated`] if fewer are left; none are then consumed.
    ///
    /// # Panics
    /// If `count` is over 64.
    #[inline]
    pub fn read_bits(&mut self, count: u32) -> Result<u64> {
        assert!(count <= 64, "at most 64 bits can be read at once");
        self.take(count).ok_or(Cause::Truncated.into())
    }

    /// The number of bits read.
    #[inline]
    pub fn bit_position(&self) -> u64 {
        self.position
    }

    /// The number of bits not yet read, padding included.
    #[inline]
    pub fn remaining_bits(&self) -> u64 {
        self.bytes.len() as u64 * 8 - self.position
    }

    /// The bytes that the values yet to be read may allocate.
    #[doc(hidden)]
    pub fn allocation_left(&self) -> usize {
        self.allocation
    }

    /// Checks that only the padding is left.
    ///
    /// # Errors
    /// [`Cause::TrailingBytes`] or [`Cause::NonZeroPadding`].
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn finish(self) -> Result<()> {
        if self.is_finished() { Ok(()) } else { Err(self.unfinished()) }
    }

    /// Whether only the padding is left, and is zero. It takes no branch on how much that is.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn is_finished(&self) -> bool {
        let (left, last) =
            (self.remaining_bits(), self.bytes.last().map_or(0, |&last| u32::from(last)));
        left < 8 && last << left >> 8 == 0
    }

    /// Why it is not [finished](Self::is_finished).
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn unfinished(&self) -> Error {
        leftover(self.remaining_bits())
    }

    /// Checks the padding of the current byte, and returns the number of bytes read.
    #[doc(hidden)]
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn finish_prefix(&self) -> Result<usize> {
        if self.is_padded() {
            Ok(self.position.div_ceil(8) as usize)
        } else {
            Err(Cause::NonZeroPadding.into())
        }
    }

    /// Whether the rest of the current byte is zero.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn is_padded(&self) -> bool {
        let used = self.position % 8;
        used == 0
            || self.bytes.get((self.position / 8) as usize).is_none_or(|last| last >> used == 0)
    }

    /// Moves on by `count` bits, or to the end.
    #[doc(hidden)]
    #[inline]
    pub fn skip(&mut self, count: u64) {
        self.position += count.min(self.remaining_bits());
    }

    /// The bytes from the one that holds the current bit.
    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[(self.position / 8) as usize..]
    }
}

#[cold]
fn leftover(bits: u64) -> Error {
    match bits / 8 {
        0 => Cause::NonZeroPadding.into(),
        count => Cause::TrailingBytes { count: count as usize }.into(),
    }
}

impl ReadBits for BitReader<'_> {
    /// Near the end, the last eight bytes are loaded and shifted further. A branch on that would be
    /// unpredictable in messages of varying size.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        let position = self.position + u64::from(offset);
        // `words` always has eight bytes, but only this check tells the optimizer so.
        let Some(last) = self.words.len().checked_sub(8) else { return 0 };
        let wanted = (position / 8) as usize;
        let start = if wanted < last { wanted } else { last };
        let word = match self.words.split_at(start).1.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => 0,
        };
        (word | self.short).wrapping_shr((position - 8 * start as u64) as u32)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        let end = self.position + u64::from(count);
        if end > self.bytes.len() as u64 * 8 {
            return false;
        }
        self.position = end;
        true
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn unread(&self) -> (&[u8], u64) {
        (self.bytes, self.position)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek(&self) -> u64 {
        if self.remaining_bits() == 0 { 0 } else { self.peek_at(0) }
    }
}
