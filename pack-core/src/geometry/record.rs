//! What the derive would write for this module's few structs, since it is an optional feature.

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
        const _: () = {
            use $crate::coder::{Auto, Build, Decoder, Flow, Item, Plain, Reading, Record, Source};
            use $crate::coder::{Visit, VisitMut, VisitPairs, member_schema};
            use $crate::schema::{Field, Schema};

            $crate::geometry::record::coded_by_fields!([$($generics)*] $type);

            impl<$($generics)*> Record<Plain> for $type {
                const SCHEMA: &'static Schema = &Schema::structure(&[
                    $(Field::new(stringify!($field), member_schema::<Item<$value, $attributes>>())),*
                ])
                .derived(core::any::type_name::<Self>, false);

                #[inline]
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

            impl<$($generics)*> Build<Plain> for $type {
                #[inline]
                fn build<S: Source>(_: usize, reading: &mut Reading<'_, S>) -> Flow<Self> {
                    Ok(Self { $($field: reading.field::<Auto<$attributes>, _>()?),* })
                }

                #[inline]
                fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
                    $(visitor.field::<Auto<$attributes>, _>(&mut value.$field)?;)*
                    Ok(())
                }

                #[inline]
                fn rebuild(value: &Self, depth: u32) -> Result<Self, $crate::Cause> {
                    Ok(Self { $($field: Auto::<$attributes>::duplicate(&value.$field, depth)?),* })
                }
            }
        };
    };
}

pub(super) use {coded_by_fields, record};
