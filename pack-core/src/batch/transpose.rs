//! Turns four words of each of eight records into a vector for each word, and back.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x4, u32x8};

use super::LANES;

/// The words in 128 bits.
pub(super) const BLOCK: usize = 4;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn to_lanes<S: Simd>([a, b, c, d, e, f, g, h]: [u32x4<S>; LANES]) -> [u32x8<S>; BLOCK] {
    within_halves([a.combine(e), b.combine(f), c.combine(g), d.combine(h)])
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn to_records<S: Simd>(words: [u32x8<S>; BLOCK]) -> [u32x4<S>; LANES] {
    let [first, second, third, fourth] = within_halves(words);
    let ((a, e), (b, f)) = (first.split(), second.split());
    let ((c, g), (d, h)) = (third.split(), fourth.split());
    [a, b, c, d, e, f, g, h]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn within_halves<S: Simd>([a, b, c, d]: [u32x8<S>; BLOCK]) -> [u32x8<S>; BLOCK] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) =
        (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Zips each 128-bit half by itself, as AVX2 does. The exchange of halves undoes the one that
/// `interleave` adds, and the optimizer drops both.
#[cfg_attr(not(debug_assertions), inline(always))]
fn zip_halves<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    let (low, high) = a.interleave(b);
    let ((first, second), (third, fourth)) = (low.split(), high.split());
    (first.combine(third), second.combine(fourth))
}
