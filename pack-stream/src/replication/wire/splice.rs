//! A string or collection against its baseline in format 1: a shared tail, and runs of chunks before
//! it.
//!
//! The runs find what was changed or appended in place, and the tail what an insertion or a
//! removal has shifted.

use pack_core::__private::bits::BitString;
use pack_core::__private::bits::varint::{unzigzag, zigzag};

use super::blob::{LENGTH_ORDER, copy, is_within_limit, literal};
use super::{BitStream, Grammar};
use crate::replication::row::{Blob, BlobBits, bits_of};

const CHUNK: u64 = 16;

pub(super) fn splice<C: BitStream>(
    stream: &mut C,
    grammar: &Grammar<'_>,
    base: &Blob,
    blob: &mut Blob,
) {
    let (old, new) = (bits_of(base), bits_of(blob));
    let growth = stream.number(zigzag(new.bit_len() as i64 - old.bit_len() as i64), LENGTH_ORDER);
    let len = old.bit_len().wrapping_add_signed(unzigzag(growth));
    if !is_within_limit(stream, grammar, len) {
        return;
    }

    let most = len.min(old.bit_len()) / CHUNK;
    let from_end = |bits: &BitString, chunk| {
        bits.get_padded(bits.bit_len() - (chunk + 1) * CHUNK, CHUNK as u32)
    };
    let tail = run(stream, most, |chunk| from_end(old, chunk) == from_end(new, chunk)) * CHUNK;

    let front = len - tail;
    let kept = |start: u64| {
        let count = CHUNK.min(front - start) as u32;
        old.get_padded(start, count) == new.get_padded(start, count)
    };
    let (mut at, mut read) = (0, BitString::default());
    while at < front && stream.check().is_ok() {
        let same = run(stream, (front - at).div_ceil(CHUNK), |chunk| kept(at + chunk * CHUNK));
        let start = front.min(at + same * CHUNK);
        copy::<C>(old, at..start, &mut read);
        if start == front {
            break;
        }
        let others = (front - start).div_ceil(CHUNK) - 1;
        let changed = 1 + run(stream, others, |chunk| !kept(start + (chunk + 1) * CHUNK));
        at = front.min(start + changed * CHUNK);
        literal(stream, new, start..at, &mut read);
    }
    copy::<C>(old, old.bit_len() - tail..old.bit_len(), &mut read);
    if C::READS {
        *blob = BlobBits::shared(read);
    }
}

/// Codes for how many chunks in a row `holds` is true, out of `most`.
fn run<C: BitStream>(stream: &mut C, most: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let count =
        if C::READS { 0 } else { (0..most).take_while(|&chunk| holds(chunk)).count() as u64 };
    let count = stream.number(count, 1);
    if count > most {
        stream.fail("a run goes past the end of its collection");
        return 0;
    }
    count
}
