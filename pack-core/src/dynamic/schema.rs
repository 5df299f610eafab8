//! A type's encoding as a value of its own.

use alloc::collections::BTreeMap;
use alloc::{string::String, vec, vec::Vec};
use core::fmt;
use core::ops::Index;

use crate::Encode;
use crate::codec::UnitVector;
use crate::coder::schema_of;
use crate::schema::{Schema, Shape};
use crate::walk::{Field, Graph, InvalidSchema, Node, NodeId};

/// All that a program needs to read and write a type's messages and deltas without the type.
///
/// It is a list of [`Node`]s that refer to one another by index, the whole value's first. A type
/// that is used twice has two nodes as a rule, and a recursive one refers back. It prints as a list
/// of the fields. Two schemas are equal if their [bytes](Self::to_bytes) are.
///
/// ```
/// use pack_core::dynamic::Node;
/// use pack_core::{Pack, TypeSchema};
///
/// #[derive(Pack)]
/// struct Ship {
///     #[pack(bits = 7)]
///     health: u8,
/// }
///
/// let schema = TypeSchema::of::<Ship>();
/// assert_eq!(schema.to_string(), "health  u8 (bits = 7)\n");
/// assert_eq!(schema.fingerprint(), pack_core::fingerprint::<Ship>());
///
/// let health = &schema.fields(TypeSchema::ROOT)[0];
/// assert!(matches!(&schema[health.node], Node::Leaf(leaf) if leaf.primitive().name() == "u8"));
/// ```
#[derive(Clone, Debug)]
pub struct TypeSchema {
    pub(super) graph: Graph,
    /// The name of each derived type. Two versions of a crate have the same names.
    pub(super) types: Vec<String>,
    pub(super) annotations: Vec<Annotation>,
    pub(super) is_complete: bool,
}

/// What is known of a node beside that which saves and replays hold.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Annotation {
    /// Its index among the derived types.
    pub derived: Option<usize>,
    pub order: KeyOrder,
    pub exact_keys: bool,
    pub unit: Option<UnitVector>,
}

/// The order in which a set's or a map's entries are written. Any order decodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyOrder {
    /// An order that the schema can't tell, such as that of a derived type's `Ord`. A
    /// [`Walker`](super::Walker) keeps the entries as they come.
    #[default]
    Custom,
    /// By the keys' values, part by part: numbers by size, variants by position, and strings and
    /// lists as in a dictionary.
    Ascending,
    /// By the bytes of each key as a message of its own.
    Encoded,
}

impl TypeSchema {
    /// The node of the whole value.
    pub const ROOT: NodeId = Graph::ROOT;

    /// The schema of a type.
    pub fn of<T: Encode + ?Sized>() -> Self {
        Self::import(schema_of::<T>())
    }

    fn import(root: &'static Schema) -> Self {
        let (graph, schemas) = Graph::import(root);
        let (mut types, mut indices) = (Vec::new(), BTreeMap::new());
        let annotate = |schema: &Schema| {
            let derived = schema.identity.map(|identity| {
                *indices.entry(identity()).or_insert_with(|| {
                    types.push(identity().name.into());
                    types.len() - 1
                })
            });
            let (Shape::Set { key, .. } | Shape::Map { key, .. }) = schema.shape else {
                return Annotation { derived, unit: schema.unit, ..Annotation::default() };
            };
            let order = match (schema.ordered && key.is_exact(), key.custom_order) {
                (false, _) => KeyOrder::Encoded,
                (true, false) => KeyOrder::Ascending,
                (true, true) => KeyOrder::Custom,
            };
            Annotation { derived, order, exact_keys: key.is_exact(), unit: None }
        };
        let annotations = schemas.into_iter().map(annotate).collect();
        Self { graph, types, annotations, is_complete: true }
    }

