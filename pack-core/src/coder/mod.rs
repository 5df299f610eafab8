//! The traits that pair a type and its field's attributes with the code that packs it.

pub mod check;
mod choose;
mod convert;
pub(crate) mod declare;
mod delta;
mod nested;
mod probe;
mod record;
mod sink;
mod source;

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::marker::PhantomData;

pub(crate) use choose::choose;
pub use convert::{Convert, With};
pub(crate) use delta::{compare_then_write, read_change, read_delta, write_delta};
pub use nested::Nested;
#[cfg(feature = "alloc")]
pub use probe::clamped;
pub use probe::{Observer, observe, observe_delta};
pub(crate) use record::is_straight;
pub use record::{
    Build, Combine, Fields, Item, Member, Record, Supply, Visit, VisitMut, VisitPairs,
};
#[cfg(feature = "simd")]
pub(crate) use record::{INLINE_BITS, MOST_FIELDS_INLINE};
pub use record::{apart, group, invalid_field, member_schema};
pub(crate) use sink::stopped;
pub use sink::{Faults, Flow, Sink, Stop, flow};
pub use source::{Collect, Source};

use crate::Cause;
use crate::bits::Word;
use crate::codec::{Blend, MAX_AXES, Primitive, Spec};
use crate::schema::Schema;
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter};

/// A type that can be encoded and decoded. Derive it; for a foreign type, see [`Convert`].
///
/// ```
/// use pack_core::Pack;
///
/// #[derive(Pack)]
/// struct Shot {
///     #[pack(bits = 10)]
///     shooter: u16,
///     #[pack(bits = 10)]
///     victim: Option<u16>,
/// }
///
/// assert_eq!((Shot::MIN_BITS, Shot::MAX_BITS), (11, Some(21)));
/// ```
pub trait Pack: Encode + Decode {
    /// The fewest bits that a value takes. A recursive field counts as none.
    const MIN_BITS: u64 = schema_of::<Self>().min_bits;
    /// The most bits that a value takes, or `None` if there is no bound.
    const MAX_BITS: Option<u64> = schema_of::<Self>().max_bits;
}

impl<T: Decode> Pack for T {}

/// The encoding half of [`Pack`], which `str`, slices, references and types that borrow have too.
/// Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Pack`",
    note = "derive `Pack` for it, or give the field `#[pack(with = …)]`, `#[pack(serde)]` or `#[pack(skip)]`"
)]
pub trait Encode {
    // A type of its own, because a constant can't be generic over the attributes.
    #[doc(hidden)]
    type Encoder<A: Attributes>: Encoder<Self>;

    /// Set for the types of which a short array is one vector.
    #[doc(hidden)]
    const PACK_AXIS: Option<Primitive> = None;

    #[doc(hidden)]
    fn pack_axis(_: &Self) -> u64 {
        0
    }

    /// The values themselves, if they are `f32`s.
    #[doc(hidden)]
    #[inline]
    fn pack_floats<const N: usize>(_: &[Self; N]) -> &[f32]
    where
        Self: Sized,
    {
        &[]
    }
}

/// The decoding half of [`Pack`]. Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be decoded",
    note = "derive `Pack` for it; a type that borrows can only be encoded"
)]
pub trait Decode: Encode + Sized {
    #[doc(hidden)]
    type Decoder<A: Attributes>: Decoder<Self>;

    #[doc(hidden)]
    fn unpack_axis(_: u64) -> Option<Self> {
        None
    }
}

/// The schema of a type with no attributes on it.
pub const fn schema_of<T: Encode + ?Sized>() -> &'static Schema {
    <Auto<Plain> as Encoder<T>>::SCHEMA
}

/// Carries a field's attributes as a type.
pub trait Attributes {
    /// Their values.
    const SPEC: Spec = Spec::PLAIN;

    /// [`Plain`] if they say nothing about leaves, and otherwise `Self`. Fields that differ only in
    /// `max_len` then share the code of their elements.
    type OfLeaves: Attributes;
}

