//! A constant description of a type's encoding. It gives sizes, the layout table, the
//! fingerprint, field paths in errors, and a way to read bits without their Rust type.

mod build;
mod fingerprint;
mod layout;
mod tags;

use core::any::TypeId;
use core::fmt;

pub(crate) use build::length_of;
#[cfg(feature = "alloc")]
pub(crate) use fingerprint::{Fnv, Heading};
pub(crate) use layout::Table;
pub(crate) use tags::MAX_TAG_BITS;
pub use tags::{Tagging, VariantSpec, assign_tags};

use crate::codec::{Leaf, Length, UnitVector};
use crate::diagnostic::InvalidCodec;
use crate::error::{PathNode, Segment};
use crate::{BitWriter, Result};

/// A type under a field's attributes.
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    /// What it is made of.
    pub shape: Shape,
    /// The fewest bits of a value. A recursive field counts as none.
    pub min_bits: u64,
    /// The most bits of a value, if there is a bound.
    pub max_bits: Option<u64>,
    /// The most bits of a change, not counting the bit that says that there is one.
    pub max_change_bits: Option<u64>,
    /// Some values come back changed.
    pub lossy: bool,
    /// It holds a skipped field, at any depth.
    pub skips: bool,
    /// Which derived type it is. This tells when a walk has come back to a type that it is already
    /// inside; the address of a constant can't, since there may be several.
    pub identity: Option<fn() -> Identity>,
    /// The bytes that decoding allocates for each element, if this is a collection.
    pub element_bytes: usize,
    /// It is a leaf whose type, and not just its codec, is a vector of unit length.
    pub(crate) unit: Option<UnitVector>,
    /// It is a set or map that iterates in the order of its keys.
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    pub(crate) ordered: bool,
    /// Its `Ord` may differ from that of its parts, taken in order.
    pub(crate) custom_order: bool,
    /// Why the field's attributes don't suit this type.
    pub(crate) problem: Option<&'static InvalidCodec>,
    /// The field's `max_len` has found something to bound.
    pub(crate) has_length: bool,
    /// The field's codec has found something to code.
    pub(crate) has_leaf: bool,
    /// A derived type in it has a mistake of its own, so its sizes mean nothing.
    pub(crate) broken: bool,
    /// These are the fields of `None` or `Some`.
    pub(crate) option_payload: bool,
}

/// A derived type. Its name alone is not enough: two versions of a crate share their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    id: TypeId,
    /// Its path in Rust.
    pub name: &'static str,
}

impl Identity {
    /// That of `T`, whatever its lifetimes are.
    pub fn of<T: ?Sized>() -> Self {
        Self { id: typeid::of::<T>(), name: core::any::type_name::<T>() }
    }
}

/// The kinds of type.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Shape {
    Leaf(&'static Leaf),
    /// Also tuples, whose fields are named "0", "1", …, and `()`.
    Struct(&'static [Field]),
    /// An `optional` one is `Option`: `None`, then `Some` with one field.
    Enum {
        variants: &'static [Variant],
        tagging: Tagging,
        optional: bool,
    },
    /// An array that is not a single leaf.
    Array {
        len: usize,
        element: &'static Schema,
    },
    Sequence {
        length: Length,
        element: &'static Schema,
    },
    /// The length, then that many bytes of UTF-8.
    String {
        length: Length,
    },
    Set {
        length: Length,
        key: &'static Schema,
    },
    Map {
        length: Length,
        key: &'static Schema,
        value: &'static Schema,
    },
    /// A field that may lead back to its own type. Each one counts as a level of nesting.
    Recursive(fn() -> &'static Schema),
}

/// A field that is on the wire.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Field {
    /// After `rename`.
    pub name: &'static str,
    pub schema: &'static Schema,
    /// Writes the field's `default`, whole.
    pub default: Option<fn(&mut BitWriter<'_>) -> Result<()>>,
    /// Its `moved` mark: whether an older file may hold it in a struct round or beside its own.
    pub moved: Option<bool>,
    pub owner_only: bool,
    pub interpolation: Interpolation,
}

/// How a field is [interpolated](crate::interpolate).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// As its type and its codec say.
    #[default]
    Natural,
    /// `#[pack(discrete)]`.
    Discrete,
    /// `#[pack(teleport)]`.
    Teleport,
    /// `#[pack(velocity = …)]`, with the position of that field among its neighbours.
    Velocity(usize),
}

/// One variant of an enum.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Variant {
    /// After `rename`.
    pub name: &'static str,
    /// Written in `tag_bits` bits, at most 56. No variant's tag begins with another's.
    pub tag: u64,
    pub tag_bits: u32,
    /// Always a [`Shape::Struct`].
    pub fields: &'static Schema,
}

