//! What is known of a chunk without reading its body.

use std::io::{self, Read, Seek};
use std::ops::{Range, RangeInclusive};

use super::record::{Found, Heading, Record, Records};

/// A run of frames that starts at a keyframe, and can be read with no other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkInfo {
    pub(super) ticks: RangeInclusive<u64>,
    pub(super) frames: u64,
    pub(super) bytes: Range<u64>,
    /// It is known only as a hole between other chunks.
    pub(super) lost: bool,
    /// As the index has it.
    pub(super) checksum: Option<u32>,
}

impl ChunkInfo {
    /// From its first frame's tick to its last. If both the chunk's heading and the index are
    /// damaged, all the ticks between its neighbours.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.ticks.clone()
    }

    /// The number of its frames, or zero if damage hides it.
    pub fn frame_count(&self) -> u64 {
        self.frames
    }

    /// Its place in the file.
    pub fn bytes(&self) -> Range<u64> {
        self.bytes.clone()
    }

    pub(super) fn lost(ticks: RangeInclusive<u64>, frames: u64, bytes: Range<u64>) -> Self {
        Self { ticks, frames, bytes, lost: true, checksum: None }
    }

    pub(super) fn of(heading: &Heading, bytes: Range<u64>) -> Self {
        Self {
            ticks: heading.first_tick..=heading.last_tick(),
            frames: heading.frames,
            bytes,
            lost: false,
            checksum: None,
        }
    }

    /// The chunk's record, unless its heading is damaged or another chunk has taken its place.
    pub(super) fn find(
        &self,
        records: &mut Records<impl Read + Seek>,
    ) -> io::Result<Option<Record>> {
        let Found::Record(record) = records.at(self.bytes.start)? else { return Ok(None) };
        let checksum = self.checksum.map(|_| records.stored_checksum(&record)).transpose()?;
        Ok((Self { checksum, ..Self::of(&record.heading, record.bytes()) } == *self)
            .then_some(record))
    }
}
