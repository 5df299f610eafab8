//! A value read by a file's own schema, with no Rust type at hand.

use std::ops::Index;
use std::sync::Arc;

use pack_core::bits::ReadBits;
use pack_core::codec::{Codes, FloatWidth, Form, Leaf, Length, Primitive, Wide};
use pack_core::dynamic::{Budget, Fault, Graph, Node, NodeId, Variants};
use pack_core::{BitReader, Cause};

use super::{FileError, FileSchema};

/// Any value that a file can hold. Quantized floats are as the Rust type would see them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// A `char`.
    Char(char),
    /// A signed integer of any width.
    Int(i128),
    /// An unsigned integer of any width.
    Uint(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A string.
    String(String),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// An array, vector, sequence or set.
    List(Vec<Value>),
    /// A map's keys and values.
    Map(Vec<(Value, Value)>),
    /// A struct's fields by name. Those of a tuple are named `0`, `1`, and so on.
    Struct(Vec<(Arc<str>, Value)>),
    /// An enum's variant: its name, and its fields as for a struct.
    Variant(Arc<str>, Box<[(Arc<str>, Value)]>),
}

impl Value {
    /// A field of a struct or variant, if it has one of that name.
    pub fn get(&self, field: &str) -> Option<&Value> {
        let fields = match self {
            Self::Struct(fields) => &fields[..],
            Self::Variant(_, fields) => fields,
            _ => return None,
        };
        fields.iter().find(|(name, _)| **name == *field).map(|(_, value)| value)
    }

    /// The value of a leaf's codes: a scalar, or a list of up to four.
    #[doc(hidden)]
    pub fn of_leaf(leaf: &Leaf, codes: Codes) -> Self {
        let mut components = Self::components(leaf, codes);
        match leaf.array_len() {
            Some(_) => Self::List(components.collect()),
            None => components.next().expect("a leaf has a component"),
        }
    }

    /// The scalars that a leaf's codes stand for.
    pub(super) fn components(leaf: &Leaf, codes: Codes) -> impl Iterator<Item = Self> + use<> {
        let (primitive, wide) = (leaf.primitive(), matches!(leaf.form, Form::Wide(_)));
        let raw = leaf.dequantize(codes).into_iter().take(leaf.array_len().unwrap_or(1));
        raw.map(move |raw| match primitive {
            Primitive::Bool => Self::Bool(raw != 0),
            Primitive::Char => Self::Char(char::from_u32(raw as u32).unwrap_or_default()),
            Primitive::Float(FloatWidth::F32) => Self::F32(f32::from_bits(raw as u32)),
            Primitive::Float(FloatWidth::F64) => Self::F64(f64::from_bits(raw)),
            Primitive::Integer { signed: true, .. } if wide => Self::Int(Wide::join(&codes)),
            Primitive::Integer { signed: true, .. } => Self::Int((raw as i64).into()),
            Primitive::Integer { .. } if wide => Self::Uint(Wide::join(&codes) as u128),
            Primitive::Integer { .. } => Self::Uint(raw.into()),
        })
    }
}

/// As [`get`](Value::get), but panics if there is no such field.
impl Index<&str> for Value {
    type Output = Self;

    #[track_caller]
    fn index(&self, field: &str) -> &Self {
        self.get(field).unwrap_or_else(|| panic!("the value has no field `{field}`"))
    }
}

impl FileSchema {
    /// Reads one value from its plain bits, and takes the memory that it holds from `allocation`.
    pub(crate) fn read_value(
        &self,
        input: &mut BitReader<'_>,
        budget: &mut Budget,
        allocation: &mut usize,
    ) -> Result<Value, FileError> {
        let mut reader = Reader { schema: self, input, budget, allocation };
        reader.value(Graph::ROOT).map_err(|fault| FileError::stored(&fault, self.graph()))
    }
}

/// Every node but a recursive field is paid for in memory, so that bounds the time as well.
struct Reader<'a, 'b> {
    schema: &'a FileSchema,
    input: &'a mut BitReader<'b>,
    budget: &'a mut Budget,
    allocation: &'a mut usize,
}

