//! `packtool`: choose bit widths from data, and look inside replays and saves.

mod analyze;
mod codebook;
mod dump;
mod generate;
mod inspect;
mod json;
mod leaves;
mod output;
mod page;
mod schema;
mod stored;
mod table;
mod tune;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Choose bit widths from your own data, tune packets, look inside replays and saves, and generate clients
#[derive(Parser)]
#[command(name = "packtool", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Analyze(Box<analyze::Options>),
    Tune(tune::Options),
    Inspect(inspect::Options),
    Dump(dump::Options),
    Schema(schema::Options),
    Generate(generate::Options),
    Codebook(codebook::Options),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Analyze(options) => analyze::run(&options),
        Command::Tune(options) => tune::run(&options),
        Command::Inspect(options) => inspect::run(&options),
        Command::Dump(options) => dump::run(&options),
        Command::Schema(options) => schema::run(&options),
        Command::Generate(options) => generate::run(&options),
        Command::Codebook(options) => codebook::run(&options),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            output::tell("error", &format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has had all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = if let Some(json) = cause.downcast_ref::<serde_json::Error>() {
            json.io_error_kind()
        } else if let Some(csv::ErrorKind::Io(error)) = cause.downcast_ref().map(csv::Error::kind) {
            Some(error.kind())
        } else {
            cause.downcast_ref().map(io::Error::kind)
        };
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}
