//! Slices, `Vec` and `VecDeque`: a length, then the elements.

#[cfg(feature = "alloc")]
use alloc::{collections::VecDeque, vec::Vec};
use core::marker::PhantomData;

use super::elements::Run;
#[cfg(feature = "alloc")]
use super::rows;
use crate::codec::edits::Splice;
use crate::codec::{Blend, Length};
use crate::coder::{Attributes, Auto, Collect, Decoder, Encoder, Flow, Sink, Source};
use crate::diagnostic::InvalidCodec;
use crate::schema::{Schema, Shape, length_of};
#[cfg(feature = "alloc")]
use crate::tables::{Footprint, RowReader, RowWriter, TableReader, is_byte};
use crate::{Cause, Decode, Encode};

/// Elements in order.
pub trait Sequence {
    type Element;
    /// The most that the type itself can hold.
    const CAPACITY: Option<usize> = None;

    /// The elements, in up to two pieces.
    fn pieces(&self) -> [&[Self::Element]; 2];
}

/// A sequence that can be decoded into.
pub trait Storage: Sequence + Collect<Self::Element> + Sized {
    fn with_room(count: usize) -> Self;
    fn make_room(&mut self, additional: usize);
    fn elements(&mut self) -> &mut [Self::Element];
    fn shorten(&mut self, len: usize);
}

pub struct List<A>(PhantomData<A>);

struct SequencePlan<Q: ?Sized, A>(PhantomData<A>, PhantomData<Q>);

impl<Q: Sequence<Element: Encode> + ?Sized, A: Attributes> SequencePlan<Q, A> {
    const RESULT: &'static Result<Length, InvalidCodec> = &Length::plan(&A::SPEC, Q::CAPACITY);
    const LENGTH: Length = length_of(Self::RESULT);
    const ELEMENT: &'static Schema = <Auto<A> as Encoder<Q::Element>>::SCHEMA;
    const RUN: Run =
        Run::of(&Schema::sequence(Self::RESULT, Self::ELEMENT).holding(size_of::<Q::Element>()));
}

#[inline]
fn len<Q: Sequence + ?Sized>(sequence: &Q) -> usize {
    let [front, back] = sequence.pieces();
    front.len() + back.len()
}

#[inline]
fn iter<Q: Sequence + ?Sized>(sequence: &Q) -> impl Iterator<Item = &Q::Element> {
    let [front, back] = sequence.pieces();
    front.iter().chain(back)
}

#[inline]
fn element<Q: Sequence + ?Sized>(sequence: &Q, index: usize) -> &Q::Element {
    let [front, back] = sequence.pieces();
    front.get(index).unwrap_or_else(|| &back[index - front.len()])
}

/// The length prefix and the elements of a sequence's schema.
#[inline]
fn parts(schema: &'static Schema) -> (Length, Run) {
    match schema.shape {
        Shape::Sequence { length, .. } => (length, Run::of(schema)),
        _ => unreachable!("the schema is a sequence's"),
    }
}

// These take the schema as an argument, so that all fields with the same elements share them.

