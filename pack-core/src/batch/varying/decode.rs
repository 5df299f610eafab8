//! Decodes records for as long as the input could hold the largest.

use fearless_simd::Simd;

use super::{FEWEST, most_bits};
use crate::BitReader;
use crate::batch::destination::Destination;
use crate::batch::silent::Silent;
use crate::bits::{ReadBits, WINDOW_BITS, Word};
use crate::coder::{Decoder, Encoder, Source};
use crate::simd::with_simd;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::batch) fn decode<E: Encoder<T>, D: Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    if destination.count() < FEWEST { 0 } else { dispatch::<E, D, T>(destination, reader) }
}

#[inline(never)]
fn dispatch<E: Encoder<T>, D: Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    with_simd!(simd => simd.vectorize(#[inline(always)] || read_records::<E, D, T>(destination, reader)), else 0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_records<E: Encoder<T>, D: Decoder<T>, T>(
    mut destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    // A record starts up to seven bits into its first byte.
    let reach = (most_bits::<E, T>() / 8 + 2).next_power_of_two();
    let (mut bytes, first) = (reader.rest(), reader.rest().len());
    let start = reader.bit_position() as u32 % 8;
    let (mut position, mut allocation, mut done) = (start, reader.allocation, 0);
    while done < destination.count()
        && let Some(window) = bytes.get(..reach + 8)
    {
        let mut fault = None;
        let mut source =
            Silent::new(Window { bytes: window, position, ahead: Word::EMPTY }, &mut fault);
        source.allocation = allocation;
        if destination.fill::<D>(done, &mut source).is_err() {
            break;
        }
        let end = source.bits.position;
        (bytes, position) = (&bytes[end as usize / 8 % reach..], end % 8);
        (allocation, done) = (source.allocation, done + 1);
    }
    reader.allocation = allocation;
    reader.skip(8 * (first - bytes.len()) as u64 + u64::from(position) - u64::from(start));
    done
}

/// Enough bytes for one record: a power of two, and eight more.
struct Window<'a> {
    bytes: &'a [u8],
    position: u32,
    /// The next bits, as far as they are sure to be loaded. The place of a field after an optional
    /// one then waits for a shift, and not for a load.
    ahead: Word,
}

impl ReadBits for Window<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        let position = self.position + offset;
        // Only bits that are about to be refused can lie further on.
        let start = (position as usize / 8) & (self.bytes.len() - 9);
        self.bytes[start..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
            >> (position % 8)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        (self.position, self.ahead) = (self.position + count, Word::EMPTY);
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_up_to(&mut self, most: u32) -> u64 {
        if self.ahead.count < most {
            self.ahead = Word { bits: self.peek_at(0), count: WINDOW_BITS };
        }
        self.ahead.bits
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance_up_to(&mut self, count: u32, most: u32) -> bool {
        self.position += count;
        self.ahead = Word { bits: self.ahead.bits >> count, count: self.ahead.count - most };
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unread(&self) -> (&[u8], u64) {
        (self.bytes, self.position.into())
    }
}

impl Source for Silent<'_, Window<'_>> {
    #[inline]
    fn allocation(&mut self) -> &mut usize {
        &mut self.allocation
    }
}
