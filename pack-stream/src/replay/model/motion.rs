//! Predicts a code's next change, and how wrong that will be.
//!
//! Two least-mean-squares filters do that. The first adds a weighted sum of its inputs to the last
//! change. The second scales the recent mean residual, to give the spread. Both learn their weights
//! from the residuals as they are coded, so a file stores none.

use pack_core::__private::entropy::Coder;

use super::fixed::{OCTAVE, ONE, POINT, amount_at, level_of};
use super::residual::{MAX_LEVEL, MIN_LEVEL, Prediction, Residuals};
use super::taps::Taps;

/// Larger changes are remembered as this, which keeps every sum below within 64 bits.
const MAX_CHANGE: i64 = 1 << 44;
/// Added to the usual residual before inputs are measured in it, since rounding alone errs
/// by this much.
const LEAST_UNIT: i64 = ONE / 4;
/// A change after this many times the usual wait starts a new movement.
const PAUSE: u64 = 4;
/// The first changes of a code have too little past to be predicted like the rest.
const WARMUP: u8 = 2;

/// The logarithm of a count plus one: the shift that makes a moving mean close to a true one.
const SLOWING: [u8; 16] = [0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4];

/// The recent past of one code of one entity.
pub struct Motion {
    /// The latest changes, newest first, each scaled to last `interval` ticks.
    changes: [i64; 5],
    /// Added to the field's weights, in 4,096ths.
    weights: Taps,
    /// The mean residual over about 16 changes, and the mean deviation over about 4.
    usual_residual: i64,
    mean_deviation: i32,
    tick: u64,
    /// Zero until two changes have given it.
    interval: u64,
    age: u8,
    /// How many of the latest changes were zero.
    pub rests: u8,
}

/// The part of the filters that all entities share, for one code of one field.
#[derive(Clone)]
pub struct SharedFilter {
    /// In 4,096ths.
    weights: Taps,
    /// In 8,192ths.
    spread_weights: Taps,
    /// The mean residual at each of the first changes.
    warmup_residuals: [i64; WARMUP as usize + 1],
    updates: u16,
    /// Of the entity that was coded last, which may be attached to the next, or pushed with it.
    acceleration: i64,
    deviation: i32,
}

/// What an entity's earlier codes in this frame tell of its later ones.
#[derive(Default)]
pub struct Siblings {
    /// The level of the last residual over the usual one, and a moving mean of that.
    deviation: i32,
    mean_deviation: i32,
    /// The last residual, scaled as an input.
    residual: i64,
    /// Sums for the share by which all residuals follow their velocities. That happens when a tick
    /// is not always the same length of time.
    overshoot: i64,
    speed: i64,
}

impl Siblings {
    /// Whether the last code's residual was over twice its usual one.
    pub fn deviates(&self) -> bool {
        self.deviation > OCTAVE
    }
}

impl Default for SharedFilter {
    fn default() -> Self {
        Self {
            // A velocity is noisy, so begin by smoothing it a little.
            weights: Taps::new([0, -1024, -512, 0, 0, 0, 0, 0]),
            spread_weights: Taps::new([3072, 1024, 1024, 1024, 0, 0, 0, 0]),
            warmup_residuals: [4 * ONE; _],
            updates: 0,
            acceleration: 0,
            deviation: 0,
        }
    }
}

/// One change to be coded.
pub struct Step {
    pub tick: u64,
    /// Ignored when decoding.
    pub change: i64,
    /// Both sides know that it is not zero.
    pub nonzero: bool,
}

impl Motion {
    pub fn new(tick: u64) -> Self {
        Self {
            changes: [0; _],
            weights: Taps::default(),
            usual_residual: 0,
            mean_deviation: 0,
            tick,
            interval: 0,
            age: 0,
            rests: 0,
        }
    }

    /// The latest change, in whole codes.
    pub fn velocity(&self) -> i64 {
        self.changes[0] >> POINT
    }

    /// Replaces the past by a steady movement.
    pub fn set_velocity(&mut self, change: i64) {
        self.changes = [amount(change); _];
    }

    /// Notes that the code stayed as it was while its leaf changed.
    pub fn rest(&mut self, tick: u64) {
        self.advance(tick);
        self.rests = self.rests.saturating_add(1);
    }

