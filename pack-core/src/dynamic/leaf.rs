//! A leaf's values and its codes.

use crate::bits::WriteBits;
use crate::codec::{Codes, Delta, FloatWidth, Form, Leaf, MAX_AXES, Primitive, Wide};
use crate::diagnostic::Number;
use crate::geometry::VectorQuantizer;
use crate::{Cause, Float, Quantizer};

/// The value of a leaf, or of one axis of a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Component {
    /// A `bool`.
    Bool(bool),
    /// A `char`.
    Char(char),
    /// A signed integer of any width.
    Int(i128),
    /// An unsigned integer of any width.
    Uint(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
}

const WRONG_COUNT: Cause = Cause::Custom("the value has the wrong number of components");
const WRONG_TYPE: Cause = Cause::Custom("the value is not of the field's type");

impl Leaf {
    /// The leaf of an array of floats with these quantizers, or `None` unless there are 1 to 4.
    pub fn from_quantizers<F: Float>(axes: &[Quantizer<F>]) -> Option<Self> {
        let scalars: alloc::vec::Vec<_> = axes.iter().map(|axis| axis.scalar).collect();
        let is_vector = (1..=MAX_AXES).contains(&axes.len());
        is_vector.then(|| Self { form: Form::vector(&scalars), delta: None })
    }

    /// The same leaf under a plain `#[delta]`.
    #[must_use]
    pub fn with_delta(self) -> Self {
        Self { delta: Some(Delta::default()), ..self }
    }

    /// The value that codes stand for: one component, or [`array_len`](Self::array_len).
    ///
    /// # Panics
    /// It may, unless the leaf [`contains`](Self::contains) the codes. Those that a
    /// [`Sink`](super::Sink) is given, it does.
    #[inline]
    pub fn components(&self, codes: Codes) -> impl Iterator<Item = Component> + use<> {
        let (primitive, is_wide) = (self.primitive(), matches!(self.form, Form::Wide(_)));
        let raw = self.dequantize(codes).into_iter().take(self.array_len().unwrap_or(1));
        raw.map(move |raw| match primitive {
            Primitive::Bool => Component::Bool(raw != 0),
            Primitive::Char => Component::Char(char::from_u32(raw as u32).unwrap_or_default()),
            Primitive::Float(FloatWidth::F32) => Component::F32(f32::from_bits(raw as u32)),
            Primitive::Float(FloatWidth::F64) => Component::F64(f64::from_bits(raw)),
            Primitive::Integer { signed: true, .. } if is_wide => {
                Component::Int(Wide::join(&codes))
            }
            Primitive::Integer { signed: true, .. } => Component::Int((raw as i64).into()),
            Primitive::Integer { .. } if is_wide => Component::Uint(Wide::join(&codes) as u128),
            Primitive::Integer { .. } => Component::Uint(raw.into()),
        })
    }

    /// The nearest codes to a value. Either kind of integer serves for any integer, and either
    /// float for any float.
    ///
    /// # Errors
    /// If encoding would refuse the value, or it has the wrong type or number of components.
    #[inline]
    pub fn codes(&self, components: &[Component]) -> Result<Codes, Cause> {
        if components.len() != self.array_len().unwrap_or(1) {
            return Err(WRONG_COUNT);
        }
        let (primitive, mut raw) = (self.primitive(), [0; MAX_AXES]);
        if matches!(self.form, Form::Wide(_)) {
            raw = Wide::split(integer(components[0], primitive)?).map(|half| half as u64);
        } else {
            for (raw, &component) in raw.iter_mut().zip(components) {
                *raw = raw_word(component, primitive)?;
            }
        }
        self.quantize(raw)
    }

    /// The bits that a value with these codes takes in a message.
    #[inline]
    pub fn bit_len(&self, codes: Codes) -> u32 {
        count_bits(|counter| self.write(codes, counter))
    }

    /// The bits that it takes in a delta, with the one that tells whether it has changed.
    #[inline]
    pub fn delta_bit_len(&self, baseline: Codes, codes: Codes) -> u32 {
        match baseline == codes {
            true => 1,
            false => 1 + count_bits(|counter| self.write_change(baseline, codes, counter)),
        }
    }
}

/// The leaf of a vector under that geometry codec.
impl<F: Float, const N: usize> From<VectorQuantizer<F, N>> for Leaf {
    fn from(quantizer: VectorQuantizer<F, N>) -> Self {
        Self { form: Form::Geometry(quantizer.geometry), delta: None }
    }
}

#[inline]
fn raw_word(component: Component, primitive: Primitive) -> Result<u64, Cause> {
    match (component, primitive) {
        (Component::Bool(value), Primitive::Bool) => Ok(value.into()),
        (Component::Char(value), Primitive::Char) => Ok(value.into()),
        // A NaN keeps its bits only if it is not converted.
        (Component::F32(value), Primitive::Float(FloatWidth::F32)) => Ok(value.to_bits().into()),
        (Component::F32(value), Primitive::Float(width)) => Ok(width.to_raw(value.into())),
        (Component::F64(value), Primitive::Float(width)) => Ok(width.to_raw(value)),
        _ => integer(component, primitive).map(|value| value as u64),
    }
}

/// The bits of an integer that the primitive can hold.
fn integer(component: Component, primitive: Primitive) -> Result<i128, Cause> {
    let Primitive::Integer { bits, signed, nonzero } = primitive else { return Err(WRONG_TYPE) };
    let largest = u128::MAX >> (128 - bits + u32::from(signed));
    let (value, fits, number) = match component {
        Component::Int(value @ ..0) => {
            (value, signed && !value as u128 <= largest, Number::wide(value))
        }
        Component::Int(value) => (value, value as u128 <= largest, Number::wide(value)),
        Component::Uint(value) => {
            let number = i128::try_from(value).map_or(Number::Float(value as f64), Number::wide);
            (value as i128, value <= largest, number)
        }
        _ => return Err(WRONG_TYPE),
    };
    if fits && !(nonzero && value == 0) { Ok(value) } else { Err(Cause::out_of_range(number)) }
}

struct Counter(u32);

impl WriteBits for Counter {
    #[inline]
    fn put(&mut self, _: u64, count: u32) {
        self.0 += count;
    }
}

#[inline]
fn count_bits(write: impl FnOnce(&mut Counter)) -> u32 {
    let mut counter = Counter(0);
    write(&mut counter);
    counter.0
}
