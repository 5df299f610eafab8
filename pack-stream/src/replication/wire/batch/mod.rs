//! Codes many small updates side by side, to the very bits that `steps` and `record` give singly.
//!
//! A packet holds hundreds of them, and they are most of a server's tick. Taking each field across
//! a batch pays for walking the layout once, lets the cache misses overlap, and makes loops that
//! the compiler vectorizes. What is rare or large is declined, and coded singly.

mod codes;
mod fields;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

pub(crate) use self::codes::BATCH;
use self::codes::{Codes, Column, Each, any, bit_length, condition, each, same};
use self::fields::{States, extract, regular};
use crate::replication::baselines::Baselines;
use crate::replication::row::{BLOCK, Block, Field, Kind, RowLayout, Rows};
use crate::replication::slot_set::SlotSet;

/// Up to [`BATCH`] slots in rising order, and what they are to be coded from.
pub(crate) struct Request<'a> {
    pub layout: &'a RowLayout,
    pub tick: u64,
    pub baselines: &'a Baselines,
    /// The least slot that the run can still mention.
    pub from: usize,
    pub slots: &'a [u32],
    /// For each slot, the index of its new state in `rows`, or any index past their end.
    pub sources: &'a [u32; BATCH],
    pub rows: &'a Rows,
}

#[derive(Debug)]
pub(crate) struct Batch {
    level: Level,
    states: States,
    codes: Codes,
    /// Some entities that were not declined have blobs, which are those of their bases.
    pub has_blobs: bool,
    /// The new states with their ticks and notes, back to back.
    results: Vec<Block>,
    /// For each word of the active set that the slots span, the members in the words before it.
    counts: Vec<u32>,
}

impl Batch {
    /// `None` for a layout that would have all its updates declined.
    pub fn new(layout: &RowLayout) -> Option<Self> {
        has_regular_value(&layout.fields).then(|| Self {
            level: Level::new(),
            states: States::new(layout),
            codes: Codes::default(),
            has_blobs: false,
            results: vec![[0; BLOCK]; BATCH * layout.words / BLOCK],
            counts: Vec::new(),
        })
    }

    pub fn code(&mut self, request: &Request<'_>) {
        dispatch!(self.level, _ => self.code_vectorized(request));
    }

    /// The bits of the step to a slot and of its update, and their count, unless it was declined.
    #[inline(always)]
    pub fn bits(&self, index: usize) -> Option<(u64, u32)> {
        self.codes.get(index)
    }

    /// The words of some slots' new states.
    pub fn results(&self, indices: Range<usize>) -> &[Block] {
        let blocks = self.results.len() / BATCH;
        &self.results[indices.start * blocks..indices.end * blocks]
    }

    #[inline(always)]
    fn code_vectorized(&mut self, request: &Request<'_>) {
        self.codes = Codes::default();
        let places = self.steps(request);
        let (pairs, rows) = (request.baselines.pairs(), request.rows);
        self.codes.decline(&each(|i| condition(request.sources[i] as usize >= rows.len())));
        gather(&mut self.states.base, pairs, &places);
        gather(&mut self.states.older, pairs, &each(|i| places[i].saturating_add(1)));
        gather(&mut self.states.new, rows, request.sources);
        self.has_blobs = false;
        if request.layout.blobs > 0 {
            self.decline_changed_blobs(request, &places);
        }
        self.states.code(self.level, request.layout, request.tick, &mut self.codes);
        scatter(&self.states.new, &mut self.results);
    }

    /// A change of variant is declined anyway, so the base tells who has blobs.
    #[inline(always)]
    fn decline_changed_blobs(&mut self, request: &Request<'_>, places: &Each) {
        let (blobless, accepted) = (request.layout.blobless, self.codes.accepted());
        let tags = extract(&blobless.tag, &self.states.base);
        let with_blobs = each(|i| accepted[i] & condition(!blobless.holds_for(tags[i].into())));
        self.has_blobs = any(&with_blobs);
        if self.has_blobs {
            let base = |i: usize| request.baselines.pairs().get(places[i] as usize).blobs;
            let new = |i: usize| request.rows.get(request.sources[i] as usize).blobs;
            self.codes.decline(&each(|i| condition(with_blobs[i] != 0 && base(i) != new(i))));
        }
    }

