//! A growing string of bits, in wire order.

use alloc::vec::Vec;
use core::ops::Range;

use super::{WINDOW_BITS, WriteBits, mask};

/// Bits that can be read back and overwritten at any position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitString {
    /// Little-endian, so that they are also the bytes of an encoding. Bits past `len` are zero.
    words: Vec<[u8; 8]>,
    len: u64,
}

impl BitString {
    /// No bits.
    pub const EMPTY: Self = Self { words: Vec::new(), len: 0 };

    /// The number of bits.
    #[inline]
    pub fn bit_len(&self) -> u64 {
        self.len
    }

    /// The number of bits that it has room for.
    #[inline]
    pub fn capacity(&self) -> u64 {
        64 * self.words.capacity() as u64
    }

    /// The bits, with zeros up to a whole word.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.words.as_flattened()
    }

    /// The bits, with zeros up to a whole byte.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = self.words.into_flattened();
        bytes.truncate(self.len.div_ceil(8) as usize);
        bytes
    }

    /// The `count` bits at `at`, at most 64. Those past the end are arbitrary. It can't panic, so a
    /// read that is not used costs nothing.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn get(&self, at: u64, count: u32) -> u64 {
        if count <= WINDOW_BITS {
            self.window(at) & mask(count)
        } else {
            (self.window(at) & mask(32) | self.window(at + 32) << 32) & mask(count)
        }
    }

    /// The same, with zeros past the end.
    #[inline]
    pub fn get_padded(&self, at: u64, count: u32) -> u64 {
        let word =
            |index: u64| self.words.get(index as usize).map_or(0, |&w| u64::from_le_bytes(w));
        let pair = u128::from(word(at / 64)) | u128::from(word(at / 64 + 1)) << 64;
        (pair >> (at % 64)) as u64 & mask(count)
    }

    /// At least [`WINDOW_BITS`], or all that are left.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn window(&self, at: u64) -> u64 {
        let byte = (at / 8) as usize;
        match self.bytes().get(byte..byte.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
            Some(word) => u64::from_le_bytes(*word) >> (at % 8),
            None => self.words.last().map_or(0, |last| u64::from_le_bytes(*last) >> (at % 64)),
        }
    }

    /// Overwrites 1 to 64 bits.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn set(&mut self, at: u64, value: u64, count: u32) {
        let (index, shift) = ((at / 64) as usize, (at % 64) as u32);
        merge(&mut self.words[index], value << shift, mask(count) << shift);
        if shift + count > 64 {
            merge(&mut self.words[index + 1], value >> (64 - shift), mask(shift + count - 64));
        }
    }

    /// Appends as many of `count` zeros as make whole words of their own, and lends their bytes.
    pub(crate) fn append_words(&mut self, count: u64) -> &mut [u8] {
        let start = self.words.len();
        if self.len.is_multiple_of(64) {
            self.len += count / 64 * 64;
            self.words.resize(words_for(self.len), [0; 8]);
        }
        self.words[start..].as_flattened_mut()
    }

    /// Writes some of its bits to `out`.
    #[inline]
    pub fn copy_to(&self, bits: Range<u64>, out: &mut impl WriteBits) {
        pieces(bits).for_each(|(at, count)| out.put(self.get_padded(at, count), count));
    }

    /// Makes it a copy of `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.len = other.len;
    }

    /// Appends `count` bits, each equal to the one `distance` before it, which must exist.
    pub fn repeat(&mut self, distance: u64, count: u64) {
        let (end, period) = (self.len + count, period_in_bytes(distance));
        // Once there is a whole period, and up to a whole word, the rest is a copy of bytes.
        self.repeat_up_to(
            distance,
            (self.len + 8 * period - distance).next_multiple_of(64).min(end),
        );
        let (mut done, whole) = (8 * (self.len / 64) as usize, 8 * (end / 64) as usize);
        if done < whole {
            self.words.resize(whole / 8, [0; 8]);
            let (bytes, source) = (self.words.as_flattened_mut(), done - period as usize);
            while done < whole {
                let step = (done - source).min(whole - done);
                bytes.copy_within(source..source + step, done);
                done += step;
            }
            self.len = 8 * whole as u64;
        }
        self.repeat_up_to(distance, end);
    }

    fn repeat_up_to(&mut self, distance: u64, end: u64) {
        while self.len < end {
            let step = (end - self.len).min(distance).min(WINDOW_BITS.into()) as u32;
            self.put(self.get(self.len - distance, step), step);
        }
    }

    /// Keeps the first `len` bits, which it has.
    #[inline]
    pub fn truncate(&mut self, len: u64) {
        self.words.truncate(words_for(len));
        if let (Some(last), used @ 1..) = (self.words.last_mut(), len % 64) {
            merge(last, 0, !mask(used as u32));
        }
        self.len = len;
    }

    /// Makes room for `total` bits in all, and no more.
    pub fn reserve_total(&mut self, total: u64) {
        self.words.reserve_exact(words_for(total).saturating_sub(self.words.len()));
    }

    /// Gives back the room that it does not use.
    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }
}

impl WriteBits for BitString {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        let used = (self.len % 64) as u32;
        if let (Some(last), 1..) = (self.words.last_mut(), used) {
            merge(last, value << used, 0);
            if used + count > 64 {
                self.words.push((value >> (64 - used)).to_le_bytes());
            }
        } else if count > 0 {
            self.words.push(value.to_le_bytes());
        }
        self.len += u64::from(count);
    }
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn merge(word: &mut [u8; 8], bits: u64, place: u64) {
    *word = (u64::from_le_bytes(*word) & !place | bits).to_le_bytes();
}

/// Saturates, so that an absurd size fails to allocate as it would for a `Vec`.
#[inline]
pub(crate) fn words_for(bits: u64) -> usize {
    usize::try_from(bits.div_ceil(64)).unwrap_or(usize::MAX)
}

/// Bits that repeat every `distance` also repeat every so many whole bytes.
pub fn period_in_bytes(distance: u64) -> u64 {
    distance >> distance.trailing_zeros().min(3)
}

/// Splits some bits into pieces of at most 64: each one's position and size.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn pieces(bits: Range<u64>) -> impl Iterator<Item = (u64, u32)> {
    let len = bits.end.saturating_sub(bits.start);
    (0..len.div_ceil(64)).map(move |i| (bits.start + i * 64, (len - i * 64).min(64) as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_equals_a_copy_of_one_bit_after_another() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut bits = BitString::EMPTY;
            (0..random.u32(1..300)).for_each(|_| bits.put(random.bool().into(), 1));
            let (distance, count) = (random.u64(1..=bits.bit_len()), random.u64(0..3000));
            let mut expected = bits.clone();
            (0..count).for_each(|_| expected.put(expected.get(expected.len - distance, 1), 1));
            bits.repeat(distance, count);
            assert_eq!(bits, expected, "{count} bits from {distance} back");
        }
    }
}
