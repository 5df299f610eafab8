//! `bool`, `char`, integers and floats.

use core::num::NonZero;

use super::leaf::{FromRaw, LeafValue, Single};
use crate::codec::{FloatWidth, Primitive, Raw};
use crate::coder::Attributes;
use crate::{Decode, Encode};

macro_rules! narrow {
    ($type:ty = $filler:expr, $primitive:expr, |$value:ident| $to_raw:expr, |$raw:ident| $from_raw:expr $(, $bytes:ident)? $(; $floats:ident)?) => {
        impl Encode for $type {
            type Encoder<A: Attributes> = Single<A::OfLeaves>;
            const PACK_AXIS: Option<Primitive> = Some($primitive);

            #[inline(always)]
            fn pack_axis(&$value: &Self) -> u64 {
                $to_raw
            }

            $(#[inline(always)]
            fn pack_floats<const N: usize>($floats: &[f32; N]) -> &[f32] {
                $floats
            })?
        }

        impl Decode for $type {
            type Decoder<A: Attributes> = Single<A::OfLeaves>;

            #[inline(always)]
            fn unpack_axis($raw: u64) -> Option<Self> {
                $from_raw
            }
        }

        impl LeafValue for $type {
            const PRIMITIVE: Primitive = $primitive;

            #[inline]
            fn to_raw(&self) -> Raw {
                [Self::pack_axis(self), 0, 0, 0]
            }

            #[inline]
            fn filler<'a>() -> Option<&'a Self> {
                Some(const { &$filler })
            }

            $(#[inline]
            fn as_bytes($bytes: &[u8]) -> Option<&[u8]> {
                Some($bytes)
            }

            #[inline]
            fn as_bytes_mut($bytes: &mut [u8]) -> Option<&mut [u8]> {
                Some($bytes)
            })?
        }

        impl FromRaw for $type {
            #[inline]
            fn from_raw(raw: Raw) -> Option<Self> {
                Self::unpack_axis(raw[0])
            }
        }
    };
}

const fn integer(bits: u32, signed: bool, nonzero: bool) -> Primitive {
    Primitive::Integer { bits, signed, nonzero }
}

macro_rules! integers {
    ($signed:literal: $($type:ty, $bits:literal, |$raw:ident| $from_raw:expr $(, $bytes:ident)?;)*) => {$(
        narrow!($type = 0, integer($bits, $signed, false), |value| value as u64, |$raw| $from_raw $(, $bytes)?);
        narrow!(
            NonZero<$type> = Self::MAX,
            integer($bits, $signed, true),
            |value| value.get() as u64,
            |raw| NonZero::new(<$type>::unpack_axis(raw)?)
        );
    )*};
}

narrow!(bool = false, Primitive::Bool, |value| value.into(), |raw| Some(raw != 0));
narrow!(char = '0', Primitive::Char, |value| value.into(), |raw| char::from_u32(raw as u32));
narrow!(f32 = 0.0, Primitive::Float(FloatWidth::F32), |value| value.to_bits().into(), |raw| Some(
    f32::from_bits(raw as u32)
); floats);
narrow!(f64 = 0.0, Primitive::Float(FloatWidth::F64), |value| value.to_bits(), |raw| Some(
    f64::from_bits(raw)
));

integers! { false:
    u8, 8, |raw| Some(raw as u8), bytes;
    u16, 16, |raw| Some(raw as u16);
    u32, 32, |raw| Some(raw as u32);
    u64, 64, |raw| Some(raw);
    usize, 64, |raw| raw.try_into().ok();
}

integers! { true:
    i8, 8, |raw| Some(raw as i8);
    i16, 16, |raw| Some(raw as i16);
    i32, 32, |raw| Some(raw as i32);
    i64, 64, |raw| Some(raw as i64);
    isize, 64, |raw| (raw as i64).try_into().ok();
}

macro_rules! wide {
    ($type:ty, $primitive:expr, |$value:ident| $to_bits:expr, |$bits:ident| $from_bits:expr) => {
        impl Encode for $type {
            type Encoder<A: Attributes> = Single<A::OfLeaves>;
        }

        impl Decode for $type {
            type Decoder<A: Attributes> = Single<A::OfLeaves>;
        }

        impl LeafValue for $type {
            const PRIMITIVE: Primitive = $primitive;

            #[inline]
            fn to_raw(&self) -> Raw {
                let $value = *self;
                let bits: u128 = $to_bits;
                [bits as u64, (bits >> 64) as u64, 0, 0]
            }
        }

        impl FromRaw for $type {
            #[inline]
            fn from_raw(raw: Raw) -> Option<Self> {
                let $bits = u128::from(raw[1]) << 64 | u128::from(raw[0]);
                $from_bits
            }
        }
    };
}

wide!(u128, integer(128, false, false), |value| value, |bits| Some(bits));
wide!(i128, integer(128, true, false), |value| value as u128, |bits| Some(bits as i128));
wide!(NonZero<u128>, integer(128, false, true), |value| value.get(), |bits| NonZero::new(bits));
wide!(NonZero<i128>, integer(128, true, true), |value| value.get() as u128, |bits| NonZero::new(
    bits as i128
));
