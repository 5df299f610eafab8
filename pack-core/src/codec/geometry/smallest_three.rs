//! Smallest three: which component is largest, and the others on a grid over ±√½ that holds zero.
//!
//! Near a tie for the largest, the grids of the faces overlap. There the encoder takes the nearest
//! point of any face, so that a decoded value, at distance zero from itself, stays put.

use core::array::from_fn;
use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::face::{join, largest, others, seen_from};
use super::math::{
    at_least, at_most, dot, moderate, normalize, power_of_two, round, round_to_int, sqrt,
    squared_distance,
};
use crate::Cause;
use crate::codec::FloatWidth;

/// How many steps rounding may leave the face's component below another.
pub const OVERLAP: i64 = 3;
/// A lead of this many steps puts a value, and what it decodes to, beyond any other face's overlap.
pub const CLEAR_LEAD: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmallestThree {
    pub component_bits: u32,
    width: FloatWidth,
    /// The code of √½.
    pub top: i64,
    pub steps_per_unit: f64,
    /// The reciprocal of that. Multiplying a code by it can be an ulp off the format's arithmetic,
    /// but gives the same `f32`: a test tries every code of every width.
    pub step: f64,
    /// The square of a unit quaternion's length, in steps.
    pub squared_length: f64,
}

impl SmallestThree {
    pub const fn with_bits(bits: u32, width: FloatWidth) -> Self {
        let component_bits = (bits - 2) / 3;
        let top = (1 << (component_bits - 1)) - 1;
        let (steps_per_unit, step) = (top as f64 * SQRT_2, FRAC_1_SQRT_2 / top as f64);
        let squared_length = (2 * top * top) as f64;
        Self { component_bits, width, top, steps_per_unit, step, squared_length }
    }

