//! Finds the header and the delimiter in a file's first lines.

use super::ReadError;
use super::cells::{Cells, Delimiter, comment, is_blank};
use super::columns::{ColumnChoice, Columns};
use super::number::is_number;
use super::role::Role;

/// How many rows a possible header is tried on.
const TRIAL_ROWS: usize = 20;
/// How many lines are tried as the header.
const MAX_CANDIDATES: usize = 16;

pub(super) struct FileLayout {
    pub delimiter: Delimiter,
    /// One for each column; empty where the file gives none.
    pub names: Vec<String>,
    pub columns: Columns,
    /// The number of the last line that is header or title; 0 if there is none.
    pub preamble: usize,
    pub has_header: bool,
}

/// Whether a line is neither blank nor a comment.
pub(super) fn is_content(line: &str) -> bool {
    !is_blank(line) && comment(line).is_none()
}

impl FileLayout {
    pub fn detect(sample: &[String], choice: &ColumnChoice) -> Result<Self, ReadError> {
        if let Some(index) = sample.iter().take(TRIAL_ROWS).position(|line| line.contains('\0')) {
            return Err(ReadError::at(index as u64 + 1, "this is binary data, not CSV"));
        }
        if !sample.iter().any(|line| is_content(line)) {
            return Err(ReadError::in_file("the file has no rows"));
        }
        match Self::by_header(sample, choice) {
            Some(layout) => Ok(layout),
            None => Self::by_numbers(sample, choice),
        }
    }

    /// Whether a row has this layout's width. Empty cells at its end don't count.
    pub fn has_width(&self, cells: &Cells, row: &str) -> bool {
        let named = self
            .names
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(self.names.len(), |last| last + 1);
        cells.len() >= named && cells.filled(row) <= self.names.len()
    }

    /// Whether a line reads as a row of data.
    pub fn fits(&self, line: &str) -> bool {
        let mut cells = Cells::default();
        cells.split(line, self.delimiter)
            && self.has_width(&cells, line)
            && self.columns.position.iter().all(|&index| is_number(cells.get(line, index)))
    }

    /// Of the lines that name a position, the one that best fits the rows below it. A title may
    /// speak of x and y too, and a header may be a comment.
    fn by_header(sample: &[String], choice: &ColumnChoice) -> Option<Self> {
        let mut candidates: Vec<Self> = Vec::new();
        for (index, line) in sample.iter().enumerate() {
            let is_data = is_content(line) && candidates.iter().any(|layout| layout.fits(line));
            if is_data || candidates.len() >= MAX_CANDIDATES {
                break;
            }
            // Where two delimiters fit alike, the last candidate wins.
            for delimiter in Delimiter::ALL.into_iter().rev() {
                let Some(names) = header_names(line, delimiter) else {
                    continue;
                };
                if let Ok(columns) = Columns::resolve(&names, choice)
                    && !columns.position.iter().any(|&index| is_number(&names[index]))
                {
                    candidates.push(Self {
                        delimiter,
                        names,
                        columns,
                        preamble: index + 1,
                        has_header: true,
                    });
                }
            }
        }
        let score = |layout: &Self| {
            let rows = sample[layout.preamble..].iter().filter(|line| is_content(line));
            let fitting = rows.take(TRIAL_ROWS).filter(|line| layout.fits(line)).count();
            (fitting, is_content(&sample[layout.preamble - 1]))
        };
        let best = candidates.into_iter().max_by_key(score)?;
        // A title or comment that merely mentions x and y is no header.
        let (fitting, is_content) = score(&best);
        let is_prose =
            !is_content || (best.delimiter == Delimiter::Spaces && first_numbers(sample).is_some());
        (fitting > 0 || !is_prose).then_some(best)
    }

