//! The analysis in words and tables, for the terminal and the report alike.

use std::io::{self, Write};

use pack_cli::text::{counted, printable, significant};

use super::measure::Measurement;
use super::sweep::Analysis;
use crate::table::Table;

/// A table with its heading.
pub struct Section {
    pub title: &'static str,
    pub caption: String,
    pub table: Table,
}

/// What was read, as labelled lines.
pub fn summary(analysis: &Analysis) -> Vec<(&'static str, String)> {
    let mut lines = vec![(
        "Data",
        format!(
            "{} of {} over {}, taken as {} Hz",
            counted(analysis.rows, "row", "rows"),
            counted(analysis.entities, "entity", "entities"),
            counted(analysis.ticks, "tick", "ticks"),
            analysis.rate
        ),
    )];
    if !analysis.columns.is_empty() {
        let column = |(role, name): &(&str, String)| {
            if role == name { name.clone() } else { format!("{role}={name}") }
        };
        lines.push(("Columns", analysis.columns.iter().map(column).collect::<Vec<_>>().join(", ")));
    }
    lines.push(("Range", analysis.range.to_string()));
    if analysis.clamped > 0 {
        lines.push(("Clamped", counted(analysis.clamped, "point", "points")));
    }
    if analysis.skipped_rows > 0 {
        lines.push(("Skipped", counted(analysis.skipped_rows, "bad row", "bad rows")));
    }
    if let Some(axis) = analysis.flat_axis() {
        lines.push(("Hint", format!("{axis} never changes; --columns {axis}=none leaves it out")));
    }
    lines
}

pub fn sections(analysis: &Analysis) -> Vec<Section> {
    let mut sections = vec![grid(analysis)];
    if !(analysis.lattices.is_empty() && analysis.fitted_grid.is_empty()) {
        let mut rivals: Vec<_> =
            analysis.grid.iter().chain(&analysis.fitted_grid).chain(&analysis.lattices).collect();
        rivals.sort_by(|a, b| a.bits_per_vector.total_cmp(&b.bits_per_vector));
        rivals.dedup_by(|a, b| a.codec.attribute == b.codec.attribute);
        sections.push(Section {
            title: "Grid against lattices",
            caption:
                "at equal size; \"ratio\" compares greatest errors with the first of that size"
                    .into(),
            table: comparison(&rivals),
        });
    }
    if !analysis.rotations.is_empty() {
        sections.push(Section {
            title: "Rotations",
            caption: "errors in degrees, savings against four f32".into(),
            table: comparison(&analysis.rotations.iter().collect::<Vec<_>>()),
        });
    }
    sections
}

fn grid(analysis: &Analysis) -> Section {
    let headings = [
        "bits",
        "a vector",
        "saved",
        "RMSE",
        "mean error",
        "max error",
        "resolution",
        "kbit/s",
        "delta bits",
        "delta kbit/s",
    ];
    let mut table = Table::new(&headings, 0);
    for row in &analysis.grid {
        let bits = row.codec.bits.unwrap_or_default();
        let resolution = row.codec.resolution.map_or_else(String::new, figure);
        let size = [format!("{bits}{}", row.codec.float_note()), row.bits_per_vector.to_string()];
        table.push(
            size.into_iter()
                .chain(errors(row))
                .chain([resolution, rate(row.full_kbit_per_s)])
                .chain(deltas(row)),
        );
    }
    let caption = format!(
        "the same bits on each axis; errors are {}D distances, savings are against f32, kbit/s is for all entities",
        analysis.dimensions
    );
    Section { title: "Grid", caption, table }
}

fn comparison(rows: &[&Measurement]) -> Table {
    let headings = [
        "codec",
        "bits",
        "saved",
        "RMSE",
        "mean error",
        "max error",
        "ratio",
        "delta bits",
        "delta kbit/s",
    ];
    let mut table = Table::new(&headings, 1);
    for rivals in rows.chunk_by(|a, b| a.bits_per_vector == b.bits_per_vector) {
        for row in rivals {
            let ratio = row.max_error / rivals[0].max_error;
            let ratio = if ratio.is_finite() { format!("{ratio:.2}") } else { "-".into() };
            let codec = [
                format!("{}{}", row.codec.label(), row.codec.float_note()),
                row.bits_per_vector.to_string(),
            ];
            table.push(codec.into_iter().chain(errors(row)).chain([ratio]).chain(deltas(row)));
        }
    }
    table
}

fn errors(row: &Measurement) -> [String; 4] {
    [format!("{:.1}%", row.saved_percent), figure(row.rmse), figure(row.mae), figure(row.max_error)]
}

fn deltas(row: &Measurement) -> [String; 2] {
    [row.delta_bits.map(|bits| format!("{bits:.1}")), row.delta_kbit_per_s.map(rate)]
        .map(|cell| cell.unwrap_or("-".into()))
}

fn figure(value: f64) -> String {
    significant(value, 4)
}

fn rate(kbit_per_s: f64) -> String {
    significant(kbit_per_s, 3)
}

/// A field declaration with its attributes, under a comment with its costs.
pub fn declaration(row: &Measurement) -> String {
    let codec = &row.codec;
    let size = match codec.bits {
        Some(_) => format!("{} bits", row.bits_per_vector),
        None => format!("no range, {:.1} bits", row.bits_per_vector),
    };
    // On points that jump about, a difference is larger than the value and its changed bit.
    let delta_bits =
        row.delta_bits.filter(|&bits| codec.bits.is_none() || bits < row.bits_per_vector + 1.0);
    let delta = delta_bits.map_or_else(String::new, |bits| format!(", {bits:.1} as a delta"));
    let unit = if codec.is_rotation() { " degrees" } else { "" };
    let mut lines = vec![format!(
        "// {size}{delta}; error at most {}{unit}, and {} on this data",
        figure(codec.error_bound),
        figure(row.max_error)
    )];
    lines.extend(codec.notes.iter().map(|note| format!("// {note}")));
    lines.push(codec.attribute.clone());
    if let Some(path) = &codec.field {
        lines.push(format!(
            "{}: {},",
            printable(path.rsplit('.').next().unwrap_or(path)),
            codec.field_type
        ));
        return lines.join("\n");
    }
    if codec.bits.is_some() && delta_bits.is_some() {
        lines.push("#[delta]".into());
    }
    lines.push(format!(
        "{}: {},",
        if codec.is_rotation() { "rotation" } else { "position" },
        codec.field_type
    ));
    lines.join("\n")
}

pub fn write_text(out: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    for (label, text) in summary(analysis) {
        writeln!(out, "{label:<8} {}", printable(&text))?;
    }
    for Section { title, caption, table } in sections(analysis) {
        write!(out, "\n{title}: {caption}\n{table}")?;
    }
    if !analysis.suggestions.is_empty() {
        writeln!(out, "\nAttributes that meet the error; paste one for each field:")?;
    }
    for suggestion in &analysis.suggestions {
        writeln!(out)?;
        declaration(suggestion).lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    }
    Ok(())
}
