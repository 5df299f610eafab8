//! What the server and the client must agree on.

use std::time::Duration;

use glam::Vec3;
use pack_core::{Pack, fingerprint};
use pack_stream::Ack;

pub const TICK: Duration = Duration::from_millis(16);

#[derive(Pack, Clone, Debug, Default, PartialEq)]
pub struct Ship {
    #[delta(scale = 0.01, predict = linear)]
    pub position: Vec3,
    #[quant(bits = 10, min = 0, max = 360, wrap)]
    #[delta]
    pub heading: f32,
}

/// The client's packet.
#[derive(Pack)]
pub struct Command {
    pub ack: Ack,
    #[quant(axis)]
    pub steering: f32,
}

/// Netcode ignores a client whose id differs, so builds with different layouts never meet.
pub fn protocol_id() -> u64 {
    fingerprint::<(Ship, Command)>()
}
