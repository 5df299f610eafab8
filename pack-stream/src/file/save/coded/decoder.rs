//! A coded body to plain bits.

use pack_core::__private::bits::{BitString, WriteBits};
use pack_core::__private::entropy::{COST_PER_BIT, Coder, RangeDecoder};
use pack_core::__private::walk::{Graph, Visitor};
use pack_core::Cause;
use pack_core::dynamic::{Codes, Leaf, Length, NodeId, Variants};

use super::symbols::{Symbols, Token, has_token};

const LARGEST_LEAF_BITS: u64 = 512;

/// Copied and verbatim bits are not checked here: whatever reads the result trusts no bits.
pub(in crate::file::save) struct Decoder<'a> {
    graph: &'a Graph,
    symbols: Symbols<RangeDecoder<'a>>,
    out: BitString,
    /// The size that the file claims for the plain bits. They grow only as they are decoded.
    claimed_bits: u64,
}

impl<'a> Decoder<'a> {
    pub fn new(graph: &'a Graph, body: &'a [u8], plain_len: usize) -> Self {
        let symbols = Symbols::new(RangeDecoder::new(body), graph, plain_len);
        let claimed_bits = (plain_len as u64).saturating_mul(8);
        Self { graph, symbols, out: BitString::EMPTY, claimed_bits }
    }

    pub fn bits_read(&self) -> f64 {
        self.symbols.coder.cost() as f64 / f64::from(COST_PER_BIT)
    }

    /// The plain bits of the value that was walked.
    pub fn finish(self) -> pack_core::Result<Vec<u8>> {
        self.symbols.coder.finish()?;
        if self.out.bit_len().next_multiple_of(8) != self.claimed_bits {
            return Err(Cause::InvalidCode.into());
        }
        Ok(self.out.into_bytes())
    }

    fn check(&mut self) -> Result<(), Cause> {
        self.symbols.coder.check().map_err(|error| error.cause())?;
        self.make_room(0)
    }

    /// Makes room for `count` more bits and then a leaf, but never far more than is claimed.
    #[inline]
    fn make_room(&mut self, count: u64) -> Result<(), Cause> {
        let len = self.out.bit_len().saturating_add(count);
        if len > self.claimed_bits {
            return Err(Cause::InvalidCode);
        }
        if len + LARGEST_LEAF_BITS > self.out.capacity() {
            let doubled = (2 * self.out.capacity()).min(self.claimed_bits);
            self.out.reserve_total(doubled.max(len) + LARGEST_LEAF_BITS);
        }
        Ok(())
    }

    fn repeat(&mut self, distance: u64, count: u64) -> Result<(), Cause> {
        if distance == 0 || distance > self.out.bit_len() {
            return Err(Cause::InvalidCode);
        }
        self.make_room(count)?;
        self.out.repeat(distance, count);
        Ok(())
    }

    fn verbatim(&mut self, mut count: u64) -> Result<(), Cause> {
        while count > 0 {
            let step = count.min(64) as u32;
            self.out.put(self.symbols.coder.decode_direct(step), step);
            self.check()?;
            count -= u64::from(step);
        }
        Ok(())
    }
}

impl Visitor for Decoder<'_> {
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        let codes = self.symbols.leaf(node, leaf, Codes::default());
        if !leaf.contains(codes) {
            return Err(Cause::InvalidCode);
        }
        leaf.write(codes, &mut self.out);
        self.check()
    }

    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        let position = self.symbols.variant(node, variants.len(), 0);
        variants.write(position, &mut self.out)?;
        self.check().map(|()| position)
    }

    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        let len = self.symbols.length(node, length, 0);
        length.write(len, &mut self.out)?;
        self.check().map(|()| len)
    }

    fn byte(&mut self, node: NodeId) -> Result<(), Cause> {
        self.out.put(self.symbols.byte(node, 0).into(), 8);
        self.check()
    }

    fn bulk(&mut self, node: NodeId, done: u64, left: u64) -> Result<u64, Cause> {
        let bits = self.graph.element_bits(node);
        if bits == Some(0) {
            return Ok(left);
        }
        if !has_token(bits, done, left) {
            return Ok(0);
        }
        let possible = |count| (1..=left).contains(&count);
        match (self.symbols.token(node, bits, Token::Element), bits) {
            (Token::Element, _) => {
                self.symbols.look_back(node, bits, self.out.bytes(), self.out.bit_len());
                Ok(0)
            }
            (Token::Copy { count, distance }, _) if possible(count) => {
                self.repeat(distance, count.saturating_mul(bits.unwrap_or(distance)))?;
                self.check().map(|()| count)
            }
            (Token::Verbatim { count }, Some(bits)) if possible(count) => {
                self.verbatim(count.saturating_mul(bits)).map(|()| count)
            }
            _ => Err(Cause::InvalidCode),
        }
    }
}
