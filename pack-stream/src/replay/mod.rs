//! Replays: entities over time, in a file that can be streamed, sought in and salvaged.
//!
//! `record`, `head` and `index` are the container, and `model` turns frames into a chunk's bits.
//! `staging` and `recorder` write. `playback` decodes to codes, from which `typed` and `dynamic`
//! make values.

mod bridge;
mod chunk;
mod dynamic;
mod fixture;
mod frame;
mod head;
mod index;
mod model;
mod options;
mod playback;
mod record;
mod recorder;
mod scan;
mod staging;
mod typed;

pub use chunk::ChunkInfo;
pub use dynamic::{DynamicReplay, Survey};
pub use fixture::assert_replay_fixture;
pub use frame::Frame;
pub use options::{NoEvents, RecorderOptions, ReplayOptions};
pub use recorder::Recorder;
pub use typed::Replay;
