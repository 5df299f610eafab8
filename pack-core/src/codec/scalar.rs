//! One primitive, one code.

use super::grid::{check_positive, round_f32, round_f64};
use super::integer::integer_layout;
use super::{Domain, FloatWidth, Grid, GridKind, Primitive, ScalarCodec, Wire, half};
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, bits_for, mask, sign_extend, varint};
use crate::diagnostic::{InvalidCodec, Number, attempt, refuse};

pub(crate) const AXIS_STEPS: f32 = 127.0;

/// The arithmetic between a raw word and its code.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Mapping {
    /// The code is the raw word.
    Identity,
    Grid(Grid),
    Axis,
    Half,
    Scale(f64),
}

impl Mapping {
    /// Shows the constants of its arithmetic, which the fingerprint covers.
    pub(crate) fn constants(&self, mut visit: impl FnMut(&[f64])) {
        match *self {
            Self::Identity | Self::Axis | Self::Half => {}
            Self::Grid(grid) => visit(&[grid.min, grid.max, grid.scale, grid.step]),
            Self::Scale(scale) => visit(&[scale]),
        }
    }
}

/// A checked scalar codec for a primitive of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Scalar {
    pub primitive: Primitive,
    pub codec: ScalarCodec,
    /// A float out of range is an error, where it would be clamped.
    pub strict: bool,
    pub mapping: Mapping,
    pub domain: Domain,
    pub wire: Wire,
}

impl Scalar {
    /// Checks the parameters, and works out the constants.
    pub const fn new(primitive: Primitive, codec: ScalarCodec) -> Result<Self, InvalidCodec> {
        use ScalarCodec::{Axis, Bits, ExactZero, Half, Natural, Range, Scale, Step, Uniform};
        use ScalarCodec::{Varint, Wrap};
        let (mapping, domain, wire) = match (primitive, codec) {
            (Primitive::Integer { bits, .. }, _) if !matches!(bits, 8 | 16 | 32 | 64) => {
                refuse!("no scalar has {} bits", Number::Uint(bits as u64))
            }
            (_, Natural | Bits { .. } | Range { .. } | Varint) => {
                let (min, span, wire) = attempt!(integer_layout(primitive, codec));
                (Mapping::Identity, Domain { min: min as i64, span: span as u64 }, wire)
            }
            (Primitive::Float(width), Uniform { bits, min, max }) => {
                on_grid(attempt!(Grid::with_bits(GridKind::Uniform, width, bits, min, max)))
            }
            (Primitive::Float(width), ExactZero { bits, min, max }) => {
                on_grid(attempt!(Grid::with_bits(GridKind::Centred, width, bits, min, max)))
            }
            (Primitive::Float(width), Wrap { bits, min, max }) => {
                on_grid(attempt!(Grid::with_bits(GridKind::Wrap, width, bits, min, max)))
            }
            (Primitive::Float(width), Step { step, min, max }) => {
                on_grid(attempt!(Grid::with_step(width, step, min, max)))
            }
            (Primitive::Float(_), Axis) => {
                let last = AXIS_STEPS as i64;
                (Mapping::Axis, Domain::between(-last, last), Wire::Signed)
            }
            (Primitive::Float(_), Half) => {
                let codes = Domain::between(!half::LAST_CODE, half::LAST_CODE);
                (Mapping::Half, codes, Wire::SignMagnitude)
            }
            (Primitive::Float(width), Scale { scale }) => {
                let last = attempt!(last_scaled_code(width, scale));
                (Mapping::Scale(scale), Domain::between(-last, last), Wire::SignedVarint)
            }
            (Primitive::Bool | Primitive::Char | Primitive::Integer { .. }, _) => {
                return Err(not_a_float(primitive, codec));
            }
        };
        Ok(Self { primitive, codec, strict: false, mapping, domain, wire })
    }

    /// The fewest and the most bits of a whole value.
    #[inline]
    pub const fn bits(&self) -> (u32, u32) {
        let width = self.domain.bits();
        match self.wire {
            Wire::Varint | Wire::SignedVarint => (varint::cost(0), varint::cost(width)),
            _ => (width, width),
        }
    }

    /// Whether some values come back changed.
    pub const fn is_lossy(&self) -> bool {
        !matches!(self.mapping, Mapping::Identity)
    }

