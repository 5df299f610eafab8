//! Moves eight records between lanes and a bit stream.
//!
//! In lanes, a group is a list of words, where word `j` holds bits `32j..32j + 32` of each record.
//! In the stream each record starts some bits into a byte. Those offsets are the same for every
//! group, so one shift aligns all eight records to bytes, and the rest is a shuffle of bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x16, u8x32, u32x4, u32x8};

use super::transpose::{BLOCK, to_lanes, to_records};
use crate::batch::group::{LANES, each_lane};
use crate::bits::mask;

pub(super) const MAX_WORDS: usize = 32;

/// With room for the bits that alignment pushes into a further word, and for whole blocks.
pub(super) type Words<S> = [u32x8<S>; MAX_WORDS + BLOCK];

/// A record of up to this many bits lies within four bytes, wherever it starts.
const ONE_LOAD_BITS: usize = 25;

/// For records of one word: which byte goes where, for each bit that a group may start at.
pub(super) struct Shuffles {
    store: [[u8; 32]; 8],
    load: [[u8; 32]; 8],
}

impl Shuffles {
    pub const fn new(bits: usize) -> Self {
        let mut shuffles = Self { store: [[0; 32]; 8], load: [[0; 32]; 8] };
        let mut i = 0;
        while bits > 0 && bits <= 32 && i < 8 * 32 {
            let (start, lane, byte) = (i / 32, i % 32 / 4, i % 4);
            let half = lane / 4;
            let at = first_byte(bits, start, lane) + byte;
            let in_half = at - first_byte(bits, start, 4 * half);
            // A later lane takes over the byte that it shares with this one.
            shuffles.store[start][16 * half + in_half % 16] = (i % 16) as u8;
            let from = if is_one_block(bits) { at } else { in_half };
            shuffles.load[start][i % 32] = (from % 16) as u8;
            i += 1;
        }
        shuffles
    }
}

#[inline]
const fn first_byte(bits: usize, start: usize, lane: usize) -> usize {
    lane * bits / 8 + (start + lane * bits % 8) / 8
}

/// Whether a whole group lies within 16 bytes.
#[inline]
const fn is_one_block(bits: usize) -> bool {
    bits < 16
}

/// How the groups of one run lie in the stream.
#[derive(Clone, Copy)]
pub(super) struct Alignment<S: Simd> {
    simd: S,
    bits: usize,
    /// The bits of a group's first byte that come before it.
    start: usize,
    /// The same for each record.
    pub shifts: u32x8<S>,
    /// For records of one word, the shuffles that store and load them.
    packing: u8x32<S>,
    unpacking: u8x32<S>,
}

