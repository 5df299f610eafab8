//! Carries numbers from one codec to another, and never clamps them.

use pack_core::__private::codec::{Form, MAX_AXES, Mapping, Raw, Wide};
use pack_core::dynamic::{Codes, Component, FloatWidth, Leaf, Primitive};

/// How many float spacings a codec's arithmetic may add to a value.
const ROUNDING_SPACINGS: f64 = 10.0;
/// How far from 1 the length of a direction or rotation may be, beyond the old codec's error.
const LENGTH_TOLERANCE: f64 = 0.05;

pub(super) fn is_possible(old: &Leaf, new: &Leaf) -> bool {
    use Primitive::{Bool, Char, Float, Integer};
    matches!(
        (old.primitive(), new.primitive()),
        (Bool, Bool)
            | (Char, Char)
            | (Integer { .. }, Integer { .. })
            | (Integer { .. } | Float(_), Float(_))
    )
}

/// Whether every code means the same in both.
pub(super) fn is_identity(old: &Leaf, new: &Leaf) -> bool {
    match (&old.form, &new.form) {
        (Form::Scalars { .. }, Form::Scalars { .. }) => {
            let mut axes = old.scalars().iter().zip(new.scalars());
            axes.all(|(a, b)| (a.primitive, a.codec) == (b.primitive, b.codec))
        }
        (a, b) => a == b,
    }
}

/// As [`codes`], for the usual change of a width or a step. It gives up on all else.
#[inline]
pub(super) fn recoded(old: &Leaf, codes: Codes, new: &Leaf) -> Option<Codes> {
    let (Form::Scalars { .. }, Form::Scalars { .. }) = (&old.form, &new.form) else { return None };
    let raw = old.dequantize(codes);
    let fits = match (old.primitive(), new.primitive()) {
        (Primitive::Integer { signed: a, .. }, Primitive::Integer { signed: b, .. }) => a == b,
        (Primitive::Float(a), Primitive::Float(b)) => {
            a == b && !new.scalars().iter().zip(raw).any(|(axis, word)| axis.clamps(word))
        }
        _ => false,
    };
    let codes = (fits && old.array_len() == new.array_len()).then(|| new.quantize(raw).ok())??;
    new.contains(codes).then_some(codes)
}

/// The codes of `new` for the values of its components, which `old` stored. `first` is the axis of
/// `old` that the first of them came from.
pub(super) fn codes(
    old: &Leaf,
    first: usize,
    values: &[Component],
    new: &Leaf,
) -> Result<Codes, String> {
    let outside = || {
        let (values, range) = (show(values), new.range());
        match new.primitive() {
            Primitive::Integer { nonzero: true, .. } => {
                format!("the stored value {values} is outside the range {range} without zero")
            }
            _ => format!("the stored value {values} is outside the range {range}"),
        }
    };
    let mut raw: Raw = [0; MAX_AXES];
    for (axis, value) in values.iter().enumerate() {
        raw[axis] = match (new.primitive(), value) {
            (Primitive::Float(width), _) => {
                let word = float(value, width).ok_or_else(|| {
                    let (value, name) = (show(&values[axis..=axis]), new.primitive().name());
                    format!("the stored value {value} has no equal in {name}: it is out of range")
                })?;
                let slack = || rounding(old, first + axis, width.from_raw(word));
                within_ends(new, axis, width, word, slack).ok_or_else(outside)?
            }
            (Primitive::Integer { bits: 128, signed, .. }, _) => {
                let codes = Wide::split(integer(value, signed).ok_or_else(outside)?);
                return if new.contains(codes) { Ok(codes) } else { Err(outside()) };
            }
            (primitive, _) => {
                let whole = integer(value, primitive.is_signed()).ok_or_else(outside)?;
                let signed = i64::try_from(whole).ok().map(|word| word as u64);
                let word = if primitive.is_signed() { signed } else { u64::try_from(whole).ok() };
                word.ok_or_else(outside)?
            }
        };
    }
    if let Form::Geometry(geometry) = &new.form
        && !geometry.kind().is_lattice()
    {
        let square = raw.iter().map(|&word| geometry.width().from_raw(word)).map(|x| x * x);
        let old_error: f64 = old.scalars().iter().map(|axis| axis.max_error().min(0.5)).sum();
        if (square.sum::<f64>().sqrt() - 1.0).abs() > LENGTH_TOLERANCE + old_error {
            return Err(outside());
        }
    }
    match new.quantize(raw) {
        Ok(codes) if new.contains(codes) => Ok(codes),
        _ => Err(outside()),
    }
}

