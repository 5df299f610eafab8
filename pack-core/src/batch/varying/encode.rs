//! Encodes records into a buffer on the stack, a chunk at a time.

use fearless_simd::Simd;

use super::FEWEST;
use crate::BitWriter;
use crate::batch::queues::{Cursors, Queues, QueuesOf};
use crate::batch::silent::Silent;
use crate::batch::words;
use crate::bits::{WriteBits, load_partial, load_short, mask, overflow};
use crate::codec::{Geometry, each_axis};
use crate::coder::{Encoder, Sink};
use crate::simd::with_simd;

/// A chunk ends once it is half full. If a record overruns it, it is dropped, and the run is left
/// to the code for single values.
const CHUNK_BYTES: usize = 1024;
/// A longer list is better batched by itself.
const LONGEST_LIST: usize = 64;

/// Whole words are stored, which reaches past a chunk.
type Buffer = [u8; CHUNK_BYTES + 8];

#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::batch) fn encode<C: Encoder<T>, T>(
    values: &[T],
    writer: &mut BitWriter<'_>,
) -> usize {
    if values.len() < FEWEST { 0 } else { dispatch::<C, T>(values, writer) }
}

#[inline(never)]
fn dispatch<C: Encoder<T>, T>(values: &[T], writer: &mut BitWriter<'_>) -> usize {
    with_simd!(simd => simd.vectorize(#[inline(always)] || write_chunks::<C, T>(values, writer)), else 0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_chunks<C: Encoder<T>, T>(values: &[T], writer: &mut BitWriter<'_>) -> usize {
    let (plan, mut buffer, mut queues) = (QueuesOf::<C, T>::PLAN, [0; _], Queues::EMPTY);
    let mut done = 0;
    for stretch in values.chunks(plan.records()) {
        if const { QueuesOf::<C, T>::PLAN.total > 0 } && !queues.quantize::<C, T>(stretch) {
            break;
        }
        let (mut rest, mut cursors) = (stretch.iter(), plan.start());
        while let count @ 1.. = rest.len() {
            let (buffer, queues, mut fault) = (&mut buffer, &queues, None);
            let bits = Chunk { buffer, len: 0, word: 0, count: 0, most: 7, queues, cursors };
            let mut sink = Silent::new(bits, &mut fault);
            while sink.bits.len < CHUNK_BYTES / 2
                && let Some(value) = rest.next()
            {
                if C::encode(value, &mut sink).is_err() {
                    return done;
                }
                sink.bits.flush();
            }
            let chunk = sink.bits;
            // A store may start eight bytes past the end.
            if chunk.len + 8 >= CHUNK_BYTES {
                return done;
            }
            writer.write_bytes(&chunk.buffer[..chunk.len]);
            writer.put_branchless(chunk.word, chunk.count);
            (done, cursors) = (done + count - rest.len(), chunk.cursors);
        }
    }
    done
}

struct Chunk<'a> {
    buffer: &'a mut Buffer,
    /// The whole bytes in `buffer`.
    len: usize,
    /// The `count` bits that follow them.
    word: u64,
    count: u32,
    /// The greatest that `count` can be here. That is a constant, and so is when to flush.
    most: u32,
    queues: &'a Queues,
    cursors: Cursors,
}

impl Chunk<'_> {
    /// A flush leaves room for so many bits.
    const ROOM: u32 = 56;

    /// Stores a word `offset` bytes after the whole ones. The remainder spares a bounds check.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, offset: usize, word: u64) {
        let start = (self.len + offset) % CHUNK_BYTES;
        self.buffer[start..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// Has the chunk dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn overrun(&mut self) {
        self.len = CHUNK_BYTES;
    }

    /// Adds up to 64 bits to a flushed chunk, and flushes it again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_word(&mut self, value: u64, count: u32) {
        let (word, count) =
            (u128::from(self.word) | u128::from(value) << (self.count % 8), self.count + count);
        self.store(0, word as u64);
        self.len += count as usize / 8;
        (self.word, self.count) = ((word >> (count & 0x78)) as u64, count % 8);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_bytes(&mut self, bytes: &[u8]) {
        let Some(&last) = bytes.last() else { return };
        self.flush();
        let (len, shift) = (bytes.len(), self.count);
        if let Some([low, high]) = load_short(bytes) {
            self.store(0, self.word | low << shift);
            self.store(8, overflow(low, shift) | high << shift);
        } else if len < 4 {
            self.store(0, self.word | load_partial(bytes) << shift);
        } else if len < CHUNK_BYTES {
            // Each word takes its first bits from a load one byte earlier, so none waits for
            // another.
            let load =
                |at: usize| bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
            self.store(0, self.word | load(0) << shift);
            for next in (8..len).step_by(32) {
                each_axis!(i in 4 => {
                    let at = (next + 8 * i).min(len - 8);
                    self.store(at, load(at) << shift | u64::from(bytes[at - 1]) >> (8 - shift));
                });
            }
        } else {
            return self.overrun();
        }
        (self.len, self.word) = (self.len + len, u64::from(last) >> (8 - shift));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flush(&mut self) {
        self.store(0, self.word);
        self.len += self.count as usize / 8;
        self.word = self.word.wrapping_shr(self.count & !7);
        (self.count, self.most) = (self.count % 8, 7);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, value: u64, count: u32, most: u32) {
        if self.most + most >= 64 {
            self.flush();
        }
        self.word |= value << self.count;
        (self.count, self.most) = (self.count + count, self.most + most);
    }
}

impl WriteBits for Chunk<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        self.put_up_to(value, count, count);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_up_to(&mut self, value: u64, count: u32, most: u32) {
        if most <= Self::ROOM {
            return self.add(value, count, most);
        }
        self.add(value & mask(32), count.min(32), 32);
        self.add(value >> 32, count.saturating_sub(32), most - 32);
    }
}

impl Sink for Silent<'_, Chunk<'_>> {
    const INLINES: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch<C: Encoder<T>, T>(&mut self, values: &[T]) -> usize {
        if let Some(bytes) = C::as_bytes(values) {
            self.bits.add_bytes(bytes);
        } else if values.len() > LONGEST_LIST {
            self.bits.overrun();
        } else if const { words::suits::<C, T>() } {
            self.bits.flush();
            return words::encode::<C, T>(
                values,
                #[inline(always)]
                |bits, count| self.bits.add_word(bits, count),
            );
        } else {
            return 0;
        }
        values.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, bytes: &[u8]) {
        self.bits.add_bytes(bytes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of(&mut self, geometry: &Geometry, value: &[f32; 4]) -> Option<u64> {
        self.bits.queues.index_of(&mut self.bits.cursors, geometry, value)
    }
}
