//! The formats of files, and the magic number and version that each starts with.

use std::fmt;

/// The file formats of this library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// One value.
    Save,
    /// Entities over time.
    Replay,
}

impl FileKind {
    pub(crate) const HEADER_LEN: usize = 5;

    /// Tells a file's format from its first four bytes or more.
    pub fn of(start: &[u8]) -> Option<Self> {
        [Self::Save, Self::Replay].into_iter().find(|kind| start.starts_with(&kind.header()[..4]))
    }

    /// The first byte is not ASCII and can't start UTF-8, so no text file passes for one of these.
    pub(crate) const fn header(self) -> [u8; Self::HEADER_LEN] {
        match self {
            Self::Save => *b"\x89PKS\x01",
            Self::Replay => *b"\x89PKR\x02",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Save => "save",
            Self::Replay => "replay",
        })
    }
}
