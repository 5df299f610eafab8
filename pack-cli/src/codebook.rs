//! `packtool codebook`: a table of evenly spread directions or rotations.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use pack_cli::text::{grouped, significant};
use pack_core::geometry::{Codebook, Progress};
use serde::Serialize;

use crate::json;
use crate::output::{check_output, is_standard, progress, tell, write_to};

/// Spread directions or rotations evenly, and write them as a codebook
#[derive(clap::Args)]
pub struct Options {
    /// The number of entries: up to 65536, or a multiple of 8 up to 524288 with --symmetric
    #[arg(value_name = "N")]
    len: usize,

    /// Rotations (x, y, z, w) in place of directions
    #[arg(long)]
    rotations: bool,

    /// Mirror an eighth of the entries: quicker to build and smaller to ship, at a little more error
    #[arg(long)]
    symmetric: bool,

    /// Write to this file in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// [default: pack for a file whose name does not end in .json, and otherwise json]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The entries and their error
    Json,
    /// The bytes that pack_core::decode turns into a Codebook
    Pack,
}

#[derive(Serialize)]
struct Listing<'a> {
    kind: &'static str,
    bits: u32,
    symmetric: bool,
    max_error_degrees: f64,
    entries: Vec<&'a [f32]>,
}

pub fn run(options: &Options) -> Result<()> {
    let file = options.output.as_deref().filter(|path| !is_standard(path));
    check_output(file, None)?;
    let is_json = file.is_none_or(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    });
    let format = options.format.unwrap_or(if is_json { Format::Json } else { Format::Pack });
    ensure!(
        format == Format::Json || file.is_some() || !io::stdout().is_terminal(),
        "--format pack is not text; give --output a file"
    );
    match options.rotations {
        true => write::<4>("rotations", options, format),
        false => write::<3>("directions", options, format),
    }
}

fn write<const D: usize>(kind: &'static str, options: &Options, format: Format) -> Result<()> {
    let codebook = relax::<D>(options)?;
    let (bits, max_error_degrees) = (codebook.bits(), codebook.max_error());
    write_to(options.output.as_deref(), |out| {
        if format == Format::Pack {
            return Ok(out.write_all(&pack_core::encode(&codebook)?)?);
        }
        let entries: Vec<_> = codebook.iter().collect();
        let entries = entries.iter().map(|entry| &entry[..]).collect();
        let symmetric = options.symmetric;
        json::write_line(out, &Listing { kind, bits, symmetric, max_error_degrees, entries })
    })?;
    let (len, error) = (grouped(codebook.len() as u64), significant(max_error_degrees, 4));
    tell("done", &format!("{len} {kind} in {bits} bits, greatest error {error} degrees"));
    Ok(())
}

fn relax<const D: usize>(options: &Options) -> Result<Codebook<D>> {
    let bar = progress("Relaxing", Some(1));
    let show = |Progress { round, rounds, max_error, .. }| {
        bar.set_length(rounds.into());
        bar.set_position(round.into());
        bar.set_message(format!("Relaxing, error {}°", significant(max_error, 4)));
    };
    Ok(match options.symmetric {
        true => Codebook::relax_symmetric(options.len, show)?,
        false => Codebook::relax(options.len, show)?,
    })
}
