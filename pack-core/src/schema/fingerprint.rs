//! A hash of a schema. Files and packets hold it, so it is part of the format.

use super::{Ancestors, Schema, Shape, schema_of};
use crate::Encode;
use crate::codec::{FloatWidth, Form, Leaf, Length, Mapping, Primitive, Scalar, Wire};

/// A hash of how a type is encoded. If two programs agree on it, they read each other's messages.
///
/// It covers codecs, order, and the names of fields and variants, through recursion too. It
/// ignores type names, `default`, pointers and size assertions. It also misses `strict`, which can
/// change a delta's meaning, and `recursive`, which counts towards the depth limit: keep those the
/// same on both sides. It is the same on every platform and in every release. It walks the type,
/// so compute it once.
///
/// ```
/// # use pack_core::{Pack, fingerprint};
/// #[derive(Pack)]
/// struct Old { #[pack(bits = 7)] health: u8 }
/// #[derive(Pack)]
/// struct Renamed { #[pack(bits = 7, rename = "health")] hit_points: u8 }
/// #[derive(Pack)]
/// struct Widened { health: u8 }
///
/// assert_eq!(fingerprint::<Old>(), fingerprint::<Renamed>());
/// assert_ne!(fingerprint::<Old>(), fingerprint::<Widened>());
/// ```
pub fn fingerprint<T: Encode + ?Sized>() -> u64 {
    let mut hash = Fnv::NEW;
    hash.schema(schema_of::<T>(), None);
    hash.finish()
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

    fn text(&mut self, text: &str) {
        self.words(&[text.len() as u64]);
        self.bytes(text.as_bytes());
    }

    fn collection(&mut self, kind: &str, length: Length) {
        self.text(kind);
        self.words(&[length.max.is_some().into(), length.max.unwrap_or(0)]);
    }

    fn schema(&mut self, schema: &'static Schema, outer: Option<&Ancestors<'_>>) {
        let schema = schema.resolved();
        if let Some(distance) = Ancestors::distance(outer, schema) {
            self.text("again");
            return self.words(&[distance]);
        }
        let own = Ancestors::within(outer, schema);
        let outer = own.as_ref().or(outer);
        match schema.shape {
            Shape::Leaf(leaf) => self.leaf(leaf),
            Shape::Struct(fields) => {
                self.text("struct");
                self.words(&[fields.len() as u64]);
                for field in fields {
                    self.text(field.name);
                    self.schema(field.schema, outer);
                }
            }
            Shape::Enum { variants, .. } => {
                self.text("enum");
                self.words(&[variants.len() as u64]);
                for variant in variants {
                    self.text(variant.name);
                    self.words(&[variant.tag, variant.tag_bits.into()]);
                    self.schema(variant.fields, outer);
                }
            }
            Shape::Array { len, element } => {
                self.text("array");
                self.words(&[len as u64]);
                self.schema(element, outer);
            }
            Shape::Sequence { length, element } => {
                self.collection("sequence", length);
                self.schema(element, outer);
            }
            Shape::String { length } => self.collection("string", length),
            Shape::Set { length, key } => {
                self.collection("set", length);
                self.schema(key, outer);
            }
            Shape::Map { length, key, value } => {
                self.collection("map", length);
                self.schema(key, outer);
                self.schema(value, outer);
            }
            Shape::Recursive(target) => self.schema(target(), outer),
        }
    }

    fn leaf(&mut self, leaf: &Leaf) {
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
        match scalar.mapping {
            Mapping::Identity => self.text("exact"),
            Mapping::Grid(grid) => {
                self.text(grid.kind.name());
                self.words(&[grid.min, grid.max, grid.scale, grid.step].map(f64::to_bits));
            }
            Mapping::Axis => self.text("axis"),
            Mapping::Half => self.text("half"),
            Mapping::Scale(scale) => {
                self.text("scale");
                self.words(&[scale.to_bits()]);
            }
        }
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
