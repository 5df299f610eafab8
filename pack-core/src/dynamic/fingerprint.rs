//! The fingerprint of an owned schema.

use alloc::{vec, vec::Vec};

use super::TypeSchema;
use crate::schema::{Fnv, Heading};
use crate::walk::{Node, NodeId};

/// The fingerprint describes a type at each of its uses, and a few shared nodes can stand for any
/// number of those. This bounds the nodes and the bytes of names that it hashes.
pub(super) const MAX_EXPANDED: u64 = 1 << 22;
pub(super) const MAX_DEPTH: u32 = 512;

impl TypeSchema {
    /// The [`fingerprint`](crate::fingerprint) of its type.
    ///
    /// A schema that is not [complete](Self::is_complete) may give another one for a type that
    /// holds itself through a second type, or that is over the limits of
    /// [`from_bytes`](Self::from_bytes).
    pub fn fingerprint(&self) -> u64 {
        let limits =
            if self.is_complete { (u64::MAX, u32::MAX) } else { (MAX_EXPANDED, MAX_DEPTH) };
        self.fingerprint_within(limits).unwrap_or_else(|| {
            let mut hash = Fnv::NEW;
            hash.bytes(&self.graph.to_stored());
            hash.finish()
        })
    }

    pub(super) fn fingerprint_within(&self, (size, depth): (u64, u32)) -> Option<u64> {
        let entered = vec![None; self.nodes().len() + self.types.len()];
        let mut hasher = Hasher { schema: self, hash: Fnv::NEW, entered, derived: 0, left: size };
        hasher.node(Self::ROOT, depth)?;
        Some(hasher.hash.finish())
    }
}

struct Hasher<'a> {
    schema: &'a TypeSchema,
    hash: Fnv,
    /// For each node and then each derived type that the walk is inside, `derived` just within it.
    entered: Vec<Option<u64>>,
    /// The number of derived types that the walk is inside.
    derived: u64,
    left: u64,
}

impl Hasher<'_> {
    fn node(&mut self, id: NodeId, depth: u32) -> Option<()> {
        let (node, derived) = (&self.schema[id], self.schema.annotations[id].derived);
        let place = derived.map_or(id, |index| self.schema.nodes().len() + index);
        self.left = self.left.checked_sub(1)?;
        if let Some(outer) = self.entered[place] {
            self.hash.heading(Heading::Again(self.derived - outer));
            return Some(());
        }
        self.derived += u64::from(derived.is_some());
        self.entered[place] = Some(self.derived);
        self.heading(node);
        for (step, child) in node.children().enumerate() {
            self.member(node, step)?;
            self.node(child, depth.checked_sub(1)?)?;
        }
        self.entered[place] = None;
        self.derived -= u64::from(derived.is_some());
        Some(())
    }

    fn heading(&mut self, node: &Node) {
        self.hash.heading(match *node {
            Node::Leaf(ref leaf) => return self.hash.leaf(leaf),
            Node::Struct(ref fields) => Heading::Struct(fields.len()),
            Node::Enum(ref variants) => Heading::Enum(variants.len()),
            Node::Array { len, .. } => Heading::Array(len),
            Node::Sequence { length, .. } => Heading::Sequence(length),
            Node::String { length } => Heading::String(length),
            Node::Set { length, .. } => Heading::Set(length),
            Node::Map { length, .. } => Heading::Map(length),
            Node::Recursive(_) => return,
        });
    }

    fn member(&mut self, node: &Node, step: usize) -> Option<()> {
        let name = match node {
            Node::Struct(fields) => {
                self.hash.text(&fields[step].name);
                &fields[step].name
            }
            Node::Enum(variants) => {
                let variant = &variants[step];
                self.hash.variant(&variant.name, variant.tag, variant.tag_bits);
                &variant.name
            }
            _ => "",
        };
        self.left = self.left.checked_sub(name.len() as u64)?;
        Some(())
    }
}
