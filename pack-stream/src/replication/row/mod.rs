//! A value's codes at fixed places in a few words, so that comparing and copying states is cheap.
//!
//! Structs and arrays are flattened, and an enum's variants share their places. What has no fixed
//! shape (strings, collections, recursion) stays in its plain encoding, as a blob.

mod blob;
mod build;
mod diff;
mod foreign;
mod plain;
mod redact;
mod subfield;
mod table;

use std::ops::Range;
use std::sync::Arc;

use pack_core::__private::codec::Geometry;
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Codes, NodeId};

pub(crate) use self::blob::{Blob, BlobBits, Edit, Script, bits_of};
pub(crate) use self::redact::Redactor;
pub(crate) use self::subfield::{Extent, Subfield};
pub(crate) use self::table::{BLOCK, Block, Row, RowMut, Rows};

/// Where each part of a type lies in its rows.
#[derive(Debug)]
pub(crate) struct RowLayout {
    pub graph: Graph,
    pub fields: Vec<Field>,
    /// The counts of words and blobs in a row.
    pub words: usize,
    pub blobs: usize,
    pub blobless: Blobless,
    pub values: Extent,
    pub notes: Extent,
    /// Every value of every variant, in order.
    pub all_values: Vec<CodeTuple>,
    /// The decisions that a model has a tree for, after those of the steps.
    pub sites: Vec<DecisionSite>,
}

/// Tells from its words that a row has no blob. An enum with one variant of text would otherwise pay
/// for that in every entity.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blobless {
    /// That of the type, if it is an enum.
    pub tag: Subfield,
    /// A bit for each position modulo 64.
    variants: u64,
}

impl Blobless {
    #[inline(always)]
    pub fn holds_in(&self, words: &[u64]) -> bool {
        self.holds_for(self.tag.get(words))
    }

    #[inline(always)]
    pub fn holds_for(&self, tag: u64) -> bool {
        self.variants >> (tag % 64) & 1 == 1
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    /// Its subfields: for a choice only the tag, and for a blob none.
    pub extent: Extent,
    /// The site of its changed flag.
    pub site: usize,
    /// Its type. That of a group is the one whose list it is in.
    pub node: NodeId,
    pub kind: Kind,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "the large one is the common one")]
pub(crate) enum Kind {
    Value(CodeTuple),
    Choice(Box<Choice>),
    /// Neighbours in a long list, which share a changed flag.
    Group(Vec<Field>),
    /// Its index among the row's blobs.
    Blob(usize),
}

#[derive(Debug)]
pub(crate) struct Choice {
    /// The variant's position.
    pub tag: CodeTuple,
    pub variants: Vec<Vec<Field>>,
    /// What the variants share. The part that the present one leaves unused is clear.
    pub payload: Extent,
    blobs: Range<usize>,
    pub has_fields: bool,
}

impl Choice {
    pub fn variant(&self, words: &[u64]) -> Option<&[Field]> {
        self.variants.get(self.tag.subfields[0].get(words) as usize).map(Vec::as_slice)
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
    /// Variants share the places of their notes too.
    pub note: Subfield,
    /// The tags of the choices that it is in, and what they hold when it is present.
    conditions: Vec<(Subfield, u64)>,
    /// The index of its first subfield among all subfields, and that subfield's site.
    pub first_subfield: usize,
    pub first_site: usize,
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

    /// Its note in any row, which is 0 if that holds another variant.
    pub fn note_in(&self, words: &[u64]) -> u64 {
        let is_present = self.conditions.iter().all(|(tag, position)| tag.get(words) == *position);
        if is_present { self.note.get(words) } else { 0 }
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

    /// The edits between two unequal states of a blob.
    pub fn script(&self, field: &Field, base: &Blob, blob: &Blob) -> Script {
        diff::script(&self.graph, field.node, base, blob)
    }

    /// The position of a row's variant, if the type is an enum.
    pub fn variant_of(&self, row: Row<'_>) -> Option<usize> {
        match &self.fields[..] {
            [Field { node: Graph::ROOT, kind: Kind::Choice(choice), .. }] => {
                Some(choice.tag.subfields[0].get(row.words) as usize)
            }
            _ => None,
        }
    }

    pub fn subfield_count(&self) -> usize {
        self.all_values.last().map_or(0, |value| value.first_subfield + value.arity)
    }
}
