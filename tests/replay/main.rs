//! Replays, from the outside.

mod damage;
mod dynamic;
mod evolution;
mod fixtures;
mod forged;
mod kinds;
#[path = "../shared/pinned.rs"]
mod pinned;
mod playing;
mod recording;
mod scene;
mod size;
mod strangers;
