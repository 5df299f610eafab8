//! The checksums of packets and acks, written from `docs/formats/packets.md`.

use pack_core::{Pack, decode, decode_prefix, encode};
use pack_stream::Ack;

/// The bytes of a packet that its checksum is mixed into.
pub const MIXED_BYTES: usize = 3;
/// The same in format 2.
pub const V2_MIXED_BYTES: usize = 4;
/// The bit of an ack's `detail` that marks an offer, and the greatest number of such an ack.
const OFFER: u64 = 31;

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

/// A packet of format 2 with a sound checksum. Unless it greets, it claims the key, the high bits of
/// the number and the baseline of `model`.
pub fn resealed(model: &[u8], content: &[u8]) -> Vec<u8> {
    let (check, old) = model.split_first_chunk::<V2_MIXED_BYTES>().unwrap();
    let greets = content.first().is_some_and(|first| first & 1 == 1);
    let mask = if greets { 0 } else { u32::from_le_bytes(*check) ^ checksum(old) };
    let check = (checksum(content) ^ mask) & u32::MAX >> 1;
    let ones = check.count_ones() + content.iter().map(|byte| byte.count_ones()).sum::<u32>();
    [&(check | ones << 31).to_le_bytes(), content].concat()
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
            (None, first) => (self.number_near(first), self.salt),
        };
        let mixed = (number >> 7) as u32 & 0xff_ffff ^ checksum(content) ^ salt;
        [&mixed.to_le_bytes()[..MIXED_BYTES], content].concat()
    }

    /// A packet with other content, in the format that it has.
    pub fn changed(self, packet: &[u8], change: impl FnOnce(&[u8]) -> Vec<u8>) -> Vec<u8> {
        if self.packet(&packet[MIXED_BYTES..]) == packet {
            self.packet(&change(&packet[MIXED_BYTES..]))
        } else {
            resealed(packet, &change(&packet[V2_MIXED_BYTES..]))
        }
    }

    fn number_near(self, first_byte: Option<&u8>) -> u64 {
        let ahead = first_byte.unwrap_or(&0).wrapping_sub((self.newest << 1) as u8) as i8 >> 1;
        self.newest.wrapping_add_signed(ahead.into())
    }

    /// What a receiver that knows only format 1 would have said.
    pub fn without_offer(self, ack: Ack) -> Ack {
        let OpenAck { number, detail, .. } = decode(&encode(&ack).unwrap()).unwrap();
        let has_offer = (1..=OFFER).contains(&number) && detail >> OFFER & 1 == 1;
        if has_offer { self.ack(number, detail % (1 << OFFER)) } else { ack }
    }

    /// An ack of format 1 with a sound check.
    pub fn ack(self, number: u64, detail: u64) -> Ack {
        let key = if number == 0 { 0 } else { u64::from(self.epoch) | u64::from(self.salt) << 32 };
        let check = checksum([number, detail, key].map(u64::to_le_bytes).as_flattened());
        decode(&encode(&OpenAck { number, detail, check: check & 0xff_ffff }).unwrap()).unwrap()
    }
}
