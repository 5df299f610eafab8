//! The side that follows.

use super::HalfPositionUpdate;
use super::update::{Base, Point, SEQUENCE_BITS, Stamp, metres};
use crate::{Cause, Result};

/// Follows one [`HalfPositionSender`](super::HalfPositionSender), under either delivery; see the
/// [module](super) for an example.
#[derive(Clone, Debug, Default)]
pub struct HalfPositionReceiver {
    state: Option<State>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    base: Point,
    point: Point,
    /// The numbers of the newest update applied, and of the newest full one.
    sequence: u32,
    full_sequence: u32,
}

/// How far `to` is ahead of `from`, if it is.
fn lead(from: u32, to: u32) -> Option<u32> {
    Some(to.wrapping_sub(from) % (1 << SEQUENCE_BITS))
        .filter(|lead| (1..1 << (SEQUENCE_BITS - 1)).contains(lead))
}

impl HalfPositionReceiver {
    /// A receiver with no position yet.
    pub const fn new() -> Self {
        Self { state: None }
    }

    /// Applies an update, and tells whether it could. Under unreliable delivery it ignores one that
    /// is no newer than the last, or whose base was lost.
    ///
    /// # Errors
    /// [`Cause::WrongBaseline`] if a reliable stream doesn't start with a full update, and
    /// [`Cause::InvalidCode`] for an offset that no sender makes. The receiver is then as it was.
    pub fn apply(&mut self, update: &HalfPositionUpdate) -> Result<bool> {
        if update.stamp.is_some_and(|stamp| !self.can_follow(stamp, update.is_full())) {
            return Ok(false);
        }
        let sequence = update.stamp.map_or(0, |stamp| stamp.sequence);
        let (base, full_sequence) = match (update.base, self.state) {
            (Base::Full(base), _) => (base, sequence),
            (Base::Folded, _) if update.stamp.is_some() => return Err(Cause::InvalidCode.into()),
            (Base::Folded, Some(state)) => (state.point, state.full_sequence),
            (Base::Kept, Some(state)) => (state.base, state.full_sequence),
            (_, None) => return Err(Cause::WrongBaseline.into()),
        };
        let point = update.offset.added_to(base)?;
        self.state = Some(State { base, point, sequence, full_sequence });
        Ok(true)
    }

    /// Whether an update is the newest so far, and its base is known.
    fn can_follow(&self, stamp: Stamp, is_full: bool) -> bool {
        let Some(state) = self.state else { return is_full };
        let since_full = lead(state.full_sequence, stamp.sequence);
        lead(state.sequence, stamp.sequence).is_some()
            && (is_full || since_full.is_some_and(|updates| updates <= stamp.age))
    }

    /// The newest position, in metres: the true one, snapped to 1/1024.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.state.map(|state| metres(state.point))
    }
}
