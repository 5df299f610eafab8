//! The findings for one field.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::advice::{self, Suggestion};
use super::samples::Samples;
use super::tree::{Node, Tree};
use crate::codec::{Leaf, Primitive, Scalar, ScalarCodec, per_axis};
use crate::diagnostic::{Number, Text};
use crate::schema::{Shape, Variant};

/// How many of an enum's variants are named, the most frequent first.
const VARIANTS_SHOWN: usize = 3;

/// What a [`Profiler`](super::Profiler) has found out about one field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// As in the layout table, such as `units[].target?`; empty for the value itself. All levels
    /// of a recursive type count as its outermost.
    pub path: String,
    /// How often it occurred. That can be more or less than once a record.
    pub count: u64,
    /// Its own bits in a mean record. For a struct, enum or collection these are the changed bit,
    /// the tag or the length, and what it holds has entries of its own.
    pub mean_bits: f64,
    /// Its part of all bits, from 0 to 1.
    pub share: f64,
    /// The part of its occurrences in deltas that were changed or new, from 0 to 1. `None` if it
    /// was in no delta, and for keys.
    pub change_rate: Option<f64>,
    /// The values, lengths or variants that occurred, for a person to read.
    pub seen: String,
    /// The values or lengths that its attributes allow, for a person to read.
    pub declared: String,
    /// How many of its occurrences lay outside the declared range, and were clamped.
    pub clamped: u64,
    /// Attributes that would clamp nothing, or else save bits.
    pub suggestion: Option<Suggestion>,
}

pub(super) fn fields(tree: &Tree, records: u64) -> Vec<Field> {
    let all_bits = tree.bits().max(1) as f64;
    let is_listed = |node: &&Node| match node.schema.shape {
        Shape::Struct(_) | Shape::Array { .. } => node.tally.bits > 0,
        _ => node.tally.bits > 0 || node.tally.occurrences > 0,
    };
    let field = |node: &Node| {
        let tally = &node.tally;
        let (seen, declared) = ranges(tree, node).unwrap_or_default();
        let compared = tally.occurrences_in_deltas;
        Field {
            path: node.path.clone(),
            count: tally.occurrences,
            mean_bits: tally.bits as f64 / records as f64,
            share: tally.bits as f64 / all_bits,
            change_rate: (compared > 0 && !node.in_key)
                .then(|| tally.changes as f64 / compared as f64),
            seen,
            declared,
            clamped: tally.samples.as_ref().map_or(0, |samples| samples.clamped),
            suggestion: advice::suggest(node, records),
        }
    };
    tree.in_order().into_iter().filter(is_listed).map(field).collect()
}

/// What was seen, and what is declared.
fn ranges(tree: &Tree, node: &Node) -> Option<(String, String)> {
    match node.schema.shape {
        Shape::Leaf(leaf) => leaf_ranges(leaf, node.tally.samples.as_ref()?),
        Shape::Enum { variants, .. } => Some((frequencies(tree, node, variants), String::new())),
        Shape::Sequence { length, .. }
        | Shape::String { length }
        | Shape::Set { length, .. }
        | Shape::Map { length, .. } => {
            let (shortest, longest) = node.tally.lengths?;
            let declared = length.max.map_or("any length".into(), |max| format!("0..={max}"));
            Some((format!("length {shortest}..={longest}"), declared))
        }
        _ => None,
    }
}

fn leaf_ranges(leaf: &Leaf, samples: &Samples) -> Option<(String, String)> {
    let declared = match leaf.primitive() {
        Primitive::Bool | Primitive::Char => return None,
        primitive if !leaf.is_lossy() && leaf.scalars().iter().any(is_unbounded) => {
            format!("any {}", primitive.name())
        }
        _ => leaf.range().to_string(),
    };
    let axis = |(least, greatest): &(_, _)| format!("{}..={}", Short(*least), Short(*greatest));
    let seen = fmt::from_fn(|f| per_axis(f, samples.ends.iter().flatten().map(axis)));
    Some((seen.to_string(), declared))
}

fn is_unbounded(axis: &Scalar) -> bool {
    matches!(axis.codec, ScalarCodec::Natural | ScalarCodec::Varint)
}

/// Prints a float to a few digits, and an integer in full.
pub(super) struct Short(pub Number);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Number::Float(value) = self.0 else { return self.0.fmt(f) };
        let mut text = Text::<32>::new();
        text.float(value, 4);
        f.write_str(text.as_str())
    }
}

fn frequencies(tree: &Tree, node: &Node, variants: &[Variant]) -> String {
    let count = |child: &Option<usize>| Some(tree.nodes[(*child)?].tally.occurrences);
    let mut counts: Vec<_> = (variants.iter().zip(&node.children))
        .filter_map(|(variant, child)| Some((variant.name, count(child)?)))
        .collect();
    counts.sort_by_key(|&(_, count)| core::cmp::Reverse(count));
    let percent = |count: u64| 100.0 * count as f64 / node.tally.occurrences.max(1) as f64;
    let mut shown: Vec<_> = (counts.iter().take(VARIANTS_SHOWN))
        .map(|&(name, count)| format!("{name} {:.0}%", percent(count)))
        .collect();
    if counts.len() > VARIANTS_SHOWN {
        shown.push(format!("{} more", counts.len() - VARIANTS_SHOWN));
    }
    shown.join(", ")
}
