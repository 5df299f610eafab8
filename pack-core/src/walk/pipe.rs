//! Where a value's codes come from, and where they go.

use super::{Budget, Fault, Graph, NodeId, Variants, Visitor};
use crate::bits::{ReadBits, WriteBits};
use crate::codec::{Codes, Leaf, Length};
use crate::{BitReader, BitWriter, Cause};

/// Gives the parts of a value in wire order. The walk checks them, so a source need not. Any error
/// stops the walk, which adds the path.
///
/// A [`BitReader`] is one.
pub trait Source {
    /// Whether the source itself gives only codes that stand for a value.
    #[doc(hidden)]
    const CHECKED: bool = false;

    /// A leaf's codes.
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<Codes, Cause>;

    /// The position of an enum's variant.
    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause>;

    /// The bytes of a string, the elements of a sequence, or the entries of a set or map: how many.
    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause>;

    /// One byte of a string.
    fn byte(&mut self, node: NodeId) -> Result<u8, Cause>;

    /// A field, a variant, an element, a key or a map's value begins: the
    /// [`child`](super::Node::child) of `parent` at `step`. A variant's fields follow, as the
    /// children of its struct. A string's bytes are no children.
    #[inline]
    fn enter(&mut self, _parent: NodeId, _step: u64) -> Result<(), Cause> {
        Ok(())
    }

    /// The child that was entered last ends.
    #[inline]
    fn leave(&mut self, _parent: NodeId) -> Result<(), Cause> {
        Ok(())
    }
}

/// Takes the parts of a value in wire order. Any error stops the walk, which adds the path.
///
/// A [`BitWriter`] is one.
pub trait Sink {
    /// A leaf's codes.
    fn leaf(&mut self, node: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause>;

    /// The position of an enum's variant.
    fn variant(&mut self, node: NodeId, variants: &Variants, position: usize) -> Result<(), Cause>;

    /// The bytes of a string, the elements of a sequence, or the entries of a set or map: how many.
    fn length(&mut self, node: NodeId, length: Length, len: u64) -> Result<(), Cause>;

    /// One byte of a string.
    fn byte(&mut self, node: NodeId, byte: u8) -> Result<(), Cause>;

    /// A field, a variant, an element, a key or a map's value begins: the
    /// [`child`](super::Node::child) of `parent` at `step`. A variant's fields follow, as the
    /// children of its struct. A string's bytes are no children.
    #[inline]
    fn enter(&mut self, _parent: NodeId, _step: u64) -> Result<(), Cause> {
        Ok(())
    }

    /// The child that was entered last ends.
    #[inline]
    fn leave(&mut self, _parent: NodeId) -> Result<(), Cause> {
        Ok(())
    }
}

impl Graph {
    /// Moves one value of `node` from `source` to `sink`.
    pub fn walk(
        &self,
        node: NodeId,
        source: &mut impl Source,
        sink: &mut impl Sink,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        self.visit(node, &mut Pipe(source, sink), budget)
    }
}

struct Pipe<'a, S, K>(&'a mut S, &'a mut K);

impl<S: Source, K: Sink> Visitor for Pipe<'_, S, K> {
    #[inline]
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        let codes = self.0.leaf(node, leaf)?;
        if !S::CHECKED && !leaf.contains(codes) {
            return Err(Cause::InvalidCode);
        }
        self.1.leaf(node, leaf, codes)
    }

    #[inline]
    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        let position = self.0.variant(node, variants)?;
        if position >= variants.len() {
            return Err(Cause::UnknownVariant { tag: position as u64 });
        }
        self.1.variant(node, variants, position)?;
        Ok(position)
    }

    #[inline]
    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        let len = self.0.length(node, length)?;
        length.check(len)?;
        self.1.length(node, length, len)?;
        Ok(len)
    }

    #[inline]
    fn byte(&mut self, node: NodeId) -> Result<(), Cause> {
        self.1.byte(node, self.0.byte(node)?)
    }

    #[inline]
    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.0.enter(parent, step)?;
        self.1.enter(parent, step)
    }

    #[inline]
    fn leave(&mut self, parent: NodeId) -> Result<(), Cause> {
        self.0.leave(parent)?;
        self.1.leave(parent)
    }
}

impl Source for BitReader<'_> {
    const CHECKED: bool = true;

    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        leaf.read(self)
    }

    #[inline]
    fn variant(&mut self, _: NodeId, variants: &Variants) -> Result<usize, Cause> {
        variants.read(self)
    }

    #[inline]
    fn length(&mut self, _: NodeId, length: Length) -> Result<u64, Cause> {
        length.read(self)
    }

    #[inline]
    fn byte(&mut self, _: NodeId) -> Result<u8, Cause> {
        self.take(8).map(|byte| byte as u8).ok_or(Cause::Truncated)
    }
}

impl Sink for BitWriter<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        leaf.write(codes, self);
        Ok(())
    }

    #[inline]
    fn variant(&mut self, _: NodeId, variants: &Variants, position: usize) -> Result<(), Cause> {
        variants.write(position, self)
    }

    #[inline]
    fn length(&mut self, _: NodeId, length: Length, len: u64) -> Result<(), Cause> {
        length.write(len, self)
    }

    #[inline]
    fn byte(&mut self, _: NodeId, byte: u8) -> Result<(), Cause> {
        self.put(byte.into(), 8);
        Ok(())
    }
}
