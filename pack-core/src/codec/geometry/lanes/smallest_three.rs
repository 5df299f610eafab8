//! `smallest_three` in lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x4, i32x8, mask64x4, u64x4, u64x8};

use super::components::{Components, Group, ROUNDOFF};
use super::face::{Faces, Split, join_one, split_one};
use super::groups::Groups;
use super::singles::Singles;
use super::vectors::{
    ALL, all_below, low_words, narrow, narrow_one, to_integers, widen, widen_one, zero_extend,
};
use crate::codec::geometry::exact::Exact;
use crate::codec::geometry::math::{ROUNDER, Real, dot, each_axis, sqrt};
use crate::codec::geometry::smallest_three::{CLEAR_LEAD, OVERLAP, SmallestThree};

/// Wider components than this leave the filter in doubt too often.
const FILTERED_BITS: u32 = 16;

impl SmallestThree {
    /// The codes beside the face, and a bit for each value whose codes are sure.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn filter<C: Components>(&self, q: &Split<C>) -> (C, u64) {
        let scale = q.norm.constant(self.steps_per_unit as f32) / q.norm.root();
        let place = q.others * scale.with_sign_of(q.pivot);
        let (codes, size) = (place.nearest_integer(), place.magnitude());
        // A place is off by at most 5.5 roundoffs: 1.5 from the norm, and one each from the root,
        // the constant, the division and the product.
        let reach = size.times_plus(size.constant(8.0 * ROUNDOFF), (place - codes).magnitude());
        let rival = q.largest.times_plus(scale, scale.constant(-self.lead()));
        let room = (reach.constant(0.5) - reach).at_most(rival - size);
        (codes, room.all_at_least(room.constant(0.0)) & q.is_moderate())
    }

    /// A lead, in steps, with which the search near a tie is sure to keep the face. It includes a
    /// tenth of a step for the filter's error.
    ///
    /// If the face's component is t, rounding adds at most 3t to the remainder of a face that is l
    /// behind. That face has no point unless (t − l)² + 3t ≥ (t − 3.5)², which fails for l ≥ 5.4
    /// and t ≥ 21.5. Nor can it hold the first face's point, whose lead is still over l − 2.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn lead(&self) -> f32 {
        if self.top >= 31 { 5.5 } else { CLEAR_LEAD as f32 + 0.1 }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn filter_one<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]> {
        if !self.encodes_groups() {
            return None;
        }
        let (face, split) = split_one(simd, value);
        let (codes, sure) = self.filter(&split);
        let [a, b, c] = to_integers(codes);
        (sure != 0).then_some([face as i64, a, b, c])
    }

    /// The value of codes whose remainder is known.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_of_parts<S: Simd>(&self, face: usize, k: f64x4<S>, remainder: f64) -> [f32; 4] {
        let on_face = k.constant(sqrt(remainder / self.squared_length));
        let fourth = mask64x4::from_bitmask(k.simd, 0b1000);
        // Selecting last would let the compiler multiply whatever a register held in the fourth
        // lane, which is slow if that is a denormal.
        let factors = f64x4::load_array(k.simd, [self.step, self.step, self.step, 1.0]);
        join_one(face, narrow_one(fourth.select(on_face, k) * factors))
    }
}

impl Singles for SmallestThree {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]> {
        self.filter_one(simd, value).or_else(|| Exact::codes_of(self, value))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_of<S: Simd>(&self, simd: S, codes: &[i64; 4]) -> [f32; 4] {
        let [face, others @ ..] = *codes;
        self.value_of_parts(
            face as usize,
            widen_one(simd, others, 0.0),
            self.remainder(*codes) as f64,
        )
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64> {
        match self.filter_one(simd, value) {
            Some(codes) => Some(self.index(codes)),
            None => Exact::index_of(self, value),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]> {
        let (bits, top) = (u64::from(self.component_bits), self.top as u64);
        let shifts = u64x4::load_array(simd, [0, bits, 2 * bits, 0]);
        let fields = (u64x4::splat(simd, index >> 2) >> shifts) & (2 * top + 1);
        let k = f64x4::from_bits(fields + (ROUNDER.to_bits() - top)) - ROUNDER;
        let squares = k * k;
        let remainder = (self.squared_length - squares[2]) - (squares[0] + squares[1]);
        let least = (k.abs() - OVERLAP as f64).max(1.0);
        let within = (least * least).simd_le(remainder) & !fields.simd_eq(2 * top + 1);
        if index >> 2 >> (3 * bits) != 0 || !within.all_true() {
            return None;
        }
        Some(self.value_of_parts(index as usize, k, remainder))
    }
}

impl Groups for SmallestThree {
    type Code<S: Simd> = f32x8<S>;

    fn encodes_groups(&self) -> bool {
        self.component_bits <= FILTERED_BITS
    }

    fn decodes_groups(&self) -> bool {
        true
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_group<S: Simd>(&self, values: [f32x8<S>; 4]) -> ([f32x8<S>; 4], u64) {
        let (faces, split) = Faces::split(values);
        let (Group([a, b, c]), sure) = self.filter(&split);
        ([faces.code(), a, b, c], sure)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_group<S: Simd>(&self, [face, k @ ..]: [f32x8<S>; 4]) -> (u64x8<S>, u64) {
        let bits = self.component_bits;
        let [a, b, c] = each_axis!(i => k[i].to_int::<i32x8<S>>() + self.top as i32);
        let (low, high) = (a << 2 | face.to_int::<i32x8<S>>(), c << bits | b);
        (zero_extend(high) << (2 + bits) | zero_extend(low), ALL)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f32x8<S>; 4]> {
        let (bits, top) = (self.component_bits, self.top as i32);
        let low = low_words(indices);
        let fields = if bits <= 10 {
            each_axis!(i => low >> (2 + i as u32 * bits))
        } else {
            [low >> 2, low_words(indices >> (2 + bits)), low_words(indices >> (2 + 2 * bits))]
        };
        let [a, b, c] = each_axis!(i => ((fields[i] & (2 * top + 1)) - top).to_float());
        all_below(indices, 4 << (3 * bits)).then_some([(low & 3).to_float(), a, b, c])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize_group<S: Simd>(
        &self,
        [face, codes @ ..]: [f32x8<S>; 4],
    ) -> Option<[f32x8<S>; 4]> {
        let largest = codes[0].abs().max(codes[1].abs()).max(codes[2].abs());
        let least = widen((largest - OVERLAP as f32).max(1.0));
        let k = each_axis!(i => widen(codes[i]));
        let remainder = least.constant(self.squared_length) - dot(k, k);
        let valid = largest.simd_le(self.top as f32).all_true()
            & remainder.simd_ge(least * least).all_true();
        let on_face = narrow((remainder / self.squared_length).sqrt());
        let others = each_axis!(i => narrow(k[i] * self.step));
        valid.then_some(Faces::from_code(face).join(on_face, others))
    }
}
