//! `Option` and `Result`, which are coded as the enums that they are.

use crate::coder::declare::{enumeration, passes_attributes_on};
use crate::coder::{Attributes, Auto, Build, Combine, Decoder, Flow, Item, Record, Supply};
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

passes_attributes_on!([T] Option<T>);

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
    fn build<R: Supply>(position: usize, reading: &mut R) -> Flow<Self> {
        if position == 0 {
            return Ok(None);
        }
        reading.variant(1);
        Ok(Some(reading.field::<Auto<A>, T>()?))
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
    fn combine<M: Combine>(a: &Self, b: &Self, maker: &M) -> Result<Self, Cause> {
        a.as_ref().zip(b.as_ref()).map(|(a, b)| maker.field::<Auto<A>, T>(a, b)).transpose()
    }
}

enumeration!([T, E] Result<T, E>, tag_bits: 1, 0 Ok(T), 1 Err(E));
