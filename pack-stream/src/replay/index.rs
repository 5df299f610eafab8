//! The list of a replay's chunks: written at its end, and rebuilt from the chunks if that is lost.

use std::io::{self, Read, Seek};
use std::ops::{Range, RangeInclusive};

use pack_core::Pack;

use super::record::{self, Found, Heading, Record, Records};

/// The file ends with the place of the index.
const TRAILER_BYTES: u64 = 8;

/// A run of frames that starts at a keyframe, and can be read with no other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkInfo {
    ticks: RangeInclusive<u64>,
    frames: u64,
    bytes: Range<u64>,
    /// It is known only as a hole between other chunks.
    lost: bool,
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

    fn of(heading: &Heading, bytes: Range<u64>) -> Self {
        Self {
            ticks: heading.first_tick..=heading.last_tick(),
            frames: heading.frames,
            bytes,
            lost: false,
        }
    }

    /// The chunk's record, unless its heading is damaged.
    pub(super) fn find(
        &self,
        records: &mut Records<impl Read + Seek>,
    ) -> io::Result<Option<Record>> {
        Ok(match records.at(self.bytes.start)? {
            Found::Record(record) if Self::of(&record.heading, record.bytes()) == *self => {
                Some(record)
            }
            _ => None,
        })
    }
}

/// A chunk, as the index stores it.
#[derive(Pack)]
struct Entry {
    #[pack(varint)]
    frames: u64,
    /// The ticks between the chunk before and this one.
    #[pack(varint)]
    gap: u64,
    /// The ticks within the chunk that have no frame.
    #[pack(varint)]
    holes: u64,
    #[pack(varint)]
    len: u64,
}

/// Lays out a replay's records, and remembers them for the index.
pub struct IndexWriter {
    seed: u32,
    entries: Vec<Entry>,
    frames: u64,
    next_tick: u64,
    len: u64,
}

impl IndexWriter {
    /// For a file whose head has this checksum and length.
    pub fn new(seed: u32, len: u64) -> Self {
        Self { seed, entries: Vec::new(), frames: 0, next_tick: 0, len }
    }

    /// Appends a chunk of some frames, and pads its body to `least_len`.
    pub fn write_chunk(
        &mut self,
        out: &mut Vec<u8>,
        ticks: RangeInclusive<u64>,
        frames: u64,
        least_len: u64,
        mut body: Vec<u8>,
    ) {
        let padding = least_len.saturating_sub(body.len() as u64);
        body.resize(body.len() + padding as usize, 0);
        let (first_tick, span) = (*ticks.start(), ticks.end() - ticks.start());
        let heading = Heading {
            frames_before: self.frames,
            frames,
            first_tick,
            span,
            body_len: body.len() as u64,
            padding,
        };
        let start = out.len();
        record::write(out, self.seed, &heading, &body);
        let len = (out.len() - start) as u64;
        self.entries.push(Entry {
            frames,
            gap: first_tick - self.next_tick,
            holes: span - (frames - 1),
            len,
        });
        self.frames += frames;
        self.next_tick = ticks.end().saturating_add(1);
        self.len += len;
    }

    /// Appends the index and the trailer.
    pub fn write_index(&self, out: &mut Vec<u8>) {
        let body = pack_core::encode(&self.entries).expect("varints hold any number");
        let heading = Heading {
            frames_before: self.frames,
            body_len: body.len() as u64,
            ..Heading::default()
        };
        record::write(out, self.seed, &heading, &body);
        out.extend(self.len.to_le_bytes());
    }
}

/// How a file ends.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Index,
    DamagedIndex,
    Cut,
}

/// The chunks of a file, by rising tick.
pub struct Index {
    pub chunks: Vec<ChunkInfo>,
    ending: Ending,
}

