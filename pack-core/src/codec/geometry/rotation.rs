//! Rotations: a body-centred cubic lattice on the four faces of a warped tesseract.
//!
//! A point is a face and a triple within `±n`, all even or all odd. Its codes are the face, the
//! first two coordinates halved (the third has their parity) and the third.

use core::array::from_fn;

use super::divisor::Divisor;
use super::face::{join, largest, others, seen_from};
use super::math::{
    Real, at_most, cube_root, dot, each_axis, moderate, normalize, round, round_to_int, signed,
};
use crate::Cause;

/// How many points a block has on each axis, less n − 1: the even blocks by face, then the odd. The
/// seams with earlier faces are left to them.
pub const SIDES: [[[u8; 4]; 4]; 2] =
    [[[2, 2, 2, 0], [0, 2, 2, 0], [0, 0, 2, 0], [0, 0, 0, 0]], [[1, 1, 1, 0]; 4]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tesseract {
    pub n: i64,
    /// The index of each face's first even point, and of its first odd one. The odd come first.
    pub starts: [[u64; 4]; 2],
    pub len: u64,
    /// n − 1, n and n + 1.
    sides: [Divisor; 3],
    /// For the even blocks and then all odd ones, the reciprocals of a row's and a plane's size.
    pub reciprocals: [[f64; 2]; 5],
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
        let starts = [even, [0, cube, 2 * cube, 3 * cube]];
        let sides = [Divisor::new(open), Divisor::new(n), Divisor::new(closed)];
        let (mut reciprocals, mut block) = ([[0.0; 2]; 5], 0);
        while block < 5 {
            let [row, rows, ..] = SIDES[block / 4][block % 4];
            let (row, rows) = (open + row as u64, open + rows as u64);
            reciprocals[block] = [1.0 / row as f64, 1.0 / (row * rows) as f64];
            block += 1;
        }
        Self { n: n as i64, reciprocals, starts, len: 8 * cube + 4 * n, sides }
    }

    /// In degrees.
    pub const fn max_error(&self) -> f64 {
        let n = self.n as f64;
        (100.1 + 12.0 / n) / n
    }

    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        match code {
            0 => (0, 3),
            3 => (-self.n, self.n),
            _ => (-self.n / 2, self.n / 2),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, q: [f64; 4]) -> Result<[i64; 4], Cause> {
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
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn nearest_in_octant(&self, w: f64, x: [f64; 3]) -> [i64; 3] {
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
    fn on_seam(&self, face: usize, k: [i64; 3]) -> [i64; 4] {
        let point = join(face, self.n, k);
        let first = point.iter().position(|k| k.abs() == self.n).unwrap_or(face);
        codes(first, seen_from(point, first, self.n))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, codes: [i64; 4]) -> [f64; 4] {
        let [w, rest @ ..] = self.unit(triple(codes).map(|k| k as f64));
        join(codes[0] as usize, w, rest)
    }

    /// The unit quaternion of a triple, with the face's component first.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn unit<R: Real>(&self, k: [R; 3]) -> [R; 4] {
        let [x, y, z] = each_axis!(i => self.unwarp(k[i]));
        normalize([x.constant(1.0), x, y, z])
    }

    /// A coordinate's component over the face's.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn unwarp<R: Real>(&self, k: R) -> R {
        k / (k.magnitude() * -0.5 + 1.5 * self.n as f64)
    }

    /// Whether codes within their bounds name a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, codes: [i64; 4]) -> bool {
        let (k, sides) = (triple(codes), self.sides(codes[0] as usize, codes[3] as usize));
        (0..3).fold(true, |within, i| within & (k[i].abs() < sides[i]))
    }

    /// A block's size on each axis, which is one more than a coordinate's largest magnitude.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn sides(&self, face: usize, parity: usize) -> [i64; 3] {
        each_axis!(i => self.n - 1 + i64::from(SIDES[parity & 1][face & 3][i]))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index(&self, codes: [i64; 4]) -> u64 {
        self.index_in_block(codes[0] as usize, codes[3] as usize, triple(codes))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index_in_block(&self, face: usize, parity: usize, k: [i64; 3]) -> u64 {
        let sides = self.sides(face, parity);
        let [a, b, c] = each_axis!(i => (k[i] + sides[i]) >> 1);
        self.starts[parity & 1][face & 3] + ((c * sides[1] + b) * sides[0] + a) as u64
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 4]> {
        self.triple_at(index).map(|(face, k)| codes(face, k))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn triple_at(&self, index: u64) -> Option<(usize, [i64; 3])> {
        let (face, odd, within) = self.block_at(index)?;
        let divisor = |axis: usize| &self.sides[usize::from(SIDES[odd & 1][face & 3][axis]).min(2)];
        let (rows, a) = divisor(0).divide(within);
        let (c, b) = divisor(1).divide(rows);
        let (digits, sides) = ([a, b, c], self.sides(face, odd));
        Some((face, each_axis!(i => 2 * digits[i] as i64 + 1 - sides[i])))
    }

    /// The face and the parity of an index's block, and its place there.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn block_at(&self, index: u64) -> Option<(usize, usize, u64)> {
        let odd = usize::from(index < self.starts[0][0]);
        let starts = &self.starts[odd];
        let face = (1..4).map(|face| usize::from(index >= starts[face])).sum::<usize>();
        (index < self.len).then_some((face, odd, index - starts[face]))
    }

    /// The nearest place on the seam with `face`, in that face's coordinates.
    #[inline]
    pub fn reface(&self, from: [i64; 4], face: i64) -> [i64; 4] {
        let point = join(from[0] as usize, self.n, triple(from));
        codes(face as usize, seen_from(point, face as usize, self.n))
    }
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn codes(face: usize, k: [i64; 3]) -> [i64; 4] {
    [face as i64, k[0] >> 1, k[1] >> 1, k[2]]
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn triple([_, a, b, c]: [i64; 4]) -> [i64; 3] {
    [2 * a + (c & 1), 2 * b + (c & 1), c]
}
