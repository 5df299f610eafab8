//! A few rows with their words side by side, and none rotated. A record of whole words lies so in
//! memory, and so is just copied.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8};

use super::lanes::kernel;
use super::{BLOCK_ROWS, Column, Footprint};
use crate::schema::{Schema, Shape};
use crate::simd::transpose_halves;

pub const TILE_ROWS: usize = 32;
const MOST_WORDS: usize = 32;

/// The last row has three words to spare.
pub type Tile = [u32; TILE_ROWS * MOST_WORDS + 3];

pub const EMPTY_TILE: Tile = [0; _];

/// Whether values of this schema and size are just their words, and enough of them to gain.
pub const fn suits(schema: &Schema, size: usize) -> bool {
    let footprint = Footprint::of(schema);
    footprint.is_flat()
        && matches!(footprint.words, 3..=MOST_WORDS)
        && size == 4 * footprint.words
        && matches!(schema.fixed_bits(), Some(bits) if bits == 8 * size as u64)
}

/// A bit for each word of a record that suits, which tells whether its column is rotated.
pub const fn rotated_words(schema: &Schema) -> u64 {
    let (mut rotated, mut at, mut part) = (0, 0u32, 0);
    while at < u64::BITS {
        let schema = match schema.shape {
            Shape::Leaf(leaf) => return super::words::rotated_words(leaf),
            Shape::Struct(fields) if part < fields.len() => fields[part].schema,
            Shape::Array { len, element } if part < len && len <= MOST_WORDS => element,
            _ => break,
        };
        rotated |= rotated_words(schema) << at;
        (at, part) = (at.saturating_add(Footprint::of(schema).words as u32), part + 1);
    }
    rotated
}

/// Takes rows of `T` from `start`. Returns whether it could, which takes SIMD. `rotated` gives
/// the [`rotated_words`], and is a function so that they are a constant here.
#[inline(never)]
pub fn fill<T>(
    tile: &mut Tile,
    columns: &[Column],
    start: usize,
    rotated: impl Fn() -> u64,
) -> bool {
    let done = kernel!(|simd| {
        let (words, start) = (size_of::<T>() / 4, start.min(BLOCK_ROWS - TILE_ROWS));
        let columns = &columns[..words];
        // Backwards, so that what a row's last store spills onto the next row is then overwritten.
        for first in (0..words.div_ceil(4)).rev().map(|group| 4 * group) {
            for row in (0..TILE_ROWS / 8).map(|group| 8 * group) {
                macro_rules! load {
                    ($($at:literal)*) => {[$({
                        let column = (first + $at).min(words - 1);
                        let bits = u32x8::from_slice(simd, &columns[column][start + row..][..8]);
                        if rotated() >> column & 1 == 1 { bits >> 1 | bits << 31 } else { bits }
                    }),*]};
                }
                let rows = transpose_halves(load!(0 1 2 3));
                for at in 0..4 {
                    rows[at].split().0.store_slice(&mut tile[(row + at) * words + first..][..4]);
                }
                for at in 0..4 {
                    rows[at]
                        .split()
                        .1
                        .store_slice(&mut tile[(row + 4 + at) * words + first..][..4]);
                }
            }
        }
        TILE_ROWS
    });
    done > 0
}

/// The inverse of [`fill`].
#[inline(never)]
pub fn drain<T>(
    tile: &Tile,
    columns: &mut [Column],
    start: usize,
    rotated: impl Fn() -> u64,
) -> bool {
    let done = kernel!(|simd| {
        let (words, start) = (size_of::<T>() / 4, start.min(BLOCK_ROWS - TILE_ROWS));
        let columns = &mut columns[..words];
        for first in (0..words.div_ceil(4)).map(|group| 4 * group) {
            for row in (0..TILE_ROWS / 8).map(|group| 8 * group) {
                macro_rules! load {
                    ($($at:literal)*) => {[$(
                        u32x4::from_slice(simd, &tile[(row + $at) * words + first..][..4])
                            .combine(u32x4::from_slice(simd, &tile[(row + $at + 4) * words + first..][..4]))
                    ),*]};
                }
                for (column, bits) in (first..).zip(transpose_halves(load!(0 1 2 3))) {
                    if column < words {
                        let bits = if rotated() >> column & 1 == 1 {
                            bits << 1 | bits >> 31
                        } else {
                            bits
                        };
                        bits.store_slice(&mut columns[column][start + row..][..8]);
                    }
                }
            }
        }
        TILE_ROWS
    });
    done > 0
}
