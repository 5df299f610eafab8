//! A value's codes at fixed places in a few words, so that comparing and copying states is cheap.
//!
//! Structs and arrays are flattened, and an enum's variants share their places. What has no fixed
//! shape (strings, collections, recursion) stays in its plain encoding, as a blob.

mod blob;
mod build;
mod lane;
mod plain;
mod table;

use std::ops::Range;

use pack_core::codec::{Codes, Leaf};
use pack_core::geometry::Geometry;
use pack_core::schema::{Schema, Tagging, Variant};

pub(crate) use self::blob::{BitString, Blob, pieces};
pub(crate) use self::lane::{Extent, Lane};
pub(crate) use self::table::{BLOCK, Block, Row, RowMut, Rows};

/// Where each part of a type lies in its rows.
#[derive(Debug)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    /// The counts of words and blobs in a row.
    pub words: usize,
    pub blobs: usize,
    pub values: Extent,
    pub notes: Extent,
    /// The limit on one entity's encoding.
    pub max_bits: usize,
    /// Every value of every variant, in order.
    pub all_values: Vec<Value>,
    /// The decisions that a model has a tree for, after those of the steps.
    pub sites: Vec<Site>,
}

#[derive(Debug)]
pub(crate) struct Field {
    /// Its lanes: for a choice only the tag, and for a blob none.
    pub extent: Extent,
    /// The site of its changed flag.
    pub site: usize,
    pub kind: Kind,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "the large one is the common one")]
pub(crate) enum Kind {
    Value(Value),
    Choice(Box<Choice>),
    /// Neighbours in a long list, which share a changed flag.
    Group(Vec<Field>),
    Blob {
        index: usize,
        schema: &'static Schema,
    },
}

#[derive(Debug)]
pub(crate) struct Choice {
    /// The variant's position.
    pub tag: Value,
    variants: Vec<Vec<Field>>,
    /// What the variants share. The part that the present one leaves unused is clear.
    pub payload: Extent,
    blobs: Range<usize>,
    declared: &'static [Variant],
    tagging: Tagging,
}

impl Choice {
    pub fn variant(&self, words: &[u64]) -> Option<&[Field]> {
        self.variants.get(self.tag.lanes[0].get(words) as usize).map(Vec::as_slice)
    }

    #[inline]
    pub fn has_fields(&self) -> bool {
        self.variants.iter().any(|fields| !fields.is_empty())
    }

    pub fn clear(&self, row: &mut RowMut<'_>) {
        self.payload.clear(row.words);
        row.blobs[self.blobs.clone()].fill(None);
    }
}

/// One to four codes that change together: a leaf of the schema, or an enum's tag.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub lanes: [Lane; 4],
    pub arity: usize,
    pub method: Method,
    pub form: Form,
    /// The first code names a face, and the others are coordinates in it.
    pub faced: bool,
    /// How far the prediction missed in this state, as a bit length. It is no part of the value.
    pub note: Lane,
    /// The index of its first lane among all lanes, and that lane's site.
    pub first_lane: usize,
    pub first_site: usize,
    leaf: Option<&'static Leaf>,
}

/// How a changed value is coded without a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Whole,
    Difference,
    Linear,
}

/// How a value is coded whole.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Lanes,
    Varints,
    Index(&'static Geometry),
}

/// A flag or a lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub width: u32,
    /// The index in `all_values` of the value that it belongs to, or of the next one.
    pub value: usize,
    pub is_lane: bool,
}

impl Value {
    #[inline]
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes[..self.arity]
    }

    #[inline]
    pub fn codes(&self, words: &[u64]) -> Codes {
        let mut codes = Codes::default();
        for (code, lane) in codes.iter_mut().zip(self.lanes()) {
            *code = lane.code(lane.get(words));
        }
        codes
    }

    #[inline]
    pub fn set_codes(&self, words: &mut [u64], codes: Codes) {
        for (lane, code) in self.lanes().iter().zip(codes) {
            lane.set(words, lane.stored(code));
        }
    }

    /// What the lanes would hold for about the same point in the face stored as `face`.
    pub fn in_face(&self, words: &[u64], face: u64) -> [u64; 4] {
        let codes = self.codes(words);
        let codes = self.leaf.map_or(codes, |leaf| leaf.reface(codes, self.lanes[0].code(face)));
        std::array::from_fn(|i| self.lanes[i].stored(codes[i]))
    }
}

impl Layout {
    #[inline]
    pub fn same_value(&self, a: Row<'_>, b: Row<'_>) -> bool {
        !self.values.differs(a.words, b.words) && a.blobs == b.blobs
    }

    pub fn lane_count(&self) -> usize {
        self.all_values.last().map_or(0, |value| value.first_lane + value.arity)
    }
}
