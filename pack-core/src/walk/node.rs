//! One type in a schema.

use alloc::{boxed::Box, string::String};

use super::{NodeId, Variants};
use crate::bits::BitString;
use crate::codec::{Leaf, Length};
use crate::schema::Interpolation;
use crate::{BitReader, BitWriter, Cause, Result};

/// A type under a field's attributes, as the wire sees it. Pointers, wrappers, conversions and
/// skipped fields leave no node.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A number, a `bool` or a `char`, or a vector of up to four.
    Leaf(Box<Leaf>),
    /// A struct, a tuple, or the fields of a variant.
    Struct(Box<[Field]>),
    /// An enum or an `Option`.
    Enum(Variants),
    /// An array that is no leaf.
    Array {
        /// The number of elements.
        len: u64,
        /// Their type.
        element: NodeId,
    },
    /// A `Vec` or another list.
    Sequence {
        /// Its bound.
        length: Length,
        /// The type of its elements.
        element: NodeId,
    },
    /// Bytes of UTF-8.
    String {
        /// Its bound, in bytes.
        length: Length,
    },
    /// A set.
    Set {
        /// Its bound.
        length: Length,
        /// The type of its members.
        key: NodeId,
    },
    /// A map.
    Map {
        /// Its bound.
        length: Length,
        /// The type of its keys.
        key: NodeId,
        /// The type of its values.
        value: NodeId,
    },
    /// A field that may lead back to its own type. It is written as that other node is, and counts
    /// towards the depth limit.
    Recursive(NodeId),
}

/// A field of a struct, tuple or variant. Two are equal if their names and nodes are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// After `rename`. A tuple's fields are named `0`, `1`, and so on.
    pub name: String,
    /// Its type.
    pub node: NodeId,
    /// Its `default`.
    pub default: Option<DefaultValue>,
    /// Its `moved` mark.
    pub moved: Option<bool>,
    /// Whether replication sends it to the entity's owner alone.
    pub owner_only: bool,
    /// Its mark for interpolation.
    pub interpolation: Interpolation,
}

#[doc(hidden)]
impl Field {
    pub fn new(name: String, node: NodeId) -> Self {
        Self {
            name,
            node,
            default: None,
            moved: None,
            owner_only: false,
            interpolation: Interpolation::Natural,
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.node == other.node
    }
}

/// The value that a field takes where older data lacks it.
#[derive(Clone, Debug)]
pub struct DefaultValue(Held);

#[derive(Clone, Debug)]
enum Held {
    /// The user's expression runs for each value, as it need not give the same one every time.
    Expression(fn(&mut BitWriter<'_>) -> Result<()>),
    Bits(BitString),
}

impl DefaultValue {
    /// Writes it, as a whole value of its field's node.
    ///
    /// # Errors
    /// If the field's codec can't encode it.
    pub fn write(&self, out: &mut BitWriter<'_>) -> Result<()> {
        match &self.0 {
            Held::Expression(write) => write(out)?,
            Held::Bits(bits) => bits.copy_to(0..bits.bit_len(), out),
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn computed_by(write: fn(&mut BitWriter<'_>) -> Result<()>) -> Self {
        Self(Held::Expression(write))
    }

    pub(crate) fn of_bits(bits: BitString) -> Self {
        Self(Held::Bits(bits))
    }
}

impl Node {
    /// The field, variant or element at a step of a path. A map's keys are its even steps, and its
    /// values the odd ones.
    pub fn child(&self, step: u64) -> Option<NodeId> {
        match *self {
            Self::Struct(ref fields) => Some(fields.get(step as usize)?.node),
            Self::Enum(ref variants) => Some(variants.get(step as usize)?.fields),
            Self::Array { element, .. } | Self::Sequence { element, .. } => Some(element),
            Self::Map { value, .. } if step % 2 == 1 => Some(value),
            Self::Set { key, .. } | Self::Map { key, .. } => Some(key),
            Self::Recursive(target) => Some(target),
            Self::Leaf(_) | Self::String { .. } => None,
        }
    }

    /// Each [`child`](Self::child) once, in the order of the steps.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        let count = match self {
            Self::Struct(fields) => fields.len(),
            Self::Enum(variants) => variants.len(),
            Self::Map { .. } => 2,
            _ => 1,
        };
        (0..count as u64).map_while(|step| self.child(step))
    }
}

#[doc(hidden)]
impl Node {
    /// The names of a struct's fields or an enum's variants.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(move |step| match self {
            Self::Struct(fields) => Some(&*fields.get(step)?.name),
            Self::Enum(variants) => Some(&*variants.get(step)?.name),
            _ => None,
        })
    }

    /// The length prefix of a string or collection.
    #[inline]
    pub fn length(&self) -> Option<Length> {
        match *self {
            Self::Sequence { length, .. }
            | Self::String { length }
            | Self::Set { length, .. }
            | Self::Map { length, .. } => Some(length),
            _ => None,
        }
    }

    /// The number of elements of an array, or that which a length prefix gives.
    pub fn read_len(&self, input: &mut BitReader<'_>) -> Result<u64, Cause> {
        match self {
            Self::Array { len, .. } => Ok(*len),
            _ => self.length().map_or(Ok(0), |length| length.read(input)),
        }
    }
}