/// No attributes.
#[derive(Debug)]
pub enum Plain {}

impl Attributes for Plain {
    type OfLeaves = Self;
}

/// Writes a `T`. `depth` is always the number of recursive fields that may still be entered.
pub trait Encoder<T: ?Sized> {
    /// The encoding's description.
    const SCHEMA: &'static Schema;
    /// The same, but looking through this field if it is recursive.
    const TARGET: &'static Schema = Self::SCHEMA;
    /// Whether the value is a leaf of a fixed size, which lies in one window with a bit before it.
    const FITS_WORD: bool = false;

    /// Writes the value whole.
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow;

    /// Whether both can be encoded, and have the same codes.
    fn same(base: &T, value: &T, depth: u32) -> bool;

    /// Writes a value that is not the [`same`](Self::same) as `base`.
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow;

    /// Writes `prefix` and the change, unless the value is the same as `base`, and tells which. A
    /// codec replaces this if it can find out as it goes, and so quantize each side once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_if_changed<S: Sink>(base: &T, value: &T, prefix: Word, sink: &mut S) -> Flow<bool> {
        compare_then_write::<Self, T, S>(base, value, prefix, sink)
    }

    /// The values themselves, if each is a byte that is written as it is.
    #[inline]
    fn as_bytes(_: &[T]) -> Option<&[u8]>
    where
        T: Sized,
    {
        None
    }

    /// Writes an `Option` of the value, if [`FITS_WORD`](Self::FITS_WORD), with no branch on it.
    fn encode_optional<S: Sink>(_: Option<&T>, _: &mut S) -> Flow {
        Err(Stop)
    }

    /// Adds the value to a row of the bulk format. It need not record an error. `sink` takes what
    /// has no columns, which by default is all.
    #[cfg(feature = "alloc")]
    fn encode_row<S: Sink>(value: &T, _: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        Self::encode(value, sink)
    }
}

/// Reads a `T`.
pub trait Decoder<T> {
    /// Reads a whole value.
    fn decode<S: Source>(source: &mut S) -> Flow<T>;

    /// Reads a whole value, reusing the storage and the skipped fields of `target`.
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow;

    /// Reads a change to `target`, which is snapped.
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow;

    /// Snaps `target` and reads a change to it. A codec replaces this if it can leave out the snap
    /// of what the change overwrites.
    #[inline]
    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        Self::snap(target, *source.depth());
        Self::apply_change(target, source)
    }

    /// As [`Encoder::as_bytes`].
    #[inline]
    fn as_bytes_mut(_: &mut [T]) -> Option<&mut [u8]> {
        None
    }

    /// Reads what [`Encoder::encode_optional`] wrote. It takes no bits unless it succeeds.
    fn decode_optional<S: Source>(_: &mut S) -> Flow<Option<T>> {
        Err(Stop)
    }

    /// Moves each leaf that can be encoded to the value of its code.
    fn snap(value: &mut T, depth: u32);

    /// Copies all but the skipped fields, so that no type needs `Clone`.
    fn duplicate(value: &T, depth: u32) -> Result<T, Cause>;

    /// The value between two. By default it is the first.
    #[inline]
    fn interpolate(a: &T, _: &T, _: &Blend) -> Result<T, Cause> {
        Self::duplicate(a, u32::MAX)
    }

    /// The components of a leaf of floats.
    #[inline]
    fn floats(_: &T) -> [f64; MAX_AXES] {
        [0.0; MAX_AXES]
    }

    /// As [`interpolate`](Self::interpolate). An array goes straight to the heap.
    #[cfg(feature = "alloc")]
    fn interpolate_boxed(a: &T, b: &T, blend: &Blend) -> Result<Box<T>, Cause> {
        Self::interpolate(a, b, blend).map(Box::new)
    }

    /// As [`decode`](Self::decode). An array goes straight to the heap.
    #[cfg(feature = "alloc")]
    fn decode_boxed<S: Source>(source: &mut S) -> Flow<Box<T>> {
        Self::decode(source).map(Box::new)
    }

    /// As [`duplicate`](Self::duplicate). An array goes straight to the heap.
    #[cfg(feature = "alloc")]
    fn duplicate_boxed(value: &T, depth: u32) -> Result<Box<T>, Cause> {
        Self::duplicate(value, depth).map(Box::new)
    }

    /// Reads what [`Encoder::encode_row`] wrote.
    #[cfg(feature = "alloc")]
    fn decode_row<S: Source>(_: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        Self::decode(source)
    }

    /// As [`decode_row`](Self::decode_row). An array goes straight to the heap.
    #[cfg(feature = "alloc")]
    fn decode_row_boxed<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<Box<T>> {
        Self::decode_row(row, source).map(Box::new)
    }
}

