//! How likely each symbol is in one context: as it is stored, and as it is coded.

use pack_core::__private::entropy::{Coder, Probability};
use pack_core::Pack;

use super::symbol::{
    MAX_SYMBOLS, Parts, Predictor, Target, has_direction, is_exact, open_bits, symbol_count,
};

const TOP_LEVEL: u8 = 31;
const DIRECTION_BITS: u32 = 6;
/// Sixteenths of a count granted to each symbol below the greatest one seen, and to each above.
const PRIOR_WITHIN: u64 = 6;
const PRIOR_BEYOND: u64 = 1;

/// A symbol's weight rises by √2 with each level, from 128. None is zero, so any value can be
/// coded.
fn weight(level: u8) -> u64 {
    [128, 181][usize::from(level % 2)] << (level / 2)
}

#[derive(Clone, Debug, PartialEq, Eq, Pack)]
pub(super) struct Odds {
    pub predictor: Predictor,
    /// The chance of a backward residual: an odd number of 128ths, halved.
    #[pack(bits = DIRECTION_BITS)]
    backward: u8,
    #[pack(bits = 5, max_len = MAX_SYMBOLS)]
    levels: Vec<u8>,
    /// The level of the symbols after those.
    #[pack(bits = 5)]
    rest: u8,
}

impl Odds {
    /// From the counts of each symbol, and of the forward and backward residuals.
    pub fn from_counts(
        predictor: Predictor,
        counts: &[u32],
        [forward, backward]: [u32; 2],
    ) -> Self {
        let seen = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        let smoothed = |count: u32| u64::from(count) * 16 + PRIOR_WITHIN;
        let most = smoothed(counts.iter().copied().max().unwrap_or(0));
        let level = |count: u64| {
            let wanted = count * weight(TOP_LEVEL) / most;
            (0..=TOP_LEVEL).min_by_key(|&level| weight(level).abs_diff(wanted)).unwrap_or(0)
        };
        let chance = Probability::from_counts(forward.into(), backward.into());
        Self {
            predictor,
            backward: (chance.get() >> (16 - DIRECTION_BITS)) as u8,
            levels: counts[..seen].iter().map(|&count| level(smoothed(count))).collect(),
            rest: level(PRIOR_BEYOND),
        }
    }
}

/// [`Odds`] as a search by yes-or-no decisions, each of which halves the weight as well as it can.
#[derive(Debug)]
pub(super) struct Search {
    predictor: Predictor,
    backward: Probability,
    root: u8,
    /// Decision `i` asks whether the symbol is at most `i`.
    decisions: Box<[Decision]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Decision {
    yes: Probability,
    /// The next decision after a no and after a yes, unless one symbol is left.
    next: [u8; 2],
}

impl Search {
    pub fn new(odds: &Odds, width: u32) -> Self {
        let count = symbol_count(width);
        let mut before = vec![0; count + 1];
        for symbol in 0..count {
            before[symbol + 1] =
                before[symbol] + weight(*odds.levels.get(symbol).unwrap_or(&odds.rest));
        }
        let mut decisions = vec![Decision::default(); count - 1].into_boxed_slice();
        Self {
            predictor: odds.predictor,
            backward: Probability::new((2 * u16::from(odds.backward) + 1) << (15 - DIRECTION_BITS)),
            root: divide(&before, 0, count - 1, &mut decisions),
            decisions,
        }
    }

    #[inline]
    pub fn code<C: Coder>(&self, coder: &mut C, target: &Target, number: u64) -> u64 {
        let mut parts =
            if C::DECODES { Parts::default() } else { target.split(self.predictor, number) };
        let (mut least, mut most, mut at) = (0, self.decisions.len() as u8, self.root);
        while least < most {
            let decision = self.decisions[usize::from(at)];
            let yes = coder.bit(decision.yes, parts.symbol <= at);
            (least, most) = if yes { (least, at) } else { (at + 1, most) };
            at = decision.next[usize::from(yes)];
        }
        parts.symbol = least;
        if !is_exact(target.width) {
            parts.open = coder.direct(parts.open, open_bits(parts.symbol));
        }
        if has_direction(target.width, self.predictor, parts.symbol) {
            parts.backward = coder.bit(self.backward, parts.backward);
        }
        if C::DECODES { target.join(self.predictor, parts) } else { number }
    }
}

/// Makes the decisions among the symbols `least..=most`, and returns the first.
fn divide(before: &[u64], least: usize, most: usize, decisions: &mut [Decision]) -> u8 {
    let total = before[most + 1] - before[least];
    let up_to = |symbol: usize| before[symbol + 1] - before[least];
    let Some(at) = (least..most).min_by_key(|&symbol| (2 * up_to(symbol)).abs_diff(total)) else {
        return 0;
    };
    decisions[at] = Decision {
        yes: Probability::new(((up_to(at) << 16) / total) as u16),
        next: [divide(before, at + 1, most, decisions), divide(before, least, at, decisions)],
    };
    at as u8
}
