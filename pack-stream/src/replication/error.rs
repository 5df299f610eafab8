//! Why a frame, an entity, an input or a packet is refused.

use std::fmt;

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
                f.write_str("type mismatch: the sender's type has another fingerprint than this one")
            }
            Self::ModelMismatch => {
                f.write_str("model mismatch: both sides must have the same model, or none")
            }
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
