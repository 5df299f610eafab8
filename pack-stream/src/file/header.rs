//! Checks the header that every file starts with.

use super::{FileError, FileKind};

impl FileKind {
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