// Many small functions, since the frames of a deep value add up in a debug build.
impl Reader<'_, '_> {
    fn value(&mut self, id: NodeId) -> Result<Value, Fault> {
        let node = &self.schema.graph()[id];
        let recursive = matches!(node, Node::Recursive(_));
        self.budget.enter(recursive)?;
        let value = match node {
            Node::Leaf(leaf) => self.leaf(leaf),
            Node::Struct(_) => self.fields(id).map(Value::Struct),
            Node::Enum(variants) => self.variant(id, variants),
            Node::String { length } => self.string(*length),
            Node::Map { length, key, value } => self.map(id, *length, [*key, *value]),
            Node::Recursive(target) => self.value(*target),
            Node::Array { element, .. }
            | Node::Sequence { element, .. }
            | Node::Set { key: element, .. } => self.list(id, *element),
        };
        self.budget.leave(recursive);
        value
    }

    fn child(&mut self, parent: NodeId, step: usize, child: NodeId) -> Result<Value, Fault> {
        self.value(child).map_err(|fault| fault.within(parent, step as u64))
    }

    fn leaf(&mut self, leaf: &Leaf) -> Result<Value, Fault> {
        self.pay::<Value>(leaf.array_len().unwrap_or(0) as u64)?;
        Ok(Value::of_leaf(leaf, leaf.read(self.input)?))
    }

    fn fields(&mut self, id: NodeId) -> Result<Vec<(Arc<str>, Value)>, Fault> {
        let fields = self.schema.graph().fields(id);
        let mut values = self.reserve(fields.len() as u64)?;
        for (step, field) in fields.iter().enumerate() {
            values.push((self.schema.name(id, step), self.child(id, step, field.node)?));
        }
        Ok(values)
    }

    fn variant(&mut self, id: NodeId, variants: &Variants) -> Result<Value, Fault> {
        let position = variants.read(self.input)?;
        match self.fields(variants[position].fields) {
            Ok(fields) if variants.is_optional() => Ok(option(fields)),
            Ok(fields) => Ok(Value::Variant(self.schema.name(id, position), fields.into())),
            Err(fault) => Err(fault.within(id, position as u64)),
        }
    }

    fn string(&mut self, length: Length) -> Result<Value, Fault> {
        let len = length.read(self.input)?;
        let mut bytes = vec![0; self.pay::<u8>(len)?];
        self.input.take_bytes(&mut bytes)?;
        Ok(Value::String(String::from_utf8(bytes).map_err(|_| Cause::InvalidUtf8)?))
    }

    fn list(&mut self, id: NodeId, element: NodeId) -> Result<Value, Fault> {
        let len = self.schema.graph()[id].read_len(self.input)?;
        self.check_room(id, len)?;
        let mut values = self.reserve(len)?;
        for step in 0..len as usize {
            values.push(self.child(id, step, element)?);
        }
        Ok(Value::List(values))
    }

    fn map(&mut self, id: NodeId, length: Length, parts: [NodeId; 2]) -> Result<Value, Fault> {
        let len = length.read(self.input)?;
        self.check_room(id, len)?;
        let mut entries = self.reserve(len)?;
        for index in 0..len as usize {
            let key = self.child(id, 2 * index, parts[0])?;
            entries.push((key, self.child(id, 2 * index + 1, parts[1])?));
        }
        Ok(Value::Map(entries))
    }

    /// Refuses elements that can't all be paid for, before any is made.
    fn check_room(&self, collection: NodeId, len: u64) -> Result<(), Cause> {
        let values = len.saturating_mul(self.schema.graph().element_steps(collection));
        let fits = values <= (*self.allocation / size_of::<Value>()) as u64;
        if fits { Ok(()) } else { Err(Cause::AllocationLimit) }
    }

    fn reserve<T>(&mut self, count: u64) -> Result<Vec<T>, Cause> {
        self.pay::<T>(count).map(Vec::with_capacity)
    }

    fn pay<T>(&mut self, count: u64) -> Result<usize, Cause> {
        let count = usize::try_from(count).map_err(|_| Cause::AllocationLimit)?;
        let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        let left = bytes.and_then(|bytes| self.allocation.checked_sub(bytes));
        *self.allocation = left.ok_or(Cause::AllocationLimit)?;
        Ok(count)
    }
}

fn option(mut fields: Vec<(Arc<str>, Value)>) -> Value {
    Value::Option(fields.pop().map(|(_, value)| Box::new(value)))
}
