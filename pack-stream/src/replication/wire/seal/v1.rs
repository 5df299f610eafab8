//! The first four bytes of a packet in format 1: its number and its checksum in one.
//!
//! The number's high bits are folded into the checksum, so they cost nothing: a receiver unfolds
//! them, and a damaged packet mostly unfolds to a number that it has no reason to expect.

use super::checksum;

pub(crate) const BYTES: usize = 4;
const NUMBER_BITS: u32 = 31;
/// The byte after these is in the clear, and the checksum covers it.
const MIXED_BYTES: usize = 3;
/// Older packets are not told from damaged ones.
const OLDEST: u64 = 1 << 20;

/// A packet's number, as far as it is sent, and whether a hello follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seal(u32);

impl Seal {
    pub fn new(number: u64, hello: bool) -> Self {
        Self((number as u32) << 1 | u32::from(hello))
    }

    pub fn has_hello(self) -> bool {
        self.0 & 1 != 0
    }

    /// Writes the seal of a packet whose other bytes are final, and returns its checksum.
    pub fn close(self, packet: &mut [u8], connection: u64, salt: u32) -> u32 {
        packet[MIXED_BYTES] = self.0 as u8;
        let checksum = checksum(connection, &packet[MIXED_BYTES..]);
        let mixed = (self.0 >> 8 ^ checksum ^ salt).to_le_bytes();
        packet[..MIXED_BYTES].copy_from_slice(&mixed[..MIXED_BYTES]);
        checksum
    }

    /// A packet's seal and checksum. Only a packet with a hello needs no salt.
    pub fn open(packet: &[u8], connection: u64, salt: Option<u32>) -> Option<(Self, u32)> {
        let [a, b, c, clear] = *packet.first_chunk::<BYTES>()?;
        let salt = if Self(clear.into()).has_hello() { 0 } else { salt? };
        let checksum = checksum(connection, &packet[MIXED_BYTES..]);
        Some((Self(u32::from_le_bytes([clear, a, b, c]) ^ (checksum ^ salt) << 8), checksum))
    }

    /// The whole number, if it is at most `ahead` past `newest`, and not absurdly far behind.
    pub fn number_near(self, newest: u64, ahead: u64) -> Option<u64> {
        let last = newest.saturating_add(ahead);
        let back = last.wrapping_sub(u64::from(self.0 >> 1)) % (1 << NUMBER_BITS);
        last.checked_sub(back).filter(|&number| number > 0 && back <= OLDEST)
    }
}

#[cfg(test)]
mod tests {
    use super::Seal;

    #[test]
    fn numbers_survive_the_wrap() {
        for newest in [(1 << 31) - 3, 1 << 31, (1 << 40) + 5] {
            for number in [newest - 1000, newest, newest + 1, newest + 64] {
                let mut packet = [0, 0, 0, 0, 42];
                Seal::new(number, false).close(&mut packet, 7, 0xdead_beef);
                let (seal, _) = Seal::open(&packet, 7, Some(0xdead_beef)).unwrap();
                assert_eq!(seal.number_near(newest, 64), Some(number));
            }
            assert_eq!(Seal::new(newest + 65, false).number_near(newest, 64), None);
        }
    }
}
