//! Moves narrow leaves a word at a time.

use super::silent::Silent;
use crate::BitReader;
use crate::bits::{ReadBits, WINDOW_BITS, Word};
use crate::coder::{Decoder, Encoder, Sink, Source};

pub(super) const fn suits<C: Encoder<T>, T>() -> bool {
    C::FITS_WORD && C::SCHEMA.min_bits <= 32
}

impl Sink for Silent<'_, Word> {}

impl Source for Silent<'_, Word> {
    #[inline]
    fn allocation(&mut self) -> &mut usize {
        &mut self.allocation
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn encode<C: Encoder<T>, T>(values: &[T], mut put: impl FnMut(u64, u32)) -> usize {
    let bits = C::SCHEMA.min_bits as u32;
    let (per_word, mut done) = ((64 / bits.max(8)) as usize, 0);
    while let Some(last) = values[done..].len().checked_sub(1) {
        let mut fault = None;
        let mut sink = Silent::new(Word::EMPTY, &mut fault);
        // The last value is repeated to fill the word, since the length is seldom predictable.
        for i in 0..per_word {
            if C::encode(&values[done..][i.min(last)], &mut sink).is_err() {
                return done;
            }
        }
        let taken = per_word.min(last + 1);
        let count = taken as u32 * bits;
        put(sink.bits.bits & u64::MAX >> (64 - count), count);
        done += taken;
    }
    done
}

/// Gives up to `count` values to `take`, each with its index.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn decode<E: Encoder<T>, D: Decoder<T>, T>(
    count: usize,
    mut take: impl FnMut(usize, T),
    reader: &mut BitReader<'_>,
) -> usize {
    let bits = E::SCHEMA.min_bits as u32;
    if count as u64 * u64::from(bits) > reader.remaining_bits() {
        return 0;
    }
    let (per_word, mut fault) = (1 << (WINDOW_BITS / bits.max(1)).max(1).ilog2(), None);
    let mut source = Silent::new(Word::EMPTY, &mut fault);
    for i in 0..count {
        if i % per_word == 0 {
            source.bits.bits = reader.peek_at(0);
        }
        match D::decode(&mut source) {
            Ok(value) => take(i, value),
            Err(_) => return i,
        }
        reader.advance(bits);
    }
    count
}

/// The value whose bits are zero, which every byte has.
#[inline]
pub(super) fn zero<D: Decoder<T>, T>() -> T {
    D::decode(&mut Silent::new(Word::EMPTY, &mut None)).expect("every byte is a value")
}
