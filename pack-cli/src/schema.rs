//! `packtool schema`: the type that a save, a replay or a `.schema` file describes.

use anyhow::{Result, bail};
use pack_core::TypeSchema;

use crate::output::{input_name, write_to};
use crate::stored::{Source, Stored, event_schema};

/// Show the schema of a save, a replay or a .schema file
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
}

pub fn run(options: &Options) -> Result<()> {
    let schema = options.source.with(|stored| chosen(stored, options))?;
    write_to(None, |out| {
        if options.json {
            return Ok(writeln!(out, "{}", schema.to_json())?);
        }
        if let Some(name) = schema.type_name(TypeSchema::ROOT) {
            writeln!(out, "{}", pack_cli::text::printable(name))?;
        }
        write!(out, "{schema}")?;
        if schema.is_complete() {
            writeln!(out, "fingerprint: {:#018x}", schema.fingerprint())?;
        }
        Ok(())
    })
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
