//! Puts bits into a slice or a `Vec`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::bytes::{load_short, overflow, shift_into};
use super::{WriteBits, load_partial, mask, store_partial};
use crate::{Cause, Result};

/// Writes values back to back with no padding between them, to put several in one packet.
///
/// ```
/// use pack_core::{BitReader, BitWriter};
///
/// let mut packet = [0; 16];
/// let mut writer = BitWriter::new(&mut packet);
/// writer.write_bits(5, 3);
/// writer.write(&(true, 200u8))?;
/// let len = writer.finish()?;
/// assert_eq!(len, 2);
///
/// let mut reader = BitReader::new(&packet[..len]);
/// assert_eq!(reader.read_bits(3)?, 5);
/// assert_eq!(reader.read::<(bool, u8)>()?, (true, 200));
/// reader.finish()?;
/// # Ok::<(), pack_core::Error>(())
/// ```
#[derive(Debug)]
pub struct BitWriter<'a> {
    /// Empty if the output grows.
    slice: &'a mut [u8],
    #[cfg(feature = "alloc")]
    growing: Option<&'a mut Vec<u8>>,
    /// Bits written. It runs on past the end of a slice, to tell how many are needed.
    position: u64,
    /// The bits since the last whole word.
    pending: u64,
}

/// A position to go back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    position: u64,
    pending: u64,
}

impl<'a> BitWriter<'a> {
    /// Writes into the start of `buffer`, and leaves the bytes after the message alone.
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self {
            slice: buffer,
            #[cfg(feature = "alloc")]
            growing: None,
            position: 0,
            pending: 0,
        }
    }

    /// Appends to `buffer`, which grows as needed.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn growing(buffer: &'a mut Vec<u8>) -> Self {
        Self { growing: Some(buffer), ..Self::new(&mut []) }
    }

    /// Writes the lowest `count` bits of `value`. [`finish`](Self::finish) tells if they fitted.
    ///
    /// # Panics
    /// If `count` is over 64.
    #[inline]
    pub fn write_bits(&mut self, value: u64, count: u32) {
        assert!(count <= 64, "at most 64 bits can be written at once");
        self.put(value & mask(count), count);
    }

    /// The number of bits written, whether they fitted or not.
    #[inline]
    pub fn bit_len(&self) -> u64 {
        self.position
    }

    /// Pads the last byte with zeros, and returns the number of bytes written. The output is not
    /// complete without this call.
    ///
    /// # Errors
    /// [`Cause::BufferTooSmall`], with the length needed.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn finish(mut self) -> Result<usize> {
        // Neither sum can overflow, which `div_ceil` would allow for at some cost.
        let tail = (self.filled() + 7) >> 3;
        let needed = usize::try_from((self.position + 7) >> 3).unwrap_or(usize::MAX);
        let pending = self.pending;
        // Keeping the word's later bytes takes no branch on the length.
        if let Some(slot) = self.slot() {
            let later = u64::from_le_bytes(*slot) & AFTER_BYTES[tail as usize];
            *slot = (later | pending).to_le_bytes();
            return Ok(needed);
        }
        #[cfg(feature = "alloc")]
        if let Some(buffer) = self.growing {
            append(buffer, pending, tail as usize);
            return Ok(needed);
        }
        match self.slice.get_mut(needed - tail as usize..needed) {
            Some(bytes) => store_partial(bytes, pending),
            None => return Err(Cause::BufferTooSmall { needed }.into()),
        }
        Ok(needed)
    }

    /// Writes bytes at the current bit position.
    #[doc(hidden)]
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.write_bytes_inline(bytes);
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn write_bytes_inline(&mut self, bytes: &[u8]) {
        let len = bytes.len();
        if let Some([low, high]) = load_short(bytes) {
            let head = len.min(8);
            self.put_branchless(low, 8 * head as u32);
            return self.put_branchless(high, 8 * (len - head) as u32);
        }
        let Some(last) = bytes.last_chunk() else {
            return self.put_branchless(load_partial(bytes), 8 * len as u32);
        };
        let (words, rest) = bytes.as_chunks();
        let (shift, pending) = (self.filled(), self.pending);
        if words.len() >= VECTOR_WORDS
            && let Some(target) = self.room(8 * words.len())
        {
            self.pending = shift_into(target.as_chunks_mut().0, words, shift, pending);
            self.position += 64 * words.len() as u64;
        } else {
            words.iter().for_each(|word| self.put(u64::from_le_bytes(*word), 64));
        }
        let count = 8 * rest.len() as u32;
        self.put_branchless(overflow(u64::from_le_bytes(*last), count), count);
    }

    #[doc(hidden)]
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { position: self.position, pending: self.pending }
    }

    /// Takes back everything written since this writer gave `mark`.
    #[doc(hidden)]
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        #[cfg(feature = "alloc")]
        if let Some(buffer) = &mut self.growing {
            buffer.truncate(buffer.len() - 8 * (self.position / 64 - mark.position / 64) as usize);
        }
        Mark { position: self.position, pending: self.pending } = mark;
    }

    /// As [`put`](WriteBits::put), with no branch on whether the word is now whole. In data of
    /// varying size that is unpredictable.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn put_branchless(&mut self, value: u64, count: u32) {
        debug_assert!(value <= mask(count));
        let filled = self.filled();
        let (word, is_whole) = (self.pending | value << filled, filled + count >= 64);
        let overflow = value.rotate_left(filled) ^ value << filled;
        match self.slot() {
            Some(slot) => {
                *slot =
                    select_unpredictable(is_whole, word, u64::from_le_bytes(*slot)).to_le_bytes();
            }
            None => self.grow(word, 8 * usize::from(is_whole)),
        }
        self.pending = select_unpredictable(is_whole, overflow, word);
        self.position += u64::from(count);
    }

    /// Lets `fill` write up to `8 × len` bits straight into the output, and spill `slack` bytes
    /// further. It gets the bytes from the unfinished one, with that byte's bits and their number. It
    /// returns how many bytes it finished, as this does, and the bits of the new unfinished one.
    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn write_in_place(
        &mut self,
        len: usize,
        slack: usize,
        fill: impl FnOnce(&mut [u8], u8, u32) -> (usize, u8),
    ) -> usize {
        let (whole, start, pending) = (self.filled() as usize / 8, self.filled() % 8, self.pending);
        let room = whole + len + slack;
        let Some(bytes) = self.room(room) else { return 0 };
        store_partial(&mut bytes[..whole], pending);
        let (written, partial) = fill(&mut bytes[whole..], (pending >> (8 * whole)) as u8, start);
        let rest = bytes[..whole + written].as_chunks::<8>().1;
        self.pending = load_partial(rest) | u64::from(partial) << (8 * rest.len());
        self.position += 8 * written as u64;
        #[cfg(feature = "alloc")]
        if let Some(buffer) = &mut self.growing {
            buffer.truncate(buffer.len() - room + (whole + written) / 8 * 8);
        }
        written
    }

    /// The number of bits in `pending`.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn filled(&self) -> u32 {
        self.position as u32 % 64
    }

    /// The place of the unfinished word, if a slice has it.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn slot(&mut self) -> Option<&mut [u8; 8]> {
        let (words, index) = (self.slice.as_chunks_mut().0, self.position / 64);
        if index < words.len() as u64 { Some(&mut words[index as usize]) } else { None }
    }

    /// So many bytes from the start of the unfinished word. An output that grows gains them.
    #[inline]
    fn room(&mut self, len: usize) -> Option<&mut [u8]> {
        #[cfg(feature = "alloc")]
        if let Some(buffer) = &mut self.growing {
            let end = buffer.len();
            buffer.resize(end + len, 0);
            return Some(&mut buffer[end..]);
        }
        let start = usize::try_from(self.position / 64 * 8).ok()?;
        self.slice.get_mut(start..)?.get_mut(..len)
    }

    /// Adds the first `len` bytes of a word to an output that grows.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    #[cfg_attr(not(feature = "alloc"), allow(unused_variables))]
    fn grow(&mut self, word: u64, len: usize) {
        #[cfg(feature = "alloc")]
        if let Some(buffer) = &mut self.growing {
            append(buffer, word, len);
        }
    }
}

