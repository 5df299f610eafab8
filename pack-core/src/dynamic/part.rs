//! One value within a list of codes.

use crate::walk::{Budget, CodeReader, Fault, Graph, Node, NodeId, Sink};

/// A value of a node, and just its own codes.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub graph: &'a Graph,
    pub id: NodeId,
    pub codes: &'a [i64],
}

impl<'a> Part<'a> {
    pub fn node(self) -> &'a Node {
        &self.graph[self.id]
    }

    /// The codes before its children: its variant or its length, or all if it has no children.
    pub fn header(self) -> &'a [i64] {
        match self.node() {
            Node::Leaf(_) | Node::String { .. } => self.codes,
            Node::Struct(_) | Node::Array { .. } | Node::Recursive(_) => &[],
            Node::Enum(_) | Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => {
                &self.codes[..1]
            }
        }
    }

    /// Each child with its step. An enum's one child is the struct of its variant's fields.
    pub fn children(self) -> impl Iterator<Item = (u64, Self)> {
        let first = self.codes.first().map_or(0, |&code| code as u64);
        let steps = match *self.node() {
            Node::Leaf(_) | Node::String { .. } => 0..0,
            Node::Struct(ref fields) => 0..fields.len() as u64,
            Node::Enum(_) => first..first + 1,
            Node::Array { len, .. } => 0..len,
            Node::Sequence { .. } | Node::Set { .. } => 0..first,
            Node::Map { .. } => 0..2 * first,
            Node::Recursive(_) => 0..1,
        };
        let mut rest = &self.codes[self.header().len()..];
        steps.map_while(move |step| {
            let id = self.node().child(step)?;
            let codes = rest.split_off(..self.graph.extent(id, rest).codes)?;
            Some((step, Self { id, codes, ..self }))
        })
    }

    /// The key of each entry of a set or map, and in a map its value.
    pub fn entries(self) -> impl Iterator<Item = (Self, Option<Self>)> {
        let is_map = matches!(self.node(), Node::Map { .. });
        let mut children = self.children().map(|(_, child)| child);
        core::iter::from_fn(move || {
            Some((children.next()?, is_map.then(|| children.next()).flatten()))
        })
    }

    /// The step to the key of a set's or a map's entry.
    pub fn key_step(self, entry: usize) -> u64 {
        entry as u64 * if matches!(self.node(), Node::Map { .. }) { 2 } else { 1 }
    }

    /// Gives it whole to `sink`. Its size was bounded when its codes were gathered.
    pub fn write(self, sink: &mut impl Sink) -> Result<(), Fault> {
        self.graph.walk(self.id, &mut CodeReader(self.codes), sink, &mut { Budget::UNLIMITED })
    }
}
