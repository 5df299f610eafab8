//! The one place where a user's value becomes bits.

use pack_core::{Cause, Pack};

use super::error::{ReplicationError, Result};
use crate::message::{Message, Validator};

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
}

/// A value of a Rust type, or a [`Message`].
pub(crate) trait Encodable {
    fn encoded<'a>(&'a self, encoder: &'a mut Encoder) -> Result<&'a [u8]>;

    /// Writes it over zeros, if that is quick and it fits. Its last encoding took `last_len` bytes.
    fn encode_short<const N: usize>(&self, bytes: &mut [u8; N], last_len: usize) -> bool;

    /// A value that encodes but does not decode, as under a faulty converter, would make the other
    /// side refuse every packet that holds it, and so block all the others.
    fn verify(encoded: &[u8], validator: Option<&Validator>) -> Result<()>;
}

impl<T: Pack> Encodable for T {
    #[inline]
    fn encoded<'a>(&'a self, encoder: &'a mut Encoder) -> Result<&'a [u8]> {
        encoder.encode(self)
    }

    #[inline(always)]
    fn encode_short<const N: usize>(&self, bytes: &mut [u8; N], last_len: usize) -> bool {
        let is_short = T::MAX_BITS.is_some_and(|bits| bits <= 8 * N as u64);
        (is_short || last_len <= N) && pack_core::encode_into(self, bytes).is_ok()
    }

    #[inline]
    fn verify(encoded: &[u8], _: Option<&Validator>) -> Result<()> {
        pack_core::decode::<T>(encoded)?;
        Ok(())
    }
}

impl Encodable for Message {
    #[inline]
    fn encoded<'a>(&'a self, encoder: &'a mut Encoder) -> Result<&'a [u8]> {
        let limit = encoder.limit;
        if self.0.len() <= limit {
            Ok(&self.0)
        } else {
            Err(ReplicationError::ValueTooLarge { limit })
        }
    }

    fn encode_short<const N: usize>(&self, _: &mut [u8; N], _: usize) -> bool {
        false
    }

    fn verify(encoded: &[u8], validator: Option<&Validator>) -> Result<()> {
        Ok(validator.iter().try_for_each(|validator| validator.check(encoded))?)
    }
}
