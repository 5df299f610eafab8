//! Lays out the rows of a schema that came from outside.

use pack_core::__private::walk::{self, Graph};
use pack_core::TypeSchema;
use pack_core::dynamic::{Node, NodeId};

use super::RowLayout;
use super::build::MAX_ARRAY_CODES;
use crate::replication::error::{ReplicationError, Result};

/// The most parts that any schema may flatten into.
const MOST_PARTS: u64 = 1 << 16;
/// A peer's type may be so many times as large as our own.
const GROWTH: usize = 4;
/// A row of fewer words than this counts as that many.
const SMALL_ROW: usize = 16;

impl RowLayout {
    /// A few shared nodes can stand for any number of fields, so that is bounded, by our `own` type
    /// if there is one.
    pub fn of_schema(schema: &TypeSchema, own: Option<&Graph>) -> Result<Self> {
        let limit = own.map_or(0, parts).saturating_mul(GROWTH as u64).max(MOST_PARTS);
        if parts(walk::graph(schema)) > limit {
            return Err(ReplicationError::too_large_a_type(format!("it has over {limit} parts")));
        }
        Ok(Self::new(walk::graph(schema).clone()))
    }

    /// The words of memory that a row takes.
    pub fn size(&self) -> usize {
        self.words + self.blobs
    }

    /// The largest row that a peer of this type may have at no cost.
    pub fn size_for_peers(&self) -> usize {
        GROWTH * self.size().max(SMALL_ROW)
    }
}

/// At least the nodes that laying out a row visits.
fn parts(graph: &Graph) -> u64 {
    measure(graph, Graph::ROOT, &mut vec![None; graph.nodes().len()]).parts
}

#[derive(Clone, Copy)]
struct Size {
    parts: u64,
    /// As an array's limit counts them.
    codes: u64,
}

fn measure(graph: &Graph, id: NodeId, known: &mut [Option<Size>]) -> Size {
    if let Some(size) = known[id] {
        return size;
    }
    let node = &graph[id];
    let codes = match node {
        Node::Leaf(leaf) => leaf.arity() as u64,
        Node::Struct(_) | Node::Array { .. } => 0,
        _ => 1,
    };
    let mut size = Size { parts: 1, codes };
    let is_flattened = matches!(node, Node::Struct(_) | Node::Enum(_) | Node::Array { .. });
    for child in node.children().filter(|_| is_flattened) {
        let child = measure(graph, child, known);
        size.parts = size.parts.saturating_add(child.parts);
        size.codes = size.codes.saturating_add(child.codes);
    }
    if let Node::Array { len, .. } = *node {
        size.codes = size.codes.saturating_mul(len);
        if (1..=MAX_ARRAY_CODES).contains(&size.codes) {
            size.parts = size.parts.saturating_mul(len);
        }
    }
    *known[id].insert(size)
}
