//! Decodes groups.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::image::cells_to_images;
use super::plan::{BatchPlan, MAX_CELLS, RecordLayout};
use super::scatter::{Others, Place, Scatter};
use super::stream::{Alignment, extract};
use super::{SLACK, lanes, unrolled};
use crate::BitReader;
use crate::batch::destination::Destination;
use crate::batch::group::{LANES, each_lane};
use crate::batch::queues::{CAPACITY, Cursors, QueuePlan, Queues, QueuesOf};
use crate::batch::silent::Silent;
use crate::bits::mask;
use crate::coder::{Decoder, Encoder, Flow, Stop};
use crate::simd::with_simd;

const ROUND: usize = 8;

/// Reads as many of the first values as it can, and returns their number.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::batch) fn decode<C: Encoder<T>, D: Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    if destination.count() < LANES || reader.rest().len() < BatchPlan::<C, T>::BITS + SLACK {
        return 0;
    }
    dispatch::<C, D, T>(destination, reader)
}

#[inline(never)]
fn dispatch<C: Encoder<T>, D: Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    with_simd!(simd => decode_with::<_, C, D, T>(simd, destination, reader), else 0)
}

#[inline]
pub(super) fn decode_with<S: Simd, C: Encoder<T>, D: Decoder<T>, T>(
    simd: S,
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    let (bytes, start, allocation) = (reader.rest(), reader.bit_position() % 8, reader.allocation);
    let (groups, allocation) = simd.vectorize(
        #[inline(always)]
        move || read_groups::<S, C, D, T>(simd, destination, bytes, start as u32, allocation),
    );
    reader.allocation = allocation;
    reader.skip((groups * BatchPlan::<C, T>::BITS) as u64 * 8);
    groups * LANES
}

/// Returns the number of groups read, and the allocation that they left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_groups<S: Simd, C: Encoder<T>, D: Decoder<T>, T>(
    simd: S,
    mut destination: impl Destination<T>,
    bytes: &[u8],
    start: u32,
    mut allocation: usize,
) -> (usize, usize) {
    let bits = BatchPlan::<C, T>::BITS;
    let alignment = Alignment::new(simd, bits, BatchPlan::<C, T>::SHUFFLES, start);
    let count = (destination.count() / LANES).min(bytes.len().saturating_sub(SLACK) / bits);
    let (plan, mut done) = (QueuesOf::<C, T>::PLAN, 0);
    let mut state = State { alignment, queues: &Queues::EMPTY, cursors: plan.start(), allocation };
    // A group of lone numbers takes no longer than a turn of the loop.
    let rounds = if const { BatchPlan::<C, T>::LAYOUT.scales } { count / ROUND } else { 0 };
    for _ in 0..rounds {
        // One comparison here stands for the bounds check of each group.
        if (destination.count() / LANES).saturating_sub(done) < ROUND {
            break;
        }
        let window = &bytes[done * bits..][..ROUND * bits + SLACK];
        for i in 0..ROUND {
            if read_group::<S, C, D, T>(&mut state, &window[i * bits..], &mut destination, done + i)
                .is_err()
            {
                return (done + i, state.allocation);
            }
        }
        done += ROUND;
    }
    let mut queues = Queues::EMPTY;
    allocation = state.allocation;
    while done < count {
        let end = count.min(done.saturating_add(plan.records() / LANES));
        if const { QueuesOf::<C, T>::PLAN.total > 0 } {
            let (layout, records) = (BatchPlan::<C, T>::LAYOUT, (end - done) * LANES);
            enqueue(layout, plan, &bytes[done * bits..], start, records, &mut queues);
            if !queues.dequantize(plan, records) {
                break;
            }
        }
        let mut state = State { alignment, queues: &queues, cursors: plan.start(), allocation };
        while done < end {
            if read_group::<S, C, D, T>(&mut state, &bytes[done * bits..], &mut destination, done)
                .is_err()
            {
                return (done, state.allocation);
            }
            done += 1;
        }
        allocation = state.allocation;
    }
    (done, allocation)
}

/// What the groups of a run share.
struct State<'a, S: Simd> {
    alignment: Alignment<S>,
    queues: &'a Queues,
    cursors: Cursors,
    allocation: usize,
}

/// Copies the indices of the geometry leaves of so many records, from `start` bits into `bytes`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn enqueue(
    layout: &RecordLayout,
    plan: &'static QueuePlan,
    bytes: &[u8],
    start: u32,
    records: usize,
    queues: &mut Queues,
) {
    let mut next = plan.start().next;
    for leaf in &layout.queued[..plan.total] {
        let (first, stride) = (next[leaf.queue], plan.counts[leaf.queue]);
        for group in 0..records / LANES {
            let window = &bytes[group * layout.bits..][..layout.bits + SLACK];
            each_lane!(lane => {
                let offset = lane * layout.bits + leaf.offset;
                let word = |at: usize| window[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
                let (at, shift) = (offset / 8, offset as u32 % 8 + start % 8);
                let high = if leaf.bits + 14 > 64 { word(at + 8) << 1 << (63 - shift) } else { 0 };
                let place = first + (group * LANES + lane) * stride;
                queues.indices[place % CAPACITY] = (word(at) >> shift | high) & mask(leaf.bits);
            });
        }
        next[leaf.queue] += 1;
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_group<S: Simd, C: Encoder<T>, D: Decoder<T>, T>(
    state: &mut State<'_, S>,
    bytes: &[u8],
    destination: &mut impl Destination<T>,
    index: usize,
) -> Flow {
    let State { alignment, queues, cursors, allocation } = state;
    let (layout, bits) = (BatchPlan::<C, T>::LAYOUT, BatchPlan::<C, T>::BITS);
    let (mut cells, mut words) = ([alignment.zero(); MAX_CELLS], [alignment.zero(); _]);
    let (window, mut valid) = (&bytes[..bits + SLACK], true);
    if const { BatchPlan::<C, T>::LAYOUT.scales } {
        let unshifted = alignment.load_unshifted(window);
        cells[0] = lanes::dequantize_shifted(&layout.slots[0], unshifted, alignment.shifts);
    } else {
        alignment.load(window, &mut words);
        unrolled!(i in BatchPlan::<C, T>::SLOTS => {
            let slot = &layout.slots[i];
            let field = extract(&words, slot.offset, slot.scalar.domain.bits() as usize, false);
            lanes::dequantize(slot, field, &mut cells, &mut valid);
        });
    }
    if !valid {
        return Err(Stop);
    }
    let (mut images, mut others, mut fault): (_, Others, _) = ([[0; _]; _], [[0; _]; _], None);
    cells_to_images(&cells, layout.cells, &mut images);
    for j in 0..bits.div_ceil(32) {
        others[j] = words[j].to_array();
    }
    let (slots, images, others) = (&layout.slots, &images, &others);
    let scatter = Scatter { slots, images, others, queues, cursors, place: Place::default() };
    let mut source = Silent::new(scatter, &mut fault);
    source.allocation = *allocation;
    destination.fill_group::<D, _>(index, &mut source, Silent::at)?;
    *allocation = source.allocation;
    Ok(())
}
