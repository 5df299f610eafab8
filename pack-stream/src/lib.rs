//! Replication, replays and saves for types that derive [`Pack`](pack_core::Pack). One declaration
//! serves all three.
//!
//! A *frame* is a tick and the entities alive at it, as `(id, &value)` pairs in any order. Ticks
//! rise, and may have gaps. An entity that is absent from a frame is despawned.
//!
//! ```
//! use std::io::Cursor;
//!
//! use pack_core::Pack;
//! use pack_stream::{Frames, Receiver, Recorder, Replay, Sender};
//!
//! #[derive(Debug, PartialEq, Pack)]
//! struct Ship {
//!     #[delta(scale = 0.25, predict = linear)]
//!     position: [f32; 2],
//! }
//!
//! let ship = Ship { position: [3.0, 0.5] };
//!
//! // Replicate it. Moving the packet and the ack is your transport's job.
//! let (mut frames, mut sender, mut receiver) = (Frames::new(), Sender::new(), Receiver::new());
//! frames.push(1, [(7, &ship)])?;
//! let mut packet = [0; 1200];
//! let len = sender.write(&frames, &mut packet)?;
//! receiver.read(&packet[..len])?;
//! sender.ack(receiver.ack());
//! assert_eq!(receiver.get(7), Some(&ship));
//!
//! // Record it, to any `Write`.
//! let mut recorder = Recorder::new(Vec::new())?;
//! recorder.push(1, [(7, &ship)])?;
//! let mut replay = Replay::<Ship, _>::open(Cursor::new(recorder.finish()?))?;
//! assert_eq!(replay.next_frame()?.unwrap().get(7), Some(&ship));
//!
//! // Save it. `save` and `load` do the same with a path.
//! let saved = pack_stream::save_to_bytes(&ship)?;
//! assert_eq!(pack_stream::load_from_bytes::<Ship>(&saved)?, ship);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Options |
//! |---|---|---|
//! | Keep clients' entities up to date | [`Frames`], [`Sender`], [`Receiver`], [`Ack`] | [`ReplicationOptions`] |
//! | See where their bytes go | [`Sender::profile`], [`PacketProfile`] | |
//! | Make those packets smaller | [`Trainer`], [`Model`] | [`TrainerOptions`] |
//! | Draw them smoothly | [`Timeline`] | |
//! | Read a peer that has another version of a type | [`Translator`], [`Receiver::for_peer`], [`InputReceiver::for_peer`], [`compare`] | |
//! | Send a client's inputs | [`InputSender`], [`InputReceiver`], [`InputAck`] | [`InputOptions`] |
//! | Record and play a match | [`Recorder`], [`Replay`] | [`RecorderOptions`], [`ReplayOptions`] |
//! | Save and load a value | [`save`], [`load`], [`save_to_bytes`], [`load_from_bytes`] | [`SaveOptions`] |
//! | Read a file without its Rust type | [`DynamicReplay`], [`DynamicSave`], [`Value`] | |
//! | Replicate without a Rust type | [`Message`] | |
//! | Test that old files still open | [`assert_replay_fixture`], [`assert_save_fixture`] | |
//!
//! Packets fail with a [`ReplicationError`]. Files carry their schema, so they outlive changes to the
//! type, and fail with a [`FileError`]. The guides and the formats are in the repository's `docs`
//! folder.

mod file;
mod message;
mod replay;
mod replication;
mod timeline;

pub use file::{
    AtomicFile, DynamicSave, FieldCost, FileError, FileKind, FileSchema, SaveOptions, SchemaChange,
    Value, assert_save_fixture, compare, load, load_from_bytes, save, save_to_bytes,
};
pub use message::Message;
pub use replay::{
    ChunkInfo, DynamicReplay, Frame, NoEvents, Recorder, RecorderOptions, Replay, ReplayOptions,
    Survey, assert_replay_fixture,
};
pub use replication::{
    ALWAYS, Ack, AckStatus, Despawn, DespawnCause, Entities, EntityEvent, Frames, InputAck,
    InputEvent, InputOptions, InputReceiver, InputSender, Model, PacketCost, PacketProfile,
    PacketStatus, Priority, Receiver, ReplicationError, ReplicationOptions, SendStats, Sender,
    Trainer, TrainerOptions, Translator,
};
pub use timeline::Timeline;

/// What the tests and `pack-bevy` share with this crate. Nothing here is part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::file::Transcoder;
    pub use crate::timeline::Clock;
}
