//! Structs, enums and tuples. The derive only lists their fields; what is done with each is here.

use core::marker::PhantomData;

use super::{Attributes, Auto, Decoder, Encoder, Faults, Flow, Sink, Source, Stop, read_delta};
use crate::codec::InvalidCodec;
use crate::schema::{Schema, Shape};
use crate::{BitWriter, Cause, Encode, Result};

/// A record up to this size is always inlined, which makes its fields' offsets constants.
pub(crate) const INLINE_BITS: u64 = 2048;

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

/// Writes a field's default.
pub fn write_default<F: Member>(value: F::Value, writer: &mut BitWriter<'_>) -> Result<()> {
    writer.write_with::<F::Codec, _>(&value)
}

/// A type made of fields, under the attributes `A`.
pub trait Record<A> {
    /// A struct's or an enum's.
    const SCHEMA: &'static Schema;

    /// The position of the value's variant.
    #[inline]
    fn position(_: &Self) -> usize {
        0
    }

    /// Shows the variant, if it is an enum, and then each field.
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow;

    /// Shows each field of two values of one variant.
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow;
}

/// A record that can be decoded.
pub trait Build<A>: Record<A> + Sized {
    /// Reads each field of the variant at `position`.
    fn build<S: Source>(position: usize, reading: &mut Reading<'_, S>) -> Flow<Self>;

    /// Shows each field.
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow;

    /// Duplicates each field.
    fn rebuild(value: &Self, depth: u32) -> Result<Self, Cause>;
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

#[allow(missing_docs)]
pub trait VisitMut {
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow;
}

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

/// Whether it is an enum whose variants have nothing on the wire but their tags.
const fn is_bare_tag(schema: &Schema) -> bool {
    let Shape::Enum { variants, .. } = schema.shape else { return false };
    let mut i = 0;
    while i < variants.len() && matches!(variants[i].fields.shape, Shape::Struct([])) {
        i += 1;
    }
    i == variants.len()
}

impl<T: Record<Inner>, Inner, Outer: Attributes> Encoder<T> for Fields<Inner, Outer> {
    const SCHEMA: &'static Schema = &T::SCHEMA.or_problem(Self::MISPLACED);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        if const { is_small(T::SCHEMA) } {
            write_whole(value, sink)
        } else {
            outlined(sink, |sink| write_whole(value, sink))
        }
    }

    #[inline]
    fn same(base: &T, value: &T, depth: u32) -> bool {
        T::position(base) == T::position(value)
            && T::visit_pairs(base, value, &mut Comparing(depth)).is_ok()
    }

    #[inline]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        let position = T::position(value);
        if T::position(base) != position {
            return Self::encode(value, sink);
        }
        let mut writing = Writing { sink, place: Place::new(T::SCHEMA) };
        writing.variant(position);
        let flow = T::visit_pairs(base, value, &mut writing);
        writing.finish(flow)
    }
}

impl<T: Build<Inner>, Inner, Outer> Decoder<T> for Fields<Inner, Outer> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        if const { is_small(T::SCHEMA) } {
            read_whole(source)
        } else {
            outlined(source, read_whole)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        if const { is_small(T::SCHEMA) } {
            update::<T, Inner, S, false>(target, source)
        } else {
            outlined(source, |source| update::<T, Inner, S, false>(target, source))
        }
    }

    #[inline]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        update::<T, Inner, S, true>(target, source)
    }

    #[inline]
    fn snap(value: &mut T, depth: u32) {
        // Snapping never stops.
        let _ = T::visit_mut(value, &mut Snapping(depth));
    }

    #[inline]
    fn duplicate(value: &T, depth: u32) -> Result<T, Cause> {
        T::rebuild(value, depth)
    }
}

/// Makes a variant in a stack frame of its own in a debug build.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn apart<R>(make: impl FnOnce() -> R) -> R {
    make()
}

