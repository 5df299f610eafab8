//! Values as the cells of a spreadsheet.

use std::borrow::Cow;
use std::fmt::Write as _;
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

/// One row for each scalar, variant and empty part of a value: its path, and what it is.
pub fn write_paths(sheet: &mut Sheet<'_>, path: &mut String, value: &Value) -> Result<()> {
    let len = path.len();
    let mut part = |sheet: &mut Sheet<'_>, step: &dyn Fn(&mut String), value: &Value| {
        step(path);
        let written = write_paths(sheet, path, value);
        path.truncate(len);
        written
    };
    let index = |path: &mut String, index: usize, suffix: &str| {
        write!(path, "[{index}]{suffix}").expect("a string takes any text");
    };
    match value {
        Value::Option(Some(inner)) => part(sheet, &|_| {}, inner),
        Value::List(values) if !values.is_empty() => (values.iter().enumerate())
            .try_for_each(|(i, value)| part(sheet, &|path| index(path, i, ""), value)),
        Value::Map(entries) if !entries.is_empty() => {
            entries.iter().enumerate().try_for_each(|(i, (key, value))| {
                part(sheet, &|path| index(path, i, ".key"), key)?;
                part(sheet, &|path| index(path, i, ".value"), value)
            })
        }
        Value::Struct(fields) if !fields.is_empty() => (fields.iter())
            .try_for_each(|(name, value)| part(sheet, &|path| push_name(path, name), value)),
        Value::Variant(variant, fields) => {
            part(sheet, &|_| {}, &Value::String(variant.to_string()))?;
            fields.iter().try_for_each(|(name, value)| {
                part(sheet, &|path| push_name(path, &format!("{variant}.{name}")), value)
            })
        }
        _ => {
            write_text(sheet, path)?;
            write_cell(sheet, value)?;
            Ok(sheet.write_record(None::<&[u8]>)?)
        }
    }
}
