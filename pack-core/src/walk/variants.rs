//! The variants of an enum, and their tags.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Deref;

use super::sort::sort_by_key;
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, mask};
use crate::schema::MAX_TAG_BITS;

/// A node's index in its schema. It is the same in every build.
pub type NodeId = usize;

/// One variant of an enum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// After `rename`.
    pub name: String,
    /// The bits that name it, the first one lowest.
    pub tag: u64,
    /// Their number.
    pub tag_bits: u32,
    /// A struct of its fields.
    pub fields: NodeId,
}

impl Variant {
    #[doc(hidden)]
    pub fn new(name: String, (tag, tag_bits): (u64, u32), fields: NodeId) -> Self {
        Self { name, tag, tag_bits, fields }
    }

    fn matches(&self, bits: u64) -> bool {
        bits & mask(self.tag_bits) == self.tag
    }
}

/// The variants of an enum, as a slice. A variant's *position* is its index here.
#[derive(Clone, Debug, PartialEq)]
pub struct Variants {
    variants: Box<[Variant]>,
    /// Positions, in the order of the tags' bits on the wire: a file can't force a long search.
    by_tag: Box<[usize]>,
    optional: bool,
}

impl Variants {
    /// Whether this is `Option`: a variant with no field, then one with a single field.
    #[inline]
    pub fn is_optional(&self) -> bool {
        self.optional
    }
}

#[doc(hidden)]
impl Variants {
    pub fn new(variants: Vec<Variant>, optional: bool) -> Self {
        let mut by_tag: Box<[usize]> = (0..variants.len()).collect();
        sort_by_key(&mut by_tag, |&i| (variants[i].tag.reverse_bits(), variants[i].tag_bits));
        Self { variants: variants.into(), by_tag, optional }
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

    /// What is wrong with the tags, if anything.
    pub(super) fn fault(&self) -> Option<&'static str> {
        if self.iter().any(|v| v.tag_bits > MAX_TAG_BITS || v.tag > mask(v.tag_bits)) {
            return Some("an enum's tag is too long");
        }
        let clash = self.by_tag.windows(2).any(|pair| self[pair[0]].matches(self[pair[1]].tag));
        clash.then_some("an enum's tags can't be told apart")
    }
}

impl Deref for Variants {
    type Target = [Variant];

    #[inline]
    fn deref(&self) -> &[Variant] {
        &self.variants
    }
}
