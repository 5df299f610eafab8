//! Gives a column's strings by their words.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use super::{MOST_ENTRIES, mode};
use crate::Cause;
use crate::tables::bytes::{Cursor, require_used};
use crate::tables::{list, narrow};

#[derive(Debug, Default)]
pub struct StringReader {
    /// Where the bytes are in the input, unless they were packed.
    stored: Option<Range<usize>>,
    unpacked: Vec<u8>,
    /// All the bytes, once any were wanted as text. One check of them all is the quickest.
    text: String,
    /// The bytes that no string has taken yet.
    rest: Range<usize>,
    entries: Vec<Range<usize>>,
    has_entries: bool,
}

impl StringReader {
    pub fn open(&mut self, input: &mut Cursor<'_>) -> Result<(), Cause> {
        let (count, width) = (input.number(usize::MAX)?, input.byte()?);
        self.unpacked.clear();
        self.text.clear();
        self.entries.clear();
        (self.rest, self.stored) = (0..count, None);
        match width {
            8 => self.stored = Some(input.part(count)?),
            1..8 => {
                let packed = input.bytes(narrow::packed_len(count, width.into()))?;
                self.unpacked.resize(count, 0);
                narrow::unpack(packed, width.into(), &mut self.unpacked);
            }
            _ => return Err(Cause::InvalidCode),
        }
        Ok(())
    }

    pub fn begin_block(&mut self, rows: usize, input: &mut Cursor<'_>) -> Result<(), Cause> {
        match input.byte()? {
            mode::LENGTHS => {
                self.has_entries = false;
                return Ok(());
            }
            mode::ENTRIES => {}
            mode::FRESH_ENTRIES => self.entries.clear(),
            _ => return Err(Cause::InvalidCode),
        }
        list::scratch!(lengths[input.number(rows.min(MOST_ENTRIES - self.entries.len()))?]);
        list::read(input, lengths)?;
        for &len in &*lengths {
            let entry = self.take(len)?;
            self.entries.push(entry);
        }
        self.has_entries = true;
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, len: u32) -> Result<Range<usize>, Cause> {
        let start = self.rest.start;
        if len as usize > self.rest.end - start {
            return Err(Cause::Truncated);
        }
        self.rest.start += len as usize;
        Ok(start..self.rest.start)
    }

    #[inline(always)]
    fn locate(&mut self, word: u32) -> Result<Range<usize>, Cause> {
        if self.has_entries {
            self.entries.get(word as usize).cloned().ok_or(Cause::InvalidCode)
        } else {
            self.take(word)
        }
    }

    #[inline]
    pub fn bytes<'a>(&'a mut self, word: u32, input: &'a [u8]) -> Result<&'a [u8], Cause> {
        let range = self.locate(word)?;
        Ok(&self.stored.clone().map_or(&self.unpacked[..], |stored| &input[stored])[range])
    }

    #[inline(always)]
    pub fn text(&mut self, word: u32, input: &[u8]) -> Result<&str, Cause> {
        let range = self.locate(word)?;
        if self.text.len() != self.rest.end {
            self.check_text(input)?;
        }
        self.text.get(range).ok_or(Cause::InvalidUtf8)
    }

    #[cold]
    fn check_text(&mut self, input: &[u8]) -> Result<(), Cause> {
        let bytes = self.stored.clone().map_or(&self.unpacked[..], |stored| &input[stored]);
        self.text.push_str(str::from_utf8(bytes).map_err(|_| Cause::InvalidUtf8)?);
        Ok(())
    }

    pub fn finish(&self) -> Result<(), Cause> {
        require_used(&self.rest)
    }
}