    /// In degrees. At (½, ½, ½, ½) three half steps add up in the fourth component.
    pub const fn max_error(&self) -> f64 {
        let top = self.top as f64;
        (140.35 + 20.0 / top) / top
    }

    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        if code == 0 { (0, 3) } else { (-self.top, self.top) }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, q: [f64; 4]) -> Result<[i64; 4], Cause> {
        let q = normalize(moderate(q)?);
        let face = largest(q);
        let rival = q[face & 3].abs() - CLEAR_LEAD / self.steps_per_unit;
        if others(q, face).iter().fold(true, |clear, x| clear & (x.abs() < rival)) {
            return Ok(self.round_on(face, q));
        }
        Ok(self.near_tie(q))
    }

    /// The nearest point of any face, searched for twice as the format says, unless the outcome of
    /// a search is plain without it.
    #[inline(never)]
    fn near_tie(&self, q: [f64; 4]) -> [i64; 4] {
        // Storing a point as `f32`s moves it by up to 2^-24 of its length. This is twice what that
        // can do to the distance between two points, or to the difference of two misses, in steps.
        let margin = self.steps_per_unit * power_of_two(-22);
        let place = q.map(|x| x.abs() * self.steps_per_unit);
        let k = place.map(round);
        let spare = self.squared_length - dot(k, k);
        let errors: [f64; 4] = from_fn(|i| (k[i] - place[i]) * (k[i] - place[i]));
        // The faces round alike, so their points differ only in the component that each derives.
        let misses: [f64; 4] = from_fn(|i| {
            let largest = at_least(k[i ^ 1], at_least(k[i ^ 2], k[i ^ 3]));
            let least = at_least(largest - OVERLAP as f64, 1.0);
            let remainder = spare + k[i] * k[i];
            let valid = (largest <= self.top as f64) & (remainder >= least * least) & (q[i] != 0.0);
            let error = sqrt(remainder.abs()) - place[i];
            let miss = error * error + (errors[i ^ 1] + (errors[i ^ 2] + errors[i ^ 3]));
            // The miss, or `MAX` for a face with no point, without a branch.
            at_least(miss, f64::from_bits(u64::from(valid).wrapping_sub(1) & f64::MAX.to_bits()))
        });
        // With nothing to spare, every face has the same point. A test shows that they also decode
        // it to the same `f32`s, so the first wins.
        if spare == 0.0
            && matches!(self.width, FloatWidth::F32)
            && let Some(face) = misses.iter().position(|&miss| miss < f64::MAX)
        {
            return self.round_on(face, q);
        }
        // Floats that are not negative are ordered as their bits, so this reverses their order.
        let face = largest(misses.map(|miss| f64::from_bits(f64::MAX.to_bits() - miss.to_bits())));
        let runner_up = others(misses, face).into_iter().fold(f64::MAX, at_most);
        let codes = if sqrt(runner_up) - sqrt(misses[face & 3]) > margin {
            self.round_on(face, q)
        } else {
            self.nearest(q)
        };
        // Two faces can hold the same point; the second search settles on the first of them. The
        // point must then be on that face's grid too.
        let on_face = sqrt(self.remainder(codes) as f64);
        if (round(on_face) - on_face).abs() > margin {
            return codes;
        }
        self.nearest(self.as_received(codes))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn round_on(&self, face: usize, q: [f64; 4]) -> [i64; 4] {
        let scale = self.steps_per_unit.copysign(q[face & 3]);
        let [a, b, c] = others(q, face).map(|x| round_to_int(x * scale));
        [face as i64, a, b, c]
    }

    /// One search for the nearest point of any face; the first of equals.
    #[cold]
    pub fn nearest(&self, q: [f64; 4]) -> [i64; 4] {
        let mut best = (f64::INFINITY, [3, 0, 0, 0]);
        for face in (0..4).filter(|&face| q[face] != 0.0) {
            let codes = self.round_on(face, q);
            if codes[1..].iter().all(|k| k.abs() <= self.top) && self.contains(codes) {
                let point = self.as_received(codes);
                let miss = squared_distance(point, if q[face] < 0.0 { q.map(|x| -x) } else { q });
                if miss < best.0 {
                    best = (miss, codes);
                }
            }
        }
        best.1
    }

    /// What the encoder sees when it is handed back the decoded value.
    pub fn as_received(&self, codes: [i64; 4]) -> [f64; 4] {
        normalize(self.dequantize(codes).map(|x| self.width.round(x)))
    }

    /// The square of the face's component, in steps.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn remainder(&self, [_, a, b, c]: [i64; 4]) -> i64 {
        2 * self.top * self.top - (a * a + b * b + c * c)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, codes: [i64; 4]) -> [f64; 4] {
        let [face, rest @ ..] = codes;
        let top = self.top as f64;
        let on_face = sqrt(self.remainder(codes) as f64 / self.squared_length);
        join(face as usize, on_face, rest.map(|k| k as f64 / top * FRAC_1_SQRT_2))
    }

    /// Whether codes within their bounds name a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, codes: [i64; 4]) -> bool {
        let least = (codes[1].abs().max(codes[2].abs()).max(codes[3].abs()) - OVERLAP).max(1);
        self.remainder(codes) >= least * least
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index(&self, [face, rest @ ..]: [i64; 4]) -> u64 {
        let fields = rest.iter().rfold(0, |index, k| index << self.component_bits | (k + self.top));
        (fields << 2 | face) as u64
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 4]> {
        let bits = self.component_bits;
        let mask = (1 << bits) - 1;
        let fields = [(index >> 2) & mask, (index >> (2 + bits)) & mask, index >> (2 + 2 * bits)];
        if fields.iter().any(|&field| field >= mask) {
            return None;
        }
        let [a, b, c] = fields.map(|field| field as i64 - self.top);
        Some([(index & 3) as i64, a, b, c]).filter(|&codes| self.contains(codes))
    }

    #[inline]
    pub fn reface(&self, from: [i64; 4], face: i64) -> [i64; 4] {
        let [old_face, rest @ ..] = from;
        // The remainder is below 2^52, where no root rounds up to an integer.
        let on_face = sqrt(self.remainder(from).max(0) as f64) as i64;
        let point = join(old_face as usize, on_face, rest);
        let [a, b, c] = seen_from(point, face as usize, self.top);
        [face, a, b, c]
    }
}
