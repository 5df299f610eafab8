//! Encodes groups.

use fearless_simd::Simd;

use super::gather::gather;
use super::pairs::write_pairs;
use super::plan::{BatchPlan, MAX_CELLS};
use super::stream::{Alignment, Store, insert};
use super::{SLACK, lanes, unrolled};
use crate::BitWriter;
use crate::batch::group::LANES;
use crate::batch::queues::{Queues, QueuesOf};
use crate::bits::mask;
use crate::coder::Encoder;
use crate::simd::with_simd;

/// A growing buffer is zeroed before it is written, which is cheap while it is still in the cache.
const CHUNK_BYTES: usize = 16 << 10;
/// How long to stay with the scalar code after the kernel has stopped.
const SCALAR_GROUPS: usize = 32;

/// Writes as many of the first values as it can, and returns their number.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::batch) fn encode<C: Encoder<T>, T>(
    values: &[T],
    writer: &mut BitWriter<'_>,
) -> usize {
    let groups = leading_groups::<C, T>(values);
    if groups.is_empty() { 0 } else { dispatch::<C, T>(groups, writer) }
}

/// Leaves enough values for the scalar code that it overwrites all that a group spills.
#[inline]
pub(super) fn leading_groups<C: Encoder<T>, T>(values: &[T]) -> &[[T; LANES]] {
    let left = (8 * SLACK).div_ceil(BatchPlan::<C, T>::BITS.max(1));
    values[..values.len().saturating_sub(left)].as_chunks().0
}

#[inline(never)]
fn dispatch<C: Encoder<T>, T>(groups: &[[T; LANES]], writer: &mut BitWriter<'_>) -> usize {
    let mut done = 0;
    loop {
        let written: Option<usize> = with_simd!(simd => Some(encode_with::<_, C, T>(simd, &groups[done..], writer)), else None);
        let Some(written) = written else { return 0 };
        done += written;
        if const { !BatchPlan::<C, T>::LAYOUT.has_angles } || done == groups.len() {
            return done * LANES;
        }
        // A far angle stops the kernel, but is no error.
        let stretch = &groups[done..groups.len().min(done + SCALAR_GROUPS)];
        let mut values = stretch.as_flattened().iter();
        if let Some(refused) = values.position(|value| writer.write_with::<C, T>(value).is_err()) {
            return done * LANES + refused;
        }
        done += stretch.len();
    }
}

/// Returns the number of groups written.
#[inline]
pub(super) fn encode_with<S: Simd, C: Encoder<T>, T>(
    simd: S,
    groups: &[[T; LANES]],
    writer: &mut BitWriter<'_>,
) -> usize {
    let (group_bytes, mut done) = (BatchPlan::<C, T>::BITS.max(1), 0);
    for chunk in groups.chunks(CHUNK_BYTES / group_bytes) {
        let len = chunk.len() * group_bytes;
        let written = writer.write_in_place(len, SLACK, |bytes, partial, start| {
            simd.vectorize(
                #[inline(always)]
                move || write_groups::<S, C, T>(simd, chunk, bytes, partial, start),
            )
        });
        done += written / group_bytes;
        if written < len {
            break;
        }
    }
    done
}

/// Returns the number of bytes written, and the bits left over. The loop has no branch between
/// loading a group and storing it, which would strand the loads in scalar registers.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_groups<S: Simd, C: Encoder<T>, T>(
    simd: S,
    groups: &[[T; LANES]],
    bytes: &mut [u8],
    partial: u8,
    start: u32,
) -> (usize, u8) {
    let (layout, bits) = (BatchPlan::<C, T>::LAYOUT, BatchPlan::<C, T>::BITS);
    let (mut at, partial) = if const { BatchPlan::<C, T>::LAYOUT.pairs } {
        write_pairs::<S, C, T>(simd, groups, bytes, partial, start).unwrap_or((0, partial))
    } else {
        (0, partial)
    };
    let alignment = Alignment::new(simd, bits, BatchPlan::<C, T>::SHUFFLES, start);
    let mut store = Store::new(alignment, partial);
    let (plan, mut queues) = (QueuesOf::<C, T>::PLAN, Queues::EMPTY);
    let (mut cursors, mut queued, groups) = (plan.start(), 0, &groups[at / bits..]);
    for (i, group) in groups.iter().enumerate() {
        if const { QueuesOf::<C, T>::PLAN.total > 0 } && i == queued {
            (cursors, queued) = (plan.start(), groups.len().min(i + plan.records() / LANES));
            if !queues.quantize::<C, T>(groups[i..queued].as_flattened()) {
                break;
            }
        }
        let (mut cells, mut words) = ([alignment.zero(); MAX_CELLS], [alignment.zero(); _]);
        let Some(window) = bytes.get_mut(at..at + bits + SLACK) else { break };
        let Ok(()) = gather::<S, C, T>(simd, group, &queues, &mut cursors, &mut cells, &mut words)
        else {
            break;
        };
        let mut valid = true;
        unrolled!(i in BatchPlan::<C, T>::SLOTS => {
            let slot = &layout.slots[i];
            let field = lanes::quantize(slot, &cells, &mut valid);
            insert(&mut words, slot.offset, slot.scalar.domain.bits() as usize, field);
        });
        store.store(&mut words, window);
        if !valid {
            return (at, bytes[at] & mask(start) as u8);
        }
        at += bits;
    }
    (at, store.finish())
}
