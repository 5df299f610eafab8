//! A client's inputs, each of which the server must get once and in order.
//!
//! There is no time to resend an input, so every packet repeats those that are not yet acked.

mod packet;
mod receiver;
mod sender;

use pack_core::Pack;

pub use self::receiver::{InputEvent, InputReceiver};
pub use self::sender::InputSender;
use super::wire::checksum;

/// The most inputs in one packet, which bounds the work of reading it.
const MAX_REDUNDANCY: usize = 1024;

/// Settings for an [`InputSender`] and its [`InputReceiver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputOptions {
    redundancy: usize,
    max_queued: usize,
    max_input_bytes: usize,
    connection: u64,
}

impl InputOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { redundancy: 32, max_queued: 1024, max_input_bytes: 1024, connection: 0 }
    }

    /// How many of the newest unacked inputs ride in each packet: 32 by default, from 1 to 1,024.
    /// At one packet a tick, it takes this many losses in a row to leave a gap.
    #[must_use]
    pub const fn redundancy(mut self, inputs: usize) -> Self {
        self.redundancy = if inputs > MAX_REDUNDANCY { MAX_REDUNDANCY } else { inputs };
        if inputs == 0 {
            self.redundancy = 1;
        }
        self
    }

    /// How many inputs may wait in the receiver: 1,024 by default, and at least 1. Later ones are
    /// neither taken nor acked until there is room.
    #[must_use]
    pub const fn max_queued(mut self, inputs: usize) -> Self {
        self.max_queued = if inputs == 0 { 1 } else { inputs };
        self
    }

    /// The greatest encoded size of one input: 1,024 bytes by default.
    #[must_use]
    pub const fn max_input_bytes(mut self, bytes: usize) -> Self {
        self.max_input_bytes = bytes;
        self
    }

    /// As [`ReplicationOptions::connection`](crate::ReplicationOptions::connection).
    #[must_use]
    pub const fn connection(mut self, number: u64) -> Self {
        self.connection = number;
        self
    }
}

impl Default for InputOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Tells an [`InputSender`] the newest tick that the server has. It rides in the server's packets,
/// and each replaces all before it. The default acks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pack)]
pub struct InputAck {
    #[pack(varint)]
    tick: Option<u64>,
    check: u16,
}

impl InputAck {
    fn new(tick: u64, key: u64) -> Self {
        Self { tick: Some(tick), check: checksum(key, &tick.to_le_bytes()) as u16 }
    }
}

/// What ties packets and acks to one connection, between two resets.
fn key(options: &InputOptions, resets: u64) -> u64 {
    options.connection ^ resets.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
