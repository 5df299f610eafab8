//! The variants of an enum, and their tags.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Deref;

use super::{InvalidGraph, Node, NodeId};
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, mask};

const MAX_TAG_BITS: u32 = 56;

/// One variant of an enum.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Variant {
    pub name: String,
    pub tag: u64,
    pub tag_bits: u32,
    /// Always a [`Node::Struct`].
    pub fields: NodeId,
}

impl Variant {
    fn matches(&self, bits: u64) -> bool {
        bits & mask(self.tag_bits) == self.tag
    }
}

/// A slice of variants that can also read and write their tags.
#[derive(Clone, Debug, PartialEq)]
pub struct Variants {
    variants: Box<[Variant]>,
    /// Positions, in the order of the tags' bits on the wire: a file can't force a long search.
    by_tag: Box<[usize]>,
    optional: bool,
}

impl Variants {
    /// An `optional` enum is `Option`: a variant with no field, then one with a single field.
    pub fn new(variants: Vec<Variant>, optional: bool) -> Self {
        let mut by_tag: Box<[usize]> = (0..variants.len()).collect();
        by_tag.sort_by_key(|&i| (variants[i].tag.reverse_bits(), variants[i].tag_bits));
        Self { variants: variants.into(), by_tag, optional }
    }

    /// Whether this is `Option`.
    #[inline]
    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// Reads a tag, and returns its variant's position.
    #[inline]
    pub fn read(&self, input: &mut impl ReadBits) -> Result<usize, Cause> {
        let bits = input.peek();
        let width = self.first().map_or(0, |variant| variant.tag_bits);
        let tag = bits & mask(width);
        // Most tags are positions.
        let position = match self.get(tag as usize) {
            Some(variant) if variant.matches(bits) => Some(tag as usize),
            _ => self.search(bits),
        };
        let taken = input.take(position.map_or(width, |position| self[position].tag_bits));
        taken.ok_or(Cause::Truncated)?;
        position.ok_or(Cause::UnknownVariant { tag })
    }

    /// Writes the tag of the variant at `position`.
    #[inline]
    pub fn write(&self, position: usize, out: &mut impl WriteBits) -> Result<(), Cause> {
        let variant = self.get(position).ok_or(Cause::UnknownVariant { tag: position as u64 })?;
        out.put(variant.tag, variant.tag_bits);
        Ok(())
    }

    fn search(&self, bits: u64) -> Option<usize> {
        let wire_order = bits.reverse_bits();
        let after = self.by_tag.partition_point(|&i| self[i].tag.reverse_bits() <= wire_order);
        Some(self.by_tag[after.checked_sub(1)?]).filter(|&i| self[i].matches(bits))
    }

    pub(super) fn check(&self, nodes: &[Node]) -> Result<(), InvalidGraph> {
        if self.iter().any(|v| v.tag_bits > MAX_TAG_BITS || v.tag > mask(v.tag_bits)) {
            return Err(InvalidGraph("an enum's tag is too long"));
        }
        if self.by_tag.windows(2).any(|pair| self[pair[0]].matches(self[pair[1]].tag)) {
            return Err(InvalidGraph("an enum's tags can't be told apart"));
        }
        let field_counts = self.iter().map(|variant| match &nodes[variant.fields] {
            Node::Struct(fields) => Some(fields.len()),
            _ => None,
        });
        if field_counts.clone().any(|count| count.is_none())
            || self.optional && !field_counts.eq([Some(0), Some(1)])
        {
            return Err(InvalidGraph("a variant has the wrong kind of fields"));
        }
        Ok(())
    }
}

impl Deref for Variants {
    type Target = [Variant];

    #[inline]
    fn deref(&self) -> &[Variant] {
        &self.variants
    }
}
