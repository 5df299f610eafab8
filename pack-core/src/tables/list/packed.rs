//! Words at an exact width: the whole bytes of each, and then the bits that are left of each.
//! A compressor can find repeats in the whole bytes, which it could not if all were packed.

use super::Window;
use crate::Cause;
use crate::bits::mask;
use crate::tables::bytes::{Arena, Cursor};
use crate::tables::lanes::{in_lanes, shuffled};
use crate::tables::narrow;

pub fn write(words: &[u32], window: Window, out: &mut Arena) {
    let (len, (whole, top)) = (words.len(), window.parts());
    out.byte(window.width as u8);
    out.number(window.base as usize);
    if window.width == 0 {
        return;
    }
    out.byte(window.shift as u8);
    let number = |word: &u32| word.wrapping_sub(window.base) >> window.shift;
    if whole > 0 {
        let bytes = out.extend(whole * len, 32);
        let done = shuffled!(super::shuffles::write_whole(words, window, bytes));
        for (index, word) in words.iter().enumerate().skip(done) {
            bytes[whole * index..][..4].copy_from_slice(&number(word).to_le_bytes());
        }
    }
    if top > 0 {
        let packed = out.extend(narrow::packed_len(len, top), 32);
        let done = shuffled!(super::shuffles::write_top(words, window, packed));
        for (index, group) in words.chunks(8).enumerate().skip(done / 8) {
            let part = |word| u64::from(number(word) >> (8 * whole)) & mask(top);
            let bits = group.iter().rev().fold(0, |bits, word| bits << top | part(word));
            packed[index * top as usize..][..8].copy_from_slice(&bits.to_le_bytes());
        }
    }
}

/// Reads what follows the width.
pub fn read(input: &mut Cursor<'_>, width: u32, words: &mut [u32]) -> Result<(), Cause> {
    let base = input.number(u32::MAX as usize)? as u32;
    if width == 0 {
        in_lanes!(words.fill(base));
        return Ok(());
    }
    let (window, len) = (Window { base, shift: input.byte()?.into(), width }, words.len());
    if window.shift + width > 32 {
        return Err(Cause::InvalidCode);
    }
    // Both run to the end of the input, so that wide loads may pass their own ends.
    let (whole, top) = window.parts();
    let bytes = &input.input[input.part(whole * len)?.start..];
    let packed = &input.input[input.part(narrow::packed_len(len, top))?.start..];
    let done = shuffled!(super::shuffles::read(bytes, packed, window, words));
    for (index, word) in words.iter_mut().enumerate().skip(done) {
        let (low, bit) = (narrow::load(&bytes[whole * index..]), index * top as usize);
        let high = narrow::load(&packed[bit / 8..]) >> (bit % 8) & mask(top);
        let number = (low & mask(8 * whole as u32) | high << (8 * whole)) as u32;
        *word = (number << window.shift).wrapping_add(base);
    }
    Ok(())
}