    /// Codes each step from the slot before, and returns the places of the slots' acked states.
    #[inline(always)]
    fn steps(&mut self, &Request { baselines, from, slots, .. }: &Request<'_>) -> Each {
        let active = baselines.active();
        let (first, last) = (from / 64, slots.last().map_or(0, |&slot| slot as usize / 64));
        self.counts.resize(self.counts.len().max(active.word_count()).max(last + 1), 0);
        let mut count = 0;
        for index in first..last + 1 {
            self.counts[index] = count;
            count += active.word(index).count_ones();
        }

        let (mut skipped, mut places) = (same(0), same(u32::MAX));
        let mut passed = rank(active, from, 0).0;
        for ((skipped, place), &slot) in skipped.iter_mut().zip(places.iter_mut()).zip(slots) {
            let slot = slot as usize;
            let (rank, is_active) = rank(active, slot, self.counts[slot / 64]);
            (*skipped, passed) = (rank.wrapping_sub(passed), rank + u32::from(is_active));
            if is_active {
                *place = baselines.place(slot) as u32;
            }
        }
        self.codes.decline(&each(|i| condition(places[i] == u32::MAX || skipped[i] >= 1 << 12)));
        // A one, or else two zeros, a one and a count.
        let later = each(|i| condition(skipped[i] > 0));
        self.codes.append(
            &each(|i| 1 + (later[i] & 3)),
            &each(|i| 1 + (later[i] & 2)),
            &same(u32::MAX),
        );
        if later != same(0) {
            let more = each(|i| skipped[i].saturating_sub(1));
            self.codes.number(&more, &each(|i| bit_length(more[i])), &same(0), &later);
        }
        places
    }
}

fn has_regular_value(fields: &[Field]) -> bool {
    fields.iter().any(|field| match &field.kind {
        Kind::Choice(choice) if choice.has_fields => {
            choice.variants.iter().any(|fields| has_regular_value(fields))
        }
        Kind::Group(members) => has_regular_value(members),
        other => regular(other).is_some(),
    })
}

/// `before`, plus the members of a slot's word that are below it; and whether it is a member.
#[inline(always)]
fn rank(set: &SlotSet, slot: usize, before: u32) -> (u32, bool) {
    let (word, bit) = (set.word(slot / 64), 1 << (slot % 64));
    (before + (word & (bit - 1)).count_ones(), word & bit != 0)
}

/// Turns some rows into columns. A row that doesn't exist gives anything.
#[inline(always)]
fn gather(columns: &mut [Column], rows: &Rows, indices: &[u32; BATCH]) {
    match columns.as_chunks_mut().0 {
        // Most rows are one block, and a constant stride takes half the instructions.
        [columns] => gather_block(columns, rows.blocks(), 1, indices),
        all => {
            let stride = all.len();
            for (offset, columns) in all.iter_mut().enumerate() {
                let blocks = rows.blocks().get(offset..).unwrap_or_default();
                gather_block(columns, blocks, stride, indices);
            }
        }
    }
}

#[inline(always)]
fn gather_block(
    columns: &mut [Column; BLOCK],
    all: &[Block],
    stride: usize,
    indices: &[u32; BATCH],
) {
    let Some(last) = all.len().checked_sub(1) else { return };
    let places = indices.as_chunks::<BLOCK>().0.iter().enumerate();
    for (square, indices) in places {
        let block = |at: usize| all[(indices[at] as usize).wrapping_mul(stride).min(last)];
        let [a, b, c, d] = [block(0), block(1), block(2), block(3)];
        for (word, column) in columns.iter_mut().enumerate() {
            column.as_chunks_mut().0[square] = [a[word], b[word], c[word], d[word]];
        }
    }
}

#[inline(always)]
fn scatter(columns: &[Column], rows: &mut [Block]) {
    let stride = columns.len() / BLOCK;
    for (offset, columns) in columns.as_chunks::<BLOCK>().0.iter().enumerate() {
        for (index, row) in (0..BATCH).zip(rows.chunks_exact_mut(stride)) {
            row[offset] = std::array::from_fn(|word| columns[word][index]);
        }
    }
}
