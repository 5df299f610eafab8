//! Packs every entity of a match, whole, as deltas and in frames, and checks each round trip.
//!
//! `cargo run --release --example snapshot [TRACKS.csv]`

mod measure;
mod simulation;
mod tracks;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use pack_core::Pack;

use measure::{Entity, report};

#[derive(Pack, Clone, Debug, PartialEq)]
#[pack(max_bits = 160)]
struct Player {
    #[pack(bits = 10)]
    id: u32,
    #[pack(range = 0..=3)]
    team: u8,
    #[pack(bits = 4)]
    flags: u32,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
}

/// What a file of tracks knows about an entity.
#[derive(Pack, Clone, Debug, PartialEq)]
struct Body {
    #[pack(varint)]
    id: u64,
    #[delta(scale = 0.1)]
    position: [f32; 3],
    #[quant(rotation, bits = 32)]
    #[delta]
    rotation: Option<[f32; 4]>,
}

impl Entity for Player {
    fn raw_bytes(&self) -> usize {
        let Self { id, team, flags, heading, health, position } = self;
        size_of_val(id)
            + size_of_val(team)
            + size_of_val(flags)
            + size_of_val(heading)
            + size_of_val(health)
            + size_of_val(position)
    }

    fn position(&self) -> [f32; 3] {
        self.position
    }
}

impl Entity for Body {
    fn raw_bytes(&self) -> usize {
        size_of_val(&self.id) + size_of_val(&self.position) + size_of_val(self.rotation.as_slice())
    }

    fn position(&self) -> [f32; 3] {
        self.position
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => report("a simulated match", &simulation::play()),
        [path] => {
            let name = Path::new(path).display();
            let tracks =
                tracks::read(Path::new(path)).map_err(|error| format!("{name}: {error}"))?;
            report(&name.to_string(), &tracks)
        }
        _ => Err("usage: snapshot [TRACKS.csv]".into()),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
