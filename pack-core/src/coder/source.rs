//! Where decoders get their codes.

use super::{Decoder, Encoder, Faults, Flow, Stop};
use crate::Cause;
use crate::bits::ReadBits;
use crate::codec::specialized::{Geometric, LeafCoder};
use crate::codec::{Geometry, Leaf, Length, Raw};
use crate::limits::StackBound;

/// Gives the leaves and the structure of a value.
pub trait Source: ReadBits + Faults + Sized {
    /// Whether leaves that have a SIMD form come from [`scatter`](Self::scatter).
    const SCATTERS: bool = false;

    /// Gives a leaf that was dequantized beside those of other records.
    fn scatter(&mut self, _leaf: &'static Leaf) -> Raw {
        Raw::default()
    }

    /// Adds as many of `count` values to `out` as it can at once, and returns their number.
    #[inline]
    fn batch<E: Encoder<T>, D: Decoder<T>, T>(
        &mut self,
        _count: usize,
        _out: &mut impl Collect<T>,
    ) -> usize {
        0
    }

    /// The same, into existing values.
    #[inline]
    fn batch_into<E: Encoder<T>, D: Decoder<T>, T>(&mut self, _targets: &mut [T]) -> usize {
        0
    }

    /// The bits not yet read. A source that takes whole records has checked that they are there.
    #[inline]
    fn remaining_bits(&self) -> u64 {
        u64::MAX
    }

    /// The bytes that may still be allocated.
    fn allocation(&mut self) -> &mut usize;

    /// The bound on the stack, if this source can be inside a recursive field.
    fn stack(&mut self) -> Option<&mut Option<StackBound>> {
        None
    }

    /// Gives a whole leaf.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf<K: LeafCoder>(&mut self, leaf: &'static Leaf) -> Flow<Raw> {
        match K::read(leaf, self) {
            Some(codes) => Ok(K::dequantize(leaf, codes)),
            None => Err(self.unreadable(leaf, 0)),
        }
    }

    /// Gives a whole leaf of f32 geometry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn geometry(&mut self, leaf: &'static Leaf) -> Flow<Raw> {
        let geometry = Geometric::of(leaf);
        match self.value_of(geometry) {
            Some(value) if self.advance(geometry.bits()) => Ok(Geometric::raw(value)),
            _ => Err(self.unreadable(leaf, 0)),
        }
    }

    /// The value of the geometry leaf ahead, if its index names a point.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of(&mut self, geometry: &Geometry) -> Option<[f32; 4]> {
        geometry.value_at(self.field_at(0, geometry.bits()))
    }

    /// Records why no leaf starts `offset` bits ahead.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unreadable(&mut self, _leaf: &Leaf, _offset: u32) -> Stop {
        Stop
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

/// Takes decoded elements, for which it has room.
#[allow(missing_docs)]
pub trait Collect<T> {
    fn push(&mut self, value: T);

    /// As `push`, but with no call that could grow it, across which `value` would go to the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_in_room(&mut self, value: T) {
        self.push(value);
    }

    /// About where the next value goes, for a prefetch.
    #[inline]
    fn next_place(&self) -> *const T {
        core::ptr::null()
    }

    #[inline]
    fn push_all<const N: usize>(&mut self, values: [T; N]) {
        values.into_iter().for_each(|value| self.push(value));
    }

    /// Adds `count` values and lends them, if they then lie side by side.
    #[inline]
    fn push_blanks(&mut self, _count: usize, _blank: impl FnMut() -> T) -> Option<&mut [T]> {
        None
    }
}
