//! Replays, from the outside.

mod damage;
mod dynamic;
mod evolution;
mod fixtures;
mod forged;
mod kinds;
mod playing;
mod recording;
mod scene;
mod size;
mod strangers;
