//! `direction` in lanes. Its integers are below 2^50, so `f64` lanes hold them exactly.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x8, u64x8};

use super::groups::Groups;
use super::vectors::{ALL, all_below, narrow, to_floats, to_indices, widen};
use crate::codec::geometry::direction::Octahedron;
use crate::codec::geometry::math::{Real, each_axis, round};

impl Octahedron {
    /// [`quantize`](Self::quantize) for vectors of a moderate length.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn quantize_lanes<S: Simd>(&self, v: [f64x8<S>; 3]) -> [f64x8<S>; 3] {
        let (zero, one, n) = (v[0].constant(0.0), v[0].constant(1.0), v[0].constant(self.n as f64));
        let place = self.place(each_axis!(i => v[i].abs()));
        let below = each_axis!(i => round(place.lowered[i]));
        let short = n - (below[0] + below[1] + below[2]);
        let lift = (short * 0.5).floor();
        let step = short - lift * 3.0;
        let [a, b, c] = place.costs(lift.simd_eq(0.0).select(n.constant(2.0), n.constant(-2.0)));
        let (second, step) = (b.simd_lt(a), c.simd_lt(b.min(a)).select(zero, step));
        let x = below[0] + lift + second.select(zero, step);
        let y = below[1] + lift + second.select(step, zero);
        let face = (v[2].simd_lt(0.0) & (x + y).simd_ne(n)).select(one, zero);
        [face, v[0].simd_lt(0.0).select(-x, x), v[1].simd_lt(0.0).select(-y, y)]
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn index_lanes<S: Simd>(&self, [face, x, y]: [f64x8<S>; 3]) -> f64x8<S> {
        let radius = face.constant(self.n as f64) - face;
        // Half of the scalar code's cell.
        let within = (radius + x + y).mul_add(radius, radius + x);
        face.mul_add(self.upper_len() as f64, within)
    }

    /// [`codes_at`](Self::codes_at) for valid indices.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn codes_at_lanes<S: Simd>(&self, index: f64x8<S>) -> [f64x8<S>; 3] {
        let (n, upper_len) = (self.n as f64, self.upper_len() as f64);
        let lower = index.simd_ge(upper_len);
        let face = lower.select(index.constant(1.0), index.constant(0.0));
        let (within, radius) = (face.mul_add(-upper_len, index), index.constant(n) - face);
        let per_row =
            lower.select(index.constant(1.0 / (n - 0.5)), index.constant(1.0 / (n + 0.5)));
        // Adding a quarter keeps the quotient 2^-26 from any integer, and it is good to 2^-27.
        let row = ((within + 0.25) * per_row).floor();
        let x = within - row.mul_add(radius, radius);
        [face, x, row - radius - x]
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn dequantize_lanes<S: Simd>(&self, [face, x, y]: [f64x8<S>; 3]) -> [f64x8<S>; 3] {
        let height = x.constant(self.n as f64) - x.abs() - y.abs();
        self.direction([x, y, face.simd_eq(0.0).select(height, -height)])
    }
}

/// A bit for each sum of magnitudes that is finite and not zero. As `f64`s, all such `f32` vectors
/// have a moderate length.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn is_moderate<S: Simd>(length: f32x8<S>) -> u64 {
    (length.simd_gt(0.0) & length.simd_le(f32::MAX)).to_bitmask()
}

impl Groups for Octahedron {
    type Code<S: Simd> = f64x8<S>;

    fn encodes_groups(&self) -> bool {
        true
    }

    fn decodes_groups(&self) -> bool {
        true
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_group<S: Simd>(&self, v: [f32x8<S>; 4]) -> ([f64x8<S>; 4], u64) {
        let [face, x, y] = self.quantize_lanes(each_axis!(i => widen(v[i])));
        ([face, x, y, x.constant(0.0)], is_moderate(v[0].abs() + v[1].abs() + v[2].abs()))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_group<S: Simd>(&self, [codes @ .., _]: [f64x8<S>; 4]) -> (u64x8<S>, u64) {
        (to_indices(self.index_lanes(codes)), ALL)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f64x8<S>; 4]> {
        let [face, x, y] = self.codes_at_lanes(to_floats(indices));
        all_below(indices, self.len()).then_some([face, x, y, x.constant(0.0)])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize_group<S: Simd>(&self, [codes @ .., _]: [f64x8<S>; 4]) -> Option<[f32x8<S>; 4]> {
        let [x, y, z] = self.dequantize_lanes(codes);
        Some([narrow(x), narrow(y), narrow(z), f32x8::splat(x.simd, 0.0)])
    }
}
