//! Decodes groups.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::image::cells_to_images;
use super::plan::{MAX_CELLS, Plan};
use super::scatter::{Others, Scatter};
use super::stream::{Alignment, extract};
use super::{LANES, SLACK, each_lane, lanes, unrolled, with_simd};
use crate::BitReader;
use crate::coder::{Decoder, Encoder, Flow, Stop};
use crate::types::Collect;

const ROUND: usize = 8;

/// Where decoded groups go.
pub(crate) trait Destination<T> {
    /// The number of whole groups that it wants.
    fn groups(&self) -> usize;

    /// Takes group number `index`.
    fn fill<C: Decoder<T>>(&mut self, index: usize, source: &mut Scatter<'_>) -> Flow;
}

/// Existing values, which keep their skipped fields.
pub(crate) struct InPlace<'a, T>(pub &'a mut [T]);

impl<T> Destination<T> for InPlace<'_, T> {
    #[inline]
    fn groups(&self) -> usize {
        self.0.len() / LANES
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<C: Decoder<T>>(&mut self, index: usize, source: &mut Scatter<'_>) -> Flow {
        let group = &mut self.0.as_chunks_mut::<LANES>().0[index];
        each_lane!(lane => C::decode_into(&mut group[lane], source.at(lane))?);
        Ok(())
    }
}

/// A collection, and the number of values to add to it.
pub(crate) struct Fresh<'a, Q>(pub &'a mut Q, pub usize);

impl<T, Q: Collect<T>> Destination<T> for Fresh<'_, Q> {
    #[inline]
    fn groups(&self) -> usize {
        self.1 / LANES
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<C: Decoder<T>>(&mut self, _: usize, source: &mut Scatter<'_>) -> Flow {
        self.0.push_all(each_lane!(lane => C::decode(source.at(lane))?));
        Ok(())
    }
}

/// Reads as many of the first values as it can, and returns their number.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn decode<C: Encoder<T> + Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    if destination.groups() == 0 || reader.rest().len() < Plan::<C, T>::BITS + SLACK {
        return 0;
    }
    // Lending a copy lets the caller's reader stay in registers.
    let mut lent = reader.clone();
    let done = dispatch::<C, T>(destination, &mut lent);
    *reader = lent;
    done
}

#[inline(never)]
fn dispatch<C: Encoder<T> + Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    with_simd!(simd => decode_with::<_, C, T>(simd, destination, reader), else 0)
}

#[inline]
pub(super) fn decode_with<S: Simd, C: Encoder<T> + Decoder<T>, T>(
    simd: S,
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    let (bytes, start, allocation) = (reader.rest(), reader.bit_position() % 8, reader.allocation);
    let (groups, allocation) = simd.vectorize(
        #[inline(always)]
        move || read_groups::<S, C, T>(simd, destination, bytes, start as u32, allocation),
    );
    reader.allocation = allocation;
    reader.skip((groups * Plan::<C, T>::BITS) as u64 * 8);
    groups * LANES
}

/// Returns the number of groups read, and the allocation that they left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_groups<S: Simd, C: Encoder<T> + Decoder<T>, T>(
    simd: S,
    mut destination: impl Destination<T>,
    bytes: &[u8],
    start: u32,
    mut allocation: usize,
) -> (usize, usize) {
    let bits = Plan::<C, T>::BITS;
    let alignment = Alignment::new(simd, bits, Plan::<C, T>::SHUFFLES, start);
    let count = destination.groups().min(bytes.len().saturating_sub(SLACK) / bits);
    let mut done = 0;
    // A group of lone numbers takes no longer than a turn of the loop.
    let rounds = if const { Plan::<C, T>::LAYOUT.scales } { count / ROUND } else { 0 };
    for _ in 0..rounds {
        // One comparison here stands for the bounds check of each group.
        if destination.groups().saturating_sub(done) < ROUND {
            break;
        }
        let window = &bytes[done * bits..][..ROUND * bits + SLACK];
        for i in 0..ROUND {
            let window = &window[i * bits..];
            if read_group::<S, C, T>(
                &alignment,
                window,
                &mut destination,
                done + i,
                &mut allocation,
            )
            .is_err()
            {
                return (done + i, allocation);
            }
        }
        done += ROUND;
    }
    while done < count
        && read_group::<S, C, T>(
            &alignment,
            &bytes[done * bits..],
            &mut destination,
            done,
            &mut allocation,
        )
        .is_ok()
    {
        done += 1;
    }
    (done, allocation)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_group<S: Simd, C: Encoder<T> + Decoder<T>, T>(
    alignment: &Alignment<S>,
    bytes: &[u8],
    destination: &mut impl Destination<T>,
    index: usize,
    allocation: &mut usize,
) -> Flow {
    let (layout, bits) = (Plan::<C, T>::LAYOUT, Plan::<C, T>::BITS);
    let (mut cells, mut words) = ([alignment.zero(); MAX_CELLS], [alignment.zero(); _]);
    let (window, mut valid) = (&bytes[..bits + SLACK], true);
    if const { Plan::<C, T>::LAYOUT.scales } {
        let unshifted = alignment.load_unshifted(window);
        cells[0] = lanes::dequantize_shifted(&layout.slots[0], unshifted, alignment.shifts);
    } else {
        alignment.load(window, &mut words);
        unrolled!(i in Plan::<C, T>::SLOTS => {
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
    let mut source = Scatter::new(&layout.slots, &images, &others, &mut fault, *allocation);
    destination.fill::<C>(index, &mut source)?;
    *allocation = source.allocation;
    Ok(())
}
