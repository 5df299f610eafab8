//! A row of text to its cells.
//!
//! The `csv` crate cannot split at runs of spaces, misses a quote that follows padding, and reads
//! `"1"2` as 12, so this is done here.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    pub const COMMA: Self = Self::Byte(b',');
    pub const SEMICOLON: Self = Self::Byte(b';');
    /// Where two split a file equally well, the earlier is taken.
    pub const ALL: [Self; 5] =
        [Self::Byte(b'\t'), Self::SEMICOLON, Self::Byte(b'|'), Self::COMMA, Self::Spaces];

    fn ends_cell(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Spaces => is_space(byte),
        }
    }

    fn pads_cell(self, byte: u8) -> bool {
        is_space(byte) && self != Self::Byte(byte)
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether a line holds nothing but empty cells, or is the fence of a pasted code block.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"'))
        || line.starts_with("```")
}

/// The text after a line's comment mark, if it has one.
pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    match line.as_bytes() {
        [b'#' | b'%', ..] => Some(&line[1..]),
        // A spreadsheet quotes a comment that holds its delimiter.
        [b'/', b'/', ..] | [b'"', b'#', b' ', ..] => Some(&line[2..]),
        _ => None,
    }
}

/// The position of the quote that closes a quoted cell, in text that starts inside it.
pub(super) fn closing_quote(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Where the cells of one row lie in its text.
#[derive(Default)]
pub(super) struct Cells {
    ranges: Vec<Range<usize>>,
    /// Where the cell starts whose quote is not yet closed.
    open: usize,
}

impl Cells {
    /// Splits a row. False if it ends inside quotes: append a line and `resume`.
    pub fn split(&mut self, row: &str, delimiter: Delimiter) -> bool {
        self.ranges.clear();
        self.open = 0;
        self.resume(row, delimiter)
    }

    pub fn resume(&mut self, row: &str, delimiter: Delimiter) -> bool {
        let bytes = row.as_bytes();
        let mut start = self.open;
        loop {
            start += bytes[start..].iter().take_while(|&&byte| delimiter.pads_cell(byte)).count();
            let mut end = start;
            if bytes.get(start) == Some(&b'"') {
                let Some(length) = closing_quote(&bytes[start + 1..]) else {
                    self.open = start;
                    return false;
                };
                end += length + 2;
            }
            let after_quote = end;
            end += bytes[end..].iter().take_while(|&&byte| !delimiter.ends_cell(byte)).count();
            // Text after the closing quote leaves the quotes in the cell, so it is no number.
            let is_quoted = after_quote > start && row[after_quote..end].trim().is_empty();
            self.ranges.push(if is_quoted { start + 1..after_quote - 1 } else { start..end });
            if end == bytes.len() {
                return true;
            }
            start = end + 1;
            if delimiter == Delimiter::Spaces && bytes[start..].iter().all(|&byte| is_space(byte)) {
                return true;
            }
        }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled(&self, row: &str) -> usize {
        (0..self.len()).rfind(|&index| !self.get(row, index).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell without its quotes and padding; empty beyond the row's end.
    pub fn get<'r>(&self, row: &'r str, index: usize) -> &'r str {
        self.ranges.get(index).map_or("", |range| row[range.clone()].trim())
    }

    pub fn iter<'r>(&self, row: &'r str) -> impl Iterator<Item = &'r str> {
        (0..self.len()).map(move |index| self.get(row, index))
    }
}
