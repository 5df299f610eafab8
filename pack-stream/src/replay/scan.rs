//! Finds the chunks of a replay that has no index to go by.

use std::io::{self, Read, Seek};

use super::chunk::ChunkInfo;
use super::record::{Found, Links, Record, Records};

/// The file ends with the place of the index.
pub(super) const TRAILER_BYTES: u64 = 8;

/// How a file ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    Index,
    DamagedIndex,
    Cut,
}

/// Hops from heading to heading, and searches for the next one where a hop fails.
pub fn run(
    records: &mut Records<impl Read + Seek>,
    start: u64,
    index_place: u64,
) -> io::Result<(Vec<ChunkInfo>, Ending)> {
    let mut scan = Scan { chunks: Vec::new(), frames: 0, end: start, last: None, first: None };
    let ending = scan.run(records, index_place)?;
    Ok((scan.chunks, ending))
}

struct Scan {
    chunks: Vec<ChunkInfo>,
    frames: u64,
    /// Where the next record should be.
    end: u64,
    /// The latest chunk, and the links that its stored checksum gives the next record.
    last: Option<(Record, Links)>,
    /// The checksum of this recording's first chunk, once it is known.
    first: Option<u32>,
}

impl Scan {
    fn run(
        &mut self,
        records: &mut Records<impl Read + Seek>,
        index_place: u64,
    ) -> io::Result<Ending> {
        while self.end != records.len {
            let next = records.at(self.end)?;
            // If bytes are missing from a body, the next record begins before that body should end.
            let search_start = self.last.map_or(self.end, |(last, _)| last.body_start);
            let found = match next {
                Found::Record(record) if self.follows(&record) && !self.disowns_last(&record) => {
                    next
                }
                _ => records.search(search_start, |record| self.follows(record))?,
            };
            let record = match found {
                Found::Record(record) if !self.disowns_intact_last(&record, records)? => record,
                Found::Record(_) => return Ok(self.end_in_doubt(records.len)),
                Found::Head(start) => return Ok(self.end_early(start, start == self.end)),
                _ if self.end == index_place => return Ok(Ending::DamagedIndex),
                // One chunk, and then another recording: either may be the stranger.
                _ if self.chunks.len() == 1
                    && matches!(next, Found::Record(record) if self.disowns_last(&record)) =>
                {
                    return Ok(self.end_in_doubt(records.len));
                }
                _ => return Ok(self.end_early(records.len, matches!(next, Found::End))),
            };
            self.add(&record);
            if record.heading.frames == 0 {
                let whole = self.end.saturating_add(TRAILER_BYTES) <= records.len;
                return Ok(if whole { Ending::DamagedIndex } else { Ending::Cut });
            }
            self.link(record, records)?;
        }
        Ok(Ending::Cut)
    }

    fn next_tick(&self) -> Option<u64> {
        self.chunks.last().map_or(Some(0), |chunk| chunk.ticks.end().checked_add(1))
    }

    /// Whether a record can come next, if need be after some that were lost.
    fn follows(&self, Record { heading, links, .. }: &Record) -> bool {
        let Some(missing) = heading.frames_before.checked_sub(self.frames) else { return false };
        let earliest = self.next_tick().and_then(|tick| tick.checked_add(missing));
        (heading.frames == 0 || earliest.is_some_and(|tick| tick <= heading.first_tick))
            && self.first.zip(*links).is_none_or(|(first, links)| first == links.first)
    }

    /// Whether a record claims to come right after the latest chunk, but links to another.
    fn disowns_last(&self, record: &Record) -> bool {
        record.heading.frames_before == self.frames
            && self.last.zip(record.links).is_some_and(|((_, expected), links)| links != expected)
    }

    /// The stored checksum of a damaged chunk proves nothing.
    fn disowns_intact_last(
        &self,
        record: &Record,
        records: &mut Records<impl Read + Seek>,
    ) -> io::Result<bool> {
        match self.last {
            Some((last, _)) if self.disowns_last(record) => {
                records.read_body(&last, &mut Vec::new())
            }
            _ => Ok(false),
        }
    }

    fn link(&mut self, record: Record, records: &mut Records<impl Read + Seek>) -> io::Result<()> {
        let next = Links::after(record.links, records.stored_checksum(&record)?);
        if record.links.is_some()
            || records.version > 1 && records.read_body(&record, &mut Vec::new())?
        {
            self.first = Some(next.first);
        }
        self.last = Some((record, next));
        Ok(())
    }

    fn add(&mut self, record: &Record) {
        let heading = &record.heading;
        if let Some(overlapped) = self.chunks.last_mut().filter(|_| record.start < self.end) {
            // It no longer agrees with its heading, so it reads as damaged.
            (overlapped.bytes.end, self.end) = (record.start, record.start);
        }
        if heading.frames_before > self.frames {
            let last_tick = if heading.frames == 0 { u64::MAX } else { heading.first_tick - 1 };
            self.add_lost(last_tick, heading.frames_before - self.frames, record.start);
        }
        if heading.frames > 0 {
            self.chunks.push(ChunkInfo::of(heading, record.bytes()));
        }
        (self.frames, self.end) = (heading.frames_before + heading.frames, record.bytes().end);
    }

    fn add_lost(&mut self, last_tick: u64, frames: u64, end: u64) {
        if let Some(tick) = self.next_tick() {
            self.chunks.push(ChunkInfo::lost(tick..=last_tick, frames, self.end..end));
        }
    }

    /// No record follows before `len`. A last chunk that the replay ends within is merely cut.
    fn end_early(&mut self, len: u64, cleanly: bool) -> Ending {
        if self.end > len {
            self.chunks.pop();
        } else if !cleanly {
            self.add_lost(u64::MAX, 0, len);
        }
        Ending::Cut
    }

    /// The latest chunk and what follows it are of two recordings, so neither is played.
    fn end_in_doubt(&mut self, len: u64) -> Ending {
        self.end = self.chunks.pop().map_or(self.end, |chunk| chunk.bytes.start);
        self.end_early(len, false)
    }
}
