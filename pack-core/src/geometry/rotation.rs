//! Rotations: a body-centred cubic lattice on the four faces of a warped tesseract.
//!
//! A point is a face and a triple within `±n`, all even or all odd. Its codes are the face, the
//! first two coordinates halved (the third has their parity) and the third.

use core::array::from_fn;

use super::face::{join, largest, others, seen_from};
use super::math::{at_most, cube_root, dot, moderate, normalize, round, round_to_int, signed};
use crate::Cause;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tesseract {
    n: i64,
    /// The index of each face's first even point, and of its first odd one. The odd come first.
    starts: [[u64; 4]; 2],
}

impl Tesseract {
    /// The finest tesseract with at most 2^bits points.
    pub const fn with_bits(bits: u32) -> Self {
        let mut n = cube_root(1 << (bits - 3)) & !1;
        if 8 * n * n * n + 4 * n > 1 << bits {
            n -= 2;
        }
        let (open, closed) = (n - 1, n + 1);
        let cube = n * n * n;
        let first = 4 * cube;
        let second = first + closed * closed * closed;
        let third = second + open * closed * closed;
        let even = [first, second, third, third + open * open * closed];
        Self { n: n as i64, starts: [even, [0, cube, 2 * cube, 3 * cube]] }
    }

    /// In degrees.
    pub const fn max_error(self) -> f64 {
        let n = self.n as f64;
        (100.1 + 12.0 / n) / n
    }

    pub const fn bounds(self, code: usize) -> (i64, i64) {
        match code {
            0 => (0, 3),
            3 => (-self.n, self.n),
            _ => (-self.n / 2, self.n / 2),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quantize(self, q: [f64; 4]) -> Result<[i64; 4], Cause> {
        let q = moderate(q)?;
        let face = largest(q);
        let (pivot, rest) = (q[face & 3], others(q, face));
        let size = self.nearest_in_octant(pivot.abs(), rest.map(f64::abs));
        let k = from_fn(|i| signed(size[i], rest[i] * pivot < 0.0));
        if size.contains(&self.n) {
            return Ok(self.on_seam(face, k));
        }
        Ok(codes(face, k))
    }

    /// The nearer by angle of the nearest even triple and the nearest odd one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nearest_in_octant(self, w: f64, x: [f64; 3]) -> [i64; 3] {
        let n = self.n as f64;
        let spans = x.map(|x| 2.0 * w + x);
        // Rounding can put a value on the seam a hair beyond it, and its odd triple outside.
        let halved: [f64; 3] = from_fn(|i| at_most((1.5 * n) * x[i] / spans[i], 0.5 * n));
        let off = halved.map(|half| round(half) - half);
        // The way from the even triple to the odd one, and to `x` from halfway, both unwarped.
        let way: [f64; 3] = from_fn(|i| (spans[i] * spans[i]).copysign(off[i]));
        let past: [f64; 3] = from_fn(|i| way[i] * (off[i].abs() - 0.25));
        let is_odd = dot(way, past) * (w * w + dot(x, x)) > dot(way, x) * dot(past, x);
        from_fn(|i| {
            2 * round_to_int(halved[i]) - signed(i64::from(is_odd), off[i].is_sign_negative())
        })
    }

    /// A point that several faces share belongs to the first.
    #[cold]
    fn on_seam(self, face: usize, k: [i64; 3]) -> [i64; 4] {
        let point = join(face, self.n, k);
        let first = point.iter().position(|k| k.abs() == self.n).unwrap_or(face);
        codes(first, seen_from(point, first, self.n))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dequantize(self, codes: [i64; 4]) -> [f64; 4] {
        let n = self.n as f64;
        let [x, y, z] = triple(codes).map(|k| k as f64 / (1.5 * n - 0.5 * (k as f64).abs()));
        let [w, rest @ ..] = normalize([1.0, x, y, z]);
        join(codes[0] as usize, w, rest)
    }

    /// Whether codes within their bounds name a point.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contains(self, codes: [i64; 4]) -> bool {
        let k = triple(codes);
        (0..3).all(|i| k[i].abs() <= self.reach(codes[0], codes[3] & 1, i))
    }

    /// The largest magnitude of a coordinate. The seams with earlier faces are left to them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(self, face: i64, odd: i64, axis: usize) -> i64 {
        self.n - odd - 2 * (i64::from((axis as i64) < face) & !odd)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&self, face: i64, odd: i64) -> u64 {
        self.starts[odd as usize & 1][face as usize & 3]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(&self, codes: [i64; 4]) -> u64 {
        let (face, odd, k) = (codes[0], codes[3] & 1, triple(codes));
        let within = (0..3).rev().fold(0, |index, i| {
            let reach = self.reach(face, odd, i);
            index * (reach + 1) + ((k[i] + reach) >> 1)
        });
        self.start(face, odd) + within as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 4]> {
        if index >= 2 * self.start(0, 0) + 4 * self.n as u64 {
            return None;
        }
        let odd = i64::from(index < self.start(0, 0));
        let face = (1..4).map(|face| i64::from(index >= self.start(face, odd))).sum();
        let reach: [i64; 3] = from_fn(|i| self.reach(face, odd, i));
        let within = index - self.start(face, odd);
        let (row, plane) = (reach[0] as u64 + 1, reach[1] as u64 + 1);
        // Neither division waits for the other.
        let (rows, planes) = (within / row, within / (row * plane));
        let digits = [within - rows * row, rows - planes * plane, planes];
        Some(codes(face as usize, from_fn(|i| 2 * digits[i] as i64 - reach[i])))
    }

    /// The nearest place on the seam with `face`, in that face's coordinates.
    #[inline]
    pub fn reface(self, from: [i64; 4], face: i64) -> [i64; 4] {
        let point = join(from[0] as usize, self.n, triple(from));
        codes(face as usize, seen_from(point, face as usize, self.n))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn codes(face: usize, k: [i64; 3]) -> [i64; 4] {
    [face as i64, k[0] >> 1, k[1] >> 1, k[2]]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn triple([_, a, b, c]: [i64; 4]) -> [i64; 3] {
    [2 * a + (c & 1), 2 * b + (c & 1), c]
}
