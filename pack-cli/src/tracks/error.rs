//! What is wrong with a file, and where.

use std::fmt;

use crate::text::quoted;

/// A fault in a file of tracks. Text from the file is escaped, so it is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReadError {
    /// The line, from 1, if the fault has one.
    pub line: Option<u64>,
    /// The column's number, from 1, and its name.
    pub column: Option<(usize, String)>,
    /// The cause, and how to mend it.
    pub cause: String,
    /// Whether the fault is in one row only, so that skipping bad rows would get past it.
    pub skippable: bool,
}

impl ReadError {
    pub(super) fn in_file(cause: impl Into<String>) -> Self {
        Self { line: None, column: None, cause: cause.into(), skippable: false }
    }

    pub(super) fn at(line: u64, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::in_file(cause) }
    }

    pub(super) fn in_row(line: u64, cause: impl Into<String>) -> Self {
        Self { skippable: true, ..Self::at(line, cause) }
    }

    pub(super) fn in_column(self, index: usize, names: &[String]) -> Self {
        let name = names.get(index).cloned().unwrap_or_default();
        Self { column: Some((index + 1, name)), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}")?;
            match &self.column {
                Some((number, name)) if name.is_empty() => write!(f, ", column {number}")?,
                Some((number, name)) => write!(f, ", column {number} ({})", quoted(name))?,
                None => {}
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ReadError {}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::in_file(error.to_string())
    }
}