impl Schema {
    /// The size of every value, if all have the same.
    pub const fn fixed_bits(&self) -> Option<u64> {
        match self.max_bits {
            Some(max) if max == self.min_bits => Some(max),
            _ => None,
        }
    }

    /// Whether values come back as they were. A receiver can look up such keys, and none collide.
    #[cfg(feature = "alloc")]
    pub(crate) const fn is_exact(&self) -> bool {
        !self.lossy && !self.skips
    }

    /// Looks through a recursive field.
    pub fn resolved(&'static self) -> &'static Self {
        match self.shape {
            Shape::Recursive(target) => target().resolved(),
            _ => self,
        }
    }

    /// The field, variant or element at a step of a path. A map's keys are its even steps, and
    /// its values the odd ones.
    pub fn child(&self, step: usize) -> Option<&'static Self> {
        let child = match self.shape {
            Shape::Struct(fields) => fields.get(step)?.schema,
            Shape::Enum { variants, .. } => variants.get(step)?.fields,
            Shape::Array { element, .. } | Shape::Sequence { element, .. } => element,
            Shape::Map { value, .. } if step % 2 == 1 => value,
            Shape::Set { key, .. } | Shape::Map { key, .. } => key,
            Shape::Leaf(_) | Shape::String { .. } | Shape::Recursive(_) => return None,
        };
        Some(child.resolved())
    }

    /// The name of the field or variant at a step of a path.
    pub fn child_name(&self, step: usize) -> Option<&'static str> {
        match self.shape {
            Shape::Struct(fields) => Some(fields.get(step)?.name),
            Shape::Enum { variants, .. } => Some(variants.get(step)?.name),
            _ => None,
        }
    }

    /// Whether these are the fields of `None` or `Some`, which paths leave out.
    pub const fn is_option_payload(&self) -> bool {
        self.option_payload
    }
}

impl PathNode for Schema {
    fn child(&self, step: usize) -> Option<&'static dyn PathNode> {
        Some(Self::child(self, step)?)
    }

    fn segment(&self, step: usize) -> Segment<'static> {
        match self.shape {
            Shape::Enum { optional: true, .. } => Segment::Hidden,
            _ if self.option_payload => Segment::Hidden,
            Shape::Struct(_) | Shape::Enum { .. } => {
                Segment::Name(self.child_name(step).unwrap_or("?"))
            }
            Shape::Map { .. } => Segment::Entry,
            _ => Segment::Element,
        }
    }

    fn write_range(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::Leaf(leaf) => write!(f, " {}", leaf.range()),
            _ => Ok(()),
        }
    }
}

/// The derived types that a walk is inside, innermost first.
struct Ancestors<'a> {
    identity: Identity,
    outer: Option<&'a Self>,
}

impl<'a> Ancestors<'a> {
    /// The list inside `schema`, if that is a derived type.
    fn within(outer: Option<&'a Self>, schema: &Schema) -> Option<Self> {
        Some(Self { identity: schema.identity?(), outer })
    }

    /// How many other derived types lie between here and `schema`, if the walk is inside it.
    fn distance(list: Option<&Self>, schema: &Schema) -> Option<u64> {
        let identity = schema.identity?();
        let mut all = core::iter::successors(list, |ancestor| ancestor.outer);
        all.position(|ancestor| ancestor.identity == identity).map(|distance| distance as u64)
    }
}
