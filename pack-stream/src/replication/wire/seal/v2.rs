//! The first five bytes of a packet in format 2: 31 bits of checksum, a parity bit, and a byte in the
//! clear.
//!
//! The parity owes nothing to the number or the connection, so one flipped bit is refused whichever
//! packet the result resembles.

use super::checksum;
use crate::replication::wire::header::Digest;

pub(crate) const BYTES: usize = 5;
const CHECK_BYTES: usize = 4;
const CHECK_MASK: u32 = u32::MAX >> 1;
/// The bits of the number that are in the clear.
pub(crate) const CLEAR_BITS: u32 = 7;
/// So many more are multiplied into the checksum, below the baseline's digest.
const HIGH_BITS: u32 = 31 - Digest::SHORT_BITS;
const SCRAMBLE: u32 = 0x9e37_79b1;
const UNSCRAMBLE: u32 = 0x0e8b_2f51;
const _: () = assert!(SCRAMBLE.wrapping_mul(UNSCRAMBLE) == 1);
/// How many numbers a receiver recognizes.
pub(crate) const RECOGNIZED: u64 = 1 << 12;

/// What a packet is sealed under, unless it has a greeting.
pub(crate) fn key(epoch: u32, salt: u32) -> u32 {
    epoch.wrapping_mul(SCRAMBLE).rotate_left(16) ^ salt
}

/// Writes the seal of a packet whose other bytes are final, and returns its checksum. A packet with
/// no greeting is sealed under a key and its baseline's digest.
pub(crate) fn close(
    packet: &mut [u8],
    connection: u64,
    number: u64,
    key: Option<(u32, Digest)>,
) -> u32 {
    packet[CHECK_BYTES] = (number as u8) << 1 | u8::from(key.is_none());
    let checksum = checksum(connection, &packet[CHECK_BYTES..]);
    let mask = key.map_or(0, |(key, digest)| {
        let high = (number >> CLEAR_BITS) as u32 % (1 << HIGH_BITS);
        key ^ (u32::from(digest.short()) << HIGH_BITS | high).wrapping_mul(SCRAMBLE)
    });
    packet[..CHECK_BYTES].copy_from_slice(&((checksum ^ mask) & CHECK_MASK).to_le_bytes());
    packet[CHECK_BYTES - 1] |= parity(packet) << 7;
    checksum
}

/// A seal whose parity is right.
pub(crate) struct Seal {
    clear: u8,
    /// What was mixed into the checksum, if the packet is sound.
    mask: u32,
    pub checksum: u32,
}

impl Seal {
    pub fn open(packet: &[u8], connection: u64) -> Option<Self> {
        let [a, b, c, d, clear] = *packet.first_chunk().filter(|_| parity(packet) == 0)?;
        let checksum = checksum(connection, &packet[CHECK_BYTES..]);
        Some(Self {
            clear,
            mask: (u32::from_le_bytes([a, b, c, d]) ^ checksum) & CHECK_MASK,
            checksum,
        })
    }

    /// Whether the packet is sound and has a greeting.
    pub fn is_greeting(&self) -> bool {
        self.clear & 1 == 1 && self.mask == 0
    }

    /// The number, given its high bits.
    pub fn number(&self, high: u64) -> u64 {
        high << CLEAR_BITS | u64::from(self.clear >> 1)
    }

    /// The number of a packet with no greeting, if it is at most `last` and not far behind, and the
    /// short digest that its baseline must have. Only with that is the packet known to be sound.
    pub fn number_up_to(&self, last: u64, key: u32) -> Option<(u64, u16)> {
        let mixed = (self.mask ^ key).wrapping_mul(UNSCRAMBLE) & CHECK_MASK;
        let back = last.wrapping_sub(self.number(mixed.into())) % (1 << (HIGH_BITS + CLEAR_BITS));
        let number = last.checked_sub(back).filter(|&number| number > 0)?;
        (back < RECOGNIZED && self.clear & 1 == 0).then_some((number, (mixed >> HIGH_BITS) as u16))
    }
}

fn parity(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |all, byte| all ^ byte).count_ones() as u8 & 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_survive_the_wrap() {
        for last in [40_000, (1 << 24) - 3, 1 << 24, (1 << 50) + 5] {
            let read = |number| {
                let mut packet = [0, 0, 0, 0, 0, 42];
                close(&mut packet, 7, number, Some((0xdead_beef, Digest(u32::MAX))));
                Seal::open(&packet, 7).unwrap().number_up_to(last, 0xdead_beef)
            };
            for number in [last - RECOGNIZED + 1, last - 128, last] {
                assert_eq!(read(number), Some((number, 0x3fff)));
            }
            assert_eq!([read(last + 1), read(last - RECOGNIZED)], [None; 2]);
        }
    }
}
