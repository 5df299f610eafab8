//! What a packet says of itself.

use pack_core::__private::bits::varint::{unzigzag, zigzag};
use pack_core::Pack;

use super::BitStream;
use crate::replication::error::{ReplicationError, Result};

/// The most numbered packets in flight. An ack has a bit for each, so it always says what became
/// of all of them, however many acks were lost before it.
pub(crate) const WINDOW: u64 = 64;
const DISTANCE_ORDER: u32 = 3;

/// What both sides must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(crate) struct Identity {
    pub of_type: u32,
    pub of_model: Option<u32>,
}

impl Identity {
    pub fn new<T: Pack>(of_model: Option<u32>) -> Self {
        let fingerprint = pack_core::fingerprint::<T>();
        Self { of_type: (fingerprint ^ fingerprint >> 32) as u32, of_model }
    }

    pub fn require(self, peer: Self) -> Result<()> {
        if self.of_type != peer.of_type {
            Err(ReplicationError::TypeMismatch)
        } else if self.of_model != peer.of_model {
            Err(ReplicationError::ModelMismatch)
        } else {
            Ok(())
        }
    }
}

/// Leads every packet until one is acked.
#[derive(Clone, Copy, Debug, Pack)]
pub(crate) struct Hello {
    pub identity: Identity,
    /// Rises with each reset.
    #[pack(varint)]
    pub epoch: u32,
    #[pack(varint)]
    pub number: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub number: u64,
    /// 0 for a numbered packet. While the window is full, packets repeat the last number and count
    /// up here. They are applied like any other, but never become a baseline.
    pub repeat: u64,
    /// The number of the newest acked packet.
    pub baseline: u64,
    /// The tick, less that of the newest packet in the baseline.
    pub elapsed: u64,
}

impl Header {
    /// Codes all but the number, which is in the seal.
    pub fn code(mut self, stream: &mut impl BitStream) -> Self {
        let mut distance = WINDOW;
        if stream.flag(self.repeat > 0) {
            self.repeat = stream.number(self.repeat.saturating_sub(1), 0).saturating_add(1);
        } else {
            let before = (self.number - self.baseline).saturating_sub(1);
            distance = stream.number(before, DISTANCE_ORDER).saturating_add(1);
        }
        if distance > WINDOW.min(self.number) {
            stream.fail("its baseline is out of reach");
        }
        self.baseline = self.number.saturating_sub(distance);
        // One packet a tick is the usual rate.
        let surplus = stream.number(zigzag(self.elapsed.wrapping_sub(distance) as i64), 0);
        self.elapsed = distance.wrapping_add_signed(unzigzag(surplus));
        self
    }
}
