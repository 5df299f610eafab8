//! The start of a replay: its schemas and the user's header.

use std::io::{Read, Seek, SeekFrom};

use pack_core::Pack;

use super::record::{self, Found, Heading, Records};
use crate::{FileError, FileKind};

const DAMAGED: FileError =
    FileError::Damaged { reason: "its schema and header fail their checksum" };

/// The body of the first record.
#[derive(Pack)]
pub struct Head {
    pub schema: Vec<u8>,
    pub event_schema: Option<Vec<u8>>,
    pub header: Option<Header>,
    /// The entities' `strict` and `owner_only`. They follow as a message of their own, if any is set.
    #[pack(skip)]
    pub marks: Vec<bool>,
}

/// The user's header.
#[derive(Clone, Debug, Pack)]
pub struct Header {
    pub schema: Vec<u8>,
    pub plain: Vec<u8>,
}

impl Head {
    /// Returns the start of a file, and the seed of its other records' checksums.
    pub fn write(&self) -> Result<(Vec<u8>, u32), FileError> {
        let mut body = pack_core::encode(self)?;
        if !self.marks.is_empty() {
            body.extend(pack_core::encode(&self.marks)?);
        }
        let mut out = FileKind::Replay.header().to_vec();
        let heading = Heading { body_len: body.len() as u64, ..Heading::default() };
        let seed = crc32fast::hash(&out);
        record::write(&mut out, seed, &heading, None, &body);
        Ok((out, crc32fast::hash(&body)))
    }

    /// Also returns the file's other records, and where they start.
    pub fn read<R: Read + Seek>(mut reader: R) -> Result<(Self, Records<R>, u64), FileError> {
        let (base, end) = (reader.stream_position()?, reader.seek(SeekFrom::End(0))?);
        let mut records = Records {
            reader,
            base,
            len: end.saturating_sub(base),
            version: 0,
            head_seed: 0,
            seed: 0,
        };
        let mut start = [0; FileKind::HEADER_LEN];
        if FileKind::of(records.read_at(0, &mut start)?).is_none() {
            // A file that has just been written stands at its end.
            (records.base, records.len) = (0, end);
        }
        let start = records.read_at(0, &mut start)?;
        FileKind::Replay.check_header(start)?;
        (records.version, records.head_seed) = (start[start.len() - 1], crc32fast::hash(start));
        records.seed = records.head_seed;
        let record = match records.at(start.len() as u64)? {
            Found::Record(record) if record.bytes().end <= records.len => record,
            Found::Record(_) | Found::End => return Err(FileError::Truncated),
            Found::Head(_) | Found::Garbage => return Err(DAMAGED),
        };
        let mut body = Vec::new();
        if !records.read_body(&record, &mut body)? {
            return Err(DAMAGED);
        }
        records.seed = crc32fast::hash(&body);
        let head = Self::parse(&body)
            .map_err(|_| FileError::Damaged { reason: "its head is malformed" })?;
        Ok((head, records, record.bytes().end))
    }

    fn parse(body: &[u8]) -> pack_core::Result<Self> {
        let (head, len) = pack_core::decode_prefix(body)?;
        let marks = if len < body.len() { pack_core::decode(&body[len..])? } else { Vec::new() };
        Ok(Self { marks, ..head })
    }
}
