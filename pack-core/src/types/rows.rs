//! Runs of elements in the bulk format: the rows of a table, or a string if they are bytes.

use alloc::vec::Vec;

use super::Run;
use crate::codec::Length;
use crate::coder::{Collect, Decoder, Encoder, Flow, Sink, Source, Stop, flow};
use crate::schema::Shape;
use crate::stream::{Input, Output};
use crate::tables::lanes::in_lanes;
use crate::tables::{
    BLOCK_ROWS, Footprint, RowReader, RowWriter, TableReader, TableWriter, prefetch,
};
use crate::{BitReader, BitWriter};

/// A list of up to so many single words is written with no loop, whose end would be mispredicted.
const FEW: usize = 4;
/// How far ahead values with inner tables are asked for. Visits to those break up the run.
const ROWS_AHEAD: usize = 12;

/// Adds a row for each value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<C: Encoder<T>, T, S: Sink>(
    values: &[T],
    table: &mut TableWriter,
    sink: &mut S,
) -> Flow {
    let footprint = const { Footprint::of(C::SCHEMA) };
    if const { matches!(C::SCHEMA.shape, Shape::Leaf(_)) && Footprint::of(C::SCHEMA).words == 1 }
        && (1..=FEW).contains(&values.len())
        && table.has_room(FEW)
    {
        let (mut row, rows) = table.rows(values.len(), || footprint);
        row.expect(footprint);
        for step in 0..FEW {
            row.begin(rows.start + step);
            C::encode_row(&values[step.min(values.len() - 1)], &mut row, sink)?;
        }
        return flow(row.is_valid);
    }
    if values.is_empty() { Ok(()) } else { write_blocks::<C, T, S>(values, table, sink) }
}

#[inline(never)]
fn write_blocks<C: Encoder<T>, T, S: Sink>(
    mut values: &[T],
    table: &mut TableWriter,
    sink: &mut S,
) -> Flow {
    let footprint = const { Footprint::of(C::SCHEMA) };
    table.memory += size_of_val(values);
    while !values.is_empty() {
        let (row, rows) = table.rows(values.len(), || footprint);
        let now;
        (now, values) = values.split_at(rows.len());
        if const { Footprint::of(C::SCHEMA).is_flat() } && now.len() >= 32 {
            let sink = &mut *sink;
            in_lanes!(write_block::<C, T, S>(now, row, rows.start, sink))?;
        } else {
            write_block::<C, T, S>(now, row, rows.start, sink)?;
        }
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_block<C: Encoder<T>, T, S: Sink>(
    values: &[T],
    mut row: RowWriter<'_>,
    start: usize,
    sink: &mut S,
) -> Flow {
    row.expect(const { Footprint::of(C::SCHEMA) });
    #[cfg(feature = "simd")]
    let (start, values) = {
        let done = super::tiles::write::<C, T, S>(values, &mut row, start, sink)?;
        (start + done, &values[done..])
    };
    assert!(start <= BLOCK_ROWS && values.len() <= BLOCK_ROWS - start);
    for (step, value) in values.iter().enumerate() {
        if const { Footprint::of(C::SCHEMA).tables > 0 } {
            prefetch(core::ptr::from_ref(value).wrapping_add(ROWS_AHEAD));
        }
        row.begin(start + step);
        C::encode_row(value, &mut row, sink)?;
    }
    flow(row.is_valid)
}

/// Adds a string of byte values, which may come in pieces.
#[inline]
pub fn write_bytes<C: Encoder<T>, T>(pieces: [&[T]; 2], row: &mut RowWriter<'_>) -> Flow {
    if let (Some(bytes), []) = (C::as_bytes(pieces[0]), pieces[1]) {
        row.string(bytes);
        return Ok(());
    }
    let mut values = pieces.into_iter().flatten();
    row.string(&as_message(|output| values.try_for_each(|value| C::encode(value, output)))?);
    Ok(())
}

/// Bytes of any type lie in a message as they do in a string.
pub fn as_message(write: impl FnOnce(&mut Output<'_, '_>) -> Flow) -> Flow<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = BitWriter::growing(&mut bytes);
    writer.all_or_nothing(write).and_then(|()| writer.finish()).map_err(|_| Stop)?;
    Ok(bytes)
}

/// Reads a string as a part of a message, under the limits of `source`.
#[inline]
pub fn from_message<T>(
    bytes: &[u8],
    source: &mut impl Source,
    read: impl FnOnce(&mut Input<'_, '_>) -> Flow<T>,
) -> Flow<T> {
    let mut reader = BitReader::new(bytes);
    reader.allocation = *source.allocation();
    let mut input = Input { reader, fault: source.fault() };
    let (value, allocation) = (read(&mut input), input.reader.allocation);
    *source.allocation() = allocation;
    value
}

/// Reads a collection's length, and allows so many elements of `size` bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_length<'r, 'a>(
    (length, footprint, size): (Length, Footprint, usize),
    row: &'r mut RowReader<'a>,
    source: &mut impl Source,
) -> Flow<(usize, (&'r mut TableReader, &'a [u8]))> {
    let (count, table) = (row.word(), row.table());
    source.check(length.check(count.into()))?;
    source.check(table.0.require(count as usize, footprint))?;
    Ok((source.admit(count.into(), size, 0)?, table))
}

/// Adds `count` values to `out`, which has room for them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<E: Encoder<T>, D: Decoder<T>, T, S: Source>(
    run: Run,
    count: usize,
    (table, input): (&mut TableReader, &[u8]),
    out: &mut impl Collect<T>,
    source: &mut S,
) -> Flow {
    let (footprint, mut done) = (const { Footprint::of(E::SCHEMA) }, 0);
    while done < count {
        let (mut row, rows) = source.check(table.rows(input, count - done, || footprint))?;
        row.expect(footprint);
        let blame =
            |index: usize, source: &mut S| source.within(run.parent, done + index - rows.start);
        let start = rows.start;
        #[cfg(feature = "simd")]
        let start = super::tiles::read::<E, D, T, S>(&row, start..rows.end, out, source)
            .map_err(|index| blame(index, source))?;
        for index in start..rows.end {
            row.begin(index);
            match D::decode_row(&mut row, source) {
                Ok(value) => out.push_in_room(value),
                Err(Stop) => return Err(blame(index, source)),
            }
        }
        done += rows.len();
    }
    Ok(())
}