    /// Whether it came from a Rust type, and not from a save or a replay.
    ///
    /// Those hold no type names, defaults or facts about keys, and only a replay's entities keep `strict` and `owner_only`. What is written by such a
    /// schema still decodes as the Rust type, but may differ from that type's own bytes: entries
    /// keep their order, and a delta holds a changed set or map whole.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// All the nodes, by [`NodeId`].
    pub fn nodes(&self) -> &[Node] {
        self.graph.nodes()
    }

    /// The fields of a struct, or of a variant's node; none for any other node.
    ///
    /// # Panics
    /// If there is no such node, as do all the methods that take one.
    pub fn fields(&self, node: NodeId) -> &[Field] {
        self.graph.fields(node)
    }

    /// The node that a [recursive](Node::Recursive) one stands for, and otherwise `node` itself.
    /// `None` if it leads only to itself, and so has no values.
    pub fn resolve(&self, node: NodeId) -> Option<NodeId> {
        let target = |&node: &NodeId| match self[node] {
            Node::Recursive(target) => Some(target),
            _ => None,
        };
        let mut chain = core::iter::successors(Some(node), target).take(self.nodes().len());
        chain.find(|node| target(node).is_none())
    }

    /// The Rust path of a derived type, such as `game::Ship<u8>`. It may differ between compilers.
    pub fn type_name(&self, node: NodeId) -> Option<&str> {
        Some(&self.types[self.annotations[node].derived?])
    }

    /// What a leaf stands for, if its codec or its type makes it a vector of unit length.
    pub fn unit_vector(&self, node: NodeId) -> Option<UnitVector> {
        let Node::Leaf(leaf) = &self[node] else { return None };
        leaf.unit_vector().or(self.annotations[node].unit)
    }

    /// The first path that leads to each node, with no indices: `players[].position`. An `Option`
    /// and its value have the same. The names come from the schema, unescaped.
    pub fn paths(&self) -> Vec<String> {
        self.graph.paths()
    }

    /// The order of a set's or a map's entries.
    pub fn key_order(&self, node: NodeId) -> KeyOrder {
        self.annotations[node].order
    }

    /// Whether a set's or a map's keys decode to just what was encoded. Only then does a delta name
    /// entries by key; otherwise it holds the changed collection whole.
    pub fn has_exact_keys(&self, node: NodeId) -> bool {
        self.annotations[node].exact_keys
    }
}

impl Index<NodeId> for TypeSchema {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.graph[node]
    }
}

impl fmt::Display for TypeSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.graph.fmt(f)
    }
}

/// The schema that a save or a replay holds. `marks` has a bit for each leaf and each field, in the
/// order of the nodes, for `strict` and for `owner_only`. Those that are missing are clear.
pub fn from_stored(bytes: &[u8], marks: &[bool]) -> Result<TypeSchema, InvalidSchema> {
    let mut graph = Graph::from_stored(bytes)?;
    if !marks.is_empty() {
        let (mut nodes, mut marks) = (graph.nodes().to_vec(), marks.iter());
        let mut next = || marks.next() == Some(&true);
        for node in &mut nodes {
            match node {
                Node::Leaf(leaf) => leaf.set_strict(next()),
                Node::Struct(fields) => {
                    fields.iter_mut().for_each(|field| field.owner_only = next())
                }
                _ => {}
            }
        }
        graph = Graph::new(nodes)?;
    }
    let annotations = vec![Annotation::default(); graph.nodes().len()];
    Ok(TypeSchema { graph, types: Vec::new(), annotations, is_complete: false })
}

/// The `marks` of [`from_stored`], up to the last that is set.
pub fn stored_marks(schema: &TypeSchema) -> Vec<bool> {
    let mut marks = Vec::new();
    for node in schema.nodes() {
        match node {
            Node::Leaf(leaf) => marks.push(leaf.is_strict()),
            Node::Struct(fields) => marks.extend(fields.iter().map(|field| field.owner_only)),
            _ => {}
        }
    }
    marks.truncate(marks.iter().rposition(|&mark| mark).map_or(0, |last| last + 1));
    marks
}

/// A schema's nodes, for the walker's engine.
#[inline]
pub fn graph(schema: &TypeSchema) -> &Graph {
    &schema.graph
}
