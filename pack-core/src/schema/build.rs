//! Builds schemas from their parts, and sums up their sizes.

use super::{Field, Identity, Interpolation, Schema, Shape, Tagging, Variant};
use crate::bits::{BitWriter, varint};
use crate::codec::edits::OPERATION_BITS;
use crate::codec::{Leaf, Length};
use crate::diagnostic::InvalidCodec;

/// A list of changed elements spends at most this on each element's place, and on its end.
const PLACE_BITS: u64 = 3;

impl Field {
    /// A field with no default.
    pub const fn new(name: &'static str, schema: &'static Schema) -> Self {
        Self {
            name,
            schema,
            default: None,
            moved: None,
            owner_only: false,
            interpolation: Interpolation::Natural,
        }
    }

    /// The same, with a function that writes its default.
    pub const fn or_default(self, write: fn(&mut BitWriter<'_>) -> crate::Result<()>) -> Self {
        Self { default: Some(write), ..self }
    }

    /// The same, with its `moved` mark.
    pub const fn moved(self, moved: bool) -> Self {
        Self { moved: Some(moved), ..self }
    }

    /// The same, marked `owner_only`.
    pub const fn owner_only(self) -> Self {
        Self { owner_only: true, ..self }
    }

    /// The same, with a mark for interpolation.
    pub const fn interpolated(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }
}

#[allow(missing_docs)]
impl Schema {
    pub const UNIT: Self = Self::empty(Shape::Struct(&[]));

    const fn empty(shape: Shape) -> Self {
        Self {
            shape,
            min_bits: 0,
            max_bits: Some(0),
            max_change_bits: Some(0),
            lossy: false,
            skips: false,
            identity: None,
            element_bytes: 0,
            unit: None,
            ordered: false,
            custom_order: false,
            problem: None,
            has_length: false,
            has_leaf: false,
            broken: false,
            option_payload: false,
        }
    }

    pub const fn leaf(plan: &'static Result<Leaf, InvalidCodec>) -> Self {
        match plan {
            Ok(leaf) => Self {
                min_bits: leaf.bits().0 as u64,
                max_bits: Some(leaf.bits().1 as u64),
                max_change_bits: Some(leaf.max_change_bits() as u64),
                lossy: leaf.is_lossy(),
                has_leaf: true,
                ..Self::empty(Shape::Leaf(leaf))
            },
            Err(problem) => Self { problem: Some(problem), ..Self::UNIT },
        }
    }

    pub const fn structure(fields: &'static [Field]) -> Self {
        let mut schema = Self::empty(Shape::Struct(fields));
        let mut i = 0;
        while i < fields.len() {
            let field = fields[i].schema;
            schema.min_bits = schema.min_bits.saturating_add(field.min_bits);
            schema.max_bits = add(schema.max_bits, field.max_bits);
            schema.max_change_bits =
                add(schema.max_change_bits, add(Some(1), field.max_change_bits));
            schema.inherit(field);
            i += 1;
        }
        schema
    }

    pub const fn enumeration(variants: &'static [Variant], tagging: Tagging) -> Self {
        let mut schema = Self::empty(Shape::Enum { variants, tagging, optional: false });
        let mut i = 0;
        while i < variants.len() {
            let (tag, fields) = (variants[i].tag_bits as u64, variants[i].fields);
            let least = tag.saturating_add(fields.min_bits);
            if i == 0 || least < schema.min_bits {
                schema.min_bits = least;
            }
            let change = larger(fields.max_bits, fields.max_change_bits);
            schema.max_bits = larger(schema.max_bits, add(Some(tag), fields.max_bits));
            schema.max_change_bits = larger(schema.max_change_bits, add(Some(tag), change));
            schema.inherit(fields);
            i += 1;
        }
        schema
    }

    pub const fn array(len: usize, element: &'static Self) -> Self {
        let mut schema = Self::empty(Shape::Array { len, element });
        let count = Some(len as u64);
        schema.min_bits = element.min_bits.saturating_mul(len as u64);
        schema.max_bits = multiply(count, element.max_bits);
        schema.max_change_bits = changed_elements(count, element.max_change_bits);
        schema.inherit(element);
        schema
    }

    pub const fn string(plan: &'static Result<Length, InvalidCodec>) -> Self {
        let length = length_of(plan);
        let schema = Self::collection(Shape::String { length }, plan, Some(8));
        Self { max_change_bits: schema.max_bits, ..schema }
    }

