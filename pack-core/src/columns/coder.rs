//! Makes a type of columns `Pack`, as a struct with a sequence for each field.

use core::marker::PhantomData;

use super::field::ColumnField;
use super::store::Store;
use super::table::Table;
use super::wire::CodedStore;
use crate::codec::Length;
use crate::coder::{Attributes, Decoder, Encoder, Flow, Sink, Source};
use crate::diagnostic::InvalidCodec;
use crate::schema::{Field, Schema, length_of};
use crate::tables::{RowReader, RowWriter};
use crate::{BitWriter, Cause, Result};

/// Lends the store of a type of columns. That has no name here, since the fields' types may be
/// private.
#[allow(missing_docs)]
pub trait Columnar: Clone + Default {
    fn table(columns: &Self) -> &Table<impl CodedStore>;
    fn table_mut(columns: &mut Self) -> &mut Table<impl CodedStore>;
}

/// The schema of columns in a field that has the attributes `A`.
pub trait ColumnsSchema<A>: Columnar {
    /// From [`columns_schema`].
    const SCHEMA: &'static Schema;
}

/// The codec of columns. `max_len` in `A` bounds the number of rows.
#[derive(Debug)]
pub struct ByColumns<A>(PhantomData<A>);

impl<A: Attributes> ByColumns<A> {
    const PLAN: &'static Result<Length, InvalidCodec> = &Length::plan(&A::SPEC, None);
    const MISPLACED: &'static Option<InvalidCodec> =
        &A::SPEC.misplaced_codec("columns; annotate the fields of their row");

    fn write_no_rows(writer: &mut BitWriter<'_>) -> Result<()> {
        Ok(length_of(Self::PLAN).write(0, writer)?)
    }
}

/// The field `F` in a row.
pub const fn row_field<F: ColumnField>(name: &'static str) -> Field {
    Field::new(name, F::Codec::SCHEMA)
}

/// The column of the field `F`. An older file that lacks it gives it no rows, and decoding then
/// fills in the default.
pub const fn column_field<F: ColumnField, A: Attributes>(name: &'static str) -> Field {
    let schema = const { &Schema::sequence(ByColumns::<A>::PLAN, F::Codec::SCHEMA) };
    let field = Field::new(name, schema);
    if F::DEFAULT.is_some() { field.or_default(ByColumns::<A>::write_no_rows) } else { field }
}

/// The schema of the columns `T`.
pub const fn columns_schema<T, A: Attributes>(fields: &'static [Field], skips: bool) -> Schema {
    let schema = Schema::structure(fields).derived(crate::schema::Identity::of::<T>, skips);
    let problem = match ByColumns::<A>::PLAN {
        Ok(_) => None,
        Err(problem) => Some(problem),
    };
    Schema { has_length: true, problem, ..schema }.or_problem(ByColumns::<A>::MISPLACED)
}

impl<T: ColumnsSchema<A>, A: Attributes> Encoder<T> for ByColumns<A> {
    const SCHEMA: &'static Schema = T::SCHEMA;

    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        T::table(value).store.encode(T::SCHEMA, sink)
    }

    fn same(base: &T, value: &T, depth: u32) -> bool {
        let (base, value) = (T::table(base), T::table(value));
        length_of(Self::PLAN).check(value.len as u64).is_ok()
            && base.store.same(&value.store, depth)
    }

    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        T::table(value).store.encode_delta(&T::table(base).store, T::SCHEMA, sink)
    }

    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        T::table(value).store.encode_row(T::SCHEMA, row, sink)
    }
}

impl<T: ColumnsSchema<A>, A: Attributes> Decoder<T> for ByColumns<A> {
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        let mut columns = T::default();
        Self::decode_into(&mut columns, source)?;
        Ok(columns)
    }

    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        read::<S, false>(T::table_mut(target), T::SCHEMA, source)
    }

    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        read::<S, true>(T::table_mut(target), T::SCHEMA, source)
    }

    fn snap(value: &mut T, depth: u32) {
        T::table_mut(value).store.snap(depth);
    }

    fn duplicate(value: &T, _: u32) -> Result<T, Cause> {
        Ok(value.clone())
    }

    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        let mut columns = T::default();
        let table = T::table_mut(&mut columns);
        table.store.decode_row(T::SCHEMA, row, source)?;
        even_out(table, T::SCHEMA, source)?;
        Ok(columns)
    }
}

/// A failure leaves no rows, since the columns may be uneven or hold invalid codes.
fn read<S: Source, const CHANGE: bool>(
    table: &mut Table<impl CodedStore>,
    schema: &'static Schema,
    source: &mut S,
) -> Flow {
    let flow = table
        .store
        .decode::<S, CHANGE>(schema, source)
        .and_then(|()| even_out(table, schema, source));
    if flow.is_err() {
        table.truncate(0);
    }
    flow
}

/// Gives the table the length of its longest column, and brings the others to that.
#[inline]
fn even_out(
    table: &mut Table<impl CodedStore>,
    schema: &'static Schema,
    source: &mut impl Source,
) -> Flow {
    table.len = table.store.longest();
    table.store.even_out(table.len, schema, source)
}
