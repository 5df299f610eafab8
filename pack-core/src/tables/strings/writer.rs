//! Gathers a column's strings, by dictionary for as long as that pays.

use super::dictionary::{Dictionary, Vacancy};
use super::{MOST_ENTRIES, mode};
use crate::bits::bits_for;
use crate::tables::bytes::{Arena, number_len};
use crate::tables::{BLOCK_ROWS, list, narrow};

/// A block that finds under an eighth of its strings is followed by so many that don't look, and
/// the next such block by twice as many.
const FIRST_PAUSE: u32 = 16;
/// Bytes of more bits stay whole, and so does all text.
const MOST_PACKED_BITS: u32 = 4;

#[derive(Debug, Default)]
pub struct StringWriter {
    bytes: Arena,
    dictionary: Dictionary,
    mode: u8,
    /// The entries that earlier blocks have added.
    old_entries: usize,
    /// The blocks until the dictionary is tried again, and how many there were at first.
    paused: u32,
    pause: u32,
    /// The bits of each byte, once they are packed, and their number.
    packing: (u32, usize),
}

impl StringWriter {
    pub fn open(&mut self) {
        self.dictionary.clear();
        self.bytes.clear();
        (self.old_entries, self.mode) = (0, mode::ENTRIES);
        (self.paused, self.pause) = (0, FIRST_PAUSE);
    }

    /// Returns the string's word.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, string: &[u8]) -> u32 {
        if self.mode == mode::LENGTHS {
            self.bytes.add(string);
            return string.len() as u32;
        }
        self.dictionary.find_quickly(string).unwrap_or_else(|| self.look_up(string))
    }

    #[inline(never)]
    fn look_up(&mut self, string: &[u8]) -> u32 {
        match self.dictionary.find(string, self.bytes.bytes()) {
            Ok(index) => index,
            Err(vacancy) => self.add_entry(string, vacancy),
        }
    }

    #[inline(never)]
    fn add_entry(&mut self, string: &[u8], vacancy: Vacancy) -> u32 {
        let start = self.bytes.len;
        self.bytes.add(string);
        self.dictionary.insert(vacancy, start, string.len())
    }

    /// Writes what the words of a block of so many rows mean.
    pub fn end_block(&mut self, rows: usize, out: &mut Arena) {
        out.byte(self.mode);
        if self.mode == mode::LENGTHS {
            self.paused -= 1;
        } else {
            let added = &self.dictionary.entries[self.old_entries..];
            list::scratch!(lengths[added.len()]);
            lengths.iter_mut().zip(added).for_each(|(length, entry)| *length = entry.len as u32);
            out.number(added.len());
            list::write(lengths, &mut list::History::default(), out);
            if rows - added.len() < rows / 8 {
                (self.paused, self.pause) = (self.pause, self.pause.saturating_mul(2));
            }
        }
        self.mode = if self.paused > 0 {
            mode::LENGTHS
        } else if self.dictionary.entries.len() + BLOCK_ROWS > MOST_ENTRIES {
            self.dictionary.clear();
            mode::FRESH_ENTRIES
        } else {
            mode::ENTRIES
        };
        self.old_entries = self.dictionary.entries.len();
    }

    /// Packs the bytes if all are small numbers. Returns the length of what `append_to` adds.
    pub fn finish(&mut self, scratch: &mut Arena) -> usize {
        let (count, mut all) = (self.bytes.len, 0);
        let is_narrow = self.bytes.bytes().chunks(64).all(|chunk| {
            all = chunk.iter().fold(all, |all, byte| all | byte);
            bits_for(all.into()) <= MOST_PACKED_BITS
        });
        self.packing = (if is_narrow { bits_for(all.into()).max(1) } else { 8 }, count);
        if is_narrow {
            let (start, width) = (scratch.len, self.packing.0);
            let packed = scratch.extend(narrow::packed_len(count, width), 8);
            narrow::pack(self.bytes.bytes(), width, packed);
            self.bytes.len = 0;
            self.bytes.add(&scratch.bytes()[start..]);
            scratch.len = start;
        }
        number_len(count) + 1 + self.bytes.len
    }

    pub fn append_to(&mut self, out: &mut Arena) {
        let (width, count) = self.packing;
        out.number(count);
        out.byte(width as u8);
        out.append(&mut self.bytes);
    }
}
