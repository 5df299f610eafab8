//! `packtool analyze`: what each bit width costs and loses on a user's tracks.

mod codec;
mod demo;
mod measure;
mod options;
mod present;
mod region;
mod report;
mod suggest;
mod sweep;

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
pub use options::Options;
use pack_cli::tracks::{ReadOptions, Tracks};
use sweep::Analysis;

use crate::output::{self, check_output, input_name, is_standard, progress, write_to};

pub fn run(options: &Options) -> Result<()> {
    let report = options.report.as_deref();
    ensure!(
        !report.is_some_and(is_standard),
        "--report needs a file, since the results go to standard output"
    );
    check_output(report, options.tracks.as_deref())?;
    let (name, tracks) = match &options.tracks {
        // A report gets passed around, so it leaves out the folders.
        Some(path) => (
            input_name(path.file_name().map_or(path, Path::new)),
            read(path, options).with_context(|| input_name(path))?,
        ),
        None => ("the demo path".into(), demo::tracks()?),
    };
    let analysis = Analysis::of(&tracks, options)?;
    for warning in &analysis.warnings {
        output::tell("warning", warning);
    }
    // First, so that a closed pipe doesn't cost the report.
    if report.is_some() {
        let page = report::page(&name, &analysis, &tracks)?;
        write_to(report, |file| Ok(file.write_all(page.as_bytes())?))?;
    }
    write_to(None, |out| {
        if options.json {
            crate::json::write_pretty(out, &analysis)
        } else {
            Ok(present::write_text(out, &analysis)?)
        }
    })
}

fn read(path: &Path, options: &Options) -> Result<Tracks> {
    let read_options = ReadOptions {
        columns: options.columns.clone().unwrap_or_default(),
        decimal: options.decimal,
        skip_bad_rows: options.skip_bad_rows,
    };
    let (input, length): (Box<dyn io::Read>, _) = if is_standard(path) {
        (Box::new(io::stdin().lock()), None)
    } else {
        let file = File::open(path)?;
        let length = Some(file.metadata()?)
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        (Box::new(file), length)
    };
    Tracks::read(progress("Reading", length).wrap_read(input), &read_options).map_err(|error| {
        if error.skippable {
            anyhow!("{error} (--skip-bad-rows leaves such rows out)")
        } else {
            error.into()
        }
    })
}
