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
mod option;
#[cfg(feature = "alloc")]
mod owning;
mod pointer;
mod primitive;
pub(crate) mod sequence;
pub(crate) mod string;
mod tuple;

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

pub(crate) use coded_as;
pub(crate) use elements::Collect;
