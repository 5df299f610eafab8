//! The reading side of the range coder.

use core::hint::select_unpredictable;

use super::interval::{self, DIRECT_STEP, Ending, MIN_RANGE, WORD_BYTES};
use super::{Adaptive, Coder, Probability};
use crate::{Cause, Result};

/// Reads what a [`RangeEncoder`](super::RangeEncoder) wrote.
///
/// Reading never fails: any bytes give some bits, and so does their end. Nothing read may be trusted
/// until [`finish`](Self::finish) succeeds, and a loop whose length comes from the input must call
/// [`check`](Self::check) and have a limit of its own, as a likely bit takes almost no input.
#[derive(Clone, Debug)]
pub struct RangeDecoder<'a> {
    bytes: &'a [u8],
    /// Where the eight bytes behind `offset` start: the encoder's count of settled bytes.
    settled: usize,
    /// How far the input lies above the interval's low end. Always below `range`.
    offset: u64,
    range: u64,
    /// The input pointed into a gap that rounding leaves between intervals.
    strayed: bool,
}

/// A decoder without its input, for an owner of the bytes to keep between calls.
#[derive(Clone, Debug)]
pub struct Suspended(RangeDecoder<'static>);

impl Suspended {
    /// Goes on reading `bytes`, which are the ones that the decoder started on.
    #[inline]
    pub fn resume<'a>(&self, bytes: &'a [u8]) -> RangeDecoder<'a> {
        RangeDecoder { bytes, ..self.0 }
    }
}

impl<'a> RangeDecoder<'a> {
    /// Starts on a message that takes up all of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        let window = u64::from_be_bytes(padded(bytes, 0));
        let range = u64::MAX;
        Self { bytes, settled: 0, offset: window.min(range - 1), range, strayed: window == range }
    }

    /// Reads a bit that is `true` with the given probability.
    #[inline]
    pub fn decode(&mut self, probability: Probability) -> bool {
        let split = interval::split(self.range, probability);
        let bit = self.offset < split;
        let offset = select_unpredictable(bit, 0, split);
        self.narrow(offset, select_unpredictable(bit, split, self.range - split));
        bit
    }

    /// Reads a bit and learns from it.
    #[inline]
    pub fn decode_adaptive(&mut self, model: &mut Adaptive) -> bool {
        self.adaptive(model, false)
    }

    /// Reads `count` direct bits, at most 64.
    #[inline]
    pub fn decode_direct(&mut self, count: u32) -> u64 {
        debug_assert!(count <= 64);
        let (mut value, mut done) = (0, 0);
        while done < count {
            let step = (count - done).min(DIRECT_STEP);
            let width = self.range >> step;
            if self.offset >= width << step {
                (self.strayed, self.offset) = (true, 0);
            }
            let digit = self.offset / width;
            self.narrow(digit * width, width);
            value |= digit << done;
            done += step;
        }
        value
    }

    /// Lets go of the input.
    #[inline]
    pub fn suspend(self) -> Suspended {
        Suspended(RangeDecoder { bytes: &[], ..self })
    }

    /// Fails if what was read so far already shows the input to be cut or invalid.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.settled >= self.bytes.len() {
            Err(Cause::Truncated.into())
        } else if self.strayed {
            Err(Cause::InvalidCode.into())
        } else {
            Ok(())
        }
    }

    /// Fails unless the input is exactly what the encoder writes for the bits that were read.
    pub fn finish(self) -> Result<()> {
        self.check()?;
        let window = u64::from_be_bytes(padded(self.bytes, self.settled));
        let ending = Ending::of(window.wrapping_sub(self.offset), self.range);
        let remaining = self.bytes.len() - self.settled;
        if remaining < ending.bytes {
            Err(Cause::Truncated.into())
        } else if remaining > ending.bytes {
            Err(Cause::TrailingBytes { count: remaining - ending.bytes }.into())
        } else if self.offset != ending.offset {
            Err(Cause::InvalidCode.into())
        } else {
            Ok(())
        }
    }

    #[inline]
    fn narrow(&mut self, offset: u64, range: u64) {
        self.offset -= offset;
        self.range = range;
        if range < MIN_RANGE {
            let word = u32::from_be_bytes(padded(self.bytes, self.settled + 2 * WORD_BYTES));
            self.settled += WORD_BYTES;
            self.offset = self.offset << 32 | u64::from(word);
            self.range <<= 32;
        }
    }
}

/// The `N` bytes at `start`, with zeros past the end.
#[inline]
fn padded<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    let rest = bytes.get(start..).unwrap_or_default();
    match rest.first_chunk() {
        Some(whole) => *whole,
        None => core::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)),
    }
}

impl Coder for RangeDecoder<'_> {
    const DECODES: bool = true;

    #[inline]
    fn bit(&mut self, probability: Probability, _: bool) -> bool {
        self.decode(probability)
    }

    #[inline]
    fn direct(&mut self, _: u64, count: u32) -> u64 {
        self.decode_direct(count)
    }

    fn cost(&self) -> u64 {
        interval::cost(self.settled, self.range)
    }
}
