//! Hexagonal, face-centred and body-centred lattices that fill a box.
//!
//! Each is a subset of a rectangular grid whose outer rows lie on the box's faces. The lattice is
//! its own mirror image in every row, so the nearest point to anywhere in the box is in the box.
//! Where the other coordinates fix a row's parity, its code is the row halved.

mod fit;

use super::divisor::Divisor;
use super::math::{at_most, const_sqrt, dot, least_of, power_of_two, round, round_to_int};
use crate::Cause;
use crate::codec::FloatWidth;

/// Thinner sides count as this fraction of the longest, so that their squares cannot vanish.
const THINNEST: f64 = power_of_two(-100);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// Both rows even, or both odd.
    Hex,
    /// The three rows have an even sum.
    Fcc,
    /// All three rows even, or all odd.
    Bcc,
}

impl Pattern {
    const fn dimensions(self) -> usize {
        if matches!(self, Self::Hex) { 2 } else { 3 }
    }

    /// Rows per code.
    pub const fn stride(self, axis: usize) -> u64 {
        if axis == 0 || (axis == 1 && matches!(self, Self::Bcc)) { 2 } else { 1 }
    }

    /// Enough codes for a row on both faces of the box.
    const fn least_count(self, axis: usize) -> u128 {
        2 / self.stride(axis) as u128
    }

