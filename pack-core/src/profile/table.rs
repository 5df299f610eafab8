//! The findings as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Formatter};

use super::field::{Field, Short};
use crate::diagnostic::Number;

const HEADINGS: [&str; 7] = ["field", "bits", "share", "changes", "clamped", "seen", "declared"];
/// What in a suggestion bounds the values that a field can hold.
const RANGE_KEYS: [&str; 4] = ["pack(bits", "range =", "min =", "max_len ="];

pub fn write(f: &mut Formatter<'_>, fields: &[Field]) -> fmt::Result {
    let mut rows = Vec::from([HEADINGS.map(String::from)]);
    rows.extend(fields.iter().map(row));
    let [name, bits, share, changes, clamped, seen, _] = core::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    for row in &rows {
        let line = format!(
            "{:name$}  {:>bits$}  {:>share$}  {:>changes$}  {:>clamped$}  {:seen$}  {}",
            row[0], row[1], row[2], row[3], row[4], row[5], row[6]
        );
        writeln!(f, "{}", line.trim_end())?;
    }
    for field in fields {
        let Some(suggestion) = &field.suggestion else { continue };
        let verb = if suggestion.saved_bits < 0.0 { "costs" } else { "saves" };
        write!(f, "\n// {}: ", name_of(field))?;
        if field.clamped > 0 {
            write!(f, "stops the clamping, ")?;
        }
        write!(f, "{verb} about {:.1} bits a record", suggestion.saved_bits.abs())?;
        if let Some(error) = suggestion.max_error {
            write!(f, ", errs by up to {}", Short(Number::Float(error)))?;
        }
        if RANGE_KEYS.iter().any(|key| suggestion.attribute.contains(key)) {
            write!(f, "; its range fits only what was seen")?;
        }
        writeln!(f, "\n{}", suggestion.attribute)?;
    }
    Ok(())
}

fn name_of(field: &Field) -> &str {
    if field.path.is_empty() { "(value)" } else { &field.path }
}

fn row(field: &Field) -> [String; HEADINGS.len()] {
    let percent = |part: f64| format!("{:.1}%", 100.0 * part);
    let clamped = match field.clamped {
        0 => String::new(),
        times => format!("{times} ({})", percent(times as f64 / field.count as f64)),
    };
    [
        name_of(field).to_string(),
        format!("{:.2}", field.mean_bits),
        percent(field.share),
        field.change_rate.map_or("-".into(), percent),
        clamped,
        field.seen.clone(),
        field.declared.clone(),
    ]
}
