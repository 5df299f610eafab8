//! The engine of the bulk format, which `docs/formats/bulk.md` specifies.
//!
//! A value is a tree of *tables*: one for the elements of each collection, and one for the fields of
//! each variant. A table's *columns* hold 32-bit *words*. Its rows are gathered a *block* at a time,
//! so that they are packed while they are in the cache, and each column of a block is a `list`.

mod bytes;
mod footprint;
pub(crate) mod lanes;
mod list;
mod narrow;
mod prefetch;
mod reader;
mod strings;
#[cfg(feature = "simd")]
pub(crate) mod tile;
mod words;
mod writer;

pub(crate) use bytes::Arena;
pub(crate) use footprint::{Footprint, Placement, has_fields, is_byte};
pub(crate) use prefetch::prefetch;
pub use reader::RowReader;
pub(crate) use reader::{TableReader, split_root};
pub(crate) use words::{read_codes, write_codes};
pub use writer::RowWriter;
pub(crate) use writer::{TableWriter, Totals};

use crate::Cause;

/// The most rows of a block.
pub(crate) const BLOCK_ROWS: usize = 2048;

/// One column of a block. The spare words keep the columns of a row out of one cache set.
type Column = [u32; BLOCK_ROWS + 16];

/// The first byte, which tells what follows.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Message,
    Tables,
}

impl Kind {
    pub fn split(bytes: &[u8]) -> Result<(Self, &[u8]), Cause> {
        match bytes {
            [0, rest @ ..] => Ok((Self::Message, rest)),
            [1, rest @ ..] => Ok((Self::Tables, rest)),
            [] => Err(Cause::Truncated),
            _ => Err(Cause::Custom("the first byte is not that of the bulk format")),
        }
    }
}
