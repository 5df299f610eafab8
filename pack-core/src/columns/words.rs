//! A growing string of bits, in wire order.

use alloc::vec::Vec;

use crate::bits::mask;

/// Little-endian, so that the words are also the bytes of an encoding.
pub type Word = [u8; 8];

/// The owner keeps the length in bits. All bits past it are zero.
#[derive(Debug)]
pub struct Words(pub Vec<Word>);

impl Words {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// Reads `count` bits, at most 64. It can't panic, so a read that is not used costs nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, at: u64, count: u32) -> u64 {
        if count <= 57 {
            self.window(at) & mask(count)
        } else {
            (self.window(at) & mask(32) | self.window(at + 32) << 32) & mask(count)
        }
    }

    /// At least 57 bits, or all that are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn window(&self, at: u64) -> u64 {
        let byte = (at / 8) as usize;
        match self.bytes().get(byte..byte.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
            Some(word) => u64::from_le_bytes(*word) >> (at % 8),
            None => self.0.last().map_or(0, |last| u64::from_le_bytes(*last) >> (at % 64)),
        }
    }

    /// Overwrites 1 to 64 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write(&mut self, at: u64, value: u64, count: u32) {
        let (index, shift) = ((at / 64) as usize, (at % 64) as u32);
        merge(&mut self.0[index], value << shift, mask(count) << shift);
        if shift + count > 64 {
            merge(&mut self.0[index + 1], value >> (64 - shift), mask(shift + count - 64));
        }
    }

    /// Appends 1 to 64 bits to the `len` that there are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn append(&mut self, len: u64, value: u64, count: u32) {
        let used = (len % 64) as u32;
        if let (Some(last), 1..) = (self.0.last_mut(), used) {
            merge(last, value << used, 0);
            if used + count > 64 {
                self.push(value >> (64 - used));
            }
        } else {
            self.push(value);
        }
    }

    #[inline]
    fn push(&mut self, word: u64) {
        make_room(&mut self.0, 1);
        self.0.push(word.to_le_bytes());
    }

    #[inline]
    pub fn truncate(&mut self, len: u64) {
        self.0.truncate(words_for(len));
        if let (Some(last), used @ 1..) = (self.0.last_mut(), len % 64) {
            merge(last, 0, !mask(used as u32));
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn merge(word: &mut Word, bits: u64, place: u64) {
    *word = (u64::from_le_bytes(*word) & !place | bits).to_le_bytes();
}

/// Saturates, so that an absurd size fails to allocate as it would for a `Vec`.
#[inline]
pub fn words_for(bits: u64) -> usize {
    usize::try_from(bits.div_ceil(64)).unwrap_or(usize::MAX)
}

/// Splits `bits` into pieces of at most 64: each one's offset and width.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pieces(bits: u64) -> impl Iterator<Item = (u64, u32)> {
    (0..bits.div_ceil(64)).map(move |piece| (piece * 64, (bits - piece * 64).min(64) as u32))
}

/// Grows by an eighth, where a `Vec` would double: columns are chosen to save memory.
#[inline]
pub fn make_room<T>(items: &mut Vec<T>, additional: usize) {
    if additional > items.capacity() - items.len() {
        items.reserve_exact(additional.max(items.len() / 8 + 1));
    }
}
