//! The checksums of packets and acks, written from `docs/formats/packets.md`.

use pack_core::{Pack, decode, decode_prefix, encode};
use pack_stream::Ack;

/// The bytes of a packet that its checksum is mixed into.
pub const MIXED_BYTES: usize = 3;

#[derive(Pack)]
struct Hello {
    identity: (u32, Option<u32>),
    #[pack(varint)]
    epoch: u32,
    #[pack(varint)]
    number: u32,
}

#[derive(Pack)]
struct OpenAck {
    #[pack(varint)]
    number: u64,
    #[pack(varint)]
    detail: u64,
    #[pack(bits = 24)]
    check: u32,
}

/// Under the connection number 0.
pub fn checksum(bytes: &[u8]) -> u32 {
    crc32fast::hash(&[&[0; 8], bytes].concat())
}

fn hello(content: &[u8]) -> Option<Hello> {
    let (first, rest) = content.split_first()?;
    decode_prefix(rest).ok().filter(|_| first & 1 == 1).map(|(hello, _)| hello)
}

/// What a peer knows of its connection.
#[derive(Clone, Copy, Default)]
pub struct Key {
    epoch: u32,
    salt: u32,
    newest: u64,
}

impl Key {
    /// Follows a receiver that has applied `packet`, and now gives `ack`.
    pub fn learn(&mut self, packet: &[u8], ack: Ack) {
        let OpenAck { number, detail, .. } = decode(&encode(&ack).unwrap()).unwrap();
        let content = &packet[MIXED_BYTES..];
        self.newest = number;
        if let Some(Hello { epoch, .. }) = hello(content) {
            let first = Self { epoch, salt: checksum(content), newest: number };
            if first.ack(number, detail) == ack {
                *self = first;
            }
        }
    }

    /// A packet with a sound checksum, of which `content` is all but the mixed bytes.
    pub fn packet(self, content: &[u8]) -> Vec<u8> {
        let (number, salt) = match (hello(content), content.first()) {
            (Some(hello), _) => (hello.number.into(), 0),
            (None, first) => {
                let ahead = first.unwrap_or(&0).wrapping_sub((self.newest << 1) as u8) as i8 >> 1;
                (self.newest.wrapping_add_signed(ahead.into()), self.salt)
            }
        };
        let mixed = (number >> 7) as u32 & 0xff_ffff ^ checksum(content) ^ salt;
        [&mixed.to_le_bytes()[..MIXED_BYTES], content].concat()
    }

    /// An ack with a sound check.
    pub fn ack(self, number: u64, detail: u64) -> Ack {
        let key = if number == 0 { 0 } else { u64::from(self.epoch) | u64::from(self.salt) << 32 };
        let check = checksum([number, detail, key].map(u64::to_le_bytes).as_flattened());
        decode(&encode(&OpenAck { number, detail, check: check & 0xff_ffff }).unwrap()).unwrap()
    }
}
