//! Lays values and results out for the caller.

use pack_core::dynamic::{Codes, Leaf, Length, NodeId, Sink, Variants, Walker};
use pack_core::{BitReader, Cause, TypeSchema};
use pack_stream::Message;

use super::{COUNT_BYTES, size_of};
use crate::error::Result;

/// A number that takes no bits in a message takes up to 16 bytes here.
const MOST_BYTES: usize = 1 << 28;

pub struct Writer<'a>(pub &'a mut Vec<u8>);

impl Sink for Writer<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> std::result::Result<(), Cause> {
        let (words, len) = (leaf.dequantize(codes), leaf.array_len().unwrap_or(1));
        // A 128-bit integer has two words. Copies of a fixed size need no call.
        match size_of(leaf.primitive()) {
            1 => self.0.extend(words[..len].iter().map(|&word| word as u8)),
            2 => self.0.extend(words[..len].iter().flat_map(|&word| (word as u16).to_le_bytes())),
            4 => self.0.extend(words[..len].iter().flat_map(|&word| (word as u32).to_le_bytes())),
            size => {
                self.0.extend(words[..len * size / 8].iter().flat_map(|word| word.to_le_bytes()))
            }
        }
        if self.0.len() > MOST_BYTES { Err(Cause::AllocationLimit) } else { Ok(()) }
    }

    fn variant(
        &mut self,
        _: NodeId,
        _: &Variants,
        position: usize,
    ) -> std::result::Result<(), Cause> {
        self.count(position as u64)
    }

    fn length(&mut self, _: NodeId, _: Length, len: u64) -> std::result::Result<(), Cause> {
        self.count(len)
    }

    fn byte(&mut self, _: NodeId, byte: u8) -> std::result::Result<(), Cause> {
        self.0.push(byte);
        Ok(())
    }
}

impl Writer<'_> {
    fn count(&mut self, count: u64) -> std::result::Result<(), Cause> {
        let count = u32::try_from(count).ok().filter(|_| self.0.len() <= MOST_BYTES);
        self.0.extend(count.ok_or(Cause::AllocationLimit)?.to_le_bytes());
        Ok(())
    }
}

/// The message has been checked already.
pub fn put_value(out: &mut Vec<u8>, schema: &TypeSchema, message: &Message) -> Result<()> {
    Ok(Walker::new(schema).walk(&mut BitReader::new(&message.0), &mut Writer(out))?)
}

pub fn put_list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut put: impl FnMut(&mut Vec<u8>, T) -> Result<()>,
) -> Result<()> {
    let (start, mut count) = (out.len(), 0u32);
    out.extend([0; COUNT_BYTES]);
    for item in items {
        put(out, item)?;
        count += 1;
    }
    out[start..][..COUNT_BYTES].copy_from_slice(&count.to_le_bytes());
    Ok(())
}

pub fn put_option<const N: usize>(out: &mut Vec<u8>, number: Option<[u8; N]>) {
    out.extend(u32::from(number.is_some()).to_le_bytes());
    out.extend(number.into_iter().flatten());
}

pub fn put_text(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.as_bytes());
}
