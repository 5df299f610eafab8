//! Finds the leaves that one attribute in the source decides together.
//!
//! A replay has no type names, so two structs that are alike in every way are taken for one.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use pack_core::TypeSchema;
use pack_core::dynamic::{Leaf, Node, NodeId};

/// A field in the source, with its codec and each of its uses.
pub struct Declaration {
    pub leaf: Leaf,
    pub nodes: Vec<NodeId>,
}

pub fn declarations(schema: &TypeSchema) -> Vec<Declaration> {
    let (mut shapes, mut seen) = (HashMap::new(), HashSet::new());
    let (mut found, mut places) = (Vec::<Declaration>::new(), HashMap::new());
    // Each node with what tells its field from others, and a variant's with the shape of its enum.
    let mut pending = vec![(TypeSchema::ROOT, None, None)];
    while let Some((id, field, variant)) = pending.pop() {
        let first = pending.len();
        match &schema[id] {
            _ if !seen.insert(id) => {}
            // With no field round it, there is nowhere to put an attribute.
            Node::Leaf(_) if field.is_none() => {}
            Node::Leaf(leaf) => {
                let place =
                    *places.entry((field, shape(schema, id, &mut shapes))).or_insert(found.len());
                found.extend(
                    (place == found.len()).then(|| Declaration { leaf: **leaf, nodes: Vec::new() }),
                );
                found[place].nodes.push(id);
            }
            // A `Duration` takes no attributes.
            Node::Struct(fields)
                if fields.iter().map(|field| &*field.name).eq(["secs", "nanos"]) => {}
            Node::Struct(fields) => {
                // A tuple's members all take the attributes of the field that holds it.
                let may_be_tuple =
                    variant.is_none() && fields.first().is_some_and(|first| first.name == "0");
                let owner = variant.unwrap_or_else(|| (shape(schema, id, &mut shapes), 0));
                let named = fields
                    .iter()
                    .map(|field| (field.node, if may_be_tuple { "" } else { &*field.name }));
                pending.extend(named.map(|(node, name)| (node, Some((owner, name)), None)));
            }
            Node::Enum(variants) if variants.is_optional() => {
                pending
                    .extend(schema[variants[1].fields].children().map(|node| (node, field, None)));
            }
            Node::Enum(variants) => {
                let own = shape(schema, id, &mut shapes);
                pending.extend(
                    variants
                        .iter()
                        .zip(1..)
                        .map(|(variant, number)| (variant.fields, None, Some((own, number)))),
                );
            }
            // Coarser keys could collide.
            Node::Set { .. } => {}
            &Node::Map { value, .. } => pending.push((value, field, None)),
            other => pending.extend(other.children().map(|node| (node, field, None))),
        }
        pending[first..].reverse();
    }
    found
}

/// A hash of a type's names and codecs.
fn shape(schema: &TypeSchema, id: NodeId, known: &mut HashMap<NodeId, u64>) -> u64 {
    if let Some(&shape) = known.get(&id) {
        return shape;
    }
    let (node, mut hasher) = (&schema[id], DefaultHasher::new());
    std::mem::discriminant(node).hash(&mut hasher);
    match node {
        Node::Leaf(leaf) => format!("{leaf:?}").hash(&mut hasher),
        Node::Struct(fields) => fields.iter().for_each(|field| field.name.hash(&mut hasher)),
        Node::Enum(variants) => variants.iter().for_each(|variant| variant.name.hash(&mut hasher)),
        _ => {}
    }
    if !matches!(node, Node::Recursive(_)) {
        node.children().for_each(|child| shape(schema, child, known).hash(&mut hasher));
    }
    *known.entry(id).or_insert(hasher.finish())
}
