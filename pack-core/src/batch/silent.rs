//! Turns bits into a sink or a source that reports no errors.

use crate::Error;
use crate::bits::{ReadBits, WriteBits};
use crate::coder::Faults;

pub(crate) struct Silent<'f, B> {
    pub bits: B,
    /// It is borrowed, so that a call that does write to it needs nothing else in memory.
    fault: &'f mut Option<Error>,
    depth: u32,
    pub allocation: usize,
}

impl<'f, B> Silent<'f, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(bits: B, fault: &'f mut Option<Error>) -> Self {
        Self { bits, fault, depth: 0, allocation: 0 }
    }
}

impl<B> Faults for Silent<'_, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_silent(&self) -> bool {
        true
    }

    #[inline]
    fn fault(&mut self) -> &mut Option<Error> {
        self.fault
    }

    #[inline]
    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }
}

impl<B: WriteBits> WriteBits for Silent<'_, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        self.bits.put(value, count);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_up_to(&mut self, value: u64, count: u32, most: u32) {
        self.bits.put_up_to(value, count, most);
    }
}

impl<B: ReadBits> ReadBits for Silent<'_, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        self.bits.peek_at(offset)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        self.bits.advance(count)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_up_to(&mut self, most: u32) -> u64 {
        self.bits.peek_up_to(most)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance_up_to(&mut self, count: u32, most: u32) -> bool {
        self.bits.advance_up_to(count, most)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unread(&self) -> (&[u8], u64) {
        self.bits.unread()
    }
}
