//! Makes Rust values from plain bits that were written under a file's schema.

use pack_core::dynamic::Budget;
use pack_core::schema::schema_of;
use pack_core::{BitReader, Limits, Pack};

use crate::file::Transcoder;
use crate::{FileError, FileSchema};

/// Reads values of type `T`, which may have changed since the file was written.
pub struct Bridge<T> {
    /// None if it has not.
    pub transcoder: Option<Transcoder>,
    transcoded: Vec<u8>,
    limits: Limits,
    /// A pointer, so that a replay's event type need not be `Pack` when it has no events.
    decode: fn(Limits, &[u8]) -> pack_core::Result<T>,
}

impl<T> Bridge<T> {
    pub fn new(stored: &FileSchema, limits: Limits) -> Result<Self, FileError>
    where
        T: Pack,
    {
        let own = FileSchema::of(schema_of::<T>());
        let transcoder = (own != *stored).then(|| Transcoder::new(stored, &own)).transpose()?;
        Ok(Self {
            transcoder,
            transcoded: Vec::new(),
            limits,
            decode: |limits, plain| limits.decode_prefix(plain).map(|(value, _)| value),
        })
    }

    /// Any zeros after the value are ignored.
    #[inline]
    pub fn read(&mut self, plain: &[u8]) -> Result<T, FileError> {
        let Some(transcoder) = &self.transcoder else {
            return Ok((self.decode)(self.limits, plain)?);
        };
        let (mut budget, max_len) =
            (Budget::new(self.limits, plain.len()), self.limits.allocation_for(plain.len()));
        transcoder.transcode(
            &mut BitReader::new(plain),
            &mut self.transcoded,
            &mut budget,
            max_len,
        )?;
        Ok((self.decode)(self.limits, &self.transcoded)?)
    }
}
