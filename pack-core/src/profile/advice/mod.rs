//! Works out better attributes from what a field has held.

mod floats;
mod integers;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::samples::{Samples, Size};
use super::tree::Node;
use crate::bits::{bits_for, mask};
use crate::codec::{Delta, Leaf, Primitive};
use crate::schema::Shape;

/// Attributes that suit the recorded values of a field. They know nothing of other values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Source text. Each attribute takes the place of the field's own codec, `#[delta]` or
    /// `max_len`; what it doesn't mention stays.
    pub attribute: String,
    /// An estimate of the bits saved in a mean record. Negative if a range has to grow.
    pub saved_bits: f64,
    /// The new codec's error bound, in the terms of `max_error`, if it has a new lossy codec.
    pub max_error: Option<f64>,
}

/// A change of attribute must save this many bits of each value that it applies to.
const WORTHWHILE_BITS: f64 = 1.0;
/// Fewer changes than this are no evidence of their size.
const FEWEST_CHANGES: u64 = 20;

/// Another codec for a leaf.
struct Proposal {
    attribute: String,
    /// The mean size of a whole value.
    bits: f64,
    /// See [`Size::finer_by`].
    finer_by: f64,
    max_error: Option<f64>,
}

pub fn suggest(node: &Node, records: u64) -> Option<Suggestion> {
    let suggestion = match node.schema.shape {
        _ if !node.annotatable => None,
        Shape::Leaf(leaf) => for_leaf(leaf, node.tally.samples.as_ref()?),
        _ => for_length(node),
    }?;
    Some(Suggestion { saved_bits: suggestion.saved_bits / records as f64, ..suggestion })
}

/// With the bits saved over all records.
fn for_leaf(leaf: &Leaf, samples: &Samples) -> Option<Suggestion> {
    // One value, however often it is seen, tells nothing of the range.
    let varies = samples.ends.iter().flatten().any(|(least, greatest)| least != greatest);
    let whole = samples.whole_bits as f64 / samples.values as f64;
    let proposal = match leaf.primitive() {
        _ if !varies && samples.clamped == 0 => return None,
        Primitive::Bool | Primitive::Char => return None,
        Primitive::Integer { .. } => integers::propose(leaf, samples),
        Primitive::Float(width) => floats::propose(leaf, width, samples),
    };
    let proposal =
        proposal.filter(|proposal| samples.clamped > 0 || proposal.bits + WORTHWHILE_BITS <= whole);
    let old = Size { whole, finer_by: 0.0 };
    let new = proposal.as_ref().map_or(old, |new| Size { whole: new.bits, finer_by: new.finer_by });
    let delta = best_delta(leaf, samples, new);
    let total = |size: Size, delta| {
        samples.whole_writes as f64 * size.whole + samples.changes.bits(leaf, delta, size)
    };
    let saved_bits = total(old, leaf.delta) - total(new, delta.or(leaf.delta));
    if saved_bits <= 0.0 && samples.clamped == 0 {
        return None;
    }

    let max_error = proposal.as_ref().and_then(|proposal| proposal.max_error);
    let mut attributes: Vec<_> = proposal.into_iter().map(|proposal| proposal.attribute).collect();
    attributes.extend(delta.map(|delta| delta_attribute(leaf, delta)));
    (!attributes.is_empty()).then(|| Suggestion {
        attribute: attributes.join(" "),
        saved_bits,
        max_error,
    })
}

/// The form of `#[delta]` that makes the changes smallest, if that beats the declared one.
fn best_delta(leaf: &Leaf, samples: &Samples, codec: Size) -> Option<Delta> {
    // Differences of a plain float's bits say nothing of those on a grid. `predict` is for
    // streams, which code their changes in another way.
    let has_no_grid = matches!(leaf.primitive(), Primitive::Float(_)) && !leaf.is_lossy();
    if has_no_grid
        || samples.changes.count < FEWEST_CHANGES
        || leaf.delta.is_some_and(|delta| delta.linear)
    {
        return None;
    }
    let size = |delta: Option<Delta>| samples.changes.bits(leaf, delta, codec);
    let widths = (2..=leaf.primitive().bits().min(64)).map(Some);
    let best = core::iter::once(None)
        .chain(widths)
        .map(|bits| Delta { bits, linear: false })
        .min_by(|a, b| size(Some(*a)).total_cmp(&size(Some(*b))))?;
    let saved = size(leaf.delta) - size(Some(best));
    (saved >= WORTHWHILE_BITS * samples.changes.count as f64).then_some(best)
}

fn delta_attribute(leaf: &Leaf, delta: Delta) -> String {
    let keys: Vec<_> = (floats::scale(leaf).map(|scale| format!("scale = {scale}")).into_iter())
        .chain(delta.bits.map(|bits| format!("bits = {bits}")))
        .collect();
    if keys.is_empty() { "#[delta]".into() } else { format!("#[delta({})]", keys.join(", ")) }
}

/// A lower `max_len`. An unbounded length is left alone: it is a varint, and cheap already.
fn for_length(node: &Node) -> Option<Suggestion> {
    let (length, element) = match node.schema.shape {
        Shape::String { length } => (length, None),
        Shape::Sequence { length, element }
        | Shape::Set { length, key: element }
        | Shape::Map { length, value: element, .. } => (length, Some(element)),
        _ => return None,
    };
    if node.in_collection || element.is_some_and(|element| element.has_length) {
        return None;
    }
    let (_, longest) = node.tally.lengths.filter(|&(_, longest)| longest > 0)?;
    // A length beyond the bound is an error, so leave room for twice the longest.
    let bits = bits_for(longest.saturating_mul(2));
    let saved = bits_for(length.max?).checked_sub(bits)?;
    let whole_writes = node.tally.occurrences - node.tally.occurrences_in_deltas;
    (saved > 0 && whole_writes > 0).then(|| Suggestion {
        attribute: format!("#[pack(max_len = {})]", mask(bits)),
        saved_bits: f64::from(saved) * whole_writes as f64,
        max_error: None,
    })
}
