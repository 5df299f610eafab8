//! Where decoders get their codes.

use super::{Decoder, Encoder, Faults, Flow};
use crate::bits::ReadBits;
use crate::codec::{Leaf, Length, Raw};
use crate::limits::StackBound;
use crate::types::Collect;
use crate::{BitReader, Cause, Error};

/// Gives the leaves and the structure of a value.
pub trait Source: ReadBits + Faults + Sized {
    /// Whether leaves that have a SIMD form come from [`scatter`](Self::scatter).
    const SCATTERS: bool = false;

    /// Gives a leaf that was dequantized beside those of other records.
    fn scatter(&mut self, _leaf: &'static Leaf) -> Raw {
        Raw::default()
    }

    /// Adds as many of `count` values to `out` as SIMD can, and returns their number.
    #[inline]
    fn batch<C: Encoder<T> + Decoder<T>, T>(
        &mut self,
        _count: usize,
        _out: &mut impl Collect<T>,
    ) -> usize {
        0
    }

    /// The same, into existing values.
    #[inline]
    fn batch_into<C: Encoder<T> + Decoder<T>, T>(&mut self, _targets: &mut [T]) -> usize {
        0
    }

    /// The bits not yet read.
    fn remaining_bits(&self) -> u64;

    /// The bytes that may still be allocated.
    fn allocation(&mut self) -> &mut usize;

    /// The bound on the stack, if this source can be inside a recursive field.
    fn stack(&mut self) -> Option<&mut Option<StackBound>> {
        None
    }

    /// Gives a whole leaf.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&mut self, leaf: &'static Leaf) -> Flow<Raw> {
        let codes = leaf.read(self);
        Ok(leaf.dequantize(self.check(codes)?))
    }

    /// Gives `count` bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bits(&mut self, count: u32) -> Flow<u64> {
        match self.take(count) {
            Some(bits) => Ok(bits),
            None => Err(self.fail(Cause::Truncated)),
        }
    }

    /// Gives the bytes of a string.
    #[inline]
    fn bytes(&mut self, bytes: &mut [u8]) -> Flow {
        let taken = self.take_bytes(bytes);
        self.check(taken)
    }

    /// Gives a length prefix.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn length(&mut self, length: Length) -> Flow<u64> {
        let len = length.read(self);
        self.check(len)
    }

    /// Allows `count` elements of `size` bytes, if the input can hold them at `min_bits` each and
    /// the limit has room. Every element counts a byte, which also bounds the time spent on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit(&mut self, count: u64, size: usize, min_bits: u64) -> Flow<usize> {
        if count.saturating_mul(min_bits) > self.remaining_bits() {
            return Err(self.fail(Cause::Truncated));
        }
        let bytes = count.saturating_mul(size.max(1) as u64);
        // No limit lets a collection be larger than an allocation can be.
        if bytes > (*self.allocation()).min(isize::MAX as usize / 4) as u64 {
            return Err(self.fail(Cause::AllocationLimit));
        }
        *self.allocation() -= bytes as usize;
        Ok(count as usize)
    }
}

/// The source that reads bits.
#[derive(Debug)]
pub struct Input<'a, 'f> {
    pub(crate) reader: BitReader<'a>,
    pub(crate) fault: &'f mut Option<Error>,
}

impl ReadBits for Input<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, count: u32) -> Option<u64> {
        self.reader.take(count)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&self) -> u64 {
        self.reader.peek()
    }
}

impl Faults for Input<'_, '_> {
    #[inline]
    fn fault(&mut self) -> &mut Option<Error> {
        self.fault
    }

    #[inline]
    fn depth(&mut self) -> &mut u32 {
        &mut self.reader.depth
    }
}

impl Source for Input<'_, '_> {
    #[cfg(feature = "simd")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch<C: Encoder<T> + Decoder<T>, T>(
        &mut self,
        count: usize,
        out: &mut impl Collect<T>,
    ) -> usize {
        use crate::batch::{Fresh, decode, suits};
        if const { suits::<C, T>() } {
            decode::<C, T>(Fresh(out, count), &mut self.reader)
        } else {
            0
        }
    }

    #[cfg(feature = "simd")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch_into<C: Encoder<T> + Decoder<T>, T>(&mut self, targets: &mut [T]) -> usize {
        use crate::batch::{InPlace, decode, suits};
        if const { suits::<C, T>() } {
            decode::<C, T>(InPlace(targets), &mut self.reader)
        } else {
            0
        }
    }

    #[inline]
    fn remaining_bits(&self) -> u64 {
        self.reader.remaining_bits()
    }

    #[inline]
    fn allocation(&mut self) -> &mut usize {
        &mut self.reader.allocation
    }

    #[inline]
    fn stack(&mut self) -> Option<&mut Option<StackBound>> {
        Some(&mut self.reader.stack)
    }
}