    /// The gap between neighbouring values, where it is constant and the codec is lossy.
    pub const fn step(&self) -> Option<f64> {
        match (self.mapping, self.codec) {
            (_, ScalarCodec::Step { step, .. }) | (Mapping::Scale(step), _) => Some(step),
            (Mapping::Grid(Grid { kind: GridKind::Wrap, min, max, codes, .. }), _) => {
                Some((max - min) / (codes.span + 1) as f64)
            }
            (Mapping::Grid(grid), _) => Some((grid.max - grid.min) / grid.codes.span as f64),
            (Mapping::Axis, _) => Some(1.0 / AXIS_STEPS as f64),
            (Mapping::Identity | Mapping::Half, _) => None,
        }
    }

    /// How far a value in range may come back from where it was. Under `scale`, half the float's
    /// own spacing at that value comes on top.
    pub const fn max_error(&self) -> f64 {
        match self.mapping {
            Mapping::Identity => 0.0,
            Mapping::Grid(grid) => grid.max_error,
            Mapping::Axis => 0.5 / AXIS_STEPS as f64 + f32::EPSILON as f64,
            Mapping::Half => half::MAX_ERROR,
            Mapping::Scale(scale) => scale / 2.0,
        }
    }

    /// The ends of the range. Those of an unquantized float are infinite.
    pub const fn range(&self) -> (Number, Number) {
        let (min, max) = match (self.mapping, self.primitive) {
            (Mapping::Identity, Primitive::Float(_)) => (f64::NEG_INFINITY, f64::INFINITY),
            (Mapping::Identity, primitive) => {
                let (min, max) = (self.domain.min as u64, self.domain.max() as u64);
                return (primitive.number(min), primitive.number(max));
            }
            (Mapping::Grid(grid), _) => (grid.min, grid.max),
            (Mapping::Axis, _) => (-1.0, 1.0),
            (Mapping::Half, _) => (-half::LARGEST, half::LARGEST),
            (Mapping::Scale(scale), _) => {
                (self.domain.min as f64 * scale, self.domain.max() as f64 * scale)
            }
        };
        (Number::Float(min), Number::Float(max))
    }

    /// Whether the value lies beyond an end that it would be clamped to.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn clamps(&self, raw: u64) -> bool {
        match self.mapping {
            Mapping::Identity | Mapping::Scale(_) => false,
            Mapping::Grid(Grid { kind: GridKind::Wrap, .. }) => false,
            _ => {
                let ((min, max), value) = (self.range(), self.width().from_raw(raw));
                value < min.to_f64() || value > max.to_f64()
            }
        }
    }

    /// The nearest code.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, raw: u64) -> Result<i64, Cause> {
        match self.code(raw) {
            (code, true) => Ok(code),
            (_, false) => Err(self.refusal(raw)),
        }
    }

    /// The nearest code, and whether the value has one.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn code(&self, raw: u64) -> (i64, bool) {
        let value = self.width().from_raw(raw);
        let within = |limit| if self.strict { value.abs() <= limit } else { !value.is_nan() };
        match &self.mapping {
            Mapping::Identity => (raw as i64, self.domain.contains(raw as i64)),
            Mapping::Grid(grid) if grid.single => {
                grid.quantize_f32(f32::from_bits(raw as u32), self.strict)
            }
            Mapping::Grid(grid) => grid.quantize_f64(value, self.strict),
            Mapping::Axis => (round_f32((value as f32).clamp(-1.0, 1.0) * AXIS_STEPS), within(1.0)),
            Mapping::Half => (half::quantize(value), within(half::LARGEST)),
            Mapping::Scale(scale) => self.scaled_code(value, *scale),
        }
    }

    /// NaN, infinity and a quotient too large to round all give a code outside the domain.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(super) fn scaled_code(&self, value: f64, scale: f64) -> (i64, bool) {
        let code = round_f64(value / scale);
        (code, self.domain.contains(code))
    }

    /// Why a value has no code.
    #[cold]
    fn refusal(&self, raw: u64) -> Cause {
        let value = self.width().from_raw(raw);
        match self.mapping {
            Mapping::Identity => Cause::out_of_range(self.primitive.number(raw)),
            _ if value.is_nan() => Cause::NotANumber,
            Mapping::Grid(Grid { kind: GridKind::Wrap, .. }) | Mapping::Scale(_)
                if value.is_infinite() =>
            {
                Cause::NotFinite
            }
            _ => Cause::out_of_range(Number::Float(value)),
        }
    }

    /// The raw word of a code that this codec [`contains`](Self::contains).
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, code: i64) -> u64 {
        let width = self.width();
        match &self.mapping {
            Mapping::Identity => code as u64,
            Mapping::Grid(grid) if grid.single => grid.dequantize_f32(code).to_bits().into(),
            Mapping::Grid(grid) => width.to_raw(grid.dequantize_f64(code)),
            Mapping::Axis if matches!(width, FloatWidth::F32) => {
                (code as i32 as f32 / AXIS_STEPS).to_bits().into()
            }
            Mapping::Axis => (code as f64 / f64::from(AXIS_STEPS)).to_bits(),
            Mapping::Half => width.to_raw(half::dequantize(code)),
            Mapping::Scale(scale) => width.to_raw(code as f64 * scale),
        }
    }

    /// Whether `code` stands for a value.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, code: i64) -> bool {
        self.domain.contains(code)
            && match self.primitive {
                Primitive::Char => char::from_u32(code as u32).is_some(),
                Primitive::Integer { nonzero: true, .. } => code != 0,
                _ => true,
            }
    }

    /// The bits of a code, under a wire form of fixed width.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn to_bits(&self, code: i64) -> u64 {
        let width = self.domain.bits();
        let bits = match self.wire {
            Wire::Offset => code.wrapping_sub(self.domain.min),
            Wire::SignMagnitude => code ^ code >> 63 & mask(width - 1) as i64,
            _ => code,
        };
        bits as u64 & mask(width)
    }

    /// The inverse of [`to_bits`](Self::to_bits). The code may stand for no value.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn code_of_bits(&self, bits: u64) -> i64 {
        let width = self.domain.bits();
        let signed = sign_extend(bits, width);
        match self.wire {
            Wire::Offset => self.domain.min.wrapping_add(bits as i64),
            Wire::SignMagnitude => signed ^ signed >> 63 & mask(width - 1) as i64,
            _ => signed,
        }
    }

    /// Writes a code whole.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn write(&self, code: i64, out: &mut impl WriteBits) {
        match self.wire {
            Wire::Varint => varint::write(code as u64, out),
            Wire::SignedVarint => varint::write(varint::zigzag(code), out),
            _ => out.put(self.to_bits(code), bits_for(self.domain.span)),
        }
    }

    /// Reads a whole code, and checks it.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn read(&self, input: &mut impl ReadBits) -> Result<i64, Cause> {
        let code = match self.wire {
            Wire::Varint => varint::read(input)? as i64,
            Wire::SignedVarint => varint::unzigzag(varint::read(input)?),
            _ => self.code_of_bits(input.take(self.domain.bits()).ok_or(Cause::Truncated)?),
        };
        if self.contains(code) { Ok(code) } else { Err(Cause::InvalidCode) }
    }

    #[inline]
    pub(super) const fn width(&self) -> FloatWidth {
        match self.primitive {
            Primitive::Float(width) => width,
            _ => FloatWidth::F64,
        }
    }
}

