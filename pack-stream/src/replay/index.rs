//! The list of a replay's chunks: written at its end, and rebuilt from the chunks if that is lost.

use std::io::{self, Read, Seek};
use std::ops::{Range, RangeInclusive};

use pack_core::__private::bits::varint;
use pack_core::{BitReader, Pack};

use super::chunk::ChunkInfo;
use super::record::{self, Found, Heading, Links, Record, Records};
use super::scan::{self, Ending, TRAILER_BYTES};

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
    entries: Vec<(Entry, u32)>,
    links: Option<Links>,
    frames: u64,
    next_tick: u64,
    len: u64,
}

impl IndexWriter {
    /// For a file whose head has this checksum and length.
    pub fn new(seed: u32, len: u64) -> Self {
        Self { seed, entries: Vec::new(), links: None, frames: 0, next_tick: 0, len }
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
        let checksum = record::write(out, self.seed, &heading, self.links, &body);
        self.links = Some(Links::after(self.links, checksum));
        let len = (out.len() - start) as u64;
        let entry =
            Entry { frames, gap: first_tick - self.next_tick, holes: span - (frames - 1), len };
        self.entries.push((entry, checksum));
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
        record::write(out, self.seed, &heading, self.links, &body);
        out.extend(self.len.to_le_bytes());
    }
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
            && let Some(chunks) = listed(&body, records.version, start..place)
            && !starts_with_other_chunk(records, start, &record)?
        {
            return Ok(Self { chunks, ending: Ending::Index });
        }
        let (chunks, ending) = scan::run(records, start, place)?;
        Ok(Self { chunks, ending })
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

/// Whether a recording was written over the start of the one that `index` belongs to.
fn starts_with_other_chunk(
    records: &mut Records<impl Read + Seek>,
    start: u64,
    index: &Record,
) -> io::Result<bool> {
    let (Some(links), Found::Record(first)) = (index.links, records.at(start)?) else {
        return Ok(false);
    };
    Ok(records.stored_checksum(&first)? != links.first
        && records.read_body(&first, &mut Vec::new())?)
}

/// The chunks that an index lists, if they fill `bytes` exactly.
fn listed(body: &[u8], version: u8, bytes: Range<u64>) -> Option<Vec<ChunkInfo>> {
    let mut reader = BitReader::new(body);
    let mut entries = Vec::new();
    for _ in 0..varint::read(&mut reader).ok()? {
        entries.push((
            reader.read::<Entry>().ok()?,
            (version > 1).then(|| reader.read()).transpose().ok()?,
        ));
    }
    reader.finish().ok()?;
    let (mut next_tick, mut start, mut total) = (Some(0u64), bytes.start, 0u64);
    let mut chunks = Vec::new();
    for (Entry { frames, gap, holes, len }, checksum) in entries {
        let first = next_tick?.checked_add(gap)?;
        let last = first.checked_add(frames.checked_sub(1)?)?.checked_add(holes)?;
        let end = start.checked_add(len)?;
        chunks.push(ChunkInfo {
            ticks: first..=last,
            frames,
            bytes: start..end,
            lost: false,
            checksum,
        });
        (next_tick, start, total) = (last.checked_add(1), end, total.checked_add(frames)?);
    }
    (start == bytes.end).then_some(chunks)
}
