//! Runs each vector through the run-time walker, with a schema that has been through its bytes.

use pack_core::dynamic::{Codes, Component, FloatWidth, Leaf, Length, Node, NodeId, Primitive};
use pack_core::dynamic::{Source, Variants, WalkError, Walker};
use pack_core::{BitWriter, Cause, Pack, TypeSchema};

use crate::json::Json;

pub struct RunTime {
    schema: TypeSchema,
    baseline: Option<Json>,
    pub is_bulk: bool,
}

impl RunTime {
    /// `baseline` is in the vectors' notation, as all values here are.
    pub fn of<T: Pack>(baseline: Option<&str>) -> Self {
        let schema = TypeSchema::from_bytes(&TypeSchema::of::<T>().to_bytes()).unwrap();
        assert_eq!(schema.fingerprint(), pack_core::fingerprint::<T>());
        Self { schema, baseline: baseline.map(Json::parse), is_bulk: false }
    }

    pub fn encode(&self, value: &str) -> Result<Vec<u8>, WalkError> {
        let (walker, value) = (Walker::new(&self.schema), Json::parse(value));
        match &self.baseline {
            Some(baseline) => {
                walker.encode_delta(&mut self.source(baseline), &mut self.source(&value))
            }
            None => walker.encode(&mut self.source(&value)),
        }
    }

    /// The decoded value, as a message.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, WalkError> {
        let (walker, mut message) = (Walker::new(&self.schema), Vec::new());
        let mut out = BitWriter::growing(&mut message);
        match &self.baseline {
            Some(baseline) => walker.decode_delta(&mut self.source(baseline), bytes, &mut out)?,
            None if self.is_bulk => walker.decode_bulk(bytes, &mut out)?,
            None => walker.decode(bytes, &mut out)?,
        }
        out.finish().unwrap();
        Ok(message)
    }

    fn source<'a>(&'a self, value: &'a Json) -> Notated<'a> {
        Notated { schema: &self.schema, open: vec![value], text: [].iter() }
    }
}

struct Notated<'a> {
    schema: &'a TypeSchema,
    /// The values that the walk is inside.
    open: Vec<&'a Json>,
    /// The rest of the string that it is in.
    text: std::slice::Iter<'a, u8>,
}

impl<'a> Notated<'a> {
    fn current(&self) -> &'a Json {
        self.open.last().unwrap()
    }
}

impl Source for Notated<'_> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        let axes = match self.current() {
            Json::List(axes) => axes,
            scalar => std::slice::from_ref(scalar),
        };
        leaf.codes(&Vec::from_iter(
            axes.iter().map(|axis| component(axis.text(), leaf.primitive())),
        ))
    }

    fn variant(&mut self, _: NodeId, variants: &Variants) -> Result<usize, Cause> {
        let name = self.current().items()[0].text();
        Ok(variants.iter().position(|variant| variant.name == name).unwrap())
    }

    fn length(&mut self, _: NodeId, _: Length) -> Result<u64, Cause> {
        Ok(match self.current() {
            Json::List(elements) => elements.len(),
            Json::Text(text) => {
                self.text = text.as_bytes().iter();
                text.len()
            }
        } as u64)
    }

    fn byte(&mut self, _: NodeId) -> Result<u8, Cause> {
        Ok(*self.text.next().unwrap())
    }

    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        let (items, step) = (self.current().items(), step as usize);
        self.open.push(match self.schema[parent] {
            Node::Enum(_) => &items[1],
            Node::Set { .. } => &items[step].items()[0],
            Node::Map { .. } => &items[step / 2].items()[step % 2],
            _ => &items[step],
        });
        Ok(())
    }

    fn leave(&mut self, _: NodeId) -> Result<(), Cause> {
        self.open.pop();
        Ok(())
    }
}

fn component(text: &str, primitive: Primitive) -> Component {
    let bits = || u64::from_str_radix(&text[2..], 16).unwrap();
    match primitive {
        Primitive::Bool => Component::Bool(text == "1"),
        Primitive::Char => Component::Char(char::from_u32(text.parse().unwrap()).unwrap()),
        Primitive::Integer { signed: true, .. } => Component::Int(text.parse().unwrap()),
        Primitive::Integer { .. } => Component::Uint(text.parse().unwrap()),
        Primitive::Float(FloatWidth::F32) => Component::F32(f32::from_bits(bits() as u32)),
        Primitive::Float(FloatWidth::F64) => Component::F64(f64::from_bits(bits())),
    }
}
