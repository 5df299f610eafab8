//! How a record lists its fields.

use core::marker::PhantomData;

use crate::Encode;
use crate::coder::{Attributes, Auto, Encoder, Flow, Sink, Stop};
use crate::schema::{Schema, Shape};

/// One field, with its codec.
#[allow(missing_docs)]
pub trait Member {
    type Value;
    type Codec: Encoder<Self::Value>;
}

/// A field of a standard type, which takes the attributes of the field that holds that type.
#[derive(Debug)]
pub struct Item<T, A>(PhantomData<(T, A)>);

impl<T: Encode, A: Attributes> Member for Item<T, A> {
    type Value = T;
    type Codec = Auto<A>;
}

/// The schema of a field.
pub const fn member_schema<F: Member>() -> &'static Schema {
    F::Codec::SCHEMA
}

/// A type made of fields, under the attributes `A`.
pub trait Record<A> {
    /// A struct's or an enum's.
    const SCHEMA: &'static Schema;
    /// Whether it is an `Option` of what [fits a word](Encoder::FITS_WORD).
    const IS_OPTIONAL_WORD: bool = false;

    /// The position of the value's variant.
    #[inline]
    fn position(_: &Self) -> usize {
        0
    }

    /// Writes the value whole, if it is an `Option` that
    /// [`IS_OPTIONAL_WORD`](Self::IS_OPTIONAL_WORD).
    fn write_word<S: Sink>(_: &Self, _: &mut S) -> Flow {
        Err(Stop)
    }

    /// Shows the variant, if it is an enum, and then each field.
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow;

    /// Shows each field of two values of one variant.
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow;
}

#[allow(missing_docs)]
pub trait Visit {
    fn variant(&mut self, position: usize);
    fn field<F: Member>(&mut self, value: &F::Value) -> Flow;
}

#[allow(missing_docs)]
pub trait VisitPairs {
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow;
}

/// Whether it is an enum whose variants have nothing on the wire but their tags.
pub(super) const fn is_bare_tag(schema: &Schema) -> bool {
    let Shape::Enum { variants, .. } = schema.shape else { return false };
    let mut i = 0;
    while i < variants.len() && matches!(variants[i].fields.shape, Shape::Struct([])) {
        i += 1;
    }
    i == variants.len()
}
