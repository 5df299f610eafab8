//! A source that hands each record's own decoder its finished numbers.

use super::image::{Image, take_raw};
use super::plan::Slot;
use super::stream::MAX_WORDS;
use crate::batch::group::LANES;
use crate::batch::queues::{Cursors, Queues};
use crate::batch::silent::Silent;
use crate::bits::ReadBits;
use crate::codec::{Geometry, Leaf, MAX_AXES, Raw, each_axis};
use crate::coder::Source;

/// The words of each record, with room to look 64 bits ahead.
pub(super) type Others = [[u32; LANES]; MAX_WORDS + 3];

/// Gives one lane of a group. The arrays are borrowed so that the counters, which index them, can
/// become constants first.
pub(super) struct Scatter<'a> {
    pub slots: &'static [Slot],
    pub images: &'a [Image; LANES],
    /// The records' words, for the fields that the scalar code reads.
    pub others: &'a Others,
    pub queues: &'a Queues,
    pub cursors: &'a mut Cursors,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Place {
    lane: usize,
    slot: usize,
    offset: usize,
}

impl Silent<'_, Scatter<'_>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at(&mut self, lane: usize) -> &mut Self {
        self.bits.place = Place { lane, slot: 0, offset: 0 };
        self
    }
}

impl ReadBits for Scatter<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        let (offset, lane) = (self.place.offset + offset as usize, self.place.lane);
        let word = |i: usize| u128::from(self.others[offset / 32 + i][lane]) << (32 * i);
        ((word(0) | word(1) | word(2)) >> (offset % 32)) as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        self.place.offset += count as usize;
        true
    }

    /// Only varints would ask, and a record of a fixed size has none.
    #[inline]
    fn unread(&self) -> (&[u8], u64) {
        (&[], 0)
    }
}

impl Source for Silent<'_, Scatter<'_>> {
    const SCATTERS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scatter(&mut self, leaf: &'static Leaf) -> Raw {
        let (Scatter { slots, images, place, .. }, mut raw) = (&mut self.bits, [0; MAX_AXES]);
        each_axis!(i in leaf.arity() => raw[i] = take_raw(&images[place.lane], &slots[place.slot + i]));
        place.slot += leaf.arity();
        place.offset += leaf.bits().0 as usize;
        raw
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of(&mut self, geometry: &Geometry) -> Option<[f32; 4]> {
        match self.bits.cursors.advance(geometry) {
            Some(place) => Some(self.bits.queues.values[place]),
            None => geometry.value_at(self.field_at(0, geometry.bits())),
        }
    }

    #[inline]
    fn allocation(&mut self) -> &mut usize {
        &mut self.allocation
    }
}
