//! What a point set supplies to be vectorized, and the loops that run it over slices.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, u64x8};

use super::Vectorized;
use super::vectors::{LANES, to_lanes, to_values};
use crate::geometry::exact::Exact;

/// [`Exact`] at a given SIMD level.
pub trait Kernels: Exact + Vectorized {
    fn codes_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]>;
    fn value_of<S: Simd>(&self, simd: S, codes: &[i64; 4]) -> [f32; 4];
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64>;
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]>;

    /// Stores a group's indices, and returns a bit for each that is sure to be right.
    fn encode_group<S: Simd>(&self, values: [f32x8<S>; 4], indices: &mut [u64; LANES]) -> u64;

    /// The components of a group's values, if all of the indices name a point.
    fn decode_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f32x8<S>; 4]>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn indices_of<S: Simd>(&self, simd: S, values: &[[f32; 4]], indices: &mut [u64]) -> bool {
        let (groups, tail) = values.as_chunks::<LANES>();
        let (outputs, tail_outputs) = indices.as_chunks_mut::<LANES>();
        // The doubtful among 64 values are finished together, which keeps their branches out of
        // the loop over groups.
        for (groups, outputs) in groups.chunks(8).zip(outputs.chunks_mut(8)) {
            let mut doubtful = 0;
            for (i, (group, output)) in groups.iter().zip(&mut *outputs).enumerate() {
                doubtful |= (self.encode_group(to_lanes(simd, group), output) ^ 0xff) << (8 * i);
            }
            while doubtful != 0 {
                let i = doubtful.trailing_zeros() as usize;
                let Some(index) = Exact::index_of(self, &groups.as_flattened()[i]) else {
                    return false;
                };
                outputs.as_flattened_mut()[i] = index;
                doubtful &= doubtful - 1;
            }
        }
        let mut pairs = tail.iter().zip(tail_outputs);
        pairs.all(|(value, out)| Vectorized::index_of(self, value).map(|i| *out = i).is_some())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn values_at<S: Simd>(&self, simd: S, indices: &[u64], values: &mut [[f32; 4]]) -> bool {
        let (groups, tail) = indices.as_chunks::<LANES>();
        let (outputs, tail_outputs) = values.as_chunks_mut::<LANES>();
        for (group, output) in groups.iter().zip(outputs) {
            let Some(components) = self.decode_group(u64x8::load_array_ref(simd, group)) else {
                return false;
            };
            to_values(components, output);
        }
        let mut pairs = tail.iter().zip(tail_outputs);
        pairs.all(|(&index, out)| Vectorized::value_at(self, index).map(|v| *out = v).is_some())
    }
}
