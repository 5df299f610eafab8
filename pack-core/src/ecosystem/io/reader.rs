//! Framed messages from a `Read`.

use alloc::vec::Vec;
use std::io::{self, ErrorKind, Read};

use super::{DEFAULT_MAX_LEN, MORE, failure};
use crate::{Cause, Decode, Limits};

/// Reads messages from a stream; see the [module](super) for an example.
///
/// It never reads beyond a message, and so reads a length byte by byte: give it a
/// [`BufReader`](std::io::BufReader) if each read is a system call. Its buffer grows with the bytes
/// that arrive, not with the length that they claim.
#[derive(Debug)]
pub struct Reader<R> {
    stream: R,
    max_len: usize,
    limits: Limits,
    /// What has arrived of the current message, length included.
    message: Vec<u8>,
}

impl<R: Read> Reader<R> {
    /// Reads messages of up to 1 MiB, under the default [`Limits`].
    pub fn new(stream: R) -> Self {
        Self { stream, max_len: DEFAULT_MAX_LEN, limits: Limits::new(), message: Vec::new() }
    }

    /// Sets the greatest length of a value's encoding, in bytes.
    #[must_use]
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// Sets the limits under which each message is decoded.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads the next message, or `None` if the stream ends before one begins.
    ///
    /// # Errors
    /// - Those of the stream, such as `WouldBlock`, and [`ErrorKind::UnexpectedEof`] if it ends
    ///   within a message. The next call carries on where this stopped.
    /// - [`ErrorKind::InvalidData`] around an [`Error`](crate::Error) if the message doesn't
    ///   [`decode`](crate::decode). The next call reads the next message.
    /// - The same if its length is malformed or too great. Every later call fails alike.
    pub fn read<T: Decode>(&mut self) -> io::Result<Option<T>> {
        let invalid = |error| failure(ErrorKind::InvalidData, error);
        loop {
            let length = parse_length(&self.message, self.max_len);
            let missing = match length.map_err(|cause| invalid(cause.into()))? {
                None => 1,
                Some((len, bytes)) if bytes.len() < len => len - bytes.len(),
                Some((_, bytes)) => {
                    let value = self.limits.decode(bytes);
                    self.message.clear();
                    return value.map(Some).map_err(invalid);
                }
            };
            if self.stream.by_ref().take(missing as u64).read_to_end(&mut self.message)? < missing {
                if self.message.is_empty() {
                    return Ok(None);
                }
                return Err(failure(ErrorKind::UnexpectedEof, Cause::Truncated));
            }
        }
    }

    /// The stream.
    pub fn get_ref(&self) -> &R {
        &self.stream
    }

    /// The stream. Reading or writing it directly puts the messages out of step.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.stream
    }

    /// Returns the stream, and drops any part of a message that has been read.
    pub fn into_inner(self) -> R {
        self.stream
    }
}

/// The length and the bytes after it, or `None` if it is not all there yet.
fn parse_length(message: &[u8], max: usize) -> Result<Option<(usize, &[u8])>, Cause> {
    const MALFORMED: Cause = Cause::Custom("the message's length prefix is malformed");
    // Nine groups of seven bits hold any length that a buffer can have.
    const MOST_GROUPS: usize = 9;

    let mut len = 0;
    for (i, &byte) in message.iter().enumerate().take(MOST_GROUPS) {
        len |= u64::from(byte & !MORE) << (7 * i);
        match byte {
            MORE.. => {}
            0 if i > 0 => return Err(MALFORMED),
            _ if len > max as u64 => return Err(Cause::TooLong { len, max: max as u64 }),
            _ => return Ok(Some((len as usize, &message[i + 1..]))),
        }
    }
    if message.len() < MOST_GROUPS { Ok(None) } else { Err(MALFORMED) }
}
