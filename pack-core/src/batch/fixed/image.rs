//! Moves eight records between their structs and lanes.
//!
//! A record's **image** is its numbers side by side in 32-bit cells, widest first, which is how the
//! compiler usually lays them out. Where that guess is right, the optimizer turns building four
//! cells into one load, and taking them apart into one store. Where it is wrong, only time is lost.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x4, u32x8};

use super::plan::{MAX_CELLS, Slot};
use super::transpose::{BLOCK, to_lanes, to_records};
use crate::batch::group::{LANES, each_lane};
use crate::bits::mask;

pub(super) type Image = [u32; MAX_CELLS];

/// Each cell of all eight images.
pub(super) type Cells<S> = [u32x8<S>; MAX_CELLS];

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_raw(image: &mut Image, slot: &Slot, raw: u64) {
    let (cell, size) = (slot.place / 32, slot.size());
    image[cell] |= ((raw & mask(size)) as u32) << (slot.place % 32);
    if size == 64 {
        image[cell + 1] = (raw >> 32) as u32;
    }
}

/// A signed integer is not extended, since it is about to be cut to its type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take_raw(image: &Image, slot: &Slot) -> u64 {
    let (cell, size) = (slot.place / 32, slot.size());
    let high = if size == 64 { image[cell + 1] } else { 0 };
    (u64::from(image[cell] >> (slot.place % 32)) | u64::from(high) << 32) & mask(size)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn images_to_cells<S: Simd>(
    simd: S,
    images: &[Image; LANES],
    count: usize,
    cells: &mut Cells<S>,
) {
    for at in (0..count).step_by(BLOCK) {
        if at + 1 == count {
            cells[at] = u32x8::simd_from(simd, each_lane!(i => images[i][at]));
        } else {
            let blocks = each_lane!(i => u32x4::from_slice(simd, &images[i][at..at + BLOCK]));
            cells[at..at + BLOCK].copy_from_slice(&to_lanes(blocks));
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn cells_to_images<S: Simd>(
    cells: &Cells<S>,
    count: usize,
    images: &mut [Image; LANES],
) {
    for at in (0..count).step_by(BLOCK) {
        if at + 1 == count {
            each_lane!(i => images[i][at] = cells[at][i]);
        } else {
            let blocks = to_records([cells[at], cells[at + 1], cells[at + 2], cells[at + 3]]);
            each_lane!(i => blocks[i].store_slice(&mut images[i][at..at + BLOCK]));
        }
    }
}
