//! A schema in words.

use std::fmt;

use pack_core::codec::{Form, Leaf, Primitive, ScalarCodec};
use pack_core::dynamic::{Graph, Node, NodeId};

use super::FileSchema;
use crate::file::error::Printable;

/// The most variants that an enum's line names.
const LISTED_VARIANTS: usize = 8;

/// One line for each field that has bits or a size of its own: its path, type and codec.
impl fmt::Display for FileSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.graph.paths().into_iter().enumerate();
        let rows: Vec<_> = rows
            .filter(|&(id, _)| !matches!(self.graph[id], Node::Struct(_)))
            .map(|(id, path)| {
                (id, Printable(if path.is_empty() { "." } else { &path }).to_string())
            })
            .collect();
        let width = rows.iter().map(|(_, path)| path.chars().count()).max().unwrap_or(0).min(40);
        rows.iter().try_for_each(|(id, path)| {
            writeln!(f, "{path:width$}  {}", Printable(&node(&self.graph, *id)))
        })
    }
}

/// The kind of type, without its codec or its parts.
pub(in crate::file) fn type_of(node: &Node) -> String {
    match node {
        Node::Leaf(leaf) => {
            let name = match leaf.primitive() {
                Primitive::Integer { nonzero: true, .. } => {
                    format!("NonZero<{}>", leaf.primitive().name())
                }
                primitive => primitive.name().into(),
            };
            leaf.array_len().map(|len| format!("[{name}; {len}]")).unwrap_or(name)
        }
        Node::Struct(_) => "struct".into(),
        Node::Enum(variants) if variants.is_optional() => "Option".into(),
        Node::Enum(_) => "enum".into(),
        Node::Array { len, .. } => format!("array of {len}"),
        Node::Sequence { .. } => "list".into(),
        Node::String { .. } => "string".into(),
        Node::Set { .. } => "set".into(),
        Node::Map { .. } => "map".into(),
        Node::Recursive(_) => "recursive".into(),
    }
}

pub(super) fn node(graph: &Graph, id: NodeId) -> String {
    let node = &graph[id];
    let details = match node {
        Node::Leaf(leaf) => attributes(leaf),
        Node::Enum(variants) if !variants.is_optional() => {
            let mut names: Vec<_> = node.names().take(LISTED_VARIANTS).map(String::from).collect();
            if variants.len() > names.len() {
                names.push(format!("and {} more", variants.len() - names.len()));
            }
            names
        }
        _ => {
            Vec::from_iter(node.length().and_then(|l| l.max).map(|max| format!("max_len = {max}")))
        }
    };
    match details.join(", ") {
        details if details.is_empty() => type_of(node),
        details => format!("{} ({details})", type_of(node)),
    }
}

fn attributes(leaf: &Leaf) -> Vec<String> {
    let mut codecs: Vec<_> = match &leaf.form {
        Form::Scalars { .. } => leaf.scalars().iter().map(|axis| codec(axis.codec)).collect(),
        Form::Wide(wide) => vec![codec(wide.codec)],
        Form::Geometry(geometry) => {
            let (kind, bits) = (geometry.kind(), geometry.bits());
            let range =
                if kind.is_lattice() { format!(", {}", leaf.range()) } else { String::new() };
            vec![format!("{}, bits = {bits}{range}", kind.name())]
        }
    };
    if codecs.iter().all(|codec| *codec == codecs[0]) {
        codecs.truncate(1);
    }
    let delta = leaf.delta.into_iter().flat_map(|delta| {
        let name = delta.bits.map_or("delta".into(), |bits| format!("delta in {bits} bits"));
        [Some(name), delta.linear.then(|| "predict = linear".into())]
    });
    let parts = [codecs.join("; ")].into_iter().chain(delta.flatten());
    parts.filter(|part| !part.is_empty()).collect()
}

fn codec(codec: ScalarCodec) -> String {
    let ends = |min: f64, max: f64| format!("min = {}, max = {}", short(min), short(max));
    match codec {
        ScalarCodec::Natural => String::new(),
        ScalarCodec::Bits(bits) => format!("bits = {bits}"),
        ScalarCodec::Range { min, max } => format!("range = {min}..={max}"),
        ScalarCodec::Varint => "varint".into(),
        ScalarCodec::Uniform { bits, min, max } => format!("bits = {bits}, {}", ends(min, max)),
        ScalarCodec::ExactZero { bits, min, max } => {
            format!("bits = {bits}, {}, exact_zero", ends(min, max))
        }
        ScalarCodec::Wrap { bits, min, max } => format!("bits = {bits}, {}, wrap", ends(min, max)),
        ScalarCodec::Step { step, min, max } => {
            format!("step = {}, {}", short(step), ends(min, max))
        }
        ScalarCodec::Axis => "axis".into(),
        ScalarCodec::Half => "half".into(),
        ScalarCodec::Scale(scale) => format!("scale = {}", short(scale)),
    }
}

fn short(value: f64) -> impl fmt::Display {
    pack_core::codec::Number::Float(value)
}
