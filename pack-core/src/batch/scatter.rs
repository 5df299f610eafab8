//! A source that hands each record's own decoder its finished numbers.

use super::LANES;
use super::image::{Image, take_raw};
use super::plan::{MAX_WORDS, Slot};
use crate::Error;
use crate::bits::{ReadBits, mask};
use crate::codec::{Leaf, MAX_AXES, Raw, each_axis};
use crate::coder::{Faults, Source};

/// The words of each record, with room to look 64 bits ahead.
pub(super) type Others = [[u32; LANES]; MAX_WORDS + 3];

/// Gives one lane of a group. The arrays are borrowed so that the counters, which index them, can
/// become constants first.
pub(crate) struct Scatter<'a> {
    slots: &'static [Slot],
    images: &'a [Image; LANES],
    /// The records' words, for the fields that the scalar code reads.
    others: &'a Others,
    lane: usize,
    slot: usize,
    offset: usize,
    fault: &'a mut Option<Error>,
    depth: u32,
    pub(super) allocation: usize,
}

impl<'a> Scatter<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(
        slots: &'static [Slot],
        images: &'a [Image; LANES],
        others: &'a Others,
        fault: &'a mut Option<Error>,
        allocation: usize,
    ) -> Self {
        Self { slots, images, others, lane: 0, slot: 0, offset: 0, fault, depth: 0, allocation }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at(&mut self, lane: usize) -> &mut Self {
        (self.lane, self.slot, self.offset) = (lane, 0, 0);
        self
    }
}

impl ReadBits for Scatter<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, count: u32) -> Option<u64> {
        let value = self.peek() & mask(count);
        self.offset += count as usize;
        Some(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&self) -> u64 {
        let word = |i: usize| u128::from(self.others[self.offset / 32 + i][self.lane]) << (32 * i);
        ((word(0) | word(1) | word(2)) >> (self.offset % 32)) as u64
    }
}

impl Faults for Scatter<'_> {
    #[inline]
    fn fault(&mut self) -> &mut Option<Error> {
        self.fault
    }

    #[inline]
    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }
}

impl Source for Scatter<'_> {
    const SCATTERS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scatter(&mut self, leaf: &'static Leaf) -> Raw {
        let mut raw = [0; MAX_AXES];
        each_axis!(i in leaf.arity() => raw[i] = take_raw(&self.images[self.lane], &self.slots[self.slot + i]));
        self.slot += leaf.arity();
        self.offset += leaf.bits().0 as usize;
        raw
    }

    /// The whole group is known to be there.
    #[inline]
    fn remaining_bits(&self) -> u64 {
        u64::MAX
    }

    #[inline]
    fn allocation(&mut self) -> &mut usize {
        &mut self.allocation
    }
}
