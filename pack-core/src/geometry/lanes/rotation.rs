//! `rotation` in lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, i32x8, mask32x8, u32x8, u64x8};

use super::components::{Components, ROUNDOFF};
use super::face::{Faces, Split, join_one, split_one};
use super::kernels::Kernels;
use super::vectors::{
    LANES, all_below, low_words, narrow, narrow_one, to_integers, widen, widen_one, zero_extend,
};
use crate::geometry::exact::Exact;
use crate::geometry::math::{each_axis, sqrt};
use crate::geometry::rotation::{Tesseract, codes, triple};

/// A larger n than this, which serves 48 bits, leaves the filter in doubt too often.
const FILTERED_N: i64 = 1 << 15;

impl Tesseract {
    /// The nearest triple, and a bit for each value whose triple is sure. It may lie on a seam.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filter<C: Components>(&self, q: &Split<C>) -> (C, u64) {
        let (n, w, x) = (self.n as f32, q.pivot.magnitude(), q.others.magnitude());
        let (zero, half, one) = (x.constant(0.0), x.constant(0.5), x.constant(1.0));
        let spans = w + w + x;
        let halved = x * x.constant(1.5 * n) / spans;
        let even = halved.nearest_integer();
        let off = even - halved;
        let (stretch, past) = (spans * spans, off.magnitude() - x.constant(0.25));
        let way = stretch.with_sign_of(off);
        // The scalar code's comparison as a difference, which is positive for the odd triple.
        let lean = (way * past * (way * q.norm - x * (way * x).total())).total();
        let side = half.with_sign_of(lean);
        let size = even + even - (side + half).with_sign_of(off);

        // `halved` is off by at most three roundoffs. That must not take it over a multiple of a
        // half, where `off` changes sign. The margin is relative, so an exact zero passes.
        let edge = off.magnitude().at_most(half - off.magnitude());
        let edge = halved.times_plus(x.constant(-4.0 * ROUNDOFF), edge);
        // The others hold at most ¾ of the norm, so the factors of `past` in `lean` sum to at most
        // 1.75 × `weight`. Each `past` is off by up to 1.5n roundoffs, and is at most a quarter,
        // with fewer than 24 roundoffs of arithmetic on top.
        let weight = (stretch * stretch).total() * q.norm;
        let lead = weight.times_plus(x.constant(-(3.0 * n + 12.0) * ROUNDOFF), lean.magnitude());
        let clear = edge.at_most(lead).all_at_least(zero);
        // A decoded value is right on those multiples. But with every `past` beyond 0.2 on one side,
        // that side wins whatever the signs, as 0.2 > ¾ × ¼, and they don't change its triple.
        let snapped = (past * side).all_at_least(x.constant(0.1));

        // Adding zero makes a negative zero positive.
        let signs = one.with_sign_of(q.others.times_plus(one.with_sign_of(q.pivot), zero));
        (size * signs, (clear | snapped) & q.is_moderate())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filter_one<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<(usize, [i64; 3])> {
        /// For each face, how far a coordinate must stay from n: earlier faces own their seams.
        const INSETS: [[f32; 4]; 4] =
            [[0.0; 4], [1.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [1.0; 4]];
        if self.n > FILTERED_N {
            return None;
        }
        let (face, split) = split_one(simd, value);
        let (k, sure) = self.filter(&split);
        let owned = k
            .constant(self.n as f32)
            .all_at_least(k.abs() + f32x4::load_array_ref(simd, &INSETS[face]));
        (sure & owned != 0).then_some((face, to_integers(k)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of_triple<S: Simd>(&self, simd: S, face: usize, k: [i64; 3]) -> [f32; 4] {
        // The face's own coordinate is n, which unwarps to exactly 1.
        let parts = self.unwarp(widen_one(simd, k, self.n));
        let squares = parts * parts;
        let scale = sqrt(1.0 / (1.0 + squares[0] + squares[1] + squares[2]));
        join_one(face, narrow_one(parts * scale))
    }

    /// Whether every index fits a 32-bit lane.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_narrow(&self) -> bool {
        self.len >> 32 == 0
    }

    /// The size of each lane's block on each axis.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lane_sides<S: Simd>(&self, faces: Faces<S>, odd: mask32x8<S>) -> [i32x8<S>; 3] {
        let n = i32x8::splat(odd.to_vector().simd, self.n as i32);
        each_axis!(i => n + ((faces.0[i].to_vector() | 1) & !odd.to_vector()))
    }

    /// The first index of each face's block of each lane's parity.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lane_starts<S: Simd>(&self, odd: mask32x8<S>) -> [u32x8<S>; 4] {
        let mut starts = [u32x8::splat(odd.to_vector().simd, 0); 4];
        for (face, start) in starts.iter_mut().enumerate() {
            let (of_even, of_odd) = (self.starts[0][face] as u32, self.starts[1][face] as u32);
            *start = (odd.to_vector().cast_unsigned() & (of_even ^ of_odd)) ^ of_even;
        }
        starts
    }

    /// [`triple_at`](Self::triple_at) for valid indices of up to 32 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn triples_at<S: Simd>(&self, indices: u32x8<S>) -> (Faces<S>, [i32x8<S>; 3]) {
        let odd = indices.simd_lt(self.starts[0][0] as u32);
        let starts = self.lane_starts(odd);
        // These differences fit 31 bits and a sign.
        let past = each_axis!(i => (indices - starts[i + 1]).cast_signed());
        let faces = Faces(each_axis!(i => past[i].simd_gt(-1)));
        let within = (indices - pick(faces, starts)).cast_signed();
        let sides = self.lane_sides(faces, odd);
        let (row, rows): (f32x8<S>, f32x8<S>) = (sides[0].to_float(), sides[1].to_float());
        // A quotient is below 2^10, so its estimate is good to 2^-12. Lowered by more than that,
        // it is right or one short.
        let per_plane = f32x8::splat(indices.simd, 1.0) / (row * rows);
        let c: i32x8<S> = within.to_float::<f32x8<S>>().mul_add(per_plane, -1.0 / 1024.0).to_int();
        let plane = (row * rows).to_int::<i32x8<S>>();
        let rest = within - c * plane;
        let short = rest.simd_ge(plane).to_vector();
        let (c, rest) = (c - short, (rest - (plane & short)).to_float::<f32x8<S>>());
        // Adding a half keeps this quotient more than 2^-11 from any integer.
        let b = ((rest + 0.5) * (per_plane * rows)).floor();
        let digits = [(rest - b * row).to_int(), b.to_int(), c];
        (faces, each_axis!(i => digits[i] + digits[i] + 1 - sides[i]))
    }
}

