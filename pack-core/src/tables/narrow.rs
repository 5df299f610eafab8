//! Numbers of under eight bits. A group of eight takes that many bytes when packed.

use core::ops::{BitAnd, BitOr, Shl, Shr};

use crate::bits::{load_partial, mask};

const BYTES: u64 = 0x0001_0001_0001_0001;
const PAIRS: u64 = 0x0000_0001_0000_0001;

pub fn packed_len(count: usize, width: u32) -> usize {
    count / 8 * width as usize + (count % 8 * width as usize).div_ceil(8)
}

/// Packs the low bits of each byte. `packed` has 8 bytes to spare.
pub fn pack(bytes: &[u8], width: u32, packed: &mut [u8]) {
    for (index, group) in bytes.chunks(8).enumerate() {
        let group = gather(load(group), width).to_le_bytes();
        packed[index * width as usize..][..8].copy_from_slice(&group);
    }
}

pub fn unpack(packed: &[u8], width: u32, bytes: &mut [u8]) {
    let (halves, pairs, singles) = (mask(4 * width), mask(2 * width) * PAIRS, mask(width) * BYTES);
    let group = |index: usize| {
        let bits = load(&packed[index * width as usize..]);
        let bits = bits & halves | (bits >> (4 * width) & halves) << 32;
        let bits = bits & pairs | (bits >> (2 * width) & pairs) << 16;
        (bits & singles | (bits >> width & singles) << 8).to_le_bytes()
    };
    let (groups, rest) = bytes.as_chunks_mut();
    groups.iter_mut().enumerate().for_each(|(index, bytes)| *bytes = group(index));
    rest.iter_mut().zip(group(groups.len())).for_each(|(byte, bits)| *byte = bits);
}

/// Brings the low bits of eight bytes together, in a `u64` or in each lane of a vector.
#[inline(always)]
pub fn gather<G>(bits: G, width: u32) -> G
where
    G: Copy
        + BitAnd<u64, Output = G>
        + BitOr<Output = G>
        + Shl<u32, Output = G>
        + Shr<u32, Output = G>,
{
    let singles = mask(width) * BYTES;
    let bits = bits & singles | (bits >> 8 & singles) << width;
    let bits = bits & (0xffff * PAIRS) | (bits >> 16 & (0xffff * PAIRS)) << (2 * width);
    bits & mask(32) | (bits >> 32) << (4 * width)
}

/// Up to eight bytes.
#[inline]
pub fn load(bytes: &[u8]) -> u64 {
    bytes.first_chunk().map_or_else(|| load_partial(bytes), |&chunk| u64::from_le_bytes(chunk))
}
