//! What a sender knows of its receiver in one epoch: which format it reads, and whether it is in step.

use pack_core::BitWriter;

use crate::replication::baselines::Contents;
use crate::replication::error::Result;
use crate::replication::wire::seal::{v1, v2};
use crate::replication::wire::{
    Ack, AckClaim, Digest, Format, Greeting, Header, Hello, Identity, Offer,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Session {
    pub identity: Identity,
    connection: u64,
    pub epoch: u32,
    /// The first ack decides it.
    pub format: Option<Format>,
    /// The checksum of the first packet applied, which ties all later ones to this epoch.
    salt: Option<u32>,
    /// Of the baseline.
    digest: Digest,
    /// The last ack came from a receiver that reads format 2 and has the same baseline.
    is_in_step: bool,
}

/// What an ack is worth.
pub(super) enum Verdict {
    /// The packets up to `number` were applied, unless their bits in `lost` are set.
    Resolves {
        number: u64,
        lost: u64,
    },
    /// The receiver waits for this epoch.
    Awaits(u32),
    /// The receiver has applied packets of this epoch that another sender wrote.
    OfAnotherSender,
    Stale,
    Refused,
}

/// What comes before a packet's body. The seal's bytes are blank.
pub(super) struct Lead {
    bytes: [u8; 48],
    pub len: usize,
    pub format: Format,
    /// The bytes of a hello or a greeting.
    pub introduction: usize,
}

impl Session {
    pub fn new(identity: Identity, connection: u64, epoch: u32) -> Self {
        let digest = Digest::new(identity);
        Self { identity, connection, epoch, format: None, salt: None, digest, is_in_step: false }
    }

    /// Checks an ack against the packets in flight, which follow `baseline`.
    pub fn judge<'a>(
        &mut self,
        ack: Ack,
        baseline: u64,
        in_flight: impl ExactSizeIterator<Item = &'a Contents>,
    ) -> Verdict {
        let claim = ack.claim();
        let AckClaim::Seen { number, lost } = claim else { return self.judge_awaiting(ack) };
        let offer = Offer::find(lost, number, self.connection, self.epoch);
        if number <= baseline {
            self.is_in_step &= offer.is_none();
            return Verdict::Stale;
        }
        let was_written = number - baseline <= in_flight.len() as u64;
        let (mut salt, mut digest) = (self.salt, self.digest);
        for packet in in_flight.take_while(|packet| was_written && packet.number <= number) {
            if lost >> (number - packet.number) & 1 == 0 {
                salt.get_or_insert(packet.checksum);
                digest = digest.then(packet.checksum);
            }
        }
        if offer.is_some_and(|offer| !was_written || !offer.agrees_with(digest)) {
            self.is_in_step = false;
            return if baseline == 0 { Verdict::OfAnotherSender } else { Verdict::Refused };
        }
        let covers_digest = self.format == Some(Format::V2) && offer.is_none();
        let key = if covers_digest { digest.0 } else { salt.unwrap_or(0) };
        if !was_written || ack != Ack::new(claim, self.connection, [self.epoch, key]) {
            return Verdict::Refused;
        }
        self.format.get_or_insert(if offer.is_some() { Format::V2 } else { Format::V1 });
        (self.salt, self.digest, self.is_in_step) = (salt, digest, covers_digest);
        Verdict::Resolves { number, lost }
    }

    fn judge_awaiting(&mut self, ack: Ack) -> Verdict {
        let AckClaim::Awaiting { epoch } = ack.claim() else { return Verdict::Refused };
        match u32::try_from(epoch) {
            _ if ack != Ack::new(ack.claim(), self.connection, [0; 2]) => Verdict::Refused,
            Ok(epoch) if epoch > self.epoch => Verdict::Awaits(epoch),
            Ok(_) => {
                self.is_in_step = false;
                Verdict::Stale
            }
            Err(_) => Verdict::Refused,
        }
    }

    pub fn lead(&self, header: &Header) -> Result<Lead> {
        let (mut bytes, format) = ([0; 48], self.format.unwrap_or(Format::V1));
        let seal = if format == Format::V1 { v1::BYTES } else { v2::BYTES };
        let introduction = match format {
            Format::V1 if self.salt.is_none() => {
                let Self { identity, epoch, .. } = *self;
                let hello = Hello { identity, epoch, number: header.number as u32 };
                pack_core::encode_into(&hello, &mut bytes[seal..])?
            }
            Format::V2 if self.salt.is_none() || !self.is_in_step || header.repeat > 0 => {
                let digest = self.digest.short();
                let mut writer = BitWriter::new(&mut bytes[seal..]);
                Greeting { epoch: self.epoch, high: header.number >> v2::CLEAR_BITS, digest }
                    .code(&mut writer);
                writer.finish()?
            }
            _ => 0,
        };
        Ok(Lead { bytes, len: seal + introduction, format, introduction })
    }

    /// Writes all before the body of a packet, and returns its checksum.
    pub fn close(&self, packet: &mut [u8], lead: &Lead, number: u64) -> u32 {
        packet[..lead.len].copy_from_slice(&lead.bytes[..lead.len]);
        let salt = self.salt.filter(|_| lead.introduction == 0);
        match lead.format {
            Format::V1 => v1::Seal::new(number, salt.is_none()).close(
                packet,
                self.connection,
                salt.unwrap_or(0),
            ),
            Format::V2 => v2::close(
                packet,
                self.connection,
                number,
                salt.map(|salt| (v2::key(self.epoch, salt), self.digest)),
            ),
        }
    }
}
