//! Evenly spaced floats. The arithmetic here is part of the wire format.

use super::{Domain, FloatWidth};
use crate::diagnostic::{InvalidCodec, Number, attempt, refuse};
use Number::{Float, Text, Uint};

/// Adding 1.5 × 2^23 leaves no room for a fraction, so the sum is rounded, ties to even, and its
/// low bits hold the integer. That is several times faster than a cast, and works in `core`.
pub(crate) const ROUNDER_F32: f32 = 12_582_912.0;
pub(crate) const ROUNDER_F64: f64 = 6_755_399_441_055_744.0;

/// f32 arithmetic is used only where a step spans this many f32 spacings.
const SINGLE_MARGIN: f64 = 128.0;

/// For `|value| < 2^22`.
#[inline]
pub(super) const fn round_f32(value: f32) -> i64 {
    (value + ROUNDER_F32).to_bits().wrapping_sub(ROUNDER_F32.to_bits()) as i32 as i64
}

/// For `|value| < 2^51`.
#[inline]
pub(super) const fn round_f64(value: f64) -> i64 {
    (value + ROUNDER_F64).to_bits().wrapping_sub(ROUNDER_F64.to_bits()) as i64
}

/// The inverse of [`round_f32`]. Side by side, several of these become one vector operation.
#[inline]
const fn unround_f32(code: i64) -> f32 {
    f32::from_bits(ROUNDER_F32.to_bits().wrapping_add(code as u32)) - ROUNDER_F32
}

#[inline]
const fn unround_f64(code: i64) -> f64 {
    code as f64
}

/// Where a grid's codes count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridKind {
    /// From `min`.
    Uniform,
    /// From zero.
    Centred,
    /// From `min`, round a circle.
    Wrap,
}

/// The constants of a grid. If `single`, they are exact f32 values and the arithmetic is f32.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Grid {
    pub kind: GridKind,
    pub single: bool,
    pub min: f64,
    pub max: f64,
    /// Steps a unit.
    pub scale: f64,
    pub step: f64,
    pub codes: Domain,
    /// The last code lands past `max`, so decoding must cut it off.
    pub overshoots: bool,
    /// The true bound for a value in range.
    pub max_error: f64,
}

macro_rules! arithmetic {
    ($float:ident, $quantize:ident, $dequantize:ident, $round:ident, $unround:ident) => {
        /// The nearest code, and whether the value has one.
        #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
        pub(super) fn $quantize(&self, value: $float, strict: bool) -> (i64, bool) {
            let (min, max, scale) = (self.min as $float, self.max as $float, self.scale as $float);
            if let GridKind::Wrap = self.kind {
                // One comparison rules out NaN and infinity too.
                let (value, valid) = if value.abs() <= self.near() as $float {
                    (value, true)
                } else {
                    (self.reduce(value.into()) as $float, value.is_finite())
                };
                return ($round((value - min) * scale) & self.codes.span as i64, valid);
            }
            // Unlike `clamp`, each of these is one instruction.
            let raised = if value > min { value } else { min };
            let clamped = if raised < max { raised } else { max };
            let offset = if let GridKind::Uniform = self.kind { clamped - min } else { clamped };
            ($round(offset * scale), if strict { clamped == value } else { !value.is_nan() })
        }

        #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
        pub(super) fn $dequantize(&self, code: i64) -> $float {
            let (min, max) = (self.min as $float, self.max as $float);
            let offset = $unround(code) * self.step as $float;
            match self.kind {
                GridKind::Uniform if self.overshoots => {
                    if offset + min < max {
                        offset + min
                    } else {
                        max
                    }
                }
                GridKind::Uniform | GridKind::Wrap => offset + min,
                GridKind::Centred if code == self.codes.min => min,
                GridKind::Centred if code == self.codes.max() => max,
                GridKind::Centred => offset,
            }
        }
    };
}

