//! What both sides know of an entity, and where that says it is heading.

use crate::replication::row::{CodeTuple, Row, Subfield};

/// A velocity is not trusted for longer than this many times the span it was measured over.
const HORIZON: u64 = 64;
pub(super) const PACE_BITS: u32 = 16;

/// The time from `base` to `tick` over the time from `older` to `base`, in fixed point.
#[inline]
pub(super) fn pace(older: u64, base: u64, tick: u64) -> u32 {
    let (elapsed, span) = (tick.wrapping_sub(base), base.wrapping_sub(older));
    let trusted = span > 0 && elapsed < 1 << 47 && elapsed <= span.saturating_mul(HORIZON);
    if trusted { (((elapsed << PACE_BITS) + span / 2) / span) as u32 } else { 0 }
}

/// An entity's two newest known states.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Past<'a> {
    pub base: Row<'a>,
    pub older: Row<'a>,
    /// The ticks since `base`.
    pub elapsed: u64,
    pace: u32,
}

/// One subfield's baseline, and how far it has moved since if its velocity held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Track {
    pub base: u64,
    pub motion: i64,
}

impl<'a> Past<'a> {
    #[inline]
    pub fn new(base: Row<'a>, older: Row<'a>, tick: u64) -> Self {
        let pace = pace(older.tick(), base.tick(), tick);
        Self { base, older, elapsed: tick.wrapping_sub(base.tick()), pace }
    }

    /// The ticks from `older` to `base`.
    pub fn span(&self) -> u64 {
        self.base.tick().wrapping_sub(self.older.tick())
    }

    /// The same baseline with no velocity.
    pub fn held(&self) -> Self {
        Self { older: self.base, ..*self }
    }

    #[inline]
    pub fn track(&self, subfield: &Subfield) -> Track {
        self.extrapolate(subfield, subfield.get(self.older.words), subfield.get(self.base.words))
    }

    /// The tracks of a value whose first code is a face, as seen from the face stored as `face`.
    pub fn tracks_in_face(&self, value: &CodeTuple, face: u64) -> [Track; 4] {
        let [older, base] = [self.older, self.base].map(|row| value.in_face(row.words, face));
        std::array::from_fn(|i| self.extrapolate(&value.subfields[i], older[i], base[i]))
    }

    #[inline]
    fn extrapolate(&self, subfield: &Subfield, older: u64, base: u64) -> Track {
        let scaled = i128::from(subfield.difference(older, base)) * i128::from(self.pace);
        Track { base, motion: ((scaled + (1 << (PACE_BITS - 1))) >> PACE_BITS) as i64 }
    }
}
