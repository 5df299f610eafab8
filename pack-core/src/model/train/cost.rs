//! Information in fixed point.

use crate::entropy::{COST_PER_BIT, Probability};

/// A number of bits, in units of [`BIT`].
pub(super) type Cost = i64;

pub(super) const BIT: Cost = COST_PER_BIT as Cost;

/// The logarithms of 1, 1 + 1/256, … 2.
static LOGS: [u32; 257] = {
    let mut logs = [0; 257];
    let mut i = 0;
    while i < logs.len() {
        logs[i] = 8 * COST_PER_BIT - Probability::new(256 + i as u16).cost(true);
        i += 1;
    }
    logs
};

/// The base-2 logarithm of `max + 1`: the cost of one of the numbers up to `max`.
#[inline]
pub(super) fn choice(max: u64) -> Cost {
    let Some(count) = max.checked_add(1) else { return 64 * BIT };
    let mantissa = count << count.leading_zeros();
    let (index, between) =
        (usize::from((mantissa >> 55) as u8), u32::from((mantissa >> 39) as u16));
    let fraction = LOGS[index] + (((LOGS[index + 1] - LOGS[index]) * between) >> 16);
    Cost::from(count.ilog2()) * BIT + Cost::from(fraction)
}

/// `count × log2(count)`. Classes cost this for their total, less this for each of their counts.
#[inline]
pub(super) fn count_log(count: usize) -> Cost {
    count as Cost * choice(count.saturating_sub(1) as u64)
}
