//! Types of nothing but structs and leaves, as most entities are. They need no walk.

use pack_core::__private::codec::MAX_AXES;
use pack_core::__private::walk::{Graph, leaf_codes};
use pack_core::BitWriter;
use pack_core::dynamic::{Leaf, Node, NodeId};

/// The leaves of such a type, in wire order.
#[derive(Default)]
pub struct Flat {
    pub leaves: Vec<(NodeId, Leaf)>,
    /// The most structs one within another.
    pub depth: u64,
}

impl Flat {
    /// Nodes can be shared, so a small schema can have any number of parts.
    const MAX_NODES: u64 = 1024;

    pub fn of(graph: &Graph) -> Option<Self> {
        let mut flat = Self::default();
        if graph.steps(Graph::ROOT) > Self::MAX_NODES {
            return None;
        }
        flat.add(graph, Graph::ROOT, 0).map(|()| flat)
    }

    /// Stops at codes that stand for no value.
    #[inline]
    pub fn write(&self, mut codes: &[i64], writer: &mut BitWriter<'_>) -> Option<()> {
        for (_, leaf) in &self.leaves {
            let codes = leaf_codes(codes.split_off(..leaf.arity())?, MAX_AXES);
            leaf.contains(codes).then(|| leaf.write(codes, writer))?;
        }
        Some(())
    }

    fn add(&mut self, graph: &Graph, node: NodeId, depth: u64) -> Option<()> {
        match &graph[node] {
            Node::Leaf(leaf) => self.leaves.push((node, **leaf)),
            Node::Struct(fields) => {
                self.depth = self.depth.max(depth + 1);
                fields.iter().try_for_each(|field| self.add(graph, field.node, depth + 1))?;
            }
            _ => return None,
        }
        Some(())
    }
}
