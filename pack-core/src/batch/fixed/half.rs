//! `half` on eight f32 values at once, to and from the bits on the wire.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, u32x8};

use crate::codec::half::{LARGEST, LAST_CODE, SMALLEST_NORMAL_CODE, SUBNORMAL_STEPS};
use crate::simd::round;

const DROPPED_BITS: u32 = 23 - 10;
const EXPONENT_SHIFT: u32 = (127 - 15) << 10;
const SIGN: u32 = 1 << 15;

/// Clears `valid` if a value has no code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn quantize<S: Simd>(values: f32x8<S>, strict: bool, valid: &mut bool) -> u32x8<S> {
    let size = values.abs().min(LARGEST as f32);
    *valid &= values.abs().simd_le(if strict { LARGEST as f32 } else { f32::INFINITY }).all_true();
    let (bits, steps) = (size.to_bits(), size * SUBNORMAL_STEPS as f32);
    let nudge = (bits >> DROPPED_BITS & 1) + ((1 << (DROPPED_BITS - 1)) - 1);
    let normal = ((bits + nudge) >> DROPPED_BITS) - EXPONENT_SHIFT;
    let magnitude = steps.simd_lt(SMALLEST_NORMAL_CODE as f32).select(round(steps), normal);
    magnitude | values.to_bits() >> 16 & SIGN
}

/// Clears `valid` if some bits stand for no value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dequantize<S: Simd>(bits: u32x8<S>, valid: &mut bool) -> u32x8<S> {
    let magnitude = (bits & (SIGN - 1)).cast_signed();
    *valid &= magnitude.simd_le(LAST_CODE as i32).all_true();
    let subnormal = magnitude.to_float::<f32x8<S>>() * (1.0 / SUBNORMAL_STEPS) as f32;
    let normal = (magnitude.cast_unsigned() + EXPONENT_SHIFT) << DROPPED_BITS;
    let size = magnitude.simd_lt(SMALLEST_NORMAL_CODE as i32).select(subnormal.to_bits(), normal);
    size | (bits & SIGN) << 16
}
