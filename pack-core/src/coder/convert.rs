//! A user's own codec.

use core::marker::PhantomData;

use super::{Attributes, Auto, Decoder, Encoder, Flow, Sink, Source, read_change};
use crate::bits::Word;
use crate::codec::{Blend, MAX_AXES, UnitVector};
use crate::schema::{Schema, Shape};
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter};
use crate::{Cause, Pack, Result};

/// Converts any type, a foreign one too, to and from a [`Pack`] type, for `#[pack(with = …)]`.
///
/// The field's other attributes apply to the packed form. `Option<C>` and `Vec<C>` convert an
/// `Option` and a `Vec` of what `C` converts. Snapping and deltas are exact as long as packing an
/// unpacked value gives the same packed value again.
///
/// ```
/// use std::cmp::Ordering;
/// use pack_core::{Convert, Pack, Result};
///
/// struct Sign;
///
/// impl Convert<Ordering> for Sign {
///     type Packed = i8;
///
///     fn pack(order: &Ordering) -> Result<i8> {
///         Ok(*order as i8)
///     }
///
///     fn unpack(sign: i8) -> Result<Ordering> {
///         Ok(sign.cmp(&0))
///     }
/// }
///
/// #[derive(Pack)]
/// #[pack(max_bits = 3)]
/// struct Outcome(#[pack(with = Option<Sign>, range = -1..=1)] Option<Ordering>);
/// ```
pub trait Convert<T> {
    /// What goes on the wire.
    type Packed: Pack;

    /// Converting is exact, and the packed form is only a view of the value.
    #[doc(hidden)]
    const TRANSPARENT: bool = false;

    /// What the packed form stands for, if it is a vector of unit length.
    #[doc(hidden)]
    const UNIT: Option<UnitVector> = None;

    /// The value between two, if their packed forms don't tell it.
    #[doc(hidden)]
    #[inline]
    fn between(_a: &T, _b: &T, _t: f64) -> Option<T> {
        None
    }

    /// The heap that unpacking takes, which counts against the decoder's limit.
    #[doc(hidden)]
    #[inline]
    fn unpacked_bytes(_packed: &Self::Packed) -> u64 {
        0
    }

    /// Converts a value for encoding.
    ///
    /// # Errors
    /// Any, such as [`Error::custom`](crate::Error::custom); the field's path is added to it.
    fn pack(value: &T) -> Result<Self::Packed>;

    /// Converts a decoded value back. It may come from untrusted bytes, so this must not panic.
    ///
    /// # Errors
    /// As for [`pack`](Self::pack).
    fn unpack(packed: Self::Packed) -> Result<T>;
}

impl<T, C: Convert<T>> Convert<Option<T>> for Option<C> {
    type Packed = Option<C::Packed>;

    fn pack(value: &Option<T>) -> Result<Self::Packed> {
        value.as_ref().map(C::pack).transpose()
    }

    fn unpacked_bytes(packed: &Self::Packed) -> u64 {
        packed.as_ref().map_or(0, C::unpacked_bytes)
    }

    fn unpack(packed: Self::Packed) -> Result<Option<T>> {
        packed.map(C::unpack).transpose()
    }
}

#[cfg(feature = "alloc")]
impl<T, C: Convert<T>> Convert<alloc::vec::Vec<T>> for alloc::vec::Vec<C> {
    type Packed = alloc::vec::Vec<C::Packed>;

    fn pack(values: &alloc::vec::Vec<T>) -> Result<Self::Packed> {
        values.iter().map(C::pack).collect()
    }

    fn unpacked_bytes(packed: &Self::Packed) -> u64 {
        let each = |packed| C::unpacked_bytes(packed).saturating_add(size_of::<T>() as u64);
        packed.iter().map(each).fold(0, u64::saturating_add)
    }

    fn unpack(packed: Self::Packed) -> Result<alloc::vec::Vec<T>> {
        packed.into_iter().map(C::unpack).collect()
    }
}

/// The codec that converts by `C`, and codes the packed form under the attributes `A`.
#[derive(Debug)]
pub struct With<C, A>(PhantomData<(C, A)>);

