//! Predicts a code's next change, and how wrong that will be.
//!
//! The change is the last change plus a weighted sum of cues. The spread is the recent mean miss
//! times a weighted product of hints. Both sets of weights are learned from the misses as they are
//! coded, so a file stores none of them, and a field whose past says nothing loses little.

use pack_core::entropy::Coder;

use super::fixed::{OCTAVE, ONE, POINT, amount_at, level_of};
use super::lanes::Lanes;
use super::miss::{Guess, MAX_LEVEL, MIN_LEVEL, Misses};

/// Larger changes are remembered as this, which keeps every sum below within 64 bits.
const MAX_CHANGE: i64 = 1 << 44;
/// Added to the usual miss before cues are measured in it, since rounding alone misses by this
/// much.
const LEAST_UNIT: i64 = ONE / 4;
/// A change after this many times the usual wait starts a new movement.
const PAUSE: u64 = 4;
/// The first changes of a code have too little past to be predicted like the rest.
const YOUNG: u8 = 2;

/// The logarithm of a count plus one: the shift that makes a moving mean close to a true one.
const SLOWING: [u8; 16] = [0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4];

/// The recent past of one code of one entity.
pub struct Motion {
    /// The latest changes, newest first, each scaled to last `interval` ticks.
    changes: [i64; 5],
    /// Added to the field's weights, in 4,096ths.
    weights: Lanes,
    /// The mean miss over about 16 changes, and the mean surprise over about 4.
    usual_miss: i64,
    mean_surprise: i32,
    tick: u64,
    /// Zero until two changes have given it.
    interval: u64,
    age: u8,
    /// How many of the latest changes were zero.
    pub rests: u8,
}

/// What all the entities have taught about one code of one field.
#[derive(Clone)]
pub struct Habits {
    /// In 4,096ths.
    weights: Lanes,
    /// In 8,192ths.
    hint_weights: Lanes,
    /// The mean miss at each of the first changes.
    young_misses: [i64; YOUNG as usize + 1],
    lessons: u16,
    /// Of the entity that was coded last, which may be attached to the next, or pushed with it.
    acceleration: i64,
    surprise: i32,
}

/// What an entity's earlier codes in this frame tell of its later ones.
#[derive(Default)]
pub struct Siblings {
    /// The level of the last miss over the usual one, and a moving mean of that.
    surprise: i32,
    mean_surprise: i32,
    /// The last miss, scaled as a cue.
    miss: i64,
    /// Sums for the share by which all misses follow their velocities. That happens when a tick is
    /// not always the same length of time.
    overshoot: i64,
    speed: i64,
}

