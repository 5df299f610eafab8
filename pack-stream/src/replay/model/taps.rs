//! The eight taps of a linear filter: its inputs, or their weights.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8};

/// Inputs are clamped to this, so that eight products with any weights sum in 32 bits.
const MAX_INPUT: i64 = 8191;

/// Every CPU of the target has this, so no operation checks for it.
const LEVEL: Level = Level::baseline();

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Taps([i16; 8]);

impl Taps {
    #[inline(always)]
    pub const fn new(taps: [i16; 8]) -> Self {
        Self(taps)
    }

    /// Makes any number an input.
    #[inline(always)]
    pub fn clamp(input: i64) -> i16 {
        input.clamp(-MAX_INPUT, MAX_INPUT) as i16
    }

    #[inline(always)]
    pub fn last(self) -> i64 {
        self.0[7].into()
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(dispatch!(LEVEL, simd => self.load(simd).saturating_add(other.load(simd)).into()))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i32 {
        dispatch!(LEVEL, simd => self.load(simd).pairwise_dot_product(other.load(simd)).reduce_sum())
    }

    /// Adds `inputs` times `step` 65,536ths, rounded to the nearest.
    #[inline(always)]
    pub fn add_scaled(&mut self, inputs: Self, step: i32) {
        let step = step.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        *self = self.plus(Self(dispatch!(LEVEL, simd => {
            let (low, high) = inputs.load(simd).widening_mul(i16x8::splat(simd, step));
            ((low + 0x8000) >> 16).saturating_narrow((high + 0x8000) >> 16).into()
        })));
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S) -> i16x8<S> {
        self.0.simd_into(simd)
    }
}
