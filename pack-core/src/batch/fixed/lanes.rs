//! The scalar codecs on eight values at once. Each operation mirrors one in `codec`.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x8, i32x8, u32x8};

use super::half;
use super::image::Cells;
use super::plan::Slot;
use super::stream::{extract, insert};
use crate::bits::mask;
use crate::codec::{AXIS_STEPS, Grid, GridKind, Mapping};
use crate::codec::{ROUNDER_F64, Wire};
use crate::simd::round;

/// The bits of the slot's values. Clears `valid` if one has no code, or is an angle so far out that
/// it needs a remainder.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn quantize<S: Simd>(slot: &Slot, cells: &Cells<S>, valid: &mut bool) -> u32x8<S> {
    let (scalar, size) = (slot.scalar, slot.size());
    let (first, span) = (scalar.domain.min as u32, scalar.domain.span as u32);
    let words = extract(cells, slot.place, size.min(32) as usize, false);
    let singles = f32x8::from_bits(words);
    match &scalar.mapping {
        Mapping::Grid(grid) => {
            let codes = if grid.single {
                round(scale_f32(grid, scalar.strict, singles, valid))
            } else {
                let (low, high) = if size == 32 {
                    singles.widen()
                } else {
                    let (low, high) = words.interleave(cells[slot.place / 32 + 1]);
                    (low.bitcast(), high.bitcast())
                };
                let scaled = scale_f64(grid, scalar.strict, low.combine(high), valid);
                let (low, high) = (scaled + ROUNDER_F64).to_bits().split();
                low.narrow(high)
            };
            if grid.kind == GridKind::Wrap { codes & span } else { codes - first }
        }
        Mapping::Axis => {
            let clamped = singles.max(-1.0).min(1.0);
            *valid &= singles.simd_eq(if scalar.strict { clamped } else { singles }).all_true();
            round(clamped * AXIS_STEPS) & 0xff
        }
        Mapping::Half => half::quantize(singles, scalar.strict, valid),
        _ => {
            let values =
                if scalar.primitive.is_signed() { sign_extend(words, size) } else { words };
            let offsets = values - first;
            if u64::from(span) != mask(scalar.primitive.bits()) {
                *valid &= offsets.simd_le(span).all_true();
            }
            if scalar.wire == Wire::Signed { values & span } else { offsets }
        }
    }
}

/// Adds the values of the bits to `cells`. Clears `valid` if some stand for none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dequantize<S: Simd>(
    slot: &Slot,
    bits: u32x8<S>,
    cells: &mut Cells<S>,
    valid: &mut bool,
) {
    let (scalar, size) = (slot.scalar, slot.size());
    let (first, span, width) = (scalar.domain.min, scalar.domain.span as u32, scalar.domain.bits());
    if scalar.wire == Wire::SignMagnitude {
        return insert(cells, slot.place, 32, half::dequantize(bits, valid));
    }
    let codes =
        if scalar.wire == Wire::Signed { sign_extend(bits, width) } else { bits + first as u32 };
    if u64::from(span) != mask(width) {
        *valid &= (codes - first as u32).simd_le(span).all_true();
    }
    let words = match &scalar.mapping {
        Mapping::Grid(grid) if grid.single => {
            value_f32(grid, codes.cast_signed().to_float(), grid.step as f32).to_bits()
        }
        Mapping::Grid(grid) => {
            // The inverse of rounding by addition, since AVX2 can't convert wide integers.
            let (low, high) = bits.widen();
            let biased = f64x8::from_bits(low.combine(high) | ROUNDER_F64.to_bits());
            let (low, high) =
                value_f64(grid, biased - (ROUNDER_F64 - first as f64), grid.step).split();
            if size == 32 {
                low.narrow(high).to_bits()
            } else {
                let (low, high) =
                    low.bitcast::<u32x8<S>>().deinterleave(high.bitcast::<u32x8<S>>());
                cells[slot.place / 32 + 1] = high;
                low
            }
        }
        Mapping::Axis => (codes.cast_signed().to_float::<f32x8<S>>() / AXIS_STEPS).to_bits(),
        _ => codes & mask(size) as u32,
    };
    insert(cells, slot.place, size.min(32) as usize, words);
}

/// Each code's distance from the first, with no clamping. A value that would need it, or that has
/// no code, lies outside the domain.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn unchecked_offsets<S: Simd>(slot: &Slot, cells: &Cells<S>) -> i32x8<S> {
    let words = extract(cells, slot.place, slot.size() as usize, false);
    let codes = match &slot.scalar.mapping {
        Mapping::Grid(grid) => {
            let origin = if grid.kind == GridKind::Uniform { grid.min as f32 } else { 0.0 };
            round((f32x8::from_bits(words) - origin) * grid.scale as f32)
        }
        _ => words,
    };
    (codes - slot.scalar.domain.min as u32).cast_signed()
}

/// The values of codes that still lie `shifts` bits up. Scaling the step by a power of two is
/// exact.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dequantize_shifted<S: Simd>(
    slot: &Slot,
    words: u32x8<S>,
    shifts: u32x8<S>,
) -> u32x8<S> {
    let Mapping::Grid(grid) = &slot.scalar.mapping else { return words };
    let splat = |word| u32x8::splat(words.token(), word);
    let codes = words & splat(grid.codes.span as u32) << shifts;
    let steps = splat((grid.step as f32).to_bits()) - (shifts << (f32::MANTISSA_DIGITS - 1));
    value_f32(grid, codes.cast_signed().to_float(), f32x8::from_bits(steps)).to_bits()
}

macro_rules! arithmetic {
    ($float:ident, $vector:ident, $scale:ident, $value:ident) => {
        /// The codes before rounding.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $scale<S: Simd>(
            grid: &Grid,
            strict: bool,
            values: $vector<S>,
            valid: &mut bool,
        ) -> $vector<S> {
            let (min, max, scale) = (grid.min as $float, grid.max as $float, grid.scale as $float);
            if grid.kind == GridKind::Wrap {
                *valid &= values.abs().simd_le(grid.near() as $float).all_true();
                return (values - min) * scale;
            }
            let clamped = values.max(min).min(max);
            *valid &= values.simd_eq(if strict { clamped } else { values }).all_true();
            (if grid.kind == GridKind::Uniform { clamped - min } else { clamped }) * scale
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $value<S: Simd>(
            grid: &Grid,
            codes: $vector<S>,
            step: impl SimdInto<$vector<S>, S>,
        ) -> $vector<S> {
            let (min, max) = (grid.min as $float, grid.max as $float);
            let offsets = codes * step.simd_into(codes.token());
            match grid.kind {
                GridKind::Uniform if grid.overshoots => (offsets + min).min(max),
                GridKind::Uniform | GridKind::Wrap => offsets + min,
                GridKind::Centred => {
                    let [min, max] = [min, max].map(|end| $vector::splat(codes.token(), end));
                    let values = codes.simd_eq(grid.codes.min as $float).select(min, offsets);
                    codes.simd_eq(grid.codes.max() as $float).select(max, values)
                }
            }
        }
    };
}

arithmetic!(f32, f32x8, scale_f32, value_f32);
arithmetic!(f64, f64x8, scale_f64, value_f64);

#[cfg_attr(not(debug_assertions), inline(always))]
fn sign_extend<S: Simd>(values: u32x8<S>, bits: u32) -> u32x8<S> {
    ((values << (32 - bits)).cast_signed() >> (32 - bits)).cast_unsigned()
}
