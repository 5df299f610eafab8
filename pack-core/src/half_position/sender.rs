//! The side that knows the true position.

use super::HalfPositionUpdate;
use super::update::{AGE_BITS, Base, Offset, Point, SEQUENCE_BITS, Stamp, snap};
use crate::Result;

/// A base is sent in full again after this many updates, in case it was lost.
const REFRESH: u32 = 8;

/// What the channel promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Every update arrives, once and in order. Both sides fold alike, so a fold costs nothing.
    Reliable,
    /// Updates may be lost, repeated or out of order. Each fold sends the base in full, and so does
    /// every eighth update. A receiver that has missed a base holds still until the next one.
    Unreliable,
}

/// Turns one object's positions into updates; see the [module](super) for an example.
#[derive(Clone, Debug)]
pub struct HalfPositionSender {
    delivery: Delivery,
    /// The base and the last position sent.
    sent: Option<(Point, Point)>,
    sequence: u32,
    /// The updates since the base last moved, and since it was last sent.
    age: u32,
    since_full: u32,
}

impl HalfPositionSender {
    /// A sender whose first update is in full.
    pub const fn new(delivery: Delivery) -> Self {
        Self { delivery, sent: None, sequence: 0, age: 0, since_full: 0 }
    }

    /// The update for a position in metres. Under reliable delivery, each one must be sent.
    ///
    /// # Errors
    /// If the position is not finite, or over 2,097 km from the origin. The sender is then as it was.
    pub fn update(&mut self, position: [f32; 3]) -> Result<HalfPositionUpdate> {
        let point = snap(position)?;
        let (base, update) = match self.delivery {
            Delivery::Reliable => self.reliable(point),
            Delivery::Unreliable => self.unreliable(point),
        };
        self.sent = Some((base, point));
        Ok(update)
    }

    /// Makes the next update a full one, as for a receiver that has just joined.
    pub fn send_full(&mut self) {
        self.sent = None;
    }

    /// Returns the base from now on, with the update.
    fn reliable(&self, point: Point) -> (Point, HalfPositionUpdate) {
        let from = |origin, base| Some((origin, base, Offset::between(origin, point)?));
        let near =
            self.sent.and_then(|(base, last)| from(base, Base::Kept).or(from(last, Base::Folded)));
        let (origin, base, offset) = near.unwrap_or((point, Base::Full(point), Offset::default()));
        (origin, HalfPositionUpdate { stamp: None, base, offset })
    }

    fn unreliable(&mut self, point: Point) -> (Point, HalfPositionUpdate) {
        let near = self.sent.and_then(|(base, _)| Some((base, Offset::between(base, point)?)));
        self.sequence = (self.sequence + 1) % (1 << SEQUENCE_BITS);
        (self.age, self.since_full) = match near {
            Some(_) => ((self.age + 1).min((1 << AGE_BITS) - 1), (self.since_full + 1) % REFRESH),
            None => (0, 0),
        };
        let (origin, offset) = near.unwrap_or((point, Offset::default()));
        let stamp = Some(Stamp { sequence: self.sequence, age: self.age });
        let base = if self.since_full == 0 { Base::Full(origin) } else { Base::Kept };
        (origin, HalfPositionUpdate { stamp, base, offset })
    }
}
