//! Reads the rows of a file whose layout is known.

use super::ReadError;
use super::cells::{Cells, Delimiter, closing_quote, comment, is_blank};
use super::clock::{Unit, iso_seconds};
use super::layout::{FileLayout, is_content};
use super::lines::{Lines, MAX_LINE_BYTES};
use super::number::{Decimal, Numbers, is_number};
use super::role::{Role, is_unit, time_unit};
use crate::text::counted;

/// One row of data, as it is in the file.
pub(super) struct Record<'r> {
    pub line: u64,
    pub tick: Option<f64>,
    /// Of a file that has ticks too.
    pub side_time: Option<f64>,
    pub entity: Option<&'r str>,
    pub position: [f64; 3],
    pub rotation: Option<[f32; 4]>,
}

pub(super) struct Rows<'a> {
    lines: Lines<'a>,
    layout: &'a FileLayout,
    numbers: Numbers,
    pub unit: Unit,
    text: String,
    cells: Cells,
}

impl<'a> Rows<'a> {
    pub fn new(
        mut lines: Lines<'a>,
        layout: &'a FileLayout,
        decimal: Option<Decimal>,
    ) -> Result<Self, ReadError> {
        let mut numbers = Numbers::new(decimal, layout.delimiter == Delimiter::SEMICOLON);
        let mut cells = Cells::default();
        for row in &lines.sample()?[layout.preamble..] {
            if is_content(row)
                && cells.split(row, layout.delimiter)
                && layout.has_width(&cells, row)
            {
                let numeric = layout.columns.roles().filter(|(role, _)| *role != Role::Entity);
                numeric.for_each(|(_, index)| numbers.learn(cells.get(row, index)));
            }
        }
        let mut unit = Unit::default();
        let time = layout.columns.time.or(layout.columns.side_time);
        unit.stated = time.and_then(|index| time_unit(&layout.names[index]));
        Ok(Self { lines, layout, numbers, unit, text: String::new(), cells })
    }

    /// The next row. After an error that is `skippable`, reading can go on.
    pub fn next(&mut self) -> Result<Option<Record<'_>>, ReadError> {
        loop {
            self.text.clear();
            if !self.lines.next(&mut self.text)? {
                return Ok(None);
            }
            let line = self.lines.number;
            if is_blank(&self.text) || self.is_comment(line)? {
                continue;
            }
            if line <= self.layout.preamble as u64 {
                if self.layout.fits(&self.text) {
                    return Err(ReadError::in_row(line, "a row of data stands above the header"));
                }
                continue;
            }
            self.split(line)?;
            if !self.repeats_header() && !self.gives_units(line) {
                return self.parse(line).map(Some);
            }
        }
    }

    fn is_comment(&self, line: u64) -> Result<bool, ReadError> {
        const SPREADSHEET_ERRORS: [&str; 7] =
            ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"];
        let Some(rest) = comment(&self.text) else {
            return Ok(false);
        };
        if SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)) {
            return Ok(false);
        }
        // In a column of text, "#7" could be a player or a colour.
        let starts_with_number =
            self.layout.columns.roles().any(|(role, index)| index == 0 && role != Role::Entity);
        if !starts_with_number && !rest.starts_with(' ') && self.layout.fits(&self.text) {
            let cause =
                "this could be a comment or a row; put a space after the mark, or quote the cell";
            return Err(ReadError::in_row(line, cause).in_column(0, &self.layout.names));
        }
        Ok(true)
    }

    /// Splits the row, and takes in the lines that a quoted cell runs over.
    fn split(&mut self, line: u64) -> Result<(), ReadError> {
        let mut is_whole = self.cells.split(&self.text, self.layout.delimiter);
        while !is_whole {
            self.text.push('\n');
            let start = self.text.len();
            let has_more = self.lines.next(&mut self.text)?;
            let closes = closing_quote(&self.text.as_bytes()[start..]).is_some();
            // A stray quote must not swallow rows. Only the end of a first cell looks like a row by
            // right.
            let swallows =
                !(closes && self.cells.len() == 0) && self.layout.fits(&self.text[start..]);
            if !has_more || swallows || self.text.len() > MAX_LINE_BYTES {
                return Err(ReadError::at(line, "a quote opens and is not closed")
                    .in_column(self.cells.len(), &self.layout.names));
            }
            is_whole = closes && self.cells.resume(&self.text, self.layout.delimiter);
        }
        Ok(())
    }

    /// Joined files repeat their header.
    fn repeats_header(&self) -> bool {
        let same = |(_, index): (Role, usize)| {
            self.cells.get(&self.text, index) == self.layout.names[index]
        };
        self.layout.has_header && self.layout.columns.roles().all(same)
    }

    /// Some recorders put a row of units under the header.
    fn gives_units(&self, line: u64) -> bool {
        let is_unit = |&index: &usize| is_unit(self.cells.get(&self.text, index));
        line == self.layout.preamble as u64 + 1 && self.layout.columns.position.iter().all(is_unit)
    }

    fn parse(&mut self, line: u64) -> Result<Record<'_>, ReadError> {
        let FileLayout { names, columns, .. } = self.layout;
        if !self.layout.has_width(&self.cells, &self.text) {
            return Err(self.wrong_width(line));
        }
        let cell = |index| self.cells.get(&self.text, index);
        let bad = |index, cause| ReadError::in_row(line, cause).in_column(index, names);
        let mut record = Record {
            line,
            tick: None,
            side_time: None,
            entity: None,
            position: [0.0; 3],
            rotation: None,
        };
        if let Some(index) = columns.tick {
            record.tick = Some(self.numbers.whole(cell(index)).map_err(|cause| bad(index, cause))?);
        }
        let mut time = |numbers: &mut Numbers, index| {
            let iso = |cause| {
                iso_seconds(cell(index)).inspect(|_| self.unit.stated = Some(1.0)).ok_or(cause)
            };
            numbers.real(cell(index)).or_else(iso).inspect(|&time| self.unit.see(time))
        };
        if let Some(index) = columns.time {
            record.tick = Some(time(&mut self.numbers, index).map_err(|cause| bad(index, cause))?);
        }
        record.side_time =
            columns.side_time.and_then(|index| time(&mut self.numbers.clone(), index).ok());
        let mut real = |index| self.numbers.real(cell(index)).map_err(|cause| bad(index, cause));
        if let Some(index) = columns.entity {
            if cell(index).is_empty() {
                return Err(bad(index, "the cell is empty".into()));
            }
            record.entity = Some(cell(index));
        }
        for (axis, &index) in record.position.iter_mut().zip(&columns.position) {
            *axis = real(index)?;
        }
        if let Some(indices) = columns.rotation {
            let mut rotation = [0.0; 4];
            for (component, index) in rotation.iter_mut().zip(indices) {
                *component = real(index)? as f32;
            }
            if rotation == [0.0; 4] {
                return Err(bad(indices[3], "the quaternion is zero, which is no rotation".into()));
            }
            record.rotation = Some(rotation);
        }
        Ok(record)
    }

    fn wrong_width(&self, line: u64) -> ReadError {
        let (found, expected) = (self.cells.len(), self.layout.names.len());
        let cells = counted(found as u64, "cell", "cells");
        let mut cause = format!("the row has {cells} where {expected} are expected");
        if found > expected
            && self.layout.delimiter == Delimiter::COMMA
            && self.cells.iter(&self.text).all(is_number)
        {
            cause.push_str(
                "; if its numbers have commas, quote them or part the cells with semicolons",
            );
        }
        ReadError::in_row(line, cause).in_column(found.min(expected), &self.layout.names)
    }
}