impl Index {
    /// Finds the chunks of a file whose first record is at `start`.
    pub fn read(records: &mut Records<impl Read + Seek>, start: u64) -> io::Result<Self> {
        let mut trailer = [0; TRAILER_BYTES as usize];
        records.read_at(records.len.saturating_sub(TRAILER_BYTES), &mut trailer)?;
        let place = u64::from_le_bytes(trailer);
        let mut body = Vec::new();
        if let Found::Record(record) = records.at(place)?
            && record.heading.frames == 0
            && record.bytes().end == records.len.saturating_sub(TRAILER_BYTES)
            && records.read_body(&record, &mut body)?
            && let Some(chunks) = listed(&body, start..place)
        {
            return Ok(Self { chunks, ending: Ending::Index });
        }
        let mut scan = Scan { chunks: Vec::new(), frames: 0, end: start };
        let ending = scan.run(records, place)?;
        Ok(Self { chunks: scan.chunks, ending })
    }

    pub fn is_cut(&self) -> bool {
        self.ending == Ending::Cut
    }

    pub fn is_damaged(&self) -> bool {
        self.ending == Ending::DamagedIndex
    }

    pub fn frame_count(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.frames).sum()
    }

    /// From the first tick to the last, of the chunks whose ticks are known.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        let mut known = self.chunks.iter().filter(|chunk| !chunk.lost).map(|chunk| &chunk.ticks);
        let first = known.next()?;
        Some(*first.start()..=*known.next_back().unwrap_or(first).end())
    }
}

/// The chunks that an index lists, if they fill `bytes` exactly.
fn listed(body: &[u8], bytes: Range<u64>) -> Option<Vec<ChunkInfo>> {
    let (mut next_tick, mut start, mut total) = (Some(0u64), bytes.start, 0u64);
    let mut chunks = Vec::new();
    for Entry { frames, gap, holes, len } in pack_core::decode::<Vec<Entry>>(body).ok()? {
        let first = next_tick?.checked_add(gap)?;
        let last = first.checked_add(frames.checked_sub(1)?)?.checked_add(holes)?;
        let end = start.checked_add(len)?;
        chunks.push(ChunkInfo { ticks: first..=last, frames, bytes: start..end, lost: false });
        (next_tick, start, total) = (last.checked_add(1), end, total.checked_add(frames)?);
    }
    (start == bytes.end).then_some(chunks)
}

/// Hops from heading to heading, and searches for the next one where a hop fails.
struct Scan {
    chunks: Vec<ChunkInfo>,
    frames: u64,
    /// Where the next record should be.
    end: u64,
}

impl Scan {
    fn run(
        &mut self,
        records: &mut Records<impl Read + Seek>,
        index_place: u64,
    ) -> io::Result<Ending> {
        // If bytes are missing from a body, the next record begins before that body should end.
        let mut search_start = self.end;
        while self.end != records.len {
            let record = match records.at(self.end)? {
                Found::Record(record) if self.follows(&record.heading) => record,
                found => match records.search(search_start, |heading| self.follows(heading))? {
                    Some(record) => record,
                    None if self.end == index_place => return Ok(Ending::DamagedIndex),
                    None => {
                        self.end_early(records.len, matches!(found, Found::End));
                        break;
                    }
                },
            };
            self.add(&record);
            if record.heading.frames == 0 {
                let whole = self.end.saturating_add(TRAILER_BYTES) <= records.len;
                return Ok(if whole { Ending::DamagedIndex } else { Ending::Cut });
            }
            search_start = record.body_start;
        }
        Ok(Ending::Cut)
    }

    fn next_tick(&self) -> Option<u64> {
        self.chunks.last().map_or(Some(0), |chunk| chunk.ticks.end().checked_add(1))
    }

    /// Whether a record can come next, if need be after some that were lost.
    fn follows(&self, heading: &Heading) -> bool {
        let Some(missing) = heading.frames_before.checked_sub(self.frames) else { return false };
        let earliest = self.next_tick().and_then(|tick| tick.checked_add(missing));
        heading.frames == 0 || earliest.is_some_and(|tick| tick <= heading.first_tick)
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
            self.chunks.push(ChunkInfo {
                ticks: tick..=last_tick,
                frames,
                bytes: self.end..end,
                lost: true,
            });
        }
    }

    /// No record follows. A last chunk that the file ends within is merely cut.
    fn end_early(&mut self, len: u64, cleanly: bool) {
        if self.end > len {
            self.chunks.pop();
        } else if !cleanly {
            self.add_lost(u64::MAX, 0, len);
        }
    }
}
