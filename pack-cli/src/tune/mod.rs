//! `packtool tune`: which attributes make a recorded match's packets smaller.

mod candidates;
mod declarations;
mod link;
mod options;
mod present;
mod recording;
mod search;

use anyhow::Result;
pub use options::Options;

use self::recording::Recording;
use self::search::Tuning;
use crate::output::{self, check_report, short_name, write_to};

pub fn run(options: &Options) -> Result<()> {
    let (report, input) = (options.report.as_deref(), &options.source.file);
    check_report(report, Some(input))?;
    let recording = options.source.with_replay(|replay| Recording::read(replay, options))?;
    let tuning = Tuning::of(&recording, &options.link)?;
    for warning in &tuning.warnings {
        output::tell("warning", warning);
    }
    // First, so that a closed pipe doesn't cost the report.
    if report.is_some() {
        let page = present::page(&short_name(input), &tuning)?;
        write_to(report, |file| Ok(file.write_all(page.as_bytes())?))?;
    }
    write_to(None, |out| match options.json {
        true => crate::json::write_pretty(out, &tuning),
        false => Ok(present::write_text(out, &tuning)?),
    })
}
