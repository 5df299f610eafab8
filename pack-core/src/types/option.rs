//! `Option` and `Result`, which are coded as the enums that they are.

use crate::coder::{Attributes, Auto, Build, Decoder, Fields, Flow, Item, Plain, Reading, Record};
use crate::coder::{
    Encoder, Faults, Sink, Source, Stop, Visit, VisitMut, VisitPairs, member_schema,
};
use crate::schema::{Field, Schema, Shape, Tagging, Variant};
use crate::{Cause, Decode, Encode};

const fn variant(name: &'static str, tag: u64, fields: &'static Schema) -> Variant {
    Variant { name, tag, tag_bits: 1, fields }
}

const fn payload(fields: &'static [Field]) -> Schema {
    Schema { option_payload: true, ..Schema::structure(fields) }
}

const fn option(variants: &'static [Variant]) -> Schema {
    let shape = Shape::Enum { variants, tagging: Tagging::Position, optional: true };
    Schema { shape, ..Schema::enumeration(variants, Tagging::Position) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn blame_payload(option: &'static Schema, state: &mut impl Faults) -> Stop {
    if let Shape::Enum { variants: [_, some], .. } = option.shape {
        state.within(some.fields, 0);
    }
    state.within(option, 1)
}

impl<T: Encode> Encode for Option<T> {
    type Encoder<A: Attributes> = Fields<A, Plain>;
}

impl<T: Decode> Decode for Option<T> {
    type Decoder<A: Attributes> = Fields<A, Plain>;
}

impl<T: Encode, A: Attributes> Record<A> for Option<T> {
    const SCHEMA: &'static Schema = &option(&[
        variant("None", 0, &payload(&[])),
        variant("Some", 1, &payload(&[Field::new("0", member_schema::<Item<T, A>>())])),
    ]);
    const IS_OPTIONAL_WORD: bool = <Auto<A> as Encoder<T>>::FITS_WORD;

    #[inline]
    fn position(value: &Self) -> usize {
        value.is_some().into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_word<S: Sink>(value: &Self, sink: &mut S) -> Flow {
        match T::Encoder::<A>::encode_optional(value.as_ref(), sink) {
            Ok(()) => Ok(()),
            Err(Stop) => Err(blame_payload(<Self as Record<A>>::SCHEMA, sink)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
        let Some(value) = value else {
            visitor.variant(0);
            return Ok(());
        };
        visitor.variant(1);
        visitor.field::<Item<T, A>>(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
        match (base, value) {
            (Some(base), Some(value)) => visitor.field::<Item<T, A>>(base, value),
            _ => Ok(()),
        }
    }
}

impl<T: Decode, A: Attributes> Build<A> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build<S: Source>(position: usize, reading: &mut Reading<'_, S>) -> Flow<Self> {
        Ok(if position == 0 { None } else { Some(reading.field::<Auto<A>, T>()?) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_word<S: Source>(source: &mut S) -> Flow<Self> {
        match T::Decoder::<A>::decode_optional(source) {
            Err(Stop) if source.remaining_bits() > 0 => {
                Err(blame_payload(<Self as Record<A>>::SCHEMA, source))
            }
            flow => flow,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
        match value {
            Some(value) => visitor.field::<Auto<A>, T>(value),
            None => Ok(()),
        }
    }

    #[inline]
    fn rebuild(value: &Self, depth: u32) -> Result<Self, Cause> {
        value.as_ref().map(|value| Auto::<A>::duplicate(value, depth)).transpose()
    }
}

impl<T: Encode, E: Encode> Encode for Result<T, E> {
    type Encoder<A: Attributes> = Fields<A, Plain>;
}

impl<T: Decode, E: Decode> Decode for Result<T, E> {
    type Decoder<A: Attributes> = Fields<A, Plain>;
}

impl<T: Encode, E: Encode, A: Attributes> Record<A> for Result<T, E> {
    const SCHEMA: &'static Schema = &Schema::enumeration(
        &[
            variant("Ok", 0, &Schema::structure(&[Field::new("0", member_schema::<Item<T, A>>())])),
            variant(
                "Err",
                1,
                &Schema::structure(&[Field::new("0", member_schema::<Item<E, A>>())]),
            ),
        ],
        Tagging::Position,
    );

    #[inline]
    fn position(value: &Self) -> usize {
        value.is_err().into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
        visitor.variant(value.is_err().into());
        match value {
            Ok(value) => visitor.field::<Item<T, A>>(value),
            Err(error) => visitor.field::<Item<E, A>>(error),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
        match (base, value) {
            (Ok(base), Ok(value)) => visitor.field::<Item<T, A>>(base, value),
            (Err(base), Err(error)) => visitor.field::<Item<E, A>>(base, error),
            _ => Ok(()),
        }
    }
}

impl<T: Decode, E: Decode, A: Attributes> Build<A> for Result<T, E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build<S: Source>(position: usize, reading: &mut Reading<'_, S>) -> Flow<Self> {
        Ok(if position == 0 {
            Ok(reading.field::<Auto<A>, T>()?)
        } else {
            Err(reading.field::<Auto<A>, E>()?)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
        match value {
            Ok(value) => visitor.field::<Auto<A>, T>(value),
            Err(error) => visitor.field::<Auto<A>, E>(error),
        }
    }

    #[inline]
    fn rebuild(value: &Self, depth: u32) -> Result<Self, Cause> {
        Ok(match value {
            Ok(value) => Ok(Auto::<A>::duplicate(value, depth)?),
            Err(error) => Err(Auto::<A>::duplicate(error, depth)?),
        })
    }
}
