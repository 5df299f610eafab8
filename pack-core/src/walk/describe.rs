//! A schema in words.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::fmt::{self, Write};

use super::{Graph, Node};
use crate::codec::{Form, Leaf, Primitive};

/// The most variants that an enum's line names.
const LISTED_VARIANTS: usize = 8;

/// One line for each field that has bits or a size of its own: its path, type and codec.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = (self.nodes().iter().zip(self.paths()))
            .filter(|(node, _)| !matches!(node, Node::Struct(_)))
            .map(|(node, path)| {
                (node, Printable(if path.is_empty() { "." } else { &path }).to_string())
            })
            .collect();
        let width = rows.iter().map(|(_, path)| path.chars().count()).max().unwrap_or(0).min(40);
        rows.iter().try_for_each(|(node, path)| {
            writeln!(f, "{path:width$}  {}", Printable(&node.description()))
        })
    }
}

#[doc(hidden)]
impl Node {
    /// The kind of type, without its codec or its parts.
    pub fn kind_name(&self) -> String {
        match self {
            Self::Leaf(leaf) => {
                let name = match leaf.primitive() {
                    Primitive::Integer { nonzero: true, .. } => {
                        format!("NonZero<{}>", leaf.primitive().name())
                    }
                    primitive => primitive.name().into(),
                };
                leaf.array_len().map(|len| format!("[{name}; {len}]")).unwrap_or(name)
            }
            Self::Struct(_) => "struct".into(),
            Self::Enum(variants) if variants.is_optional() => "Option".into(),
            Self::Enum(_) => "enum".into(),
            Self::Array { len, .. } => format!("array of {len}"),
            Self::Sequence { .. } => "list".into(),
            Self::String { .. } => "string".into(),
            Self::Set { .. } => "set".into(),
            Self::Map { .. } => "map".into(),
            Self::Recursive(_) => "recursive".into(),
        }
    }

    /// The kind of type, with its codec, its variants or its bound.
    pub fn description(&self) -> String {
        let details = match self {
            Self::Leaf(leaf) => attributes(leaf),
            Self::Enum(variants) if !variants.is_optional() => {
                let mut names: Vec<_> =
                    self.names().take(LISTED_VARIANTS).map(String::from).collect();
                if variants.len() > names.len() {
                    names.push(format!("and {} more", variants.len() - names.len()));
                }
                names
            }
            _ => {
                let max = self.length().and_then(|length| length.max);
                Vec::from_iter(max.map(|max| format!("max_len = {max}")))
            }
        };
        match details.join(", ") {
            details if details.is_empty() => self.kind_name(),
            details => format!("{} ({details})", self.kind_name()),
        }
    }
}

fn attributes(leaf: &Leaf) -> Vec<String> {
    let mut codecs: Vec<_> = match &leaf.form {
        Form::Scalars { .. } => leaf.scalars().iter().map(|axis| axis.codec.to_string()).collect(),
        Form::Wide(wide) => vec![wide.codec.to_string()],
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
    let codec = [Some(codecs.join("; ")), leaf.is_strict().then(|| "strict".into())];
    codec.into_iter().chain(delta).flatten().filter(|part| !part.is_empty()).collect()
}

/// Text from a file, with its control characters escaped so that it can't steer a terminal.
#[derive(Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\'' | '"' | '\\' => f.write_char(c),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}
