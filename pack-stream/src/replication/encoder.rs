//! The one place where a user's value becomes bits.

use pack_core::{Cause, Pack};

use super::error::{ReplicationError, Result};

/// Encodes values into a buffer that it reuses.
#[derive(Debug)]
pub(crate) struct Encoder {
    buffer: Vec<u8>,
    limit: usize,
}

impl Encoder {
    pub fn new(limit: usize) -> Self {
        Self { buffer: Vec::new(), limit }
    }

    #[inline]
    pub fn encode<T: Pack>(&mut self, value: &T) -> Result<&[u8]> {
        let len = match pack_core::encode_into(value, &mut self.buffer) {
            Ok(len) => len,
            Err(error) => self.grow_and_retry(value, error)?,
        };
        Ok(&self.buffer[..len])
    }

    #[cold]
    fn grow_and_retry<T: Pack>(&mut self, value: &T, error: pack_core::Error) -> Result<usize> {
        match error.cause() {
            Cause::BufferTooSmall { needed } if needed <= self.limit => {
                self.buffer.resize(needed, 0);
                Ok(pack_core::encode_into(value, &mut self.buffer)?)
            }
            Cause::BufferTooSmall { .. } => {
                Err(ReplicationError::ValueTooLarge { limit: self.limit })
            }
            _ => Err(error.into()),
        }
    }

    /// A value that encodes but does not decode, as under a faulty converter, would make the other
    /// side refuse every packet that holds it, and so block all the others.
    #[inline]
    pub fn verify<T: Pack>(encoded: &[u8]) -> Result<()> {
        pack_core::decode::<T>(encoded)?;
        Ok(())
    }
}