/// Whichever codec a type has under the attributes `A`.
#[derive(Debug)]
pub struct Auto<A>(PhantomData<A>);

impl<T: Decode, A: Attributes> Decoder<T> for Auto<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        T::Decoder::<A>::decode(source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        T::Decoder::<A>::decode_into(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        T::Decoder::<A>::apply_change(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        if const { <Self as Encoder<T>>::SCHEMA.lossy } {
            T::Decoder::<A>::snap_and_apply(target, source)
        } else {
            T::Decoder::<A>::apply_change(target, source)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<S: Source>(source: &mut S) -> Flow<Option<T>> {
        T::Decoder::<A>::decode_optional(source)
    }

    #[inline]
    fn snap(value: &mut T, depth: u32) {
        if const { <Self as Encoder<T>>::SCHEMA.lossy } {
            T::Decoder::<A>::snap(value, depth);
        }
    }

    #[inline]
    fn duplicate(value: &T, depth: u32) -> Result<T, Cause> {
        T::Decoder::<A>::duplicate(value, depth)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interpolate(a: &T, b: &T, blend: &Blend) -> Result<T, Cause> {
        T::Decoder::<A>::interpolate(a, b, blend)
    }

    #[inline]
    fn floats(value: &T) -> [f64; MAX_AXES] {
        T::Decoder::<A>::floats(value)
    }

    #[cfg(feature = "alloc")]
    fn interpolate_boxed(a: &T, b: &T, blend: &Blend) -> Result<Box<T>, Cause> {
        T::Decoder::<A>::interpolate_boxed(a, b, blend)
    }

    #[cfg(feature = "alloc")]
    fn decode_boxed<S: Source>(source: &mut S) -> Flow<Box<T>> {
        T::Decoder::<A>::decode_boxed(source)
    }

    #[cfg(feature = "alloc")]
    fn duplicate_boxed(value: &T, depth: u32) -> Result<Box<T>, Cause> {
        T::Decoder::<A>::duplicate_boxed(value, depth)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        T::Decoder::<A>::decode_row(row, source)
    }

    #[cfg(feature = "alloc")]
    fn decode_row_boxed<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<Box<T>> {
        T::Decoder::<A>::decode_row_boxed(row, source)
    }
}

impl<T: Encode + ?Sized, A: Attributes> Encoder<T> for Auto<A> {
    const SCHEMA: &'static Schema = T::Encoder::<A>::SCHEMA;
    const FITS_WORD: bool = T::Encoder::<A>::FITS_WORD;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        T::Encoder::<A>::encode(value, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(base: &T, value: &T, depth: u32) -> bool {
        T::Encoder::<A>::same(base, value, depth)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        T::Encoder::<A>::encode_change(base, value, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_if_changed<S: Sink>(base: &T, value: &T, prefix: Word, sink: &mut S) -> Flow<bool> {
        T::Encoder::<A>::encode_if_changed(base, value, prefix, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_optional<S: Sink>(value: Option<&T>, sink: &mut S) -> Flow {
        T::Encoder::<A>::encode_optional(value, sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        T::Encoder::<A>::encode_row(value, row, sink)
    }
}
