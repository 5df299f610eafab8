//! Why a file could not be written or read.

use std::fmt;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use pack_core::__private::walk::{Fault, Graph, Printable};
use pack_core::Cause;

use super::FileKind;

/// Why a save or a replay could not be written or read.
#[non_exhaustive]
pub enum FileError {
    /// The operating system, or the reader or writer, failed.
    #[non_exhaustive]
    Io {
        /// The file, if it was given by its path.
        path: Option<PathBuf>,
        /// The failure.
        source: io::Error,
    },
    /// The file has no bytes at all.
    Empty,
    /// The file is of another format.
    #[non_exhaustive]
    OtherFormat {
        /// What it should have been.
        expected: FileKind,
        /// What it is, if it is another of this library's formats.
        found: Option<FileKind>,
    },
    /// A later version of this library wrote the file, in a format that this one doesn't know.
    #[non_exhaustive]
    NewerVersion {
        /// The file's format version.
        found: u8,
        /// The latest that can be read.
        supported: u8,
    },
    /// The file ends early.
    Truncated,
    /// The file's bytes are not those that were written.
    #[non_exhaustive]
    Damaged {
        /// How that shows.
        reason: &'static str,
    },
    /// The file's schema is malformed, or a schema is too large for a file.
    #[non_exhaustive]
    InvalidSchema {
        /// What is wrong with it.
        reason: String,
    },
    /// The type has changed in a way that can't be bridged, or can no longer hold a stored value.
    #[non_exhaustive]
    Incompatible {
        /// The field's path, such as `players[3].level`; empty for the value as a whole.
        field: String,
        /// What the file holds, and why it doesn't fit.
        reason: String,
    },
    /// A stored value is invalid under the file's own schema, or exceeds the limits.
    #[non_exhaustive]
    Stored {
        /// The field's path; empty for the value as a whole.
        field: String,
        /// What is wrong with it.
        cause: Cause,
    },
    /// A value can't be encoded, or decoded as its Rust type.
    Value(pack_core::Error),
    /// A chunk of a replay is damaged. The others can still be read.
    #[non_exhaustive]
    DamagedChunk {
        /// The ticks that are lost. They run to `u64::MAX` if the damage hides their end.
        ticks: RangeInclusive<u64>,
    },
    /// A frame's tick is not later than the last one recorded.
    #[non_exhaustive]
    TickNotRising {
        /// The frame's tick.
        tick: u64,
        /// The newest tick recorded.
        newest: u64,
    },
    /// A frame has two entities with one id.
    #[non_exhaustive]
    DuplicateId {
        /// The frame's tick.
        tick: u64,
        /// The id.
        id: u64,
    },
    /// A frame is over [`max_parts`](crate::ReplayOptions::max_parts).
    #[non_exhaustive]
    FrameTooLarge {
        /// The frame's tick.
        tick: u64,
        /// The limit that was in force.
        limit: u64,
    },
    /// One entity or event of a frame can't be recorded or read.
    #[non_exhaustive]
    InFrame {
        /// The frame's tick.
        tick: u64,
        /// The entity's id, or `None` for an event.
        id: Option<u64>,
        /// What is wrong with its value.
        error: Box<FileError>,
    },
}

impl FileError {
    pub(crate) fn stored(fault: &Fault, graph: &Graph) -> Self {
        Self::Stored { field: fault.path(graph), cause: *fault.cause() }
    }

    pub(crate) fn in_frame(self, tick: u64, id: Option<u64>) -> Self {
        Self::InFrame { tick, id, error: Box::new(self) }
    }

    pub(crate) fn at(path: &Path, source: io::Error) -> Self {
        Self::Io { path: Some(path.into()), source }
    }
}

impl From<io::Error> for FileError {
    fn from(source: io::Error) -> Self {
        Self::Io { path: None, source }
    }
}

impl From<pack_core::Error> for FileError {
    fn from(error: pack_core::Error) -> Self {
        Self::Value(error)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path: Some(path), source } => write!(f, "{}: {source}", path.display()),
            Self::Io { path: None, source } => write!(f, "{source}"),
            Self::Empty => f.write_str("the file is empty"),
            Self::OtherFormat { expected, found: Some(found) } => {
                write!(f, "the file is a {found}, not a {expected}")
            }
            Self::OtherFormat { expected, found: None } => {
                write!(f, "the file is not a pack {expected}: its magic number is another format's")
            }
            Self::NewerVersion { found, supported } => write!(
                f,
                "the file has format version {found}, which is newer than this program's \
                 {supported}; update the program to read it"
            ),
            Self::Truncated => f.write_str("the file is truncated: it was cut short"),
            Self::Damaged { reason } => write!(f, "the file is damaged: {reason}"),
            Self::InvalidSchema { reason } => write!(f, "the schema is invalid: {reason}"),
            Self::Incompatible { field, reason } => in_field(f, field, &Printable(reason)),
            Self::Stored { field, cause } => {
                in_field(f, field, &format_args!("{cause}{}", remedy(*cause)))
            }
            Self::Value(error) => write!(f, "{error}{}", remedy(error.cause())),
            Self::DamagedChunk { ticks } => match (ticks.start(), ticks.end()) {
                (first, &u64::MAX) => write!(f, "the replay is damaged from tick {first} on"),
                (first, last) => write!(f, "the chunk of ticks {first} to {last} is damaged"),
            },
            Self::TickNotRising { tick, newest } => {
                write!(f, "ticks must rise, but tick {tick} comes after tick {newest}")
            }
            Self::DuplicateId { tick, id } => write!(f, "tick {tick}: duplicate entity id {id}"),
            Self::FrameTooLarge { tick, limit } => write!(
                f,
                "tick {tick}: the frame is over the limit of {limit} parts; raise `max_parts`"
            ),
            Self::InFrame { tick, id: Some(id), error } => {
                write!(f, "tick {tick}, entity {id}: {error}")
            }
            Self::InFrame { tick, id: None, error } => write!(f, "tick {tick}, event: {error}"),
        }
    }
}

fn remedy(cause: Cause) -> &'static str {
    if cause == Cause::AllocationLimit { "; raise `max_allocation`" } else { "" }
}

pub(crate) fn in_field(
    f: &mut fmt::Formatter<'_>,
    field: &str,
    what: &dyn fmt::Display,
) -> fmt::Result {
    // A recursive value's path can run to pages.
    const END_LEN: usize = 100;
    if field.len() > 3 * END_LEN {
        let start = &field[..field.floor_char_boundary(END_LEN)];
        let end = &field[field.ceil_char_boundary(field.len() - END_LEN)..];
        write!(f, "`{}…{}`: ", Printable(start), Printable(end))?;
    } else if !field.is_empty() {
        write!(f, "`{}`: ", Printable(field))?;
    }
    write!(f, "{what}")
}

// `unwrap` shows this, so it should read as well as the message does.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FileError({self})")
    }
}

impl std::error::Error for FileError {}
