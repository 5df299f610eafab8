//! A value's codes at fixed places in a few words, so that comparing and copying states is cheap.
//!
//! Structs and arrays are flattened, and an enum's variants share their places. What has no fixed
//! shape (strings, collections, recursion) stays in its plain encoding, as a blob.

mod build;
mod plain;
mod subfield;
mod table;

use std::ops::Range;
use std::sync::Arc;

use pack_core::__private::codec::Geometry;
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Codes, NodeId};

pub(crate) use self::subfield::{Extent, Subfield};
pub(crate) use self::table::{BLOCK, Blob, Block, Row, RowMut, Rows};

/// Where each part of a type lies in its rows.
#[derive(Debug)]
pub(crate) struct RowLayout {
    graph: Graph,
    pub fields: Vec<Field>,
    /// The counts of words and blobs in a row.
    pub words: usize,
    pub blobs: usize,
    pub values: Extent,
    pub notes: Extent,
    /// The limit on one entity's encoding.
    pub max_bits: usize,
    /// Every value of every variant, in order.
    pub all_values: Vec<CodeTuple>,
    /// The decisions that a model has a tree for, after those of the steps.
    pub sites: Vec<DecisionSite>,
}

#[derive(Debug)]
pub(crate) struct Field {
    /// Its subfields: for a choice only the tag, and for a blob none.
    pub extent: Extent,
    /// The site of its changed flag.
    pub site: usize,
    pub kind: Kind,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "the large one is the common one")]
pub(crate) enum Kind {
    Value(CodeTuple),
    Choice(Box<Choice>),
    /// Neighbours in a long list, which share a changed flag.
    Group(Vec<Field>),
    Blob {
        index: usize,
        node: NodeId,
    },
}

#[derive(Debug)]
pub(crate) struct Choice {
    /// The variant's position.
    pub tag: CodeTuple,
    variants: Vec<Vec<Field>>,
    /// What the variants share. The part that the present one leaves unused is clear.
    pub payload: Extent,
    blobs: Range<usize>,
}

impl Choice {
    pub fn variant(&self, words: &[u64]) -> Option<&[Field]> {
        self.variants.get(self.tag.subfields[0].get(words) as usize).map(Vec::as_slice)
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
pub(crate) struct CodeTuple {
    pub subfields: [Subfield; 4],
    pub arity: usize,
    pub method: Method,
    pub form: Form,
    /// The first code names a face, and the others are coordinates in it.
    pub faced: bool,
    /// The size of the residuals in this state, as a bit length. It is no part of the value.
    pub note: Subfield,
    /// The index of its first subfield among all subfields, and that subfield's site.
    pub first_subfield: usize,
    pub first_site: usize,
    /// The leaf or the enum.
    node: NodeId,
}

/// How a changed value is coded without a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Whole,
    Difference,
    Linear,
}

/// How a value is coded whole.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Subfields,
    Varints,
    Index(Arc<Geometry>),
}

/// A flag or a subfield.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DecisionSite {
    pub width: u32,
    /// The index in `all_values` of the value that it belongs to, or of the next one.
    pub value: usize,
    pub is_subfield: bool,
}

impl CodeTuple {
    #[inline]
    pub fn subfields(&self) -> &[Subfield] {
        &self.subfields[..self.arity]
    }

    #[inline]
    pub fn codes(&self, words: &[u64]) -> Codes {
        let mut codes = Codes::default();
        for (code, subfield) in codes.iter_mut().zip(self.subfields()) {
            *code = subfield.code(subfield.get(words));
        }
        codes
    }

    #[inline]
    pub fn set_codes(&self, words: &mut [u64], codes: Codes) {
        for (subfield, code) in self.subfields().iter().zip(codes) {
            subfield.set(words, subfield.stored(code));
        }
    }

    /// What the subfields would hold for about the same point in the face stored as `face`.
    pub fn in_face(&self, words: &[u64], face: u64) -> [u64; 4] {
        let codes = self.codes(words);
        let codes = match (&self.form, self.subfields[0].code(face)) {
            (Form::Index(geometry), face) if self.faced && codes[0] != face => {
                geometry.reface(codes, face)
            }
            _ => codes,
        };
        std::array::from_fn(|i| self.subfields[i].stored(codes[i]))
    }
}

impl RowLayout {
    #[inline]
    pub fn same_value(&self, a: Row<'_>, b: Row<'_>) -> bool {
        !self.values.differs(a.words, b.words) && a.blobs == b.blobs
    }

    pub fn subfield_count(&self) -> usize {
        self.all_values.last().map_or(0, |value| value.first_subfield + value.arity)
    }
}
