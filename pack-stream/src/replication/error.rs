//! Why a frame, an entity, an input or a packet is refused.

use std::fmt;

use pack_core::__private::walk::Printable;
use pack_core::Cause;
use pack_core::dynamic::WalkError;

use crate::file::{FileError, in_field};

/// An error of replication. The call that returns one has changed no entity and no input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplicationError {
    /// A tick was pushed that is not later than the one before.
    TickNotRising {
        /// The tick that was refused.
        tick: u64,
        /// The newest tick pushed.
        newest: u64,
    },
    /// A packet was asked for before the first frame was pushed.
    NoFrame,
    /// The buffer can't hold the least that a packet needs.
    BudgetTooSmall {
        /// The bytes needed.
        needed: usize,
        /// The buffer's length.
        budget: usize,
    },
    /// A value could not be encoded or decoded. The error names the field.
    Value(pack_core::Error),
    /// An id came twice in one frame.
    DuplicateId,
    /// There are more entities than [`max_entities`](crate::ReplicationOptions::max_entities).
    TooManyEntities {
        /// The limit.
        limit: usize,
    },
    /// A value is larger than [`max_entity_bytes`](crate::ReplicationOptions::max_entity_bytes).
    ValueTooLarge {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The packet fails its checksum: it is cut or damaged, or it belongs to another connection or
    /// to the other side of a restart.
    Unrecognized,
    /// The packet passes its checksum, but no sender writes such a packet.
    Malformed {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The peer's type has another [fingerprint](pack_core::fingerprint).
    TypeMismatch,
    /// The peer has another model, or only one side has a model.
    ModelMismatch,
    /// The inputs come from a new [`InputSender`](crate::InputSender), whose ticks have started over.
    InputRestarted,
    /// The peer's type, or this value of it, can't be translated.
    #[non_exhaustive]
    Incompatible {
        /// The field's path; empty for the value as a whole.
        field: String,
        /// What the peer has, and why it doesn't fit.
        reason: String,
    },
    /// A value is invalid under the schema that it was written by, or exceeds the limits.
    #[non_exhaustive]
    Invalid {
        /// The field's path; empty for the value as a whole.
        field: String,
        /// What is wrong with it.
        cause: Cause,
    },
}

impl ReplicationError {
    #[cold]
    pub(crate) fn of_translation(error: FileError) -> Self {
        match error {
            FileError::Incompatible { field, reason } => Self::Incompatible { field, reason },
            FileError::Stored { field, cause } => Self::Invalid { field, cause },
            FileError::Value(error) => Self::Value(error),
            other => Self::Incompatible { field: String::new(), reason: other.to_string() },
        }
    }

    pub(crate) fn too_large_a_type(why: String) -> Self {
        Self::Incompatible {
            field: String::new(),
            reason: format!("the type is too large to replicate: {why}"),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, ReplicationError>;

impl fmt::Display for ReplicationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TickNotRising { tick, newest } => {
                write!(f, "ticks must rise, but tick {tick} was pushed after tick {newest}")
            }
            Self::NoFrame => f.write_str("there is nothing to send until a frame is pushed"),
            Self::BudgetTooSmall { needed, budget } => {
                write!(f, "the buffer has {budget} bytes, but the packet needs at least {needed}")
            }
            Self::Value(error) => error.fmt(f),
            Self::DuplicateId => f.write_str("the id appears twice in the frame"),
            Self::TooManyEntities { limit } => {
                write!(f, "more than {limit} entities; raise `max_entities` on both sides")
            }
            Self::ValueTooLarge { limit } => {
                write!(f, "the value takes over {limit} bytes, the limit `max_entity_bytes`")
            }
            Self::Unrecognized => f.write_str(
                "the packet is truncated or damaged, or is from another connection or before a reset",
            ),
            Self::Malformed { reason } => write!(f, "malformed packet: {reason}"),
            Self::TypeMismatch => {
                f.write_str("type mismatch: the sender's type has another fingerprint than this one; `for_peer` reads another version")
            }
            Self::ModelMismatch => {
                f.write_str("model mismatch: both sides must have the same model, or none")
            }
            Self::Incompatible { field, reason } => in_field(f, field, &Printable(reason)),
            Self::Invalid { field, cause } => in_field(f, field, cause),
            Self::InputRestarted => f.write_str(
                "the client's inputs have started over at an earlier tick; use a new `InputReceiver`",
            ),
        }
    }
}

impl std::error::Error for ReplicationError {}

impl From<pack_core::Error> for ReplicationError {
    fn from(error: pack_core::Error) -> Self {
        Self::Value(error)
    }
}

impl From<WalkError> for ReplicationError {
    fn from(error: WalkError) -> Self {
        Self::Invalid { field: error.path().into(), cause: error.cause() }
    }
}
