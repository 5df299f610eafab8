//! Opens a packet's seal, in whichever format it is.

use crate::replication::error::{ReplicationError, Result};
use crate::replication::wire::seal::{v1, v2};
use crate::replication::wire::{BitSource, Format, Greeting, Hello, Identity, WINDOW};

/// A packet that has passed its checksum. With a digest and no greeting, that is part of the check.
pub(super) struct Envelope<'a> {
    pub format: Format,
    pub introduction: Option<Introduction>,
    pub epoch: u32,
    pub number: u64,
    pub checksum: u32,
    /// In format 2: the short digest of its baseline.
    pub digest: Option<u16>,
    pub body: &'a [u8],
}

/// What lets any receiver of the connection open a packet.
#[derive(Clone, Copy)]
pub(super) enum Introduction {
    Hello(Identity),
    Greeting,
}

/// What a receiver needs for the packets that have no introduction.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub connection: u64,
    pub epoch: u32,
    pub salt: Option<u32>,
    pub newest: u64,
    /// Once it is known, the other is refused.
    pub format: Option<Format>,
}

impl<'a> Envelope<'a> {
    pub fn open(packet: &'a [u8], keys: Keys) -> Result<Self> {
        let opened = Self::open_v2(packet, keys).or_else(|| Self::open_v1(packet, keys));
        opened.ok_or(ReplicationError::Unrecognized)
    }

    fn open_v2(packet: &'a [u8], keys: Keys) -> Option<Self> {
        let seal = v2::Seal::open(packet, keys.connection)?;
        let (format, checksum, body) = (Format::V2, seal.checksum, &packet[v2::BYTES..]);
        if !seal.is_greeting() {
            let salt = keys.salt.filter(|_| keys.format != Some(Format::V1))?;
            let (number, digest) =
                seal.number_up_to(keys.newest.saturating_add(WINDOW), v2::key(keys.epoch, salt))?;
            return Some(Self {
                format,
                introduction: None,
                epoch: keys.epoch,
                number,
                checksum,
                digest: Some(digest),
                body,
            });
        }
        let mut source = BitSource::new(body, Format::V1);
        let Greeting { epoch, high, digest } = Greeting::default().code(&mut source);
        let (number, body) = (seal.number(high), &body[source.finish_prefix()?..]);
        let introduction = Some(Introduction::Greeting);
        Some(Self { format, introduction, epoch, number, checksum, digest: Some(digest), body })
    }

    fn open_v1(packet: &'a [u8], keys: Keys) -> Option<Self> {
        let salt = keys.salt.filter(|_| keys.format != Some(Format::V2));
        let (seal, checksum) = v1::Seal::open(packet, keys.connection, salt)?;
        let (format, body) = (Format::V1, &packet[v1::BYTES..]);
        if !seal.has_hello() {
            let number = seal.number_near(keys.newest, WINDOW)?;
            return Some(Self {
                format,
                introduction: None,
                epoch: keys.epoch,
                number,
                checksum,
                digest: None,
                body,
            });
        }
        let (Hello { identity, epoch, number }, len) = pack_core::decode_prefix(body).ok()?;
        let (number, introduction) = (number.into(), Some(Introduction::Hello(identity)));
        (seal == v1::Seal::new(number, true)).then(|| Self {
            format,
            introduction,
            epoch,
            number,
            checksum,
            digest: None,
            body: &body[len..],
        })
    }

    pub fn has_hello(&self) -> bool {
        matches!(self.introduction, Some(Introduction::Hello(_)))
    }
}
