//! Writes the pinned vectors for the tests of other languages, with values as `pack-ffi` lays them out.

use std::collections::BTreeMap;
use std::path::Path;

use pack_core::TypeSchema;
use pack_core::dynamic::{FloatWidth, Node, NodeId, Primitive};

use crate::json::Json;

/// A line has the schema's file; the baseline, input, bytes and value, in hexadecimal; and the cause of
/// a refusal. A dash stands for what the vector lacks. The bulk format has `bulk` for its baseline.
pub fn write(folder: &Path, file: &str, types: &BTreeMap<&str, TypeSchema>, vectors: &str) {
    let stem = file.trim_end_matches(".jsonl");
    for (name, schema) in types {
        std::fs::write(folder.join(format!("{stem}-{name}.schema")), schema.to_bytes()).unwrap();
    }
    let lines = vectors.lines().filter(|line| !line.contains(r#""fingerprint":"#)).map(|line| {
        let vector = Json::parse(line);
        let member = |name| {
            vector.items().chunks(2).find(|pair| pair[0].text() == name).map(|pair| &pair[1])
        };
        let text = |name| member(name).map_or("-", Json::text);
        let [mut baseline, input, value] = ["baseline", "input", "value"].map(|name| {
            let Some(value) = member(name) else { return "-".into() };
            let mut bytes = Vec::new();
            lay_out(&types[text("type")], TypeSchema::ROOT, value, &mut bytes);
            bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        });
        if member("bulk").is_some() {
            baseline = "bulk".into();
        }
        format!(
            "{stem}-{}.schema {baseline} {input} {} {value} {}\n",
            text("type"),
            text("bytes"),
            text("cause")
        )
    });
    std::fs::write(folder.join(format!("{stem}.vectors")), lines.collect::<String>()).unwrap();
}

fn lay_out(schema: &TypeSchema, id: NodeId, value: &Json, out: &mut Vec<u8>) {
    let mut count = |count: usize| out.extend((count as u32).to_le_bytes());
    let parts: Vec<_> = match (&schema[id], value) {
        (&Node::Recursive(target), _) => return lay_out(schema, target, value, out),
        (Node::Leaf(leaf), Json::Text(text)) => return out.extend(number(text, leaf.primitive())),
        (Node::Leaf(_), Json::List(axes)) => {
            return axes.iter().for_each(|axis| lay_out(schema, id, axis, out));
        }
        (_, Json::Text(text)) => {
            count(text.len());
            return out.extend(text.bytes());
        }
        (Node::Enum(variants), Json::List(pair)) => {
            let position =
                variants.iter().position(|variant| variant.name == pair[0].text()).unwrap();
            count(position);
            return lay_out(schema, variants[position].fields, &pair[1], out);
        }
        (Node::Set { .. } | Node::Map { .. }, Json::List(entries)) => {
            count(entries.len());
            entries.iter().flat_map(Json::items).collect()
        }
        (node, Json::List(items)) => {
            if matches!(node, Node::Sequence { .. }) {
                count(items.len());
            }
            items.iter().collect()
        }
    };
    (0..)
        .zip(parts)
        .for_each(|(step, part)| lay_out(schema, schema[id].child(step).unwrap(), part, out));
}

fn number(text: &str, primitive: Primitive) -> Vec<u8> {
    let number = match text.strip_prefix("0x") {
        Some(bits) => u128::from_str_radix(bits, 16).unwrap(),
        None => text.parse().unwrap_or_else(|_| text.parse::<i128>().unwrap() as u128),
    };
    let len = match primitive {
        Primitive::Bool => 1,
        Primitive::Char | Primitive::Float(FloatWidth::F32) => 4,
        Primitive::Float(FloatWidth::F64) => 8,
        Primitive::Integer { bits, .. } => bits as usize / 8,
    };
    number.to_le_bytes()[..len].into()
}
