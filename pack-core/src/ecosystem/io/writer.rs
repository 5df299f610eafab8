//! Framed messages to a `Write`.

use alloc::collections::VecDeque;
use std::io::{self, ErrorKind, Write};

use super::{DEFAULT_MAX_LEN, MORE, failure};
use crate::{Cause, Encode};

/// Writes messages to a stream; see the [module](super) for an example.
#[derive(Debug)]
pub struct Writer<W> {
    stream: W,
    max_len: usize,
    unsent: VecDeque<u8>,
}

impl<W: Write> Writer<W> {
    /// Writes messages of up to 1 MiB, which is also a [`Reader`](super::Reader)'s default.
    pub fn new(stream: W) -> Self {
        Self { stream, max_len: DEFAULT_MAX_LEN, unsent: VecDeque::new() }
    }

    /// Sets the greatest length of a value's encoding, in bytes.
    #[must_use]
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// Writes one message. The stream gets its length and its bytes in one call.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidInput`] around an [`Error`](crate::Error) if the value can't be encoded
    /// or is too long; none of it is then written.
    ///
    /// After an error of the stream, such as `WouldBlock`, the message is kept, so don't write it
    /// again: the next `write` or [`flush`](Self::flush) carries on where this stopped.
    pub fn write<T: Encode + ?Sized>(&mut self, value: &T) -> io::Result<()> {
        let bytes =
            crate::encode(value).map_err(|error| failure(ErrorKind::InvalidInput, error))?;
        if bytes.len() > self.max_len {
            let cause = Cause::TooLong { len: bytes.len() as u64, max: self.max_len as u64 };
            return Err(failure(ErrorKind::InvalidInput, cause));
        }
        let mut len = bytes.len();
        while len >= MORE.into() {
            self.unsent.push_back(len as u8 | MORE);
            len >>= 7;
        }
        self.unsent.push_back(len as u8);
        self.unsent.extend(bytes);
        self.send()
    }

    /// Writes the bytes that are still unsent, and flushes the stream.
    ///
    /// # Errors
    /// Those of the stream. It may be called again.
    pub fn flush(&mut self) -> io::Result<()> {
        self.send()?;
        self.stream.flush()
    }

    /// The number of bytes that the stream has not taken yet. It grows while a peer doesn't read.
    pub fn unsent(&self) -> usize {
        self.unsent.len()
    }

    /// The stream.
    pub fn get_ref(&self) -> &W {
        &self.stream
    }

    /// The stream. Reading or writing it directly puts the messages out of step.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.stream
    }

    /// Flushes, and returns the stream.
    ///
    /// # Errors
    /// As for [`flush`](Self::flush); call that first if the stream may block.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        Ok(self.stream)
    }

    fn send(&mut self) -> io::Result<()> {
        while !self.unsent.is_empty() {
            match self.stream.write(self.unsent.as_slices().0) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        // Starts the ring afresh, so that the next message lies in one piece.
        self.unsent.clear();
        Ok(())
    }
}
