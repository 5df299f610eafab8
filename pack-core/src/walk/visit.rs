//! The one traversal of a value by its graph.

use super::{Budget, Fault, Graph, Node, NodeId, Variants};
use crate::Cause;
use crate::codec::{Leaf, Length};

/// Meets the parts of a value in wire order, and tells the walk what it needs to go on. It is for
/// what a [`Source`](super::Source) and a [`Sink`](super::Sink) can't do, such as passing over
/// elements.
pub trait Visitor {
    /// A leaf.
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause>;

    /// An enum's tag. Returns the variant's position.
    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause>;

    /// The length of a string or collection.
    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause>;

    /// One byte of a string. Nothing checks that the string is UTF-8.
    fn byte(&mut self, node: NodeId) -> Result<(), Cause>;

    /// Comes before each element of an array, collection or string, of which `done` are behind and
    /// `left` ahead. Returns how many the visitor has dealt with by itself; if none, one is walked.
    #[inline]
    fn bulk(&mut self, _node: NodeId, _done: u64, _left: u64) -> Result<u64, Cause> {
        Ok(0)
    }

    /// The walk goes into [`child`](Node::child) number `step` of `parent`.
    #[inline]
    fn enter(&mut self, _parent: NodeId, _step: u64) -> Result<(), Cause> {
        Ok(())
    }

    /// The walk has finished the child that it entered last.
    #[inline]
    fn leave(&mut self, _parent: NodeId) -> Result<(), Cause> {
        Ok(())
    }
}

impl Graph {
    /// Takes `visitor` through one value of `node`.
    pub fn visit(
        &self,
        node: NodeId,
        visitor: &mut impl Visitor,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        budget.charge(1, self.steps(node))?;
        Walk { graph: self, visitor, budget }.node(node)
    }

    /// The fewest nodes in one element of a collection or string.
    #[inline]
    pub fn element_steps(&self, node: NodeId) -> u64 {
        match self[node] {
            Node::Map { key, value, .. } => self.steps(key).saturating_add(self.steps(value)),
            ref other => other.child(0).map_or(1, |element| self.steps(element)),
        }
    }

    /// The size of every element of an array, collection or string, if all have the same.
    #[inline]
    pub fn element_bits(&self, node: NodeId) -> Option<u64> {
        match self[node] {
            Node::Map { key, value, .. } => {
                self.fixed_bits(key)?.checked_add(self.fixed_bits(value)?)
            }
            ref other => other.child(0).map_or(Some(8), |element| self.fixed_bits(element)),
        }
    }
}

struct Walk<'a, V> {
    graph: &'a Graph,
    visitor: &'a mut V,
    budget: &'a mut Budget,
}

// Many small functions, since the frames of a deep value add up in a debug build.
impl<V: Visitor> Walk<'_, V> {
    #[inline]
    fn node(&mut self, id: NodeId) -> Result<(), Fault> {
        match &self.graph[id] {
            Node::Leaf(leaf) => self.visitor.leaf(id, leaf).map_err(Fault::new),
            node => self.composite(id, node),
        }
    }

    fn composite(&mut self, id: NodeId, node: &Node) -> Result<(), Fault> {
        let recursive = matches!(node, Node::Recursive(_));
        self.budget.enter(recursive)?;
        let result = match *node {
            Node::Enum(ref variants) => self.variant(id, variants),
            Node::Recursive(target) => self.recursive(target),
            Node::Leaf(_) | Node::Struct(_) => self.fields(id),
            _ => self.elements(id, node),
        };
        self.budget.leave(recursive);
        result
    }

    #[inline]
    fn child(&mut self, parent: NodeId, step: u64, child: NodeId) -> Result<(), Fault> {
        let walked = self.visitor.enter(parent, step).map_err(Fault::new);
        walked
            .and_then(|()| self.node(child))
            .and_then(|()| Ok(self.visitor.leave(parent)?))
            .map_err(|fault| fault.within(parent, step))
    }

    #[inline]
    fn fields(&mut self, id: NodeId) -> Result<(), Fault> {
        for (step, field) in self.graph.fields(id).iter().enumerate() {
            self.child(id, step as u64, field.node)?;
        }
        Ok(())
    }

    fn variant(&mut self, id: NodeId, variants: &Variants) -> Result<(), Fault> {
        let (step, fields) = self.tag(id, variants)?;
        self.visitor.enter(id, step)?;
        self.fields(fields).map_err(|fault| fault.within(id, step))?;
        Ok(self.visitor.leave(id)?)
    }

    fn tag(&mut self, id: NodeId, variants: &Variants) -> Result<(u64, NodeId), Fault> {
        let position = self.visitor.variant(id, variants)?;
        let variant = variants.get(position).ok_or(Cause::InvalidCode)?;
        self.budget.charge(1, self.graph.steps(variant.fields) - 1)?;
        Ok((position as u64, variant.fields))
    }

    fn recursive(&mut self, target: NodeId) -> Result<(), Fault> {
        self.budget.charge(1, self.graph.steps(target))?;
        self.node(target)
    }

    fn elements(&mut self, id: NodeId, node: &Node) -> Result<(), Fault> {
        let (mut done, len) = (0, self.count(id, node)?);
        while done < len {
            let skipped = self.visitor.bulk(id, done, len - done)?;
            debug_assert!(skipped <= len - done, "the visitor ran past the last element");
            if skipped == 0 {
                self.element(id, node, done)?;
            }
            done += skipped.max(1);
        }
        Ok(())
    }

    #[inline]
    fn element(&mut self, id: NodeId, node: &Node, index: u64) -> Result<(), Fault> {
        match *node {
            Node::Map { key, value, .. } => {
                self.child(id, 2 * index, key)?;
                self.child(id, 2 * index + 1, value)
            }
            Node::Array { element, .. }
            | Node::Sequence { element, .. }
            | Node::Set { key: element, .. } => self.child(id, index, element),
            _ => self.visitor.byte(id).map_err(Fault::new),
        }
    }

    fn count(&mut self, id: NodeId, node: &Node) -> Result<u64, Fault> {
        if let Node::Array { len, .. } = node {
            return Ok(*len);
        }
        let len = node.length().map_or(Ok(0), |length| self.visitor.length(id, length))?;
        self.budget.charge(len, self.graph.element_steps(id))?;
        Ok(len)
    }
}
