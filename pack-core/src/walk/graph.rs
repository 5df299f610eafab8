//! The owned form of a schema.

use alloc::string::{String, ToString};
use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::Index;

use super::{Field, Node, NodeId, Variants};
use crate::{Cause, InvalidCodec};

/// Why some bytes are no schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidSchema(pub(crate) String);

impl InvalidSchema {
    pub(crate) fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }

    /// What is wrong with them.
    pub fn reason(&self) -> &str {
        &self.0
    }
}

impl From<Cause> for InvalidSchema {
    fn from(cause: Cause) -> Self {
        Self::new(cause)
    }
}

impl From<InvalidCodec> for InvalidSchema {
    fn from(invalid: InvalidCodec) -> Self {
        Self::new(invalid)
    }
}

impl fmt::Display for InvalidSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the schema is invalid: {}", self.0)
    }
}

impl core::error::Error for InvalidSchema {}

/// The size of a value as a list of codes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The length of that list.
    pub codes: usize,
    /// Its parts of every kind, those that take no bits too: the measure of the work and the memory
    /// that it asks of a reader.
    pub parts: u64,
}

impl Extent {
    pub(super) const CONTAINER: Self = Self { codes: 0, parts: 1 };
    pub(super) const CODE: Self = Self { codes: 1, parts: 1 };

    pub(super) fn plus(self, other: Self, times: u64) -> Self {
        let codes = other.codes.saturating_mul(times.try_into().unwrap_or(usize::MAX));
        Self {
            codes: self.codes.saturating_add(codes),
            parts: self.parts.saturating_add(other.parts.saturating_mul(times)),
        }
    }
}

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

#[derive(Clone, Copy, Debug)]
struct Size {
    fixed_bits: Option<u64>,
    fixed_extent: Option<Extent>,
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
    pub fn new(nodes: Vec<Node>) -> Result<Self, InvalidSchema> {
        let count = nodes.len();
        if count == 0 || nodes.iter().flat_map(Node::children).any(|child| child >= count) {
            return Err(InvalidSchema::new("it refers to a type that it lacks"));
        }
        for node in &nodes {
            if let Node::Enum(variants) = node {
                check_variants(variants, &nodes)?;
            }
        }
        Self::measured(nodes, Self::MAX_HEIGHT)
    }

    pub(crate) fn measured(nodes: Vec<Node>, max_height: u32) -> Result<Self, InvalidSchema> {
        let mut known = vec![None; nodes.len()];
        let sizes = (0..nodes.len())
            .map(|id| measure(&nodes, id, max_height, &mut known))
            .collect::<Result<_, _>>()?;
        Ok(Self { nodes, sizes, element_bytes: Vec::new() })
    }

    pub(super) fn holding(self, element_bytes: Vec<usize>) -> Self {
        Self { element_bytes, ..self }
    }

    /// The least that decoding counts against the allocation limit for each element of a
    /// collection.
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

    /// The extent of every value of a node, if it holds nothing but structs, arrays and leaves.
    #[inline]
    pub fn fixed_extent(&self, node: NodeId) -> Option<Extent> {
        self.sizes[node].fixed_extent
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

fn check_variants(variants: &Variants, nodes: &[Node]) -> Result<(), InvalidSchema> {
    if let Some(fault) = variants.fault() {
        return Err(InvalidSchema::new(fault));
    }
    let field_counts = variants.iter().map(|variant| match &nodes[variant.fields] {
        Node::Struct(fields) => Some(fields.len()),
        _ => None,
    });
    if field_counts.clone().any(|count| count.is_none())
        || variants.is_optional() && !field_counts.eq([Some(0), Some(1)])
    {
        return Err(InvalidSchema::new("a variant has the wrong kind of fields"));
    }
    Ok(())
}

/// A cycle with no recursive field runs out of `room` like any other chain that is too long.
fn measure(
    nodes: &[Node],
    id: NodeId,
    room: u32,
    known: &mut [Option<Size>],
) -> Result<Size, InvalidSchema> {
    if known[id].map_or(1, |size| size.height) > room {
        return Err(InvalidSchema::new("its types are nested too deeply"));
    }
    if let Some(size) = known[id] {
        return Ok(size);
    }
    let node = &nodes[id];
    let mut size = Size { fixed_bits: None, fixed_extent: None, steps: 1, height: 1 };
    size.fixed_bits = match node {
        Node::Leaf(leaf) if leaf.bits().0 == leaf.bits().1 => Some(leaf.bits().0.into()),
        Node::Struct(_) => Some(0),
        _ => None,
    };
    size.fixed_extent = match node {
        Node::Leaf(leaf) => Some(Extent::default().plus(Extent::CODE, leaf.arity() as u64)),
        Node::Struct(_) | Node::Array { .. } => Some(Extent::CONTAINER),
        _ => None,
    };
    let children = node.children().filter(|_| !matches!(node, Node::Recursive(_)));
    for (step, child) in children.enumerate() {
        let part = measure(nodes, child, room - 1, known)?;
        size.height = size.height.max(part.height + 1);
        let times = if let Node::Array { len, .. } = node { *len } else { 1 };
        size.fixed_extent = size.fixed_extent.zip(part.fixed_extent).map(|(a, b)| a.plus(b, times));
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
