//! Structs, enums and tuples. The derive only lists their fields; what is done with each is here.

mod combine;
mod members;
mod place;
mod read;
#[cfg(feature = "alloc")]
mod rows;
mod write;

use core::marker::PhantomData;

pub use combine::Combine;
use combine::Duplicating;
use members::is_bare_tag;
pub use members::{Item, Member, Record, Visit, VisitPairs, member_schema};
pub use read::{Build, Supply, VisitMut};
use read::{
    CHANGE, SNAP_AND_CHANGE, Snapping, WHOLE, read_outlined, read_whole, update, update_outlined,
};
use write::{
    Comparing, most_held_back, same_outlined, write_changes, write_observed_changes,
    write_outlined, write_whole,
};

use super::{Attributes, Decoder, Encoder, Flow, Sink, Source};
use crate::bits::Word;
use crate::codec::Blend;
use crate::diagnostic::InvalidCodec;
use crate::schema::{Field, Schema, Shape};
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter};
use crate::{Cause, Result};

/// A record up to this size is always inlined, which makes its fields' offsets constants.
pub(crate) const INLINE_BITS: u64 = 2048;

/// The derive splits a variant with more fields than this into [groups](group).
pub(crate) const MOST_FIELDS_INLINE: usize = 64;

/// The codec of a record whose fields get the attributes `Inner`. A derived type's fields have
/// their own, so a codec in `Outer`, from the field that holds it, is a mistake.
#[derive(Debug)]
pub struct Fields<Inner, Outer>(PhantomData<(Inner, Outer)>);

impl<Inner, Outer: Attributes> Fields<Inner, Outer> {
    const MISPLACED: &'static Option<InvalidCodec> = &Outer::SPEC.misplaced_codec(
        "a type with a layout of its own; annotate that type's fields, or convert it with #[pack(with = …)]",
    );
}

const fn is_small(schema: &Schema) -> bool {
    matches!(schema.max_bits, Some(bits) if bits <= INLINE_BITS)
}

/// Whether a small value is coded with no loop, and no branch but those of optional leaves.
pub(crate) const fn is_straight(schema: &Schema) -> bool {
    match schema.shape {
        Shape::Leaf(_) => true,
        Shape::Struct(mut fields) if is_small(schema) && fields.len() <= MOST_FIELDS_INLINE => {
            while let [field, rest @ ..] = fields
                && is_straight(field.schema)
            {
                fields = rest;
            }
            fields.is_empty()
        }
        Shape::Enum { variants: [_, some], optional: true, .. } => matches!(
            some.fields.shape,
            Shape::Struct([Field { schema: Schema { shape: Shape::Leaf(_), .. }, .. }])
        ),
        _ => is_bare_tag(schema),
    }
}

/// The ways to code a whole record, as numbers so that a `match` on one is resolved before any code
/// is generated.
const INLINE: u8 = 0;
const OUTLINED: u8 = 1;
const OPTIONAL_WORD: u8 = 2;

const fn route<T: Record<A>, A>(observed: bool) -> u8 {
    match T::SCHEMA.shape {
        _ if T::IS_OPTIONAL_WORD && !observed => OPTIONAL_WORD,
        // It adds next to nothing to its payload, which decides for itself.
        Shape::Enum { optional: true, .. } => INLINE,
        _ if is_small(T::SCHEMA) => INLINE,
        _ => OUTLINED,
    }
}

impl<T: Record<Inner>, Inner, Outer: Attributes> Encoder<T> for Fields<Inner, Outer> {
    const SCHEMA: &'static Schema = &T::SCHEMA.or_problem(Self::MISPLACED);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        match const { route::<T, Inner>(S::OBSERVES) } {
            INLINE => write_whole(value, sink),
            OUTLINED => write_outlined(value, sink),
            _ => T::write_word(value, sink),
        }
    }

    #[inline]
    fn same(base: &T, value: &T, depth: u32) -> bool {
        T::position(base) == T::position(value)
            && T::visit_pairs(base, value, &mut Comparing(depth)).is_ok()
    }

    #[inline]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        if T::position(base) != T::position(value) {
            return Self::encode(value, sink);
        }
        if !S::OBSERVES {
            return write_changes(base, value, Word::EMPTY, true, sink).map(drop);
        }
        write_observed_changes(base, value, sink)
    }

    #[inline]
    fn encode_if_changed<S: Sink>(
        base: &T,
        value: &T,
        mut prefix: Word,
        sink: &mut S,
    ) -> Flow<bool> {
        if T::position(base) != T::position(value) {
            prefix.write(sink);
            return Self::encode(value, sink).map(|()| true);
        }
        // Where more bits might be held back than a word has, a comparison comes first.
        let compared = prefix.count as usize + const { most_held_back(T::SCHEMA) } > 64;
        if compared {
            if same_outlined::<Self, T>(base, value, *sink.depth()) {
                return Ok(false);
            }
            core::mem::replace(&mut prefix, Word::EMPTY).write(sink);
        }
        write_changes(base, value, prefix, compared, sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        rows::write(value, row, sink)
    }
}

impl<T: Build<Inner>, Inner, Outer> Decoder<T> for Fields<Inner, Outer> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        match const { route::<T, Inner>(false) } {
            INLINE => read_whole(source),
            OUTLINED => read_outlined(source),
            _ => T::read_word(source),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        match const { route::<T, Inner>(false) } {
            INLINE => update::<T, Inner, S, WHOLE>(target, source),
            OUTLINED => update_outlined(target, source),
            _ => {
                *target = T::read_word(source)?;
                Ok(())
            }
        }
    }

    #[inline]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        update::<T, Inner, S, CHANGE>(target, source)
    }

    #[inline]
    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        update::<T, Inner, S, SNAP_AND_CHANGE>(target, source)
    }

    #[inline]
    fn snap(value: &mut T, depth: u32) {
        // Snapping never stops.
        let _ = T::visit_mut(value, &mut Snapping(depth));
    }

    #[inline]
    fn duplicate(value: &T, depth: u32) -> Result<T, Cause> {
        T::combine(value, value, &Duplicating(depth))
    }

    #[inline]
    fn interpolate(a: &T, b: &T, blend: &Blend) -> Result<T, Cause> {
        if T::position(a) == T::position(b) {
            T::combine(a, b, blend)
        } else {
            Self::duplicate(a, u32::MAX)
        }
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        rows::read(row, source)
    }
}

/// The value of a field whose attributes have a mistake. The build fails, so it is never called.
pub fn invalid_field<T>() -> T {
    unreachable!("the field's mistake stops the build")
}

/// Makes a variant in a stack frame of its own in a debug build.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn apart<R>(make: impl FnOnce() -> R) -> R {
    make()
}

/// Handles some of a long record's fields. The optimizer's time grows with the square of a
/// function's length.
#[inline(never)]
pub fn group<R>(handle: impl FnOnce() -> R) -> R {
    handle()
}
