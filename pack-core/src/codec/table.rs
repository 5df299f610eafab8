//! The table of scalar codecs. All that names or numbers a codec is generated from its row.

use core::fmt;

use super::GeometryKind;
use crate::diagnostic::Number;

macro_rules! scalar_codecs {
    (others { $($other:tt)* } quant { $($quant:tt)* }) => {
        scalar_codecs!(@all $($other)* $($quant)*);
        scalar_codecs!(@quant $($quant)*);
    };
    (@all $(
        $variant:ident $({ $($parameter:ident: $type:ty),* })? =
            $number:literal, $key:literal, $hashed:literal, $text:literal;
    )*) => {
        /// A scalar codec as it is declared. With its primitive, this settles every bit.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs)]
        pub enum ScalarCodec {
            $($variant $({ $($parameter: $type),* })?,)*
        }

        const _: () = assert!($($number < 1 << ScalarCodec::NUMBER_BITS)&&*);

        #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
        impl ScalarCodec {
            /// The size of a codec's number in files.
            pub(crate) const NUMBER_BITS: u32 = 4;

            pub(crate) const fn number(self) -> u64 {
                match self {
                    $(Self::$variant { .. } => $number,)*
                }
            }

            /// Its name in the layout table and in JSON.
            pub(crate) const fn key(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $key,)*
                }
            }

            pub(crate) const fn name_in_fingerprint(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $hashed,)*
                }
            }

            /// Shows each parameter with its name, in the order in which files hold them.
            pub(crate) fn parameters(self, mut visit: impl FnMut(&'static str, Parameter)) {
                match self {
                    $(Self::$variant $({ $($parameter),* })? => {
                        $($(visit(stringify!($parameter), $parameter.into());)*)?
                    })*
                }
            }

            /// The codec with this number, if there is one.
            #[deny(unreachable_patterns, reason = "two codecs have one number")]
            pub(crate) fn read<E>(
                number: u64,
                input: &mut (impl ReadParameter<u32, E> + ReadParameter<i128, E> + ReadParameter<f64, E>),
            ) -> Result<Option<Self>, E> {
                Ok(Some(match number {
                    $($number => Self::$variant $({ $($parameter: input.parameter()?),* })?,)*
                    _ => return Ok(None),
                }))
            }
        }

        /// The keys of its attribute.
        impl fmt::Display for ScalarCodec {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match *self {
                    $(Self::$variant $({ $($parameter),* })? => {
                        $($(let $parameter = Parameter::from($parameter);)*)?
                        write!(f, $text)
                    })*
                }
            }
        }
    };
    (@quant $(
        $variant:ident $({ $($parameter:ident: $type:ty),* })? =
            $number:literal, $key:literal, $hashed:literal, $text:literal;
    )*) => {
        /// The codec that `#[quant]` names.
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum QuantKind {
            $($variant,)*
            Geometry(GeometryKind),
        }

        impl QuantKind {
            /// Its key in `#[quant]`.
            pub const fn key(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                    Self::Geometry(kind) => kind.name(),
                }
            }

            /// Whether it is a scalar codec that has a `bits` parameter.
            pub(super) const fn takes_bits(self) -> bool {
                match self {
                    $(Self::$variant => {
                        $($(matches!(stringify!($parameter).as_bytes(), b"bits") ||)*)? false
                    })*
                    Self::Geometry(_) => false,
                }
            }

            /// The scalar codec with those of the arguments that it takes.
            pub(super) const fn with(self, arguments: &QuantArguments) -> ScalarCodec {
                match self {
                    $(Self::$variant => {
                        ScalarCodec::$variant $({ $($parameter: arguments.$parameter),* })?
                    })*
                    Self::Geometry(_) => panic!("a geometry codec has no scalar form"),
                }
            }
        }
    };
}

// Variant { parameters } = number in files, key, name in the fingerprint, text;
scalar_codecs! {
    others {
        Natural = 0, "natural", "exact", "";
        Bits { bits: u32 } = 1, "bits", "exact", "bits = {bits}";
        Range { min: i128, max: i128 } = 2, "range", "exact", "range = {min}..={max}";
        Varint = 3, "varint", "exact", "varint";
        Scale { scale: f64 } = 10, "scale", "scale", "scale = {scale}";
    }
    quant {
        Uniform { bits: u32, min: f64, max: f64 } =
            4, "uniform", "uniform", "bits = {bits}, min = {min}, max = {max}";
        ExactZero { bits: u32, min: f64, max: f64 } =
            5, "exact_zero", "centred", "bits = {bits}, min = {min}, max = {max}, exact_zero";
        Wrap { bits: u32, min: f64, max: f64 } =
            6, "wrap", "wrap", "bits = {bits}, min = {min}, max = {max}, wrap";
        Step { step: f64, min: f64, max: f64 } =
            7, "step", "centred", "step = {step}, min = {min}, max = {max}";
        Axis = 8, "axis", "axis", "axis";
        Half = 9, "half", "half", "half";
    }
}

// The derive can't see this table, so it has its own list of keys. This fails unless they agree.
#[cfg(feature = "derive")]
pack_derive::check_codec_keys!();

/// The keys of `#[quant]` for one axis.
pub(super) struct QuantArguments {
    pub bits: u32,
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

/// The value of one of a codec's parameters.
#[derive(Clone, Copy)]
pub(crate) enum Parameter {
    Width(u32),
    Integer(i128),
    Float(f64),
}

/// Gives the next parameter of type `T`.
pub(crate) trait ReadParameter<T, E> {
    fn parameter(&mut self) -> Result<T, E>;
}

impl From<u32> for Parameter {
    fn from(width: u32) -> Self {
        Self::Width(width)
    }
}

impl From<i128> for Parameter {
    fn from(integer: i128) -> Self {
        Self::Integer(integer)
    }
}

impl From<f64> for Parameter {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Width(width) => width.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(float) => Number::Float(float).fmt(f),
        }
    }
}
