//! Between values, codes and indices, for any geometry codec and either float width.
//!
//! The public functions are compiled here once, so a user's crate pays for a call and no more.

use core::array::from_fn;

use super::Geometry;
use super::codec::Points;
use super::math::{clamp, resize};
use crate::Cause;
use crate::diagnostic::Number;

/// Evaluates the body with whichever point set the codec has.
macro_rules! with_points {
    ($geometry:expr, $points:ident => $body:expr) => {
        match &$geometry.points {
            Points::Direction($points) => $body,
            Points::Rotation($points) => $body,
            Points::SmallestThree($points) => $body,
            Points::AxisAngle($points) => $body,
            Points::Lattice($points) => $body,
        }
    };
}

pub(super) use with_points;

impl Geometry {
    /// The codes of the point that stands for `value`.
    #[inline(never)]
    pub fn quantize(&self, value: [f64; 4]) -> Result<[i64; 4], Cause> {
        self.quantize_inline(value)
    }

    /// Whether `value` lies outside a lattice's box.
    #[inline]
    pub fn clamps(&self, value: [f64; 4]) -> bool {
        matches!(&self.points, Points::Lattice(lattice) if lattice.outside(resize(value)).is_some())
    }

    /// The value of codes that [`contains`](Self::contains) accepts, not yet rounded to the width.
    #[inline(never)]
    pub fn dequantize(&self, codes: [i64; 4]) -> [f64; 4] {
        self.dequantize_inline(codes)
    }

    /// The number on the wire for codes that [`contains`](Self::contains) accepts.
    #[inline(never)]
    pub fn index(&self, codes: [i64; 4]) -> u64 {
        self.index_inline(codes)
    }

    /// The codes for a number on the wire, if it names a point.
    #[inline(never)]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 4]> {
        self.codes_at_inline(index)
    }

    /// Whether the codes name a point. Those beyond the arity are ignored.
    #[inline]
    pub fn contains(&self, codes: [i64; 4]) -> bool {
        let arity = self.arity();
        let within = |count: usize, bounds: [(i64, i64); 4]| {
            (0..count).all(|i| (bounds[i].0..=bounds[i].1).contains(&codes[i]))
        };
        match &self.points {
            Points::Direction(points) => {
                within(3, from_fn(|i| points.bounds(i))) && points.contains(resize(codes))
            }
            Points::Rotation(points) => {
                within(4, from_fn(|i| points.bounds(i))) && points.contains(codes)
            }
            Points::SmallestThree(points) => {
                within(4, from_fn(|i| points.bounds(i))) && points.contains(codes)
            }
            Points::AxisAngle(points) => {
                within(4, from_fn(|i| points.bounds(i))) && points.contains(codes)
            }
            Points::Lattice(lattice) => within(arity, from_fn(|i| lattice.bounds(i.min(2)))),
        }
    }

    /// Re-expresses any codes on another face, as a baseline for points there. The result is
    /// within [`bounds`](Self::bounds) but need not name a point. On their own face, and for
    /// lattices, the codes come back unchanged.
    #[inline]
    pub fn reface(&self, codes: [i64; 4], face: i64) -> [i64; 4] {
        if codes[0] == face { codes } else { self.change_face(codes, face) }
    }

    #[inline(never)]
    fn change_face(&self, codes: [i64; 4], face: i64) -> [i64; 4] {
        let from = from_fn(|i| clamp(codes[i], self.bounds(i).0, self.bounds(i).1));
        let face = clamp(face, 0, self.bounds(0).1);
        match &self.points {
            Points::Direction(points) => resize(points.reface(resize(from), face)),
            Points::Rotation(points) => points.reface(from, face),
            Points::SmallestThree(points) => points.reface(from, face),
            Points::AxisAngle(points) => points.reface(from, face),
            Points::Lattice(_) => codes,
        }
    }
}

/// The same for [`VectorQuantizer`](super::VectorQuantizer), whose parameters may be constants.
impl Geometry {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn quantize_inline(&self, value: [f64; 4]) -> Result<[i64; 4], Cause> {
        let codes = with_points!(self, points => resize(points.quantize(resize(value))?));
        if let Points::Lattice(lattice) = &self.points
            && self.strict
            && let Some(outside) = lattice.outside(resize(value))
        {
            return Err(Cause::out_of_range(Number::Float(outside)));
        }
        Ok(codes)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn dequantize_inline(&self, codes: [i64; 4]) -> [f64; 4] {
        with_points!(self, points => resize(points.dequantize(resize(codes))))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn index_inline(&self, codes: [i64; 4]) -> u64 {
        with_points!(self, points => points.index(resize(codes)))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn codes_at_inline(&self, index: u64) -> Option<[i64; 4]> {
        with_points!(self, points => points.codes_at(index).map(resize))
    }
}
