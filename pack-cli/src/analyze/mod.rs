//! `packtool analyze`: what each bit width costs and loses on a user's tracks.

mod codec;
mod demo;
mod measure;
mod options;
mod present;
mod region;
mod replay;
mod report;
mod suggest;
mod sweep;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
pub use options::Options;
use pack_cli::tracks::{ReadOptions, Tracks};
use pack_stream::FileKind;
use replay::Fields;
use sweep::Analysis;

use crate::output::{self, check_report, input_name, is_standard, progress, short_name, write_to};
use crate::stored::Source;

pub fn run(options: &Options) -> Result<()> {
    let report = options.report.as_deref();
    check_report(report, options.tracks.as_deref())?;
    let (name, (tracks, fields)) = match &options.tracks {
        Some(path) if options.field.is_some() || is_replay(path) => (
            short_name(path),
            Source::default().of(path).with_replay(|file| replay::read(file, options))?,
        ),
        Some(path) => (
            short_name(path),
            (read(path, options).with_context(|| input_name(path))?, Fields::default()),
        ),
        None => ("the demo path".into(), (demo::tracks()?, Fields::default())),
    };
    let analysis = Analysis::of(&tracks, &fields, options)?;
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

/// It looks at no pipe but standard input, whose bytes it can leave unread.
fn is_replay(path: &Path) -> bool {
    let starts_so = |input: &mut dyn BufRead| {
        input.fill_buf().is_ok_and(|start| FileKind::of(start) == Some(FileKind::Replay))
    };
    if is_standard(path) {
        return starts_so(&mut io::stdin().lock());
    }
    path.is_file() && File::open(path).is_ok_and(|file| starts_so(&mut BufReader::new(file)))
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
