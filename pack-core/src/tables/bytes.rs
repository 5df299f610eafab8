//! Bytes and byte-aligned numbers, out and in.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Cause;

/// How many bytes can be put in front of an arena's without moving those.
const HEADROOM: usize = 256;

/// Growing bytes whose room stays initialized, so that a writer can take it without clearing it.
#[derive(Debug, Default)]
pub struct Arena {
    room: Vec<u8>,
    start: usize,
    pub len: usize,
}

impl Arena {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.room[self.start..][..self.len]
    }

    pub fn clear(&mut self) {
        (self.start, self.len) = (HEADROOM, 0);
        self.extend(0, 0);
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        self.room.truncate(self.start + self.len);
        self.room.drain(..self.start);
        self.room
    }

    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        self.extend(bytes.len(), 0).copy_from_slice(bytes);
    }

    /// Takes the bytes of `other`. If they are many and its own are few, the two trade memory instead.
    pub fn append(&mut self, other: &mut Self) {
        if self.len > other.start || other.len < 1 << 16 {
            return self.add(other.bytes());
        }
        (other.start, other.len) = (other.start - self.len, other.len + self.len);
        other.room[other.start..][..self.len].copy_from_slice(self.bytes());
        core::mem::swap(self, other);
    }

    /// Adds `count` bytes, and lends them with `spare` more that the next addition overwrites.
    #[inline]
    pub fn extend(&mut self, count: usize, spare: usize) -> &mut [u8] {
        let (start, end) = (self.start + self.len, self.start + self.len + count + spare);
        if end > self.room.len() {
            self.grow(end);
        }
        self.len += count;
        &mut self.room[start..end]
    }

    /// `Vec` doubles its capacity, but only a little of that is cleared ahead.
    #[cold]
    fn grow(&mut self, end: usize) {
        self.room.resize(end + (end / 4).clamp(256, 1 << 16), 0);
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.extend(1, 0)[0] = byte;
    }

    /// Seven bits a byte, the lowest first, with the top bit set on all but the last.
    pub fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }
}

pub fn number_len(number: usize) -> usize {
    (number | 1).ilog2() as usize / 7 + 1
}

/// Reads a part of the input.
pub struct Cursor<'a> {
    pub input: &'a [u8],
    pub rest: Range<usize>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn part(&mut self, len: usize) -> Result<Range<usize>, Cause> {
        if len > self.rest.len() {
            return Err(Cause::Truncated);
        }
        self.rest.start += len;
        Ok(self.rest.start - len..self.rest.start)
    }

    /// A part with its length in front.
    pub fn section(&mut self) -> Result<Range<usize>, Cause> {
        let len = self.number(usize::MAX)?;
        self.part(len)
    }

    #[inline]
    pub fn bytes(&mut self, len: usize) -> Result<&'a [u8], Cause> {
        Ok(&self.input[self.part(len)?])
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, Cause> {
        Ok(self.bytes(1)?[0])
    }

    /// A number that is not zero.
    pub fn count(&mut self, most: usize) -> Result<usize, Cause> {
        Some(self.number(most)?).filter(|&count| count > 0).ok_or(Cause::InvalidCode)
    }

    pub fn number(&mut self, most: usize) -> Result<usize, Cause> {
        let mut number = 0u64;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return (number <= most as u64)
                    .then_some(number as usize)
                    .ok_or(Cause::InvalidCode);
            }
        }
        Err(Cause::InvalidCode)
    }
}

/// Refuses bytes that no part of the value has used.
pub fn require_used(rest: &Range<usize>) -> Result<(), Cause> {
    if rest.is_empty() { Ok(()) } else { Err(Cause::TrailingBytes { count: rest.len() }) }
}
