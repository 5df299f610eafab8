//! Any of the geometry codecs behind one type, on plain numbers, for the schema and the derive.

use super::GeometryKind;
use super::axis_angle::AxisAngle;
use super::direction::Octahedron;
use super::lattice::{Lattice, Pattern};
use super::math::power_of_two;
use super::rotation::Tesseract;
use super::smallest_three::SmallestThree;
use crate::codec::FloatWidth;
use crate::diagnostic::{InvalidCodec, Number, attempt};

/// A checked geometry codec. Values and codes are padded to four with zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    kind: GeometryKind,
    width: FloatWidth,
    bits: u32,
    pub(crate) strict: bool,
    pub(super) points: Points,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Points {
    Direction(Octahedron),
    Rotation(Tesseract),
    SmallestThree(SmallestThree),
    AxisAngle(AxisAngle),
    Lattice(Lattice),
}

impl Geometry {
    /// With `max_error` alone, takes the fewest bits that meet it; beside `bits`, checks it.
    /// Only lattices read `min` and `max`, and `hex` only the first two of each.
    pub const fn new(
        kind: GeometryKind,
        width: FloatWidth,
        bits: Option<u32>,
        max_error: Option<f64>,
        min: [f64; 3],
        max: [f64; 3],
    ) -> Result<Self, InvalidCodec> {
        let (min, max) = attempt!(checked_box(kind, width, min, max));
        let allowed = match max_error {
            Some(error) if error > 0.0 => error,
            Some(error) => {
                return invalid("`max_error` must be positive, not {}", &[Number::Float(error)]);
            }
            None => f64::INFINITY,
        };
        let chosen = match bits {
            Some(bits) => attempt!(checked_width(kind, bits)),
            None if max_error.is_some() => fewest_bits(kind, width, allowed, min, max),
            None => return invalid("a geometry codec needs `bits` or `max_error`", &[]),
        };
        let codec = Self::unchecked(kind, width, chosen, min, max);
        if codec.max_error() > allowed {
            let message = match bits {
                Some(_) => "{} bits give an error of up to {}, more than `max_error = {}`",
                None => "even {} bits give an error of up to {}, more than `max_error = {}`",
            };
            let error = Number::Float(codec.max_error());
            return invalid(message, &[count(chosen), error, Number::Float(allowed)]);
        }
        if let Points::Lattice(lattice) = &codec.points
            && let Some((step, least)) = lattice.too_fine(width)
        {
            return invalid(
                "{} bits put the lattice's rows {} apart, but floats of this type and size need \
                 more than {}; use fewer bits or a wider float",
                &[count(chosen), Number::Float(step), Number::Float(least)],
            );
        }
        Ok(codec)
    }

    const fn unchecked(
        kind: GeometryKind,
        width: FloatWidth,
        bits: u32,
        min: [f64; 3],
        max: [f64; 3],
    ) -> Self {
        let points = match kind {
            GeometryKind::Direction => Points::Direction(Octahedron::with_bits(bits)),
            GeometryKind::Rotation => Points::Rotation(Tesseract::with_bits(bits)),
            GeometryKind::SmallestThree => {
                Points::SmallestThree(SmallestThree::with_bits(bits, width))
            }
            GeometryKind::AxisAngle => Points::AxisAngle(AxisAngle::with_bits(bits)),
            GeometryKind::Hex => Points::Lattice(Lattice::with_bits(Pattern::Hex, bits, min, max)),
            GeometryKind::Fcc => Points::Lattice(Lattice::with_bits(Pattern::Fcc, bits, min, max)),
            GeometryKind::Bcc => Points::Lattice(Lattice::with_bits(Pattern::Bcc, bits, min, max)),
        };
        Self { kind, width, bits, strict: false, points }
    }

    /// Makes a point outside a lattice's box an error where it would be clamped.
    #[must_use]
    pub const fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Which codec this is.
    pub const fn kind(&self) -> GeometryKind {
        self.kind
    }

    /// The floats that values are stored in.
    pub const fn width(&self) -> FloatWidth {
        self.width
    }

    /// The size of an index.
    pub const fn bits(&self) -> u32 {
        self.bits
    }

