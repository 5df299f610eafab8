//! Turns four words of each of eight records into a vector for each word, and back.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x4, u32x8};

use crate::batch::group::LANES;
use crate::simd::transpose_halves;

/// The words in 128 bits.
pub(super) const BLOCK: usize = 4;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn to_lanes<S: Simd>([a, b, c, d, e, f, g, h]: [u32x4<S>; LANES]) -> [u32x8<S>; BLOCK] {
    transpose_halves([a.combine(e), b.combine(f), c.combine(g), d.combine(h)])
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn to_records<S: Simd>(words: [u32x8<S>; BLOCK]) -> [u32x4<S>; LANES] {
    let [first, second, third, fourth] = transpose_halves(words);
    let ((a, e), (b, f)) = (first.split(), second.split());
    let ((c, g), (d, h)) = (third.split(), fourth.split());
    [a, b, c, d, e, f, g, h]
}
