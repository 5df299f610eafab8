//! Each point set on `f32` values, in the scalar `f64` arithmetic that defines the format.

use super::axis_angle::AxisAngle;
use super::direction::Octahedron;
use super::lattice::Lattice;
use super::math::resize;
use super::rotation::Tesseract;
use super::smallest_three::SmallestThree;

/// The functions of [`Geometry`](super::Geometry) with these names, for one kind. None has a
/// default, since a generic function is always compiled in the caller's crate.
pub trait Exact {
    fn codes_of(&self, value: &[f32; 4]) -> Option<[i64; 4]>;
    fn value_of(&self, codes: &[i64; 4]) -> [f32; 4];
    fn index_of(&self, value: &[f32; 4]) -> Option<u64>;
    fn value_at(&self, index: u64) -> Option<[f32; 4]>;
}

macro_rules! exact {
    ($($(#[$inline:meta])* $points:ty),*) => {$(
        impl Exact for $points {
            $(#[$inline])*
            fn codes_of(&self, value: &[f32; 4]) -> Option<[i64; 4]> {
                self.quantize(resize(value.map(f64::from))).ok().map(resize)
            }

            $(#[$inline])*
            fn value_of(&self, codes: &[i64; 4]) -> [f32; 4] {
                resize(self.dequantize(resize(*codes)).map(|x| x as f32))
            }

            $(#[$inline])*
            fn index_of(&self, value: &[f32; 4]) -> Option<u64> {
                Some(self.index(self.quantize(resize(value.map(f64::from))).ok()?))
            }

            $(#[$inline])*
            fn value_at(&self, index: u64) -> Option<[f32; 4]> {
                Some(resize(self.dequantize(self.codes_at(index)?).map(|x| x as f32)))
            }
        }
    )*};
}

// Those with no SIMD form for one value are quickest with their constants folded in.
exact!(
    #[inline(never)]
    Tesseract,
    #[inline(never)]
    SmallestThree,
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    Octahedron,
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    AxisAngle,
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    Lattice
);
