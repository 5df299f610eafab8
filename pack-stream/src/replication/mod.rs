//! State replication over a lossy network, with no I/O of its own.
//!
//! `frames` turns values into `row`s once for all clients. A `sender` picks the rows that a client
//! lacks and codes them by the grammar in `wire`, against `baselines` that the `receiver` builds
//! alike. A `model` changes only how that grammar's decisions become bits.

mod baselines;
mod encoder;
mod error;
mod frames;
mod input;
mod model;
mod options;
mod past;
mod quality;
mod receiver;
mod row;
mod sender;
mod slot_set;
mod trainer;
mod translator;
mod wire;

pub use error::ReplicationError;
pub use frames::Frames;
pub use input::{InputAck, InputEvent, InputOptions, InputReceiver, InputSender};
pub use model::Model;
pub use options::ReplicationOptions;
pub use receiver::{Despawn, DespawnCause, Entities, EntityEvent, PacketStatus, Receiver};
pub use sender::{ALWAYS, AckStatus, PacketCost, PacketProfile, Priority, SendStats, Sender};
pub use trainer::{Trainer, TrainerOptions};
pub use translator::Translator;
pub use wire::Ack;