#[inline(never)]
fn write_outlined<C: Encoder<Q::Element>, Q: Sequence<Element: Encode> + ?Sized, S: Sink>(
    schema: &'static Schema,
    value: &Q,
    sink: &mut S,
) -> Flow {
    write::<C, Q, S>(schema, value, sink)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write<C: Encoder<Q::Element>, Q: Sequence<Element: Encode> + ?Sized, S: Sink>(
    schema: &'static Schema,
    value: &Q,
    sink: &mut S,
) -> Flow {
    let ((length, run), [mut piece, mut rest]) = (parts(schema), value.pieces());
    let written = length.write(len(value) as u64, sink);
    sink.check(written)?;
    let mut start = 0;
    loop {
        run.from(start).encode::<C, _, S>(piece, sink)?;
        if rest.is_empty() {
            return Ok(());
        }
        (start, piece, rest) = (piece.len(), rest, &[]);
    }
}

#[inline(never)]
fn read<E: Encoder<Q::Element>, D: Decoder<Q::Element>, Q: Storage<Element: Decode>, S: Source>(
    schema: &'static Schema,
    source: &mut S,
) -> Flow<Q> {
    let (length, run) = parts(schema);
    let count = source.length(length)?;
    let count = admit::<E, _>(count, source)?;
    let mut sequence = Q::with_room(count);
    run.decode::<E, D, _, S>(count, &mut sequence, source)?;
    Ok(sequence)
}

#[inline(never)]
fn read_into<
    E: Encoder<Q::Element>,
    D: Decoder<Q::Element>,
    Q: Storage<Element: Decode>,
    S: Source,
>(
    schema: &'static Schema,
    target: &mut Q,
    source: &mut S,
) -> Flow {
    let (length, run) = parts(schema);
    let count = source.length(length)?;
    let count = admit::<E, _>(count, source)?;
    // Primitives have nothing worth keeping, and one loop of unpredictable length beats two.
    let is_short = const { Q::Element::PACK_AXIS.is_some() } && count < SHORT_LIST;
    target.shorten(if is_short { 0 } else { count });
    let kept = len(target);
    if !is_short {
        run.decode_into::<E, D, _, S>(target.elements(), source)?;
    }
    target.make_room(count - kept);
    run.from(kept).decode::<E, D, _, S>(count - kept, target, source)
}

#[cfg(feature = "alloc")]
#[inline(never)]
fn read_rows<E: Encoder<Q::Element>, D: Decoder<Q::Element>, Q: Storage, S: Source>(
    run: Run,
    count: usize,
    table: (&mut TableReader, &[u8]),
    source: &mut S,
) -> Flow<Q> {
    read_rows_inline::<E, D, Q, S>(run, count, table, source)
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_rows_inline<E: Encoder<Q::Element>, D: Decoder<Q::Element>, Q: Storage, S: Source>(
    run: Run,
    count: usize,
    table: (&mut TableReader, &[u8]),
    source: &mut S,
) -> Flow<Q> {
    let mut sequence = Q::with_room(count);
    rows::read::<E, D, _, S>(run, count, table, &mut sequence, source)?;
    Ok(sequence)
}

#[cfg(feature = "alloc")]
#[inline(never)]
fn read_bytes<E: Encoder<Q::Element>, D: Decoder<Q::Element>, Q: Storage, S: Source>(
    schema: &'static Schema,
    bytes: &[u8],
    source: &mut S,
) -> Flow<Q> {
    let (length, run) = parts(schema);
    source.check(length.check(bytes.len() as u64))?;
    let count = source.admit(bytes.len() as u64, size_of::<Q::Element>(), 0)?;
    let mut sequence = Q::with_room(count);
    if count > 0 {
        rows::from_message(bytes, source, |input| {
            run.decode::<E, D, _, _>(count, &mut sequence, input)
        })?;
    }
    Ok(sequence)
}

const SHORT_LIST: usize = 32;

impl<Q: Sequence<Element: Encode> + ?Sized, A: Attributes> Encoder<Q> for List<A> {
    const SCHEMA: &'static Schema = SequencePlan::<Q, A>::RUN.parent;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &Q, sink: &mut S) -> Flow {
        let schema = SequencePlan::<Q, A>::RUN.parent;
        if S::INLINES {
            write::<EncoderOf<Q, A>, Q, S>(schema, value, sink)
        } else {
            write_outlined::<EncoderOf<Q, A>, Q, S>(schema, value, sink)
        }
    }

    fn same(base: &Q, value: &Q, depth: u32) -> bool {
        len(base) == len(value)
            && SequencePlan::<Q, A>::LENGTH.check(len(value) as u64).is_ok()
            && iter(base).zip(iter(value)).all(|(base, value)| Auto::<A>::same(base, value, depth))
    }

    fn encode_change<S: Sink>(base: &Q, value: &Q, sink: &mut S) -> Flow {
        let (run, depth) = (SequencePlan::<Q, A>::RUN, *sink.depth());
        let same = |old, new| Auto::<A>::same(element(base, old), element(value, new), depth);
        let splice =
            Splice::write(SequencePlan::<Q, A>::LENGTH, [len(base), len(value)], same, sink);
        let Splice { head, inserted, .. } = sink.check(splice)?;
        run.encode_changes::<Auto<A>, _, S>(iter(base).zip(iter(value)).take(head), sink)?;
        for (i, inserted) in iter(value).enumerate().skip(head).take(inserted as usize) {
            sink.child(run.parent, i, |sink| Auto::<A>::encode(inserted, sink))?;
        }
        Ok(())
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &Q, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        row.is_valid &= SequencePlan::<Q, A>::LENGTH.check(len(value) as u64).is_ok();
        if const { is_byte(SequencePlan::<Q, A>::ELEMENT) } {
            return rows::write_bytes::<EncoderOf<Q, A>, _>(value.pieces(), row);
        }
        row.length(len(value));
        let table = row.table();
        for piece in value.pieces() {
            rows::write::<EncoderOf<Q, A>, _, S>(piece, table, sink)?;
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn admit<C: Encoder<T>, T>(count: u64, source: &mut impl Source) -> Flow<usize> {
    source.admit(count, size_of::<T>(), C::SCHEMA.min_bits)
}

type EncoderOf<Q, A> = <<Q as Sequence>::Element as Encode>::Encoder<A>;
type DecoderOf<Q, A> = <<Q as Sequence>::Element as Decode>::Decoder<A>;

/// Reads a change, and snaps the sequence too if `SNAP`.
fn apply<Q: Storage<Element: Decode>, A: Attributes, S: Source, const SNAP: bool>(
    target: &mut Q,
    source: &mut S,
) -> Flow {
    let (run, old, depth) = (SequencePlan::<Q, A>::RUN, len(target), *source.depth());
    let splice = Splice::read(SequencePlan::<Q, A>::LENGTH, old, source);
    let Splice { head, removed, inserted } = source.check(splice)?;
    run.apply_changes::<Auto<A>, _, S, SNAP>(&mut target.elements()[..head], source)?;
    if removed == 0 && inserted == 0 {
        return Ok(());
    }
    if SNAP {
        let tail = &mut target.elements()[head + removed..];
        tail.iter_mut().for_each(|element| Auto::<A>::snap(element, depth));
    }
    let inserted = admit::<EncoderOf<Q, A>, _>(inserted, source)?;
    target.make_room(inserted);
    run.from(head).decode::<EncoderOf<Q, A>, DecoderOf<Q, A>, _, S>(inserted, target, source)?;
    target.elements()[head..].rotate_right(inserted);
    target.elements()[head..].rotate_left(removed);
    target.shorten(old + inserted - removed);
    Ok(())
}

impl<Q: Storage<Element: Decode>, A: Attributes> Decoder<Q> for List<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<Q> {
        read::<EncoderOf<Q, A>, DecoderOf<Q, A>, Q, S>(SequencePlan::<Q, A>::RUN.parent, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut Q, source: &mut S) -> Flow {
        read_into::<EncoderOf<Q, A>, DecoderOf<Q, A>, Q, S>(
            SequencePlan::<Q, A>::RUN.parent,
            target,
            source,
        )
    }

    fn apply_change<S: Source>(target: &mut Q, source: &mut S) -> Flow {
        apply::<Q, A, S, false>(target, source)
    }

    fn snap_and_apply<S: Source>(target: &mut Q, source: &mut S) -> Flow {
        apply::<Q, A, S, true>(target, source)
    }

    fn snap(value: &mut Q, depth: u32) {
        value.elements().iter_mut().for_each(|element| Auto::<A>::snap(element, depth));
    }

    fn duplicate(value: &Q, depth: u32) -> Result<Q, Cause> {
        copy::<Q, Q, A>(value, depth)
    }

    fn interpolate(a: &Q, b: &Q, blend: &Blend) -> Result<Q, Cause> {
        interpolate::<Q, Q, A>(a, b, blend)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<Q> {
        let (length, run) = (SequencePlan::<Q, A>::LENGTH, SequencePlan::<Q, A>::RUN);
        if const { is_byte(SequencePlan::<Q, A>::ELEMENT) } {
            let bytes = source.check(row.bytes())?;
            return read_bytes::<EncoderOf<Q, A>, DecoderOf<Q, A>, Q, S>(run.parent, bytes, source);
        }
        let footprint = const { Footprint::of(SequencePlan::<Q, A>::ELEMENT) };
        match rows::read_length((length, footprint, size_of::<Q::Element>()), row, source)? {
            (0, _) => Ok(Q::with_room(0)),
            // Such lists are often short, and returning one would cost as much as reading it.
            (count, table) if const { Footprint::of(SequencePlan::<Q, A>::ELEMENT).is_small() } => {
                read_rows_inline::<EncoderOf<Q, A>, DecoderOf<Q, A>, Q, S>(
                    run, count, table, source,
                )
            }
            (count, table) => {
                read_rows::<EncoderOf<Q, A>, DecoderOf<Q, A>, Q, S>(run, count, table, source)
            }
        }
    }
}

pub fn interpolate<Q, Out, A>(a: &Q, b: &Q, blend: &Blend) -> Result<Out, Cause>
where
    Q: Sequence<Element: Decode> + ?Sized,
    Out: Storage<Element = Q::Element>,
    A: Attributes,
{
    if len(a) != len(b) {
        return copy::<Q, Out, A>(a, u32::MAX);
    }
    let mut between = Out::with_room(len(a));
    for (a, b) in iter(a).zip(iter(b)) {
        between.push(Auto::<A>::interpolate(a, b, blend)?);
    }
    Ok(between)
}

pub fn copy<Q, Copy, A>(value: &Q, depth: u32) -> Result<Copy, Cause>
where
    Q: Sequence<Element: Decode> + ?Sized,
    Copy: Storage<Element = Q::Element>,
    A: Attributes,
{
    let mut copy = Copy::with_room(len(value));
    for element in iter(value) {
        copy.push(Auto::<A>::duplicate(element, depth)?);
    }
    Ok(copy)
}

impl<T: Encode> Encode for [T] {
    type Encoder<A: Attributes> = List<A>;
}

impl<T> Sequence for [T] {
    type Element = T;

    #[inline]
    fn pieces(&self) -> [&[T]; 2] {
        [self, &[]]
    }
}

macro_rules! growing {
    ($type:ident, $push:ident, |$shared:ident| $pieces:expr, $elements:ident) => {
        #[cfg(feature = "alloc")]
        const _: () = {
            impl<T: Encode> Encode for $type<T> {
                type Encoder<A: Attributes> = List<A>;
            }

            impl<T: Decode> Decode for $type<T> {
                type Decoder<A: Attributes> = List<A>;
            }

            impl<T> Sequence for $type<T> {
                type Element = T;

                #[inline]
                fn pieces(&self) -> [&[T]; 2] {
                    let $shared = self;
                    $pieces
                }
            }

            impl<T> Collect<T> for $type<T> {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn push(&mut self, value: T) {
                    $type::$push(self, value);
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn push_in_room(&mut self, value: T) {
                    let value = core::mem::ManuallyDrop::new(value);
                    assert!(self.len() < self.capacity());
                    $type::$push(self, core::mem::ManuallyDrop::into_inner(value));
                }

                #[inline]
                fn next_place(&self) -> *const T {
                    self.pieces()[0].as_ptr_range().end
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn push_all<const N: usize>(&mut self, values: [T; N]) {
                    self.extend(values);
                }

                #[inline]
                fn push_blanks(
                    &mut self,
                    count: usize,
                    blank: impl FnMut() -> T,
                ) -> Option<&mut [T]> {
                    let len = self.len();
                    self.resize_with(len + count, blank);
                    Some(&mut self.$elements()[len..])
                }
            }

            impl<T> Storage for $type<T> {
                #[inline]
                fn with_room(count: usize) -> Self {
                    Self::with_capacity(count)
                }

                #[inline]
                fn make_room(&mut self, additional: usize) {
                    self.reserve(additional);
                }

                #[inline]
                fn elements(&mut self) -> &mut [T] {
                    self.$elements()
                }

                #[inline]
                fn shorten(&mut self, len: usize) {
                    self.truncate(len);
                }
            }
        };
    };
}

growing!(Vec, push, |vec| [vec, &[]], as_mut_slice);
growing!(VecDeque, push_back, |deque| deque.as_slices().into(), make_contiguous);
