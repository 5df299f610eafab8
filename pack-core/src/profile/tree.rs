//! One tally for each place in a type.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::samples::Samples;
use crate::schema::{Schema, Shape};

pub const ROOT: usize = 0;

/// Grows as places occur. All elements of a collection share a node, and a type that holds itself
/// shares the node of its outermost occurrence.
pub struct Tree {
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub schema: &'static Schema,
    pub path: String,
    parent: Option<usize>,
    /// By field or variant; or the element; or the key and the value.
    pub children: Vec<Option<usize>>,
    /// An attribute on the nearest field would reach this place and no sibling.
    pub annotatable: bool,
    /// A `max_len` on the nearest field would bound a collection around this place too.
    pub in_collection: bool,
    /// Part of a key, which a delta writes to name an entry, and not because it has changed.
    pub in_key: bool,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Tally {
    /// Written for the place itself, and not for its children.
    pub bits: u64,
    pub occurrences: u64,
    pub occurrences_in_deltas: u64,
    pub changes: u64,
    /// The shortest and the longest string or collection.
    pub lengths: Option<(u64, u64)>,
    pub samples: Option<Box<Samples>>,
}

impl Node {
    fn root(schema: &'static Schema) -> Self {
        let slots = match schema.shape {
            Shape::Struct(fields) => fields.len(),
            Shape::Enum { variants, .. } => variants.len(),
            Shape::Map { .. } => 2,
            _ => 1,
        };
        Self {
            schema,
            path: String::new(),
            parent: None,
            children: vec![None; slots],
            annotatable: true,
            in_collection: false,
            in_key: false,
            tally: Tally::default(),
        }
    }
}

impl Tree {
    pub fn new(schema: &'static Schema) -> Self {
        Self { nodes: vec![Node::root(schema.resolved())] }
    }

    pub fn bits(&self) -> u64 {
        self.nodes.iter().map(|node| node.tally.bits).sum()
    }

    /// The node of child number `step` of the node `parent`.
    pub fn child(&mut self, parent: usize, step: usize) -> usize {
        let slot = step % self.nodes[parent].children.len();
        if let Some(child) = self.nodes[parent].children[slot] {
            return child;
        }
        let schema = self.nodes[parent].schema.child(slot).expect("encoders follow their schema");
        let child = self.enclosing(parent, schema).unwrap_or_else(|| {
            self.nodes.push(self.grow(parent, slot, schema));
            self.nodes.len() - 1
        });
        self.nodes[parent].children[slot] = Some(child);
        child
    }

    /// The node at or above `from` that is of the same derived type as `schema`.
    fn enclosing(&self, from: usize, schema: &Schema) -> Option<usize> {
        let identity = schema.identity?();
        core::iter::successors(Some(from), |&node| self.nodes[node].parent)
            .find(|&node| self.nodes[node].schema.identity.is_some_and(|other| other() == identity))
    }

    /// Paths are spelled as in the layout table.
    fn grow(&self, parent: usize, slot: usize, schema: &'static Schema) -> Node {
        let outer = &self.nodes[parent];
        let mut node = Node {
            parent: Some(parent),
            annotatable: outer.annotatable,
            in_collection: outer.in_collection,
            in_key: outer.in_key,
            ..Node::root(schema)
        };
        let (path, dot) = (&outer.path, if outer.path.is_empty() { "" } else { "." });
        node.path = match outer.schema.shape {
            Shape::Enum { optional: true, .. } => path.clone(),
            Shape::Struct(_) if outer.schema.is_option_payload() => format!("{path}?"),
            Shape::Struct(_) | Shape::Enum { .. } => {
                node.annotatable = self.has_own_attributes(parent)
                    || (outer.annotatable && outer.children.len() == 1);
                node.in_collection &= !self.has_own_attributes(parent);
                format!("{path}{dot}{}", outer.schema.child_name(slot).unwrap_or_default())
            }
            Shape::Array { .. } => format!("{path}[]"),
            Shape::Map { .. } if slot == 0 => {
                (node.annotatable, node.in_key) = (false, true);
                format!("{path}[].key")
            }
            shape => {
                node.in_collection = true;
                node.in_key |= matches!(shape, Shape::Set { .. });
                format!("{path}[]{}", if slot == 1 { ".value" } else { "" })
            }
        };
        node
    }

    /// Whether the node is a derived type, or a variant of one.
    fn has_own_attributes(&self, node: usize) -> bool {
        let is_derived = |node: usize| {
            self.nodes[node].schema.identity.is_some_and(|of| !of().name.starts_with("core::"))
        };
        let is_enum = |node: usize| matches!(self.nodes[node].schema.shape, Shape::Enum { .. });
        is_derived(node)
            || self.nodes[node].parent.is_some_and(|outer| is_enum(outer) && is_derived(outer))
    }

    /// Every node once, in the order of the wire.
    pub fn in_order(&self) -> Vec<&Node> {
        let (mut ordered, mut pending) = (Vec::new(), vec![ROOT]);
        while let Some(index) = pending.pop() {
            let node = &self.nodes[index];
            ordered.push(node);
            // A link back to an enclosing type leads to an older node.
            pending.extend(node.children.iter().rev().flatten().filter(|&&child| child > index));
        }
        ordered
    }
}
