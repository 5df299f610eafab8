//! The unit of coding: a scalar, a short vector, a 128-bit integer or a geometric value.

use core::fmt;

use super::axes::each_axis;
use super::{Codes, Domain, Geometry, MAX_AXES, Primitive, Raw, Scalar, Wide, Wire};
use crate::Cause;
use crate::bits::{BitReader, ReadBits, WINDOW_BITS, Word, WriteBits};
use crate::diagnostic::Number;

/// A number, a `bool` or a `char`, or a vector of up to four, with its codec. The codec maps it to
/// integer [`Codes`], and a delta finds it changed or unchanged as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    #[doc(hidden)]
    pub form: Form,
    #[doc(hidden)]
    pub delta: Option<Delta>,
}

/// `#[delta]` on a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// The width of each difference, from 2 to 64; a varint if `None`.
    pub bits: Option<u32>,
    /// In a stream, code the miss from the known velocity.
    pub linear: bool,
}

/// What a leaf holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, clippy::large_enum_variant, reason = "leaves are constants")]
pub enum Form {
    /// The first `count` axes. `array` tells `[T; 1]` from `T`.
    Scalars {
        axes: [Scalar; MAX_AXES],
        count: usize,
        array: bool,
    },
    Wide(Wide),
    Geometry(Geometry),
}

impl Form {
    /// One scalar.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Scalars { axes: [scalar; MAX_AXES], count: 1, array: false }
    }

    /// An array of one to four scalars.
    pub const fn vector(scalars: &[Scalar]) -> Self {
        let mut axes = [scalars[0]; MAX_AXES];
        axes.split_at_mut(scalars.len()).0.copy_from_slice(scalars);
        Self::Scalars { axes, count: scalars.len(), array: true }
    }
}

impl Leaf {
    /// The type of the value's components.
    pub const fn primitive(&self) -> Primitive {
        match &self.form {
            Form::Scalars { axes, .. } => axes[0].primitive,
            Form::Wide(wide) => wide.primitive,
            Form::Geometry(geometry) => Primitive::Float(geometry.width()),
        }
    }

    /// The length of the value, if it is an array.
    pub const fn array_len(&self) -> Option<usize> {
        match &self.form {
            Form::Scalars { count, array: true, .. } => Some(*count),
            Form::Geometry(geometry) => Some(geometry.kind().dimensions()),
            _ => None,
        }
    }

    /// The number of codes.
    #[inline]
    pub const fn arity(&self) -> usize {
        match &self.form {
            Form::Scalars { count, .. } => *count,
            Form::Wide(_) => 2,
            Form::Geometry(geometry) => geometry.arity(),
        }
    }

    /// Whether some values come back changed.
    pub const fn is_lossy(&self) -> bool {
        match &self.form {
            Form::Scalars { axes, .. } => axes[0].is_lossy(),
            Form::Wide(_) => false,
            Form::Geometry(_) => true,
        }
    }

    /// Whether the codes stand for a value.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, codes: Codes) -> bool {
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                let mut all = true;
                each_axis!(i in *count => all &= axes[i].contains(codes[i]));
                all
            }
            Form::Wide(wide) => wide.contains(Wide::join(&codes)),
            Form::Geometry(geometry) => geometry.contains(codes),
        }
    }

    /// Whether a float out of range is an error, where it would be clamped.
    pub const fn is_strict(&self) -> bool {
        match &self.form {
            Form::Scalars { axes, .. } => axes[0].strict,
            Form::Wide(_) => false,
            Form::Geometry(geometry) => geometry.strict,
        }
    }
}

