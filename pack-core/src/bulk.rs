//! Large values, such as logs, inventories and meshes, in fewer bytes than a message.
//!
//! It takes the same types and attributes as [`encode`](crate::encode), and gives back the same
//! value. Each leaf of the type becomes a column, and each block of a column takes the form that suits
//! its data: an exact width above a base, differences, or a dictionary.
//!
//! ```
//! use pack_core::{Pack, bulk};
//!
//! #[derive(Debug, PartialEq, Pack)]
//! struct Visit {
//!     time: u64,
//!     page: String,
//! }
//!
//! let visit = |i: u64| Visit { time: 1_700_000_000 + 3 * i, page: ["/", "/shop"][i as usize % 2].into() };
//! let log: Vec<Visit> = (0..10_000).map(visit).collect();
//!
//! let bytes = bulk::encode(&log)?;
//! assert!(bytes.len() * 50 < pack_core::encode(&log)?.len());
//! assert_eq!(bulk::decode::<Vec<Visit>>(&bytes)?, log);
//! # Ok::<(), pack_core::Error>(())
//! ```
//!
//! A value that is too small to gain is stored as its message, behind one byte. What is inside a
//! recursive field keeps the layout of a message too.

use alloc::vec::Vec;
use core::fmt;

use crate::coder::{Auto, Decoder, Encoder, Faults, Flow, Plain, flow, schema_of, stopped};
use crate::stream::{Input, Output};
use crate::tables::{
    Arena, Footprint, Kind, RowWriter, TableReader, TableWriter, Totals, split_root,
};
use crate::{BitReader, BitWriter, Decode, Encode, Limits, Result};

/// With fewer bytes than this for each heading, a value may be smaller as a message.
const LEAST_BYTES_A_HEADING: usize = 64;
/// A value that takes more memory might not open under the limits of a message.
const MOST_MEMORY_OF_A_MESSAGE: usize = 4 << 20;

/// Encodes a value into a new `Vec`.
///
/// # Errors
/// The very ones of [`encode`](crate::encode).
pub fn encode<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut buffer = Buffer::new();
    buffer.encode(value)?;
    Ok(buffer.bytes.into_vec())
}

/// Decodes a value that fills `bytes`. No input makes it panic, hang or allocate beyond the limits of
/// [`Buffer::new`].
///
/// # Errors
/// As for [`decode`](crate::decode).
pub fn decode<T: Decode>(bytes: &[u8]) -> Result<T> {
    Buffer::new().decode(bytes)
}

/// Encodes and decodes values of any types, and reuses its memory.
///
/// ```
/// let mut buffer = pack_core::bulk::Buffer::new();
/// let bytes = buffer.encode(&vec![7u32; 5000])?.to_vec();
/// assert_eq!(buffer.decode::<Vec<u32>>(&bytes)?, [7; 5000]);
/// # Ok::<(), pack_core::Error>(())
/// ```
#[derive(Default)]
pub struct Buffer {
    limits: Limits,
    writer: TableWriter,
    reader: TableReader,
    /// The bits of the recursive fields.
    spill: Vec<u8>,
    bytes: Arena,
}

impl Buffer {
    /// A buffer under the default [`Limits`]. Since a constant column takes next to no bytes, they
    /// allow a value 2 GiB of memory, or 256 times its input if that is more.
    pub fn new() -> Self {
        Self::default()
    }

    /// A buffer that decodes under these limits. Lower them for bytes from strangers.
    pub fn with_limits(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// As [`encode`], and lends the bytes.
    ///
    /// # Errors
    /// As for that.
    pub fn encode<T: Encode + ?Sized>(&mut self, value: &T) -> Result<&[u8]> {
        self.encode_with(
            const { Footprint::of(schema_of::<T>()) },
            &|row, spill| Auto::<Plain>::encode_row(value, row, spill),
            &|writer| writer.write(value),
        )
    }

    /// All types share it.
    fn encode_with(
        &mut self,
        footprint: Footprint,
        write_row: &dyn Fn(&mut RowWriter<'_>, &mut Output<'_, '_>) -> Flow,
        write_message: &dyn Fn(&mut BitWriter<'_>) -> Result<()>,
    ) -> Result<&[u8]> {
        self.writer.close();
        self.spill.clear();
        self.bytes.clear();
        let (mut row, _) = self.writer.rows(1, || footprint);
        let mut spill = BitWriter::growing(&mut self.spill);
        let written =
            spill.all_or_nothing(|spill| write_row(&mut row, spill).and(flow(row.is_valid)));
        // The tables don't track where a fault lies. The message tells, or holds what is too long.
        if written.and_then(|()| spill.finish()).is_ok() {
            let Totals { len, headings, memory } = self.writer.finish();
            let len = len + self.spill.len();
            if len > headings.saturating_mul(LEAST_BYTES_A_HEADING)
                || memory > MOST_MEMORY_OF_A_MESSAGE
                || is_over(len, write_message)?
            {
                self.bytes.byte(Kind::Tables as u8);
                self.writer.append_to(&mut self.bytes);
                self.bytes.add(&self.spill);
                return Ok(self.bytes.bytes());
            }
        }
        self.spill.clear();
        let mut message = BitWriter::growing(&mut self.spill);
        write_message(&mut message)?;
        message.finish()?;
        self.bytes.byte(Kind::Message as u8);
        self.bytes.add(&self.spill);
        Ok(self.bytes.bytes())
    }

    /// As [`decode`], under this buffer's limits.
    ///
    /// # Errors
    /// As for that.
    pub fn decode<T: Decode>(&mut self, bytes: &[u8]) -> Result<T> {
        let (Kind::Tables, tables) = Kind::split(bytes)? else {
            return self.limits.decode(&bytes[1..]);
        };
        let spill = split_root(&mut self.reader, tables)?;
        let (reader, mut fault) =
            (BitReader::with_limits(spill, self.limits.for_bulk(bytes.len())), None);
        let mut input = Input { reader, fault: &mut fault };
        let root = self.reader.rows(tables, 1, || const { Footprint::of(schema_of::<T>()) });
        let value = input
            .check(root)
            .and_then(|(mut row, _)| Auto::<Plain>::decode_row(&mut row, &mut input));
        let Ok(value) = value else { return Err(stopped(fault)) };
        input.reader.finish()?;
        self.reader.finish()?;
        Ok(value)
    }
}

/// Whether a message takes over `len` bytes.
fn is_over(len: usize, write: &dyn Fn(&mut BitWriter<'_>) -> Result<()>) -> Result<bool> {
    let mut counter = BitWriter::new(&mut []);
    write(&mut counter)?;
    Ok(counter.bit_len().div_ceil(8) > len as u64)
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").field("limits", &self.limits).finish_non_exhaustive()
    }
}
