//! The source that reads bits.

use crate::bits::ReadBits;
use crate::codec::Leaf;
use crate::coder::{Collect, Decoder, Encoder, Faults, Source, Stop};
use crate::limits::StackBound;
use crate::{BitReader, Error, batch};

#[derive(Debug)]
pub struct Input<'a, 'f> {
    pub(crate) reader: BitReader<'a>,
    pub(crate) fault: &'f mut Option<Error>,
}

impl ReadBits for Input<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        self.reader.peek_at(offset)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        self.reader.advance(count)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unread(&self) -> (&[u8], u64) {
        self.reader.unread()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&self) -> u64 {
        self.reader.peek()
    }
}

#[cold]
#[inline(never)]
fn record_unreadable(fault: &mut Option<Error>, leaf: &Leaf, bytes: &[u8], position: u64) -> Stop {
    *fault = Some(leaf.unreadable(bytes, position).into());
    Stop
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch<E: Encoder<T>, D: Decoder<T>, T>(
        &mut self,
        count: usize,
        out: &mut impl Collect<T>,
    ) -> usize {
        batch::decode::<E, D, T>(count, out, &mut self.reader)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch_into<E: Encoder<T>, D: Decoder<T>, T>(&mut self, targets: &mut [T]) -> usize {
        batch::decode_into::<E, D, T>(targets, &mut self.reader)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unreadable(&mut self, leaf: &Leaf, offset: u32) -> Stop {
        let (bytes, position) = self.reader.unread();
        record_unreadable(self.fault, leaf, bytes, position + u64::from(offset))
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
