//! Lays out a row from a type's schema.

use std::ops::Range;

use pack_core::Pack;
use pack_core::codec::{self, Domain, Leaf};
use pack_core::schema::{Schema, Shape, Tagging, Variant, schema_of};

use super::table::BLOCK;
use super::{Choice, Extent, Field, Form, Kind, Lane, Layout, Method, Site, Value};

/// An array with more codes than this is a blob.
const MAX_ARRAY_CODES: usize = 1024;
/// A list longer than this is cut into groups, so that one change doesn't cost a flag for each field.
const MAX_LIST: usize = 16;
const GROUP: usize = 8;
/// A note is a bit length, so at most 64.
const NOTE: Domain = Domain::between(0, 64);
/// The first word is the tick.
const FIRST_BIT: usize = 64;

impl Layout {
    pub fn of<T: Pack>(max_entity_bytes: usize) -> Self {
        let mut builder =
            Builder { bit: FIRST_BIT, blobs: 0, values: Vec::new(), sites: Vec::new() };
        let mut fields = builder.list(schema_of::<T>());
        let values_end = builder.bit;
        builder.number(&mut fields);
        Self {
            fields,
            words: builder.bit.div_ceil(64).next_multiple_of(BLOCK),
            blobs: builder.blobs,
            values: Extent::new(FIRST_BIT, values_end),
            notes: Extent::new(values_end, builder.bit),
            max_bits: max_entity_bytes.saturating_mul(8),
            all_values: builder.values,
            sites: builder.sites,
        }
    }
}

struct Builder {
    bit: usize,
    blobs: usize,
    values: Vec<Value>,
    sites: Vec<Site>,
}

/// A field, with all the bits that it takes, unless it holds a blob.
struct Placed {
    field: Field,
    bits: Option<Range<usize>>,
}

impl Builder {
    fn list(&mut self, schema: &'static Schema) -> Vec<Field> {
        let mut list = Vec::new();
        self.flatten(schema, &mut list);
        while list.len() > MAX_LIST {
            let before = list.len();
            list = grouped(list);
            if list.len() == before {
                break;
            }
        }
        list.into_iter().map(|placed| placed.field).collect()
    }

    fn flatten(&mut self, schema: &'static Schema, list: &mut Vec<Placed>) {
        let (start, blobs) = (self.bit, self.blobs);
        let (kind, end) = match schema.shape {
            _ if schema.max_bits == Some(0) => return,
            Shape::Struct(fields) => {
                return fields.iter().for_each(|field| self.flatten(field.schema, list));
            }
            Shape::Array { len, element } if codes_in(schema) <= MAX_ARRAY_CODES => {
                return (0..len).for_each(|_| self.flatten(element, list));
            }
            Shape::Leaf(leaf) => (Kind::Value(self.leaf(leaf)), self.bit),
            Shape::Enum { variants, tagging, .. } => self.choice(variants, tagging),
            _ => {
                self.blobs += 1;
                (Kind::Blob { index: blobs, schema }, start)
            }
        };
        // Leaving out the padding keeps most extents within one word.
        let first = match &kind {
            Kind::Value(value) => value.lanes().iter().find_map(Lane::first_bit),
            Kind::Choice(choice) => choice.tag.lanes[0].first_bit(),
            _ => None,
        };
        let field = Field { extent: Extent::new(first.unwrap_or(end), end), site: 0, kind };
        list.push(Placed { field, bits: (self.blobs == blobs).then_some(start..self.bit) });
    }

    fn leaf(&mut self, leaf: &'static Leaf) -> Value {
        let domains: Vec<_> = (0..leaf.arity()).map(|axis| leaf.domain(axis)).collect();
        let (least_bits, most_bits) = leaf.bits();
        Value {
            method: match leaf.delta {
                None => Method::Whole,
                Some(delta) if delta.linear => Method::Linear,
                Some(_) => Method::Difference,
            },
            form: match &leaf.form {
                codec::Form::Geometry(geometry) => Form::Index(geometry),
                _ if least_bits < most_bits => Form::Varints,
                _ => Form::Lanes,
            },
            faced: leaf.has_face(),
            leaf: Some(leaf),
            ..self.value(&domains)
        }
    }

    /// Returns the choice, and where its tag ends.
    fn choice(&mut self, declared: &'static [Variant], tagging: Tagging) -> (Kind, usize) {
        let tag = self.value(&[Domain::between(0, declared.len().saturating_sub(1) as i64)]);
        let (start, first_blob) = (self.bit, self.blobs);
        let (mut end, mut last_blob) = (start, first_blob);
        let variants = declared.iter().map(|variant| {
            (self.bit, self.blobs) = (start, first_blob);
            let fields = self.list(variant.fields);
            (end, last_blob) = (end.max(self.bit), last_blob.max(self.blobs));
            fields
        });
        let variants = variants.collect();
        (self.bit, self.blobs) = (end, last_blob);
        let (payload, blobs) = (Extent::new(start, end), first_blob..last_blob);
        (Kind::Choice(Box::new(Choice { tag, variants, payload, blobs, declared, tagging })), start)
    }

    fn value(&mut self, domains: &[Domain]) -> Value {
        self.keep_together(domains.iter().map(|domain| domain.bits()).sum());
        let mut lanes = [Lane::default(); 4];
        for (lane, &domain) in lanes.iter_mut().zip(domains) {
            *lane = self.lane(domain);
        }
        Value {
            lanes,
            arity: domains.len(),
            method: Method::Whole,
            form: Form::Lanes,
            faced: false,
            note: Lane::default(),
            first_lane: 0,
            first_site: 0,
            leaf: None,
        }
    }

    fn lane(&mut self, domain: Domain) -> Lane {
        self.keep_together(domain.bits());
        let lane = Lane::new(self.bit, domain.bits(), domain.min);
        self.bit += domain.bits() as usize;
        lane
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
            self.sites.push(Site { width: 1, value: self.values.len(), is_lane: false });
            match &mut field.kind {
                Kind::Value(value) => self.number_value(value),
                Kind::Choice(choice) => {
                    self.number_value(&mut choice.tag);
                    choice.variants.iter_mut().for_each(|variant| self.number(variant));
                }
                Kind::Group(members) => self.number(members),
                Kind::Blob { .. } => {}
            }
        }
    }

    fn number_value(&mut self, value: &mut Value) {
        if value.method != Method::Whole {
            value.note = self.lane(NOTE);
        }
        value.first_lane = self.values.last().map_or(0, |last| last.first_lane + last.arity);
        value.first_site = self.sites.len();
        let site =
            |lane: &Lane| Site { width: lane.width, value: self.values.len(), is_lane: true };
        self.sites.extend(value.lanes().iter().map(site));
        self.values.push(value.clone());
    }
}

/// Joins each stretch of fields without blobs into groups.
fn grouped(list: Vec<Placed>) -> Vec<Placed> {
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
            kind: Kind::Group(members),
        };
        groups.push(Placed { field, bits: Some(bits) });
    }
    groups
}

/// How many codes and blobs a value would flatten into, counting every variant.
fn codes_in(schema: &Schema) -> usize {
    match schema.shape {
        Shape::Leaf(leaf) => leaf.arity(),
        Shape::Struct(fields) => {
            fields.iter().map(|field| codes_in(field.schema)).fold(0, usize::saturating_add)
        }
        Shape::Enum { variants, .. } => {
            variants.iter().map(|variant| codes_in(variant.fields)).fold(1, usize::saturating_add)
        }
        Shape::Array { len, element } => len.saturating_mul(codes_in(element)),
        _ => 1,
    }
}