    pub const fn sequence(
        plan: &'static Result<Length, InvalidCodec>,
        element: &'static Self,
    ) -> Self {
        let length = length_of(plan);
        let mut schema =
            Self::collection(Shape::Sequence { length, element }, plan, element.max_bits);
        let prefix = length.bits().1;
        let header = Some((1 + prefix + varint::cost(prefix)) as u64);
        let each = larger(element.max_bits, element.max_change_bits);
        schema.max_change_bits = add(header, changed_elements(length.max, each));
        schema.inherit(element);
        schema
    }

    /// A map, or a set if there is no `value`.
    pub const fn keyed(
        plan: &'static Result<Length, InvalidCodec>,
        key: &'static Self,
        value: Option<&'static Self>,
    ) -> Self {
        let length = length_of(plan);
        let (shape, value) = match value {
            Some(value) => (Shape::Map { length, key, value }, value),
            None => (Shape::Set { length, key }, &Self::UNIT),
        };
        let mut schema = Self::collection(shape, plan, add(key.max_bits, value.max_bits));
        // At worst every old key is removed, and as many new ones are added.
        let keys = multiply(Some(2), add(Some(OPERATION_BITS as u64), key.max_bits));
        let each = add(keys, larger(value.max_bits, value.max_change_bits));
        let operations = add(multiply(length.max, each), Some(OPERATION_BITS as u64));
        schema.max_change_bits = add(Some(1), larger(schema.max_bits, operations));
        schema.inherit(key);
        schema.inherit(value);
        schema
    }

    /// What lies behind it can't be looked at in a constant, so this assumes the worst.
    pub const fn recursive(target: fn() -> &'static Self) -> Self {
        Self {
            max_bits: None,
            max_change_bits: None,
            lossy: true,
            skips: true,
            has_leaf: true,
            has_length: true,
            ..Self::empty(Shape::Recursive(target))
        }
    }

    /// Makes it a type of its own, whose fields have answered for their own attributes.
    pub const fn derived(self, identity: fn() -> Identity, skips: bool) -> Self {
        Self {
            identity: Some(identity),
            custom_order: true,
            skips: self.skips || skips,
            broken: self.broken || self.problem.is_some(),
            problem: None,
            has_length: false,
            has_leaf: false,
            ..self
        }
    }

    /// Makes it a collection whose elements take so many bytes of memory.
    pub(crate) const fn holding(self, element_bytes: usize) -> Self {
        Self { element_bytes, ..self }
    }

    pub(crate) const fn or_problem(self, problem: &'static Option<InvalidCodec>) -> Self {
        match problem {
            Some(problem) => Self { problem: Some(problem), ..self },
            None => self,
        }
    }

    const fn collection(
        shape: Shape,
        plan: &'static Result<Length, InvalidCodec>,
        each: Option<u64>,
    ) -> Self {
        let length = length_of(plan);
        Self {
            min_bits: length.bits().0 as u64,
            max_bits: add(Some(length.bits().1 as u64), multiply(length.max, each)),
            problem: match plan {
                Ok(_) => None,
                Err(problem) => Some(problem),
            },
            has_length: true,
            ..Self::empty(shape)
        }
    }

    const fn inherit(&mut self, part: &Self) {
        self.lossy |= part.lossy;
        self.skips |= part.skips;
        self.custom_order |= part.custom_order;
        self.has_leaf |= part.has_leaf;
        self.broken |= part.broken;
        self.has_length |= part.has_length;
        if self.problem.is_none() {
            self.problem = part.problem;
        }
    }
}

pub(crate) const fn length_of(plan: &Result<Length, InvalidCodec>) -> Length {
    match plan {
        Ok(length) => *length,
        Err(_) => Length { max: None },
    }
}

const fn changed_elements(count: Option<u64>, each: Option<u64>) -> Option<u64> {
    add(multiply(count, add(Some(PLACE_BITS), each)), Some(PLACE_BITS))
}

// In these, `None` is "unbounded", and so is whatever overflows.

const fn add(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    match (a, b) {
        (Some(a), Some(b)) => a.checked_add(b),
        _ => None,
    }
}

const fn multiply(count: Option<u64>, each: Option<u64>) -> Option<u64> {
    match (count, each) {
        (Some(0), _) => Some(0),
        (Some(count), Some(each)) => count.checked_mul(each),
        _ => None,
    }
}

const fn larger(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    match (a, b) {
        (Some(a), Some(b)) => Some(if a > b { a } else { b }),
        _ => None,
    }
}
