//! A hash of a schema. Files and packets hold it, so it is part of the format.

use super::{Ancestors, Schema, Shape};
use crate::codec::{FloatWidth, Form, Leaf, Length, Primitive, Scalar, Wire};

impl Schema {
    pub(crate) fn fingerprint(&'static self) -> u64 {
        let mut hash = Fnv::NEW;
        hash.schema(self, None);
        hash.finish()
    }
}

/// What the description of a type starts with, unless it is a leaf.
pub(crate) enum Heading {
    /// A derived type inside itself, with so many others in between.
    Again(u64),
    Struct(usize),
    Enum(usize),
    Array(u64),
    Sequence(Length),
    String(Length),
    Set(Length),
    Map(Length),
}

/// The state of a 64-bit FNV-1a hash.
pub(crate) struct Fnv(pub u64);

impl Fnv {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    /// FNV alone leaves its low bits weak, and a header may have room for those alone.
    pub fn finish(self) -> u64 {
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 32
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn words(&mut self, words: &[u64]) {
        words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
    }

    pub fn text(&mut self, text: &str) {
        self.words(&[text.len() as u64]);
        self.bytes(text.as_bytes());
    }

    fn schema(&mut self, schema: &'static Schema, outer: Option<&Ancestors<'_>>) {
        let schema = schema.resolved();
        if let Some(distance) = Ancestors::distance(outer, schema) {
            return self.heading(Heading::Again(distance));
        }
        let own = Ancestors::within(outer, schema);
        let outer = own.as_ref().or(outer);
        match schema.shape {
            Shape::Leaf(leaf) => self.leaf(leaf),
            Shape::Struct(fields) => {
                self.heading(Heading::Struct(fields.len()));
                for field in fields {
                    self.text(field.name);
                    self.schema(field.schema, outer);
                }
            }
            Shape::Enum { variants, .. } => {
                self.heading(Heading::Enum(variants.len()));
                for variant in variants {
                    self.variant(variant.name, variant.tag, variant.tag_bits);
                    self.schema(variant.fields, outer);
                }
            }
            Shape::Array { len, element } => {
                self.heading(Heading::Array(len as u64));
                self.schema(element, outer);
            }
            Shape::Sequence { length, element } => {
                self.heading(Heading::Sequence(length));
                self.schema(element, outer);
            }
            Shape::String { length } => self.heading(Heading::String(length)),
            Shape::Set { length, key } => {
                self.heading(Heading::Set(length));
                self.schema(key, outer);
            }
            Shape::Map { length, key, value } => {
                self.heading(Heading::Map(length));
                self.schema(key, outer);
                self.schema(value, outer);
            }
            Shape::Recursive(target) => self.schema(target(), outer),
        }
    }

    pub fn heading(&mut self, heading: Heading) {
        let bound = |length: Length| [length.max.is_some().into(), length.max.unwrap_or(0)];
        let (name, numbers): (_, &[u64]) = match heading {
            Heading::Again(distance) => ("again", &[distance]),
            Heading::Struct(fields) => ("struct", &[fields as u64]),
            Heading::Enum(variants) => ("enum", &[variants as u64]),
            Heading::Array(len) => ("array", &[len]),
            Heading::Sequence(length) => ("sequence", &bound(length)),
            Heading::String(length) => ("string", &bound(length)),
            Heading::Set(length) => ("set", &bound(length)),
            Heading::Map(length) => ("map", &bound(length)),
        };
        self.text(name);
        self.words(numbers);
    }

    pub fn variant(&mut self, name: &str, tag: u64, tag_bits: u32) {
        self.text(name);
        self.words(&[tag, tag_bits.into()]);
    }

    pub fn leaf(&mut self, leaf: &Leaf) {
        let primitive = leaf.primitive();
        self.text(primitive.name());
        let nonzero = matches!(primitive, Primitive::Integer { nonzero: true, .. });
        self.words(&[nonzero.into(), leaf.array_len().unwrap_or(0) as u64]);
        match &leaf.form {
            Form::Scalars { .. } => leaf.scalars().iter().for_each(|scalar| self.scalar(scalar)),
            Form::Wide(wide) => {
                self.wire(wide.wire);
                self.bytes(&wide.min.to_le_bytes());
                self.bytes(&wide.span.to_le_bytes());
            }
            Form::Geometry(geometry) => {
                self.text(geometry.kind().name());
                self.words(&[geometry.bits().into()]);
                if geometry.kind().is_lattice() {
                    let bits = |ends: [f64; 3]| ends.map(|end| FloatWidth::F64.to_raw(end + 0.0));
                    self.words(&bits(geometry.min()));
                    self.words(&bits(geometry.max()));
                }
            }
        }
        let delta = leaf.delta.unwrap_or_default();
        self.words(&[
            leaf.delta.is_some().into(),
            delta.bits.unwrap_or(0).into(),
            delta.linear.into(),
        ]);
    }

    fn scalar(&mut self, scalar: &Scalar) {
        self.wire(scalar.wire);
        self.words(&[scalar.domain.min as u64, scalar.domain.span]);
        self.text(scalar.codec.name_in_fingerprint());
        scalar.mapping.constants(|all| all.iter().for_each(|float| self.words(&[float.to_bits()])));
    }

    fn wire(&mut self, wire: Wire) {
        self.text(match wire {
            Wire::Offset => "offset",
            Wire::Signed => "signed",
            Wire::Varint => "varint",
            Wire::SignedVarint => "zigzag",
            Wire::SignMagnitude => "sign",
        });
    }
}
