//! The receiver's answer.

use pack_core::Pack;

use super::{Digest, checksum};

/// Tells a [`Sender`](crate::Sender) which packets its [`Receiver`](crate::Receiver) has applied.
///
/// Put the newest in every packet that the client sends: each replaces all before it, so losing
/// some does no harm. It takes 5 to 7 bytes when nothing is being lost, and 13 for the first round
/// trip. The default acks nothing.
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

/// A receiver's word that it reads format 2. It rides in the bits of `lost` that stand for no packet,
/// which a sender of format 1 ignores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    digest: u64,
}

impl Offer {
    /// The greatest number that an ack with an offer can have.
    pub const LAST_NUMBER: u64 = 31;
    const DIGEST_BITS: u32 = 16;

    /// The `lost` of an ack, with an offer added.
    pub fn added_to(lost: u64, number: u64, connection: u64, epoch: u32, digest: Digest) -> u64 {
        let low = lost | 1 << Self::LAST_NUMBER | digest.shortened(Self::DIGEST_BITS) << 32;
        Self::checked(low, number, connection, epoch)
    }

    /// Its own check needs no salt, so even a sender that has restarted can tell that it is sound.
    fn checked(low: u64, number: u64, connection: u64, epoch: u32) -> u64 {
        let words = [number, low, epoch.into()].map(u64::to_le_bytes);
        low | u64::from(checksum(connection, words.as_flattened()) as u16) << 48
    }

    pub fn find(lost: u64, number: u64, connection: u64, epoch: u32) -> Option<Self> {
        let low = lost << 16 >> 16;
        let is_marked = number <= Self::LAST_NUMBER && lost >> Self::LAST_NUMBER & 1 == 1;
        (is_marked && lost == Self::checked(low, number, connection, epoch))
            .then_some(Self { digest: low >> 32 })
    }

    pub fn agrees_with(self, digest: Digest) -> bool {
        self.digest == digest.shortened(Self::DIGEST_BITS)
    }
}
