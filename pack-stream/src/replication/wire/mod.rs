//! The packet format, specified in `docs/packets.md`.

mod ack;
mod batch;
mod channel;
mod header;
mod past;
mod record;
mod scheme;
mod seal;
mod splice;
mod steps;

pub use ack::Ack;
pub(crate) use ack::AckClaim;
pub(crate) use batch::{BATCH, Batch, Request};
pub(crate) use channel::{BitSource, Channel, ENDS_EARLY, ENDS_LATE, Fault, Sink, Source};
pub(crate) use header::{Header, Hello, Identity, WINDOW};
pub(crate) use past::{Past, Track};
pub(crate) use record::{fields, update, whole};
pub(crate) use scheme::{Scheme, note_of};
pub(crate) use seal::{SEAL_BYTES, Seal, checksum};
pub(crate) use steps::{Approach, Coverage, Cursor, Position, Step, StepSite};
