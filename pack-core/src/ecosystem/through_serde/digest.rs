//! Sums up all that a `Serialize` impl says, under the decoder's limits on depth.
//!
//! Postcard's bytes have no names, so two values can share them. Their digests differ, because
//! these cover each field's and variant's name too.

use core::fmt;

use serde::ser::{self, Serialize};

use crate::Cause;
use crate::limits::StackBound;
use crate::schema::Fnv;

pub const FAILED: Cause = Cause::Custom("the value's `Serialize` failed");

/// The digest of a value that is at most `depth` levels deep.
pub fn of<T: Serialize>(value: &T, depth: u32, stack: StackBound) -> Result<u64, Cause> {
    value.serialize(Digest { depth, stack }).map_err(|Refusal(cause)| cause)
}

#[derive(Debug)]
struct Refusal(Cause);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ser::StdError for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(FAILED)
    }
}

type Outcome<T = u64> = Result<T, Refusal>;

fn hash(seed: u64, bytes: &[u8]) -> u64 {
    let mut hash = Fnv::NEW;
    hash.bytes(&seed.to_le_bytes());
    hash.bytes(bytes);
    hash.finish()
}

fn named(kind: &str, bytes: &[u8]) -> Outcome {
    Ok(hash(hash(0, kind.as_bytes()), bytes))
}

#[derive(Clone, Copy)]
struct Digest {
    depth: u32,
    stack: StackBound,
}

impl Digest {
    /// Goes into a value that has parts.
    fn open(self, kind: &str, name: &str) -> Outcome<Parts> {
        let depth = self.depth.checked_sub(1).filter(|_| !self.stack.is_exceeded());
        let inner = Self { depth: depth.ok_or(Refusal(Cause::TooDeep))?, ..self };
        Ok(Parts { inner, sum: named(kind, name.as_bytes())?, label: 0 })
    }

    fn wrap<T: Serialize + ?Sized>(self, kind: &str, name: &str, value: &T) -> Outcome {
        let mut parts = self.open(kind, name)?;
        parts.add(0, value).map(|()| parts.sum)
    }
}

macro_rules! numbers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Outcome {
            named(stringify!($type), &value.to_le_bytes())
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Digest {
    type Ok = u64;
    type Error = Refusal;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_bool(self, value: bool) -> Outcome {
        named("bool", &[value.into()])
    }

    fn serialize_char(self, value: char) -> Outcome {
        named("char", &u32::from(value).to_le_bytes())
    }

    fn serialize_str(self, value: &str) -> Outcome {
        named("str", value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Outcome {
        named("bytes", value)
    }

    fn serialize_none(self) -> Outcome {
        named("none", &[])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        self.wrap("some", "", value)
    }

    fn serialize_unit(self) -> Outcome {
        named("unit", &[])
    }

    fn serialize_unit_struct(self, name: Name) -> Outcome {
        named("unit", name.as_bytes())
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Outcome {
        named("variant", variant.as_bytes())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Outcome {
        self.wrap("newtype", name, value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Outcome {
        self.wrap("variant", variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Outcome<Parts> {
        self.open("seq", "")
    }

    fn serialize_tuple(self, _: usize) -> Outcome<Parts> {
        self.open("tuple", "")
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Outcome<Parts> {
        self.open("tuple", name)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Outcome<Parts> {
        self.open("variant", variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Outcome<Parts> {
        self.open("map", "")
    }

    fn serialize_struct(self, name: Name, _: usize) -> Outcome<Parts> {
        self.open("struct", name)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Outcome<Parts> {
        self.open("variant", variant)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Parts are added up, each with a label: its name, position or key. A sequence's have none, as
/// the copy of a `HashSet` has an order of its own.
struct Parts {
    inner: Digest,
    sum: u64,
    /// The last position in a tuple, or the last key of a map.
    label: u64,
}

impl Parts {
    fn add<T: Serialize + ?Sized>(&mut self, label: u64, value: &T) -> Outcome<()> {
        let part = hash(label, &value.serialize(self.inner)?.to_le_bytes());
        self.sum = self.sum.wrapping_add(part);
        Ok(())
    }

    fn next_position(&mut self) -> u64 {
        self.label += 1;
        self.label
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($parts:ident $(, $name:ident)?) => $label:expr;)*) => {$(
        impl ser::$trait for Parts {
            type Ok = u64;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Outcome<()> {
                let $parts = &mut *self;
                let label = $label;
                self.add(label, value)
            }

            fn end(self) -> Outcome {
                Ok(self.sum)
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element(_parts) => 0;
    SerializeTuple::serialize_element(parts) => parts.next_position();
    SerializeTupleStruct::serialize_field(parts) => parts.next_position();
    SerializeTupleVariant::serialize_field(parts) => parts.next_position();
    SerializeStruct::serialize_field(_parts, name) => hash(0, name.as_bytes());
    SerializeStructVariant::serialize_field(_parts, name) => hash(0, name.as_bytes());
}

impl ser::SerializeMap for Parts {
    type Ok = u64;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        key.serialize(self.inner).map(|digest| self.label = digest)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.add(self.label, value)
    }

    fn end(self) -> Outcome {
        Ok(self.sum)
    }
}
