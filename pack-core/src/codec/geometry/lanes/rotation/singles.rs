//! `rotation` on one value.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f64x4};

use super::{FILTERED_N, Nearest};
use crate::codec::geometry::exact::Exact;
use crate::codec::geometry::lanes::components::Components;
use crate::codec::geometry::lanes::face::{join_one, others_of_one, split_one};
use crate::codec::geometry::lanes::singles::Singles;
use crate::codec::geometry::lanes::vectors::{FLOAT_INDICES, narrow_one, to_integers, widen_one};
use crate::codec::geometry::math::sqrt;
use crate::codec::geometry::rotation::{Tesseract, codes, triple};

/// How far a coordinate's magnitude stays below n, in the even blocks and then all odd ones.
const INSETS: [[f32; 4]; 5] = [
    [0.0; 4],
    [2.0, 0.0, 0.0, 0.0],
    [2.0, 2.0, 0.0, 0.0],
    [2.0, 2.0, 2.0, 0.0],
    [1.0, 1.0, 1.0, 0.0],
];

impl Tesseract {
    /// The face, the parity and the triple, if they are sure.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn filter_one<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<(usize, usize, [i64; 3])> {
        if self.n > FILTERED_N {
            return None;
        }
        let (face, split) = split_one(simd, value);
        // Dividing all four components spares the division a wait for the face.
        let halved = self.halved(f32x4::load_array_ref(simd, value).abs(), split.largest);
        let Nearest { triple: k, side, sure } = self.filter(&split, others_of_one(face, halved));
        // Half an even block's inset admits the odd points, and leaves earlier faces their seams.
        let reach = f32x4::load_array_ref(simd, &INSETS[face]).mul_add(-0.5, self.n as f32);
        let odd = usize::from(side[0].is_sign_positive());
        (sure & reach.all_at_least(k.abs()) != 0).then_some((face, odd, to_integers(k)))
    }

    /// The fourth lane must be n, the face's own coordinate, which unwarps to exactly 1.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_of_point<S: Simd>(&self, face: usize, point: f64x4<S>) -> [f32; 4] {
        let parts = self.unwarp(point);
        let squares = parts * parts;
        let scale = sqrt(1.0 / (1.0 + squares[0] + squares[1] + squares[2]));
        join_one(face, narrow_one(parts * scale))
    }
}

impl Singles for Tesseract {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]> {
        match self.filter_one(simd, value) {
            Some((face, _, k)) => Some(codes(face, k)),
            None => Exact::codes_of(self, value),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_of<S: Simd>(&self, simd: S, codes: &[i64; 4]) -> [f32; 4] {
        self.value_of_point(codes[0] as usize, widen_one(simd, triple(*codes), self.n as f64))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64> {
        match self.filter_one(simd, value) {
            Some((face, odd, k)) => Some(self.index_in_block(face, odd, k)),
            None => Exact::index_of(self, value),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]> {
        if self.len > FLOAT_INDICES {
            let (face, k) = self.triple_at(index)?;
            return Some(self.value_of_point(face, widen_one(simd, k, self.n as f64)));
        }
        let (face, odd, within) = self.block_at(index)?;
        let block = (face | odd << 2).min(4);
        let [per_row, per_plane] = self.reciprocals[block];
        // Adding a half keeps each quotient further from any integer than rounding can move it.
        let divisors = f64x4::load_array(simd, [1.0, 0.0, per_row, per_plane]);
        let quotients = (divisors * (within as i64 as f64 + 0.5)).floor();
        let [points, zero, rows, planes] = quotients.to_array();
        let (whole, carried) = ([points, rows, planes, zero], [rows, planes, zero, zero]);
        let insets = f32x4::load_array_ref(simd, &INSETS[block]);
        // The fourth digit is zero, so a reach of −n gives the face's coordinate.
        let signs = f64x4::load_array(simd, [1.0, 1.0, 1.0, -1.0]);
        let reach = signs * self.n as f64 - insets.combine(insets).widen().0;
        let carried = f64x4::load_array(simd, carried);
        let point = carried
            .mul_add(reach.mul_add(-2.0, -2.0), f64x4::load_array(simd, whole).mul_sub(2.0, reach));
        Some(self.value_of_point(face, point))
    }
}