    /// The layout of a file with no header, or the reason why its header is of no use.
    fn by_numbers(sample: &[String], choice: &ColumnChoice) -> Result<Self, ReadError> {
        let Some((first, delimiter, width)) = first_numbers(sample) else {
            let index = sample.iter().position(|line| is_content(line)).unwrap_or(0);
            let names = Delimiter::ALL
                .into_iter()
                .filter_map(|delimiter| header_names(&sample[index], delimiter));
            let cause =
                names.max_by_key(Vec::len).and_then(|names| Columns::resolve(&names, choice).err());
            let cause = cause.unwrap_or_else(|| {
                "found neither a header with x and y nor a row of numbers".into()
            });
            return Err(ReadError::at(index as u64 + 1, cause));
        };
        let line = first as u64 + 1;
        if let Some(index) = sample[..first].iter().rposition(|line| is_content(line))
            && let Some(names) = header_names(&sample[index], delimiter)
            && (names.len() == width || names.iter().filter_map(|name| Role::of(name)).count() > 1)
        {
            let cause = Columns::resolve(&names, choice).err();
            let cause = cause.unwrap_or_else(|| {
                "this looks like a header, but does not fit the rows below".into()
            });
            return Err(ReadError::at(index as u64 + 1, cause));
        }
        let mut names = vec![String::new(); width];
        let columns = if let Some((header, rest)) = choice.as_header() {
            if header.len() != width {
                let cause =
                    format!("the row has {width} cells, but --columns lists {}", header.len());
                return Err(ReadError::at(line, cause));
            }
            names = header.to_vec();
            Columns::resolve(&names, &rest)
        } else if choice.names_a_position() {
            Columns::resolve(&names, choice)
        } else if width > 3 || starts_with_counter(&sample[first..], delimiter) {
            Err(format!(
                "there is no header, so the {width} columns are ambiguous; name them in order, as in --columns {}",
                ["x,y", "tick,x,y", "tick,x,y,z", "tick,entity,x,y,z"][width.min(5) - 2]
            ))
        } else {
            names = Role::POSITION[..width].iter().map(|role| role.name().to_owned()).collect();
            Columns::resolve(&names, choice)
        };
        let columns = columns.map_err(|cause| ReadError::at(line, cause))?;
        // A line above the first row that has a number and the same width is a bad row, not a
        // title.
        let is_row = |line: &String| {
            let mut cells = Cells::default();
            is_content(line)
                && cells.split(line, delimiter)
                && cells.iter(line).next().is_some_and(|cell| cell.is_empty() || is_number(cell))
        };
        let preamble = sample[..first].iter().position(is_row).unwrap_or(first);
        Ok(Self { delimiter, names, columns, preamble, has_header: false })
    }
}

/// A line's cells as names, unless it is a row of numbers.
fn header_names(line: &str, delimiter: Delimiter) -> Option<Vec<String>> {
    // A first column named "#" is no comment mark.
    let is_named_by_mark = |rest: &&str| matches!(delimiter, Delimiter::Byte(byte) if rest.as_bytes().first() == Some(&byte));
    let line = comment(line).filter(|rest| !is_named_by_mark(rest)).unwrap_or(line);
    let mut cells = Cells::default();
    if !cells.split(line, delimiter) || cells.len() < 2 {
        return None;
    }
    let is_unit = |cell: &&str| delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']);
    let names: Vec<_> =
        cells.iter(line).take(cells.filled(line)).filter(|cell| !is_unit(cell)).collect();
    let words = names.iter().filter(|name| name.contains(char::is_alphabetic) && !is_number(name));
    (words.count() >= 2).then(|| names.into_iter().map(str::to_owned).collect())
}

/// The first line that is mostly numbers: its index, delimiter and width.
fn first_numbers(sample: &[String]) -> Option<(usize, Delimiter, usize)> {
    let mut cells = Cells::default();
    sample.iter().enumerate().filter(|(_, line)| is_content(line)).find_map(|(index, line)| {
        let splits = Delimiter::ALL.into_iter().rev().filter_map(|delimiter| {
            let width = cells.split(line, delimiter).then(|| cells.filled(line))?;
            let numbers = cells.iter(line).filter(|cell| is_number(cell)).count();
            (numbers >= 2 && 2 * numbers > width).then_some((
                numbers * 1000 / width,
                delimiter,
                width,
            ))
        });
        splits.max_by_key(|split| split.0).map(|(_, delimiter, width)| (index, delimiter, width))
    })
}

/// Whether the first of three columns counts up in whole numbers, as a tick would, beside
/// fractions.
fn starts_with_counter(rows: &[String], delimiter: Delimiter) -> bool {
    let mut cells = Cells::default();
    let (mut counts, mut has_fractions) = (Vec::new(), false);
    for row in rows.iter().filter(|row| is_content(row)) {
        cells.split(row, delimiter);
        let (Ok(count), 3) = (cells.get(row, 0).parse::<u64>(), cells.filled(row)) else {
            return false;
        };
        counts.push(count);
        has_fractions |= cells.iter(row).any(|cell| cell.contains(['.', ',']));
    }
    has_fractions && counts.is_sorted() && counts.first() != counts.last()
}
