//! The framing of chunks and of the index: a marker, a checksummed heading, a checksummed body.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use pack_core::{BitReader, Pack};

use crate::FileKind;

/// Where a search for the next record stops. It is not UTF-8, and no byte repeats.
const MARKER: [u8; 4] = [0xF7, b'r', b'e', b'c'];
const CHECKSUM_BYTES: usize = 4;
const MAX_HEADING_BYTES: usize =
    MARKER.len() + pack_core::max_bytes::<(Heading, Links)>() + CHECKSUM_BYTES;

/// What a record holds. One with no frames is the index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pack)]
pub struct Heading {
    /// The number of frames in all earlier chunks.
    #[pack(varint)]
    pub frames_before: u64,
    #[pack(varint)]
    pub frames: u64,
    #[pack(varint)]
    pub first_tick: u64,
    /// From the first tick to the last.
    #[pack(varint)]
    pub span: u64,
    #[pack(varint)]
    pub body_len: u64,
    /// The zeros that end the body.
    #[pack(varint)]
    pub padding: u64,
}

impl Heading {
    pub fn last_tick(&self) -> u64 {
        self.first_tick + self.span
    }

    pub fn is_possible(&self) -> bool {
        self.first_tick.checked_add(self.span).is_some()
            && self.frames_before.checked_add(self.frames).is_some()
            && self.frames.saturating_sub(1) <= self.span
            && self.padding <= self.body_len
    }
}

/// Ties a record to the chunks before it, by their checksums. Two recordings with one schema have
/// the same head, so nothing else tells their chunks apart.
#[derive(Clone, Copy, Debug, PartialEq, Pack)]
pub struct Links {
    pub first: u32,
    /// Its low half, which only recordings that began alike depend on.
    pub previous: u16,
}

impl Links {
    /// Those of the record that follows one with these links and this checksum.
    pub fn after(links: Option<Self>, checksum: u32) -> Self {
        Self { first: links.map_or(checksum, |links| links.first), previous: checksum as u16 }
    }
}

/// Checksums start from the head's, which ties each record to its schema, and a body's from its
/// heading's.
fn checksum(seed: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(bytes);
    hasher.finalize()
}

/// Appends a record, whose `body` has its padding already, and returns its checksum. It has links
/// if any frames come before it.
pub fn write(
    out: &mut Vec<u8>,
    seed: u32,
    heading: &Heading,
    links: Option<Links>,
    body: &[u8],
) -> u32 {
    let heading = match links {
        Some(links) => pack_core::encode(&(heading, links)),
        None => pack_core::encode(heading),
    };
    let heading = heading.expect("varints hold any number");
    out.extend(MARKER);
    let mut sum = seed;
    for part in [&heading[..], body] {
        sum = checksum(sum, part);
        out.extend(part);
        out.extend(sum.to_le_bytes());
    }
    sum
}

/// A record whose heading is intact. The file may end before its body does.
#[derive(Clone, Copy)]
pub struct Record {
    pub heading: Heading,
    pub links: Option<Links>,
    pub start: u64,
    pub body_start: u64,
    heading_sum: u32,
}

impl Record {
    pub fn bytes(&self) -> Range<u64> {
        let body_end = self.body_start.saturating_add(self.heading.body_len);
        self.start..body_end.saturating_add(CHECKSUM_BYTES as u64)
    }
}

/// What lies at some place in a file.
#[derive(Clone, Copy)]
pub enum Found {
    Record(Record),
    /// The head of a replay that was appended to this one, and its place.
    Head(u64),
    /// The file ends within a heading, or has only zeros here, as a crash may leave it.
    End,
    Garbage,
}

/// The records of a file.
pub struct Records<R> {
    pub reader: R,
    /// Where the replay starts in the reader. All other places count from here.
    pub base: u64,
    pub len: u64,
    pub version: u8,
    /// Where the checksums of a head start from, and those of the other records.
    pub head_seed: u32,
    pub seed: u32,
}

