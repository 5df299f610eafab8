//! JSON that is safe to show on a terminal.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;
use pack_cli::text::is_unprintable;
use pack_stream::Value;
use serde::ser::{Error, Serialize, Serializer};

/// One value, indented.
pub fn write_pretty(out: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    write_escaped(out, &serde_json::to_string_pretty(value)?)?;
    Ok(writeln!(out)?)
}

/// One value with no line breaks, which is never held in memory.
pub fn write(out: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Escaping))?)
}

/// The same, as a line.
pub fn write_line(out: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    write(out, value)?;
    Ok(writeln!(out)?)
}

/// The same, as a string.
pub fn compact(value: &impl Serialize) -> Result<String> {
    let mut text = Vec::new();
    write(&mut text, value)?;
    Ok(String::from_utf8(text)?)
}

struct Escaping;

impl serde_json::ser::Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        write_escaped(out, text)
    }
}

/// JSON itself escapes only the controls below a space. The others can stand only in strings.
fn write_escaped(out: &mut (impl Write + ?Sized), json: &str) -> io::Result<()> {
    let mut rest = json;
    while let Some((at, c)) = rest.char_indices().find(|&(_, c)| c > '~' && is_unprintable(c)) {
        write!(out, "{}\\u{:04x}", &rest[..at], u32::from(c))?;
        rest = &rest[at + c.len_utf8()..];
    }
    out.write_all(rest.as_bytes())
}

/// A value from a replay or a save.
pub struct Json<'a>(pub &'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(value) => out.serialize_bool(*value),
            Value::Char(value) => out.serialize_char(*value),
            Value::Int(value) => out.serialize_i128(*value),
            Value::Uint(value) => out.serialize_u128(*value),
            // JSON has no number for these, and `null` would pass for `None`.
            Value::F32(value) if !value.is_finite() => out.collect_str(value),
            Value::F64(value) if !value.is_finite() => out.collect_str(value),
            Value::F32(value) => out.serialize_f32(*value),
            Value::F64(value) => out.serialize_f64(*value),
            Value::String(text) => out.serialize_str(text),
            Value::Option(None) => out.serialize_none(),
            // The brackets tell `Some(None)` from `None`.
            Value::Option(Some(inner)) if matches!(**inner, Value::Option(_)) => {
                out.collect_seq([Json(inner)])
            }
            Value::Option(Some(inner)) => Json(inner).serialize(out),
            Value::List(values) => out.collect_seq(values.iter().map(Json)),
            Value::Map(entries) => {
                out.collect_seq(entries.iter().map(|(key, value)| [Json(key), Json(value)]))
            }
            Value::Struct(fields) => Fields(fields).serialize(out),
            Value::Variant(name, fields) if fields.is_empty() => out.serialize_str(name),
            Value::Variant(name, fields) => out.collect_map([(&**name, Fields(fields))]),
            _ => Err(S::Error::custom("this packtool is too old for a kind of value in the file")),
        }
    }
}

struct Fields<'a>(&'a [(Arc<str>, Value)]);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (&**name, Json(value))))
    }
}