/// Leaves it to the optimizer whether to inline.
#[inline]
fn outlined<S, R>(state: &mut S, run: impl FnOnce(&mut S) -> R) -> R {
    run(state)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_whole<T: Record<A>, A, S: Sink>(value: &T, sink: &mut S) -> Flow {
    let mut writing = Writing { sink, place: Place::new(T::SCHEMA) };
    // With no fields to write, there is no need to branch on the variant.
    let flow = if const { is_bare_tag(T::SCHEMA) } {
        writing.variant(T::position(value));
        Ok(())
    } else {
        T::visit(value, &mut writing)
    };
    writing.finish(flow)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_whole<T: Build<A>, A, S: Source>(source: &mut S) -> Flow<T> {
    let mut reading = Reading::<S>::start(T::SCHEMA, source)?;
    match T::build(reading.place.variant, &mut reading) {
        Ok(value) => Ok(value),
        Err(Stop) => Err(reading.place.blame(reading.source)),
    }
}

/// Reads into the fields of `target` if it is of the right variant, and replaces it if not.
#[cfg_attr(not(debug_assertions), inline(always))]
fn update<T: Build<A>, A, S: Source, const CHANGE: bool>(target: &mut T, source: &mut S) -> Flow {
    let mut reading = Reading::start(T::SCHEMA, source)?;
    let position = reading.place.variant;
    let flow = if const { is_bare_tag(T::SCHEMA) && !T::SCHEMA.skips }
        || T::position(target) != position
    {
        T::build(position, &mut reading).map(|value| *target = value)
    } else {
        T::visit_mut(target, &mut Updating::<S, CHANGE>(&mut reading))
    };
    match flow {
        Ok(()) => Ok(()),
        Err(Stop) => Err(reading.place.blame(reading.source)),
    }
}

/// How far a walk over a record has come.
#[derive(Clone, Copy, Debug)]
struct Place {
    record: &'static Schema,
    variant: usize,
    field: usize,
}

impl Place {
    #[inline]
    fn new(record: &'static Schema) -> Self {
        Self { record, variant: 0, field: 0 }
    }

    #[inline]
    fn is_enum(self) -> bool {
        matches!(self.record.shape, Shape::Enum { .. })
    }

    #[inline]
    fn fields(self) -> &'static Schema {
        match self.record.shape {
            Shape::Enum { variants, .. } => variants[self.variant].fields,
            _ => self.record,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn blame(self, state: &mut impl Faults) -> Stop {
        let stop = state.within(self.fields(), self.field);
        if self.is_enum() { state.within(self.record, self.variant) } else { stop }
    }
}

struct Writing<'a, S> {
    sink: &'a mut S,
    place: Place,
}

impl<S: Sink> Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self) {
        if S::OBSERVES {
            self.sink.enter(self.place.fields(), self.place.field);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave(&mut self, flow: Flow) -> Flow {
        if S::OBSERVES { self.sink.leave(flow) } else { flow }?;
        self.place.field += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, mut flow: Flow) -> Flow {
        if S::OBSERVES && self.place.is_enum() {
            flow = self.sink.leave(flow);
        }
        match flow {
            Ok(()) => Ok(()),
            Err(Stop) => Err(self.place.blame(self.sink)),
        }
    }
}

impl<S: Sink> Visit for Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, position: usize) {
        let Shape::Enum { variants, tagging, .. } = self.place.record.shape else { return };
        tagging.write(variants, position, self.sink);
        self.place.variant = position;
        if S::OBSERVES {
            self.sink.enter(self.place.record, position);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, value: &F::Value) -> Flow {
        self.enter();
        let flow = F::Codec::encode(value, self.sink);
        self.leave(flow)
    }
}

impl<S: Sink> VisitPairs for Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow {
        self.enter();
        let flow = F::Codec::encode_delta(base, value, self.sink);
        self.leave(flow)
    }
}

struct Comparing(u32);

impl VisitPairs for Comparing {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow {
        if F::Codec::same(base, value, self.0) { Ok(()) } else { Err(Stop) }
    }
}

/// Reads a record's fields in turn.
#[derive(Debug)]
pub struct Reading<'a, S> {
    source: &'a mut S,
    place: Place,
}

impl<'a, S: Source> Reading<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(record: &'static Schema, source: &'a mut S) -> Flow<Self> {
        let mut place = Place::new(record);
        if let Shape::Enum { variants, tagging, .. } = record.shape {
            let position = tagging.read(variants, source);
            place.variant = source.check(position)?;
        }
        Ok(Self { source, place })
    }

    /// Reads the next field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<C: Decoder<T>, T>(&mut self) -> Flow<T> {
        let value = C::decode(self.source)?;
        self.place.field += 1;
        Ok(value)
    }
}

struct Updating<'r, 'a, S, const CHANGE: bool>(&'r mut Reading<'a, S>);

impl<S: Source, const CHANGE: bool> VisitMut for Updating<'_, '_, S, CHANGE> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow {
        if CHANGE {
            read_delta::<C, T, S>(value, self.0.source)?;
        } else {
            C::decode_into(value, self.0.source)?;
        }
        self.0.place.field += 1;
        Ok(())
    }
}

struct Snapping(u32);

impl VisitMut for Snapping {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow {
        C::snap(value, self.0);
        Ok(())
    }
}
