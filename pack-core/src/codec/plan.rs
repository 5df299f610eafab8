//! Pairs a field's attributes with the type of a leaf. This runs at compile time, and each
//! refusal becomes a compile error.

use super::grid::check_positive;
use super::table::QuantArguments;
use super::{Axes, Delta, DeltaSpec, Form, IntegerSpec, Leaf, Length, MAX_AXES};
use super::{
    Geometry, GeometryKind, Primitive, QuantKind, QuantSpec, Scalar, ScalarCodec, Spec, Wide,
};
use crate::diagnostic::{InvalidCodec, Number, attempt, refuse};
use Number::{Float, Text, Uint};

#[doc(hidden)]
impl Leaf {
    /// Stands in where a plan has failed.
    pub(crate) const UNUSED: Self = match Self::plan(&Spec::PLAIN, Primitive::Bool, None) {
        Ok(leaf) => leaf,
        Err(_) => panic!("a plain bool has a codec"),
    };

    /// The leaf for one primitive, or for an array of `len` (1 to 4) of at most 64 bits.
    pub const fn plan(
        spec: &Spec,
        primitive: Primitive,
        len: Option<usize>,
    ) -> Result<Self, InvalidCodec> {
        let form = attempt!(form(spec, primitive, len));
        let leaf = Self { form, delta: None };
        match &spec.delta {
            Some(delta) => Ok(Self { form, delta: Some(attempt!(plan_delta(delta, &leaf))) }),
            None => Ok(leaf),
        }
    }
}

impl Length {
    /// The bound is the lesser of `max_len` and the type's own capacity.
    pub(crate) const fn plan(spec: &Spec, capacity: Option<usize>) -> Result<Self, InvalidCodec> {
        let max = match (spec.max_len, capacity) {
            (Some(max), _) if max < 0 || max > u64::MAX as i128 => {
                refuse!("max_len = {} is no length; use 0 to 2^64 - 1", Number::wide(max))
            }
            (Some(max), Some(capacity)) if max > capacity as i128 => Some(capacity as u64),
            (Some(max), _) => Some(max as u64),
            (None, Some(capacity)) => Some(capacity as u64),
            (None, None) => None,
        };
        Ok(Self { max })
    }
}

const fn form(spec: &Spec, primitive: Primitive, len: Option<usize>) -> Result<Form, InvalidCodec> {
    if let Some(quant) = &spec.quant {
        if !matches!(primitive, Primitive::Float(_)) {
            return Err(super::scalar::not_a_float(primitive, ScalarCodec::Half));
        }
        attempt!(check_axes("bits", &quant.bits, len));
        attempt!(check_axes("min", &quant.min, len));
        attempt!(check_axes("max", &quant.max, len));
        attempt!(check_axes("step", &quant.step, len));
        attempt!(check_axes("max_error", &quant.max_error, len));
        if let QuantKind::Geometry(kind) = quant.kind {
            return geometry(quant, kind, primitive, len);
        }
    }
    if let Some(delta) = &spec.delta {
        attempt!(check_axes("scale", &delta.scale, len));
    }
    if let Primitive::Integer { bits: 128, signed, nonzero } = primitive {
        let codec = attempt!(unquantized(spec, 0));
        return Ok(Form::Wide(attempt!(Wide::new(signed, nonzero, codec))));
    }
    let first = attempt!(scalar(spec, primitive, 0));
    let Some(count) = len else { return Ok(Form::scalar(first)) };
    let mut axes = [first; MAX_AXES];
    let mut axis = 1;
    while axis < count {
        axes[axis] = attempt!(scalar(spec, primitive, axis));
        axis += 1;
    }
    Ok(Form::Scalars { axes, count, array: true })
}

const fn check_axes(
    key: &'static str,
    axes: &Axes,
    len: Option<usize>,
) -> Result<(), InvalidCodec> {
    match (*axes, len) {
        (Axes::Each(_, given), None) => refuse!(
            "`{}` has {} values, but the field is not a vector of up to 4 axes; give one value",
            Text(key),
            Uint(given as u64),
        ),
        (Axes::Each(_, given), Some(len)) if given != len => refuse!(
            "`{}` has {} values, but the vector has {} axes; give one for each, or one for all",
            Text(key),
            Uint(given as u64),
            Uint(len as u64),
        ),
        _ => Ok(()),
    }
}

const fn scalar(spec: &Spec, primitive: Primitive, axis: usize) -> Result<Scalar, InvalidCodec> {
    let Some(quant) = &spec.quant else {
        return Scalar::new(primitive, attempt!(unquantized(spec, axis)));
    };
    let goal = quant.max_error.get(axis);
    if let Some(goal) = goal {
        attempt!(check_positive("max_error", goal));
    }
    let bits = attempt!(whole_bits(quant.bits.get(axis)));
    let sized_by_bits = quant.kind.takes_bits();
    let mut scalar = attempt!(match (bits, goal) {
        (None, Some(goal)) if sized_by_bits => fewest_bits(quant, primitive, axis, goal),
        (Some(bits), _) => quantized(quant, primitive, axis, bits),
        (None, _) => quantized(quant, primitive, axis, 0),
    });
    if let Some(goal) = goal
        && scalar.max_error() > goal
    {
        if sized_by_bits {
            let enough = attempt!(fewest_bits(quant, primitive, axis, goal));
            refuse!(
                "bits = {} errs by up to {}, which misses max_error = {}; use bits = {}, or leave `bits` out",
                Uint(scalar.bits().1 as u64),
                Float(scalar.max_error()),
                Float(goal),
                Uint(enough.bits().1 as u64),
            );
        }
        refuse!(
            "this codec errs by up to {}, which misses max_error = {}; use a finer step or codec",
            Float(scalar.max_error()),
            Float(goal),
        );
    }
    scalar.strict = quant.strict;
    Ok(scalar)
}

