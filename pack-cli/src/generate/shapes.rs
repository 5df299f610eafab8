//! The types in some schemas as another language sees them: each once, and with no codec.

use std::collections::HashMap;

use anyhow::{Context, Result};
use pack_core::TypeSchema;
use pack_core::dynamic::{Node, NodeId, Primitive};

pub type TypeId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shape {
    /// By its Rust name, such as `f32`.
    Scalar(&'static str),
    /// A scalar's name, and how many.
    Vector(&'static str, usize),
    Text,
    Option(TypeId),
    Array(u64, TypeId),
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    Tuple(Vec<TypeId>),
    /// These two have their Rust path, if they are derived.
    Struct(Option<String>, Fields),
    Enum(Option<String>, Vec<(String, Fields)>),
}

pub type Fields = Vec<(String, TypeId)>;

pub fn is_positional(fields: &Fields) -> bool {
    fields.iter().enumerate().all(|(position, (name, _))| *name == position.to_string())
}

impl Shape {
    fn parts_mut(&mut self) -> Vec<&mut TypeId> {
        match self {
            Self::Scalar(_) | Self::Vector(..) | Self::Text => Vec::new(),
            Self::Option(part) | Self::Array(_, part) | Self::List(part) | Self::Set(part) => {
                vec![part]
            }
            Self::Map(key, value) => vec![key, value],
            Self::Tuple(parts) => parts.iter_mut().collect(),
            Self::Struct(_, fields) => fields.iter_mut().map(|(_, part)| part).collect(),
            Self::Enum(_, variants) => {
                variants.iter_mut().flat_map(|(_, fields)| fields).map(|(_, part)| part).collect()
            }
        }
    }

    pub fn parts(&self) -> Vec<TypeId> {
        self.clone().parts_mut().into_iter().map(|part| *part).collect()
    }

    fn renumbered(&self, numbers: &[TypeId]) -> Self {
        let mut shape = self.clone();
        shape.parts_mut().into_iter().for_each(|part| *part = numbers[*part]);
        shape
    }
}

/// Returns the distinct types, and each schema's own among them.
pub fn of<'a>(schemas: impl Iterator<Item = &'a TypeSchema>) -> Result<(Vec<Shape>, Vec<TypeId>)> {
    let (mut shapes, mut roots) = (Vec::new(), Vec::new());
    for schema in schemas {
        let mut uses = Uses { schema, first: shapes.len(), nodes: Vec::new(), ids: HashMap::new() };
        roots.push(uses.id(TypeSchema::ROOT)?);
        while let Some(&node) = uses.nodes.get(shapes.len() - uses.first) {
            shapes.push(uses.shape(node)?);
        }
    }
    // All start as one type, and are told apart by their parts until nothing changes. That way
    // two uses of a recursive type come out as one.
    let mut numbers = vec![0; shapes.len()];
    loop {
        let (mut distinct, mut known) = (Vec::new(), HashMap::new());
        let refined = Vec::from_iter(shapes.iter().map(|shape| {
            *known.entry(shape.renumbered(&numbers)).or_insert_with_key(|shape| {
                distinct.push(shape.clone());
                distinct.len() - 1
            })
        }));
        if refined == numbers {
            return Ok((distinct, roots.iter().map(|&root| numbers[root]).collect()));
        }
        numbers = refined;
    }
}

/// Numbers one schema's nodes as they are met.
struct Uses<'a> {
    schema: &'a TypeSchema,
    first: TypeId,
    nodes: Vec<NodeId>,
    ids: HashMap<NodeId, TypeId>,
}

impl Uses<'_> {
    fn id(&mut self, node: NodeId) -> Result<TypeId> {
        let node = self.schema.resolve(node).context("a type holds nothing but itself")?;
        Ok(*self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.first + self.nodes.len() - 1
        }))
    }

    fn fields(&mut self, node: NodeId) -> Result<Fields> {
        self.schema
            .fields(node)
            .iter()
            .map(|field| Ok((field.name.clone(), self.id(field.node)?)))
            .collect()
    }

    fn shape(&mut self, node: NodeId) -> Result<Shape> {
        let (schema, name) = (self.schema, self.schema.type_name(node).map(String::from));
        Ok(match &schema[node] {
            Node::Leaf(leaf) => {
                let scalar = Primitive::name(leaf.primitive());
                leaf.array_len().map_or(Shape::Scalar(scalar), |len| Shape::Vector(scalar, len))
            }
            Node::Struct(_) => match self.fields(node)? {
                fields if name.is_none() && is_positional(&fields) => {
                    Shape::Tuple(fields.iter().map(|field| field.1).collect())
                }
                fields => Shape::Struct(name, fields),
            },
            Node::Enum(variants) if variants.is_optional() => {
                Shape::Option(self.fields(variants[1].fields)?[0].1)
            }
            Node::Enum(variants) => {
                let variants = variants
                    .iter()
                    .map(|variant| Ok((variant.name.clone(), self.fields(variant.fields)?)));
                Shape::Enum(name, variants.collect::<Result<_>>()?)
            }
            &Node::Array { len, element } => Shape::Array(len, self.id(element)?),
            &Node::Sequence { element, .. } => Shape::List(self.id(element)?),
            Node::String { .. } => Shape::Text,
            &Node::Set { key, .. } => Shape::Set(self.id(key)?),
            &Node::Map { key, value, .. } => Shape::Map(self.id(key)?, self.id(value)?),
            Node::Recursive(_) => unreachable!("nodes are resolved before they are numbered"),
        })
    }
}