impl Grid {
    arithmetic!(f32, quantize_f32, dequantize_f32, round_f32, unround_f32);
    arithmetic!(f64, quantize_f64, dequantize_f64, round_f64, unround_f64);

    /// Angles up to this size skip the slow remainder.
    #[inline]
    pub(crate) const fn near(&self) -> f64 {
        2.0 * magnitude(self.min, self.max)
    }

    #[cold]
    fn reduce(&self, angle: f64) -> f64 {
        angle % (self.max - self.min)
    }

    /// A grid that divides its range by a number of bits.
    pub(super) const fn with_bits(
        kind: GridKind,
        width: FloatWidth,
        bits: u32,
        min: f64,
        max: f64,
    ) -> Result<Self, InvalidCodec> {
        let (min, max) = attempt!(checked_range(width, min, max));
        let fewest = if matches!(kind, GridKind::Centred) { 2 } else { 1 };
        if bits < fewest || bits > width.bits() {
            refuse!(
                "bits = {}, but this codec on {} takes {} to {} bits; use a number in that range",
                Uint(bits as u64),
                Text(name(width)),
                Uint(fewest as u64),
                Uint(width.bits() as u64),
            );
        }
        if matches!(kind, GridKind::Centred) && min != -max {
            refuse!(
                "`exact_zero` needs min = -max, but they are {} and {}; \
                 make the range symmetric, or use `step`",
                Float(min),
                Float(max),
            );
        }
        let mut usable = bits;
        while usable > 0 && !resolves(width, (max - min) / steps(kind, usable), min, max) {
            usable -= 1;
        }
        if usable < bits {
            refuse!(
                "bits = {} is more precision than {} has near {}; \
                 use at most {} bits, a range nearer zero, or a wider float",
                Uint(bits as u64),
                Text(name(width)),
                Float(magnitude(min, max)),
                Uint(usable as u64),
            );
        }
        let (steps, last) = (steps(kind, bits), (1 << bits) - 1);
        let codes = match kind {
            GridKind::Centred => Domain::between(-(last / 2), last / 2),
            _ => Domain::between(0, last),
        };
        Self::finish(kind, width, (min, max), (max - min) / steps, steps / (max - min), codes)
    }

    /// The multiples of `step`.
    pub(super) const fn with_step(
        width: FloatWidth,
        step: f64,
        min: f64,
        max: f64,
    ) -> Result<Self, InvalidCodec> {
        attempt!(check_positive("step", step));
        let (min, max) = attempt!(checked_range(width, min, max));
        if !resolves(width, step, min, max) {
            refuse!(
                "step = {} is more precision than {} has near {}; \
                 use a step over {}, a range nearer zero, or a wider float",
                Float(step),
                Text(name(width)),
                Float(magnitude(min, max)),
                Float(finest_step(width, min, max)),
            );
        }
        let first = attempt!(multiple("min", min, step));
        let last = attempt!(multiple("max", max, step));
        if first == last {
            refuse!("step = {} is wider than the range; use a smaller step", Float(step));
        }
        let codes = Domain::between(first, last);
        Self::finish(GridKind::Centred, width, (min, max), step, 1.0 / step, codes)
    }

