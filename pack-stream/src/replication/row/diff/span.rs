//! A stretch of a blob's bits.

use std::ops::Range;

use pack_core::__private::bits::{BitString, pieces};
use pack_core::__private::walk::{Budget, Graph};
use pack_core::BitReader;
use pack_core::dynamic::NodeId;

#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    bits: &'a BitString,
    pub start: u64,
    pub end: u64,
}

impl<'a> Span<'a> {
    pub fn whole(bits: &'a BitString) -> Self {
        Self { bits, start: 0, end: bits.bit_len() }
    }

    pub fn len(self) -> u64 {
        self.end - self.start
    }

    /// Another stretch of the same blob.
    pub fn at(self, Range { start, end }: Range<u64>) -> Self {
        Self { start, end, ..self }
    }

    /// Cuts off what `read` reads from its front.
    pub fn take<R>(&mut self, read: impl FnOnce(&mut BitReader<'_>) -> R) -> (Self, R) {
        let mut reader = BitReader::new(self.bits.bytes());
        reader.skip(self.start);
        let result = read(&mut reader);
        let start = std::mem::replace(&mut self.start, reader.bit_position());
        (self.at(start..self.start), result)
    }

    /// Cuts off the value at its front.
    pub fn take_value(&mut self, graph: &Graph, node: NodeId) -> Self {
        let mut budget = Budget::UNLIMITED;
        let (value, skipped) = self.take(|reader| graph.skip(node, reader, &mut budget));
        skipped.expect("a sender's blobs are what the encoder wrote");
        value
    }

    pub fn common_prefix(self, other: Self) -> u64 {
        let len = self.len().min(other.len());
        let first_difference = pieces(0..len).find_map(|(at, count)| {
            let differing = self.get(at, count) ^ other.get(at, count);
            (differing != 0).then(|| at + u64::from(differing.trailing_zeros()))
        });
        first_difference.unwrap_or(len)
    }

    pub fn common_suffix(self, other: Self) -> u64 {
        let len = self.len().min(other.len());
        let last_difference = pieces(0..len).find_map(|(back, count)| {
            let piece = |span: Self| span.get(span.len() - back - u64::from(count), count);
            let differing = (piece(self) ^ piece(other)) << (64 - count);
            (differing != 0).then(|| back + u64::from(differing.leading_zeros()))
        });
        last_difference.unwrap_or(len)
    }

    /// The same on every platform and in every run, so that packets are too.
    pub fn hash(self) -> u64 {
        pieces(0..self.len()).fold(self.len(), |hash, (at, count)| {
            (hash.rotate_left(29) ^ self.get(at, count)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }

    fn get(self, at: u64, count: u32) -> u64 {
        self.bits.get_padded(self.start + at, count)
    }
}

impl PartialEq for Span<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.common_prefix(*other) == self.len()
    }
}