    /// The greatest error, rounding included: a distance for lattices, and otherwise degrees.
    pub const fn max_error(&self) -> f64 {
        // Rounding each component of a unit vector turns it by at most this; a rotation by twice.
        let rounding = match self.width {
            FloatWidth::F32 => power_of_two(-24).to_degrees(),
            FloatWidth::F64 => power_of_two(-48).to_degrees(),
        };
        match &self.points {
            Points::Direction(points) => points.max_error() + rounding,
            Points::Rotation(points) => points.max_error() + 2.0 * rounding,
            Points::SmallestThree(points) => points.max_error() + 2.0 * rounding,
            Points::AxisAngle(points) => points.max_error() + 2.0 * rounding,
            Points::Lattice(lattice) => lattice.max_error(self.width),
        }
    }

    /// A lattice's lowest corner, rounded to the width; zeros for the other codecs.
    pub const fn min(&self) -> [f64; 3] {
        if let Points::Lattice(lattice) = &self.points { lattice.min } else { [0.0; 3] }
    }

    /// A lattice's highest corner, rounded to the width; zeros for the other codecs.
    pub const fn max(&self) -> [f64; 3] {
        if let Points::Lattice(lattice) = &self.points { lattice.max } else { [0.0; 3] }
    }

    /// How many codes a value has.
    pub const fn arity(&self) -> usize {
        self.kind.dimensions()
    }

    /// Whether code 0 is a face, which gives the other codes their meaning.
    pub const fn has_face(&self) -> bool {
        !self.kind.is_lattice()
    }

    /// The least and the greatest value of a code. Not every combination names a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        match &self.points {
            _ if code >= self.arity() => (0, 0),
            Points::Direction(points) => points.bounds(code),
            Points::Rotation(points) => points.bounds(code),
            Points::SmallestThree(points) => points.bounds(code),
            Points::AxisAngle(points) => points.bounds(code),
            Points::Lattice(lattice) => lattice.bounds(code),
        }
    }
}

const fn invalid<T>(template: &'static str, numbers: &[Number]) -> Result<T, InvalidCodec> {
    Err(InvalidCodec::new(template, numbers))
}

const fn count(count: u32) -> Number {
    Number::Uint(count as u64)
}

const fn checked_width(kind: GeometryKind, bits: u32) -> Result<u32, InvalidCodec> {
    let (least, most, stride) = kind.widths();
    if bits < least || bits > most {
        let numbers = [Number::Text(kind.name()), count(least), count(most), count(bits)];
        return invalid("`{}` takes {} to {} bits, not {}", &numbers);
    }
    let below = bits - (bits - least) % stride;
    if below != bits {
        return invalid(
            "`smallest_three` takes 2 + 3k bits: {} or {}, not {}",
            &[count(below), count(below + stride), count(bits)],
        );
    }
    Ok(bits)
}

/// The corners as the field's floats hold them, with zeros on the axes that don't count.
const fn checked_box(
    kind: GeometryKind,
    width: FloatWidth,
    min: [f64; 3],
    max: [f64; 3],
) -> Result<([f64; 3], [f64; 3]), InvalidCodec> {
    let (mut low, mut high) = ([0.0; 3], [0.0; 3]);
    let mut axis = 0;
    while kind.is_lattice() && axis < kind.dimensions() {
        // Adding 0 turns -0 into 0, so that equal boxes decode to the same bits.
        (low[axis], high[axis]) = (width.round(min[axis]) + 0.0, width.round(max[axis]) + 0.0);
        let ends = [Number::Float(min[axis]), Number::Float(max[axis])];
        if !(high[axis] - low[axis]).is_finite() {
            return invalid("the range from {} to {} is not finite in this float type", &ends);
        }
        if low[axis] >= high[axis] {
            return invalid("`min` ({}) must be below `max` ({}) on every axis", &ends);
        }
        axis += 1;
    }
    Ok((low, high))
}

/// The narrowest width whose error is within `allowed`, or else the widest.
const fn fewest_bits(
    kind: GeometryKind,
    width: FloatWidth,
    allowed: f64,
    min: [f64; 3],
    max: [f64; 3],
) -> u32 {
    let (mut low, mut high, stride) = kind.widths();
    while low < high {
        let middle = low + (high - low) / stride / 2 * stride;
        if Geometry::unchecked(kind, width, middle, min, max).max_error() <= allowed {
            high = middle;
        } else {
            low = middle + stride;
        }
    }
    low
}
