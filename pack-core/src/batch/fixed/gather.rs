//! Runs each record's own encoder into a sink that only sorts its numbers into lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x8};

use super::image::{Cells, Image, images_to_cells, put_raw};
use super::plan::{BatchPlan, MAX_CELLS, Slot};
use super::stream::{MAX_WORDS, Words};
use crate::batch::group::{LANES, each_lane};
use crate::batch::queues::{Cursors, Queues};
use crate::batch::silent::Silent;
use crate::bits::WriteBits;
use crate::codec::{Geometry, Leaf, Raw, each_axis};
use crate::coder::{Encoder, Flow, Sink};

/// Puts the group's slots in `cells`, and the bits of its other fields in `words`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gather<S: Simd, C: Encoder<T>, T>(
    simd: S,
    group: &[T; LANES],
    queues: &Queues,
    cursors: &mut Cursors,
    cells: &mut Cells<S>,
    words: &mut Words<S>,
) -> Flow {
    let layout = BatchPlan::<C, T>::LAYOUT;
    let (mut images, mut others) = ([[0; MAX_CELLS]; LANES], [[0; LANES]; MAX_WORDS + 2]);
    each_lane!(lane => {
        let (slots, image, others) = (&layout.slots[..], &mut images[lane], &mut others);
        let gather = Gather { slots, image, others, lane, offset: 0, queues, cursors: &mut *cursors };
        C::encode(&group[lane], &mut Silent::new(gather, &mut None))?;
    });
    images_to_cells(simd, &images, layout.cells, cells);
    for j in 0..layout.bits.div_ceil(32) {
        words[j] = u32x8::simd_from(simd, others[j]);
    }
    Ok(())
}

/// The arrays are borrowed so that the fields that index them can
/// become constants first.
struct Gather<'a> {
    /// Those still to come.
    slots: &'static [Slot],
    image: &'a mut Image,
    /// The words of each record, with the bits that the scalar code wrote.
    others: &'a mut [[u32; LANES]; MAX_WORDS + 2],
    lane: usize,
    offset: usize,
    queues: &'a Queues,
    cursors: &'a mut Cursors,
}

impl WriteBits for Gather<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        let (word, shifted) = (self.offset / 32, u128::from(value) << (self.offset % 32));
        for (i, part) in [shifted, shifted >> 32, shifted >> 64].into_iter().enumerate() {
            if 32 * i < self.offset % 32 + count as usize {
                self.others[word + i][self.lane] |= part as u32;
            }
        }
        self.offset += count as usize;
    }
}

impl Sink for Silent<'_, Gather<'_>> {
    const GATHERS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather(&mut self, leaf: &'static Leaf, raw: Raw) {
        let Gather { slots, image, offset, .. } = &mut self.bits;
        each_axis!(i in leaf.arity() => put_raw(image, &slots[i], raw[i]));
        *slots = &slots[leaf.arity()..];
        *offset += leaf.bits().0 as usize;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of(&mut self, geometry: &Geometry, value: &[f32; 4]) -> Option<u64> {
        self.bits.queues.index_of(self.bits.cursors, geometry, value)
    }
}