    const fn finish(
        kind: GridKind,
        width: FloatWidth,
        (min, max): (f64, f64),
        exact_step: f64,
        exact_scale: f64,
        codes: Domain,
    ) -> Result<Self, InvalidCodec> {
        let size = magnitude(min, max);
        if !exact_scale.is_normal() || !exact_step.is_normal() || size > f64::MAX / 4.0 {
            refuse!("the range {}..{} is too extreme for f64; rescale it", Float(min), Float(max));
        }
        let single = matches!(width, FloatWidth::F32)
            && exact_step >= SINGLE_MARGIN * width.spacing(size)
            && size <= (1u128 << 100) as f64
            && exact_step >= 1.0 / (1u128 << 100) as f64;
        let math = if single { FloatWidth::F32 } else { FloatWidth::F64 };
        let (scale, mut step) = (math.round(exact_scale), math.round(exact_step));
        let last = codes.max() as f64;
        // Rounding must not leave the last code short of `max`; decoding cuts off any excess.
        while matches!(kind, GridKind::Uniform) && math.round(math.round(last * step) + min) < max {
            step = if single { (step as f32).next_up() as f64 } else { step.next_up() };
        }

        let (reach, slack) = match kind {
            GridKind::Centred => {
                let low = (codes.min as f64 * exact_step - min).abs();
                (size, low.max((last * exact_step - max).abs()))
            }
            // One rounding as `min` is subtracted, and one as it is added back.
            _ => (max - min, (math.spacing(max - min) + math.spacing(size)) / 2.0),
        };
        let count = reach / exact_step;
        let constants =
            reach * (scale * exact_step - 1.0).abs() + count * (step - exact_step).abs();
        let products = (math.spacing(count + 1.0) * exact_step + math.spacing(reach)) / 2.0;
        // f64 can't measure its own rounding of the constants, so that is allowed for outright.
        let rest =
            if single { 0.0 } else { width.spacing(size) / 2.0 + 2.0 * f64::EPSILON * reach };
        let max_error = exact_step / 2.0 + slack + constants + products + rest;
        let overshoots = math.round(math.round(last * step) + min) > max;
        Ok(Self { kind, single, min, max, scale, step, codes, overshoots, max_error })
    }
}

pub(super) const fn check_positive(key: &'static str, value: f64) -> Result<(), InvalidCodec> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    refuse!(
        "{} = {}, but it must be positive and finite; use one like 0.01",
        Text(key),
        Float(value)
    )
}

/// The ends as the field's own type holds them, so that they come back exactly.
const fn checked_range(width: FloatWidth, min: f64, max: f64) -> Result<(f64, f64), InvalidCodec> {
    // Adding zero turns −0 into 0.
    let (low, high) = (width.round(min) + 0.0, width.round(max) + 0.0);
    if !low.is_finite() || !high.is_finite() {
        refuse!(
            "the range {}..{} does not fit in {}; use finite ends within ±{}",
            Float(min),
            Float(max),
            Text(name(width)),
            Float(width.largest()),
        );
    }
    if low >= high {
        refuse!("min = {} is not below max = {}; lower min or raise max", Float(min), Float(max));
    }
    Ok((low, high))
}

const fn multiple(key: &'static str, end: f64, step: f64) -> Result<i64, InvalidCodec> {
    let count = round_f64(end / step);
    let nearest = count as f64 * step;
    if (nearest - end).abs() > (end.abs() * 1e-6).min(step / 4.0) {
        refuse!(
            "{} = {} is not a multiple of step = {}; the nearest multiple is {}",
            Text(key),
            Float(end),
            Float(step),
            Float(nearest),
        );
    }
    Ok(count)
}

const fn steps(kind: GridKind, bits: u32) -> f64 {
    let codes = (1u128 << bits) as f64;
    match kind {
        GridKind::Uniform => codes - 1.0,
        GridKind::Centred => codes - 2.0,
        GridKind::Wrap => codes,
    }
}

const fn resolves(width: FloatWidth, step: f64, min: f64, max: f64) -> bool {
    step > finest_step(width, min, max)
}

/// Below this, two codes could share a value, or a snapped value could move again. An f64 has no
/// wider type to do its arithmetic in, so it needs room for the rounding of that too.
const fn finest_step(width: FloatWidth, min: f64, max: f64) -> f64 {
    let size = magnitude(min, max);
    match width {
        FloatWidth::F32 => width.spacing(size),
        FloatWidth::F64 => {
            7.5 * f64::EPSILON * max.midpoint(-min) * 2.0 + 7.5 * f64::EPSILON * size
        }
    }
}

#[inline]
const fn magnitude(min: f64, max: f64) -> f64 {
    min.abs().max(max.abs())
}

const fn name(width: FloatWidth) -> &'static str {
    super::Primitive::Float(width).name()
}
