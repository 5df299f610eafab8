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
        Self::of(pack_core::fingerprint::<T>(), of_model)
    }

    pub fn of(fingerprint: u64, of_model: Option<u32>) -> Self {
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

/// A hash of the packets that were applied, in order. Two sides that agree on it have the same
/// baselines, whichever of them has restarted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest(pub u32);

impl Digest {
    pub const SHORT_BITS: u32 = 14;

    pub fn new(identity: Identity) -> Self {
        Self::default().then(identity.of_type ^ identity.of_model.unwrap_or(0))
    }

    pub fn then(self, checksum: u32) -> Self {
        Self((self.0.rotate_left(15) ^ checksum).wrapping_mul(0x9e37_79b1))
    }

    /// What a packet tells of its baseline's digest.
    pub fn short(self) -> u16 {
        self.shortened(Self::SHORT_BITS) as u16
    }

    /// Its highest bits.
    pub fn shortened(self, bits: u32) -> u64 {
        (self.0 >> (32 - bits)).into()
    }
}

/// Leads a packet in format 2 while the sender has reason to doubt that the receiver is in step.
/// Any receiver of the connection can read it, and so find out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Greeting {
    pub epoch: u32,
    /// The number's bits that are not in the seal.
    pub high: u64,
    /// Of the baseline.
    pub digest: u16,
}

impl Greeting {
    pub fn code(self, stream: &mut impl BitStream) -> Self {
        let epoch = u32::try_from(stream.number(self.epoch.into(), 0)).unwrap_or_else(|_| {
            stream.fail("its epoch has over 32 bits");
            0
        });
        let high = stream.number(self.high, 0);
        Self { epoch, high, digest: stream.bits(self.digest.into(), Digest::SHORT_BITS) as u16 }
    }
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
