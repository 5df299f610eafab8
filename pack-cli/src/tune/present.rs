//! The tuning in words and tables, for the terminal and as a page.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use pack_cli::text::{counted, html, printable, significant};

use super::search::{Advice, Cost, Tuning};
use crate::page;
use crate::table::Table;

const COSTS: &str = "Where the bytes of a mean packet go";

fn summary(tuning: &Tuning) -> [(&'static str, String); 2] {
    let Tuning { link, packets, bytes_per_packet, .. } = tuning;
    let (round_trip, loss) = (counted(link.round_trip, "tick", "ticks"), 100.0 * link.loss);
    [
        (
            "Link",
            format!(
                "a round trip of {round_trip}, {loss:.1}% loss, packets of up to {} bytes",
                link.packet_size
            ),
        ),
        (
            "Packets",
            format!(
                "{} of {bytes_per_packet:.1} bytes on average, with every entity visible",
                counted(*packets, "packet", "packets")
            ),
        ),
    ]
}

impl Cost {
    fn total(&self) -> f64 {
        self.spawns + self.updates + self.resends
    }
}

fn costs(tuning: &Tuning) -> Table {
    let mut table = Table::new(&["field", "bytes", "share", "spawns", "updates", "resends"], 1);
    let mut push = |name: String, total: f64, parts: &[f64]| {
        let share = format!("{:.1}%", 100.0 * total / tuning.bytes_per_packet);
        table.push(
            [name, format!("{total:.2}"), share]
                .into_iter()
                .chain(parts.iter().map(|bytes| format!("{bytes:.2}"))),
        );
    };
    let mut push_cost =
        |name, cost: &Cost| push(name, cost.total(), &[cost.spawns, cost.updates, cost.resends]);
    for variant in &tuning.variants {
        push_cost(
            if variant.path.is_empty() { "(entities)".into() } else { variant.path.clone() },
            variant,
        );
        for field in &tuning.fields {
            match field.path.strip_prefix(&variant.path) {
                Some("") => push_cost("  (which entity)".into(), field),
                Some(name) if variant.path.is_empty() || name.starts_with('.') => {
                    push_cost(format!("  {}", name.trim_start_matches('.')), field)
                }
                _ => {}
            }
        }
    }
    push("(despawns)".into(), tuning.despawns, &[]);
    push("(headers)".into(), tuning.headers, &[]);
    table
}

/// Each list of advice, with its title and what to make of it.
fn sections(tuning: &Tuning) -> [(&'static str, String, &[Advice]); 2] {
    let (start, tuned) = (
        tuning.unlimited_bytes_per_packet.unwrap_or(tuning.bytes_per_packet),
        tuning.predicted_bytes_per_packet,
    );
    let lossless = match tuning.advice[..] {
        [] => "None saves anything.".into(),
        _ => format!(
            "Put each in place of the field's #[quant] and #[delta]. With all, a packet goes from {start:.1} to {tuned:.1} bytes."
        ),
    };
    let coarser = match tuning.coarser[..] {
        [] => "None saves anything.".into(),
        _ => format!(
            "Take one for a field if the game can bear its error. With the first of each, a packet goes from {tuned:.1} to {:.1} bytes.",
            tuning.predicted_coarser_bytes_per_packet
        ),
    };
    [
        ("Attributes that change no value", lossless, &tuning.advice),
        ("Attributes that cost precision", coarser, &tuning.coarser),
    ]
}

fn declaration(advice: &Advice) -> String {
    let unit = if advice.in_degrees { " degrees" } else { "" };
    let [new, old] = [advice.max_error, advice.old_max_error].map(|error| significant(error, 3));
    let error = match advice.old_max_error {
        _ if advice.max_error == 0.0 => "exact".into(),
        _ if new == old => format!("errs by up to {new}{unit}, as now"),
        0.0 if advice.in_degrees => format!(
            "errs by up to {new}{unit}; it assumes unit length, as all recorded values have"
        ),
        0.0 => format!("errs by up to {new}, where it is exact now; it refuses NaN and infinity"),
        _ => format!("errs by up to {new}{unit}, against {old} now"),
    };
    let fields = printable(&advice.fields.join(", "));
    format!(
        "// {fields}: saves {:.2} bytes a packet; {error}\n{}",
        advice.saved_bytes,
        advice.attributes.join("\n")
    )
}

pub fn write_text(out: &mut dyn Write, tuning: &Tuning) -> io::Result<()> {
    for (label, text) in summary(tuning) {
        writeln!(out, "{label:<8} {text}")?;
    }
    write!(out, "\n{COSTS}\n{}", costs(tuning))?;
    for (title, caption, advice) in sections(tuning) {
        writeln!(out, "\n{title}\n{caption}")?;
        for advice in advice {
            writeln!(out)?;
            declaration(advice).lines().try_for_each(|line| writeln!(out, "    {line}"))?;
        }
    }
    Ok(())
}

pub fn page(name: &str, tuning: &Tuning) -> Result<String, fmt::Error> {
    let mut page = page::start(&format!("Packets for {name}"), &summary(tuning), &tuning.warnings)?;
    for (title, caption, advice) in sections(tuning) {
        page::heading(&mut page, title, &caption)?;
        advice.iter().try_for_each(|advice| page::code(&mut page, &declaration(advice)))?;
    }
    writeln!(page, "<h2>{COSTS}</h2>")?;
    write_bars(&mut page, &tuning.fields)?;
    costs(tuning).write_html(&mut page)?;
    Ok(page + page::END)
}

/// The costliest fields, each as a bar of three parts.
fn write_bars(page: &mut String, fields: &[Cost]) -> fmt::Result {
    const PARTS: [&str; 3] = ["spawns", "updates", "resends"];
    let mut fields = Vec::from_iter(fields);
    fields.sort_by(|a, b| b.total().total_cmp(&a.total()));
    let key = PARTS.map(|part| format!("<span class=\"key {part}\">{part}</span>"));
    writeln!(page, "<p>{}</p>\n<div class=\"bars\">", key.join(" "))?;
    for field in fields.iter().take(12) {
        write!(
            page,
            "<span>{}</span><div>",
            html(if field.path.is_empty() { "(which entity)" } else { &field.path })
        )?;
        for (part, bytes) in PARTS.into_iter().zip([field.spawns, field.updates, field.resends]) {
            write!(
                page,
                "<span class=\"{part}\" style=\"width: {:.1}%\"></span>",
                100.0 * bytes / fields[0].total()
            )?;
        }
        page.push_str("</div>\n");
    }
    page.write_str("</div>\n")
}
