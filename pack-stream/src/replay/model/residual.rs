//! Codes a change, given a prediction of it and of how far off that will be.

use pack_core::__private::entropy::{Adaptive, Coder, Probability};

use super::fixed::{OCTAVE, ONE, POINT, amount_at};
use super::number::Number;

/// The least spread, a sixteenth of a code.
pub const MIN_LEVEL: i32 = -4 * OCTAVE;
/// The greatest spread that the predictor's arithmetic has room for.
pub const MAX_LEVEL: i32 = 38 * OCTAVE;

/// Residuals of this many bins or more are escaped.
const BINS: usize = 8;
/// Spreads below two codes are told apart by half octaves, and by where between two codes the
/// prediction lies. Wider ones look alike once the bins widen with them, so two rows serve them
/// all.
const NARROW_LEVELS: usize = 10;
const LEANS: usize = 4;
const WIDE_ROWS: usize = NARROW_LEVELS * LEANS;
/// How many sightings the starting probabilities are worth.
const TRUST: u8 = 30;

/// What the predictor expects of a change.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// The change, as an amount.
    pub change: i64,
    /// The level of the mean residual.
    pub spread: i32,
}

/// Is the residual outside the middle bin? On the side that the prediction leans to? Beyond bin 1,
/// 2, …?
type Row = [Adaptive; BINS + 1];

/// The shape of residuals, which all fields share so that a short chunk learns it.
pub struct Residuals {
    rows: [Row; WIDE_ROWS + 2],
    far: Number,
}

impl Default for Residuals {
    fn default() -> Self {
        Self { rows: const { starting_rows() }, far: Number::default() }
    }
}

impl Residuals {
    /// If the change is known to be `nonzero`, the gap that zero leaves is closed.
    #[inline]
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        mut prediction: Prediction,
        change: i64,
        nonzero: bool,
    ) -> i64 {
        if nonzero {
            prediction.change -= (prediction.change + ONE / 2).clamp(0, 2 * ONE) / 2;
        }
        let closed = self.code_any(coder, prediction, change - i64::from(nonzero && change > 0));
        closed.wrapping_add(i64::from(nonzero && closed >= 0))
    }

    #[inline]
    fn code_any(&mut self, coder: &mut impl Coder, prediction: Prediction, change: i64) -> i64 {
        let centre = (prediction.change + ONE / 2) >> POINT;
        let lean = prediction.change - (centre << POINT);
        let toward_lean = |residual: i64| (residual ^ (lean >> 63)).wrapping_sub(lean >> 63);
        let half_octaves = ((prediction.spread - MIN_LEVEL) >> 7) as usize;
        let low_bits = (prediction.spread >> 8).max(0) as u32;
        let row = if low_bits == 0 {
            half_octaves * LEANS + (lean.unsigned_abs() as usize >> 7).min(LEANS - 1)
        } else {
            WIDE_ROWS + half_octaves % 2
        };
        let half_bin = 1 << low_bits >> 1;
        let residual = toward_lean(change.wrapping_sub(centre)).wrapping_add(half_bin);
        let bin = self.bin(coder, row, residual >> low_bits);
        let residual = bin << low_bits | coder.direct(residual as u64, low_bits) as i64;
        centre.wrapping_add(toward_lean(residual.wrapping_sub(half_bin)))
    }

    #[inline]
    fn bin(&mut self, coder: &mut impl Coder, row: usize, bin: i64) -> i64 {
        let [outside, leaning, beyond @ ..] = &mut self.rows[row];
        if !coder.adaptive(outside, bin != 0) {
            return 0;
        }
        let sign = 2 * i64::from(coder.adaptive(leaning, bin > 0)) - 1;
        let distance = bin.unsigned_abs();
        for (passed, beyond) in (1..).zip(beyond) {
            if !coder.adaptive(beyond, distance > passed) {
                return sign * passed as i64;
            }
        }
        let rest = self.far.unsigned(coder, distance.wrapping_sub(BINS as u64));
        sign.wrapping_mul(rest.wrapping_add(BINS as u64) as i64)
    }
}

const fn starting_rows() -> [Row; WIDE_ROWS + 2] {
    let mut rows = [[Adaptive::NEW; BINS + 1]; WIDE_ROWS + 2];
    let mut row = 0;
    while row < rows.len() {
        let (half_octaves, lean) = if row < WIDE_ROWS {
            (row / LEANS, (2 * (row % LEANS) as i64 + 1) * ONE / 16)
        } else {
            (NARROW_LEVELS - 2 + row - WIDE_ROWS, 0)
        };
        let spread = amount_at(MIN_LEVEL + half_octaves as i32 * OCTAVE / 2 + OCTAVE / 4);
        let mut outside = tail(ONE / 2 - lean, spread) + tail(ONE / 2 + lean, spread);
        rows[row][0] = chance(outside, 2 * tail(0, spread));
        rows[row][1] = chance(tail(ONE / 2 - lean, spread), outside);
        let mut bin = 1;
        while bin < BINS {
            let edge = bin as i64 * ONE + ONE / 2;
            let beyond = tail(edge - lean, spread) + tail(edge + lean, spread);
            rows[row][bin + 1] = chance(beyond, outside);
            outside = beyond;
            bin += 1;
        }
        row += 1;
    }
    rows
}

/// The weight beyond `edge` of a bell with heavy tails: 1 / (1 + x + x² + x⁴/4), x in spreads.
const fn tail(edge: i64, spread: i64) -> i128 {
    let (x, s) = (edge as i128, spread as i128);
    (s.pow(4) << 50) / (4 * (s.pow(4) + x * s.pow(3) + x * x * s * s) + x.pow(4))
}

const fn chance(part: i128, whole: i128) -> Adaptive {
    Adaptive::primed(Probability::new(((part << 16) / whole) as u16), TRUST)
}
