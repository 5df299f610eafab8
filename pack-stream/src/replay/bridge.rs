//! Makes Rust values from plain bits that were written under a file's schema.

use pack_core::__private::walk::Graph;
use pack_core::{BitReader, Limits, Pack};

use super::frame::PADDING;
use crate::file::{Transcoder, limits};
use crate::{FileError, FileSchema, Message};

/// Reads values of type `T`, which may have changed since the file was written.
pub struct Bridge<T> {
    /// None if it has not.
    pub transcoder: Option<Transcoder>,
    transcoded: Vec<u8>,
    limits: Option<Limits>,
    /// A pointer, so that a replay's event type need not be `Pack` when it has no events.
    decode: fn(Limits, &[u8]) -> pack_core::Result<T>,
}

impl Bridge<Message> {
    pub fn verbatim() -> Self {
        let decode = |_, plain: &[u8]| Ok(Message(plain[..plain.len() - PADDING].into()));
        Self { transcoder: None, transcoded: Vec::new(), limits: None, decode }
    }
}

impl<T> Bridge<T> {
    pub fn new(stored: &FileSchema, limits: Option<Limits>) -> Result<Self, FileError>
    where
        T: Pack,
    {
        let own = Graph::of::<T>();
        let transcoder = (own.to_stored() != stored.as_bytes())
            .then(|| Transcoder::new(stored.graph(), &own))
            .transpose()?;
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
        let limits = limits::or_default(self.limits, plain.len());
        let Some(transcoder) = &self.transcoder else { return Ok((self.decode)(limits, plain)?) };
        transcoder.transcode(&mut BitReader::new(plain), &mut self.transcoded, limits)?;
        Ok((self.decode)(limits, &self.transcoded)?)
    }
}

/// Fails if a player under these limits could not read a value from its plain bits.
pub type Check = fn(Option<Limits>, &[u8]) -> Result<(), FileError>;

pub fn check<T: Pack>(limits: Option<Limits>, plain: &[u8]) -> Result<(), FileError> {
    limits::or_default(limits, plain.len()).decode_prefix::<T>(plain)?;
    Ok(())
}

/// Gives the schema to record for a type.
pub type SchemaOf = fn() -> Result<FileSchema, FileError>;