impl Siblings {
    /// Whether the last code missed by twice as much as it usually does.
    pub fn surprised(&self) -> bool {
        self.surprise > OCTAVE
    }
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            // A velocity is noisy, so begin by smoothing it a little.
            weights: Lanes::new([0, -1024, -512, 0, 0, 0, 0, 0]),
            hint_weights: Lanes::new([3072, 1024, 1024, 1024, 0, 0, 0, 0]),
            young_misses: [4 * ONE; _],
            lessons: 0,
            acceleration: 0,
            surprise: 0,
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
            weights: Lanes::default(),
            usual_miss: 0,
            mean_surprise: 0,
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
        habits: &mut Habits,
        siblings: &mut Siblings,
        misses: &mut Misses,
    ) -> i64 {
        self.advance(step.tick);
        if let Some(&miss) = habits.young_misses.get(usize::from(self.age)) {
            self.usual_miss = miss;
        }
        let usual = level_of(self.usual_miss);
        let hints = [
            self.mean_surprise,
            siblings.surprise,
            siblings.mean_surprise,
            habits.surprise,
            OCTAVE,
            0,
            0,
            0,
        ];
        let hints = Lanes::new(hints.map(|hint| hint as i16));
        let spread = (usual + (hints.dot(habits.hint_weights) >> 13)).clamp(MIN_LEVEL, MAX_LEVEL);

        let cues = self.cues(usual, habits, siblings);
        let weights = self.weights.plus(habits.weights);
        let correction = i64::from(cues.values.dot(weights) >> 6).clamp(-1 << 20, 1 << 20);
        let guess = Guess { change: self.changes[0] + (correction << cues.shift >> 6), spread };

        let change = misses.code(coder, guess, step.change, step.nonzero);

        let miss = amount(change) - guess.change;
        if self.age >= YOUNG {
            self.learn_cues(&cues, miss, habits);
            // A step down the gradient of the cost.
            let expected = amount_at(spread);
            let excess = (miss.abs().min(4 * expected) - expected) >> shift_at(spread);
            habits.hint_weights.nudge(hints, 20 * excess as i32);
            siblings.learn_timing(&cues, weights.last(), miss);
        }
        let surprise = (level_of(miss.abs() - (miss.abs() >> 2) + (self.usual_miss >> 2)) - usual)
            .min(4 * OCTAVE);
        siblings.miss = (miss >> cues.shift).clamp(-4 * cues.unit, 4 * cues.unit);
        siblings.mean_surprise += (surprise - siblings.mean_surprise) >> 2;
        self.mean_surprise += (surprise - self.mean_surprise) >> 2;
        (siblings.surprise, habits.surprise) = (surprise, surprise);
        habits.acceleration = amount(change) - self.changes[0];
        self.remember(change, miss.abs().min(amount_at(MAX_LEVEL)), habits);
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
    fn cues(&self, usual: i32, habits: &Habits, siblings: &Siblings) -> Cues {
        let shift = shift_at(usual);
        let unit = (self.usual_miss + LEAST_UNIT) >> shift;
        let [a, b, c, d, e] = self.changes;
        let velocity = (a >> shift).clamp(-1 << 20, 1 << 20);
        let values = [
            velocity.clamp(-2 * unit, 2 * unit) as i16,
            Lanes::cut((a - b) >> shift),
            Lanes::cut((b - c) >> shift),
            Lanes::cut((c - d) >> shift),
            Lanes::cut((d - e) >> shift),
            Lanes::cut(habits.acceleration >> shift),
            siblings.miss as i16,
            Lanes::cut(
                (siblings.overshoot * velocity) >> ((siblings.speed + (1 << 18)) as u64).ilog2(),
            ),
        ];
        let values = if self.age < YOUNG { Lanes::default() } else { Lanes::new(values) };
        Cues { values, velocity, unit, shift }
    }

    /// One step of normalized least mean squares, with the miss cut so that a jump teaches little.
    #[inline]
    fn learn_cues(&mut self, cues: &Cues, miss: i64, habits: &mut Habits) {
        let miss = (miss >> cues.shift).clamp(-2 * cues.unit, 2 * cues.unit);
        let energy = cues.values.dot(cues.values) + (4 * cues.unit * cues.unit) as i32;
        // A shift is near enough to a division by the energy, and much faster.
        let step = ((miss * (3 << 22)) >> (energy as u32).ilog2()) as i32;
        self.weights.nudge(cues.values, step);
        // The field's weights learn four times as fast as the entity's at first, then ever slower.
        habits
            .weights
            .nudge(cues.values, (step << 2) >> SLOWING[usize::from(habits.lessons >> 7 & 15)]);
        habits.lessons = (habits.lessons + 1).min(2047);
    }

    #[inline]
    fn remember(&mut self, change: i64, miss: i64, habits: &mut Habits) {
        if let Some(young) = habits.young_misses.get_mut(usize::from(self.age)) {
            *young += (miss - *young) >> 2;
        }
        self.usual_miss += (miss - self.usual_miss) >> SLOWING[usize::from(self.age & 15)];
        let [a, b, c, d, _] = self.changes;
        self.changes =
            if self.age == 0 { [amount(change); _] } else { [amount(change), a, b, c, d] };
        self.age = (self.age + 1).min(15);
        self.rests = if change == 0 { self.rests.saturating_add(1) } else { 0 };
    }
}

/// Amounts shifted right by `shift`, which makes the usual miss `unit`.
struct Cues {
    /// The last is the one that [`Siblings::overshoot`] feeds.
    values: Lanes,
    velocity: i64,
    unit: i64,
    shift: u32,
}

impl Siblings {
    #[inline]
    fn learn_timing(&mut self, cues: &Cues, weight: i64, miss: i64) {
        let explained = (cues.values.last() * weight) >> 12;
        let miss = ((miss >> cues.shift) + explained).clamp(-1 << 15, 1 << 15);
        self.overshoot += miss * cues.velocity - (self.overshoot >> 3);
        self.speed += cues.velocity * cues.velocity - (self.speed >> 3);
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
