//! A record in the bulk format. A struct's fields share its row, and a variant's have a table.

use super::members::{Member, Record, Visit, is_bare_tag};
use super::place::Place;
use super::read::{Build, Supply};
use crate::Cause;
use crate::coder::{Decoder, Encoder, Flow, Sink, Source, Stop};
use crate::schema::{Schema, Shape, Variant};
use crate::tables::{Footprint, RowReader, RowWriter, TableReader, TableWriter, has_fields};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write<T: Record<A>, A, S: Sink>(
    value: &T,
    row: &mut RowWriter<'_>,
    sink: &mut S,
) -> Flow {
    let Shape::Enum { variants, .. } = T::SCHEMA.shape else {
        return T::visit(value, &mut Writing { row, tables: None, sink });
    };
    row.word(T::position(value) as u32);
    if const { is_bare_tag(T::SCHEMA) } {
        return Ok(());
    }
    let mut inner = RowWriter::default();
    inner.is_valid = true;
    let tables = Some((row.tables(variants.len()), variants));
    T::visit(value, &mut Writing { row: &mut inner, tables, sink })?;
    let is_valid = inner.is_valid;
    row.is_valid &= is_valid;
    Ok(())
}

struct Writing<'a, 'r, S> {
    row: &'a mut RowWriter<'r>,
    /// An enum's tables, until its variant has taken a row of one.
    tables: Option<(&'r mut [TableWriter], &'static [Variant])>,
    sink: &'a mut S,
}

impl<S: Sink> Visit for Writing<'_, '_, S> {
    /// Here the position is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, position: usize) {
        if let Some((tables, variants)) = self.tables.take()
            && let fields = variants[position].fields
            && has_fields(fields)
        {
            *self.row = tables[position].rows(1, || Footprint::of(fields)).0;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, value: &F::Value) -> Flow {
        F::Codec::encode_row(value, self.row, self.sink)
    }
}

/// Whether an enum holds a word or two, or nothing. That is hard to predict, so they are read either way.
const fn is_small_option<T>(schema: &Schema) -> bool {
    let Shape::Enum { variants: [none, some], .. } = schema.shape else { return false };
    let footprint = Footprint::of(some.fields);
    let is_plain =
        footprint.is_flat() && schema.max_bits.is_some() && !core::mem::needs_drop::<T>();
    // A skipped field's default may count its calls.
    is_plain && !schema.skips && !has_fields(none.fields) && matches!(footprint.words, 1..=2)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read<T: Build<A>, A, S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
    let mut place = Place::new(T::SCHEMA);
    if const { !matches!(T::SCHEMA.shape, Shape::Enum { .. }) } {
        return build(Reading { row, tables: None, source, place });
    }
    let Shape::Enum { variants, .. } = T::SCHEMA.shape else { return Err(Stop) };
    place.variant = row.word() as usize;
    if place.variant >= variants.len() {
        return Err(source.fail(Cause::UnknownVariant { tag: place.variant as u64 }));
    }
    let mut tables =
        if const { is_bare_tag(T::SCHEMA) } { None } else { Some(row.tables(variants.len())) };
    if const { is_small_option::<T>(T::SCHEMA) }
        && let Some((tables, _)) = &mut tables
        && let Some(row) = &mut tables[1].take_if(place.variant == 1)
    {
        let none =
            build(Reading { row, tables: None, source, place: Place { variant: 0, ..place } })?;
        return match build(Reading {
            row,
            tables: None,
            source,
            place: Place { variant: 1, ..place },
        }) {
            Ok(some) => Ok(core::hint::select_unpredictable(place.variant == 1, some, none)),
            Err(Stop) if place.variant == 1 => Err(Stop),
            // The fault is a later value's.
            Err(Stop) => {
                *source.fault() = None;
                Ok(none)
            }
        };
    }
    build(Reading { row: &mut RowReader::default(), tables, source, place })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn build<T: Build<A>, A, S: Source>(mut reading: Reading<'_, '_, S>) -> Flow<T> {
    match T::build(reading.place.variant, &mut reading) {
        Ok(value) => Ok(value),
        Err(Stop) => Err(reading.place.blame(reading.source)),
    }
}

struct Reading<'a, 'r, S> {
    row: &'a mut RowReader<'r>,
    /// An enum's tables, until its first field has taken a row of one. By then the variant is a constant.
    tables: Option<(&'r mut [TableReader], &'r [u8])>,
    source: &'a mut S,
    place: Place,
}

impl<S: Source> Supply for Reading<'_, '_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, position: usize) {
        self.place.variant = position;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&mut self) -> Flow<T> {
        if let Some((tables, input)) = self.tables.take() {
            let place = self.place;
            let rows = tables[place.variant].rows(input, 1, || Footprint::of(place.fields()));
            *self.row = self.source.check(rows)?.0;
        }
        let value = C::decode_row(self.row, self.source)?;
        self.place.field += 1;
        Ok(value)
    }
}
