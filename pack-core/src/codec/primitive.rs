//! The types that codecs start from.
//!
//! Codecs take a primitive as a *raw word*, so that they need not be generic: an integer
//! sign-extended to 64 bits, a float's bits, a `char`'s number, or 0 and 1 for a `bool`.

use crate::diagnostic::Number;

/// The size of a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatWidth {
    /// `f32`.
    F32,
    /// `f64`.
    F64,
}

#[doc(hidden)]
impl FloatWidth {
    /// The number of bits.
    pub const fn bits(self) -> u32 {
        match self {
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The nearest value of this width.
    #[inline]
    pub const fn round(self, value: f64) -> f64 {
        match self {
            Self::F32 => value as f32 as f64,
            Self::F64 => value,
        }
    }

    /// The value of a raw word.
    #[inline]
    pub const fn from_raw(self, raw: u64) -> f64 {
        match self {
            Self::F32 => f32::from_bits(raw as u32) as f64,
            Self::F64 => f64::from_bits(raw),
        }
    }

    /// The raw word of the nearest value of this width.
    #[inline]
    pub const fn to_raw(self, value: f64) -> u64 {
        match self {
            Self::F32 => (value as f32).to_bits() as u64,
            Self::F64 => value.to_bits(),
        }
    }

    /// The widest gap between two floats of this width, neither larger than `magnitude`.
    pub const fn spacing(self, magnitude: f64) -> f64 {
        match self {
            Self::F32 => (magnitude as f32 - (magnitude as f32).next_down()) as f64,
            Self::F64 => magnitude - magnitude.next_down(),
        }
    }

    pub(crate) const fn largest(self) -> f64 {
        match self {
            Self::F32 => f32::MAX as f64,
            Self::F64 => f64::MAX,
        }
    }
}

/// The type of a leaf's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `bool`.
    Bool,
    /// `char`.
    Char,
    /// An integer. `usize` and `isize` have 64 bits.
    Integer {
        /// 8, 16, 32, 64 or 128.
        bits: u32,
        /// Whether it can be negative.
        signed: bool,
        /// Whether it is a `NonZero`.
        nonzero: bool,
    },
    /// `f32` or `f64`.
    Float(FloatWidth),
}

impl Primitive {
    /// The Rust name, with `NonZero` left out.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::Float(FloatWidth::F32) => "f32",
            Self::Float(FloatWidth::F64) => "f64",
            Self::Integer { bits, signed, .. } => {
                let names = if signed {
                    ["i8", "i16", "i32", "i64", "i128"]
                } else {
                    ["u8", "u16", "u32", "u64", "u128"]
                };
                names[bits.ilog2() as usize - 3]
            }
        }
    }
}

#[doc(hidden)]
impl Primitive {
    /// The bits that it takes with no attribute.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Char => 21,
            Self::Integer { bits, .. } => bits,
            Self::Float(width) => width.bits(),
        }
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Integer { signed: true, .. })
    }

    /// The value of a raw word.
    #[inline]
    pub const fn number(self, raw: u64) -> Number {
        match self {
            Self::Float(width) => Number::Float(width.from_raw(raw)),
            Self::Integer { signed: true, .. } => Number::Int(raw as i64),
            _ => Number::Uint(raw),
        }
    }
}

/// `f32` or `f64`.
pub trait Float: Copy + sealed::Raw {}

pub(crate) mod sealed {
    pub trait Raw {
        const WIDTH: super::FloatWidth;
        fn to_raw(self) -> u64;
        fn from_raw(raw: u64) -> Self;
    }
}

macro_rules! floats {
    ($($float:ident $width:ident),*) => {$(
        impl Float for $float {}

        impl sealed::Raw for $float {
            const WIDTH: FloatWidth = FloatWidth::$width;

            #[inline]
            fn to_raw(self) -> u64 {
                self.to_bits() as _
            }

            #[inline]
            fn from_raw(raw: u64) -> Self {
                Self::from_bits(raw as _)
            }
        }
    )*};
}

floats!(f32 F32, f64 F64);
