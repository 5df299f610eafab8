//! Encodes a run of lone narrow numbers. Those cost less to quantize than to store, so two share a
//! lane. Nothing is clamped either: a value out of range is noticed at the end, and left to the
//! general kernel.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i16x16, u16x16, u32x8};

use super::gather::gather;
use super::plan::{BatchPlan, MAX_CELLS};
use super::stream::Alignment;
use super::{SLACK, lanes};
use crate::batch::group::LANES;
use crate::batch::queues::{Queues, QueuesOf};
use crate::coder::Encoder;

/// The vectors of pairs that are made before any is stored.
const BLOCK: usize = 64;

#[repr(align(32))]
struct Aligned<T>(T);

/// Returns the number of bytes written, and the bits left over.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_pairs<S: Simd, C: Encoder<T>, T>(
    simd: S,
    groups: &[[T; LANES]],
    bytes: &mut [u8],
    partial: u8,
    start: u32,
) -> Option<(usize, u8)> {
    let (slot, bits) = (&BatchPlan::<C, T>::LAYOUT.slots[0], 2 * BatchPlan::<C, T>::BITS);
    let alignment = Alignment::new(simd, bits, BatchPlan::<C, T>::PAIR_SHUFFLES, start);
    let weights = i16x16::from_fn(simd, |i| 1 << (i % 2 * bits / 2));
    let rest = u32x8::splat(simd, bits as u32) - alignment.shifts;
    let cursors = &mut QueuesOf::<C, T>::PLAN.start();
    let (mut largest, mut at) = (u16x16::splat(simd, 0), 0);

    // Each pair needs the one before it, and loading that is faster than moving it across lanes.
    let pairs = &mut Aligned([[0; LANES]; 1 + BLOCK]).0;
    pairs[0][LANES - 1] = u32::from(partial) << (bits as u32 - start);
    for block in groups.as_chunks().0.chunks(BLOCK) {
        for ([first, second], pair) in block.iter().zip(&mut pairs[1..]) {
            let (mut cells, mut words) = ([alignment.zero(); MAX_CELLS], [alignment.zero(); _]);
            gather::<S, C, T>(simd, first, &Queues::EMPTY, cursors, &mut cells, &mut words).ok()?;
            let first = lanes::unchecked_offsets(slot, &cells);
            gather::<S, C, T>(simd, second, &Queues::EMPTY, cursors, &mut cells, &mut words)
                .ok()?;
            let offsets = first.saturating_narrow(lanes::unchecked_offsets(slot, &cells));
            largest = largest.max(offsets.cast_unsigned());
            offsets.pairwise_dot_product(weights).cast_unsigned().store_array(pair);
        }
        let window = bytes.get_mut(at..)?.get_mut(..block.len() * bits + SLACK)?;
        for i in 0..block.len().min(BLOCK) {
            let before =
                u32x8::from_slice(simd, &pairs.as_flattened()[LANES * i + LANES - 1..][..LANES]);
            let word = u32x8::load_array(simd, pairs[1 + i]) << alignment.shifts | before >> rest;
            alignment.store_word(word, &mut window[i * bits..][..bits + SLACK]);
        }
        (pairs[0], at) = (pairs[block.len()], at + block.len() * bits);
    }
    let partial = (pairs[0][LANES - 1] >> (bits as u32 - start)) as u8;
    (u64::from(largest.reduce_max()) <= slot.scalar.domain.span).then_some((at, partial))
}