#[cfg_attr(not(debug_assertions), inline(always))]
fn cause<T>(result: Result<T>) -> Result<T, Cause> {
    result.map_err(|error| error.cause())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unpack<C: Convert<T>, T>(packed: C::Packed, source: &mut impl Source) -> Flow<T> {
    source.admit(C::unpacked_bytes(&packed), 1, 0)?;
    source.check(cause(C::unpack(packed)))
}

impl<T, C: Convert<T>, A: Attributes> Encoder<T> for With<C, A> {
    const SCHEMA: &'static Schema = &{
        let packed = *<Auto<A> as Encoder<C::Packed>>::SCHEMA;
        let is_unit = C::UNIT.is_some() && matches!(packed.shape, Shape::Leaf(_));
        let unit = if is_unit { C::UNIT } else { packed.unit };
        Schema { lossy: packed.lossy || !C::TRANSPARENT, unit, ..packed }
    };
    const FITS_WORD: bool = C::TRANSPARENT && <Auto<A> as Encoder<C::Packed>>::FITS_WORD;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        Auto::<A>::encode(&sink.check(cause(C::pack(value)))?, sink)
    }

    #[inline]
    fn same(base: &T, value: &T, depth: u32) -> bool {
        matches!((C::pack(base), C::pack(value)), (Ok(base), Ok(value)) if Auto::<A>::same(&base, &value, depth))
    }

    #[inline]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        let value = sink.check(cause(C::pack(value)))?;
        // A baseline that can't be packed can't be copied by the receiver either.
        let base = sink.check(cause(C::pack(base)))?;
        Auto::<A>::encode_change(&base, &value, sink)
    }

    #[inline]
    fn encode_if_changed<S: Sink>(base: &T, value: &T, prefix: Word, sink: &mut S) -> Flow<bool> {
        let value = sink.check(cause(C::pack(value)))?;
        let base = sink.check(cause(C::pack(base)))?;
        Auto::<A>::encode_if_changed(&base, &value, prefix, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_optional<S: Sink>(value: Option<&T>, sink: &mut S) -> Flow {
        let packed = sink.check(cause(value.map(C::pack).transpose()))?;
        Auto::<A>::encode_optional(packed.as_ref(), sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        Auto::<A>::encode_row(&sink.check(cause(C::pack(value)))?, row, sink)
    }
}

/// Reads a change to the packed form, and snaps that too if `SNAP`.
#[inline]
fn apply<C: Convert<T>, A: Attributes, T, S: Source, const SNAP: bool>(
    target: &mut T,
    source: &mut S,
) -> Flow {
    let mut packed = source.check(cause(C::pack(target)))?;
    read_change::<Auto<A>, _, S, SNAP>(&mut packed, source)?;
    *target = unpack::<C, T>(packed, source)?;
    Ok(())
}

impl<T, C: Convert<T>, A: Attributes> Decoder<T> for With<C, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        unpack::<C, T>(Auto::<A>::decode(source)?, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        *target = Self::decode(source)?;
        Ok(())
    }

    #[inline]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        apply::<C, A, T, S, false>(target, source)
    }

    #[inline]
    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        if C::TRANSPARENT {
            return apply::<C, A, T, S, true>(target, source);
        }
        Self::snap(target, *source.depth());
        Self::apply_change(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<S: Source>(source: &mut S) -> Flow<Option<T>> {
        let packed = Auto::<A>::decode_optional(source)?;
        source.check(cause(packed.map(C::unpack).transpose()))
    }

    #[inline]
    fn snap(value: &mut T, depth: u32) {
        let Ok(mut packed) = C::pack(value) else { return };
        Auto::<A>::snap(&mut packed, depth);
        if let Ok(snapped) = C::unpack(packed) {
            *value = snapped;
        }
    }

    #[inline]
    fn duplicate(value: &T, _: u32) -> Result<T, Cause> {
        cause(C::pack(value).and_then(C::unpack))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interpolate(a: &T, b: &T, blend: &Blend) -> Result<T, Cause> {
        if let Some(between) = C::between(a, b, blend.t) {
            return Ok(between);
        }
        let (Ok(from), Ok(to)) = (C::pack(a), C::pack(b)) else { return Self::duplicate(a, 0) };
        let blend =
            Blend { unit: const { <Self as Encoder<T>>::SCHEMA.unit }.or(blend.unit), ..*blend };
        // A converter may refuse what lies between two good values.
        C::unpack(Auto::<A>::interpolate(&from, &to, &blend)?).or_else(|_| cause(C::unpack(from)))
    }

    #[inline]
    fn floats(value: &T) -> [f64; MAX_AXES] {
        C::pack(value).map_or([0.0; MAX_AXES], |packed| Auto::<A>::floats(&packed))
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        unpack::<C, T>(Auto::<A>::decode_row(row, source)?, source)
    }
}
