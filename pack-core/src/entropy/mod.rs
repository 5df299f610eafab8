//! A binary range coder in integer arithmetic, specified in `docs/formats/range-coder.md`.
//!
//! No message's bytes are a prefix of another's, and [`RangeDecoder::finish`] accepts only the very
//! bytes that the encoder would write. So every cut and every added byte is noticed, with no length
//! field or checksum.

mod decoder;
mod encoder;
mod interval;
mod probability;
#[cfg(test)]
mod tests;

pub use decoder::{RangeDecoder, Suspended};
pub use encoder::{Checkpoint, Output, RangeEncoder};
pub use probability::{Adaptive, COST_PER_BIT, Probability, log2};

/// Either direction of the coder, so that a model is written once and its two sides cannot differ.
///
/// An encoder writes the value that it is given and returns it. A decoder ignores that value and
/// returns the one that it reads.
pub trait Coder {
    /// Whether the values passed in are ignored.
    const DECODES: bool;

    /// Codes a bit that is `true` with the given probability.
    fn bit(&mut self, probability: Probability, bit: bool) -> bool;

    /// Codes the low `count` bits of `value`, at most 64, at one bit each.
    fn direct(&mut self, value: u64, count: u32) -> u64;

    /// The information coded so far, in units of [`COST_PER_BIT`].
    fn cost(&self) -> u64;

    /// Codes a bit and learns from it.
    #[inline]
    fn adaptive(&mut self, model: &mut Adaptive, bit: bool) -> bool {
        let bit = self.bit(model.probability(), bit);
        model.update(bit);
        bit
    }
}
