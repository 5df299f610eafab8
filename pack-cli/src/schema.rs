//! `packtool schema`: the type that a save, a replay or a `.schema` file describes.

use std::path::PathBuf;

use anyhow::{Result, bail};
use pack_cli::text::printable;
use pack_core::TypeSchema;
use pack_stream::SchemaChange;
use serde_json::json;

use crate::output::{input_name, tell, write_to};
use crate::stored::{Source, Stored, event_schema};

/// Show the schema of a save, a replay or a .schema file, or compare two
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,

    /// Print JSON in place of a list of the fields
    #[arg(long)]
    json: bool,

    /// Show the type of a replay's events, and not of its entities
    #[arg(long)]
    events: bool,

    /// List the changes from this version to FILE's, and fail if either can't read all of the other
    #[arg(long, value_name = "OLD")]
    compare: Option<PathBuf>,

    /// Fail only if this version can't read the other, as `new` for saves
    #[arg(long, value_name = "VERSION", requires = "compare")]
    reader: Option<Version>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Version {
    Old,
    New,
}

pub fn run(options: &Options) -> Result<()> {
    let schema = options.source.with(|stored| chosen(stored, options))?;
    if let Some(old) = &options.compare {
        return compare(
            &options.source.of(old).with(|stored| chosen(stored, options))?,
            &schema,
            options,
        );
    }
    write_to(None, |out| {
        if options.json {
            return Ok(writeln!(out, "{}", schema.to_json())?);
        }
        if let Some(name) = schema.type_name(TypeSchema::ROOT) {
            writeln!(out, "{}", printable(name))?;
        }
        write!(out, "{schema}")?;
        if schema.is_complete() {
            writeln!(out, "fingerprint: {:#018x}", schema.fingerprint())?;
        }
        Ok(())
    })
}

fn compare(old: &TypeSchema, new: &TypeSchema, options: &Options) -> Result<()> {
    if !(old.is_complete() && new.is_complete()) {
        tell(
            "warning",
            "a save or a replay holds no defaults, so as a reader it lacks them; compare .schema files",
        );
    }
    let changes = pack_stream::compare(old, new)?;
    let written = write_to(None, |out| {
        if options.json {
            let object = |change: &SchemaChange| {
                let SchemaChange { path, description, new_cannot_read, old_cannot_read, .. } =
                    change;
                json!({"path": path, "change": description, "new_cannot_read": new_cannot_read, "old_cannot_read": old_cannot_read})
            };
            return crate::json::write_pretty(out, &Vec::from_iter(changes.iter().map(object)));
        }
        for change in &changes {
            let path = if change.path.is_empty() { "(value)" } else { &change.path };
            writeln!(out, "{}: {}", printable(path), printable(&change.description))?;
            for (direction, reason) in [
                ("new can't read old", &change.new_cannot_read),
                ("old can't read new", &change.old_cannot_read),
            ] {
                reason.iter().try_for_each(|reason| {
                    writeln!(out, "    {direction}: {}", printable(reason))
                })?;
            }
        }
        if changes.is_empty() {
            writeln!(out, "No changes.")?;
        }
        Ok(())
    });
    // The verdict comes first, so that a closed pipe can't hide it.
    let fails = |reader, obstacle: fn(&SchemaChange) -> bool| {
        options.reader.is_none_or(|only| only == reader) && changes.iter().any(obstacle)
    };
    match (
        fails(Version::Old, |change| change.old_cannot_read.is_some()),
        fails(Version::New, |change| change.new_cannot_read.is_some()),
    ) {
        (true, true) => bail!("neither version can read all that the other writes"),
        (true, false) => bail!("the old version can't read all that the new one writes"),
        (false, true) => bail!("the new version can't read all that the old one writes"),
        (false, false) => written,
    }
}

fn chosen(stored: Stored, options: &Options) -> Result<TypeSchema> {
    Ok(match (stored, options.events) {
        (Stored::Replay(replay), true) => event_schema(&replay)?.type_schema().clone(),
        (_, true) => {
            bail!("{} is no replay, so it has no events", input_name(&options.source.file))
        }
        (Stored::Replay(replay), false) => replay.schema().type_schema().clone(),
        (Stored::Save(save), false) => save.schema().type_schema().clone(),
        (Stored::Schema(schema), false) => *schema,
    })
}
