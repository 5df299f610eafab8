//! 128-bit integers, whose two codes are the low and the high half of the value.

use super::integer::integer_layout;
use super::scalar::not_a_float;
use super::{Codes, Primitive, ScalarCodec, Wire};
use crate::Cause;
use crate::bits::varint::{self, put_wide, take_wide};
use crate::bits::{ReadBits, WriteBits};
use crate::diagnostic::{InvalidCodec, Number, attempt};

/// A checked codec for `u128` or `i128`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Wide {
    pub primitive: Primitive,
    pub codec: ScalarCodec,
    /// The values run from `min` to `min + span`, in wrapping arithmetic.
    pub min: i128,
    pub span: u128,
    pub wire: Wire,
}

impl Wide {
    /// Checks the parameters.
    pub const fn new(
        signed: bool,
        nonzero: bool,
        codec: ScalarCodec,
    ) -> Result<Self, InvalidCodec> {
        use ScalarCodec::{Bits, Natural, Range, Varint};
        let primitive = Primitive::Integer { bits: 128, signed, nonzero };
        if !matches!(codec, Natural | Bits { .. } | Range { .. } | Varint) {
            return Err(not_a_float(primitive, codec));
        }
        let (min, span, wire) = attempt!(integer_layout(primitive, codec));
        Ok(Self { primitive, codec, min, span, wire })
    }

    /// The value that two codes stand for.
    #[inline]
    pub const fn join(codes: &Codes) -> i128 {
        (codes[1] as i128) << 64 | codes[0] as u64 as i128
    }

    /// The codes of a value.
    #[inline]
    pub const fn split(value: i128) -> Codes {
        [value as i64, (value >> 64) as i64, 0, 0]
    }

    /// The width at which differences wrap.
    #[inline]
    pub const fn width(&self) -> u32 {
        u128::BITS - self.span.leading_zeros()
    }

    /// The fewest and the most bits of a whole value.
    pub const fn bits(&self) -> (u32, u32) {
        match self.wire {
            Wire::Varint | Wire::SignedVarint => (varint::cost(0), varint::cost(self.width())),
            _ => (self.width(), self.width()),
        }
    }

    /// Whether the codec has a code for `value`.
    #[inline]
    pub const fn contains(&self, value: i128) -> bool {
        value.wrapping_sub(self.min) as u128 <= self.span
            && !(value == 0 && matches!(self.primitive, Primitive::Integer { nonzero: true, .. }))
    }

    /// The value, for a message.
    pub const fn number(&self, value: i128) -> Number {
        if value < 0 && !self.primitive.is_signed() {
            Number::Float(value as u128 as f64)
        } else {
            Number::wide(value)
        }
    }

    #[inline]
    pub(super) fn write(&self, value: i128, out: &mut impl WriteBits) {
        match self.wire {
            Wire::Varint => varint::write_wide(value as u128, out),
            Wire::SignedVarint => write_signed(value, out),
            Wire::Offset => put_wide(value.wrapping_sub(self.min) as u128, self.width(), out),
            _ => put_wide(value as u128, self.width(), out),
        }
    }

    #[inline]
    pub(super) fn read(&self, input: &mut impl ReadBits) -> Result<i128, Cause> {
        let value = match self.wire {
            Wire::Varint => varint::read_wide(input)? as i128,
            Wire::SignedVarint => read_signed(input)?,
            Wire::Offset => self.min.wrapping_add(take_wide(self.width(), input)? as i128),
            _ => sign_extend(take_wide(self.width(), input)? as i128, self.width()),
        };
        if self.contains(value) { Ok(value) } else { Err(Cause::InvalidCode) }
    }

    pub(super) fn difference(&self, base: i128, value: i128) -> i128 {
        sign_extend(value.wrapping_sub(base), self.width())
    }

    pub(super) fn add(&self, base: i128, difference: i128) -> i128 {
        let offset = base.wrapping_sub(self.min).wrapping_add(difference) as u128;
        let mask = u128::MAX.unbounded_shr(128 - self.width());
        self.min.wrapping_add((offset & mask) as i128)
    }
}

pub(super) fn sign_extend(value: i128, bits: u32) -> i128 {
    value.unbounded_shl(128 - bits).unbounded_shr(128 - bits)
}

pub(super) fn write_signed(value: i128, out: &mut impl WriteBits) {
    varint::write_wide((value << 1 ^ value >> 127) as u128, out);
}

pub(super) fn read_signed(input: &mut impl ReadBits) -> Result<i128, Cause> {
    let zigzag = varint::read_wide(input)?;
    Ok((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128))
}
