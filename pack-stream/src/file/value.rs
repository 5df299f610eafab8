//! A value read by a file's own schema, with no Rust type at hand.

use std::ops::Index;
use std::sync::Arc;

use pack_core::dynamic::Component;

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
}

impl From<Component> for Value {
    fn from(component: Component) -> Self {
        match component {
            Component::Bool(value) => Self::Bool(value),
            Component::Char(value) => Self::Char(value),
            Component::Int(value) => Self::Int(value),
            Component::Uint(value) => Self::Uint(value),
            Component::F32(value) => Self::F32(value),
            Component::F64(value) => Self::F64(value),
        }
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
