//! The arithmetic that the encoder and the decoder share.

use super::probability::{COST_PER_BIT, Probability, log2};

/// The range is widened by one word whenever it falls below this.
pub(super) const MIN_RANGE: u64 = 1 << 32;
pub(super) const WORD_BYTES: usize = 4;
/// The most direct bits coded in one step, which leaves the range 16 bits of precision.
pub(super) const DIRECT_STEP: u32 = 16;

/// The width of the lower part of `range`, which stands for `true`.
#[inline]
pub(super) fn split(range: u64, probability: Probability) -> u64 {
    (range >> 16) * u64::from(probability.get())
}

/// The shortest ending that stays within `low..low + range` whatever bytes follow it.
pub(super) struct Ending {
    pub bytes: usize,
    /// What to add to `low` to reach it.
    pub offset: u64,
}

impl Ending {
    #[inline]
    pub fn of(low: u64, range: u64) -> Self {
        // A unit wider than the range cannot fit, and the next but one always does.
        let mut bytes = range.leading_zeros() as usize / 8 + 1;
        loop {
            let unit = 1 << (64 - 8 * bytes);
            let offset = low.wrapping_neg() & (unit - 1);
            if offset + unit <= range {
                return Self { bytes, offset };
            }
            bytes += 1;
        }
    }
}

/// The information in `bytes` settled bytes and a range narrowed to `range`.
pub(super) fn cost(bytes: usize, range: u64) -> u64 {
    (bytes as u64 * 8 + 64) * u64::from(COST_PER_BIT) - u64::from(log2(range))
}
