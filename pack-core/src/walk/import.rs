//! Turns a type's constant schema into a graph.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};

use super::{DefaultValue, Field, Graph, Node, NodeId, Variant, Variants};
use crate::Encode;
use crate::coder::schema_of;
use crate::schema::{Identity, Schema, Shape};

/// Each use of a type gets nodes of its own, and so statistics of its own, until a graph has this
/// many. Later uses share, since the number of uses can be exponential in the number of types.
const UNSHARED_NODES: usize = 4096;

impl Graph {
    /// The graph of a type. Nodes are numbered as a walk first meets them, parents first.
    pub fn of<T: Encode + ?Sized>() -> Self {
        Self::import(schema_of::<T>()).0
    }

    /// The same for a type's constant schema, with the part of it that each node stands for.
    pub(crate) fn import(schema: &'static Schema) -> (Self, Vec<&'static Schema>) {
        let mut importer = Importer::default();
        importer.add(schema);
        let nodes = importer.nodes.into_iter().flatten().collect();
        let graph = Self::measured(nodes, u32::MAX).expect("constants can form no cycle");
        let element_bytes = importer.schemas.iter().map(|schema| schema.element_bytes);
        (graph.holding(element_bytes.collect()), importer.schemas)
    }
}

#[derive(Default)]
struct Importer {
    /// A node is `None` while its children are added.
    nodes: Vec<Option<Node>>,
    schemas: Vec<&'static Schema>,
    /// The latest use of each derived type. `max_len` reaches into columns, so sizes count too.
    latest: BTreeMap<(Identity, u64, Option<u64>), NodeId>,
}

impl Importer {
    fn add(&mut self, schema: &'static Schema) -> NodeId {
        let id = self.nodes.len();
        if let Some(identity) = schema.identity {
            let key = (identity(), schema.min_bits, schema.max_bits);
            if let Some(&earlier) = self.latest.get(&key)
                && (self.nodes[earlier].is_none() || id >= UNSHARED_NODES)
            {
                return earlier;
            }
            self.latest.insert(key, id);
        }
        self.nodes.push(None);
        self.schemas.push(schema);
        self.nodes[id] = Some(self.node(schema.shape));
        id
    }

    fn node(&mut self, shape: Shape) -> Node {
        match shape {
            Shape::Leaf(leaf) => Node::Leaf(Box::new(*leaf)),
            Shape::Struct(fields) => {
                let fields = fields.iter().map(|field| Field {
                    name: field.name.into(),
                    node: self.add(field.schema),
                    default: field.default.map(DefaultValue::computed_by),
                    moved: field.moved,
                    owner_only: field.owner_only,
                    interpolation: field.interpolation,
                });
                Node::Struct(fields.collect())
            }
            Shape::Enum { variants, optional, .. } => {
                let variants = variants.iter().map(|variant| Variant {
                    name: variant.name.into(),
                    tag: variant.tag,
                    tag_bits: variant.tag_bits,
                    fields: self.add(variant.fields),
                });
                Node::Enum(Variants::new(variants.collect(), optional))
            }
            Shape::Array { len, element } => {
                Node::Array { len: len as u64, element: self.add(element) }
            }
            Shape::Sequence { length, element } => {
                Node::Sequence { length, element: self.add(element) }
            }
            Shape::String { length } => Node::String { length },
            Shape::Set { length, key } => Node::Set { length, key: self.add(key) },
            Shape::Map { length, key, value } => {
                Node::Map { length, key: self.add(key), value: self.add(value) }
            }
            Shape::Recursive(target) => Node::Recursive(self.add(target())),
        }
    }
}