#[doc(hidden)]
impl Leaf {
    /// The scalar codec of each axis; none for a 128-bit integer or a geometric value.
    #[inline]
    pub const fn scalars(&self) -> &[Scalar] {
        match &self.form {
            Form::Scalars { axes, count, .. } => axes.split_at(*count).0,
            _ => &[],
        }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn set_strict(&mut self, strict: bool) {
        match &mut self.form {
            Form::Scalars { axes, .. } => axes.iter_mut().for_each(|axis| axis.strict = strict),
            Form::Wide(_) => {}
            Form::Geometry(geometry) => geometry.strict = strict,
        }
    }

    /// Bounds on one code. Only [`contains`](Self::contains) tells which codes stand for a value.
    #[inline]
    pub const fn domain(&self, axis: usize) -> Domain {
        match &self.form {
            Form::Scalars { axes, .. } => axes[axis].domain,
            Form::Wide(_) => Domain::between(i64::MIN, i64::MAX),
            Form::Geometry(geometry) => {
                let (first, last) = geometry.bounds(axis);
                Domain::between(first, last)
            }
        }
    }

    /// Whether code 0 names a face, and the others are coordinates within that face.
    #[inline]
    pub const fn has_face(&self) -> bool {
        matches!(&self.form, Form::Geometry(geometry) if geometry.has_face())
    }

    /// About the same point in the coordinates of another face.
    pub fn reface(&self, codes: Codes, face: i64) -> Codes {
        match &self.form {
            Form::Geometry(geometry) if geometry.has_face() && codes[0] != face => {
                geometry.reface(codes, face)
            }
            _ => codes,
        }
    }

    /// The fewest and the most bits of a whole value.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub const fn bits(&self) -> (u32, u32) {
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                let (mut min, mut max) = (0, 0);
                each_axis!(i in *count => (min, max) = (min + axes[i].bits().0, max + axes[i].bits().1));
                (min, max)
            }
            Form::Wide(wide) => wide.bits(),
            Form::Geometry(geometry) => (geometry.bits(), geometry.bits()),
        }
    }

    /// Valid bits that may stand in for an absent value, if the leaf is of a fixed size and lies in
    /// one window with a bit before it.
    pub(crate) const fn placeholder(&self) -> Option<Word> {
        let (mut word, mut scalars) = (Word::EMPTY, self.scalars());
        while let [scalar, rest @ ..] = scalars {
            let (fewest, most) = scalar.bits();
            let zero = if matches!(scalar.wire, Wire::Offset) { scalar.domain.min } else { 0 };
            // Every platform's `usize` must hold the code.
            if fewest != most
                || most == 0
                || word.count + most >= WINDOW_BITS
                || zero as i16 as i64 != zero && scalar.primitive.bits() == 64
            {
                return None;
            }
            let skips_zero =
                zero == 0 && matches!(scalar.primitive, Primitive::Integer { nonzero: true, .. });
            word = Word {
                bits: word.bits | (skips_zero as u64) << word.count,
                count: word.count + most,
            };
            scalars = rest;
        }
        if word.count > 0 { Some(word) } else { None }
    }

    /// Whether it is one number, whose codes are those of a `u8` and are written as they are.
    pub(crate) const fn is_byte(&self) -> bool {
        matches!(
            self.scalars(),
            [Scalar { domain: Domain { min: 0, span: 255 }, wire: Wire::Offset, .. }]
        )
    }

    /// The nearest codes.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, raw: Raw) -> Result<Codes, Cause> {
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                let mut codes = [0; MAX_AXES];
                each_axis!(i in *count => codes[i] = axes[i].quantize(raw[i])?);
                Ok(codes)
            }
            Form::Wide(wide) => {
                let codes = [raw[0] as i64, raw[1] as i64, 0, 0];
                let value = Wide::join(&codes);
                let fits = wide.contains(value);
                if fits { Ok(codes) } else { Err(Cause::out_of_range(wide.number(value))) }
            }
            Form::Geometry(geometry) => geometry.quantize(floats(geometry, raw)),
        }
    }

    /// The value of codes that this leaf [`contains`](Self::contains).
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, codes: Codes) -> Raw {
        let mut raw = [0; MAX_AXES];
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                each_axis!(i in *count => raw[i] = axes[i].dequantize(codes[i]));
            }
            Form::Wide(_) => (raw[0], raw[1]) = (codes[0] as u64, codes[1] as u64),
            Form::Geometry(geometry) => {
                let values = geometry.dequantize(codes);
                each_axis!(i in MAX_AXES => raw[i] = geometry.width().to_raw(values[i]));
            }
        }
        raw
    }

    /// Whether encoding would clamp the value.
    pub fn clamps(&self, raw: Raw) -> bool {
        match &self.form {
            Form::Geometry(geometry) => geometry.clamps(floats(geometry, raw)),
            _ => self.scalars().iter().zip(raw).any(|(scalar, raw)| scalar.clamps(raw)),
        }
    }

    /// Writes codes that this leaf [`contains`](Self::contains), whole.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn write(&self, codes: Codes, out: &mut impl WriteBits) {
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                each_axis!(i in *count => axes[i].write(codes[i], out))
            }
            Form::Wide(wide) => wide.write(Wide::join(&codes), out),
            Form::Geometry(geometry) => out.put(geometry.index(codes), geometry.bits()),
        }
    }

    /// Reads whole codes, and checks them.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn read(&self, input: &mut impl ReadBits) -> Result<Codes, Cause> {
        match &self.form {
            Form::Scalars { axes, count, .. } => {
                let mut codes = [0; MAX_AXES];
                each_axis!(i in *count => codes[i] = axes[i].read(input)?);
                Ok(codes)
            }
            Form::Wide(wide) => Ok(Wide::split(wide.read(input)?)),
            Form::Geometry(geometry) => {
                let index = input.take(geometry.bits()).ok_or(Cause::Truncated)?;
                geometry.codes_at(index).ok_or(Cause::InvalidCode)
            }
        }
    }

    /// The codes at the bit `position` of `bytes`, and their size.
    pub(crate) fn peek_in(&self, bytes: &[u8], position: u64) -> Option<(Codes, u32)> {
        let mut input = BitReader::at(bytes, position);
        let codes = self.read(&mut input).ok()?;
        Some((codes, (input.bit_position() - position) as u32))
    }

    /// Why the bits there are no value of this leaf's type.
    #[cold]
    pub(crate) fn unreadable(&self, bytes: &[u8], position: u64) -> Cause {
        self.read(&mut BitReader::at(bytes, position)).err().unwrap_or(Self::TOO_LARGE)
    }

    /// Only this can be wrong with valid codes.
    pub(crate) const TOO_LARGE: Cause =
        Cause::Custom("the number is too large for this platform's usize or isize");

    /// The range of the value, for a person to read.
    pub fn range(&self) -> impl fmt::Display {
        fmt::from_fn(move |f| match &self.form {
            Form::Scalars { .. } => per_axis(
                f,
                self.scalars().iter().map(|axis| {
                    let (min, max) = axis.range();
                    Ends(min, max)
                }),
            ),
            Form::Wide(wide) => {
                let max = wide.min.wrapping_add(wide.span as i128);
                write!(f, "{}", Ends(wide.number(wide.min), wide.number(max)))
            }
            Form::Geometry(geometry) if geometry.kind().is_lattice() => {
                let ends = |i: usize| {
                    Ends(Number::Float(geometry.min()[i]), Number::Float(geometry.max()[i]))
                };
                per_axis(f, (0..geometry.kind().dimensions()).map(ends))
            }
            Form::Geometry(_) => f.write_str("unit length"),
        })
    }
}

#[inline]
fn floats(geometry: &Geometry, raw: Raw) -> [f64; MAX_AXES] {
    let mut values = [0.0; MAX_AXES];
    each_axis!(i in MAX_AXES => values[i] = geometry.width().from_raw(raw[i]));
    values
}

#[derive(PartialEq)]
struct Ends(Number, Number);

impl fmt::Display for Ends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..={}", self.0, self.1)
    }
}

/// Prints one item if the axes agree, and a list if they don't.
pub(crate) fn per_axis<T: fmt::Display + PartialEq>(
    f: &mut fmt::Formatter<'_>,
    mut items: impl Iterator<Item = T> + Clone,
) -> fmt::Result {
    let Some(first) = items.next() else { return Ok(()) };
    if items.clone().all(|item| item == first) {
        return write!(f, "{first}");
    }
    write!(f, "[{first}")?;
    items.try_for_each(|item| write!(f, ", {item}"))?;
    f.write_str("]")
}
