//! Smallest three: which component is largest, and the others on a grid over ±√½ that holds zero.
//!
//! Near a tie for the largest, the grids of the faces overlap. There the encoder takes the nearest
//! point of any face, so that a decoded value, at distance zero from itself, stays put.

use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::face::{join, largest, others, seen_from};
use super::math::{moderate, normalize, round_to_int, sqrt, squared_distance};
use crate::Cause;
use crate::codec::FloatWidth;

/// How many steps rounding may leave the face's component below another.
const OVERLAP: i64 = 3;
/// A lead of this many steps puts a value, and what it decodes to, beyond any other face's overlap.
const CLEAR_LEAD: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmallestThree {
    component_bits: u32,
    /// The code of √½.
    top: i64,
}

impl SmallestThree {
    pub const fn with_bits(bits: u32) -> Self {
        let component_bits = (bits - 2) / 3;
        Self { component_bits, top: (1 << (component_bits - 1)) - 1 }
    }

    /// In degrees. At (½, ½, ½, ½) three half steps add up in the fourth component.
    pub const fn max_error(self) -> f64 {
        let top = self.top as f64;
        (140.35 + 20.0 / top) / top
    }

    pub const fn bounds(self, code: usize) -> (i64, i64) {
        if code == 0 { (0, 3) } else { (-self.top, self.top) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quantize(self, q: [f64; 4], width: FloatWidth) -> Result<[i64; 4], Cause> {
        let q = normalize(moderate(q)?);
        let face = largest(q);
        let rival = q[face & 3].abs() - CLEAR_LEAD / self.steps_per_unit();
        if others(q, face).iter().fold(true, |clear, x| clear & (x.abs() < rival)) {
            return Ok(self.round_on(face, q));
        }
        Ok(self.near_tie(q, width))
    }

    #[cold]
    fn near_tie(self, q: [f64; 4], width: FloatWidth) -> [i64; 4] {
        // Two faces can hold the same point; the second search settles on the first of them.
        self.nearest(self.as_received(self.nearest(q, width), width), width)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn steps_per_unit(self) -> f64 {
        self.top as f64 * SQRT_2
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn round_on(self, face: usize, q: [f64; 4]) -> [i64; 4] {
        let scale = self.steps_per_unit().copysign(q[face & 3]);
        let [a, b, c] = others(q, face).map(|x| round_to_int(x * scale));
        [face as i64, a, b, c]
    }

    fn nearest(self, q: [f64; 4], width: FloatWidth) -> [i64; 4] {
        let mut best = (f64::INFINITY, [3, 0, 0, 0]);
        for face in (0..4).filter(|&face| q[face] != 0.0) {
            let codes = self.round_on(face, q);
            if codes[1..].iter().all(|k| k.abs() <= self.top) && self.contains(codes) {
                let point = self.as_received(codes, width);
                let miss = squared_distance(point, if q[face] < 0.0 { q.map(|x| -x) } else { q });
                if miss < best.0 {
                    best = (miss, codes);
                }
            }
        }
        best.1
    }

    /// What the encoder sees when it is handed back the decoded value.
    fn as_received(self, codes: [i64; 4], width: FloatWidth) -> [f64; 4] {
        normalize(self.dequantize(codes).map(|x| width.round(x)))
    }

    /// The square of the face's component, in steps.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remainder(self, [_, a, b, c]: [i64; 4]) -> i64 {
        2 * self.top * self.top - (a * a + b * b + c * c)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dequantize(self, codes: [i64; 4]) -> [f64; 4] {
        let [face, rest @ ..] = codes;
        let top = self.top as f64;
        let on_face = sqrt(self.remainder(codes) as f64 / (2.0 * top * top));
        join(face as usize, on_face, rest.map(|k| k as f64 / top * FRAC_1_SQRT_2))
    }

    /// Whether codes within their bounds name a point.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contains(self, codes: [i64; 4]) -> bool {
        let least = (codes[1].abs().max(codes[2].abs()).max(codes[3].abs()) - OVERLAP).max(1);
        self.remainder(codes) >= least * least
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(self, [face, rest @ ..]: [i64; 4]) -> u64 {
        let fields = rest.iter().rfold(0, |index, k| index << self.component_bits | (k + self.top));
        (fields << 2 | face) as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn codes_at(self, index: u64) -> Option<[i64; 4]> {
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
    pub fn reface(self, from: [i64; 4], face: i64) -> [i64; 4] {
        let [old_face, rest @ ..] = from;
        let point = join(old_face as usize, self.remainder(from).max(0).isqrt(), rest);
        let [a, b, c] = seen_from(point, face as usize, self.top);
        [face, a, b, c]
    }
}
