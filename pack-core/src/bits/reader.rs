//! Takes bits from a slice.

use super::{ReadBits, load_partial, mask};
use crate::limits::StackBound;
use crate::{Cause, Limits, Result};

/// Reads what a [`BitWriter`](crate::BitWriter) wrote; see there for an example.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: u64,
    /// The last eight bytes, or all if there are fewer, so that the input needs no spare bytes.
    tail: u64,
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_limits(bytes: &'a [u8], limits: Limits) -> Self {
        let tail = match bytes.last_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => load_partial(bytes),
        };
        let allocation = limits.allocation_for(bytes.len());
        Self { bytes, position: 0, tail, allocation, depth: limits.depth(), stack: None }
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

    /// Checks that only the padding is left.
    ///
    /// # Errors
    /// [`Cause::TrailingBytes`] or [`Cause::NonZeroPadding`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> Result<()> {
        match self.remaining_bits() / 8 {
            0 => self.finish_prefix().map(drop),
            count => Err(Cause::TrailingBytes { count: count as usize }.into()),
        }
    }

    /// Checks the padding of the current byte, and returns the number of bytes read.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish_prefix(&self) -> Result<usize> {
        if self.is_padded() {
            Ok(self.position.div_ceil(8) as usize)
        } else {
            Err(Cause::NonZeroPadding.into())
        }
    }

    /// Whether the rest of the current byte is zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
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

    /// At least 57 bits from `position`, or all that are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn window(&self, position: u64) -> u64 {
        let byte = (position / 8) as usize;
        match self.bytes.get(byte..byte + 8).and_then(|word| word.first_chunk()) {
            Some(word) => u64::from_le_bytes(*word) >> (position % 8),
            None => {
                let tail_start = self.bytes.len().saturating_sub(8) as u64 * 8;
                self.tail.wrapping_shr((position - tail_start) as u32)
            }
        }
    }
}

impl ReadBits for BitReader<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, count: u32) -> Option<u64> {
        let end = self.position + u64::from(count);
        if end > self.bytes.len() as u64 * 8 {
            return None;
        }
        let mut value = self.window(self.position);
        if count > 57 {
            value = value & mask(32) | self.window(self.position + 32) << 32;
        }
        self.position = end;
        Some(value & mask(count))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&self) -> u64 {
        if self.remaining_bits() == 0 { 0 } else { self.window(self.position) }
    }
}
