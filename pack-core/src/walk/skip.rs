//! Passes over plain bits without decoding them.

use super::{Budget, Fault, Graph, NodeId, Variants, Visitor};
use crate::codec::{Leaf, Length};
use crate::{BitReader, Cause};

impl Graph {
    /// Moves `input` past one value of `node`. Parts of a fixed size are not looked at.
    #[inline]
    pub fn skip(
        &self,
        node: NodeId,
        input: &mut BitReader<'_>,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        match self.fixed_bits(node) {
            Some(bits) => Ok(skip_bits(input, bits)?),
            None => self.visit(node, &mut Skipper { input, in_bulk: Some(self) }, budget),
        }
    }
}

#[inline]
fn skip_bits(input: &mut BitReader<'_>, count: u64) -> Result<(), Cause> {
    if count > input.remaining_bits() {
        return Err(Cause::Truncated);
    }
    input.skip(count);
    Ok(())
}

/// Reads a value and keeps nothing.
#[derive(Debug)]
pub struct Skipper<'a, 'b> {
    /// The bits.
    pub input: &'a mut BitReader<'b>,
    /// With the graph, it leaps over elements of a fixed size.
    pub in_bulk: Option<&'a Graph>,
}

impl Visitor for Skipper<'_, '_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        leaf.read(self.input).map(drop)
    }

    #[inline]
    fn variant(&mut self, _: NodeId, variants: &Variants) -> Result<usize, Cause> {
        variants.read(self.input)
    }

    #[inline]
    fn length(&mut self, _: NodeId, length: Length) -> Result<u64, Cause> {
        length.read(self.input)
    }

    #[inline]
    fn byte(&mut self, _: NodeId) -> Result<(), Cause> {
        skip_bits(self.input, 8)
    }

    #[inline]
    fn bulk(&mut self, node: NodeId, _: u64, left: u64) -> Result<u64, Cause> {
        let Some(bits) = self.in_bulk.and_then(|graph| graph.element_bits(node)) else {
            return Ok(0);
        };
        skip_bits(self.input, bits.saturating_mul(left))?;
        Ok(left)
    }
}
