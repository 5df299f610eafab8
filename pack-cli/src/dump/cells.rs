//! Values as the cells of a spreadsheet.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use pack_cli::text::spreadsheet;
use pack_stream::Value;

use crate::json::{self, Json};

pub type Sheet<'a> = csv::Writer<&'a mut dyn Write>;

/// Numbers stay numbers, and all else stays text. What is not a scalar becomes JSON.
pub fn write_cell(sheet: &mut Sheet<'_>, value: &Value) -> Result<()> {
    let text: Cow<'_, str> = match value {
        Value::Int(number) => return Ok(sheet.write_field(number.to_string())?),
        Value::F32(number) if !number.is_finite() => number.to_string().into(),
        Value::F64(number) if !number.is_finite() => number.to_string().into(),
        Value::F32(number) => return Ok(sheet.write_field(format!("{number:?}"))?),
        Value::F64(number) => return Ok(sheet.write_field(format!("{number:?}"))?),
        Value::Char(letter) => letter.to_string().into(),
        Value::String(text) => text.into(),
        _ => json::compact(&Json(value))?.into(),
    };
    write_text(sheet, &text)
}

pub fn write_text(sheet: &mut Sheet<'_>, text: &str) -> Result<()> {
    Ok(sheet.write_field(spreadsheet(text).as_bytes())?)
}

/// Adds a field's name to a path.
pub fn push_name(path: &mut String, name: &str) {
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(name);
}
