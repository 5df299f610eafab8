//! `packtool dump`: a replay's or a save's values as JSON Lines or CSV.

mod cells;
mod columns;
mod save;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use columns::Columns;
use pack_stream::{DynamicSave, FileError, Value};
use serde::Serialize;

use crate::json::{self, Json};
use crate::output::{check_output, input_name, tell, write_to};
use crate::stored::{Replay, Source, Stored, event_schema};

/// Write a replay's or a save's values as JSON Lines or CSV
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,

    /// Write CSV in place of JSON Lines
    #[arg(long)]
    csv: bool,

    /// Write to this file in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The first tick to write
    #[arg(long, value_name = "TICK", help_heading = "Replays")]
    from: Option<u64>,

    /// The last tick to write
    #[arg(long, value_name = "TICK", help_heading = "Replays")]
    to: Option<u64>,

    /// Write only these entities, and no events
    #[arg(long, value_name = "ID,…", value_delimiter = ',', help_heading = "Replays")]
    entity: Vec<u64>,

    /// Write only the events
    #[arg(long, conflicts_with = "entity", help_heading = "Replays")]
    events: bool,

    /// Warn of damaged chunks and go on
    #[arg(long, help_heading = "Replays")]
    skip_damage: bool,
}

/// An entity at a tick, or an event.
#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Entity { tick: u64, entity: u64, value: Json<'a> },
    Event { tick: u64, event: Json<'a> },
}

pub fn run(options: &Options) -> Result<()> {
    if let (Some(from), Some(to)) = (options.from, options.to) {
        ensure!(from <= to, "--from {from} is after --to {to}");
    }
    let output = options.output.as_deref();
    check_output(output, Some(&options.source.file))?;
    options.source.with(|stored| {
        write_to(output, |out| match stored {
            Stored::Replay(mut replay) => write_replay(&mut replay, options, out),
            Stored::Save(save) => write_save(&save, options, out),
            Stored::Schema(_) => Err(options.source.has_no_values()),
        })
    })
}

fn write_save(save: &DynamicSave, options: &Options, out: &mut dyn Write) -> Result<()> {
    ensure!(
        options.from.or(options.to).is_none() && options.entity.is_empty() && !options.events,
        "{} is a save, which has no ticks, entities or events to choose from",
        input_name(&options.source.file)
    );
    if !options.csv {
        save::write(save, &mut save::JsonText::new(out))?;
        return Ok(writeln!(out)?);
    }
    let mut sheet = csv::Writer::from_writer(out);
    sheet.write_record(["field", "value"])?;
    save::write(save, &mut save::PathRows::new(&mut sheet))?;
    Ok(sheet.flush()?)
}

fn write_replay(replay: &mut Replay, options: &Options, out: &mut dyn Write) -> Result<()> {
    let (schema, keys): (_, &[_]) = match options.events {
        true => (event_schema(replay)?, &["tick"]),
        false => (replay.schema(), &["tick", "entity"]),
    };
    if !options.csv {
        return each_row(replay, options, |row| json::write_line(out, &row));
    }
    let (columns, headings) = Columns::of(schema, keys)?;
    let mut sheet = csv::Writer::from_writer(out);
    sheet.write_record(headings)?;
    let mut has_left_out_events = false;
    each_row(replay, options, |row| {
        let (keys, value): (&[u64], &Value) = match row {
            Row::Entity { tick, entity, value } => (&[tick, entity], value.0),
            Row::Event { tick, event } if options.events => (&[tick], event.0),
            Row::Event { .. } => {
                has_left_out_events = true;
                return Ok(());
            }
        };
        keys.iter().try_for_each(|key| sheet.write_field(key.to_string()))?;
        columns.write(&mut sheet, Some(value))?;
        Ok(sheet.write_record(None::<&[u8]>)?)
    })?;
    if has_left_out_events {
        tell("note", "events have columns of their own; --events writes them");
    }
    Ok(sheet.flush()?)
}

fn each_row(
    replay: &mut Replay,
    options: &Options,
    mut write: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let (first, last) = (options.from.unwrap_or(0), options.to.unwrap_or(u64::MAX));
    let on_error = |error: FileError| match &error {
        FileError::DamagedChunk { ticks, .. } if *ticks.end() < first || *ticks.start() > last => {
            Ok(())
        }
        FileError::DamagedChunk { .. } if options.skip_damage => {
            tell("warning", &error.to_string());
            Ok(())
        }
        FileError::DamagedChunk { .. } => {
            bail!("{}: {error} (--skip-damage goes on)", input_name(&options.source.file))
        }
        _ => Err(error.into()),
    };
    replay.seek(first).or_else(on_error)?;
    let (mut is_empty, mut has_passed_last) = (true, false);
    while !has_passed_last {
        let frame = match replay.next_frame() {
            Ok(Some(frame)) => frame,
            Ok(None) => break,
            Err(error) => {
                on_error(error)?;
                continue;
            }
        };
        let tick = frame.tick();
        has_passed_last = tick >= last;
        let is_chosen = |id| options.entity.is_empty() || options.entity.contains(&id);
        let entities = (frame.iter().filter(|&(id, _)| !options.events && is_chosen(id)))
            .map(|(entity, value)| Row::Entity { tick, entity, value: Json(value) });
        let events = (frame.events().iter().filter(|_| options.entity.is_empty()))
            .map(|event| Row::Event { tick, event: Json(event) });
        for row in entities.chain(events).filter(|_| tick <= last) {
            is_empty = false;
            write(row)?;
        }
    }
    if replay.is_truncated() && !has_passed_last {
        tell("warning", "the file was cut short or never finished, so its end may be missing");
    }
    if let Some(ticks) = replay.ticks().filter(|_| is_empty) {
        let (first, last) = ticks.into_inner();
        tell("warning", &format!("nothing matches; the replay has ticks {first} to {last}"));
    }
    Ok(())
}
