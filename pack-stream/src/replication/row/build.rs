//! Lays out a row from a type's schema.

use std::ops::Range;
use std::sync::Arc;

use pack_core::__private::codec::{self, Domain};
use pack_core::__private::walk::Graph;
use pack_core::Pack;
use pack_core::dynamic::{Leaf, Node, NodeId, Variants};

use super::table::BLOCK;
use super::{
    Blobless, Choice, CodeTuple, DecisionSite, Extent, Field, Form, Kind, Method, RowLayout,
    Subfield,
};

/// An array with more codes than this is a blob.
pub(super) const MAX_ARRAY_CODES: u64 = 1024;
/// A list longer than this is cut into groups, so that one change doesn't cost a flag for each
/// field.
const MAX_LIST: usize = 16;
const GROUP: usize = 8;
/// A note is a bit length, so at most 64.
const NOTE: Domain = Domain::between(0, 64);
/// The first word is the tick.
const FIRST_BIT: usize = 64;

impl RowLayout {
    pub fn of<T: Pack>() -> Self {
        Self::new(Graph::of::<T>())
    }

    pub fn new(graph: Graph) -> Self {
        let (values, sites, conditions) = Default::default();
        let mut builder =
            Builder { graph: &graph, bit: FIRST_BIT, blobs: 0, values, sites, conditions };
        let mut fields = builder.list(Graph::ROOT);
        let values_end = builder.bit;
        builder.number(&mut fields);
        Self {
            blobless: blobless(&fields),
            fields,
            words: builder.bit.div_ceil(64).next_multiple_of(BLOCK),
            blobs: builder.blobs,
            values: Extent::new(FIRST_BIT, values_end),
            notes: Extent::new(values_end, builder.bit),
            all_values: builder.values,
            sites: builder.sites,
            graph,
        }
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    bit: usize,
    blobs: usize,
    values: Vec<CodeTuple>,
    sites: Vec<DecisionSite>,
    /// Those of the variant that is being numbered.
    conditions: Vec<(Subfield, u64)>,
}

/// A field, with all the bits that it takes, unless it holds a blob.
struct Placed {
    field: Field,
    bits: Option<Range<usize>>,
}

impl Builder<'_> {
    fn list(&mut self, node: NodeId) -> Vec<Field> {
        let mut list = Vec::new();
        self.flatten(node, &mut list);
        while list.len() > MAX_LIST {
            let before = list.len();
            list = grouped(list, node);
            if list.len() == before {
                break;
            }
        }
        list.into_iter().map(|placed| placed.field).collect()
    }

    fn flatten(&mut self, node: NodeId, list: &mut Vec<Placed>) {
        let (start, blobs) = (self.bit, self.blobs);
        let (kind, end) = match self.graph[node] {
            _ if takes_no_bits(self.graph, node) => return,
            Node::Struct(ref fields) => {
                return fields.iter().for_each(|field| self.flatten(field.node, list));
            }
            Node::Array { len, element } if codes_in(self.graph, node) <= MAX_ARRAY_CODES => {
                return (0..len).for_each(|_| self.flatten(element, list));
            }
            Node::Leaf(ref leaf) => (Kind::Value(self.leaf(leaf)), self.bit),
            Node::Enum(ref variants) => self.choice(variants),
            _ => {
                self.blobs += 1;
                (Kind::Blob(blobs), start)
            }
        };
        // Leaving out the padding keeps most extents within one word.
        let first = match &kind {
            Kind::Value(value) => value.subfields().iter().find_map(Subfield::first_bit),
            Kind::Choice(choice) => choice.tag.subfields[0].first_bit(),
            _ => None,
        };
        let field = Field { extent: Extent::new(first.unwrap_or(end), end), site: 0, node, kind };
        list.push(Placed { field, bits: (self.blobs == blobs).then_some(start..self.bit) });
    }

    fn leaf(&mut self, leaf: &Leaf) -> CodeTuple {
        let domains: Vec<_> = (0..leaf.arity()).map(|axis| leaf.domain(axis)).collect();
        let (least_bits, most_bits) = leaf.bits();
        CodeTuple {
            method: match leaf.delta {
                None => Method::Whole,
                Some(delta) if delta.linear => Method::Linear,
                Some(_) => Method::Difference,
            },
            form: match &leaf.form {
                codec::Form::Geometry(geometry) => Form::Index(Arc::new(*geometry)),
                _ if least_bits < most_bits => Form::Varints,
                _ => Form::Subfields,
            },
            faced: leaf.has_face(),
            ..self.value(&domains)
        }
    }

    /// Returns the choice, and where its tag ends.
    fn choice(&mut self, declared: &Variants) -> (Kind, usize) {
        let tag = self.value(&[Domain::between(0, declared.len().saturating_sub(1) as i64)]);
        let (start, first_blob) = (self.bit, self.blobs);
        let (mut end, mut last_blob) = (start, first_blob);
        let variants = declared.iter().map(|variant| {
            (self.bit, self.blobs) = (start, first_blob);
            let fields = self.list(variant.fields);
            (end, last_blob) = (end.max(self.bit), last_blob.max(self.blobs));
            fields
        });
        let variants: Vec<_> = variants.collect();
        let has_fields = variants.iter().any(|fields| !fields.is_empty());
        (self.bit, self.blobs) = (end, last_blob);
        let (payload, blobs) = (Extent::new(start, end), first_blob..last_blob);
        (Kind::Choice(Box::new(Choice { tag, variants, payload, blobs, has_fields })), start)
    }

