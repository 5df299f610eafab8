//! `packtool inspect`: what a replay or a save holds, and where its bits go.

use std::collections::HashMap;
use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::Result;
use pack_cli::text::{counted, grouped, printable};
use pack_core::TypeSchema;
use pack_core::dynamic::Node;
use pack_stream::{DynamicSave, FieldCost, FileSchema, Value};
use serde::Serialize;

use crate::json::{self, Json};
use crate::output::{waiting, write_to};
use crate::stored::{Replay, Source, Stored};
use crate::table::Table;

/// A header longer than this is cut short, except in JSON.
const HEADER_CHARS: usize = 300;

/// Show a replay's or a save's schema, contents and damage, and where its bits go
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,

    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
}

/// All that `inspect` finds. This is also its JSON.
#[derive(Serialize)]
struct Inspection {
    #[serde(flatten)]
    contents: Contents,
    bytes: u64,
    schema: Vec<String>,
    fields: Vec<Cost>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Contents {
    Replay(Recording),
    Save { entropy_coded: bool, plain_bytes: u64 },
}

#[derive(Serialize)]
struct Recording {
    ticks: Option<[u64; 2]>,
    frames: u64,
    chunks: u64,
    entities: u64,
    updates: u64,
    events: u64,
    #[serde(serialize_with = "as_json")]
    header: Option<Value>,
    event_schema: Option<Vec<String>>,
    cut: bool,
    damaged_index: bool,
    damaged_ticks: Vec<[u64; 2]>,
}

#[derive(Serialize)]
struct Cost {
    path: String,
    description: String,
    bits: f64,
    /// In a replay: those of its variant, or else all.
    #[serde(skip_serializing_if = "Option::is_none")]
    updates: Option<u64>,
}

pub fn run(options: &Options) -> Result<()> {
    let inspection = options.source.with(|stored| {
        let _spinner = waiting("Decoding");
        match stored {
            Stored::Replay(mut replay) => of_replay(&mut replay),
            Stored::Save(save) => of_save(&save),
            Stored::Schema(_) => Err(options.source.has_no_values()),
        }
    })?;
    write_to(None, |out| {
        if options.json { json::write_pretty(out, &inspection) } else { inspection.write(out) }
    })
}

fn of_replay(replay: &mut Replay) -> Result<Inspection> {
    let survey = replay.survey()?;
    let ends = |ticks: RangeInclusive<u64>| [*ticks.start(), *ticks.end()];
    let recording = Recording {
        ticks: replay.ticks().map(ends),
        frames: survey.frames,
        chunks: replay.chunks().len() as u64,
        entities: survey.entities,
        updates: survey.updates,
        events: survey.events,
        header: replay.header()?,
        event_schema: replay.event_schema().map(lines),
        cut: replay.is_truncated(),
        damaged_index: survey.damaged_index,
        damaged_ticks: survey.damage.into_iter().map(ends).collect(),
    };
    let variants = match &replay.schema().type_schema()[TypeSchema::ROOT] {
        Node::Enum(variants) if !variants.is_optional() => &variants[..],
        _ => &[],
    };
    let of_variants: HashMap<_, _> =
        variants.iter().map(|variant| &*variant.name).zip(survey.variant_updates).collect();
    let with_updates = |cost: FieldCost| {
        let mut prefixes = cost.path.match_indices('.').map(|(end, _)| &cost.path[..end]);
        let updates = prefixes.find_map(|prefix| of_variants.get(prefix).copied());
        Cost { updates: updates.or(Some(survey.updates)), ..cost.into() }
    };
    Ok(Inspection {
        contents: Contents::Replay(recording),
        bytes: survey.file_len,
        schema: lines(replay.schema()),
        fields: survey.field_costs.into_iter().map(with_updates).collect(),
    })
}

fn of_save(save: &DynamicSave) -> Result<Inspection> {
    let mut fields: Vec<_> = save.field_costs()?.into_iter().map(Cost::from).collect();
    let bits = save.file_len() as f64 * 8.0 - fields.iter().map(|field| field.bits).sum::<f64>();
    let description = "schema, checksum, padding".into();
    fields.push(Cost { path: "(container)".into(), description, bits, updates: None });
    Ok(Inspection {
        contents: Contents::Save {
            entropy_coded: save.is_entropy_coded(),
            plain_bytes: save.plain_len(),
        },
        bytes: save.file_len() as u64,
        schema: lines(save.schema()),
        fields,
    })
}

impl From<FieldCost> for Cost {
    fn from(FieldCost { path, description, bits, .. }: FieldCost) -> Self {
        Self { path, description, bits, updates: None }
    }
}

fn lines(schema: &FileSchema) -> Vec<String> {
    schema.to_string().lines().map(String::from).collect()
}

fn as_json<S: serde::Serializer>(value: &Option<Value>, out: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(Json).serialize(out)
}

impl Inspection {
    fn write(&self, out: &mut dyn Write) -> Result<()> {
        let size = counted(self.bytes, "byte", "bytes");
        let (summary, recording) = match &self.contents {
            Contents::Replay(recording) => (recording.summary(&size)?, Some(recording)),
            &Contents::Save { entropy_coded, plain_bytes } => {
                let coding = if entropy_coded { "entropy-coded from" } else { "stored plain in" };
                let value = format!("{coding} {}", counted(plain_bytes, "byte", "bytes"));
                let file = format!("a save of {size}");
                (vec![("File", file), ("Value", value), ("Damage", "none".into())], None)
            }
        };
        for (label, text) in summary {
            writeln!(out, "{label:<9} {}", printable(&text))?;
        }
        let events = recording.and_then(|recording| recording.event_schema.as_ref());
        for (title, schema) in [("Schema", Some(&self.schema)), ("Schema of events", events)] {
            let Some(schema) = schema else { continue };
            writeln!(out, "\n{title}")?;
            schema.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
        let updates = recording.map(|recording| recording.updates).filter(|&count| count > 0);
        Ok(write!(out, "\nWhere the bits go\n{}", self.costs(updates))?)
    }

    fn costs(&self, updates: Option<u64>) -> Table {
        let headings = ["field", "bytes", "share", "bits an update"];
        let mut table = Table::new(&headings[..if updates.is_some() { 4 } else { 3 }], 1);
        let all = self.bytes as f64 * 8.0;
        let fields =
            self.fields.iter().map(|field| (&*field.path, field.bits, updates.and(field.updates)));
        for (path, bits, updates) in fields.chain([("total", all, updates)]) {
            let cells = [
                if path.is_empty() { "(value)" } else { path }.into(),
                format!("{:.1}", bits / 8.0),
                format!("{:.1}%", 100.0 * bits / all),
            ];
            let mean = updates.map(|updates| format!("{:.2}", bits / updates.max(1) as f64));
            table.push(cells.into_iter().chain(mean));
        }
        table
    }
}

impl Recording {
    fn summary(&self, size: &str) -> Result<Vec<(&'static str, String)>> {
        let ticks = self.ticks.map_or("none".into(), |ticks| {
            format!("{}, {}", span(ticks), counted(self.frames, "frame", "frames"))
        });
        let updates = counted(self.updates, "update", "updates");
        let mut lines = vec![
            ("File", format!("a replay of {size} in {}", counted(self.chunks, "chunk", "chunks"))),
            ("Ticks", ticks),
            ("Entities", format!("{}, {updates}", grouped(self.entities))),
        ];
        if self.event_schema.is_some() {
            lines.push(("Events", grouped(self.events)));
        }
        if let Some(header) = &self.header {
            let mut text = json::compact(&Json(header))?;
            if let Some((end, _)) = text.char_indices().nth(HEADER_CHARS) {
                text.replace_range(end.., "… (--json shows all)");
            }
            lines.push(("Header", text));
        }
        let mut damage: Vec<_> = self
            .damaged_ticks
            .iter()
            .map(|&ticks| format!("ticks {} are lost", span(ticks)))
            .collect();
        if self.cut {
            damage.push("the file was cut short or never finished".into());
        }
        if self.damaged_index {
            damage.push("the index is damaged, which loses no frame".into());
        }
        if damage.is_empty() {
            damage.push("none".into());
        }
        lines.extend(damage.into_iter().map(|finding| ("Damage", finding)));
        Ok(lines)
    }
}

fn span([first, last]: [u64; 2]) -> String {
    if last == u64::MAX { format!("{first} and later") } else { format!("{first} to {last}") }
}
