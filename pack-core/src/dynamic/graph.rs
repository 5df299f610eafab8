//! The owned form of a schema.

use alloc::{boxed::Box, string::String, vec, vec::Vec};
use core::ops::Index;

use super::Variants;
use crate::codec::{Leaf, Length};
use crate::{BitReader, BitWriter, Cause, Result};

/// A node's place in its graph. It is dense and the same in every build, so it can key a context.
pub type NodeId = usize;

/// Writes a field's `default` as plain bits.
pub type WriteDefault = fn(&mut BitWriter<'_>) -> Result<()>;

/// A type under a field's attributes. See [`Shape`](crate::schema::Shape).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Node {
    Leaf(Box<Leaf>),
    Struct(Box<[Field]>),
    Enum(Variants),
    Array { len: u64, element: NodeId },
    Sequence { length: Length, element: NodeId },
    String { length: Length },
    Set { length: Length, key: NodeId },
    Map { length: Length, key: NodeId, value: NodeId },
    Recursive(NodeId),
}

/// A field of a struct, tuple or variant.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Field {
    pub name: String,
    pub node: NodeId,
    /// Files hold neither this nor `moved`, and equality ignores them.
    pub default: Option<WriteDefault>,
    pub moved: Option<bool>,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.node == other.node
    }
}

impl Node {
    /// The field, variant or element at a step of a path. A map's keys are its even steps, and its
    /// values the odd ones.
    pub fn child(&self, step: u64) -> Option<NodeId> {
        match *self {
            Self::Struct(ref fields) => Some(fields.get(step as usize)?.node),
            Self::Enum(ref variants) => Some(variants.get(step as usize)?.fields),
            Self::Array { element, .. } | Self::Sequence { element, .. } => Some(element),
            Self::Map { value, .. } if step % 2 == 1 => Some(value),
            Self::Set { key, .. } | Self::Map { key, .. } => Some(key),
            Self::Recursive(target) => Some(target),
            Self::Leaf(_) | Self::String { .. } => None,
        }
    }

    /// Each [`child`](Self::child) once, in the order of the steps.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        let count = match self {
            Self::Struct(fields) => fields.len(),
            Self::Enum(variants) => variants.len(),
            Self::Map { .. } => 2,
            _ => 1,
        };
        (0..count as u64).map_while(|step| self.child(step))
    }

    /// The names of a struct's fields or an enum's variants.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(move |step| match self {
            Self::Struct(fields) => Some(&*fields.get(step)?.name),
            Self::Enum(variants) => Some(&*variants.get(step)?.name),
            _ => None,
        })
    }

    /// The length prefix of a string or collection.
    #[inline]
    pub fn length(&self) -> Option<Length> {
        match *self {
            Self::Sequence { length, .. }
            | Self::String { length }
            | Self::Set { length, .. }
            | Self::Map { length, .. } => Some(length),
            _ => None,
        }
    }

    /// The number of elements of an array, or that which a length prefix gives.
    pub fn read_len(&self, input: &mut BitReader<'_>) -> Result<u64, Cause> {
        match self {
            Self::Array { len, .. } => Ok(*len),
            _ => self.length().map_or(Ok(0), |length| length.read(input)),
        }
    }
}

/// Why some nodes make no graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidGraph(pub &'static str);

/// A schema as a list of nodes, the root first. Every cycle passes through a [`Node::Recursive`].
#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<Node>,
    sizes: Vec<Size>,
    /// Empty unless the graph is a Rust type's.
    element_bytes: Vec<usize>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Size {
    fixed_bits: Option<u64>,
    /// The nodes that every value visits, whatever its bits are.
    steps: u64,
    /// The longest chain of nodes from here, up to a recursive field.
    height: u32,
}

impl Graph {
    /// The node of the whole value.
    pub const ROOT: NodeId = 0;
    /// The longest chain of untrusted nodes with no recursive field in it.
    pub const MAX_HEIGHT: u32 = 128;

