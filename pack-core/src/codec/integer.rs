//! Which codes exist, and how each is written.

use super::{Primitive, ScalarCodec};
use crate::bits::{bits_for, mask, sign_extend};
use crate::diagnostic::{InvalidCodec, Number, refuse};

/// The codes `min`, `min + 1`, … `min + span`, in wrapping arithmetic: a `u64` above `i64::MAX`
/// has a negative code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Domain {
    pub min: i64,
    pub span: u64,
}

impl Domain {
    /// The codes from `first` to `last`.
    pub const fn between(first: i64, last: i64) -> Self {
        Self { min: first, span: last.wrapping_sub(first) as u64 }
    }

    /// The last code.
    #[inline]
    pub const fn max(self) -> i64 {
        self.min.wrapping_add(self.span as i64)
    }

    /// The width at which differences wrap.
    #[inline]
    pub const fn bits(self) -> u32 {
        bits_for(self.span)
    }

    /// Whether `code` is one of these.
    #[inline]
    pub const fn contains(self, code: i64) -> bool {
        code.wrapping_sub(self.min) as u64 <= self.span
    }

    /// `code − base`, the short way round: a signed number of [`bits`](Self::bits) bits.
    #[inline]
    pub const fn difference(self, base: i64, code: i64) -> i64 {
        sign_extend(code.wrapping_sub(base) as u64, self.bits())
    }

    /// The inverse of [`difference`](Self::difference). The sum may lie past the last code.
    #[inline]
    pub const fn add(self, base: i64, difference: i64) -> i64 {
        let offset = base.wrapping_sub(self.min).wrapping_add(difference) as u64;
        self.min.wrapping_add((offset & mask(self.bits())) as i64)
    }
}

/// How a code is written whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    /// Its distance from the first code.
    Offset,
    /// Two's complement.
    Signed,
    /// As a varint.
    Varint,
    /// Zigzagged, as a varint.
    SignedVarint,
    /// A sign bit above the magnitude, where the magnitude of a negative code is `−1 − code`.
    SignMagnitude,
}

/// The first value, the distance to the last, and the wire form of a lossless codec.
pub(super) const fn integer_layout(
    primitive: Primitive,
    codec: ScalarCodec,
) -> Result<(i128, u128, Wire), InvalidCodec> {
    let name = Number::Text(primitive.name());
    let (width, signed) = (primitive.bits(), primitive.is_signed());
    let fixed = if signed { Wire::Signed } else { Wire::Offset };
    let (lowest, whole_span) = extent(width, signed);
    match (primitive, codec) {
        (Primitive::Char, ScalarCodec::Natural) => Ok((0, char::MAX as u128, fixed)),
        (_, ScalarCodec::Natural) => Ok((lowest, whole_span, fixed)),
        (Primitive::Float(_), _) => refuse!(
            "`bits`, `range` and `varint` in #[pack] apply to integers, not to {}; \
             for a float, use #[quant(bits = …, min = …, max = …)]",
            name,
        ),
        (Primitive::Bool | Primitive::Char, _) => refuse!(
            "`bits`, `range` and `varint` apply to integers, not to {}; remove the attribute",
            name,
        ),
        (_, ScalarCodec::Bits { bits }) if bits == 0 || bits > width => refuse!(
            "bits = {}, but {} holds {} bits; use 1 to {}, or a wider type",
            Number::Uint(bits as u64),
            name,
            Number::Uint(width as u64),
            Number::Uint(width as u64),
        ),
        (_, ScalarCodec::Bits { bits }) => {
            let (lowest, span) = extent(bits, signed);
            Ok((lowest, span, fixed))
        }
        (_, ScalarCodec::Range { min, max }) => {
            if min > max {
                refuse!(
                    "the range {}..={} is empty; put the lower end first",
                    Number::wide(min),
                    Number::wide(max),
                );
            }
            if min < lowest || max.wrapping_sub(lowest) as u128 > whole_span {
                refuse!(
                    "the range {}..={} does not fit in {}, which holds {}; \
                     narrow the range, or use a wider type",
                    Number::wide(min),
                    Number::wide(max),
                    name,
                    Number::Text(full_range(width, signed)),
                );
            }
            Ok((min, max.wrapping_sub(min) as u128, Wire::Offset))
        }
        _ => Ok((lowest, whole_span, if signed { Wire::SignedVarint } else { Wire::Varint })),
    }
}

const fn extent(bits: u32, signed: bool) -> (i128, u128) {
    (if signed { -1 << (bits - 1) } else { 0 }, u128::MAX >> (128 - bits))
}

const fn full_range(bits: u32, signed: bool) -> &'static str {
    let ranges = if signed {
        ["-128..=127", "-32768..=32767", "-2^31..2^31", "-2^63..2^63", "-2^127..2^127"]
    } else {
        ["0..=255", "0..=65535", "0..2^32", "0..2^64", "0..2^128"]
    };
    ranges[bits.ilog2() as usize - 3]
}
