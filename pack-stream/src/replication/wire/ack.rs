//! The receiver's answer.

use pack_core::Pack;

use super::checksum;

/// Tells a [`Sender`](crate::Sender) which packets its [`Receiver`](crate::Receiver) has applied.
///
/// Put the newest in every packet that the client sends: each replaces all before it, so losing
/// some does no harm. It takes 5 to 7 bytes when nothing is being lost. The default acks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pack)]
pub struct Ack {
    /// The newest packet number seen, or 0 for none.
    #[pack(varint)]
    number: u64,
    /// Bit `i` is set if packet `number − i` was lost. With no number: the epoch that is awaited.
    #[pack(varint)]
    detail: u64,
    #[pack(bits = 24)]
    check: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AckClaim {
    Awaiting { epoch: u64 },
    Seen { number: u64, lost: u64 },
}

impl Ack {
    /// Only the sender of the very packets that were applied has the same `key`.
    pub(crate) fn new(claim: AckClaim, connection: u64, key: [u32; 2]) -> Self {
        let (number, detail) = match claim {
            AckClaim::Awaiting { epoch: 0 } => return Self::default(),
            AckClaim::Awaiting { epoch } => (0, epoch),
            AckClaim::Seen { number, lost } => (number, lost),
        };
        let words = [number, detail, u64::from(key[0]) | u64::from(key[1]) << 32];
        let check = checksum(connection, words.map(u64::to_le_bytes).as_flattened());
        Self { number, detail, check: check & 0xff_ffff }
    }

    pub(crate) fn claim(self) -> AckClaim {
        match self.number {
            0 => AckClaim::Awaiting { epoch: self.detail },
            number => AckClaim::Seen { number, lost: self.detail },
        }
    }
}
