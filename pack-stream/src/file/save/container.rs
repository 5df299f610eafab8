//! The parts of a save, and the checksum round them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use pack_core::__private::bits::{ReadBits, varint};
use pack_core::{BitReader, BitWriter, Cause};

use crate::file::{FileError, FileKind};

const CHECKSUM_LEN: usize = 4;
/// The header, and the three lengths at their longest.
const MAX_PREAMBLE_LEN: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub(super) struct Container<'a> {
    pub schema: &'a [u8],
    pub body: &'a [u8],
    /// The length of the plain bits, if the body is entropy-coded.
    pub expanded_len: Option<u64>,
}

impl<'a> Container<'a> {
    /// Checks that `file` is one whole save, as it was written.
    pub fn parse(file: &'a [u8]) -> Result<Self, FileError> {
        let preamble = Preamble::parse(file)?;
        let whole = usize::try_from(preamble.file_len()).ok().and_then(|len| file.get(..len));
        let split = whole.and_then(|whole| whole.split_last_chunk());
        let (content, checksum) = split.ok_or(FileError::Truncated)?;
        if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
            return Err(FileError::Damaged { reason: "its checksum does not match" });
        }
        if file.len() > content.len() + CHECKSUM_LEN {
            return Err(FileError::Damaged { reason: "it has trailing bytes after its checksum" });
        }
        let (schema, body) = content[preamble.len..].split_at(preamble.schema_len as usize);
        Ok(Self { schema, body, expanded_len: preamble.expanded_len })
    }

    pub fn file_len(&self) -> usize {
        self.preamble().len() + self.schema.len() + self.body.len() + CHECKSUM_LEN
    }

    /// The bytes to leave before a body, for [`around`](Self::around) to fill.
    pub fn room(schema: &[u8]) -> usize {
        MAX_PREAMBLE_LEN as usize + schema.len()
    }

    /// Makes a file, in place, of a body that has so much [`room`](Self::room) before it.
    pub fn around(mut bytes: Vec<u8>, schema: &[u8], expanded_len: Option<u64>) -> Vec<u8> {
        let room = Self::room(schema);
        let preamble = Container { schema, body: &bytes[room..], expanded_len }.preamble();
        bytes.splice(..room, [&preamble, schema].concat());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn preamble(&self) -> Vec<u8> {
        let mut bytes = FileKind::Save.header().to_vec();
        let mut out = BitWriter::growing(&mut bytes);
        varint::write(self.schema.len() as u64, &mut out);
        varint::write(self.body.len() as u64, &mut out);
        out.write_bits(self.expanded_len.is_some().into(), 1);
        self.expanded_len.into_iter().for_each(|len| varint::write(len, &mut out));
        out.finish().expect("a Vec has room");
        bytes
    }
}

/// Reads no further than a save's start says that it goes, so that the wrong file costs nothing.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(|error| FileError::at(path, error))?;
    let mut bytes = Vec::new();
    let read_up_to = |len: u64, bytes: &mut Vec<u8>| {
        let mut rest = (&file).take(len.saturating_sub(bytes.len() as u64));
        rest.read_to_end(bytes).map_err(|error| FileError::at(path, error))
    };
    read_up_to(MAX_PREAMBLE_LEN, &mut bytes)?;
    // One byte more shows whether anything follows.
    read_up_to(Preamble::parse(&bytes)?.file_len().saturating_add(1), &mut bytes)?;
    Ok(bytes)
}

/// What comes before the schema.
struct Preamble {
    len: usize,
    schema_len: u64,
    body_len: u64,
    expanded_len: Option<u64>,
}

impl Preamble {
    fn parse(file: &[u8]) -> Result<Self, FileError> {
        FileKind::Save.check_header(file)?;
        Self::read_lengths(&file[FileKind::HEADER_LEN..]).map_err(|cause| match cause {
            Cause::Truncated => FileError::Truncated,
            _ => FileError::Damaged { reason: "its lengths are malformed" },
        })
    }

    fn read_lengths(bytes: &[u8]) -> Result<Self, Cause> {
        let mut input = BitReader::new(bytes);
        let (schema_len, body_len) = (varint::read(&mut input)?, varint::read(&mut input)?);
        let coded = input.take(1).ok_or(Cause::Truncated)? == 1;
        let expanded_len = coded.then(|| varint::read(&mut input)).transpose()?;
        let len = FileKind::HEADER_LEN + input.finish_prefix().map_err(|error| error.cause())?;
        Ok(Self { len, schema_len, body_len, expanded_len })
    }

    fn file_len(&self) -> u64 {
        let frame = (self.len + CHECKSUM_LEN) as u64;
        frame.saturating_add(self.schema_len).saturating_add(self.body_len)
    }
}
