//! Rows, and tables of them.

use std::ops::Range;

use super::RowLayout;
use super::blob::Blob;

/// One state of one entity. The words are its tick, its subfields and its notes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub words: &'a [u64],
    pub blobs: &'a [Blob],
}

impl Row<'_> {
    #[inline]
    pub fn tick(self) -> u64 {
        self.words[0]
    }
}

#[derive(Debug)]
pub(crate) struct RowMut<'a> {
    pub words: &'a mut [u64],
    pub blobs: &'a mut [Blob],
}

impl RowMut<'_> {
    #[inline]
    pub fn view(&self) -> Row<'_> {
        Row { words: self.words, blobs: self.blobs }
    }

    #[inline]
    pub fn set_tick(&mut self, tick: u64) {
        self.words[0] = tick;
    }

    #[inline(always)]
    pub fn copy_from(&mut self, row: Row<'_>) {
        // A call to `memcpy` costs more than a row of a few words.
        let (blocks, from) = (self.words.as_chunks_mut::<BLOCK>().0, row.words.as_chunks().0);
        match (blocks, from) {
            ([block], [from]) => *block = *from,
            (blocks, from) => blocks.copy_from_slice(from),
        }
        if !row.blobs.is_empty() {
            self.blobs.clone_from_slice(row.blobs);
        }
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
        self.blobs.fill(None);
    }
}

/// A row is a whole number of blocks of this many words.
pub(crate) const BLOCK: usize = 4;
pub(crate) type Block = [u64; BLOCK];
/// The words in a cache line.
const LINE: usize = 8;

/// Rows of one layout, back to back.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    words: Vec<u64>,
    /// The words skipped so that the first row starts a cache line.
    start: usize,
    blobs: Vec<Blob>,
    words_each: usize,
    blobs_each: usize,
    len: usize,
}

impl Rows {
    pub fn new(layout: &RowLayout, len: usize) -> Self {
        let (words_each, blobs_each) = (layout.words, layout.blobs);
        let mut rows =
            Self { words: Vec::new(), start: 0, blobs: Vec::new(), words_each, blobs_each, len: 0 };
        rows.grow_to(len);
        rows
    }

    /// Adds cleared rows until there are at least `len`.
    #[inline]
    pub fn grow_to(&mut self, len: usize) {
        if len > self.len {
            self.grow(len);
        }
    }

    /// Makes room for `len` rows in all.
    pub fn reserve(&mut self, len: usize) {
        let more = len.saturating_sub(self.len);
        self.words.reserve(more * self.words_each + LINE - self.words.len().min(LINE));
        self.blobs.reserve(more * self.blobs_each);
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let used = self.len * self.words_each;
        self.words.resize(len * self.words_each + LINE, 0);
        let start = self.words.as_ptr().align_offset(LINE * size_of::<u64>()) % LINE;
        if start != self.start {
            self.words.copy_within(self.start..self.start + used, start);
            self.words[start + used..].fill(0);
        }
        self.blobs.resize(len * self.blobs_each, None);
        (self.start, self.len) = (start, len);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Row<'_> {
        let (words, blobs) = self.ranges(index, 1);
        Row { words: &self.words[words], blobs: &self.blobs[blobs] }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> RowMut<'_> {
        let (words, blobs) = self.ranges(index, 1);
        RowMut { words: &mut self.words[words], blobs: &mut self.blobs[blobs] }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The words of all rows.
    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        self.words[self.ranges(0, self.len).0].as_chunks().0
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        let words = self.ranges(0, self.len).0;
        self.words[words].as_chunks_mut().0
    }

    /// Touches some rows in a loop so tight that their cache misses overlap. Any index will do.
    #[inline(always)]
    pub fn prefetch(&self, indices: impl Iterator<Item = usize>) {
        let words =
            indices.filter_map(|index| self.words.get(self.start + index * self.words_each));
        std::hint::black_box(words.fold(0, |sum, word| sum ^ word));
    }

    /// The rows at `index` and after it.
    #[inline(always)]
    pub fn pair(&self, index: usize) -> [Row<'_>; 2] {
        let (words, blobs) = self.ranges(index, 2);
        let words = self.words[words].split_at(self.words_each);
        let blobs = self.blobs[blobs].split_at(self.blobs_each);
        [Row { words: words.0, blobs: blobs.0 }, Row { words: words.1, blobs: blobs.1 }]
    }

    #[inline(always)]
    pub fn pair_mut(&mut self, index: usize) -> [RowMut<'_>; 2] {
        let (words, blobs) = self.ranges(index, 2);
        let words = self.words[words].split_at_mut(self.words_each);
        let blobs = self.blobs[blobs].split_at_mut(self.blobs_each);
        [RowMut { words: words.0, blobs: blobs.0 }, RowMut { words: words.1, blobs: blobs.1 }]
    }

    #[inline(always)]
    fn ranges(&self, index: usize, count: usize) -> (Range<usize>, Range<usize>) {
        let (words, blobs) = (self.start + index * self.words_each, index * self.blobs_each);
        (words..words + count * self.words_each, blobs..blobs + count * self.blobs_each)
    }

    /// Lets go of what some rows hold on the heap.
    pub fn release(&mut self, rows: Range<usize>) {
        let blobs = self.ranges(rows.start, rows.len()).1;
        self.blobs[blobs].fill(None);
    }
}