impl<R: Read + Seek> Records<R> {
    /// Fills `bytes` from `start` on, or as much of it as the file has.
    pub fn read_at<'a>(&mut self, start: u64, bytes: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let len = self.len.saturating_sub(start).min(bytes.len() as u64) as usize;
        if len > 0 {
            self.reader.seek(SeekFrom::Start(self.base + start))?;
            self.reader.read_exact(&mut bytes[..len])?;
        }
        Ok(&bytes[..len])
    }

    pub fn at(&mut self, start: u64) -> io::Result<Found> {
        let mut bytes = [0; MAX_HEADING_BYTES];
        let bytes = self.read_at(start, &mut bytes)?;
        Ok(self.parse(start, bytes))
    }

    /// The first record at or after `start` that is `wanted`, unless another replay starts first.
    pub fn search(
        &mut self,
        mut start: u64,
        wanted: impl Fn(&Record) -> bool,
    ) -> io::Result<Found> {
        const BLOCK: usize = 1024;
        let mut bytes = [0; BLOCK + MAX_HEADING_BYTES];
        while start < self.len {
            let bytes = self.read_at(start, &mut bytes)?;
            for i in (0..bytes.len().min(BLOCK)).filter(|&i| bytes[i] == MARKER[0]) {
                match self.parse(start + i as u64, &bytes[i..]) {
                    Found::Record(record) if wanted(&record) => return Ok(Found::Record(record)),
                    head @ Found::Head(_) => return Ok(head),
                    _ => {}
                }
            }
            start += BLOCK as u64;
        }
        Ok(Found::End)
    }

    /// The checksum that a record ends with, whether it is right or not.
    pub fn stored_checksum(&mut self, record: &Record) -> io::Result<u32> {
        let mut sum = [0; CHECKSUM_BYTES];
        self.read_at(record.bytes().end - CHECKSUM_BYTES as u64, &mut sum)?;
        Ok(u32::from_le_bytes(sum))
    }

    /// Reads a body, without its padding. Returns whether it is whole and intact.
    pub fn read_body(&mut self, record: &Record, body: &mut Vec<u8>) -> io::Result<bool> {
        let end = record.bytes().end;
        if end > self.len {
            return Ok(false);
        }
        let len =
            usize::try_from(end - record.body_start).map_err(|_| io::ErrorKind::OutOfMemory)?;
        body.clear();
        body.try_reserve(len)?;
        body.resize(len, 0);
        let (data, sum) = self.read_at(record.body_start, body)?.split_at(len - CHECKSUM_BYTES);
        let intact = checksum(record.heading_sum, data).to_le_bytes() == sum;
        body.truncate(len - CHECKSUM_BYTES - record.heading.padding as usize);
        Ok(intact)
    }

    fn parse(&self, start: u64, bytes: &[u8]) -> Found {
        let Some(rest) = bytes.strip_prefix(&MARKER) else {
            let ends = MARKER.starts_with(bytes) || bytes.iter().all(|&byte| byte == 0);
            return if ends { Found::End } else { Found::Garbage };
        };
        let (heading, links, len) = match self.read_heading(rest) {
            Ok(decoded) => decoded,
            Err(error) if error.cause() == pack_core::Cause::Truncated => return Found::End,
            Err(_) => return Found::Garbage,
        };
        let Some(&sum) = rest[len..].first_chunk() else { return Found::End };
        let heading_sum = checksum(self.seed, &rest[..len]);
        if heading_sum != u32::from_le_bytes(sum) || !heading.is_possible() {
            let is_head = checksum(self.head_seed, &rest[..len]).to_le_bytes() == sum;
            return if is_head {
                Found::Head(start.saturating_sub(FileKind::HEADER_LEN as u64))
            } else {
                Found::Garbage
            };
        }
        let body_start = start + (MARKER.len() + len + CHECKSUM_BYTES) as u64;
        Found::Record(Record { heading, links, start, body_start, heading_sum })
    }

    fn read_heading(&self, bytes: &[u8]) -> pack_core::Result<(Heading, Option<Links>, usize)> {
        let mut reader = BitReader::new(bytes);
        let heading: Heading = reader.read()?;
        let links = (self.version > 1 && heading.frames_before > 0).then(|| reader.read());
        Ok((heading, links.transpose()?, reader.finish_prefix()?))
    }
}
