//! Finds the parts of a plan that some values of the writer's type would fail at.

use pack_core::__private::codec::{MAX_AXES, Mapping};
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Codes, Leaf, Node, Primitive};

use super::convert;
use super::pairing::{Scalars, fixed_len, scalars_of};
use super::plan::{Bridge, MigrationPlan};

const NONE: &str = "it has no place for `None`";

/// Each with its path, and the reason.
pub(super) fn obstacles(
    writer: &Graph,
    reader: &Graph,
    plan: &MigrationPlan,
) -> Vec<(String, String)> {
    let (written, read, mut found) = (writer.paths(), reader.paths(), Vec::new());
    for pair in &plan.0 {
        let reason = match (&pair.bridge, pair.old) {
            (Bridge::Refused(reason), _) => Some(reason.clone()),
            (Bridge::OutOfOption(_), _) => Some(NONE.into()),
            (Bridge::Enum(targets), Some(from)) => {
                let unknown =
                    writer[from].children().zip(targets).filter(|(_, target)| target.is_none());
                found.extend(
                    unknown.map(|(fields, _)| {
                        (written[fields].clone(), "it lacks this variant".into())
                    }),
                );
                None
            }
            (Bridge::String | Bridge::Elements(..), Some(from)) => {
                of_length(&writer[from], &reader[pair.new])
            }
            (Bridge::Scalars(_), Some(from)) => of_length(&writer[from], &reader[pair.new])
                .or_else(|| of_numbers(scalars_of(writer, from)?, scalars_of(reader, pair.new)?)),
            _ => None,
        };
        found.extend(reason.map(|reason| (read[pair.new].clone(), reason)));
    }
    found
}

fn of_length(written: &Node, read: &Node) -> Option<String> {
    let most = |node: &Node| {
        fixed_len(node).or(node.length().and_then(|length| length.max)).unwrap_or(u64::MAX)
    };
    match (written, read) {
        _ if fixed_len(written).is_none() && fixed_len(read).is_some() => {
            Some(format!("it needs a length of just {}", most(read)))
        }
        _ if most(written) > most(read) => Some(format!("it takes no length over {}", most(read))),
        (Node::Sequence { .. } | Node::Array { .. } | Node::Leaf(_), Node::Set { .. }) => {
            Some("it takes no repeats".into())
        }
        _ => None,
    }
}

fn of_numbers(written: Scalars<'_>, read: Scalars<'_>) -> Option<String> {
    let (from, to) = (written.leaf, read.leaf);
    if written.options > read.options {
        return Some(NONE.into());
    }
    // Neither has a range but that of its codes, which no game comes near.
    let is_scaled =
        |leaf: &Leaf| leaf.scalars().iter().any(|axis| matches!(axis.mapping, Mapping::Scale(_)));
    if is_scaled(from) && is_scaled(to) && from.primitive() == to.primitive() {
        return None;
    }
    let fits = |codes| {
        let values = Vec::from_iter(from.components(codes));
        let width = to.array_len().unwrap_or(1);
        let groups = values
            .chunks(width)
            .map(|group| Vec::from_iter(group.iter().cycle().take(width).cloned()));
        groups.enumerate().all(|(first, group)| convert::codes(from, first, &group, to).is_ok())
    };
    (!extremes(from).all(fits))
        .then(|| format!("it takes only {}, of {}", to.range(), from.range()))
}

/// Some values of a leaf. If another can hold these, it can hold all.
fn extremes(leaf: &Leaf) -> impl Iterator<Item = Codes> {
    let ends = |end: fn(&Leaf, usize) -> i64| {
        std::array::from_fn(|axis| if axis < leaf.arity() { end(leaf, axis) } else { 0 })
    };
    let mut codes = vec![
        ends(|leaf, axis| leaf.domain(axis).min),
        ends(|leaf, axis| leaf.domain(axis).max()),
        [0; MAX_AXES],
    ];
    if let Primitive::Float(width) = leaf.primitive() {
        let huge = [f64::MAX, f32::MAX.into()].into_iter().flat_map(|huge| [huge, -huge]);
        codes.extend(huge.filter_map(|huge| leaf.quantize([width.to_raw(huge); MAX_AXES]).ok()));
    }
    codes.into_iter().filter(|&codes| leaf.contains(codes))
}
