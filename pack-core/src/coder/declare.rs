//! What the derive would write, for this crate's own types and the standard ones. The derive is an
//! optional feature, and can't be put on a foreign type.

use crate::codec::{IntegerSpec, Spec};
use crate::coder::Attributes;

/// `#[pack(bits = BITS)]`.
pub enum Width<const BITS: u32> {}

impl<const BITS: u32> Attributes for Width<BITS> {
    type OfLeaves = Self;
    const SPEC: Spec = Spec { integer: IntegerSpec::Bits(BITS as i128), ..Spec::PLAIN };
}

/// Gives a [`Record`](crate::coder::Record) the codec of a derived type.
macro_rules! coded_by_fields {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $crate::Encode for $type {
            type Encoder<A: $crate::coder::Attributes> =
                $crate::coder::Fields<$crate::coder::Plain, A>;
        }

        impl<$($generics)*> $crate::Decode for $type {
            type Decoder<A: $crate::coder::Attributes> =
                $crate::coder::Fields<$crate::coder::Plain, A>;
        }
    };
}

/// Makes a struct `Pack`, given each field's type and attributes.
macro_rules! record {
    ([$($generics:tt)*] $type:ty { $($field:ident: $value:ty as $attributes:ty),* }) => {
        $crate::coder::declare::coded_by_fields!([$($generics)*] $type);
        $crate::coder::declare::record!(@fields [$($generics)*] [$($generics)*] $crate::coder::Plain,
            $type { $($field = stringify!($field), $value, $attributes;)* }
            .derived($crate::schema::Identity::of::<Self>, false));
    };
    // All fields are `T`s, and take the attributes of the field that holds the struct.
    (of T: $type:ty { $($field:ident as $name:literal),* }) => {
        $crate::coder::declare::passes_attributes_on!([T] $type);
        $crate::coder::declare::record!(@fields
            [T: $crate::Encode, A: $crate::coder::Attributes]
            [T: $crate::Decode, A: $crate::coder::Attributes] A,
            $type { $($field = $name, T, A;)* });
    };
    (
        @fields [$($encode:tt)*] [$($decode:tt)*] $outer:ty,
        $type:ty { $($field:ident = $name:expr, $value:ty, $attributes:ty;)* } $($finish:tt)*
    ) => {
        const _: () = {
            use $crate::coder::{Auto, Build, Combine, Flow, Item, Supply, Record};
            use $crate::coder::{Visit, VisitMut, VisitPairs, member_schema};
            use $crate::schema::{Field, Schema};

            impl<$($encode)*> Record<$outer> for $type {
                const SCHEMA: &'static Schema = &Schema::structure(&[
                    $(Field::new($name, member_schema::<Item<$value, $attributes>>())),*
                ])$($finish)*;

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
                    $(visitor.field::<Item<$value, $attributes>>(&value.$field)?;)*
                    Ok(())
                }

                #[inline]
                fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
                    $(visitor.field::<Item<$value, $attributes>>(&base.$field, &value.$field)?;)*
                    Ok(())
                }
            }

            impl<$($decode)*> Build<$outer> for $type {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn build<R: Supply>(_: usize, reading: &mut R) -> Flow<Self> {
                    Ok(Self { $($field: reading.field::<Auto<$attributes>, _>()?),* })
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
                    $(visitor.field::<Auto<$attributes>, _>(&mut value.$field)?;)*
                    Ok(())
                }

                #[inline]
                fn combine<M: Combine>(a: &Self, b: &Self, maker: &M) -> Result<Self, $crate::Cause> {
                    Ok(Self { $($field: maker.field::<Auto<$attributes>, _>(&a.$field, &b.$field)?),* })
                }
            }
        };
    };
}

/// Gives a [`Record`](crate::coder::Record) the codec of a tuple, whose fields take its attributes.
macro_rules! passes_attributes_on {
    ([$($param:ident),*] $type:ty) => {
        impl<$($param: $crate::Encode),*> $crate::Encode for $type {
            type Encoder<A: $crate::coder::Attributes> =
                $crate::coder::Fields<A, $crate::coder::Plain>;
        }

        impl<$($param: $crate::Decode),*> $crate::Decode for $type {
            type Decoder<A: $crate::coder::Attributes> =
                $crate::coder::Fields<A, $crate::coder::Plain>;
        }
    };
}

/// Makes an enum `Pack`, given the position and the one field of each variant, and perhaps a last
/// variant with none. The fields take the attributes of the field that holds the enum.
macro_rules! enumeration {
    (
        [$($param:ident),*] $type:ty, tag_bits: $tag_bits:literal,
        $($position:literal $variant:ident($value:ty)),* $(; $last:literal $bare:ident)?
    ) => {
        $crate::coder::declare::passes_attributes_on!([$($param),*] $type);

        const _: () = {
            use $crate::coder::{Attributes, Auto, Build, Combine, Flow, Item, Supply, Record};
            use $crate::coder::{Stop, Visit, VisitMut, VisitPairs, member_schema};
            use $crate::schema::{Field, Schema, Tagging, Variant};

            impl<$($param: $crate::Encode,)* A: Attributes> Record<A> for $type {
                const SCHEMA: &'static Schema = &Schema::enumeration(
                    &[
                        $(Variant {
                            name: stringify!($variant),
                            tag: $position,
                            tag_bits: $tag_bits,
                            fields: &Schema::structure(&[Field::new("0", member_schema::<Item<$value, A>>())]),
                        },)*
                        $(Variant { name: stringify!($bare), tag: $last, tag_bits: $tag_bits, fields: &Schema::UNIT },)?
                    ],
                    Tagging::Position,
                );

                #[inline]
                fn position(value: &Self) -> usize {
                    match value {
                        $(Self::$variant(_) => $position,)*
                        $(Self::$bare => $last,)?
                    }
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
                    visitor.variant(<Self as Record<A>>::position(value));
                    match value {
                        $(Self::$variant(value) => visitor.field::<Item<$value, A>>(value),)*
                        $(Self::$bare => Ok(()),)?
                    }
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
                    match (base, value) {
                        $((Self::$variant(base), Self::$variant(value)) => visitor.field::<Item<$value, A>>(base, value),)*
                        _ => Ok(()),
                    }
                }
            }

            impl<$($param: $crate::Decode,)* A: Attributes> Build<A> for $type {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn build<R: Supply>(position: usize, reading: &mut R) -> Flow<Self> {
                    match position {
                        $($position => Ok(Self::$variant(reading.field::<Auto<A>, $value>()?)),)*
                        $($last => Ok(Self::$bare),)?
                        // The position was checked as its tag was read.
                        _ => Err(Stop),
                    }
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
                    match value {
                        $(Self::$variant(value) => visitor.field::<Auto<A>, $value>(value),)*
                        $(Self::$bare => Ok(()),)?
                    }
                }

                #[inline]
                fn combine<M: Combine>(a: &Self, b: &Self, maker: &M) -> Result<Self, $crate::Cause> {
                    match (a, b) {
                        $((Self::$variant(a), Self::$variant(b)) => maker.field::<Auto<A>, $value>(a, b).map(Self::$variant),)*
                        $((Self::$bare, Self::$bare) => Ok(Self::$bare),)?
                        _ => Err($crate::Cause::InvalidCode),
                    }
                }
            }
        };
    };
}

pub(crate) use {coded_by_fields, enumeration, passes_attributes_on, record};