    fn value(&mut self, domains: &[Domain]) -> CodeTuple {
        self.keep_together(domains.iter().map(|domain| domain.bits()).sum());
        let mut subfields = [Subfield::default(); 4];
        for (subfield, &domain) in subfields.iter_mut().zip(domains) {
            *subfield = self.subfield(domain);
        }
        CodeTuple {
            subfields,
            arity: domains.len(),
            method: Method::Whole,
            form: Form::Subfields,
            faced: false,
            note: Subfield::default(),
            conditions: Vec::new(),
            first_subfield: 0,
            first_site: 0,
        }
    }

    fn subfield(&mut self, domain: Domain) -> Subfield {
        self.keep_together(domain.bits());
        let subfield = Subfield::new(self.bit, domain.bits(), domain.min);
        self.bit += domain.bits() as usize;
        subfield
    }

    fn keep_together(&mut self, width: u32) {
        if width <= 64 && self.bit % 64 + width as usize > 64 {
            self.bit = self.bit.next_multiple_of(64);
        }
    }

    /// Gives out the sites, and the notes, which lie after all the values.
    fn number(&mut self, fields: &mut [Field]) {
        for field in fields {
            field.site = self.sites.len();
            self.sites.push(DecisionSite {
                width: 1,
                value: self.values.len(),
                is_subfield: false,
            });
            match &mut field.kind {
                Kind::Value(value) => self.number_value(value),
                Kind::Choice(choice) => self.number_choice(choice),
                Kind::Group(members) => self.number(members),
                Kind::Blob(_) => {}
            }
        }
    }

    fn number_choice(&mut self, choice: &mut Choice) {
        self.number_value(&mut choice.tag);
        let (start, mut end) = (self.bit, self.bit);
        for (position, variant) in (0..).zip(&mut choice.variants) {
            self.bit = start;
            self.conditions.push((choice.tag.subfields[0], position));
            self.number(variant);
            self.conditions.pop();
            end = end.max(self.bit);
        }
        self.bit = end;
    }

    fn number_value(&mut self, value: &mut CodeTuple) {
        if value.method != Method::Whole {
            value.note = self.subfield(NOTE);
            value.conditions.clone_from(&self.conditions);
        }
        value.first_subfield =
            self.values.last().map_or(0, |last| last.first_subfield + last.arity);
        value.first_site = self.sites.len();
        let site = |subfield: &Subfield| DecisionSite {
            width: subfield.width,
            value: self.values.len(),
            is_subfield: true,
        };
        self.sites.extend(value.subfields().iter().map(site));
        self.values.push(value.clone());
    }
}

fn blobless(fields: &[Field]) -> Blobless {
    let [Field { kind: Kind::Choice(choice), .. }] = fields else {
        return Blobless { tag: Subfield::default(), variants: (!has_blob(fields)).into() };
    };
    let with_blobs = (0..).zip(&choice.variants).filter(|(_, fields)| has_blob(fields));
    let variants =
        with_blobs.fold(u64::MAX, |all, (position, _)| all & !1u64.rotate_left(position));
    Blobless { tag: choice.tag.subfields[0], variants }
}

fn has_blob(fields: &[Field]) -> bool {
    fields.iter().any(|field| match &field.kind {
        Kind::Choice(choice) => !choice.blobs.is_empty(),
        other => matches!(other, Kind::Blob(_)),
    })
}

/// Joins each stretch of fields without blobs into groups.
fn grouped(list: Vec<Placed>, node: NodeId) -> Vec<Placed> {
    let (mut rest, mut groups) = (list.into_iter().peekable(), Vec::new());
    while let Some(first) = rest.next() {
        let more =
            |rest: &mut std::iter::Peekable<_>| rest.next_if(|next: &Placed| next.bits.is_some());
        let Some(mut bits) =
            first.bits.clone().filter(|_| rest.peek().is_some_and(|next| next.bits.is_some()))
        else {
            groups.push(first);
            continue;
        };
        let mut members = vec![first.field];
        while members.len() < GROUP
            && let Some(Placed { field, bits: Some(next) }) = more(&mut rest)
        {
            members.push(field);
            bits.end = next.end;
        }
        let field = Field {
            extent: Extent::new(bits.start, bits.end),
            site: 0,
            node,
            kind: Kind::Group(members),
        };
        groups.push(Placed { field, bits: Some(bits) });
    }
    groups
}

/// How many codes and blobs a value would flatten into, counting every variant.
fn codes_in(graph: &Graph, node: NodeId) -> u64 {
    let sum = |own| {
        graph[node].children().map(|child| codes_in(graph, child)).fold(own, u64::saturating_add)
    };
    match graph[node] {
        Node::Leaf(ref leaf) => leaf.arity() as u64,
        Node::Struct(_) => sum(0),
        Node::Enum(_) => sum(1),
        Node::Array { len, .. } => len.saturating_mul(sum(0)),
        _ => 1,
    }
}

fn takes_no_bits(graph: &Graph, node: NodeId) -> bool {
    let children_take_none = || graph[node].children().all(|child| takes_no_bits(graph, child));
    match &graph[node] {
        Node::Leaf(leaf) => leaf.bits().1 == 0,
        Node::Struct(_) => children_take_none(),
        Node::Enum(variants) => {
            variants.iter().all(|variant| variant.tag_bits == 0) && children_take_none()
        }
        Node::Array { len, .. } => *len == 0 || children_take_none(),
        other => other.length().is_some_and(|length| length.max == Some(0)),
    }
}
