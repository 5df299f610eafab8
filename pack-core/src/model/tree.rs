//! Picks a channel's histogram by the codes that came before it in the message.

use alloc::boxed::Box;

use super::channels::Channel;
use super::histogram::Histogram;
use crate::bits::mask;
use crate::codec::Domain;
use crate::entropy::Coder;

/// The most questions on the way to a histogram.
pub(super) const MAX_DEPTH: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Tree {
    /// The second branch if the latest code of `channel` is at least `threshold`.
    Ask {
        channel: usize,
        threshold: i64,
        branches: Box<[Tree; 2]>,
    },
    Code {
        reference: Reference,
        histogram: Histogram,
    },
}

/// What a code is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reference {
    /// The start of its domain.
    None,
    /// The latest code of a channel.
    Same(usize),
    /// The negative of that.
    Opposite(usize),
}

impl Reference {
    /// The greatest number that a code becomes.
    pub const fn span(self, domain: Domain) -> u64 {
        if matches!(self, Self::None) { domain.span } else { mask(domain.bits()) }
    }

    /// The code that becomes zero. A code equal to the reference lands in the middle, so that its
    /// neighbours on both sides are in one piece.
    #[inline]
    fn origin(self, domain: Domain, latest: &[i64]) -> i64 {
        let half = (mask(domain.bits()) / 2) as i64;
        match self {
            Self::None => domain.min,
            Self::Same(channel) => latest[channel].wrapping_sub(half),
            Self::Opposite(channel) => latest[channel].wrapping_neg().wrapping_sub(half),
        }
    }

    #[inline]
    pub fn number(self, domain: Domain, latest: &[i64], code: i64) -> u64 {
        code.wrapping_sub(self.origin(domain, latest)) as u64 & mask(domain.bits())
    }
}

impl Tree {
    pub fn untrained(channel: Channel) -> Self {
        Self::Code { reference: Reference::None, histogram: Histogram::untrained(channel) }
    }

    /// A decoder's result may lie outside the domain.
    #[inline]
    pub fn code(&self, coder: &mut impl Coder, domain: Domain, latest: &[i64], code: i64) -> i64 {
        let mut tree = self;
        loop {
            match tree {
                Self::Ask { channel, threshold, branches } => {
                    tree = &branches[usize::from(latest[*channel] >= *threshold)];
                }
                Self::Code { reference, histogram } => {
                    let number = histogram.code(coder, reference.number(domain, latest, code));
                    return domain.add(reference.origin(domain, latest), number as i64);
                }
            }
        }
    }
}
