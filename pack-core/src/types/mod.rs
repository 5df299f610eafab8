//! The codecs of the standard types.

mod array;
mod duration;
pub(crate) mod elements;
#[cfg(feature = "alloc")]
mod key_order;
#[cfg(feature = "alloc")]
mod keyed;
mod leaf;
#[cfg(feature = "alloc")]
mod maps;
mod net;
mod option;
#[cfg(feature = "alloc")]
mod owning;
mod pointer;
mod primitive;
mod range;
#[cfg(feature = "alloc")]
pub(crate) mod rows;
pub(crate) mod sequence;
pub(crate) mod string;
#[cfg(all(feature = "alloc", feature = "simd"))]
mod tiles;
mod tuple;
mod wrapper;

#[cfg(feature = "alloc")]
pub(crate) use elements::Run;

/// Makes a type `Pack` through a [`Convert`](crate::Convert). A field's attributes reach the
/// packed form. Generic parameters go first, in brackets.
macro_rules! coded_as {
    ([$($generics:tt)*] $type:ty => $converter:ty) => {
        impl<$($generics)*> $crate::Encode for $type {
            type Encoder<A: $crate::coder::Attributes> = $crate::coder::With<$converter, A>;
        }

        impl<$($generics)*> $crate::Decode for $type {
            type Decoder<A: $crate::coder::Attributes> = $crate::coder::With<$converter, A>;
        }
    };
    ($type:ty => $converter:ty) => {
        $crate::types::coded_as!([] $type => $converter);
    };
}

/// Converts between a type and another view of the same data, such as a vector and its array.
pub enum View {}

/// Gives a type the attributes, the bytes and the fingerprint of its view. The kind of a unit
/// vector goes last.
macro_rules! viewed_as {
    ([$($generics:tt)*] $type:ty as $view:ty, |$value:ident| $pack:expr, $unpack:expr $(, $unit:ident)?) => {
        impl<$($generics)*> $crate::Convert<$type> for $crate::types::View {
            type Packed = $view;
            const TRANSPARENT: bool = true;
            $(const UNIT: Option<$crate::codec::UnitVector> = Some($crate::codec::UnitVector::$unit);)?

            #[inline(always)]
            fn pack($value: &$type) -> $crate::Result<$view> {
                Ok($pack)
            }

            #[inline(always)]
            fn unpack($value: $view) -> $crate::Result<$type> {
                Ok($unpack)
            }
        }

        $crate::types::coded_as!([$($generics)*] $type => $crate::types::View);
    };
}

pub(crate) use {coded_as, viewed_as};
