//! Writes a schema.

use alloc::{collections::BTreeMap, string::ToString, vec::Vec};

use super::numbers::{GEOMETRY_FORM, POWERS_OF_TEN, kind, primitive};
use crate::BitWriter;
use crate::bits::varint;
use crate::codec::table::Parameter;
use crate::codec::{Form, Geometry, GeometryKind, Leaf, Length, ScalarCodec};
use crate::walk::{Graph, Node, NodeId, Variants};

impl Graph {
    /// The graph as a file holds it.
    pub fn to_stored(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes);
        writer.nodes(self);
        writer.finish();
        bytes
    }
}

pub(crate) struct Writer<'a> {
    pub out: BitWriter<'a>,
    names: BTreeMap<&'a str, u64>,
    /// The node being written, and then its latest child.
    last: NodeId,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { out: BitWriter::growing(bytes), names: BTreeMap::new(), last: 0 }
    }

    pub fn nodes(&mut self, graph: &'a Graph) {
        self.number(graph.nodes().len() as u64);
        for (id, node) in graph.nodes().iter().enumerate() {
            self.last = id;
            self.node(node);
        }
    }

    pub fn finish(self) {
        self.out.finish().expect("a Vec has room");
    }

    fn node(&mut self, node: &'a Node) {
        let kind = match node {
            Node::Leaf(_) => kind::LEAF,
            Node::Struct(_) => kind::STRUCT,
            Node::Enum(variants) if variants.is_optional() => kind::OPTION,
            Node::Enum(_) => kind::ENUM,
            Node::Array { .. } => kind::ARRAY,
            Node::Sequence { .. } => kind::SEQUENCE,
            Node::String { .. } => kind::STRING,
            Node::Set { .. } => kind::SET,
            Node::Map { .. } => kind::MAP,
            Node::Recursive(_) => kind::RECURSIVE,
        };
        self.out.write_bits(kind, kind::BITS);
        match node {
            Node::Leaf(leaf) => self.leaf(leaf),
            Node::Struct(_) => self.names(node),
            Node::Enum(variants) if !variants.is_optional() => {
                self.names(node);
                self.tags(variants);
            }
            Node::Array { len, .. } => self.number(*len),
            _ => node.length().into_iter().for_each(|length| self.length(length)),
        }
        for child in node.children() {
            self.number(varint::zigzag(child as i64 - self.last as i64 - 1));
            self.last = child;
        }
    }

    fn names(&mut self, node: &'a Node) {
        self.number(node.names().count() as u64);
        for (position, name) in node.names().enumerate() {
            if name == position.to_string() {
                self.number(0);
            } else if let Some(&earlier) = self.names.get(name) {
                self.number(2 * earlier + 2);
            } else {
                self.names.insert(name, self.names.len() as u64);
                self.number(2 * name.len() as u64 + 1);
                self.out.write_bytes(name.as_bytes());
            }
        }
    }

    fn tags(&mut self, variants: &Variants) {
        let width = variants.first().map_or(0, |variant| variant.tag_bits);
        let positions = variants.iter().zip(0..).all(|(v, i)| v.tag == i && v.tag_bits == width);
        if self.flag(positions) {
            return self.out.write_bits(width.into(), 6);
        }
        for variant in variants.iter() {
            self.out.write_bits(variant.tag_bits.into(), 6);
            self.out.write_bits(variant.tag, variant.tag_bits);
        }
    }

    fn length(&mut self, length: Length) {
        self.flag(length.max.is_some());
        length.max.into_iter().for_each(|max| self.number(max));
    }

    fn leaf(&mut self, leaf: &Leaf) {
        let number = (0..32).find(|&number| primitive(number) == Some(leaf.primitive()));
        self.out.write_bits(number.expect("every primitive has a number"), 5);
        let form = match leaf.form {
            Form::Geometry(_) => GEOMETRY_FORM,
            _ => leaf.array_len().unwrap_or(0) as u64,
        };
        self.out.write_bits(form, 3);
        match &leaf.form {
            Form::Geometry(geometry) => self.geometry(geometry),
            Form::Wide(wide) => self.codec(wide.codec),
            Form::Scalars { .. } => {
                let mut previous = None;
                for axis in leaf.scalars() {
                    if previous.is_none() || !self.flag(previous == Some(axis.codec)) {
                        self.codec(axis.codec);
                    }
                    previous = Some(axis.codec);
                }
            }
        }
        self.flag(leaf.delta.is_some());
        if let Some(delta) = leaf.delta {
            self.number(delta.bits.unwrap_or(0).into());
            self.flag(delta.linear);
        }
    }

    fn geometry(&mut self, geometry: &Geometry) {
        let kind = geometry.kind();
        self.out.write_bits(kind as u64, GeometryKind::NUMBER_BITS);
        self.number(geometry.bits().into());
        for axis in (0..kind.dimensions()).filter(|_| kind.is_lattice()) {
            self.float(geometry.min()[axis]);
            self.float(geometry.max()[axis]);
        }
    }

    fn codec(&mut self, codec: ScalarCodec) {
        self.out.write_bits(codec.number(), ScalarCodec::NUMBER_BITS);
        codec.parameters(|_, parameter| match parameter {
            Parameter::Width(bits) => self.number(bits.into()),
            Parameter::Float(value) => self.float(value),
            Parameter::Integer(value) => {
                varint::write_wide((value << 1 ^ value >> 127) as u128, &mut self.out);
            }
        });
    }

    /// People write short decimals and powers of two, and each has a short form.
    fn float(&mut self, value: f64) {
        let decimal = POWERS_OF_TEN.iter().zip(0..).find_map(|(power, places)| {
            let digits = libm::round(value * power) as i32;
            (f64::from(digits) / power == value).then_some((digits, places))
        });
        self.flag(decimal.is_some());
        if let Some((digits, places)) = decimal {
            self.out.write_bits(places, 3);
            self.number(varint::zigzag(digits.into()));
        } else {
            let zeros = value.to_bits().trailing_zeros();
            self.out.write_bits(zeros.into(), 6);
            self.out.write_bits(value.to_bits() >> zeros, 64 - zeros);
        }
    }

    pub fn number(&mut self, number: u64) {
        varint::write(number, &mut self.out);
    }

    pub fn flag(&mut self, flag: bool) -> bool {
        self.out.write_bits(flag.into(), 1);
        flag
    }
}
