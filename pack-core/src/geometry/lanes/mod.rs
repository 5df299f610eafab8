//! SIMD forms of the codecs on `f32` values, with the results of the scalar code to the bit.
//!
//! A group of eight values has a value in each lane; a single value has a component in each.
//! Decoders repeat the format's `f64` arithmetic. The quaternions' encoders are *filters*: they
//! work in `f32`, and leave to the scalar code any value too near a boundary for that precision.
//! A filter's margins hold whether or not a multiply-add is fused.

// Only the scalar fallback is reached on a target with no SIMD.
#![cfg_attr(
    not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )),
    allow(unused)
)]

mod components;
mod direction;
mod face;
mod kernels;
mod rotation;
mod smallest_three;
#[cfg(test)]
mod tests;
mod vectors;

use fearless_simd::Simd;

use super::direction::Octahedron;
use super::exact::Exact;
use super::rotation::Tesseract;
use super::smallest_three::SmallestThree;
use crate::simd::with_simd;
use kernels::Kernels;

/// [`Exact`] with the best instructions that the CPU has. Slices must have the same length.
pub trait Vectorized {
    fn codes_of(&self, value: &[f32; 4]) -> Option<[i64; 4]>;
    fn value_of(&self, codes: &[i64; 4]) -> [f32; 4];
    fn index_of(&self, value: &[f32; 4]) -> Option<u64>;
    fn value_at(&self, index: u64) -> Option<[f32; 4]>;
    fn indices_of(&self, values: &[[f32; 4]], indices: &mut [u64]) -> bool;
    fn values_at(&self, indices: &[u64], values: &mut [[f32; 4]]) -> bool;
}

macro_rules! vectorized {
    ($($points:ty),*) => {$(
        impl Vectorized for $points {
            vectorized!(@ codes_of(value: &[f32; 4]) -> Option<[i64; 4]>);
            vectorized!(@ value_of(codes: &[i64; 4]) -> [f32; 4]);
            vectorized!(@ index_of(value: &[f32; 4]) -> Option<u64>);
            vectorized!(@ value_at(index: u64) -> Option<[f32; 4]>);
            vectorized!(@ indices_of(values: &[[f32; 4]], indices: &mut [u64]) -> bool);
            vectorized!(@ values_at(indices: &[u64], values: &mut [[f32; 4]]) -> bool);
        }
    )*};
    (@ $function:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        #[inline(never)]
        fn $function(&self, $($argument: $type),*) -> $output {
            with_simd!(
                simd => simd.vectorize(
                    #[inline(always)]
                    move || Kernels::$function(self, simd, $($argument),*),
                ),
                else Exact::$function(self, $($argument),*)
            )
        }
    };
}

vectorized!(Octahedron, Tesseract, SmallestThree);