    const fn last_row(self, axis: usize, count: u64) -> u64 {
        self.stride(axis) * count - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub pattern: Pattern,
    pub counts: [u64; 3],
    /// The first two counts.
    divisors: [Divisor; 2],
    /// Whether an index can have all 64 bits.
    wide: bool,
    /// This and the like are padded with zeros, to be loaded as vectors.
    pub last_rows: [f64; 4],
    pub min: [f64; 3],
    pub max: [f64; 3],
    pub steps: [f64; 4],
    pub rows_per_unit: [f64; 4],
    /// The squared steps, in units of the longest side.
    pub weights: [f64; 4],
    radius: f64,
}

impl Lattice {
    /// The box must have a finite, positive extent on each of the pattern's axes.
    pub const fn with_bits(pattern: Pattern, bits: u32, min: [f64; 3], max: [f64; 3]) -> Self {
        let extents = [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
        let longest = extents[0].max(extents[1]).max(extents[2]);
        let sides = [
            (extents[0] / longest).max(THINNEST),
            (extents[1] / longest).max(THINNEST),
            (extents[2] / longest).max(THINNEST),
        ];
        let fit = fit::fit(pattern, bits, sides);
        let (mut steps, mut rows_per_unit, mut weights) = ([0.0; 4], [0.0; 4], [0.0; 4]);
        let (counts, mut last_rows) = (fit.counts, [0.0; 4]);
        let mut axis = 0;
        while axis < pattern.dimensions() {
            let last = pattern.last_row(axis, fit.counts[axis]) as f64;
            last_rows[axis] = last;
            steps[axis] = extents[axis] / last;
            rows_per_unit[axis] = last / extents[axis];
            weights[axis] = (sides[axis] / last) * (sides[axis] / last);
            axis += 1;
        }
        let radius = const_sqrt(fit.squared_radius) * longest;
        let divisors = [Divisor::new(counts[0]), Divisor::new(counts[1])];
        Self {
            pattern,
            counts,
            divisors,
            wide: bits == 64,
            last_rows,
            min,
            max,
            steps,
            rows_per_unit,
            weights,
            radius,
        }
    }

    /// The most that arithmetic and storing the result can move a coordinate.
    const fn rounding(&self, axis: usize, width: FloatWidth) -> f64 {
        let magnitude = self.min[axis].abs().max(self.max[axis].abs());
        let arithmetic = 8.0 * FloatWidth::F64.spacing(magnitude);
        match width {
            FloatWidth::F32 => arithmetic + 0.5 * width.spacing(magnitude),
            FloatWidth::F64 => arithmetic,
        }
    }

    pub const fn max_error(&self, width: FloatWidth) -> f64 {
        let (x, y, z) = (self.rounding(0, width), self.rounding(1, width), self.rounding(2, width));
        // 1.74 is just over √3.
        self.radius + (x + y + z).min(1.74 * x.max(y).max(z))
    }

    /// An axis's step and the least that floats of that width keep distinct, if it is too fine.
    pub const fn too_fine(&self, width: FloatWidth) -> Option<(f64, f64)> {
        let mut axis = 0;
        while axis < self.pattern.dimensions() {
            let least = (2.0 * self.rounding(axis, width)).max(f64::MIN_POSITIVE);
            if self.steps[axis] <= least {
                return Some((self.steps[axis], least));
            }
            axis += 1;
        }
        None
    }

    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        (0, self.counts[code] as i64 - 1)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn outside(&self, v: [f64; 3]) -> Option<f64> {
        let axis =
            (0..self.pattern.dimensions()).find(|&i| v[i] < self.min[i] || v[i] > self.max[i]);
        axis.map(|i| v[i])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, v: [f64; 3]) -> Result<[i64; 3], Cause> {
        // A constant pattern gives each its own code, without the others' branches.
        match self.pattern {
            Pattern::Hex => self.quantize_as(Pattern::Hex, v),
            Pattern::Fcc => self.quantize_as(Pattern::Fcc, v),
            Pattern::Bcc => self.quantize_as(Pattern::Bcc, v),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_as(&self, pattern: Pattern, mut v: [f64; 3]) -> Result<[i64; 3], Cause> {
        if pattern == Pattern::Hex {
            v[2] = 0.0;
        }
        if v.iter().any(|x| x.is_nan()) {
            return Err(Cause::NotANumber);
        }
        let last = self.last_rows;
        let place: [f64; 3] = core::array::from_fn(|i| {
            let place = (v[i] - self.min[i]) * self.rows_per_unit[i];
            at_most(if place > 0.0 { place } else { 0.0 }, last[i])
        });
        let near = place.map(round);
        let off: [f64; 3] = core::array::from_fn(|i| place[i] - near[i]);
        // What moving to the second nearest row adds to the squared distance.
        let costs: [f64; 3] =
            core::array::from_fn(|i| self.weights[i] * (1.0 - 2.0 * off[i].abs()));
        let rows = near.map(round_to_int);
        let moves = if pattern == Pattern::Fcc {
            let odd = (rows[0] + rows[1] + rows[2]) & 1 == 1;
            least_of(costs).map(|cheapest| odd & cheapest)
        } else {
            let odd = rows.map(|row| row & 1 == 1);
            // The cost of making all rows odd, less that of making them even.
            let signs = rows.map(|row| f64::from_bits(1.0f64.to_bits() | (row as u64) << 63));
            let to_odd = dot(costs, signs) < 0.0;
            odd.map(|odd| odd != to_odd)
        };
        Ok(core::array::from_fn(|i| {
            if i == pattern.dimensions() {
                return 0;
            }
            let down = (off[i] < 0.0) | (near[i] == last[i]);
            let row = rows[i] + i64::from(moves[i]) * (1 - 2 * i64::from(down));
            row >> (pattern.stride(i) - 1)
        }))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn rows(&self, [a, b, c]: [i64; 3]) -> [i64; 3] {
        match self.pattern {
            Pattern::Hex => [2 * a + (b & 1), b, 0],
            Pattern::Fcc => [2 * a + ((b + c) & 1), b, c],
            Pattern::Bcc => [2 * a + (c & 1), 2 * b + (c & 1), c],
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, codes: [i64; 3]) -> [f64; 3] {
        let rows = self.rows(codes);
        let last = self.last_rows;
        core::array::from_fn(|i| {
            let row = rows[i] as f64;
            if row < last[i] { self.min[i] + row * self.steps[i] } else { self.max[i] }
        })
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index(&self, [a, b, c]: [i64; 3]) -> u64 {
        (c as u64 * self.counts[1] + b as u64) * self.counts[0] + a as u64
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 3]> {
        let [row, rows] = &self.divisors;
        if !self.wide && index >> 63 != 0 {
            return None;
        }
        let (rest, a) = if self.wide { row.divide_wide(index) } else { row.divide(index) };
        if self.pattern == Pattern::Hex {
            return (rest < rows.value).then_some([a as i64, rest as i64, 0]);
        }
        let (c, b) = if self.wide { rows.divide_wide(rest) } else { rows.divide(rest) };
        (c < self.counts[2]).then_some([a as i64, b as i64, c as i64])
    }
}
