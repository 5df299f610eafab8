//! Moves numbers between layouts and widths.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, f64x4, f64x8, i32x4, i32x8, u64x8};

use crate::codec::geometry::math::{ROUNDER, Real};
use crate::simd::transpose_halves;

pub const LANES: usize = 8;
/// A bit for each lane.
pub const ALL: u64 = 0xff;
/// Indices below this can be put together and taken apart in `f64` lanes; see [`divide`].
pub const FLOAT_INDICES: u64 = 1 << 50;

macro_rules! real {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Real for $vector<S> {
            #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
            fn constant(self, value: f64) -> Self {
                Self::splat(self.simd, value)
            }

            #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
            fn root(self) -> Self {
                self.sqrt()
            }
        }
    )*};
}

real!(f64x4, f64x8);

/// A vector for each component of eight values.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn to_lanes<S: Simd>(simd: S, values: &[[f32; 4]; LANES]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for i in 0..4 {
        let low = f32x4::load_array_ref(simd, &values[i]);
        pairs[i] = low.combine(f32x4::load_array_ref(simd, &values[i + 4]));
    }
    transpose(pairs)
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn to_values<S: Simd>(components: [f32x8<S>; 4], values: &mut [[f32; 4]; LANES]) {
    let pairs = transpose(components);
    for i in 0..4 {
        let (low, high) = pairs[i].split();
        low.store_array(&mut values[i]);
        high.store_array(&mut values[i + 4]);
    }
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let [a, b, c, d] = transpose_halves([a.to_bits(), b.to_bits(), c.to_bits(), d.to_bits()]);
    [f32x8::from_bits(a), f32x8::from_bits(b), f32x8::from_bits(c), f32x8::from_bits(d)]
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn widen<S: Simd>(x: f32x8<S>) -> f64x8<S> {
    let (low, high) = x.widen();
    low.combine(high)
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn narrow<S: Simd>(x: f64x8<S>) -> f32x8<S> {
    let (low, high) = x.split();
    low.narrow(high)
}

/// Three integers as floats, with `last` in the fourth lane.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn widen_one<S: Simd>(simd: S, [a, b, c]: [i64; 3], last: f64) -> f64x4<S> {
    f64x4::load_array(simd, [a as f64, b as f64, c as f64, last])
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn narrow_one<S: Simd>(x: f64x4<S>) -> f32x4<S> {
    x.narrow(x).split().0
}

/// The first three lanes, which hold integers.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn to_integers<S: Simd>(x: f32x4<S>) -> [i64; 3] {
    let [a, b, c, _] = x.to_int::<i32x4<S>>().to_array();
    [a.into(), b.into(), c.into()]
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn low_words<S: Simd>(x: u64x8<S>) -> i32x8<S> {
    let (low, high) = x.split();
    low.narrow(high).cast_signed()
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn zero_extend<S: Simd>(x: i32x8<S>) -> u64x8<S> {
    let (low, high) = x.cast_unsigned().widen();
    low.combine(high)
}

/// Integers below 2^51 as floats.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn to_floats<S: Simd>(indices: u64x8<S>) -> f64x8<S> {
    f64x8::from_bits(indices + ROUNDER.to_bits()) - ROUNDER
}

/// Undoes [`to_floats`].
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn to_indices<S: Simd>(x: f64x8<S>) -> u64x8<S> {
    (x + ROUNDER).to_bits() - ROUNDER.to_bits()
}

/// The quotient and the remainder of integers below [`FLOAT_INDICES`]. Adding a half keeps the
/// quotient further from any integer than two roundings can move it.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn divide<S: Simd>(dividend: f64x8<S>, divisor: f64) -> (f64x8<S>, f64x8<S>) {
    let quotient = ((dividend + 0.5) * (1.0 / divisor)).floor();
    (quotient, quotient.mul_add(-divisor, dividend))
}

/// Whether every index is below `len`.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn all_below<S: Simd>(indices: u64x8<S>, len: u64) -> bool {
    let (low, high) = indices.split();
    (low.simd_lt(len) & high.simd_lt(len)).all_true()
}
