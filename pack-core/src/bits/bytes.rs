//! Runs of bytes at any bit offset.

use super::{BitReader, ReadBits, load_partial, store_partial};
use crate::Cause;

/// From 4 to 16 bytes as two words. Lengths are seldom predictable, so all these take one path.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) fn load_short(bytes: &[u8]) -> Option<[u64; 2]> {
    let len @ 4..=16 = bytes.len() else { return None };
    let head = len.min(8);
    let high = load_partial(&bytes[len - head..]).unbounded_shr(8 * (16 - len as u32));
    Some([load_partial(&bytes[..head]), high])
}

/// Fills `bytes` from the bit at `position` of `input`.
pub(super) fn copy_from(input: &[u8], position: u64, bytes: &mut [u8]) -> Result<(), Cause> {
    let reader = BitReader::at(input, position);
    if reader.remaining_bits() / 8 < bytes.len() as u64 {
        return Err(Cause::Truncated);
    }
    let (source, shift) = (&input[(position / 8) as usize..], (position % 8) as u32);
    let (words, rest) = bytes.as_chunks_mut();
    if shift == 0 {
        let len = 8 * words.len();
        words.as_flattened_mut().copy_from_slice(&source[..len]);
    } else {
        // Two loads a byte apart hold all of a word. With no carry, the loop is vectorized.
        let pairs = source.as_chunks().0.iter().zip(source[1..].as_chunks().0);
        for (word, (low, high)) in words.iter_mut().zip(pairs) {
            let (low, high) = (u64::from_le_bytes(*low), u64::from_le_bytes(*high));
            *word = (low >> shift | high << (8 - shift)).to_le_bytes();
        }
    }
    store_partial(rest, BitReader::at(input, position + 64 * words.len() as u64).peek_at(0));
    Ok(())
}

/// The first `len` bytes from the bit at `position` of `input`, up to 16, and then zeros.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn padded_block(input: &[u8], position: u64, len: usize) -> [u8; 16] {
    /// Any 16 bytes of it keep so many bytes and clear the rest.
    const KEEP: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];
    let (start, shift) = ((position / 8) as usize, (position % 8) as u32);
    let word = |bytes: &[u8], at: usize| {
        bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
    };
    let halves = match input.get(start..start + 17) {
        Some(bytes) => {
            let half = |at| word(bytes, at) >> shift | word(bytes, at + 1) << (8 - shift);
            [half(0), half(8)]
        }
        None => {
            let reader = BitReader::at(input, position);
            [reader.field_at(0, 64), reader.field_at(64, 64)]
        }
    };
    let keep = &KEEP.as_flattened()[16 - len.min(16)..];
    (u128::from(halves[0] & word(keep, 0)) | u128::from(halves[1] & word(keep, 8)) << 64)
        .to_le_bytes()
}

/// Fills `target` with the words of `source` moved up by `shift` bits, after `carried`. Returns the
/// bits that the last word pushed out.
#[inline]
pub(super) fn shift_into(
    target: &mut [[u8; 8]],
    source: &[[u8; 8]],
    shift: u32,
    carried: u64,
) -> u64 {
    let (Some((first, later)), Some(last)) = (target.split_first_mut(), source.last()) else {
        return carried;
    };
    let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
    *first = (carried | word(&source[0]) << shift).to_le_bytes();
    for (target, (before, own)) in later.iter_mut().zip(source.iter().zip(&source[1..])) {
        *target = (overflow(word(before), shift) | word(own) << shift).to_le_bytes();
    }
    overflow(word(last), shift)
}

/// The bits that `word << shift` loses. It takes two steps, since a shift by 64 is not defined.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) const fn overflow(word: u64, shift: u32) -> u64 {
    word >> 1 >> (63 - shift)
}
