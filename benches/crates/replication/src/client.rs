//! A client whose acks take six ticks to reach its sender.

use std::collections::VecDeque;

use pack_core::Pack;
use pack_stream::{Ack, Model, Receiver, ReplicationOptions};

pub const ACK_DELAY: usize = 6;
pub const BUDGET: usize = 1200;

pub struct Client<T> {
    pub receiver: Receiver<T>,
    acks: VecDeque<Ack>,
}

impl<T: Pack> Client<T> {
    pub fn new(model: Option<&Model<T>>) -> Self {
        Self {
            receiver: Receiver::with_options(ReplicationOptions::new(), model),
            acks: [Ack::default(); ACK_DELAY].into(),
        }
    }

    /// The ack that reaches the server at the start of this tick.
    pub fn due_ack(&mut self) -> Ack {
        self.acks.pop_front().unwrap()
    }

    /// Ends a tick with its packet, unless that was lost.
    pub fn receive(&mut self, packet: Option<&[u8]>) {
        if let Some(packet) = packet {
            self.receiver.read(packet).unwrap();
        }
        self.acks.push_back(self.receiver.ack());
    }

    /// Loses the ack that was taken last. The one before it stands in, and is stale.
    pub fn lose_ack(&mut self) {
        self.acks[ACK_DELAY - 1] = self.acks[ACK_DELAY - 2];
    }
}
