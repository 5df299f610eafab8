//! Finds where a save's bits go.

use pack_core::__private::walk::{Budget, Graph, Visitor};
use pack_core::Cause;
use pack_core::dynamic::{Leaf, Length, NodeId, Variants};

use crate::file::FileError;

/// The bits that `visitor` takes for each node of one value. `spent` tells its total so far.
pub(super) fn bits_by_node<V: Visitor>(
    graph: &Graph,
    visitor: V,
    spent: fn(&V) -> f64,
    mut budget: Budget,
) -> Result<Vec<f64>, FileError> {
    let mut meter = Meter { visitor, spent, counted: 0.0, bits: vec![0.0; graph.nodes().len()] };
    let walked = graph.visit(Graph::ROOT, &mut meter, &mut budget);
    walked.map_err(|fault| FileError::stored(&fault, graph))?;
    Ok(meter.bits)
}

struct Meter<V> {
    visitor: V,
    spent: fn(&V) -> f64,
    counted: f64,
    bits: Vec<f64>,
}

impl<V> Meter<V> {
    fn count<T>(&mut self, node: NodeId, step: impl FnOnce(&mut V) -> T) -> T {
        let result = step(&mut self.visitor);
        let spent = (self.spent)(&self.visitor);
        self.bits[node] += spent - std::mem::replace(&mut self.counted, spent);
        result
    }
}

impl<V: Visitor> Visitor for Meter<V> {
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        self.count(node, |visitor| visitor.leaf(node, leaf))
    }

    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        self.count(node, |visitor| visitor.variant(node, variants))
    }

    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        self.count(node, |visitor| visitor.length(node, length))
    }

    fn byte(&mut self, node: NodeId) -> Result<(), Cause> {
        self.count(node, |visitor| visitor.byte(node))
    }

    fn bulk(&mut self, node: NodeId, done: u64, left: u64) -> Result<u64, Cause> {
        self.count(node, |visitor| visitor.bulk(node, done, left))
    }
}