const fn unquantized(spec: &Spec, axis: usize) -> Result<ScalarCodec, InvalidCodec> {
    if let Some(delta) = &spec.delta
        && let Some(scale) = delta.scale.get(axis)
    {
        return Ok(ScalarCodec::Scale { scale });
    }
    Ok(match spec.integer {
        IntegerSpec::Natural => ScalarCodec::Natural,
        IntegerSpec::Bits(bits) => match attempt!(whole_bits(Some(bits as f64))) {
            Some(bits) => ScalarCodec::Bits { bits },
            None => ScalarCodec::Natural,
        },
        IntegerSpec::Range(min, max) => ScalarCodec::Range { min, max },
        IntegerSpec::Varint => ScalarCodec::Varint,
    })
}

const fn quantized(
    quant: &QuantSpec,
    primitive: Primitive,
    axis: usize,
    bits: u32,
) -> Result<Scalar, InvalidCodec> {
    let (min, max) = (or_zero(&quant.min, axis), or_zero(&quant.max, axis));
    let step = or_zero(&quant.step, axis);
    Scalar::new(primitive, quant.kind.with(&QuantArguments { bits, min, max, step }))
}

const fn fewest_bits(
    quant: &QuantSpec,
    primitive: Primitive,
    axis: usize,
    goal: f64,
) -> Result<Scalar, InvalidCodec> {
    let mut bits = if matches!(quant.kind, QuantKind::ExactZero) { 2 } else { 1 };
    let mut best = attempt!(quantized(quant, primitive, axis, bits));
    while best.max_error() > goal {
        bits += 1;
        best = match quantized(quant, primitive, axis, bits) {
            Ok(finer) => finer,
            Err(_) => refuse!(
                "max_error = {} is more precision than {} has over this range, where the best is {}; \
                 allow more error, narrow the range, or use a wider float",
                Float(goal),
                Text(primitive.name()),
                Float(best.max_error()),
            ),
        };
    }
    Ok(best)
}

const fn geometry(
    quant: &QuantSpec,
    kind: GeometryKind,
    primitive: Primitive,
    len: Option<usize>,
) -> Result<Form, InvalidCodec> {
    let (name, dimensions) = (Text(kind.name()), kind.dimensions());
    let (Primitive::Float(width), true) =
        (primitive, matches!(len, Some(len) if len == dimensions))
    else {
        refuse!(
            "`{}` applies to a vector of {} floats, such as [f32; {}]; change the field's type or its codec",
            name,
            Uint(dimensions as u64),
            Uint(dimensions as u64),
        );
    };
    if matches!(quant.bits, Axes::Each(..)) || matches!(quant.max_error, Axes::Each(..)) {
        refuse!("`{}` codes the vector as a whole; give `bits` and `max_error` one value", name);
    }
    let bits = attempt!(whole_bits(quant.bits.get(0)));
    let (mut min, mut max) = ([0.0; 3], [0.0; 3]);
    let mut axis = 0;
    while axis < dimensions && axis < 3 {
        (min[axis], max[axis]) = (or_zero(&quant.min, axis), or_zero(&quant.max, axis));
        axis += 1;
    }
    let geometry = attempt!(Geometry::new(kind, width, bits, quant.max_error.get(0), min, max));
    Ok(Form::Geometry(if quant.strict { geometry.strict() } else { geometry }))
}

const fn plan_delta(spec: &DeltaSpec, leaf: &Leaf) -> Result<Delta, InvalidCodec> {
    match leaf.primitive() {
        Primitive::Float(_) if !leaf.is_lossy() => refuse!(
            "#[delta] on a float needs a grid to count on; add `scale = 0.01` to it, or a #[quant]"
        ),
        primitive @ (Primitive::Bool | Primitive::Char) => refuse!(
            "#[delta] applies to integers and floats, not to {}; remove it: \
             an unchanged field costs one bit anyway",
            Text(primitive.name()),
        ),
        _ => {}
    }
    let Some(bits) = spec.bits else { return Ok(Delta { bits: None, linear: spec.linear }) };
    let most = if leaf.primitive().bits() < 64 { leaf.primitive().bits() } else { 64 };
    if bits < 2 || bits > most as i128 {
        refuse!(
            "#[delta(bits = {})], but a difference of {} takes 2 to {} bits; use a number in that range",
            Number::wide(bits),
            Text(leaf.primitive().name()),
            Uint(most as u64),
        );
    }
    Ok(Delta { bits: Some(bits as u32), linear: spec.linear })
}

const fn whole_bits(bits: Option<f64>) -> Result<Option<u32>, InvalidCodec> {
    match bits {
        Some(bits) if bits as u32 as f64 != bits => {
            refuse!("bits = {} is not a count of bits; use a positive whole number", Float(bits))
        }
        Some(bits) => Ok(Some(bits as u32)),
        None => Ok(None),
    }
}

/// The derive has already refused a codec that lacks a key it needs.
const fn or_zero(axes: &Axes, axis: usize) -> f64 {
    match axes.get(axis) {
        Some(value) => value,
        None => 0.0,
    }
}