    /// Checks nodes that came from outside.
    pub fn new(nodes: Vec<Node>) -> Result<Self, InvalidGraph> {
        let count = nodes.len();
        if count == 0 || nodes.iter().flat_map(Node::children).any(|child| child >= count) {
            return Err(InvalidGraph("it refers to a type that it lacks"));
        }
        for node in &nodes {
            if let Node::Enum(variants) = node {
                variants.check(&nodes)?;
            }
        }
        Self::measured(nodes, Self::MAX_HEIGHT)
    }

    pub(super) fn measured(nodes: Vec<Node>, max_height: u32) -> Result<Self, InvalidGraph> {
        let mut known = vec![None; nodes.len()];
        let sizes = (0..nodes.len())
            .map(|id| measure(&nodes, id, max_height, &mut known))
            .collect::<Result<_, _>>()?;
        Ok(Self { nodes, sizes, element_bytes: Vec::new() })
    }

    pub(super) fn holding(self, element_bytes: Vec<usize>) -> Self {
        Self { element_bytes, ..self }
    }

    /// The least that decoding counts against the allocation limit for each element of a collection.
    #[inline]
    pub fn element_bytes(&self, node: NodeId) -> u64 {
        self.element_bytes.get(node).map_or(1, |&bytes| bytes.max(1) as u64)
    }

    /// All the nodes, by [`NodeId`].
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The size of every value of a node, if all have the same.
    #[inline]
    pub fn fixed_bits(&self, node: NodeId) -> Option<u64> {
        self.sizes[node].fixed_bits
    }

    /// The fewest nodes that a walk from `node` visits.
    #[inline]
    pub fn steps(&self, node: NodeId) -> u64 {
        self.sizes[node].steps
    }

    /// The fields of a struct, or of a variant's [`fields`](super::Variant::fields) node.
    #[inline]
    pub fn fields(&self, node: NodeId) -> &[Field] {
        match &self.nodes[node] {
            Node::Struct(fields) => fields,
            _ => &[],
        }
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

/// A cycle with no recursive field runs out of `room` like any other chain that is too long.
fn measure(
    nodes: &[Node],
    id: NodeId,
    room: u32,
    known: &mut [Option<Size>],
) -> Result<Size, InvalidGraph> {
    if known[id].map_or(1, |size| size.height) > room {
        return Err(InvalidGraph("its types are nested too deeply"));
    }
    if let Some(size) = known[id] {
        return Ok(size);
    }
    let node = &nodes[id];
    let mut size = Size { fixed_bits: None, steps: 1, height: 1 };
    size.fixed_bits = match node {
        Node::Leaf(leaf) if leaf.bits().0 == leaf.bits().1 => Some(leaf.bits().0.into()),
        Node::Struct(_) => Some(0),
        _ => None,
    };
    let children = node.children().filter(|_| !matches!(node, Node::Recursive(_)));
    for (step, child) in children.enumerate() {
        let part = measure(nodes, child, room - 1, known)?;
        size.height = size.height.max(part.height + 1);
        match node {
            Node::Struct(_) => {
                size.steps = size.steps.saturating_add(part.steps);
                size.fixed_bits =
                    size.fixed_bits.zip(part.fixed_bits).and_then(|(a, b)| a.checked_add(b));
            }
            Node::Array { len, .. } => {
                size.steps = part.steps.saturating_mul(*len).saturating_add(1);
                size.fixed_bits = part.fixed_bits.and_then(|bits| bits.checked_mul(*len));
            }
            Node::Enum(variants) => {
                let tag_bits = variants[step].tag_bits.into();
                let bits = part.fixed_bits.and_then(|bits| bits.checked_add(tag_bits));
                size.fixed_bits = bits.filter(|_| step == 0 || bits == size.fixed_bits);
            }
            _ => {}
        }
    }
    known[id] = Some(size);
    Ok(size)
}
