//! Runs a point set's SIMD code over slices, in groups of eight.
//!
//! Like the rest of the batch code, this reports no errors: it stops short of whatever is wrong.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, u64x8};

use super::vectors::{LANES, to_lanes, to_values};
use crate::codec::geometry::Geometry;
use crate::codec::geometry::codec::Points;
use crate::codec::geometry::codes::with_points;
use crate::codec::geometry::exact::Exact;
use crate::simd::with_simd;

/// Each step runs on this many groups before the next begins. A group's whole chain of operations
/// is too long for a CPU to overlap with the next group's.
const GROUPS: usize = 8;
/// So many values are worth padding to a group.
const FEWEST: usize = 3;

/// The four steps of a codec, on a vector for each component or code. An encoder's steps also
/// return a bit for each lane whose result is sure, and a decoder's `None` if any names no point.
pub trait Groups: Exact {
    /// Floats that hold the codes exactly. They need not be the format's codes.
    type Code<S: Simd>: SimdBase<S, Element: Default>;

    /// Whether lanes serve this width.
    fn encodes_groups(&self) -> bool;
    fn decodes_groups(&self) -> bool;

    fn quantize_group<S: Simd>(&self, values: [f32x8<S>; 4]) -> ([Self::Code<S>; 4], u64);
    fn index_group<S: Simd>(&self, codes: [Self::Code<S>; 4]) -> (u64x8<S>, u64);
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[Self::Code<S>; 4]>;
    fn dequantize_group<S: Simd>(&self, codes: [Self::Code<S>; 4]) -> Option<[f32x8<S>; 4]>;
}

/// Stores the indices of as many leading values as it can, and returns their number.
pub fn encode(geometry: &Geometry, values: &[[f32; 4]], indices: &mut [u64]) -> usize {
    let done = encode_groups(geometry, values, indices);
    let rest = &values[done..];
    if !(FEWEST..LANES).contains(&rest.len()) {
        return done;
    }
    let (group, mut found) =
        (core::array::from_fn::<_, LANES, _>(|i| rest[i.min(rest.len() - 1)]), [0; LANES]);
    if encode_groups(geometry, &group, &mut found) == 0 {
        return done;
    }
    indices[done..values.len()].copy_from_slice(&found[..rest.len()]);
    values.len()
}

fn encode_groups(geometry: &Geometry, values: &[[f32; 4]], indices: &mut [u64]) -> usize {
    with_simd!(
        simd => with_points!(geometry, points => encode_with(simd, points, values, indices)),
        else 0
    )
}

/// Stores the values of as many leading indices as it can, and returns their number.
pub fn decode(geometry: &Geometry, indices: &[u64], values: &mut [[f32; 4]]) -> usize {
    with_simd!(
        simd => with_points!(geometry, points => decode_with(simd, points, indices, values)),
        else 0
    )
}

pub fn encode_with<S: Simd, P: Groups>(
    simd: S,
    points: &P,
    values: &[[f32; 4]],
    indices: &mut [u64],
) -> usize {
    let mut done = 0;
    let chunks =
        values.as_chunks().0.chunks(GROUPS).zip(indices.as_chunks_mut().0.chunks_mut(GROUPS));
    for (groups, outputs) in chunks.take_while(|_| points.encodes_groups()) {
        let mut doubtful = simd.vectorize(
            #[inline(always)]
            || encode_chunk(simd, points, groups, outputs),
        );
        // Finishing these together keeps their branches out of the loops over groups.
        while doubtful != 0 {
            let i = doubtful.trailing_zeros() as usize;
            let Some(index) = points.index_of(&groups.as_flattened()[i]) else { return done };
            outputs.as_flattened_mut()[i] = index;
            doubtful &= doubtful - 1;
        }
        done += LANES * groups.len().min(outputs.len());
    }
    done
}

/// Returns a bit for each value whose index is in doubt.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn encode_chunk<S: Simd, P: Groups>(
    simd: S,
    points: &P,
    groups: &[[[f32; 4]; LANES]],
    outputs: &mut [[u64; LANES]],
) -> u64 {
    let len = groups.len().min(outputs.len()).min(GROUPS);
    let mut codes = [[P::Code::splat(simd, Default::default()); 4]; GROUPS];
    let mut doubtful = [0; GROUPS];
    for i in 0..len {
        let sure;
        (codes[i], sure) = points.quantize_group(to_lanes(simd, &groups[i]));
        doubtful[i] = !sure as u8;
    }
    let mut all = 0;
    for i in 0..len {
        let (indices, sure) = points.index_group(codes[i]);
        indices.store_array(&mut outputs[i]);
        all |= u64::from(doubtful[i] | !sure as u8) << (LANES * i);
    }
    all
}

pub fn decode_with<S: Simd, P: Groups>(
    simd: S,
    points: &P,
    indices: &[u64],
    values: &mut [[f32; 4]],
) -> usize {
    let mut done = 0;
    let chunks =
        indices.as_chunks().0.chunks(GROUPS).zip(values.as_chunks_mut().0.chunks_mut(GROUPS));
    for (groups, outputs) in chunks.take_while(|_| points.decodes_groups()) {
        let decoded = simd.vectorize(
            #[inline(always)]
            || decode_chunk(simd, points, groups, outputs),
        );
        let Some(len) = decoded else { break };
        done += LANES * len;
    }
    done
}

/// Returns the number of groups, if all of their indices name a point.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn decode_chunk<S: Simd, P: Groups>(
    simd: S,
    points: &P,
    groups: &[[u64; LANES]],
    outputs: &mut [[[f32; 4]; LANES]],
) -> Option<usize> {
    let len = groups.len().min(outputs.len()).min(GROUPS);
    let mut codes = [[P::Code::splat(simd, Default::default()); 4]; GROUPS];
    for i in 0..len {
        codes[i] = points.codes_at_group(u64x8::load_array_ref(simd, &groups[i]))?;
    }
    for i in 0..len {
        to_values(points.dequantize_group(codes[i])?, &mut outputs[i]);
    }
    Some(len)
}
