//! A string or collection against its baseline: a shared tail, and runs of chunks before it.
//!
//! The runs find what was changed or appended in place, and the tail what an insertion or a
//! removal has shifted.

use std::sync::Arc;

use pack_core::bits::varint::{unzigzag, zigzag};

use super::Channel;
use crate::replication::row::{BitString, Blob, pieces};

const CHUNK: usize = 16;
const LENGTH_ORDER: u32 = 5;

pub(crate) fn whole<C: Channel>(channel: &mut C, blob: &mut Blob, max_bits: usize) {
    let new = BitString::of(blob);
    let len = channel.number(new.len() as u64, LENGTH_ORDER);
    let Some(len) = bounded(channel, len, max_bits) else { return };
    let mut read = BitString::default();
    literal(channel, new, 0, len, &mut read);
    if C::READS {
        *blob = Some(Arc::new(read));
    }
}

pub(crate) fn splice<C: Channel>(channel: &mut C, base: &Blob, blob: &mut Blob, max_bits: usize) {
    let (old, new) = (BitString::of(base), BitString::of(blob));
    let growth = channel.number(zigzag(new.len() as i64 - old.len() as i64), LENGTH_ORDER);
    let len = (old.len() as u64).wrapping_add_signed(unzigzag(growth));
    let Some(len) = bounded(channel, len, max_bits) else { return };

    let most = len.min(old.len()) / CHUNK;
    let from_end =
        |bits: &BitString, chunk| bits.get(bits.len() - (chunk + 1) * CHUNK, CHUNK as u32);
    let tail = run(channel, most, |chunk| from_end(old, chunk) == from_end(new, chunk)) * CHUNK;

    let front = len - tail;
    let kept = |start: usize| {
        let count = CHUNK.min(front - start) as u32;
        old.get(start, count) == new.get(start, count)
    };
    let (mut at, mut read) = (0, BitString::default());
    while at < front && channel.check().is_ok() {
        let same = run(channel, (front - at).div_ceil(CHUNK), |chunk| kept(at + chunk * CHUNK));
        let start = front.min(at + same * CHUNK);
        copy::<C>(old, at, start, &mut read);
        if start == front {
            break;
        }
        let others = (front - start).div_ceil(CHUNK) - 1;
        let changed = 1 + run(channel, others, |chunk| !kept(start + (chunk + 1) * CHUNK));
        at = front.min(start + changed * CHUNK);
        literal(channel, new, start, at, &mut read);
    }
    copy::<C>(old, old.len() - tail, old.len(), &mut read);
    if C::READS {
        *blob = Some(Arc::new(read));
    }
}

/// Codes for how many chunks in a row `holds` is true, out of `most`.
fn run<C: Channel>(channel: &mut C, most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let count = if C::READS { 0 } else { (0..most).take_while(|&chunk| holds(chunk)).count() };
    let count = channel.number(count as u64, 1);
    if count > most as u64 {
        channel.fail("a run goes past the end of its collection");
        return 0;
    }
    count as usize
}

fn bounded(channel: &mut impl Channel, len: u64, max_bits: usize) -> Option<usize> {
    let len = usize::try_from(len).ok().filter(|&len| len <= max_bits);
    if len.is_none() {
        channel.fail("a collection is larger than `max_entity_bytes`");
    }
    len
}

fn literal<C: Channel>(
    channel: &mut C,
    new: &BitString,
    start: usize,
    end: usize,
    read: &mut BitString,
) {
    for (at, count) in pieces(start, end) {
        let bits = channel.bits(new.get(at, count), count);
        if channel.check().is_err() {
            return;
        }
        if C::READS {
            read.push(bits, count);
        }
    }
}

fn copy<C: Channel>(old: &BitString, start: usize, end: usize, read: &mut BitString) {
    if C::READS {
        pieces(start, end).for_each(|(at, count)| read.push(old.get(at, count), count));
    }
}
