//! The writing side of the range coder.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::interval::{self, DIRECT_STEP, Ending, MIN_RANGE, WORD_BYTES};
use super::{Adaptive, Coder, Probability};
use crate::{Cause, Result};

/// Where the bytes go.
pub trait Output {
    /// The bytes that can be written.
    fn bytes(&mut self) -> &mut [u8];

    /// Makes room for `len` bytes, if it can.
    fn grow(&mut self, _len: usize) {}
}

impl Output for &mut [u8] {
    fn bytes(&mut self) -> &mut [u8] {
        self
    }
}

#[cfg(feature = "alloc")]
impl Output for Vec<u8> {
    fn bytes(&mut self) -> &mut [u8] {
        self
    }

    fn grow(&mut self, len: usize) {
        if self.len() < len {
            self.resize(len, 0);
        }
    }
}

/// Codes bits into a slice, or into a `Vec` of its own.
///
/// Writing never fails: past the end of a slice it only counts, and [`finish`](Self::finish)
/// reports the size needed.
#[derive(Clone, Debug)]
pub struct RangeEncoder<O> {
    output: O,
    /// The bytes moved out of `low`, those that did not fit too.
    settled: usize,
    low: u64,
    range: u64,
}

/// A state that [`RangeEncoder::rollback`] returns to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    settled: usize,
    low: u64,
    range: u64,
    last_byte: Option<u8>,
}

impl<'a> RangeEncoder<&'a mut [u8]> {
    /// Writes into `buffer`.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self::with_output(buffer)
    }

    /// Whether the message would fit if it ended here.
    #[inline]
    pub fn fits(&self) -> bool {
        self.byte_len() <= self.output.len()
    }

    /// Ends the message and returns its length. Fails if the buffer is too small.
    pub fn finish(mut self) -> Result<usize> {
        let needed = self.end();
        if needed > self.output.len() {
            return Err(Cause::BufferTooSmall { needed }.into());
        }
        Ok(needed)
    }
}

#[cfg(feature = "alloc")]
impl RangeEncoder<Vec<u8>> {
    /// Writes into a `Vec` that grows as needed.
    pub fn growing() -> Self {
        Self::with_output(Vec::new())
    }

    /// Ends the message and returns it.
    pub fn into_bytes(mut self) -> Vec<u8> {
        let len = self.end();
        self.output.truncate(len);
        self.output
    }
}

impl<O: Output> RangeEncoder<O> {
    fn with_output(output: O) -> Self {
        Self { output, settled: 0, low: 0, range: u64::MAX }
    }

    /// Writes a bit that is `true` with the given probability.
    #[inline]
    pub fn encode(&mut self, probability: Probability, bit: bool) {
        let split = interval::split(self.range, probability);
        let offset = select_unpredictable(bit, 0, split);
        self.narrow(offset, select_unpredictable(bit, split, self.range - split));
    }

    /// Writes a bit and learns from it.
    #[inline]
    pub fn encode_adaptive(&mut self, model: &mut Adaptive, bit: bool) {
        self.adaptive(model, bit);
    }

    /// Writes the low `count` bits of `value`, at most 64, at one bit each.
    #[inline]
    pub fn encode_direct(&mut self, mut value: u64, mut count: u32) {
        debug_assert!(count <= 64);
        while count > 0 {
            let step = count.min(DIRECT_STEP);
            let width = self.range >> step;
            self.narrow(width * (value & ((1 << step) - 1)), width);
            value >>= step;
            count -= step;
        }
    }

    /// The exact length of the message if it ended here. It never shrinks as bits are written.
    #[inline]
    pub fn byte_len(&self) -> usize {
        self.settled + Ending::of(self.low, self.range).bytes
    }

    /// Marks the present state.
    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint {
        let Self { settled, low, range, .. } = *self;
        Checkpoint { settled, low, range, last_byte: self.last_byte() }
    }

    /// Forgets all that was written since `checkpoint`, and the checkpoints taken since. The
    /// caller restores any [`Adaptive`] that learned meanwhile.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        (self.settled, self.low, self.range) =
            (checkpoint.settled, checkpoint.low, checkpoint.range);
        // Intervals nest, so at most one carry has reached the bytes settled by then.
        if self.last_byte() != checkpoint.last_byte {
            self.add_to_settled(-1);
        }
    }

    fn last_byte(&mut self) -> Option<u8> {
        self.output.bytes().get(self.settled.checked_sub(1)?).copied()
    }

    #[inline]
    fn narrow(&mut self, offset: u64, range: u64) {
        self.raise(offset);
        self.range = range;
        if range < MIN_RANGE {
            self.settle(WORD_BYTES);
            self.low <<= 32;
            self.range <<= 32;
        }
    }

    #[inline]
    fn raise(&mut self, offset: u64) {
        let carried;
        (self.low, carried) = self.low.overflowing_add(offset);
        if carried {
            self.add_to_settled(1);
        }
    }

    #[cold]
    fn add_to_settled(&mut self, amount: i8) {
        let settled = self.output.bytes().get_mut(..self.settled);
        for byte in settled.into_iter().flatten().rev() {
            let wrapped;
            (*byte, wrapped) = byte.overflowing_add_signed(amount);
            if !wrapped {
                break;
            }
        }
    }

    /// Moves the top `count` bytes of `low` to the output.
    #[inline]
    fn settle(&mut self, count: usize) {
        let end = self.settled + count;
        self.output.grow(end);
        if let Some(room) = self.output.bytes().get_mut(self.settled..end) {
            room.copy_from_slice(&self.low.to_be_bytes()[..count]);
        }
        self.settled = end;
    }

    fn end(&mut self) -> usize {
        let ending = Ending::of(self.low, self.range);
        self.raise(ending.offset);
        self.settle(ending.bytes);
        self.settled
    }
}

impl<O: Output> Coder for RangeEncoder<O> {
    const DECODES: bool = false;

    #[inline]
    fn bit(&mut self, probability: Probability, bit: bool) -> bool {
        self.encode(probability, bit);
        bit
    }

    #[inline]
    fn direct(&mut self, value: u64, count: u32) -> u64 {
        self.encode_direct(value, count);
        value & u64::MAX.unbounded_shr(64 - count)
    }

    fn cost(&self) -> u64 {
        interval::cost(self.settled, self.range)
    }
}
