//! The value of a leaf between two others.

use super::axes::each_axis;
use super::geometry::math::{dot, sqrt};
use super::grid::round_f64;
use super::{FloatWidth, Form, GridKind, Leaf, MAX_AXES, Mapping, Primitive, Raw, Scalar};

type Vector = [f64; MAX_AXES];

/// Above this cosine, four terms of a series place a point on an arc to within a millionth of a radian.
const SHORT_ARC: f64 = 0.9;
/// A vector whose squared length is this close to 1 needs no square root to be mended.
const NEARLY_UNIT: f64 = 1e-4;

/// What a vector of unit length stands for. Between two of them lies an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitVector {
    /// A direction.
    Direction,
    /// A quaternion, which means the same as its negative.
    Rotation,
}

/// A place between two values. What can't be blended is taken from the first.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    /// 0 at the first and 1 at the second. It is always below 1.
    pub t: f64,
    /// From the first to the second, or 0 if that is unknown.
    pub seconds: f64,
    /// What the type says of a vector, whatever its codec is.
    pub unit: Option<UnitVector>,
    /// At both ends, in units a second.
    pub velocities: Option<[Vector; 2]>,
}

impl Blend {
    /// The blend at `t` from `a` to `b`, and those two in its order.
    #[inline]
    pub fn between<V>(a: V, b: V, t: f64, seconds: f64) -> (V, V, Self) {
        let blend = |t, seconds| Self { t, seconds, unit: None, velocities: None };
        if t >= 1.0 { (b, a, blend(1.0 - t, -seconds)) } else { (a, b, blend(t, seconds)) }
    }

    /// Along a line, a cubic Hermite curve, or beyond the first value its tangent.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn along(&self, axis: usize, from: f64, distance: f64) -> f64 {
        let t = self.t;
        let Some([start, end]) = &self.velocities else { return from + distance * t };
        let [start, end] = [start[axis] * self.seconds, end[axis] * self.seconds];
        if t < 0.0 {
            return from + start * t;
        }
        from + t * (distance + (1.0 - t) * ((1.0 - t) * (start - distance) - t * (end - distance)))
    }
}

#[doc(hidden)]
impl Leaf {
    /// What its codec takes its values for, if they have unit length.
    #[inline]
    pub const fn unit_vector(&self) -> Option<UnitVector> {
        match &self.form {
            Form::Geometry(geometry) if !geometry.kind().is_lattice() => {
                let is_direction = geometry.kind().dimensions() == 3;
                Some(if is_direction { UnitVector::Direction } else { UnitVector::Rotation })
            }
            _ => None,
        }
    }

    /// Zeros unless it is a float's.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn floats(&self, raw: Raw) -> Vector {
        let mut floats = [0.0; MAX_AXES];
        if let Primitive::Float(width) = self.primitive() {
            each_axis!(i in self.array_len().unwrap_or(1) => floats[i] = width.from_raw(raw[i]));
        }
        floats
    }

    /// A component with no finite result stays as it is in `a`.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn blend(&self, mut a: Raw, b: Raw, blend: &Blend) -> Raw {
        let Primitive::Float(width) = self.primitive() else { return a };
        let (from, to, len) = (self.floats(a), self.floats(b), self.array_len().unwrap_or(1));
        let mut between = from;
        match self.unit_vector().or(blend.unit) {
            Some(unit) => between = arc(from, to, blend.t, unit),
            None => each_axis!(i in len => {
                between[i] = line(self.scalars().get(i), width, i, [from[i], to[i]], blend)
            }),
        }
        each_axis!(i in len => if width.round(between[i]).is_finite() {
            a[i] = width.to_raw(between[i]);
        });
        a
    }
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn line(
    scalar: Option<&Scalar>,
    width: FloatWidth,
    axis: usize,
    [from, to]: [f64; 2],
    blend: &Blend,
) -> f64 {
    match scalar {
        Some(Scalar { mapping: Mapping::Grid(grid), .. })
            if matches!(grid.kind, GridKind::Wrap) =>
        {
            let period = grid.max - grid.min;
            let turns = |angle: f64| period * round_f64(angle * (1.0 / period)) as f64;
            let angle = blend.along(axis, from, to - from - turns(to - from));
            let angle = angle - turns(angle - (grid.min + period / 2.0));
            if angle < grid.min || width.round(angle) >= grid.max { grid.min } else { angle }
        }
        // A curve or an extrapolation must not leave the range that a decoded value has.
        Some(scalar) if blend.t < 0.0 || blend.velocities.is_some() => {
            let (min, max) = scalar.range();
            let value = blend.along(axis, from, to - from);
            value.clamp(min.to_f64().min(from).min(to), max.to_f64().max(from).max(to))
        }
        _ => blend.along(axis, from, to - from),
    }
}

#[inline]
fn normalized(vector: Vector) -> Vector {
    let scale = 1.0 / sqrt(dot(vector, vector));
    vector.map(|component| component * scale)
}

#[inline]
fn sum(a: Vector, x: f64, b: Vector, y: f64) -> Vector {
    core::array::from_fn(|i| a[i] * x + b[i] * y)
}

/// Spherical linear interpolation, the shortest way.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn arc(from: Vector, to: Vector, t: f64, unit: UnitVector) -> Vector {
    if t == 0.0 || from == to {
        return from;
    }
    let product = dot(from, to);
    let side = if unit == UnitVector::Rotation { 1f64.copysign(product) } else { 1.0 };
    let off_unit = (dot(from, from) - 1.0).abs() + (dot(to, to) - 1.0).abs();
    if !(t > -1.0 && product * side > SHORT_ARC && off_unit < NEARLY_UNIT) {
        return long_arc(from, to, side, t);
    }
    // sin(t θ) / sin(θ), as a power series in cos(θ) - 1.
    let weights = [1.0 - t, t].map(|t| {
        let term =
            |k: f64| (t * t - k * k) * (1.0 / (k * (2.0 * k + 1.0))) * (product * side - 1.0);
        t * (1.0 + term(1.0) * (1.0 + term(2.0) * (1.0 + term(3.0) * (1.0 + term(4.0)))))
    });
    let between = sum(from, weights[0], to, side * weights[1]);
    let scale = 1.5 - 0.5 * dot(between, between);
    between.map(|component| component * scale)
}

fn long_arc(from: Vector, to: Vector, side: f64, t: f64) -> Vector {
    let (from, to) = (normalized(from), normalized(to.map(|component| component * side)));
    let cosine = dot(from, to).clamp(-1.0, 1.0);
    let mut across = sum(to, 1.0, from, -cosine);
    if dot(across, across) < 1e-20 {
        // Between opposite directions, every arc is as short.
        let is_flat = from[0] == 0.0 && from[1] == 0.0;
        across = if is_flat { [1.0, 0.0, 0.0, 0.0] } else { [-from[1], from[0], 0.0, 0.0] };
    }
    let (sin, cos) = libm::sincos(libm::acos(cosine) * t);
    sum(from, cos, normalized(across), sin)
}
