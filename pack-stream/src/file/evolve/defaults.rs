//! Takes a part out of a field's default, for an element or a field that a file lacks.

use pack_core::__private::walk::{Budget, Graph};
use pack_core::dynamic::{Node, NodeId};
use pack_core::{BitReader, BitWriter, Result};

/// The way to a node: each parent, and the step into its child.
pub(super) type Trail = [(NodeId, u64)];

/// A default's plain bits, and where the wanted part starts in them.
pub(super) struct Part {
    bytes: Vec<u8>,
    start: u64,
}

impl Part {
    /// The end of `trail`, in the default of the innermost field on it whose default has that part.
    pub fn at(graph: &Graph, trail: &Trail) -> Result<Option<Self>> {
        for (depth, &(parent, step)) in trail.iter().enumerate().rev() {
            let field = graph.fields(parent).get(step as usize);
            let Some(default) = field.and_then(|field| field.default.as_ref()) else { continue };
            let mut bytes = Vec::new();
            let mut out = BitWriter::growing(&mut bytes);
            default.write(&mut out)?;
            out.finish()?;
            let mut input = BitReader::new(&bytes);
            if trail[depth + 1..]
                .iter()
                .all(|&(parent, step)| enter(graph, parent, step, &mut input))
            {
                return Ok(Some(Self { start: input.bit_position(), bytes }));
            }
        }
        Ok(None)
    }

    pub fn bits(&self) -> BitReader<'_> {
        let mut input = BitReader::new(&self.bytes);
        input.skip(self.start);
        input
    }
}

/// Moves from the start of a value to that of a child. Returns whether it has that child.
fn enter(graph: &Graph, parent: NodeId, step: u64, input: &mut BitReader<'_>) -> bool {
    let mut budget = Budget::UNLIMITED;
    match &graph[parent] {
        Node::Enum(variants) => variants.read(input) == Ok(step as usize),
        node @ (Node::Struct(_) | Node::Array { .. }) => (0..step)
            .filter_map(|earlier| node.child(earlier))
            .all(|earlier| graph.skip(earlier, input, &mut budget).is_ok()),
        _ => false,
    }
}
