//! The packet format, specified in `docs/formats/packets.md`.

mod ack;
mod batch;
mod blob;
mod cursor;
mod grammar;
mod header;
mod piece;
mod record;
mod rest;
mod scheme;
pub(crate) mod seal;
mod splice;
mod steps;
mod stream;
mod value;

pub use ack::Ack;
pub(crate) use ack::{AckClaim, Offer};
pub(crate) use batch::{BATCH, Batch, Request};
pub(crate) use cursor::{Approach, Cursor, Departure, Position, StepSite};
pub(crate) use grammar::{Format, Grammar};
pub(crate) use header::{Digest, Greeting, Header, Hello, Identity, WINDOW};
pub(crate) use piece::{LANES, NARROW_BYTES, Piece, Record, WIDE_LANES};
pub(crate) use record::{update, whole};
pub(crate) use rest::Rest;
pub(crate) use scheme::{Scheme, busy_fields_first};
pub(crate) use seal::checksum;
pub(crate) use steps::{Coverage, Step};
pub(crate) use stream::{BitSource, BitStream, ENDS_EARLY, ENDS_LATE, Fault, Sink, Source};
pub(crate) use value::note_of;
