//! Why a call failed.

use pack_core::Cause;
use pack_core::dynamic::{InvalidSchema, WalkError};
use pack_stream::{FileError, ReplicationError};

/// What a call returns if it fails. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// The handle was freed, was never given out, or is of another kind.
    Handle = -1,
    /// A pointer is null, or a number is outside what the call takes.
    Argument = -2,
    /// The buffer or the budget is too short.
    ShortBuffer = -3,
    /// The bytes are no schema.
    Schema = -4,
    /// A value can't be encoded, or bytes stand for no value.
    Invalid = -5,
    /// The input ends before its value does.
    Truncated = -6,
    /// The input goes on after its value.
    Trailing = -7,
    /// The unused bits of the last byte are not zero.
    Padding = -8,
    /// The input is over a limit on size or depth.
    Limit = -9,
    /// The packet is cut, damaged or from across a restart. Treat it as lost.
    Unrecognized = -10,
    /// The sender has another type or model.
    Mismatch = -11,
    /// Another version of the type, or this value of it, can't be translated.
    Incompatible = -12,
    /// The file is no replay, or a part of it is damaged.
    File = -13,
    /// pack has a fault. Free the objects that the call was given.
    Panic = -14,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub code: PackError,
    pub path: String,
    pub cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(code: PackError, cause: impl ToString) -> Self {
        Self { code, path: String::new(), cause: cause.to_string() }
    }

    fn at(self, path: impl ToString) -> Self {
        Self { path: path.to_string(), ..self }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        let code = match cause {
            Cause::Truncated => PackError::Truncated,
            Cause::TrailingBytes { .. } => PackError::Trailing,
            Cause::NonZeroPadding => PackError::Padding,
            Cause::TooDeep | Cause::AllocationLimit => PackError::Limit,
            _ => PackError::Invalid,
        };
        Self::new(code, cause)
    }
}

impl From<pack_core::Error> for Error {
    fn from(error: pack_core::Error) -> Self {
        Self::from(error.cause()).at(error.path())
    }
}

impl From<WalkError> for Error {
    fn from(error: WalkError) -> Self {
        Self::from(error.cause()).at(error.path())
    }
}

impl From<InvalidSchema> for Error {
    fn from(error: InvalidSchema) -> Self {
        Self::new(PackError::Schema, error)
    }
}

impl From<ReplicationError> for Error {
    fn from(error: ReplicationError) -> Self {
        use ReplicationError::*;
        let code = match error {
            Value(error) => return error.into(),
            Invalid { field, cause, .. } => return Self::from(cause).at(field),
            Incompatible { field, reason, .. } => {
                return Self::new(PackError::Incompatible, reason).at(field);
            }
            TickNotRising { .. } => PackError::Argument,
            BudgetTooSmall { .. } => PackError::ShortBuffer,
            TooManyEntities { .. } | ValueTooLarge { .. } => PackError::Limit,
            Unrecognized => PackError::Unrecognized,
            TypeMismatch | ModelMismatch => PackError::Mismatch,
            _ => PackError::Invalid,
        };
        Self::new(code, error)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Stored { field, cause, .. } => Self::from(cause).at(field),
            FileError::FrameTooLarge { .. } => Self::new(PackError::Limit, error),
            _ => Self::new(PackError::File, error),
        }
    }
}
