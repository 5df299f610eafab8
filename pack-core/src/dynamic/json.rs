//! A schema as JSON, specified in `docs/formats/schema.md`.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::bytes::{VERSION, default_bits};
use super::{KeyOrder, TypeSchema};
use crate::codec::table::Parameter;
use crate::codec::{Form, Geometry, Leaf, Length, Primitive, ScalarCodec, UnitVector};
use crate::schema::Interpolation;
use crate::walk::{Field, Node, NodeId, Variant};

/// A member of an object: its name, and its value as JSON. One with no value is left out.
type Member = (&'static str, Option<String>);

impl TypeSchema {
    /// The same facts as [`to_bytes`](Self::to_bytes) holds, for programs in other languages. The
    /// text is ASCII, with a line for each node.
    pub fn to_json(&self) -> String {
        let nodes: Vec<_> = (0..self.nodes().len()).map(|node| self.node_json(node)).collect();
        let fingerprint = self.is_complete.then(|| format!("\"{:#018x}\"", self.fingerprint()));
        object([
            member("version", VERSION),
            member("complete", self.is_complete),
            ("fingerprint", fingerprint),
            member("types", list(self.types.iter().map(|name| string(name)))),
            member("nodes", format!("[\n{}\n]", nodes.join(",\n"))),
        ])
    }

    fn node_json(&self, id: NodeId) -> String {
        let max_len = |length: Length| optional("max_len", length.max);
        let order = match self.key_order(id) {
            KeyOrder::Custom => "custom",
            KeyOrder::Ascending => "ascending",
            KeyOrder::Encoded => "encoded",
        };
        let keyed = |length, key, value: Option<NodeId>| {
            let mut members = vec![max_len(length), member("key", key), optional("value", value)];
            members.push(member("order", string(order)));
            members.push(member("exact_keys", self.has_exact_keys(id)));
            members
        };
        let (kind, members) = match self[id] {
            Node::Leaf(ref leaf) => {
                let unit = self.annotations[id].unit.map(|unit| match unit {
                    UnitVector::Direction => string("direction"),
                    UnitVector::Rotation => string("rotation"),
                });
                ("leaf", [leaf_members(leaf), vec![("unit", unit)]].concat())
            }
            Node::Struct(ref fields) => {
                ("struct", vec![member("fields", list(fields.iter().map(field)))])
            }
            Node::Enum(ref variants) => {
                let all = member("variants", list(variants.iter().map(variant)));
                ("enum", vec![flag("option", variants.is_optional()), all])
            }
            Node::Array { len, element } => {
                ("array", vec![member("len", len), member("element", element)])
            }
            Node::Sequence { length, element } => {
                ("sequence", vec![max_len(length), member("element", element)])
            }
            Node::String { length } => ("string", vec![max_len(length)]),
            Node::Set { length, key } => ("set", keyed(length, key, None)),
            Node::Map { length, key, value } => ("map", keyed(length, key, Some(value))),
            Node::Recursive(target) => ("recursive", vec![member("target", target)]),
        };
        let first = [member("kind", string(kind)), optional("type", self.annotations[id].derived)];
        object(first.into_iter().chain(members))
    }
}

fn field(field: &Field) -> String {
    let hex = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    object([
        member("name", string(&field.name)),
        member("node", field.node),
        optional("default", default_bits(field).map(|(bytes, _)| string(&hex(bytes)))),
        optional("moved", field.moved),
        flag("owner_only", field.owner_only),
        match field.interpolation {
            Interpolation::Natural => ("", None),
            Interpolation::Discrete => flag("discrete", true),
            Interpolation::Teleport => flag("teleport", true),
            Interpolation::Velocity(position) => member("velocity", position),
        },
    ])
}

fn variant(variant: &Variant) -> String {
    object([
        member("name", string(&variant.name)),
        member("tag", variant.tag),
        member("tag_bits", variant.tag_bits),
        member("node", variant.fields),
    ])
}

fn leaf_members(leaf: &Leaf) -> Vec<Member> {
    let codecs = match &leaf.form {
        Form::Scalars { .. } => list(leaf.scalars().iter().map(|axis| scalar_codec(axis.codec))),
        Form::Wide(wide) => list([scalar_codec(wide.codec)]),
        Form::Geometry(geometry) => list([geometry_codec(geometry)]),
    };
    let delta = leaf.delta.map(|delta| {
        object([optional("bits", delta.bits), ("predict", delta.linear.then(|| string("linear")))])
    });
    vec![
        member("primitive", string(leaf.primitive().name())),
        flag("nonzero", matches!(leaf.primitive(), Primitive::Integer { nonzero: true, .. })),
        optional("len", leaf.array_len()),
        member("codecs", codecs),
        flag("strict", leaf.is_strict()),
        ("delta", delta),
    ]
}

fn scalar_codec(codec: ScalarCodec) -> String {
    let mut members = vec![member("codec", string(codec.key()))];
    codec.parameters(|name, parameter| {
        members.push(match parameter {
            Parameter::Float(value) => member(name, float(value)),
            whole => member(name, whole),
        });
    });
    object(members)
}

fn geometry_codec(geometry: &Geometry) -> String {
    let kind = geometry.kind();
    let corner = |ends: [f64; 3]| {
        kind.is_lattice().then(|| list(ends.into_iter().take(kind.dimensions()).map(float)))
    };
    object([
        member("codec", string(kind.name())),
        member("bits", geometry.bits()),
        ("min", corner(geometry.min())),
        ("max", corner(geometry.max())),
    ])
}

fn member(name: &'static str, value: impl ToString) -> Member {
    (name, Some(value.to_string()))
}

fn optional(name: &'static str, value: Option<impl ToString>) -> Member {
    (name, value.map(|value| value.to_string()))
}

fn flag(name: &'static str, is_set: bool) -> Member {
    optional(name, is_set.then_some(true))
}

fn object(members: impl IntoIterator<Item = Member>) -> String {
    let present =
        members.into_iter().filter_map(|(name, json)| Some(format!("\"{name}\":{}", json?)));
    format!("{{{}}}", present.collect::<Vec<_>>().join(","))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

/// The shortest text that reads back as the same f64. A codec's parameters are finite.
fn float(value: f64) -> String {
    format!("{:?}", value + 0.0)
}

fn string(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}
