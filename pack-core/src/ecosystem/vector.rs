//! Vector types, coded as their arrays.

/// Converts between a vector type and the array of its components.
pub enum Components {}

/// Gives a type the attributes, the bytes and the fingerprint of an array.
macro_rules! vector {
    ([$($generics:tt)*] $type:ty as $array:ty, |$value:ident| $pack:expr, $unpack:expr) => {
        impl<$($generics)*> $crate::Convert<$type> for $crate::ecosystem::vector::Components {
            type Packed = $array;
            const TRANSPARENT: bool = true;

            #[inline(always)]
            fn pack($value: &$type) -> $crate::Result<$array> {
                Ok($pack)
            }

            #[inline(always)]
            fn unpack($value: $array) -> $crate::Result<$type> {
                Ok($unpack)
            }
        }

        $crate::types::coded_as!([$($generics)*] $type => $crate::ecosystem::vector::Components);
    };
}

pub(super) use vector;