/// The bits of a word that come after so many bytes.
const AFTER_BYTES: &[u64; 9] = &{
    let (mut masks, mut count) = ([0; _], 0);
    while count < 8 {
        masks[count] = u64::MAX << (8 * count);
        count += 1;
    }
    masks
};

/// Fewer words than this are not worth the start of a vectorized loop.
const VECTOR_WORDS: usize = 12;

/// Out of line, since it would otherwise be compiled again for every field.
#[cfg(feature = "alloc")]
#[inline(never)]
fn append(buffer: &mut Vec<u8>, word: u64, len: usize) {
    let end = buffer.len() + len;
    if buffer.capacity() - buffer.len() < 8 {
        // A buffer that is just large enough must be enough.
        return buffer.extend_from_slice(&word.to_le_bytes()[..len]);
    }
    buffer.extend_from_slice(&word.to_le_bytes());
    buffer.truncate(end);
}

impl WriteBits for BitWriter<'_> {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        debug_assert!(value <= mask(count));
        let filled = self.filled();
        self.pending |= value << filled;
        if filled + count >= 64 {
            let word = core::mem::replace(&mut self.pending, overflow(value, filled));
            match self.slot() {
                Some(slot) => *slot = word.to_le_bytes(),
                None => self.grow(word, 8),
            }
        }
        self.position += u64::from(count);
    }
}
