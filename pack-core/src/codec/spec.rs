//! A field's attributes as written, before they meet its type.

use core::ops::{Range, RangeInclusive};

use super::{MAX_AXES, QuantKind};
use crate::diagnostic::{InvalidCodec, Number};

/// All that a field's attributes say about its leaves and lengths.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Spec {
    pub integer: IntegerSpec,
    pub max_len: Option<i128>,
    pub quant: Option<QuantSpec>,
    pub delta: Option<DeltaSpec>,
}

impl Spec {
    /// No attributes.
    pub const PLAIN: Self =
        Self { integer: IntegerSpec::Natural, max_len: None, quant: None, delta: None };

    /// The attribute that picks a codec, if any, as it would be named in a message.
    pub(crate) const fn codec_name(&self) -> Option<&'static str> {
        match self.integer {
            IntegerSpec::Bits(_) => Some("#[pack(bits)]"),
            IntegerSpec::Range(..) => Some("#[pack(range)]"),
            IntegerSpec::Varint => Some("#[pack(varint)]"),
            IntegerSpec::Natural if self.quant.is_some() => Some("#[quant]"),
            IntegerSpec::Natural if self.delta.is_some() => Some("#[delta]"),
            IntegerSpec::Natural => None,
        }
    }

    /// The error for a codec that has reached `what`, which takes none.
    pub(crate) const fn misplaced_codec(&self, what: &'static str) -> Option<InvalidCodec> {
        match self.codec_name() {
            Some(name) => Some(InvalidCodec::new(
                "{} does not apply to {}",
                &[Number::Text(name), Number::Text(what)],
            )),
            None => None,
        }
    }
}

/// The integer keys of `#[pack]`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum IntegerSpec {
    Natural,
    Bits(i128),
    Range(i128, i128),
    Varint,
}

/// `#[quant]`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct QuantSpec {
    pub kind: QuantKind,
    pub bits: Axes,
    pub min: Axes,
    pub max: Axes,
    pub step: Axes,
    pub max_error: Axes,
    pub strict: bool,
}

impl QuantSpec {
    /// No keys.
    pub const EMPTY: Self = Self {
        kind: QuantKind::Uniform,
        bits: Axes::Absent,
        min: Axes::Absent,
        max: Axes::Absent,
        step: Axes::Absent,
        max_error: Axes::Absent,
        strict: false,
    };
}

/// `#[delta]`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct DeltaSpec {
    pub scale: Axes,
    pub bits: Option<i128>,
    pub linear: bool,
}

/// The value of a key that may differ between the axes of a vector.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Axes {
    Absent,
    All(f64),
    /// The first values, and how many were given.
    Each([f64; MAX_AXES], usize),
}

impl Axes {
    /// One value for each axis.
    pub const fn each(values: &[f64]) -> Self {
        let mut first = [0.0; MAX_AXES];
        let mut i = 0;
        while i < values.len() && i < MAX_AXES {
            first[i] = values[i];
            i += 1;
        }
        Self::Each(first, values.len())
    }

    pub(crate) const fn get(&self, axis: usize) -> Option<f64> {
        match *self {
            Self::Absent => None,
            Self::All(value) => Some(value),
            Self::Each(values, _) => Some(values[axis]),
        }
    }
}

/// Lets an attribute take a constant of any number type, or an array or a range of them. Inherent
/// methods stand in for a trait, whose methods can't be called in a constant.
#[derive(Debug)]
pub struct Argument<T>(pub T);

/// Lets a `default` of whole numbers serve an integer or a float, whichever the field is.
#[diagnostic::on_unimplemented(
    message = "this `default` is a number, but the field holds a `{Self}`"
)]
pub trait WholeNumber {
    /// The type that the expression is given as written.
    type Integer;

    /// Takes the expression as written, or as worked out in f64.
    fn pick(integer: impl FnOnce() -> Self::Integer, float: f64) -> Self;
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl WholeNumber for $float {
            type Integer = i128;

            #[inline]
            fn pick(_: impl FnOnce() -> i128, float: f64) -> Self {
                float as Self
            }
        }
    )*};
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        #[allow(missing_docs)]
        impl Argument<$number> {
            pub const fn axes(self) -> Axes {
                Axes::All(self.0 as f64)
            }
        }

        #[allow(missing_docs)]
        impl<const N: usize> Argument<[$number; N]> {
            pub const fn axes(self) -> Axes {
                let mut values = [0.0; N];
                let mut i = 0;
                while i < N {
                    values[i] = self.0[i] as f64;
                    i += 1;
                }
                Axes::each(&values)
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        #[allow(missing_docs)]
        impl Argument<$integer> {
            pub const fn integer(self) -> i128 {
                let value = self.0 as i128;
                assert!(
                    (value > 0) == (self.0 > 0),
                    "a number in an attribute can be at most i128::MAX; use `bits` for a wider field"
                );
                value
            }

            pub const fn range(self) -> IntegerSpec {
                panic!("`range` needs both ends, such as `range = 0..=100`")
            }
        }

        #[allow(missing_docs)]
        impl Argument<RangeInclusive<$integer>> {
            pub const fn range(self) -> IntegerSpec {
                IntegerSpec::Range(Argument(*self.0.start()).integer(), Argument(*self.0.end()).integer())
            }
        }

        #[allow(missing_docs)]
        impl Argument<Range<$integer>> {
            pub const fn range(self) -> IntegerSpec {
                IntegerSpec::Range(Argument(self.0.start).integer(), Argument(self.0.end).integer() - 1)
            }
        }

        impl WholeNumber for $integer {
            type Integer = Self;

            #[inline]
            fn pick(integer: impl FnOnce() -> Self, _: f64) -> Self {
                integer()
            }
        }
    )*};
}

floats!(f32 f64);
numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
