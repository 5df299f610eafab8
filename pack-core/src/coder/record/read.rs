//! Reads a record's fields, into a new value or one that exists.

use super::combine::Combine;
use super::members::{Record, is_bare_tag};
use super::place::Place;
use crate::Cause;
use crate::coder::{Decoder, Flow, Source, Stop, read_delta};
use crate::schema::{Schema, Shape};

/// A record that can be decoded.
pub trait Build<A>: Record<A> + Sized {
    /// Reads each field of the variant at `position`.
    fn build<R: Supply>(position: usize, reading: &mut R) -> Flow<Self>;

    /// Reads what [`Record::write_word`] wrote.
    fn read_word<S: Source>(_: &mut S) -> Flow<Self> {
        Err(Stop)
    }

    /// Shows each field.
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow;

    /// Makes each field from those of two values of one variant.
    fn combine<M: Combine>(a: &Self, b: &Self, maker: &M) -> Result<Self, Cause>;
}

/// Gives a record's fields in turn.
#[allow(missing_docs)]
pub trait Supply {
    /// Repeats which variant is being built, as a constant.
    #[inline(always)]
    fn variant(&mut self, _: usize) {}

    fn field<C: Decoder<T>, T>(&mut self) -> Flow<T>;
}

#[allow(missing_docs)]
pub trait VisitMut {
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow;
}

/// Leaves it to the optimizer whether to inline.
#[inline]
pub(super) fn read_outlined<T: Build<A>, A, S: Source>(source: &mut S) -> Flow<T> {
    read_whole(source)
}

/// Leaves it to the optimizer whether to inline.
#[inline]
pub(super) fn update_outlined<T: Build<A>, A, S: Source>(target: &mut T, source: &mut S) -> Flow {
    update::<T, A, S, WHOLE>(target, source)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_whole<T: Build<A>, A, S: Source>(source: &mut S) -> Flow<T> {
    let mut reading = Reading::<S>::start(T::SCHEMA, source)?;
    match T::build(reading.place.variant, &mut reading) {
        Ok(value) => Ok(value),
        Err(Stop) => Err(reading.place.blame(reading.source)),
    }
}

/// What an update reads.
pub(super) const WHOLE: u8 = 0;
pub(super) const CHANGE: u8 = 1;
pub(super) const SNAP_AND_CHANGE: u8 = 2;

/// Reads into the fields of `target` if it is of the right variant, and replaces it if not.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn update<T: Build<A>, A, S: Source, const READS: u8>(
    target: &mut T,
    source: &mut S,
) -> Flow {
    let mut reading = Reading::start(T::SCHEMA, source)?;
    let position = reading.place.variant;
    let flow = if const { is_bare_tag(T::SCHEMA) && !T::SCHEMA.skips }
        || T::position(target) != position
    {
        T::build(position, &mut reading).map(|value| *target = value)
    } else {
        T::visit_mut(target, &mut Updating::<S, READS>(&mut reading))
    };
    match flow {
        Ok(()) => Ok(()),
        Err(Stop) => Err(reading.place.blame(reading.source)),
    }
}

/// Reads a record's fields in turn.
struct Reading<'a, S> {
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
}

impl<S: Source> Supply for Reading<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self) -> Flow<T> {
        let value = C::decode(self.source)?;
        self.place.field += 1;
        Ok(value)
    }
}

struct Updating<'r, 'a, S, const READS: u8>(&'r mut Reading<'a, S>);

impl<S: Source, const READS: u8> VisitMut for Updating<'_, '_, S, READS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow {
        match READS {
            WHOLE => C::decode_into(value, self.0.source),
            CHANGE => read_delta::<C, T, S, false>(value, self.0.source),
            _ => read_delta::<C, T, S, true>(value, self.0.source),
        }?;
        self.0.place.field += 1;
        Ok(())
    }
}

pub(super) struct Snapping(pub u32);

impl VisitMut for Snapping {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self, value: &mut T) -> Flow {
        C::snap(value, self.0);
        Ok(())
    }
}
