//! The message between the two sides.

use half::f16;

use crate::diagnostic::Number;
use crate::{Cause, Result};

const STEPS_PER_METRE: f32 = 1024.0;
/// Offsets stay below 2 m, in steps.
const FOLD: u32 = 2048;
/// Any more would round to 2³¹ as an f32, which [`snap`] refuses.
const LAST_STEP: i32 = i32::MAX - 64;
pub(super) const SEQUENCE_BITS: u32 = 20;
pub(super) const AGE_BITS: u32 = 5;

/// A position in steps.
pub(super) type Point = [i32; 3];

pub(super) fn snap(position: [f32; 3]) -> Result<Point> {
    let mut point = [0; 3];
    for (steps, metres) in point.iter_mut().zip(position) {
        if !metres.is_finite() {
            return Err(Cause::NotFinite.into());
        }
        let nearest = libm::rintf(metres * STEPS_PER_METRE) as i64;
        *steps = i32::try_from(nearest)
            .map_err(|_| Cause::out_of_range(Number::Float(metres.into())))?;
    }
    Ok(point)
}

pub(super) fn metres(point: Point) -> [f32; 3] {
    point.map(|steps| steps as f32 / STEPS_PER_METRE)
}

/// What a [`HalfPositionSender`](super::HalfPositionSender) has to say. It is
/// [`Pack`](crate::Pack), to put in a packet.
///
/// An offset takes 6 bytes, or 9 for unreliable delivery. A full update adds about 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HalfPositionUpdate {
    /// Only under unreliable delivery.
    pub(super) stamp: Option<Stamp>,
    pub(super) base: Base,
    pub(super) offset: Offset,
}

impl HalfPositionUpdate {
    /// Whether it holds the base in full, and so needs no update before it.
    pub fn is_full(&self) -> bool {
        matches!(self.base, Base::Full(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub sequence: u32,
    /// How many updates ago the base last moved, or fewer.
    pub age: u32,
}

/// What an offset counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Kept,
    /// The last offset is folded into the base.
    Folded,
    Full(Point),
}

/// Three half floats below 2, each without the top bit of its exponent, which is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Offset(pub [u16; 3]);

const SIGN: u16 = 1 << 15;
const PACKED_SIGN: u16 = 1 << 14;

impl Offset {
    /// `None` if an axis is 2 m or more from `base`.
    pub fn between(base: Point, point: Point) -> Option<Self> {
        let mut halves = [0; 3];
        for ((half, base), point) in halves.iter_mut().zip(base).zip(point) {
            let steps = point.checked_sub(base).filter(|steps| steps.unsigned_abs() < FOLD)?;
            let bits = f16::from_f32(steps as f32 / STEPS_PER_METRE).to_bits();
            *half = bits & !SIGN | (bits & SIGN) >> 1;
        }
        Some(Self(halves))
    }

    /// Fails on an offset that no sender makes: one off the grid, or leading out of range.
    pub fn added_to(self, mut point: Point) -> Result<Point> {
        for (steps, half) in point.iter_mut().zip(self.0) {
            let offset = f16::from_bits(half & !PACKED_SIGN | (half & PACKED_SIGN) << 1).to_f32()
                * STEPS_PER_METRE;
            let on_grid = offset as i32 as f32 == offset;
            let sum = steps.checked_add(offset as i32);
            *steps = sum.filter(|&sum| on_grid && sum <= LAST_STEP).ok_or(Cause::InvalidCode)?;
        }
        Ok(point)
    }
}
