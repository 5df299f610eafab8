//! Saves, and what they share with replays: the embedded schema, evolution and dynamic values.

mod bad_input;
mod disk;
mod dynamic;
#[path = "../shared/evolution.rs"]
mod evolution;
mod evolve_composed;
mod evolve_numbers;
mod evolve_shapes;
mod fixtures;
mod forged;
mod game;
mod large;
#[path = "../shared/pinned.rs"]
mod pinned;
mod round_trip;

use std::fmt::Debug;

use pack_core::Pack;
use pack_stream::{FileError, SaveOptions, load_from_bytes};

/// Saves `old` with and without entropy coding, and loads it as `New`.
#[track_caller]
fn evolve<New: Pack + Debug>(old: &impl Pack) -> Result<New, FileError> {
    let [plain, coded] = [false, true]
        .map(|coding| SaveOptions::new().entropy_coding(coding).save_to_bytes(old).unwrap())
        .map(|bytes| load_from_bytes::<New>(&bytes));
    assert_eq!(format!("{plain:?}"), format!("{coded:?}"));
    coded
}

/// The message with which `New` refuses a save of `old`.
#[track_caller]
fn refusal<New: Pack + Debug>(old: &impl Pack) -> String {
    evolve::<New>(old).unwrap_err().to_string()
}
