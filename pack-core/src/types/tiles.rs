//! Rows of the bulk format a tile at a time, for the types that suit. Others are left to the caller.

use core::ops::Range;

use crate::coder::{Collect, Decoder, Encoder, Flow, Sink, Source, flow};
use crate::tables::tile::{self, EMPTY_TILE, TILE_ROWS};
use crate::tables::{RowReader, RowWriter, prefetch};

/// How far ahead values are asked for.
const ROWS_AHEAD: usize = 2 * TILE_ROWS;

/// Returns how many of the values it has written, to the rows from `start`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<C: Encoder<T>, T, S: Sink>(
    values: &[T],
    rows: &mut RowWriter<'_>,
    start: usize,
    sink: &mut S,
) -> Flow<usize> {
    let mut done = 0;
    if const { tile::suits(C::SCHEMA, size_of::<T>()) } && values.len() >= TILE_ROWS {
        let (mut tile, rotated) = (EMPTY_TILE, || const { tile::rotated_words(C::SCHEMA) });
        for values in values.as_chunks::<TILE_ROWS>().0 {
            for (value, words) in values.iter().zip(tile.chunks_exact_mut(size_of::<T>() / 4)) {
                prefetch(core::ptr::from_ref(value).wrapping_add(ROWS_AHEAD));
                let mut row = RowWriter::of_words(words);
                C::encode_row(value, &mut row, sink).and(flow(row.is_valid))?;
            }
            if !tile::drain::<T>(&tile, rows.columns(), start + done, rotated) {
                break;
            }
            done += TILE_ROWS;
        }
    }
    Ok(done)
}

/// Returns the first row that it has not read, or the one that failed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<E: Encoder<T>, D: Decoder<T>, T, S: Source>(
    rows: &RowReader<'_>,
    Range { mut start, end }: Range<usize>,
    out: &mut impl Collect<T>,
    source: &mut S,
) -> Result<usize, usize> {
    if const { tile::suits(E::SCHEMA, size_of::<T>()) } && start + TILE_ROWS <= end {
        let (mut tile, rotated) = (EMPTY_TILE, || const { tile::rotated_words(E::SCHEMA) });
        while start + TILE_ROWS <= end && tile::fill::<T>(&mut tile, rows.columns(), start, rotated)
        {
            for words in tile.chunks_exact(size_of::<T>() / 4).take(TILE_ROWS) {
                prefetch(out.next_place().wrapping_add(ROWS_AHEAD));
                out.push_in_room(
                    D::decode_row(&mut RowReader::of_words(words), source).map_err(|_| start)?,
                );
                start += 1;
            }
        }
    }
    Ok(start)
}
