//! The packet format, specified in `docs/formats/packets.md`.

mod ack;
mod batch;
mod cursor;
mod header;
mod record;
mod scheme;
mod seal;
mod splice;
mod steps;
mod stream;
mod value;

pub use ack::Ack;
pub(crate) use ack::AckClaim;
pub(crate) use batch::{BATCH, Batch, Request};
pub(crate) use cursor::{Approach, Cursor, Position, StepSite};
pub(crate) use header::{Header, Hello, Identity, WINDOW};
pub(crate) use record::{update, whole};
pub(crate) use scheme::Scheme;
pub(crate) use seal::{SEAL_BYTES, Seal, checksum};
pub(crate) use steps::{Coverage, Step};
pub(crate) use stream::{BitSource, BitStream, ENDS_EARLY, ENDS_LATE, Fault, Sink, Source};
pub(crate) use value::note_of;
