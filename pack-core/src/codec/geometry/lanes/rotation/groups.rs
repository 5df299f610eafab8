//! `rotation` on a group, whose codes are the face and the triple.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, i32x8, mask32x8, u32x8, u64x8};

use super::{FILTERED_N, Nearest};
use crate::codec::geometry::lanes::components::{Components, Group};
use crate::codec::geometry::lanes::face::Faces;
use crate::codec::geometry::lanes::groups::Groups;
use crate::codec::geometry::lanes::vectors::{
    LANES, all_below, low_words, narrow, widen, zero_extend,
};
use crate::codec::geometry::math::each_axis;
use crate::codec::geometry::rotation::Tesseract;

impl Tesseract {
    /// Whether every index fits a 32-bit lane.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn is_narrow(&self) -> bool {
        self.len >> 32 == 0
    }

    /// The size of each lane's block on each axis.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn lane_sides<S: Simd>(&self, faces: Faces<S>, odd: mask32x8<S>) -> [i32x8<S>; 3] {
        let n = i32x8::splat(odd.to_vector().simd, self.n as i32);
        each_axis!(i => n + ((faces.0[i].to_vector() | 1) & !odd.to_vector()))
    }

    /// The first index of each face's block of each lane's parity.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn lane_starts<S: Simd>(&self, odd: mask32x8<S>) -> [u32x8<S>; 4] {
        let mut starts = [u32x8::splat(odd.to_vector().simd, 0); 4];
        for (face, start) in starts.iter_mut().enumerate() {
            let (of_even, of_odd) = (self.starts[0][face] as u32, self.starts[1][face] as u32);
            *start = (odd.to_vector().cast_unsigned() & (of_even ^ of_odd)) ^ of_even;
        }
        starts
    }

    /// [`triple_at`](Self::triple_at) for valid indices of up to 32 bits.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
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
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn pick<S: Simd>(Faces(above): Faces<S>, [a, b, c, d]: [u32x8<S>; 4]) -> u32x8<S> {
    above[1].select(above[2].select(d, c), above[0].select(b, a))
}

impl Groups for Tesseract {
    type Code<S: Simd> = f32x8<S>;

    fn encodes_groups(&self) -> bool {
        self.n <= FILTERED_N
    }

    fn decodes_groups(&self) -> bool {
        true
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_group<S: Simd>(&self, values: [f32x8<S>; 4]) -> ([f32x8<S>; 4], u64) {
        let (faces, split) = Faces::split(values);
        let halved = self.halved(split.others.magnitude(), split.largest);
        let Nearest { triple: Group([a, b, c]), sure, .. } = self.filter(&split, halved);
        ([faces.code(), a, b, c], sure)
    }

    /// A point on an earlier face's seam is left in doubt.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_group<S: Simd>(&self, [face, k @ ..]: [f32x8<S>; 4]) -> (u64x8<S>, u64) {
        let (faces, k) = (Faces::from_code(face), each_axis!(i => k[i].to_int::<i32x8<S>>()));
        let odd = (k[2] & 1).simd_eq(1);
        let sides = self.lane_sides(faces, odd);
        let owned = each_axis!(i => k[i].abs().simd_lt(sides[i]));
        let [a, b, c] = each_axis!(i => (k[i] + sides[i]) >> 1);
        let rows = c * sides[1] + b;
        let indices = if self.is_narrow() {
            zero_extend(rows * sides[0] + a + pick(faces, self.lane_starts(odd)).cast_signed())
        } else {
            let blocks = (face.to_int::<i32x8<S>>() | k[2] << 2).to_array();
            let starts = blocks.map(|block| self.starts.as_flattened()[block as usize & 7]);
            zero_extend(rows) * zero_extend(sides[0])
                + zero_extend(a)
                + u64x8::load_array(face.simd, starts)
        };
        (indices, (owned[0] & owned[1] & owned[2]).to_bitmask())
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f32x8<S>; 4]> {
        if self.is_narrow() {
            let (faces, k) = self.triples_at(low_words(indices).cast_unsigned());
            let [a, b, c] = each_axis!(i => k[i].to_float());
            return all_below(indices, self.len).then_some([faces.code(), a, b, c]);
        }
        let mut columns = [[0; LANES]; 4];
        for lane in 0..LANES {
            let (face, [a, b, c]) = self.triple_at(indices[lane])?;
            for (column, code) in columns.iter_mut().zip([a, b, c, face as i64]) {
                column[lane] = code as i32;
            }
        }
        let [a, b, c] = each_axis!(i => i32x8::load_array(indices.simd, columns[i]).to_float());
        Some([i32x8::load_array(indices.simd, columns[3]).to_float(), a, b, c])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize_group<S: Simd>(&self, [face, k @ ..]: [f32x8<S>; 4]) -> Option<[f32x8<S>; 4]> {
        let [w, others @ ..] = self.unit(each_axis!(i => widen(k[i])));
        Some(Faces::from_code(face).join(narrow(w), each_axis!(i => narrow(others[i]))))
    }
}
