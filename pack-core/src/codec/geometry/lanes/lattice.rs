//! The lattices in lanes. A group's rows and indices are integers in `f64` lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x8, u64x8};

use super::groups::Groups;
use super::vectors::{ALL, FLOAT_INDICES, all_below, divide, narrow, to_floats, to_indices, widen};
use crate::codec::geometry::lattice::{Lattice, Pattern};
use crate::codec::geometry::math::{ROUNDER, Real, dot, each_axis, round};

/// The lowest bit of each integer, as the sign bit.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn parity<S: Simd>(x: f64x8<S>) -> u64x8<S> {
    (x + ROUNDER).to_bits() << 63
}

impl Lattice {
    fn len(&self) -> u64 {
        self.counts.into_iter().fold(1, u64::saturating_mul)
    }
}

impl Groups for Lattice {
    type Code<S: Simd> = f64x8<S>;

    fn encodes_groups(&self) -> bool {
        self.len() <= FLOAT_INDICES
    }

    fn decodes_groups(&self) -> bool {
        self.encodes_groups()
    }

    /// The codes are the rows.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_group<S: Simd>(&self, mut v: [f32x8<S>; 4]) -> ([f64x8<S>; 4], u64) {
        if self.pattern == Pattern::Hex {
            v[2] = f32x8::splat(v[0].simd, 0.0);
        }
        let place = each_axis!(i => {
            ((widen(v[i]) - self.min[i]) * self.rows_per_unit[i]).max(0.0).min(self.last_rows[i])
        });
        let (zero, one) = (place[0].constant(0.0), place[0].constant(1.0));
        let near = each_axis!(i => round(place[i]));
        let off = each_axis!(i => place[i] - near[i]);
        let costs = each_axis!(i => (one - off[i].abs() * 2.0) * self.weights[i]);
        let moves = if self.pattern == Pattern::Fcc {
            let [a, b, c] = costs;
            let odd = !parity(near[0] + near[1] + near[2]).simd_eq(0);
            let (second, third) = (b.simd_lt(a), c.simd_lt(b.min(a)));
            [odd & !second & !third, odd & second & !third, odd & third]
        } else {
            let signs = each_axis!(i => f64x8::from_bits(parity(near[i]) | 1.0f64.to_bits()));
            let to_odd = dot(costs, signs).simd_lt(0.0);
            each_axis!(i => signs[i].simd_lt(0.0) ^ to_odd)
        };
        let [a, b, c] = each_axis!(i => {
            let down = off[i].simd_lt(0.0) | near[i].simd_eq(self.last_rows[i]);
            near[i] + moves[i].select(down.select(-one, one), zero)
        });
        let c = if self.pattern == Pattern::Hex { zero } else { c };
        ([a, b, c, zero], (!(v[0].is_nan() | v[1].is_nan() | v[2].is_nan())).to_bitmask())
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_group<S: Simd>(&self, [a, b, c, _]: [f64x8<S>; 4]) -> (u64x8<S>, u64) {
        let b = if self.pattern.stride(1) == 2 { (b * 0.5).floor() } else { b };
        let rest = c.mul_add(self.counts[1] as f64, b);
        (to_indices(rest.mul_add(self.counts[0] as f64, (a * 0.5).floor())), ALL)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f64x8<S>; 4]> {
        let (rest, a) = divide(to_floats(indices), self.counts[0] as f64);
        let (c, b) = divide(rest, self.counts[1] as f64);
        // A hexagonal lattice's third code is zero.
        let sum = if self.pattern == Pattern::Bcc { c } else { b + c };
        let odd = (sum * 0.5).floor().mul_add(-2.0, sum);
        let b = if self.pattern.stride(1) == 2 { b.mul_add(2.0, odd) } else { b };
        all_below(indices, self.len()).then_some([a.mul_add(2.0, odd), b, c, c.constant(0.0)])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize_group<S: Simd>(&self, rows: [f64x8<S>; 4]) -> Option<[f32x8<S>; 4]> {
        let [x, y, z] = each_axis!(i => {
            let (row, inner) = (rows[i], rows[i] * self.steps[i] + self.min[i]);
            narrow(row.simd_lt(self.last_rows[i]).select(inner, row.constant(self.max[i])))
        });
        Some([x, y, z, f32x8::splat(x.simd, 0.0)])
    }
}
