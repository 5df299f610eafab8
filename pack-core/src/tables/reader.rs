//! Unpacks a table's blocks as their rows are wanted.

use alloc::vec::Vec;
use core::ops::Range;

use super::bytes::{Cursor, require_used};
use super::strings::StringReader;
use super::writer::at_least;
use super::{BLOCK_ROWS, Column, Footprint, list};
use crate::Cause;

/// It holds places in the input and borrows none of it, so it can keep its memory for the next.
#[derive(Debug, Default)]
pub struct TableReader {
    /// The rows of the block that are yet to be read.
    rows: Range<usize>,
    /// The table's bytes until it is opened, and then those of the blocks that are left.
    rest: Range<usize>,
    footprint: Option<Footprint>,
    words: Vec<u32>,
    strings: Vec<StringReader>,
    tables: Vec<Self>,
}

/// Gives the parts of a row in turn.
#[derive(Debug, Default)]
pub struct RowReader<'a> {
    input: &'a [u8],
    words: &'a [Column],
    /// The row's words, if they have been put side by side.
    tile: Option<&'a [u32]>,
    strings: &'a mut [StringReader],
    tables: &'a mut [TableReader],
    index: usize,
    at: Footprint,
}

/// Gives `root` the table at the start of `input`, and returns what follows that.
pub fn split_root<'a>(root: &mut TableReader, input: &'a [u8]) -> Result<&'a [u8], Cause> {
    let mut cursor = Cursor { input, rest: 0..input.len() };
    root.assign(cursor.section()?);
    Ok(&input[cursor.rest])
}

impl TableReader {
    fn assign(&mut self, bytes: Range<usize>) {
        (self.rows, self.rest, self.footprint) = (0..0, bytes, None);
    }

    pub fn is_open(&self) -> bool {
        self.footprint.is_some()
    }

    /// Refuses far more rows than the bytes that are left could hold, before room is made for them.
    #[inline]
    pub fn require(&self, rows: usize, footprint: Footprint) -> Result<(), Cause> {
        if rows <= BLOCK_ROWS {
            return Ok(());
        }
        let blocks = (rows - BLOCK_ROWS) / BLOCK_ROWS;
        let least = blocks.saturating_mul(footprint.words.saturating_mul(2).saturating_add(1));
        if least <= self.rest.len() { Ok(()) } else { Err(Cause::Truncated) }
    }

    /// Takes up to `wanted` rows, and at least one.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn rows<'a>(
        &'a mut self,
        input: &'a [u8],
        wanted: usize,
        footprint: impl FnOnce() -> Footprint,
    ) -> Result<(RowReader<'a>, Range<usize>), Cause> {
        if self.rows.is_empty() {
            self.unpack_block(input, footprint())?;
        }
        let start = self.rows.start % BLOCK_ROWS;
        // The bounds tell the optimizer that a single row is always there, and within its columns.
        let end =
            (start + wanted.min((self.rows.end - start).clamp(1, BLOCK_ROWS))).min(BLOCK_ROWS);
        self.rows.start = end;
        let Self { words, strings, tables, .. } = self;
        let (words, at) = (words.as_chunks().0, Footprint::NONE);
        Ok((RowReader { input, words, tile: None, strings, tables, index: start, at }, start..end))
    }

    /// The next row of words, if it is unpacked. It counts as read if it is wanted, with no branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_if(&mut self, is_wanted: bool) -> Option<RowReader<'_>> {
        let index = self.rows.clone().next()? % BLOCK_ROWS;
        self.rows.start += usize::from(is_wanted);
        Some(RowReader { words: self.words.as_chunks().0, index, ..RowReader::default() })
    }

    #[cold]
    #[inline(never)]
    fn unpack_block(&mut self, input: &[u8], footprint: Footprint) -> Result<(), Cause> {
        if !self.is_open() {
            self.open(input, footprint)?;
        }
        let mut cursor = Cursor { input, rest: self.rest.clone() };
        let rows = cursor.count(BLOCK_ROWS)?;
        let columns: &mut [Column] = self.words.as_chunks_mut().0;
        for column in &mut columns[..footprint.words] {
            list::read(&mut cursor, &mut column[..rows])?;
        }
        for strings in &mut self.strings[..footprint.strings] {
            strings.begin_block(rows, &mut cursor)?;
        }
        (self.rows, self.rest) = (0..rows, cursor.rest);
        Ok(())
    }

    fn open(&mut self, input: &[u8], footprint: Footprint) -> Result<(), Cause> {
        if footprint.words > self.rest.len() {
            return Err(Cause::Truncated);
        }
        let mut cursor = Cursor { input, rest: self.rest.clone() };
        self.rest = cursor.section()?;
        for strings in at_least(&mut self.strings, footprint.strings) {
            strings.open(&mut cursor)?;
        }
        for table in at_least(&mut self.tables, footprint.tables) {
            table.assign(cursor.section()?);
        }
        at_least(&mut self.words, footprint.words * size_of::<Column>() / size_of::<u32>());
        self.footprint = Some(footprint);
        require_used(&cursor.rest)
    }

    /// Refuses a table that has more than the value took of it.
    pub fn finish(&self) -> Result<(), Cause> {
        require_used(&self.rest)?;
        if !self.rows.is_empty() {
            return Err(Cause::InvalidCode);
        }
        let Footprint { strings, tables, .. } = self.footprint.unwrap_or_default();
        self.strings[..strings].iter().try_for_each(StringReader::finish)?;
        self.tables[..tables].iter().try_for_each(Self::finish)
    }
}

impl<'a> RowReader<'a> {
    /// As [`RowWriter::expect`](super::RowWriter::expect).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(&self, Footprint { words, strings, tables }: Footprint) {
        assert!(words <= self.words.len() && strings <= self.strings.len());
        assert!(tables <= self.tables.len());
    }

    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn of_words(words: &'a [u32]) -> Self {
        Self { tile: Some(words), ..Self::default() }
    }

    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn columns(&self) -> &'a [Column] {
        self.words
    }

    /// Goes to the start of one of the rows that were taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self, index: usize) {
        (self.index, self.at) = (index, Footprint::NONE);
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn word(&mut self) -> u32 {
        self.at.words += 1;
        match self.tile {
            Some(words) => words[self.at.words - 1],
            None => self.words[self.at.words - 1][self.index],
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn rotated_word(&mut self, turn: u32) -> u32 {
        self.word().rotate_right(if self.tile.is_some() { 0 } else { turn })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bytes(&mut self) -> Result<&[u8], Cause> {
        let word = self.word();
        self.at.strings += 1;
        self.strings[self.at.strings - 1].bytes(word, self.input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(&mut self) -> Result<&str, Cause> {
        let word = self.word();
        self.at.strings += 1;
        self.strings[self.at.strings - 1].text(word, self.input)
    }

    /// The next table, and the input that it reads.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn table(&mut self) -> (&mut TableReader, &'a [u8]) {
        let (tables, input) = self.tables(1);
        (&mut tables[0], input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tables(&mut self, count: usize) -> (&mut [TableReader], &'a [u8]) {
        self.at.tables += count;
        (&mut self.tables[self.at.tables - count..self.at.tables], self.input)
    }
}
