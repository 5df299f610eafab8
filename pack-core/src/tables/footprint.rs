//! What a type takes of the row that holds it.

use super::words::word_count;
use crate::codec::{Leaf, Primitive};
use crate::schema::{Schema, Shape};

/// Numbers of columns and of inner tables. It is also a place in a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub words: usize,
    pub strings: usize,
    pub tables: usize,
}

/// Where the elements of an array go.
#[derive(Clone, Copy)]
pub enum Placement {
    String,
    /// Each has columns of its own.
    Row,
    Table,
}

impl Placement {
    const MOST_ELEMENTS_IN_A_ROW: u64 = 16;
    const MOST_WORDS_IN_A_ROW: u64 = 64;

    pub const fn of_array(len: u64, is_byte: bool, element: Footprint) -> Self {
        if is_byte {
            Self::String
        } else if len <= Self::MOST_ELEMENTS_IN_A_ROW
            && len.saturating_mul(element.words as u64) <= Self::MOST_WORDS_IN_A_ROW
            && element.is_flat()
        {
            Self::Row
        } else {
            Self::Table
        }
    }

    pub const fn of_elements(len: usize, element: &Schema) -> Self {
        Self::of_array(len as u64, is_byte(element), Footprint::of(element))
    }
}

impl Footprint {
    pub const NONE: Self = Self { words: 0, strings: 0, tables: 0 };
    /// Its word is its length, or its place in a dictionary.
    pub const STRING: Self = Self { words: 1, strings: 1, tables: 0 };
    /// Its word is its length.
    pub const COLLECTION: Self = Self { words: 1, strings: 0, tables: 1 };

    pub const fn leaf(leaf: &Leaf) -> Self {
        Self { words: word_count(leaf), ..Self::NONE }
    }

    /// Its word is its variant's position.
    pub const fn enumeration(variants: usize, has_fields: bool) -> Self {
        Self { words: 1, strings: 0, tables: if has_fields { variants } else { 0 } }
    }

    pub const fn array(len: u64, is_byte: bool, element: Self) -> Self {
        match Placement::of_array(len, is_byte, element) {
            Placement::String => Self::STRING,
            Placement::Row => Self { words: len as usize * element.words, ..Self::NONE },
            Placement::Table => Self { tables: 1, ..Self::NONE },
        }
    }

    pub const fn is_flat(self) -> bool {
        self.strings == 0 && self.tables == 0
    }

    pub const fn is_small(self) -> bool {
        self.words <= 3 && self.tables == 0
    }

    pub const fn plus(self, other: Self) -> Self {
        Self {
            words: self.words.saturating_add(other.words),
            strings: self.strings.saturating_add(other.strings),
            tables: self.tables.saturating_add(other.tables),
        }
    }

    pub const fn of(schema: &Schema) -> Self {
        match schema.shape {
            Shape::Leaf(leaf) => Self::leaf(leaf),
            Shape::Struct(mut fields) => {
                let mut sum = Self::NONE;
                while let [field, rest @ ..] = fields {
                    (sum, fields) = (sum.plus(Self::of(field.schema)), rest);
                }
                sum
            }
            Shape::Enum { variants, .. } => {
                let mut i = 0;
                while i < variants.len() && !has_fields(variants[i].fields) {
                    i += 1;
                }
                Self::enumeration(variants.len(), i < variants.len())
            }
            Shape::Array { len, element } => {
                Self::array(len as u64, is_byte(element), Self::of(element))
            }
            Shape::Sequence { element, .. } if is_byte(element) => Self::STRING,
            Shape::String { .. } => Self::STRING,
            Shape::Sequence { .. } | Shape::Set { .. } | Shape::Map { .. } => Self::COLLECTION,
            Shape::Recursive(_) => Self::NONE,
        }
    }
}

/// Whether a variant with these fields gets a row.
#[inline]
pub const fn has_fields(fields: &Schema) -> bool {
    !matches!(fields.shape, Shape::Struct([]))
}

/// Whether a run of these is stored as a string.
pub const fn is_byte(element: &Schema) -> bool {
    matches!(element.shape, Shape::Leaf(leaf) if leaf.is_plain_byte())
}

impl Leaf {
    /// Whether it is one `u8`, which a message holds as it is.
    pub(crate) const fn is_plain_byte(&self) -> bool {
        self.is_byte()
            && self.array_len().is_none()
            && matches!(self.primitive(), Primitive::Integer { bits: 8, nonzero: false, .. })
    }
}
