//! The magic number and format version that every file starts with.

use std::fmt;

use super::FileError;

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

    /// Checks the start of a file: at least its header, or all of it if it is shorter.
    pub(crate) fn check_header(self, start: &[u8]) -> Result<(), FileError> {
        let [magic @ .., supported] = self.header();
        match (Self::of(start), start.get(magic.len())) {
            _ if start.is_empty() => Err(FileError::Empty),
            _ if magic.starts_with(start) => Err(FileError::Truncated),
            (found, _) if found != Some(self) => {
                Err(FileError::OtherFormat { expected: self, found })
            }
            (_, Some(&found)) if found > supported => {
                Err(FileError::NewerVersion { found, supported })
            }
            (_, Some(0)) => Err(FileError::Damaged { reason: "there is no format version 0" }),
            _ => Ok(()),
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
