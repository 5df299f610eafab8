//! Gathers a table's rows, and packs each block as it fills.

use alloc::vec::Vec;
use core::ops::Range;

use super::bytes::{Arena, number_len};
use super::strings::StringWriter;
use super::{BLOCK_ROWS, Column, Footprint, list};

/// It keeps its memory from one value to the next, whatever their types are.
#[derive(Debug, Default)]
pub struct TableWriter {
    /// The rows in the block, and how many it may have: none until the table is opened.
    rows: usize,
    capacity: usize,
    footprint: Footprint,
    words: Vec<u32>,
    histories: Vec<list::History>,
    strings: Vec<StringWriter>,
    tables: Vec<Self>,
    blocks: Arena,
    /// The length of its bytes, once it is finished.
    len: usize,
    /// The memory that its rows took as elements of collections.
    pub memory: usize,
}

/// The sizes of a table and all that it holds.
#[derive(Default)]
pub struct Totals {
    pub len: usize,
    /// The columns and tables, each of which has a heading.
    pub headings: usize,
    pub memory: usize,
}

/// Takes the parts of a row in turn. Once all is inlined, their places are constants.
#[derive(Debug, Default)]
pub struct RowWriter<'a> {
    words: &'a mut [Column],
    /// Where the row's words go instead, side by side.
    tile: Option<&'a mut [u32]>,
    strings: &'a mut [StringWriter],
    tables: &'a mut [TableWriter],
    index: usize,
    at: Footprint,
    /// Cleared by a part that can't be encoded. With no branch on that, a loop can run in lanes.
    pub(crate) is_valid: bool,
}

impl TableWriter {
    /// Forgets all rows.
    pub fn close(&mut self) {
        (self.rows, self.capacity, self.memory) = (0, 0, 0);
    }

    /// Whether the block takes so many more rows.
    #[inline]
    pub fn has_room(&self, rows: usize) -> bool {
        self.rows + rows <= self.capacity
    }

    /// Takes room for up to `wanted` rows, and at least one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rows(
        &mut self,
        wanted: usize,
        footprint: impl FnOnce() -> Footprint,
    ) -> (RowWriter<'_>, Range<usize>) {
        if self.rows == self.capacity {
            self.make_room(footprint());
        }
        let start = self.rows % BLOCK_ROWS;
        self.rows = (start + wanted.min(BLOCK_ROWS)).min(BLOCK_ROWS);
        let Self { words, strings, tables, .. } = self;
        let (words, at) = (words.as_chunks_mut().0, Footprint::NONE);
        (
            RowWriter { words, tile: None, strings, tables, index: start, at, is_valid: true },
            start..self.rows,
        )
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, footprint: Footprint) {
        if self.capacity > 0 {
            return self.pack_block();
        }
        (self.footprint, self.capacity) = (footprint, BLOCK_ROWS);
        self.blocks.clear();
        at_least(&mut self.words, footprint.words * size_of::<Column>() / size_of::<u32>());
        self.histories.clear();
        at_least(&mut self.histories, footprint.words);
        at_least(&mut self.strings, footprint.strings).iter_mut().for_each(StringWriter::open);
        at_least(&mut self.tables, footprint.tables).iter_mut().for_each(Self::close);
    }

    fn pack_block(&mut self) {
        let (rows, out) = (core::mem::take(&mut self.rows), &mut self.blocks);
        out.number(rows);
        let columns: &[Column] = self.words.as_chunks().0;
        for (column, history) in columns.iter().zip(&mut self.histories) {
            list::write(&column[..rows], history, out);
        }
        for strings in &mut self.strings[..self.footprint.strings] {
            strings.end_block(rows, out);
        }
    }

    /// Packs what is left, and measures what `append_to` adds.
    pub fn finish(&mut self) -> Totals {
        let mut totals = Totals { memory: self.memory, ..Totals::default() };
        if self.capacity > 0 {
            self.pack_block();
            totals.len = number_len(self.blocks.len) + self.blocks.len;
            totals.headings = self.footprint.words + self.footprint.tables + 1;
            for strings in &mut self.strings[..self.footprint.strings] {
                totals.len += strings.finish(&mut self.blocks);
            }
            for inner in self.tables[..self.footprint.tables].iter_mut().map(Self::finish) {
                totals.len += inner.len;
                totals.headings += inner.headings;
                totals.memory += inner.memory;
            }
        }
        self.len = totals.len;
        Totals { len: number_len(self.len) + self.len, ..totals }
    }

    pub fn append_to(&mut self, out: &mut Arena) {
        out.number(self.len);
        if self.len > 0 {
            out.number(self.blocks.len);
            out.append(&mut self.blocks);
            self.strings[..self.footprint.strings].iter_mut().for_each(|it| it.append_to(out));
            self.tables[..self.footprint.tables].iter_mut().for_each(|it| it.append_to(out));
        }
    }
}

/// The first `len` items, of which the missing are added.
pub(super) fn at_least<T: Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    if items.len() < len {
        items.resize_with(len, T::default);
    }
    &mut items[..len]
}

impl<'a> RowWriter<'a> {
    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn of_words(words: &'a mut [u32]) -> Self {
        Self { tile: Some(words), is_valid: true, ..Self::default() }
    }

    #[cfg(feature = "simd")]
    #[inline]
    pub(crate) fn columns(&mut self) -> &mut [Column] {
        self.words
    }

    /// Checks the row's size once, so that the optimizer can drop the check of each part.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(&self, Footprint { words, strings, tables }: Footprint) {
        assert!(words <= self.words.len() && strings <= self.strings.len());
        assert!(tables <= self.tables.len());
    }

    /// Goes to the start of one of the rows that were taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self, index: usize) {
        // The tile is reset so that it is a constant even in a function that was passed the row.
        (self.index, self.at, self.tile) = (index, Footprint::NONE, None);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn word(&mut self, word: u32) {
        match &mut self.tile {
            Some(words) => words[self.at.words] = word,
            None => self.words[self.at.words][self.index] = word,
        }
        self.at.words += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rotated_word(&mut self, word: u32, turn: u32) {
        self.word(word.rotate_left(if self.tile.is_some() { 0 } else { turn }));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn length(&mut self, len: usize) {
        self.is_valid &= u32::try_from(len).is_ok();
        self.word(len as u32);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self, string: &[u8]) {
        self.is_valid &= u32::try_from(string.len()).is_ok();
        let word = self.strings[self.at.strings].push(string);
        self.at.strings += 1;
        self.word(word);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn table(&mut self) -> &mut TableWriter {
        &mut self.tables(1)[0]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tables(&mut self, count: usize) -> &mut [TableWriter] {
        self.at.tables += count;
        &mut self.tables[self.at.tables - count..self.at.tables]
    }
}
