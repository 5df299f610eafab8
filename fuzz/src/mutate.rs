//! Mutations of whole numbers, which those of bytes hardly ever hit upon.

use fastrand::Rng;
use pack_core::__private::bits::varint;
use pack_core::{BitReader, BitWriter};

use crate::parts::{join, split};

/// Mutates the first `len` bytes of `buffer`, and returns their new count, at most `max_len`.
pub fn mutate(buffer: &mut [u8], len: usize, max_len: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    if rng.u8(..4) == 0
        && let Some(input) = with_extreme_varint(&buffer[..len], rng)
        && input.len() <= max_len
    {
        buffer[..input.len()].copy_from_slice(&input);
        return input.len();
    }
    libfuzzer_sys::fuzzer_mutate(buffer, len, max_len)
}

/// Replaces what reads as a varint, at any bit of a part, by the greatest number or one near a
/// power of two. The bits after it move along, so the fields that follow stay whole.
pub(crate) fn with_extreme_varint(input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (selector, parts) = split(input);
    let mut parts: Vec<_> = parts.map(<[u8]>::to_vec).collect();
    let part = rng.choice(&mut parts)?;

    let (mut reader, mut changed) = (BitReader::new(part), Vec::new());
    let mut writer = BitWriter::growing(&mut changed);
    copy(rng.u64(..=reader.remaining_bits()), &mut reader, &mut writer);
    varint::read(&mut reader).ok()?;
    let power = rng.choice([8, 16, 24, 31, 32, 48, 62, 63, 64])?;
    let near = ((1i128 << power) + rng.i128(-2..=1)) as u64;
    varint::write(if rng.bool() { near } else { u64::MAX }, &mut writer);
    // The old padding may or may not be needed.
    copy(reader.remaining_bits().saturating_sub(rng.u64(..8)), &mut reader, &mut writer);
    writer.finish().ok()?;

    *part = changed;
    Some(join(selector, &parts))
}

fn copy(bits: u64, reader: &mut BitReader<'_>, writer: &mut BitWriter<'_>) {
    for start in (0..bits).step_by(64) {
        let count = (bits - start).min(64) as u32;
        writer.write_bits(reader.read_bits(count).expect("the bits were counted"), count);
    }
}