const fn on_grid(grid: Grid) -> (Mapping, Domain, Wire) {
    (Mapping::Grid(grid), grid.codes, Wire::Offset)
}

/// The usual limit, or a lower one if multiples of a huge scale would overflow the float.
const fn last_scaled_code(width: FloatWidth, scale: f64) -> Result<i64, InvalidCodec> {
    attempt!(check_positive("scale", scale));
    let usual: i64 = if matches!(width, FloatWidth::F32) { (1 << 31) - 1 } else { 1 << 50 };
    let finite = width.largest() / 2.0 / scale;
    let smallest = match width {
        FloatWidth::F32 => f32::MIN_POSITIVE as f64,
        FloatWidth::F64 => f64::MIN_POSITIVE,
    };
    if finite < 1.0 || scale < smallest {
        refuse!(
            "scale = {} is beyond the range or precision of {}; use one nearer 1",
            Number::Float(scale),
            Number::Text(Primitive::Float(width).name()),
        );
    }
    let last = if finite < usual as f64 { finite as i64 } else { usual };
    // An f32 may round up past the last code, and then what was decoded could not be sent on.
    let value = width.round(last as f64 * scale);
    Ok(if round_f64(value / scale) > last {
        round_f64((value as f32).next_down() as f64 / scale)
    } else {
        last
    })
}

pub(super) const fn not_a_float(primitive: Primitive, codec: ScalarCodec) -> InvalidCodec {
    let remedy = match (primitive, codec) {
        (Primitive::Integer { .. }, ScalarCodec::Scale { .. }) => {
            "for an integer, leave `scale` out"
        }
        (Primitive::Integer { .. }, _) => "for an integer, use #[pack(bits = …)] or `range`",
        _ => "remove the attribute",
    };
    let key =
        if matches!(codec, ScalarCodec::Scale { .. }) { "#[delta(scale)]" } else { "#[quant]" };
    InvalidCodec::new(
        "{} applies to f32 and f64, not to {}; {}",
        &[Number::Text(key), Number::Text(primitive.name()), Number::Text(remedy)],
    )
}
