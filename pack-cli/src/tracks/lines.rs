//! Bytes to numbered lines of text, in any usual encoding and with any line ending.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::ReadError;

/// The longest line, and the longest row that spans lines, in bytes of UTF-8.
pub const MAX_LINE_BYTES: usize = 1 << 20;
const SAMPLE_LINES: usize = 10_000;
const SAMPLE_BYTES: usize = 4 << 20;

/// Files that get mistaken for CSV, by their first bytes.
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive or a workbook"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"\xfd7zX", "compressed with xz"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd"),
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
];

pub(super) struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// Lines read for `sample`, and not yet given out.
    ahead: VecDeque<String>,
    bytes: Vec<u8>,
    after_carriage_return: bool,
    /// The number of the line last given out.
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start)?;
        if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic))
        {
            return Err(ReadError::in_file(format!(
                "this file is {format}; save it as CSV, in UTF-8 or UTF-16"
            )));
        }
        let unmarked_utf16 = match start[..] {
            [1..=127, 0, 1..=127, 0] => Some(UTF_16LE),
            [0, 1..=127, 0, 1..=127] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(unmarked_utf16)
            .utf8_passthru(true)
            .build(Cursor::new(start).chain(input));
        Ok(Self {
            input: BufReader::with_capacity(1 << 16, Box::new(decoded)),
            ahead: VecDeque::new(),
            bytes: Vec::new(),
            after_carriage_return: false,
            number: 0,
        })
    }

    /// The first lines of the file, which `next` will still give.
    pub fn sample(&mut self) -> Result<&[String], ReadError> {
        let mut size = 0;
        while self.ahead.len() < SAMPLE_LINES && size < SAMPLE_BYTES {
            let mut line = String::new();
            if !self.read(&mut line, self.ahead.len() as u64 + 1)? {
                break;
            }
            size += line.len();
            self.ahead.push_back(line);
        }
        Ok(self.ahead.make_contiguous())
    }

    /// Appends the next line to `line`, without its ending. False at the end of the file.
    pub fn next(&mut self, line: &mut String) -> Result<bool, ReadError> {
        self.number += 1;
        match self.ahead.pop_front() {
            Some(text) => {
                line.push_str(&text);
                Ok(true)
            }
            None => self.read(line, self.number),
        }
    }

    fn read(&mut self, line: &mut String, number: u64) -> Result<bool, ReadError> {
        self.bytes.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                if self.bytes.is_empty() {
                    return Ok(false);
                }
                break;
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() + length > MAX_LINE_BYTES {
                return Err(ReadError::at(number, "the line is longer than 1 MiB"));
            }
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        match str::from_utf8(&self.bytes) {
            // Joined files have a byte order mark at the start of each part; DOS ends one with Ctrl-Z.
            Ok(text) => line.push_str(text.trim_start_matches(['\u{feff}', '\u{1a}'])),
            Err(_) => line.push_str(&WINDOWS_1252.decode_without_bom_handling(&self.bytes).0),
        }
        Ok(true)
    }
}