/// The bits of an integer, if its sign suits the type.
fn integer(value: &Component, signed: bool) -> Option<i128> {
    match *value {
        Component::Int(value) => (signed || value >= 0).then_some(value),
        Component::Uint(value) => (!signed || value <= i128::MAX as u128).then_some(value as i128),
        Component::Bool(value) => Some(value.into()),
        Component::Char(value) => Some(u32::from(value).into()),
        Component::F32(_) | Component::F64(_) => None,
    }
}

/// The raw word of a float, unless it overflows, or of an integer, unless it is rounded.
fn float(value: &Component, width: FloatWidth) -> Option<u64> {
    let exact = |magnitude: u128| {
        let digits =
            if width == FloatWidth::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        magnitude.leading_zeros() + magnitude.trailing_zeros() + digits >= u128::BITS
    };
    match *value {
        Component::F32(value) if width == FloatWidth::F32 => Some(value.to_bits().into()),
        Component::F32(value) => Some(width.to_raw(value.into())),
        Component::F64(value) => {
            (width.round(value).is_finite() == value.is_finite()).then(|| width.to_raw(value))
        }
        Component::Int(value) => exact(value.unsigned_abs()).then(|| width.to_raw(value as f64)),
        Component::Uint(value) => exact(value).then(|| width.to_raw(value as f64)),
        _ => None,
    }
}

/// The word if `leaf` would not clamp it, or the end of the range that it misses by mere rounding.
fn within_ends(
    leaf: &Leaf,
    axis: usize,
    width: FloatWidth,
    word: u64,
    slack: impl Fn() -> f64,
) -> Option<u64> {
    let (min, max) = match &leaf.form {
        Form::Scalars { axes, .. } if axes[axis].clamps(word) => {
            let (min, max) = axes[axis].range();
            (min.to_f64(), max.to_f64())
        }
        Form::Geometry(geometry) if geometry.kind().is_lattice() => {
            (geometry.min()[axis], geometry.max()[axis])
        }
        _ => return Some(word),
    };
    let value = width.from_raw(word);
    let nearest = value.clamp(min, max);
    let is_near = nearest == value || value.is_finite() && (nearest - value).abs() <= slack();
    is_near.then(|| width.to_raw(nearest))
}

/// How far float arithmetic alone may have put a stored value from the number that its code stands
/// for: a thousand steps of 0.1 come to a little over 100.
fn rounding(leaf: &Leaf, axis: usize, value: f64) -> f64 {
    let Primitive::Float(width) = leaf.primitive() else { return 0.0 };
    let scalar = leaf.scalars().get(axis).or(leaf.scalars().first());
    let size = match scalar.map(|scalar| scalar.mapping) {
        Some(Mapping::Grid(grid)) => grid.min.abs().max(grid.max.abs()),
        _ => value.abs(),
    };
    match scalar.and_then(|scalar| scalar.step()) {
        Some(step) => (ROUNDING_SPACINGS * width.spacing(size)).min(step / 4.0),
        None => width.spacing(size) / 2.0,
    }
}

fn show(values: &[Component]) -> String {
    let each = values.iter().map(|value| match value {
        Component::Int(value) => value.to_string(),
        Component::Uint(value) => value.to_string(),
        Component::F32(value) => format!("{value:?}"),
        Component::F64(value) => format!("{value:?}"),
        other => format!("{other:?}"),
    });
    let list = each.collect::<Vec<_>>().join(", ");
    if values.len() == 1 { list } else { format!("[{list}]") }
}