    /// Codes a change and learns from it.
    #[inline]
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        step: Step,
        shared: &mut SharedFilter,
        siblings: &mut Siblings,
        residuals: &mut Residuals,
    ) -> i64 {
        self.advance(step.tick);
        if let Some(&residual) = shared.warmup_residuals.get(usize::from(self.age)) {
            self.usual_residual = residual;
        }
        let usual = level_of(self.usual_residual);
        let spread_inputs = [
            self.mean_deviation,
            siblings.deviation,
            siblings.mean_deviation,
            shared.deviation,
            OCTAVE,
            0,
            0,
            0,
        ];
        let spread_inputs = Taps::new(spread_inputs.map(|hint| hint as i16));
        let spread =
            (usual + (spread_inputs.dot(shared.spread_weights) >> 13)).clamp(MIN_LEVEL, MAX_LEVEL);

        let inputs = self.inputs(usual, shared, siblings);
        let weights = self.weights.plus(shared.weights);
        let correction = i64::from(inputs.values.dot(weights) >> 6).clamp(-1 << 20, 1 << 20);
        let prediction =
            Prediction { change: self.changes[0] + (correction << inputs.shift >> 6), spread };

        let change = residuals.code(coder, prediction, step.change, step.nonzero);

        let residual = amount(change) - prediction.change;
        if self.age >= WARMUP {
            self.learn_inputs(&inputs, residual, shared);
            // A step down the gradient of the cost.
            let expected = amount_at(spread);
            let excess = (residual.abs().min(4 * expected) - expected) >> shift_at(spread);
            shared.spread_weights.add_scaled(spread_inputs, 20 * excess as i32);
            siblings.learn_timing(&inputs, weights.last(), residual);
        }
        let deviation =
            (level_of(residual.abs() - (residual.abs() >> 2) + (self.usual_residual >> 2)) - usual)
                .min(4 * OCTAVE);
        siblings.residual = (residual >> inputs.shift).clamp(-4 * inputs.unit, 4 * inputs.unit);
        siblings.mean_deviation += (deviation - siblings.mean_deviation) >> 2;
        self.mean_deviation += (deviation - self.mean_deviation) >> 2;
        (siblings.deviation, shared.deviation) = (deviation, deviation);
        shared.acceleration = amount(change) - self.changes[0];
        self.remember(change, residual.abs().min(amount_at(MAX_LEVEL)), shared);
        change
    }

    /// Rescales the past to the ticks since the last change.
    #[inline]
    fn advance(&mut self, tick: u64) {
        let interval = tick - std::mem::replace(&mut self.tick, tick);
        let before = std::mem::replace(&mut self.interval, interval);
        if interval == before || before == 0 {
            return;
        }
        if interval > before.saturating_mul(PAUSE) {
            self.changes = [0; _];
            return;
        }
        // Intervals too long for this to be exact only predict badly.
        let factor = (interval.saturating_mul(1 << 16) / before) as i64;
        for change in &mut self.changes {
            let scaled = ((i128::from(*change) * i128::from(factor)) >> 16) as i64;
            *change = scaled.clamp(-MAX_CHANGE * ONE, MAX_CHANGE * ONE);
        }
    }

    #[inline]
    fn inputs(&self, usual: i32, shared: &SharedFilter, siblings: &Siblings) -> Inputs {
        let shift = shift_at(usual);
        let unit = (self.usual_residual + LEAST_UNIT) >> shift;
        let [a, b, c, d, e] = self.changes;
        let velocity = (a >> shift).clamp(-1 << 20, 1 << 20);
        let values = [
            velocity.clamp(-2 * unit, 2 * unit) as i16,
            Taps::clamp((a - b) >> shift),
            Taps::clamp((b - c) >> shift),
            Taps::clamp((c - d) >> shift),
            Taps::clamp((d - e) >> shift),
            Taps::clamp(shared.acceleration >> shift),
            siblings.residual as i16,
            Taps::clamp(
                (siblings.overshoot * velocity) >> ((siblings.speed + (1 << 18)) as u64).ilog2(),
            ),
        ];
        let values = if self.age < WARMUP { Taps::default() } else { Taps::new(values) };
        Inputs { values, velocity, unit, shift }
    }

    /// One step of normalized least mean squares, with the residual cut so that a jump moves the
    /// weights little.
    #[inline]
    fn learn_inputs(&mut self, inputs: &Inputs, residual: i64, shared: &mut SharedFilter) {
        let residual = (residual >> inputs.shift).clamp(-2 * inputs.unit, 2 * inputs.unit);
        let energy = inputs.values.dot(inputs.values) + (4 * inputs.unit * inputs.unit) as i32;
        // A shift is near enough to a division by the energy, and much faster.
        let step = ((residual * (3 << 22)) >> (energy as u32).ilog2()) as i32;
        self.weights.add_scaled(inputs.values, step);
        // The field's weights learn four times as fast as the entity's at first, then ever slower.
        shared.weights.add_scaled(
            inputs.values,
            (step << 2) >> SLOWING[usize::from(shared.updates >> 7 & 15)],
        );
        shared.updates = (shared.updates + 1).min(2047);
    }

    #[inline]
    fn remember(&mut self, change: i64, residual: i64, shared: &mut SharedFilter) {
        if let Some(warmup) = shared.warmup_residuals.get_mut(usize::from(self.age)) {
            *warmup += (residual - *warmup) >> 2;
        }
        self.usual_residual +=
            (residual - self.usual_residual) >> SLOWING[usize::from(self.age & 15)];
        let [a, b, c, d, _] = self.changes;
        self.changes =
            if self.age == 0 { [amount(change); _] } else { [amount(change), a, b, c, d] };
        self.age = (self.age + 1).min(15);
        self.rests = if change == 0 { self.rests.saturating_add(1) } else { 0 };
    }
}

/// Amounts shifted right by `shift`, which makes the usual residual `unit`.
struct Inputs {
    /// The last is the one that [`Siblings::overshoot`] feeds.
    values: Taps,
    velocity: i64,
    unit: i64,
    shift: u32,
}

impl Siblings {
    #[inline]
    fn learn_timing(&mut self, inputs: &Inputs, weight: i64, residual: i64) {
        let explained = (inputs.values.last() * weight) >> 12;
        let residual = ((residual >> inputs.shift) + explained).clamp(-1 << 15, 1 << 15);
        self.overshoot += residual * inputs.velocity - (self.overshoot >> 3);
        self.speed += inputs.velocity * inputs.velocity - (self.speed >> 3);
    }
}

/// The shift that brings an amount at this level to nine bits.
#[inline]
fn shift_at(level: i32) -> u32 {
    ((level >> 8) + POINT as i32 - 8).max(0) as u32
}

#[inline]
fn amount(change: i64) -> i64 {
    change.clamp(-MAX_CHANGE, MAX_CHANGE) << POINT
}
