//! A distribution over the numbers from zero to a last one, written once for both directions.

use alloc::{boxed::Box, vec};

use super::channels::Channel;
use crate::bits::{bits_for, mask};
use crate::entropy::{Coder, Probability};

/// How a bin's chance is spread over its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slope {
    Flat,
    /// Every bit length of the distance from the bin's start is as likely as any other.
    Falling,
    /// The same, from its end.
    Rising,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bin {
    pub first: u64,
    pub last: u64,
    pub slope: Slope,
    /// A bisection meets each bin's start in one place only. This is the chance there that the
    /// number lies at or above it.
    pub above: Probability,
}

impl Bin {
    pub const fn new(first: u64, last: u64, slope: Slope) -> Self {
        Self { first, last, slope, above: Probability::EVEN }
    }
}

/// One bin or more, each starting where the last ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Histogram(pub Box<[Bin]>);

impl Histogram {
    /// What a channel's declaration says, with no samples.
    pub fn untrained(Channel { domain, varint }: Channel) -> Self {
        let zero = domain.min.wrapping_neg() as u64;
        let bins = match (varint, zero) {
            (false, _) => vec![Bin::new(0, domain.span, Slope::Flat)],
            (true, 0) => vec![Bin::new(0, domain.span, Slope::Falling)],
            (true, _) => vec![
                Bin::new(0, zero - 1, Slope::Rising),
                Bin::new(zero, domain.span, Slope::Falling),
            ],
        };
        Self(bins.into())
    }

    #[inline]
    pub fn code(&self, coder: &mut impl Coder, number: u64) -> u64 {
        let mut bins = &*self.0;
        while bins.len() > 1 {
            let (low, high) = bins.split_at(bins.len() / 2);
            bins = if coder.bit(high[0].above, number >= high[0].first) { high } else { low };
        }
        let Bin { first, last, slope, .. } = bins[0];
        match slope {
            Slope::Flat => first + flat(coder, number.wrapping_sub(first), last - first),
            Slope::Falling => first + falling(coder, number.wrapping_sub(first), last - first),
            Slope::Rising => last - falling(coder, last.wrapping_sub(number), last - first),
        }
    }
}

/// Codes one of the equally likely numbers up to `max`, by splitting off powers of two.
#[inline]
fn flat(coder: &mut impl Coder, number: u64, mut max: u64) -> u64 {
    let mut base = 0;
    loop {
        let bits = bits_for(max);
        if max == mask(bits) {
            return base + coder.direct(number.wrapping_sub(base), bits);
        }
        let (half, shift) = (1 << (bits - 1), bits.saturating_sub(32));
        let chance = Probability::new(((half >> shift << 16) / ((max >> shift) + 1)) as u16);
        if coder.bit(chance, number.wrapping_sub(base) < half) {
            return base + coder.direct(number.wrapping_sub(base), bits - 1);
        }
        base += half;
        max -= half;
    }
}

fn falling(coder: &mut impl Coder, number: u64, max: u64) -> u64 {
    let length = flat(coder, bits_for(number).into(), bits_for(max).into()) as u32;
    let Some(rest) = length.checked_sub(1) else { return 0 };
    let least = 1 << rest;
    least + flat(coder, number.wrapping_sub(least), mask(length).min(max) - least)
}
