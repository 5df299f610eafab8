//! One position as half-float offsets from a moving base: 6 bytes an update, within 0.5 mm.
//!
//! Positions, in metres, are snapped to multiples of 1/1024 first. Each such multiple below 2 is
//! exactly a half float, so an offset loses nothing, and there is no rounding error to carry from
//! one update to the next. That is why the received position never steps against the true motion
//! and never moves at rest.
//!
//! ```
//! use pack_core::half_position::{Delivery, HalfPositionReceiver, HalfPositionSender};
//!
//! let mut sender = HalfPositionSender::new(Delivery::Reliable);
//! let mut receiver = HalfPositionReceiver::new();
//! receiver.apply(&sender.update([500.0, 2.0, 0.0])?)?;
//!
//! let mut packet = [0; 16];
//! let len = pack_core::encode_into(&sender.update([500.25, 2.0, 0.0])?, &mut packet)?;
//! assert_eq!(len, 6);
//! receiver.apply(&pack_core::decode(&packet[..len])?)?;
//! assert_eq!(receiver.position(), Some([500.25, 2.0, 0.0]));
//! # Ok::<(), pack_core::Error>(())
//! ```

mod receiver;
mod sender;
mod update;
mod wire;

pub use receiver::HalfPositionReceiver;
pub use sender::{Delivery, HalfPositionSender};
pub use update::HalfPositionUpdate;
