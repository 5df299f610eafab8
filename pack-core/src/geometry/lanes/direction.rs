//! `direction` in lanes. Its integers are below 2^50, so `f64` lanes hold them exactly.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x8, u64x8};

use super::kernels::Kernels;
use super::vectors::{LANES, all_below, narrow, narrow_one, widen, widen_one};
use crate::geometry::direction::{Octahedron, unwarp};
use crate::geometry::math::{ROUNDER, Real, each_axis, resize, round, signed, sqrt};

impl Kernels for Octahedron {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn codes_of<S: Simd>(&self, _: S, value: &[f32; 4]) -> Option<[i64; 4]> {
        self.quantize(resize(value.map(f64::from))).ok().map(resize)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of<S: Simd>(&self, simd: S, &[face, x, y, _]: &[i64; 4]) -> [f32; 4] {
        let k = widen_one(simd, [x, y, signed(self.n - x.abs() - y.abs(), face != 0)], 0);
        let parts = unwarp(k, k.constant(self.n as f64));
        let squares = parts * parts;
        narrow_one(parts * sqrt(1.0 / (squares[0] + squares[1] + squares[2]))).to_array()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64> {
        Some(self.index(resize(Kernels::codes_of(self, simd, value)?)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]> {
        Some(Kernels::value_of(self, simd, &resize(self.codes_at(index)?)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_group<S: Simd>(&self, values: [f32x8<S>; 4], indices: &mut [u64; LANES]) -> u64 {
        // As `f64`s, all finite `f32` vectors but zero have a moderate length.
        let length = values[0].abs() + values[1].abs() + values[2].abs();
        let sure = length.simd_gt(0.0) & length.simd_le(f32::MAX);
        let v = each_axis!(i => widen(values[i]));
        let (zero, one, n) = (v[0].constant(0.0), v[0].constant(1.0), v[0].constant(self.n as f64));

        let place = self.place(each_axis!(i => v[i].abs()));
        let below = each_axis!(i => round(place.lowered[i]));
        let short = n - (below[0] + below[1] + below[2]);
        let lift = (short * 0.5).floor();
        let step = short - lift * 3.0;
        let [a, b, c] = place.costs(lift.simd_eq(0.0).select(n.constant(2.0), n.constant(-2.0)));
        let third = c.simd_lt(b.min(a));
        let (second, step) = (b.simd_lt(a), third.select(zero, step));
        let x = below[0] + lift + second.select(zero, step);
        let y = below[1] + lift + second.select(step, zero);

        let lower = v[2].simd_lt(0.0) & (x + y).simd_ne(n);
        let (x, y) = (v[0].simd_lt(0.0).select(-x, x), v[1].simd_lt(0.0).select(-y, y));
        let radius = n - lower.select(one, zero);
        // Half of the scalar code's cell.
        let within = (radius + x + y) * radius + (radius + x);
        let index = within + lower.select(n.constant(self.upper_len() as f64), zero);
        ((index + ROUNDER).to_bits() - ROUNDER.to_bits()).store_array(indices);
        sure.to_bitmask()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f32x8<S>; 4]> {
        if !all_below(indices, self.len()) {
            return None;
        }
        let index = f64x8::from_bits(indices + ROUNDER.to_bits()) - ROUNDER;
        let (n, upper_len) = (self.n as f64, self.upper_len() as f64);
        let lower = index.simd_ge(upper_len);
        let within = lower.select(index - upper_len, index);
        let radius = lower.select(index.constant(n - 1.0), index.constant(n));
        let per_row =
            lower.select(index.constant(1.0 / (n - 0.5)), index.constant(1.0 / (n + 0.5)));
        // Adding a quarter keeps the quotient 2^-26 from any integer, and it is good to 2^-27.
        let row = ((within + 0.25) * per_row).floor();
        let x = within - row * radius - radius;
        let y = row - radius - x;
        let height = index.constant(n) - x.abs() - y.abs();
        let [x, y, z] = self.direction([x, y, lower.select(-height, height)]);
        Some([narrow(x), narrow(y), narrow(z), f32x8::splat(indices.simd, 0.0)])
    }
}
