//! Bit streams, least significant bit first.

mod bytes;
mod reader;
#[cfg(feature = "alloc")]
mod string;
pub mod varint;
mod word;
mod writer;

#[cfg(feature = "alloc")]
pub(crate) use bytes::padded_block;
#[cfg(feature = "simd")]
pub(crate) use bytes::{load_short, overflow};
pub use reader::BitReader;
#[cfg(feature = "alloc")]
pub(crate) use string::words_for;
#[cfg(feature = "alloc")]
pub use string::{BitString, period_in_bytes, pieces};
pub use word::Word;
pub use writer::{BitWriter, Mark};

use crate::Cause;

/// The bits that one unaligned load is sure to give.
pub const WINDOW_BITS: u32 = 57;

/// Anything that takes bits.
pub trait WriteBits {
    /// Appends `count` bits, at most 64. `value` has no higher bit set.
    fn put(&mut self, value: u64, count: u32);

    /// The same, for a `count` that depends on the data and is at most the constant `most`.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn put_up_to(&mut self, value: u64, count: u32, _most: u32) {
        self.put(value, count);
    }
}

/// Anything that gives bits.
pub trait ReadBits {
    /// [`WINDOW_BITS`] or more, from `offset` bits ahead. Those past the end are arbitrary.
    fn peek_at(&self, offset: u32) -> u64;

    /// Moves on by `count` bits, if there are so many.
    fn advance(&mut self, count: u32) -> bool;

    /// The input and the place in it, for code that is too rare to inline. It can't take `self`,
    /// which would then have to live in memory.
    fn unread(&self) -> (&[u8], u64);

    /// The next [`WINDOW_BITS`] or more, with zeros past the end.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek(&self) -> u64 {
        self.peek_at(0)
    }

    /// At least the next `most` bits, which fit a window, for
    /// [`advance_up_to`](Self::advance_up_to).
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek_up_to(&mut self, _most: u32) -> u64 {
        self.peek_at(0)
    }

    /// Moves on by `count` of the `most` bits that were peeked at. As `most` is a constant, a
    /// reader can tell at no cost whether its window still holds the next field.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn advance_up_to(&mut self, count: u32, _most: u32) -> bool {
        self.advance(count)
    }

    /// The `count` bits, at most 64, from `offset` bits ahead.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn field_at(&self, offset: u32, count: u32) -> u64 {
        let low = self.peek_at(offset);
        let bits = if count > WINDOW_BITS {
            low & mask(32) | self.peek_at(offset + 32) << 32
        } else {
            low
        };
        bits & mask(count)
    }

    /// Takes `count` bits, at most 64, or `None` if fewer are left.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn take(&mut self, count: u32) -> Option<u64> {
        let bits = self.field_at(0, count);
        if self.advance(count) { Some(bits) } else { None }
    }

    /// Fills `bytes`.
    #[inline]
    fn take_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Cause> {
        let (input, position) = self.unread();
        bytes::copy_from(input, position, bytes)?;
        // A count is a `u32`, which holds the bits of this many bytes.
        bytes.chunks(1 << 28).for_each(|chunk| _ = self.advance(8 * chunk.len() as u32));
        Ok(())
    }
}

/// The lowest `count` bits, at most 64, set.
#[inline]
pub const fn mask(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The fewest bits that hold every number up to `max`.
#[inline]
pub const fn bits_for(max: u64) -> u32 {
    u64::BITS - max.leading_zeros()
}

/// The lowest `count` bits of `value`, read as two's complement.
#[inline]
pub const fn sign_extend(value: u64, count: u32) -> i64 {
    if count == 0 { 0 } else { (value << (64 - count)) as i64 >> (64 - count) }
}

/// Up to eight bytes as a little-endian word, in at most three loads.
#[inline]
pub(crate) fn load_partial(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*low))
            | u64::from(u32::from_le_bytes(*high)) << (8 * (len - 4))
    } else if len > 0 {
        let at = |i: usize| u64::from(bytes[i]) << (8 * i);
        at(0) | at(len / 2) | at(len - 1)
    } else {
        0
    }
}

/// The inverse of [`load_partial`]. A call to `memcpy` would cost more than a whole small message.
#[inline]
pub(crate) fn store_partial(bytes: &mut [u8], word: u64) {
    let len = bytes.len();
    if len >= 4 {
        bytes[..4].copy_from_slice(&(word as u32).to_le_bytes());
        bytes[len - 4..].copy_from_slice(&((word >> (8 * (len - 4))) as u32).to_le_bytes());
    } else if len > 0 {
        for i in [0, len / 2, len - 1] {
            bytes[i] = (word >> (8 * i)) as u8;
        }
    }
}
