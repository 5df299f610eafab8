//! A tool that knows no Rust type: it lists any save, and edits one by a message and by a delta.
//!
//! ```sh
//! cargo run --example without_types [FILE.save]
//! ```

use std::collections::BTreeMap;
use std::error::Error;

use pack_core::dynamic::{Codes, Component, Leaf, Length, Node, NodeId};
use pack_core::dynamic::{Sink, Source, Variants, Walker};
use pack_core::{BitReader, Cause, Pack, TypeSchema};
use pack_stream::DynamicSave;

/// Prints each number and variant with its path, and each string's size.
struct Lister<'a> {
    schema: &'a TypeSchema,
    path: Vec<String>,
}

impl Lister<'_> {
    fn print(&self, value: impl std::fmt::Display) -> Result<(), Cause> {
        println!("{} = {value}", self.path.join(".").escape_debug());
        Ok(())
    }
}

impl Sink for Lister<'_> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        self.print(format!("{:?}", Vec::from_iter(leaf.components(codes))))
    }

    fn variant(&mut self, _: NodeId, variants: &Variants, position: usize) -> Result<(), Cause> {
        self.print(variants[position].name.escape_debug())
    }

    fn length(&mut self, _: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        self.print(format!("a length of {len}"))
    }

    fn byte(&mut self, _: NodeId, _: u8) -> Result<(), Cause> {
        Ok(())
    }

    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.path.push(match &self.schema[parent] {
            Node::Struct(fields) => fields[step as usize].name.clone(),
            Node::Enum(variants) => variants[step as usize].name.clone(),
            Node::Map { .. } => format!("{}.{}", step / 2, ["key", "value"][step as usize % 2]),
            _ => step.to_string(),
        });
        Ok(())
    }

    fn leave(&mut self, _: NodeId) -> Result<(), Cause> {
        self.path.pop();
        Ok(())
    }
}

/// Gives the value of a message, with another number in one of its leaves.
struct Edited<'a> {
    message: BitReader<'a>,
    node: NodeId,
    number: Component,
}

impl Source for Edited<'_> {
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        let codes = self.message.leaf(node, leaf)?;
        if node == self.node { leaf.codes(&[self.number]) } else { Ok(codes) }
    }

    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        self.message.variant(node, variants)
    }

    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        self.message.length(node, length)
    }

    fn byte(&mut self, node: NodeId) -> Result<u8, Cause> {
        self.message.byte(node)
    }
}

fn list(save: &DynamicSave) -> Result<(), Box<dyn Error>> {
    let (schema, message) = (save.schema().type_schema(), save.message()?);
    let mut lister = Lister { schema, path: Vec::new() };
    Ok(Walker::new(schema).walk(&mut BitReader::new(&message), &mut lister)?)
}

/// A message of the saved value with one field changed, and the delta to it.
fn edit(save: &DynamicSave, name: &str, number: f64) -> Result<[Vec<u8>; 2], Box<dyn Error>> {
    let (schema, saved) = (save.schema().type_schema(), save.message()?);
    let field = schema.fields(TypeSchema::ROOT).iter().find(|field| field.name == name);
    let (node, number) = (field.ok_or("there is no such field")?.node, Component::F64(number));
    let edited = || Edited { message: BitReader::new(&saved), node, number };
    let walker = Walker::new(schema);
    let delta = walker.encode_delta(&mut BitReader::new(&saved), &mut edited())?;
    Ok([walker.encode(&mut edited())?, delta])
}

/// Only `main` knows this type.
#[derive(Pack, Clone, Debug, PartialEq)]
struct Hero {
    name: String,
    #[quant(step = 0.5, min = 0, max = 100)]
    #[delta]
    health: f32,
    bag: BTreeMap<u8, Option<u16>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = std::env::args_os().nth(1) {
        return list(&DynamicSave::open(path)?);
    }
    let hero =
        Hero { name: "Knight".into(), health: 40.0, bag: [(1, Some(300)), (4, None)].into() };
    let save = DynamicSave::open_from_bytes(&pack_stream::save_to_bytes(&hero)?)?;
    list(&save)?;

    let [message, delta] = edit(&save, "health", 42.4)?;
    let healed = Hero { health: 42.5, ..hero.clone() };
    assert_eq!(pack_core::decode::<Hero>(&message)?, healed);
    assert_eq!(pack_core::decode_delta(&hero, &delta)?, healed);
    println!("healed by a message of {} bytes, or a delta of {}", message.len(), delta.len());
    Ok(())
}
