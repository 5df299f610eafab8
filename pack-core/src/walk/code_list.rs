//! A value as one flat list of codes, in wire order: each leaf's codes, each enum's variant, and
//! each length followed by its elements.

use alloc::vec::Vec;

use super::{Extent, Graph, Node, NodeId, Sink, Source, Variants};
use crate::Cause;
use crate::codec::{Codes, Leaf, Length, MAX_AXES};

impl Graph {
    /// Measures the value of `node` that `codes` start with.
    #[inline]
    pub fn extent(&self, node: NodeId, codes: &[i64]) -> Extent {
        self.fixed_extent(node).unwrap_or_else(|| self.varying_extent(node, codes))
    }

    /// Measures one element of a collection or an array: in a map, a key and its value.
    pub fn element_extent(&self, collection: NodeId, codes: &[i64]) -> Extent {
        self.children_extent(collection, Extent::default(), codes)
    }

    fn varying_extent(&self, node: NodeId, codes: &[i64]) -> Extent {
        match self[node] {
            Node::Enum(ref variants) => {
                self.children_extent(variants[codes[0] as usize].fields, Extent::CODE, codes)
            }
            Node::String { .. } => Extent::CODE.plus(Extent::CODE, codes[0] as u64),
            Node::Array { len, .. } => self.elements_extent(node, Extent::CONTAINER, len, codes),
            Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => {
                self.elements_extent(node, Extent::CODE, codes[0] as u64, codes)
            }
            Node::Leaf(_) | Node::Struct(_) | Node::Recursive(_) => {
                self.children_extent(node, Extent::CONTAINER, codes)
            }
        }
    }

    fn children_extent(&self, node: NodeId, mut extent: Extent, codes: &[i64]) -> Extent {
        for child in self[node].children() {
            extent = extent.plus(self.extent(child, &codes[extent.codes..]), 1);
        }
        extent
    }

    fn elements_extent(&self, node: NodeId, mut extent: Extent, len: u64, codes: &[i64]) -> Extent {
        if self[node].children().all(|child| self.fixed_extent(child).is_some()) {
            return self[node]
                .children()
                .flat_map(|child| self.fixed_extent(child))
                .fold(extent, |sum, part| sum.plus(part, len));
        }
        for _ in 0..len {
            extent = self.children_extent(node, extent, codes);
        }
        extent
    }
}

/// The first `arity` codes, with zeros after them and for any that are missing.
#[inline]
pub fn leaf_codes(codes: &[i64], arity: usize) -> Codes {
    core::array::from_fn::<_, MAX_AXES, _>(|i| {
        codes.get(i).filter(|_| i < arity).copied().unwrap_or(0)
    })
}

/// Appends a value to a list of codes.
#[derive(Debug)]
pub struct CodeWriter<'a>(pub &'a mut Vec<i64>);

impl Sink for CodeWriter<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        // A copy of constant length is much faster than one of two or three codes.
        let end = self.0.len() + leaf.arity();
        self.0.extend(codes);
        self.0.truncate(end);
        Ok(())
    }

    #[inline]
    fn variant(&mut self, _: NodeId, _: &Variants, position: usize) -> Result<(), Cause> {
        self.0.push(position as i64);
        Ok(())
    }

    #[inline]
    fn length(&mut self, _: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        self.0.push(len as i64);
        Ok(())
    }

    #[inline]
    fn byte(&mut self, _: NodeId, byte: u8) -> Result<(), Cause> {
        self.0.push(byte.into());
        Ok(())
    }
}

/// Takes a value from the start of a list of codes.
#[derive(Debug)]
pub struct CodeReader<'a>(pub &'a [i64]);

impl CodeReader<'_> {
    #[inline]
    fn next(&mut self) -> Result<i64, Cause> {
        self.0.split_off_first().copied().ok_or(Cause::Truncated)
    }
}

impl Source for CodeReader<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        let codes = self.0.split_off(..leaf.arity()).ok_or(Cause::Truncated)?;
        Ok(leaf_codes(codes, MAX_AXES))
    }

    #[inline]
    fn variant(&mut self, _: NodeId, _: &Variants) -> Result<usize, Cause> {
        self.next().map(|position| position as usize)
    }

    #[inline]
    fn length(&mut self, _: NodeId, _: Length) -> Result<u64, Cause> {
        self.next().map(|len| len as u64)
    }

    #[inline]
    fn byte(&mut self, _: NodeId) -> Result<u8, Cause> {
        self.next().map(|byte| byte as u8)
    }
}
