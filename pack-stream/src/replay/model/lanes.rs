//! Eight inputs of a linear predictor, and their weights.

use wide::i16x8;

/// Inputs are cut to this, so that eight products with any weights sum in 32 bits.
const MAX_INPUT: i64 = 8191;

#[derive(Clone, Copy, Default)]
pub struct Lanes(i16x8);

impl Lanes {
    #[inline(always)]
    pub const fn new(lanes: [i16; 8]) -> Self {
        Self(i16x8::from_array(lanes))
    }

    /// Makes any number an input.
    #[inline(always)]
    pub fn cut(input: i64) -> i16 {
        input.clamp(-MAX_INPUT, MAX_INPUT) as i16
    }

    #[inline(always)]
    pub fn last(self) -> i64 {
        self.0.to_array()[7].into()
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i32 {
        self.0.dot(other.0).reduce_add()
    }

    /// Adds `inputs` times `step` 65,536ths, rounded to the nearest.
    #[inline(always)]
    pub fn nudge(&mut self, inputs: Self, step: i32) {
        let step = i16x8::splat(step.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        // The top bit of a product's low half says whether to round up.
        *self = self.plus(Self(i16x8::mul_keep_high(inputs.0, step) - ((inputs.0 * step) >> 15)));
    }
}
