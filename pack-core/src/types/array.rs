//! Arrays: one vector if they hold up to four primitives, and a run of elements otherwise.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};
use core::marker::PhantomData;

use super::elements::Run;
use super::leaf::{FromRaw, LeafValue, Single};
#[cfg(feature = "alloc")]
use super::rows;
use crate::bits::Word;
use crate::codec::{Blend, MAX_AXES, Primitive, Raw};
use crate::coder::{
    Attributes, Auto, Collect, Decoder, Encoder, Flow, Sink, Source, choose, compare_then_write,
};
use crate::schema::Schema;
#[cfg(feature = "alloc")]
use crate::tables::{Placement, RowReader, RowWriter};
use crate::{Cause, Decode, Encode};

impl<T: Encode, const N: usize> Encode for [T; N] {
    type Encoder<A: Attributes> = Array<A>;
}

impl<T: Decode, const N: usize> Decode for [T; N] {
    type Decoder<A: Attributes> = Array<A>;
}

const fn is_vector<T: Encode>(len: usize) -> bool {
    T::PACK_AXIS.is_some() && len >= 1 && len <= MAX_AXES
}

// Used only if the array `is_vector`, but its constants are evaluated whether it is or not.
impl<T: Encode, const N: usize> LeafValue for [T; N] {
    const PRIMITIVE: Primitive = match T::PACK_AXIS {
        Some(primitive) => primitive,
        None => Primitive::Bool,
    };
    const LEN: Option<usize> = if is_vector::<T>(N) { Some(N) } else { None };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_raw(&self) -> Raw {
        let axis = |i: usize| self.get(i).map_or(0, T::pack_axis);
        [axis(0), axis(1), axis(2), axis(3)]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_floats(&self) -> [f32; MAX_AXES] {
        match *T::pack_floats(self) {
            [x, y] => [x, y, 0.0, 0.0],
            [x, y, z] => [x, y, z, 0.0],
            ref floats => floats.first_chunk().copied().unwrap_or_default(),
        }
    }
}

impl<T: Decode, const N: usize> FromRaw for [T; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_raw(raw: Raw) -> Option<Self> {
        unwrap_all(core::array::from_fn(|i| T::unpack_axis(raw[i % MAX_AXES])))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unwrap_all<T, const N: usize>(mut slots: [Option<T>; N]) -> Option<[T; N]> {
    let full = slots.iter().all(Option::is_some);
    full.then(|| core::array::from_fn(|i| slots[i].take().expect("every slot was just checked")))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_elements<T: Encode, const N: usize, A: Attributes, S: Sink>(
    value: &[T; N],
    sink: &mut S,
) -> Flow {
    run::<T, N, A>().encode::<T::Encoder<A>, T, S>(value, sink)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_elements<T: Decode, const N: usize, A: Attributes, S: Source>(
    source: &mut S,
) -> Flow<[T; N]> {
    if const { T::PACK_AXIS.is_some() } {
        // Filling in place spares a large array two more copies on the stack.
        let mut values =
            core::array::from_fn(|_| T::unpack_axis(1).expect("1 suits every primitive"));
        Array::<A>::decode_into(&mut values, source)?;
        return Ok(values);
    }
    let mut slots = Slots { slots: [const { None }; N], len: 0 };
    run::<T, N, A>().decode::<T::Encoder<A>, T::Decoder<A>, T, S>(N, &mut slots, source)?;
    unwrap_all(slots.slots).ok_or_else(|| source.fail(Cause::Truncated))
}

#[cfg(feature = "alloc")]
const fn placement<T: Encode, const N: usize, A: Attributes>() -> Placement {
    Placement::of_elements(N, <Auto<A> as Encoder<T>>::SCHEMA)
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_array_row<T: Decode, const N: usize, A: Attributes, S: Source>(
    row: &mut RowReader<'_>,
    source: &mut S,
) -> Flow<[T; N]> {
    let mut slots = Slots { slots: [const { None }; N], len: 0 };
    read_row_elements::<T, N, A, S>(&mut slots, row, source)?;
    unwrap_all(slots.slots).ok_or_else(|| source.fail(Cause::Truncated))
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_row_elements<T: Decode, const N: usize, A: Attributes, S: Source>(
    out: &mut impl Collect<T>,
    row: &mut RowReader<'_>,
    source: &mut S,
) -> Flow {
    let run = run::<T, N, A>();
    match const { placement::<T, N, A>() } {
        Placement::String => match source.check(row.bytes())? {
            bytes if bytes.len() == N => rows::from_message(bytes, source, |input| {
                run.decode::<T::Encoder<A>, T::Decoder<A>, T, _>(N, out, input)
            }),
            _ => Err(source.fail(Cause::InvalidCode)),
        },
        Placement::Row => {
            for index in 0..N {
                out.push(
                    Auto::<A>::decode_row(row, source)
                        .map_err(|_| source.within(run.parent, index))?,
                );
            }
            Ok(())
        }
        Placement::Table => {
            rows::read::<T::Encoder<A>, T::Decoder<A>, T, S>(run, N, row.table(), out, source)
        }
    }
}

pub struct Array<A>(PhantomData<A>);

impl<T: Encode, const N: usize, A: Attributes> Encoder<[T; N]> for Array<A> {
    const SCHEMA: &'static Schema = &if is_vector::<T>(N) {
        *<Single<A> as Encoder<[T; N]>>::SCHEMA
    } else {
        Schema::array(N, <Auto<A> as Encoder<T>>::SCHEMA)
    };
    const FITS_WORD: bool = is_vector::<T>(N) && <Single<A> as Encoder<[T; N]>>::FITS_WORD;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &[T; N], sink: &mut S) -> Flow {
        choose!(is_vector::<T>(N), Single::<A>::encode, write_elements::<T, N, A, S>)(value, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(base: &[T; N], value: &[T; N], depth: u32) -> bool {
        if const { is_vector::<T>(N) } {
            return Single::<A>::same(base, value, depth);
        }
        base.iter().zip(value).all(|(base, value)| Auto::<A>::same(base, value, depth))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_change<S: Sink>(base: &[T; N], value: &[T; N], sink: &mut S) -> Flow {
        if const { is_vector::<T>(N) } {
            return Single::<A>::encode_change(base, value, sink);
        }
        run::<T, N, A>().encode_changes::<Auto<A>, T, S>(base.iter().zip(value), sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_if_changed<S: Sink>(
        base: &[T; N],
        value: &[T; N],
        prefix: Word,
        sink: &mut S,
    ) -> Flow<bool> {
        if const { is_vector::<T>(N) } {
            return Single::<A>::encode_if_changed(base, value, prefix, sink);
        }
        compare_then_write::<Self, _, S>(base, value, prefix, sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_optional<S: Sink>(value: Option<&[T; N]>, sink: &mut S) -> Flow {
        Single::<A>::encode_optional(value, sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &[T; N], row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        if const { is_vector::<T>(N) } {
            return Single::<A>::encode_row(value, row, sink);
        }
        match const { placement::<T, N, A>() } {
            Placement::String => rows::write_bytes::<T::Encoder<A>, T>([value, &[]], row),
            Placement::Row => {
                for element in value {
                    Auto::<A>::encode_row(element, row, sink)?;
                }
                Ok(())
            }
            Placement::Table => rows::write::<T::Encoder<A>, T, S>(value, row.table(), sink),
        }
    }
}

impl<T: Decode, const N: usize, A: Attributes> Decoder<[T; N]> for Array<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<[T; N]> {
        choose!(is_vector::<T>(N), Single::<A>::decode, read_elements::<T, N, A, S>)(source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut [T; N], source: &mut S) -> Flow {
        if const { is_vector::<T>(N) } {
            return Single::<A>::decode_into(target, source);
        }
        run::<T, N, A>().decode_into::<T::Encoder<A>, T::Decoder<A>, T, S>(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_change<S: Source>(target: &mut [T; N], source: &mut S) -> Flow {
        if const { is_vector::<T>(N) } {
            return Single::<A>::apply_change(target, source);
        }
        run::<T, N, A>().apply_changes::<Auto<A>, T, S, false>(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn snap_and_apply<S: Source>(target: &mut [T; N], source: &mut S) -> Flow {
        if const { is_vector::<T>(N) } {
            return Single::<A>::snap_and_apply(target, source);
        }
        run::<T, N, A>().apply_changes::<Auto<A>, T, S, true>(target, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<S: Source>(source: &mut S) -> Flow<Option<[T; N]>> {
        Single::<A>::decode_optional(source)
    }

    #[inline]
    fn snap(value: &mut [T; N], depth: u32) {
        if const { is_vector::<T>(N) } {
            return Single::<A>::snap(value, depth);
        }
        value.iter_mut().for_each(|element| Auto::<A>::snap(element, depth));
    }

    #[inline]
    fn duplicate(value: &[T; N], depth: u32) -> Result<[T; N], Cause> {
        if const { T::PACK_AXIS.is_some() } {
            let copy = |i| {
                T::unpack_axis(T::pack_axis(&value[i])).expect("a primitive has its own raw word")
            };
            return Ok(core::array::from_fn(copy));
        }
        let mut slots = [const { None }; N];
        for (slot, element) in slots.iter_mut().zip(value) {
            *slot = Some(Auto::<A>::duplicate(element, depth)?);
        }
        unwrap_all(slots).ok_or(Cause::InvalidCode)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interpolate(a: &[T; N], b: &[T; N], blend: &Blend) -> Result<[T; N], Cause> {
        if const { is_vector::<T>(N) } {
            return Single::<A>::interpolate(a, b, blend);
        }
        let mut slots = [const { None }; N];
        for (slot, (a, b)) in slots.iter_mut().zip(a.iter().zip(b)) {
            *slot = Some(Auto::<A>::interpolate(a, b, blend)?);
        }
        unwrap_all(slots).ok_or(Cause::InvalidCode)
    }

    #[inline]
    fn floats(value: &[T; N]) -> [f64; MAX_AXES] {
        Single::<A>::floats(value)
    }

    #[cfg(feature = "alloc")]
    fn interpolate_boxed(a: &[T; N], b: &[T; N], blend: &Blend) -> Result<Box<[T; N]>, Cause> {
        if const { is_vector::<T>(N) } {
            return Single::<A>::interpolate_boxed(a, b, blend);
        }
        let values = super::sequence::interpolate::<[T], Vec<T>, A>(a, b, blend)?;
        values.try_into().map_err(|_| Cause::InvalidCode)
    }

    #[cfg(feature = "alloc")]
    fn decode_boxed<S: Source>(source: &mut S) -> Flow<Box<[T; N]>> {
        if const { is_vector::<T>(N) } {
            return Single::<A>::decode_boxed(source);
        }
        let mut values = Vec::with_capacity(N);
        run::<T, N, A>().decode::<T::Encoder<A>, T::Decoder<A>, T, S>(N, &mut values, source)?;
        values.try_into().map_err(|_| source.fail(Cause::Truncated))
    }

    #[cfg(feature = "alloc")]
    fn duplicate_boxed(value: &[T; N], depth: u32) -> Result<Box<[T; N]>, Cause> {
        let values = super::sequence::copy::<[T], Vec<T>, A>(value, depth)?;
        values.try_into().map_err(|_| Cause::InvalidCode)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<[T; N]> {
        choose!(is_vector::<T>(N), Single::<A>::decode_row, read_array_row::<T, N, A, S>)(
            row, source,
        )
    }

    #[cfg(feature = "alloc")]
    fn decode_row_boxed<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<Box<[T; N]>> {
        if const { is_vector::<T>(N) } {
            return Single::<A>::decode_row_boxed(row, source);
        }
        let mut values = Vec::with_capacity(N);
        read_row_elements::<T, N, A, S>(&mut values, row, source)?;
        values.try_into().map_err(|_| source.fail(Cause::Truncated))
    }
}

#[inline]
const fn run<T: Encode, const N: usize, A: Attributes>() -> Run {
    Run::of(<Array<A> as Encoder<[T; N]>>::SCHEMA)
}

struct Slots<T, const N: usize> {
    slots: [Option<T>; N],
    len: usize,
}

impl<T, const N: usize> Collect<T> for Slots<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, value: T) {
        self.slots[self.len] = Some(value);
        self.len += 1;
    }
}
