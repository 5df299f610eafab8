//! Gets at the numbers in a message.

use anyhow::Result;
use pack_core::dynamic::{Codes, Component, Leaf, Length, NodeId, Sink, Variants, Walker};
use pack_core::{BitReader, BitWriter, Cause, TypeSchema};
use pack_stream::Message;

/// Gives `visit` each leaf of a message, and a writer that takes all else as it is.
pub fn visit_leaves(
    schema: &TypeSchema,
    message: &Message,
    out: &mut BitWriter<'_>,
    visit: impl FnMut(NodeId, &Leaf, Codes, &mut BitWriter<'_>) -> Result<(), Cause>,
) -> Result<()> {
    Ok(Walker::new(schema).walk(&mut BitReader::new(&message.0), &mut Visitor { out, visit })?)
}

/// Gives `visit` the components of each leaf of floats.
pub fn visit_floats(
    schema: &TypeSchema,
    message: &Message,
    mut visit: impl FnMut(NodeId, &[f64]),
) -> Result<()> {
    visit_leaves(schema, message, &mut BitWriter::new(&mut []), |node, leaf, codes, _| {
        let (mut floats, mut len) = ([0.0; 4], 0);
        for component in leaf.components(codes) {
            floats[len] = match component {
                Component::F32(single) => single.into(),
                Component::F64(double) => double,
                _ => return Ok(()),
            };
            len += 1;
        }
        visit(node, &floats[..len]);
        Ok(())
    })
}

struct Visitor<'a, 'b, F> {
    out: &'a mut BitWriter<'b>,
    visit: F,
}

impl<F: FnMut(NodeId, &Leaf, Codes, &mut BitWriter<'_>) -> Result<(), Cause>> Sink
    for Visitor<'_, '_, F>
{
    fn leaf(&mut self, node: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        (self.visit)(node, leaf, codes, self.out)
    }

    fn variant(&mut self, node: NodeId, variants: &Variants, position: usize) -> Result<(), Cause> {
        self.out.variant(node, variants, position)
    }

    fn length(&mut self, node: NodeId, length: Length, len: u64) -> Result<(), Cause> {
        self.out.length(node, length, len)
    }

    fn byte(&mut self, node: NodeId, byte: u8) -> Result<(), Cause> {
        self.out.byte(node, byte)
    }
}
