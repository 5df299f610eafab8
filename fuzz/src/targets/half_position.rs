//! A stream of half-float positions. The input is its updates.

use pack_core::encode;
use pack_core::half_position::{
    Delivery, HalfPositionReceiver, HalfPositionSender, HalfPositionUpdate,
};

use crate::laws::{LIMITS, accepted};
use crate::parts::{join, split};

pub const MAX_HEAP: u64 = 4 << 10;

pub fn seeds() -> Vec<Vec<u8>> {
    let stream = |delivery, speed: f32| {
        let mut sender = HalfPositionSender::new(delivery);
        let update = |tick: u8| sender.update([500.0 + speed * f32::from(tick), 2.0, 0.0]).unwrap();
        let updates: Vec<_> = (0..8).map(update).map(|update| encode(&update).unwrap()).collect();
        join(0, &updates)
    };
    let deliveries = [Delivery::Reliable, Delivery::Unreliable];
    deliveries
        .into_iter()
        .flat_map(|way| [0.0, 0.7, 90.0].map(|speed| stream(way, speed)))
        .collect()
}

pub fn check(input: &[u8]) {
    let mut receiver = HalfPositionReceiver::new();
    for message in split(input).1 {
        let decoded = LIMITS.decode_prefix::<HalfPositionUpdate>(message);
        let Some((update, _)) = accepted(decoded) else { continue };
        assert_eq!(LIMITS.decode(&encode(&update).unwrap()).as_ref(), Ok(&update));

        let before = receiver.clone();
        if accepted(receiver.apply(&update)) != Some(true) {
            assert_eq!(format!("{receiver:?}"), format!("{before:?}"));
            continue;
        }
        // Any position that arrives can be passed on exactly.
        let (position, mut next) = (receiver.position().unwrap(), HalfPositionReceiver::new());
        let relayed = HalfPositionSender::new(Delivery::Reliable).update(position).unwrap();
        next.apply(&relayed).unwrap();
        assert_eq!(next.position(), Some(position));
    }
}
