//! Orders entries by their keys' encodings, which is the same on every run and platform.

use alloc::vec::Vec;
use core::ops::Range;

use crate::bits::load_partial;
use crate::coder::{Encoder, Flow, Sink, stopped};
use crate::stream::Output;
use crate::{BitWriter, Cause, Error};

pub struct Keyed<'a, K, X> {
    pub key: &'a K,
    pub extra: X,
    bytes: Range<usize>,
    bits: u64,
}

pub struct Sorted<'a, K, X> {
    pub entries: Vec<Keyed<'a, K, X>>,
    bytes: Vec<u8>,
}

impl<'a, K, X> Sorted<'a, K, X> {
    /// Fails with the number of an entry whose key can't be encoded, or is repeated.
    pub fn new<C: Encoder<K>>(
        entries: impl Iterator<Item = (&'a K, X)>,
        depth: u32,
    ) -> Result<Self, (usize, Error)> {
        let mut sorted =
            Self { entries: Vec::with_capacity(entries.size_hint().0), bytes: Vec::new() };
        for (i, (key, extra)) in entries.enumerate() {
            let (start, mut fault) = (sorted.bytes.len(), None);
            let mut output = Output::new(BitWriter::growing(&mut sorted.bytes), &mut fault, depth);
            if C::encode(key, &mut output).is_err() {
                return Err((i, stopped(fault)));
            }
            let bits = output.writer.bit_len();
            let len = output.writer.finish().map_err(|error| (i, error))?;
            sorted.entries.push(Keyed { key, extra, bytes: start..start + len, bits });
        }
        let code = |entry: &Keyed<K, X>| &sorted.bytes[entry.bytes.clone()];
        sorted.entries.sort_unstable_by(|a, b| code(a).cmp(code(b)));
        match sorted.entries.windows(2).position(|pair| code(&pair[0]) == code(&pair[1])) {
            Some(i) => Err((i + 1, Cause::DuplicateKey.into())),
            None => Ok(sorted),
        }
    }

    pub fn code(&self, entry: &Keyed<'a, K, X>) -> &[u8] {
        &self.bytes[entry.bytes.clone()]
    }

    /// Copies the key's bits. Encoding it anew would take exponential time on sets of sets.
    pub fn write_key<C: Encoder<K>, S: Sink>(&self, entry: &Keyed<'a, K, X>, sink: &mut S) -> Flow {
        if S::OBSERVES {
            return C::encode(entry.key, sink);
        }
        let mut left = entry.bits;
        for word in self.code(entry).chunks(8) {
            sink.put(load_partial(word), left.min(64) as u32);
            left = left.saturating_sub(64);
        }
        Ok(())
    }
}
