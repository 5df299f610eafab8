//! The geometry codecs on `f32` values, as messages use them. The codec's width must be `F32`.
//!
//! Each function only picks a kind's implementation. Those of `rotation` and `smallest_three` are
//! compiled here once, so a user's crate pays for a call and no more. The components that a codec
//! lacks are zero.

use super::Geometry;
use super::codec::Points;
use super::codes::with_points;
use super::exact::Exact;
#[cfg(feature = "simd")]
use super::lanes;

impl Geometry {
    /// The codes of a value, if it has any.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_of(&self, value: &[f32; 4]) -> Option<[i64; 4]> {
        if self.strict && self.clamps_any(core::slice::from_ref(value)) {
            return None;
        }
        with_points!(self, points => points.codes_of(value))
    }

    /// The value of codes that [`contains`](Self::contains) accepts.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn value_of(&self, codes: &[i64; 4]) -> [f32; 4] {
        with_points!(self, points => points.value_of(codes))
    }

    /// The number on the wire for a value, if it has one.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index_of(&self, value: &[f32; 4]) -> Option<u64> {
        if self.strict && self.clamps_any(core::slice::from_ref(value)) {
            return None;
        }
        with_points!(self, points => points.index_of(value))
    }

    /// The value for a number on the wire, if it names a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn value_at(&self, index: u64) -> Option<[f32; 4]> {
        with_points!(self, points => points.value_at(index))
    }

    /// [`index_of`](Self::index_of) for each value. Returns whether all have an index; if not,
    /// `indices` is left in an unspecified state.
    #[inline(never)]
    pub fn indices_of(&self, values: &[[f32; 4]], indices: &mut [u64]) -> bool {
        let values = &values[..values.len().min(indices.len())];
        if self.strict && self.clamps_any(values) {
            return false;
        }
        #[cfg(feature = "simd")]
        let done = lanes::encode(self, values, indices);
        #[cfg(not(feature = "simd"))]
        let done = 0;
        let mut rest = values[done..].iter().zip(&mut indices[done..]);
        rest.all(|(value, out)| {
            with_points!(self, points => points.index_of(value)).map(|index| *out = index).is_some()
        })
    }

    /// [`value_at`](Self::value_at) for each index. Returns whether all name a point; if not,
    /// `values` is left in an unspecified state.
    #[inline(never)]
    pub fn values_at(&self, indices: &[u64], values: &mut [[f32; 4]]) -> bool {
        #[cfg(feature = "simd")]
        let done = lanes::decode(self, indices, values);
        #[cfg(not(feature = "simd"))]
        let done = 0;
        let mut rest = indices[done..].iter().zip(&mut values[done..]);
        rest.all(|(&index, out)| self.value_at(index).map(|value| *out = value).is_some())
    }

    #[inline(never)]
    fn clamps_any(&self, values: &[[f32; 4]]) -> bool {
        values.iter().any(|value| self.clamps(value.map(f64::from)))
    }
}
