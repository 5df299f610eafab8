//! IEEE binary16. Codes rise with the value, so that a small move is a small difference: a
//! positive value's code is its bits, and a negative one's is `−1 −` the bits of its magnitude.

use core::hint::select_unpredictable;

use super::grid::round_f64;

pub(crate) const LARGEST: f64 = 65_504.0;
pub(crate) const LAST_CODE: i64 = 0x7bff;
/// Half the spacing just below [`LARGEST`].
pub(super) const MAX_ERROR: f64 = 16.0;

pub(crate) const SUBNORMAL_STEPS: f64 = (1 << 24) as f64;
pub(crate) const SMALLEST_NORMAL_CODE: i64 = 0x400;
const DROPPED_BITS: u32 = 52 - 10;
const EXPONENT_SHIFT: i64 = (1023 - 15) << 10;

/// Rounds once, ties to even. Zeros are common, so neither they nor the sign take a branch.
#[inline]
pub(super) fn quantize(value: f64) -> i64 {
    let size = if value.abs() < LARGEST { value.abs() } else { LARGEST };
    let bits = size.to_bits();
    let nudge = (1 << (DROPPED_BITS - 1)) - 1 + (bits >> DROPPED_BITS & 1);
    let magnitude = select_unpredictable(
        size < SMALLEST_NORMAL_CODE as f64 / SUBNORMAL_STEPS,
        round_f64(size * SUBNORMAL_STEPS),
        ((bits + nudge) >> DROPPED_BITS) as i64 - EXPONENT_SHIFT,
    );
    magnitude ^ value.to_bits() as i64 >> 63
}

#[inline]
pub(super) fn dequantize(code: i64) -> f64 {
    let magnitude = code ^ code >> 63;
    let size = select_unpredictable(
        magnitude < SMALLEST_NORMAL_CODE,
        (magnitude as f64 / SUBNORMAL_STEPS).to_bits(),
        (magnitude.wrapping_add(EXPONENT_SHIFT) as u64) << DROPPED_BITS,
    );
    f64::from_bits(size | code as u64 & 1 << 63)
}
