//! Passing over and copying plain bits without decoding them.

use pack_core::bits::{ReadBits, WriteBits};
use pack_core::codec::{Leaf, Length};
use pack_core::dynamic::{Budget, Fault, Graph, NodeId, Variants, Visitor};
use pack_core::{BitReader, BitWriter, Cause};

/// Moves `input` past one value of `node`. Parts of a fixed size are not looked at.
pub(super) fn skip(
    graph: &Graph,
    node: NodeId,
    input: &mut BitReader<'_>,
    budget: &mut Budget,
) -> Result<(), Fault> {
    match graph.fixed_bits(node) {
        Some(bits) => Ok(skip_bits(input, bits)?),
        None => graph.visit(node, &mut Skipper { input, in_bulk: Some(graph) }, budget),
    }
}

pub(super) fn copy_bits(
    input: &mut BitReader<'_>,
    mut count: u64,
    out: &mut BitWriter<'_>,
) -> Result<(), Cause> {
    while count > 0 {
        let step = count.min(56) as u32;
        out.put(input.take(step).ok_or(Cause::Truncated)?, step);
        count -= u64::from(step);
    }
    Ok(())
}

fn skip_bits(input: &mut BitReader<'_>, count: u64) -> Result<(), Cause> {
    if count > input.remaining_bits() {
        return Err(Cause::Truncated);
    }
    input.skip(count);
    Ok(())
}

/// Reads a value and keeps nothing.
pub(super) struct Skipper<'a, 'b> {
    pub input: &'a mut BitReader<'b>,
    /// With the graph, it leaps over elements of a fixed size.
    pub in_bulk: Option<&'a Graph>,
}

impl Visitor for Skipper<'_, '_> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        leaf.read(self.input).map(drop)
    }

    fn variant(&mut self, _: NodeId, variants: &Variants) -> Result<usize, Cause> {
        variants.read(self.input)
    }

    fn length(&mut self, _: NodeId, length: Length) -> Result<u64, Cause> {
        length.read(self.input)
    }

    fn byte(&mut self, _: NodeId) -> Result<(), Cause> {
        skip_bits(self.input, 8)
    }

    fn bulk(&mut self, node: NodeId, _: u64, left: u64) -> Result<u64, Cause> {
        let Some(bits) = self.in_bulk.and_then(|graph| graph.element_bits(node)) else {
            return Ok(0);
        };
        skip_bits(self.input, bits.saturating_mul(left))?;
        Ok(left)
    }
}
