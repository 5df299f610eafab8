//! Puts bits into a slice or a `Vec`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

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
    output: Output<'a>,
    /// Whole bytes written. It runs on past the end of a slice, to tell how many are needed.
    flushed: usize,
    pending: u64,
    /// Bits in `pending`: under 64.
    filled: u32,
}

#[derive(Debug)]
enum Output<'a> {
    Slice(&'a mut [u8]),
    #[cfg(feature = "alloc")]
    Growing(&'a mut Vec<u8>),
}

/// A position to go back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    flushed: usize,
    pending: u64,
    filled: u32,
}

impl<'a> BitWriter<'a> {
    /// Writes into the start of `buffer`, and leaves the bytes after the message alone.
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { output: Output::Slice(buffer), flushed: 0, pending: 0, filled: 0 }
    }

    /// Appends to `buffer`, which grows as needed.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn growing(buffer: &'a mut Vec<u8>) -> Self {
        Self { output: Output::Growing(buffer), flushed: 0, pending: 0, filled: 0 }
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
        self.flushed as u64 * 8 + u64::from(self.filled)
    }

    /// Pads the last byte with zeros, and returns the number of bytes written. The output is not
    /// complete without this call.
    ///
    /// # Errors
    /// [`Cause::BufferTooSmall`], with the length needed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> Result<usize> {
        let tail = self.filled.div_ceil(8) as usize;
        let needed = self.flushed.saturating_add(tail);
        match self.output {
            Output::Slice(buffer) => match buffer.get_mut(self.flushed..needed) {
                Some(bytes) => store_partial(bytes, self.pending),
                None => return Err(Cause::BufferTooSmall { needed }.into()),
            },
            #[cfg(feature = "alloc")]
            Output::Growing(buffer) => {
                buffer.extend_from_slice(&self.pending.to_le_bytes()[..tail])
            }
        }
        Ok(needed)
    }

    /// Writes bytes at the current bit position.
    #[doc(hidden)]
    #[inline]
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.put(u64::from_le_bytes(*word), 64);
        }
        self.put(load_partial(rest), rest.len() as u32 * 8);
    }

    #[doc(hidden)]
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { flushed: self.flushed, pending: self.pending, filled: self.filled }
    }

    /// Takes back everything written since this writer gave `mark`.
    #[doc(hidden)]
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        #[cfg(feature = "alloc")]
        if let Output::Growing(buffer) = &mut self.output {
            buffer.truncate(buffer.len() - (self.flushed - mark.flushed));
        }
        Mark { flushed: self.flushed, pending: self.pending, filled: self.filled } = mark;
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
        let whole = self.filled as usize / 8;
        let room = whole + len + slack;
        let bytes = match &mut self.output {
            Output::Slice(buffer) => {
                buffer.get_mut(self.flushed..).and_then(|rest| rest.get_mut(..room))
            }
            #[cfg(feature = "alloc")]
            Output::Growing(buffer) => {
                let end = buffer.len();
                buffer.resize(end + room, 0);
                Some(&mut buffer[end..])
            }
        };
        let Some(bytes) = bytes else { return 0 };
        store_partial(&mut bytes[..whole], self.pending);
        let (written, partial) =
            fill(&mut bytes[whole..], (self.pending >> (8 * whole)) as u8, self.filled % 8);
        #[cfg(feature = "alloc")]
        if let Output::Growing(buffer) = &mut self.output {
            buffer.truncate(buffer.len() - room + whole + written);
        }
        (self.flushed, self.pending) = (self.flushed + whole + written, partial.into());
        self.filled %= 8;
        written
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flush(&mut self, word: u64) {
        match &mut self.output {
            Output::Slice(buffer) => {
                let rest = buffer.get_mut(self.flushed..);
                if let Some(bytes) = rest.and_then(|rest| rest.first_chunk_mut()) {
                    *bytes = word.to_le_bytes();
                }
            }
            #[cfg(feature = "alloc")]
            Output::Growing(buffer) => buffer.extend_from_slice(&word.to_le_bytes()),
        }
        self.flushed = self.flushed.saturating_add(8);
    }
}

impl WriteBits for BitWriter<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        debug_assert!(value <= mask(count));
        let word = self.pending | value << self.filled;
        let filled = self.filled + count;
        if filled < 64 {
            self.pending = word;
            self.filled = filled;
        } else {
            self.flush(word);
            // In two steps, since a shift by 64 is not defined.
            self.pending = value >> 1 >> (63 - self.filled);
            self.filled = filled - 64;
        }
    }
}