impl<S: Simd> Alignment<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(simd: S, bits: usize, shuffles: &'static Shuffles, start: u32) -> Self {
        let start = start as usize % 8;
        let shifts = u32x8::simd_from(simd, each_lane!(i => ((start + i * bits) % 8) as u32));
        let packing = u8x32::simd_from(simd, shuffles.store[start]);
        let unpacking = u8x32::simd_from(simd, shuffles.load[start]);
        Self { simd, bits, start, shifts, packing, unpacking }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn zero(&self) -> u32x8<S> {
        u32x8::splat(self.simd, 0)
    }

    /// Reads the group at the start of `bytes`. Bits past a record's end are arbitrary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(&self, bytes: &[u8], words: &mut Words<S>) {
        if self.bits <= ONE_LOAD_BITS {
            words[0] = self.load_unshifted(bytes) >> self.shifts;
            return;
        }
        for block in 0..(self.bits + 7).div_ceil(32 * BLOCK) {
            let blocks = each_lane!(i => self.load_block(bytes, i, block));
            words[BLOCK * block..][..BLOCK].copy_from_slice(&to_lanes(blocks));
        }
        // In two steps, since a shift by 32 is not defined.
        let rest = u32x8::splat(self.simd, 8) - self.shifts;
        for j in 0..self.bits.div_ceil(32) {
            words[j] = words[j] >> self.shifts | words[j + 1] << 24 << rest;
        }
    }

    /// The four bytes in which each record starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load_unshifted(&self, bytes: &[u8]) -> u32x8<S> {
        let high = if is_one_block(self.bits) { 0 } else { 4 };
        let halves = self.load_block(bytes, 0, 0).combine(self.load_block(bytes, high, 0));
        halves.swizzle_dyn_within_blocks(self.unpacking)
    }

    /// Writes the whole bytes of records of one word, which is aligned.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store_word(&self, word: u32x8<S>, bytes: &mut [u8]) {
        let (low, high) = word.swizzle_dyn_within_blocks(self.packing).split();
        self.store_block(low, bytes, 0, 0);
        self.store_block(high, bytes, 4, 0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_block(&self, words: u32x4<S>, bytes: &mut [u8], lane: usize, block: usize) {
        let at = first_byte(self.bits, self.start, lane) + 16 * block;
        words.to_bytes().store_slice(&mut bytes[at..at + 16]);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_block(&self, bytes: &[u8], lane: usize, block: usize) -> u32x4<S> {
        let at = first_byte(self.bits, self.start, lane) + 16 * block;
        u8x16::from_slice(self.simd, &bytes[at..at + 16]).bitcast()
    }
}

/// Writes groups one after another.
pub(super) struct Store<S: Simd> {
    alignment: Alignment<S>,
    /// The last `tail_bits` bits of each record of the previous group.
    tails: u32x8<S>,
    tail_bits: usize,
    /// For records under a byte, in place of `tails`: the bits that fill no byte yet.
    partial: u64,
}

impl<S: Simd> Store<S> {
    /// `partial` holds the bits that come before the first group in its first byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(alignment: Alignment<S>, partial: u8) -> Self {
        let tail_bits = if (8..32).contains(&alignment.bits) { alignment.bits } else { 8 };
        let tails =
            u32x8::splat(alignment.simd, u32::from(partial) << (tail_bits - alignment.start));
        Self { alignment, tails, tail_bits, partial: partial.into() }
    }

    /// The bits that are left over for the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> u8 {
        if self.alignment.bits < 8 {
            return self.partial as u8;
        }
        // Indexing would make the optimizer carry that lane as a scalar from group to group.
        let last = u32x8::simd_from(self.alignment.simd, [0, 0, 0, 0, 0, 0, 0, u32::MAX]);
        ((self.tails & last).reduce_sum() >> (self.tail_bits - self.alignment.start)) as u8
    }

    /// Writes a group's whole bytes at the start of `bytes`, and anything after them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(&mut self, words: &mut Words<S>, bytes: &mut [u8]) {
        let Alignment { simd, bits, start, shifts, .. } = self.alignment;
        if bits < 8 {
            let places = u32x8::simd_from(simd, each_lane!(i => (i % 4 * bits) as u32));
            let (low, high) = (words[0] << places).split();
            let group = u64::from(low.reduce_sum()) | u64::from(high.reduce_sum()) << (4 * bits);
            let word = self.partial | group << start;
            bytes[..8].copy_from_slice(&word.to_le_bytes());
            self.partial = word >> (8 * bits);
            return;
        }

        // Each record takes over the last bits of the one before it, so that no byte is shared.
        let tails = extract(words, bits - self.tail_bits, self.tail_bits, true);
        let rest = u32x8::splat(simd, self.tail_bits as u32) - shifts;
        let mut carried = self.tails.slide::<{ LANES - 1 }>(tails) >> rest;
        self.tails = tails;
        for word in &mut words[..bits.div_ceil(32)] {
            (*word, carried) = (*word << shifts | carried, *word >> 24 >> rest);
        }

        if bits <= 32 {
            return self.alignment.store_word(words[0], bytes);
        }
        // A record's last block spills into the next record, so the first blocks are written last.
        for block in (0..bits.div_ceil(32 * BLOCK)).rev() {
            let at = BLOCK * block;
            let records = to_records([words[at], words[at + 1], words[at + 2], words[at + 3]]);
            each_lane!(i => self.alignment.store_block(records[i], bytes, i, block));
        }
    }
}

/// Adds a field of `width` bits, at most 32, to each record.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn insert<S: Simd>(
    words: &mut [u32x8<S>],
    offset: usize,
    width: usize,
    field: u32x8<S>,
) {
    let (j, shift) = (offset / 32, offset as u32 % 32);
    words[j] |= field << shift;
    if shift as usize + width > 32 {
        words[j + 1] |= field >> (32 - shift);
    }
}

/// The inverse of [`insert`]. If `last`, only zeros follow the field.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn extract<S: Simd>(
    words: &[u32x8<S>],
    offset: usize,
    width: usize,
    last: bool,
) -> u32x8<S> {
    let (j, shift) = (offset / 32, offset as u32 % 32);
    let mut field = words[j] >> shift;
    if shift as usize + width > 32 {
        field |= words[j + 1] << (32 - shift);
    }
    if last { field } else { field & mask(width as u32) as u32 }
}
