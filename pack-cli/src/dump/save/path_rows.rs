//! A save as CSV, with a row for each scalar, variant and empty part: its path, and what it is.

use std::fmt::Write as _;

use anyhow::Result;
use pack_stream::Value;

use super::events::{Output, Step};
use crate::dump::cells::{Sheet, push_name, write_cell, write_text};

pub struct PathRows<'a, 'b> {
    sheet: &'a mut Sheet<'b>,
    path: String,
    /// The length of the path before each step that it holds.
    lengths: Vec<usize>,
}

impl<'a, 'b> PathRows<'a, 'b> {
    pub fn new(sheet: &'a mut Sheet<'b>) -> Self {
        Self { sheet, path: String::new(), lengths: Vec::new() }
    }
}

impl Output for PathRows<'_, '_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::List(axes) if !axes.is_empty() => {
                (axes.iter().enumerate()).try_for_each(|(i, axis)| {
                    write_row(self.sheet, &format!("{}[{i}]", self.path), axis)
                })
            }
            _ => write_row(self.sheet, &self.path, value),
        }
    }

    fn enter(&mut self, step: Step<'_>) -> Result<()> {
        self.lengths.push(self.path.len());
        match step {
            Step::Field(name, _) => push_name(&mut self.path, name),
            Step::Variant(name) => {
                self.value(&Value::String(name.into()))?;
                push_name(&mut self.path, name);
            }
            Step::Element(index, _) => write!(self.path, "[{index}]")?,
            Step::Entry(step, _) => {
                write!(self.path, "[{}].{}", step / 2, ["key", "value"][(step % 2) as usize])?;
            }
            Step::InnerOption | Step::Hidden => {}
        }
        Ok(())
    }

    fn leave(&mut self, _: Step<'_>) -> Result<()> {
        self.path.truncate(self.lengths.pop().unwrap_or(0));
        Ok(())
    }
}

fn write_row(sheet: &mut Sheet<'_>, path: &str, value: &Value) -> Result<()> {
    write_text(sheet, path)?;
    write_cell(sheet, value)?;
    Ok(sheet.write_record(None::<&[u8]>)?)
}