/// Each lane's entry for its face.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pick<S: Simd>(Faces(above): Faces<S>, [a, b, c, d]: [u32x8<S>; 4]) -> u32x8<S> {
    above[1].select(above[2].select(d, c), above[0].select(b, a))
}

impl Kernels for Tesseract {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn codes_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]> {
        match self.filter_one(simd, value) {
            Some((face, k)) => Some(codes(face, k)),
            None => Exact::codes_of(self, value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of<S: Simd>(&self, simd: S, codes: &[i64; 4]) -> [f32; 4] {
        self.value_of_triple(simd, codes[0] as usize, triple(*codes))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64> {
        match self.filter_one(simd, value) {
            Some((face, k)) => Some(self.index_of_triple(face, k)),
            None => Exact::index_of(self, value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]> {
        let (face, k) = self.triple_at(index)?;
        Some(self.value_of_triple(simd, face, k))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_group<S: Simd>(&self, values: [f32x8<S>; 4], indices: &mut [u64; LANES]) -> u64 {
        if self.n > FILTERED_N {
            return 0;
        }
        let (faces, split) = Faces::split(values);
        let (k, sure) = self.filter(&split);
        let k = each_axis!(i => k.0[i].to_int::<i32x8<S>>());
        let odd = (k[2] & 1).simd_eq(1);
        let sides = self.lane_sides(faces, odd);
        let owned = each_axis!(i => k[i].abs().simd_lt(sides[i]));
        let [a, b, c] = each_axis!(i => (k[i] + sides[i]) >> 1);
        let rows = c * sides[1] + b;
        if self.is_narrow() {
            let start = pick(faces, self.lane_starts(odd)).cast_signed();
            zero_extend(rows * sides[0] + a + start).store_array(indices);
        } else {
            (zero_extend(rows) * zero_extend(sides[0]) + zero_extend(a)).store_array(indices);
            let blocks = (faces.numbers() | (k[2] << 2)).to_array();
            for (index, block) in indices.iter_mut().zip(blocks) {
                *index = index.wrapping_add(self.starts.as_flattened()[block as usize & 7]);
            }
        }
        sure & (owned[0] & owned[1] & owned[2]).to_bitmask()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f32x8<S>; 4]> {
        if !all_below(indices, self.len) {
            return None;
        }
        let (faces, k) = if self.is_narrow() {
            self.triples_at(low_words(indices).cast_unsigned())
        } else {
            let mut columns = [[0; LANES]; 4];
            for lane in 0..LANES {
                let (face, [a, b, c]) = self.triple_at(indices[lane])?;
                for (column, code) in columns.iter_mut().zip([a, b, c, face as i64]) {
                    column[lane] = code as i32;
                }
            }
            let faces = Faces::from_numbers(i32x8::load_array(indices.simd, columns[3]));
            (faces, each_axis!(i => i32x8::load_array(indices.simd, columns[i])))
        };
        let [w, others @ ..] = self.unit(each_axis!(i => widen(k[i].to_float())));
        Some(faces.join(narrow(w), each_axis!(i => narrow(others[i]))))
    }
}
