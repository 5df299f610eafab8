//! Bit streams, least significant bit first.

mod reader;
pub mod varint;
mod writer;

pub use reader::BitReader;
pub use writer::{BitWriter, Mark};

use crate::Cause;

/// Anything that takes bits.
pub trait WriteBits {
    /// Appends `count` bits, at most 64. `value` has no higher bit set.
    fn put(&mut self, value: u64, count: u32);
}

/// Anything that gives bits.
pub trait ReadBits {
    /// Takes `count` bits, at most 64, or `None` if fewer are left.
    fn take(&mut self, count: u32) -> Option<u64>;

    /// The next 57 bits or more, with zeros past the end.
    fn peek(&self) -> u64;

    /// Fills `bytes`.
    #[inline]
    fn take_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Cause> {
        let (words, rest) = bytes.as_chunks_mut();
        for word in words {
            *word = self.take(64).ok_or(Cause::Truncated)?.to_le_bytes();
        }
        let last = self.take(rest.len() as u32 * 8).ok_or(Cause::Truncated)?;
        store_partial(rest, last);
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
