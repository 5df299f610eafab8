//! Decides which part of a new type stands for which part of an old one.
//!
//! Names settle nearly all of that. But a tuple of one field may be a newtype that was put on or
//! taken off, or a tuple that has gained or lost fields. Then each reading is scored, and the one
//! that keeps the most stored values is taken.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Add;

use pack_core::__private::walk::{Graph, sort_by_key};
use pack_core::dynamic::{Field, Leaf, Node, NodeId};

use super::convert;
use crate::file::FileError;

/// A hostile schema can pair each of its nodes with each of ours, so the work needs a bound.
const MAX_WORK: usize = 1 << 21;

/// One way to take an old node for a new one. Those with a pair go on to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    /// Part by part, as nodes of one kind.
    Direct,
    /// A newtype or a recursive field on either side, which adds no bits.
    Through(NodeId, NodeId),
    IntoOption(NodeId, NodeId),
    OutOfOption(NodeId, NodeId),
    /// Another reading is as simple as the best, and gives a different value.
    Ambiguous,
}

/// How well a reading fits.
#[derive(Clone, Copy, Default)]
struct Score {
    /// The stored leaves, strings, collections and names that find a place.
    kept: u64,
    /// The stored fields that are passed over in silence.
    dropped: u64,
    /// The newtypes, and the fields of tuples, that come or go.
    changes: u64,
    /// Some of those are newtypes.
    rewraps: bool,
    /// The `Option`s that come or go.
    options: u64,
    /// Some part can't be bridged.
    fails: bool,
    /// Equal for readings that put all that they keep in the same places.
    places: u64,
}

impl Score {
    fn keeping(old: NodeId, new: NodeId) -> Self {
        let pair = ((old as u64) << 32 | new as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { kept: 1, places: (pair ^ pair >> 29).wrapping_pow(3), ..Self::default() }
    }

    /// Whether this gives another value than `best`, and is as likely an account of the change: as
    /// simple, or keeping as much where `best` only supposes that newtypes came or went.
    fn rivals(self, best: Self) -> bool {
        let is_likely = self.changes <= best.changes || best.rewraps && self.kept == best.kept;
        self.kept > 0 && self.places != best.places && is_likely && !self.fails
    }

    /// Readings that keep nothing give no grounds to choose between them.
    fn rank(self) -> Option<(u64, Reverse<[u64; 2]>)> {
        (self.kept > 0).then_some((
            self.kept,
            Reverse([self.dropped, self.changes.saturating_add(self.options)]),
        ))
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            kept: self.kept.saturating_add(other.kept),
            dropped: self.dropped.saturating_add(other.dropped),
            changes: self.changes.saturating_add(other.changes),
            rewraps: self.rewraps || other.rewraps,
            options: self.options.saturating_add(other.options),
            fails: self.fails || other.fails,
            places: self.places.wrapping_add(other.places),
        }
    }
}

/// Whether a score has passed a recursive field, on the old side and on the new. It stops at the
/// second.
type Recursed = [bool; 2];

pub(super) struct Pairing<'a> {
    pub old: &'a Graph,
    pub new: &'a Graph,
    scores: HashMap<(NodeId, NodeId, Recursed), Score>,
    work: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a Graph, new: &'a Graph) -> Self {
        Self { old, new, scores: HashMap::new(), work: 0 }
    }

    /// Counts the work of looking at two nodes.
    pub fn spend_on(&mut self, from: NodeId, to: NodeId) -> Result<(), FileError> {
        self.spend(1 + self.old[from].children().count() + self.new[to].children().count())
    }

    pub fn spend(&mut self, work: usize) -> Result<(), FileError> {
        self.work += work;
        if self.work > MAX_WORK {
            let reason = "matching it with the type takes too long".into();
            return Err(FileError::InvalidSchema { reason });
        }
        Ok(())
    }

    pub fn reading(&mut self, from: NodeId, to: NodeId) -> Result<Reading, FileError> {
        let readings = self.readings(from, to);
        if let [only] = readings[..] {
            return Ok(only);
        }
        let mut scored = Vec::new();
        for reading in readings {
            scored.push((self.score_of(reading, from, to, [false; 2])?, reading));
        }
        sort_by_key(&mut scored, |(score, _)| Reverse(score.rank()));
        let (best, reading) = scored[0];
        let is_unclear = scored.iter().any(|(score, _)| score.rivals(best));
        Ok(if is_unclear { Reading::Ambiguous } else { reading })
    }

    /// Whether the new node could hold anything of the old one.
    pub fn resemble(&mut self, from: NodeId, to: NodeId) -> Result<bool, FileError> {
        Ok(self.score(from, to, [false; 2])?.kept > 0)
    }

    /// There is one at least. Of those that score alike, the earlier is taken.
    fn readings(&self, from: NodeId, to: NodeId) -> Vec<Reading> {
        let (old, new) = (self.old, self.new);
        let is_struct = |node: &Node| matches!(node, Node::Struct(_));
        match (&old[from], &new[to]) {
            (&Node::Recursive(a), &Node::Recursive(b)) => return vec![Reading::Through(a, b)],
            (&Node::Recursive(a), _) => return vec![Reading::Through(a, to)],
            (_, &Node::Recursive(b)) => return vec![Reading::Through(from, b)],
            _ => {}
        }
        let mut readings = Vec::new();
        readings.extend((is_struct(&old[from]) && is_struct(&new[to])).then_some(Reading::Direct));
        readings.extend(newtype_of(old, from).map(|a| Reading::Through(a, to)));
        readings.extend(newtype_of(new, to).map(|b| Reading::Through(from, b)));
        match (option_of(old, from), option_of(new, to)) {
            (Some(a), None) => readings.push(Reading::OutOfOption(a, to)),
            (None, Some(b)) => readings.push(Reading::IntoOption(from, b)),
            _ if readings.is_empty() => readings.push(Reading::Direct),
            _ => {}
        }
        readings
    }

    /// That of the best reading.
    fn score(&mut self, from: NodeId, to: NodeId, recursed: Recursed) -> Result<Score, FileError> {
        if let Some(&score) = self.scores.get(&(from, to, recursed)) {
            return Ok(score);
        }
        self.spend_on(from, to)?;
        let mut best = None::<Score>;
        for reading in self.readings(from, to) {
            let score = self.score_of(reading, from, to, recursed)?;
            best = best.filter(|best| best.rank() >= score.rank()).or(Some(score));
        }
        Ok(*self.scores.entry((from, to, recursed)).or_insert(best.unwrap_or_default()))
    }

    fn score_of(
        &mut self,
        reading: Reading,
        from: NodeId,
        to: NodeId,
        recursed: Recursed,
    ) -> Result<Score, FileError> {
        let recurses =
            [&self.old[from], &self.new[to]].map(|node| matches!(node, Node::Recursive(_)));
        match reading {
            Reading::Direct | Reading::Ambiguous => self.direct_score(from, to, recursed),
            _ if recurses[0] && recursed[0] || recurses[1] && recursed[1] => Ok(Score::default()),
            Reading::Through(a, b) if recurses.contains(&true) => {
                self.score(a, b, [recursed[0] | recurses[0], recursed[1] | recurses[1]])
            }
            Reading::Through(a, b) => Ok(self.score(a, b, recursed)?
                + Score { changes: 1, rewraps: true, ..Score::default() }),
            Reading::IntoOption(a, b) | Reading::OutOfOption(a, b) => {
                Ok(self.score(a, b, recursed)? + Score { options: 1, ..Score::default() })
            }
        }
    }

    fn direct_score(
        &mut self,
        from: NodeId,
        to: NodeId,
        recursed: Recursed,
    ) -> Result<Score, FileError> {
        let (old, new) = (&self.old[from], &self.new[to]);
        let mut score = Score::default();
        match Kinds::of(self.old, from, self.new, to) {
            Kinds::Structs | Kinds::Enums => {
                let positions = positions_in(old, new);
                let matched = positions.iter().flatten().count();
                let positional =
                    |node: &Node| node.names().filter(|name| is_position(name)).count();
                score.changes = positional(old).abs_diff(positional(new)) as u64;
                score.fails =
                    self.new.fields(to).iter().zip(&positions).any(|(field, position)| {
                        position.is_none()
                            && field.default.is_none()
                            && implied_bits(self.new, field.node).is_none()
                    });
                score.dropped = (self.old.fields(from).len().saturating_sub(matched)) as u64;
                if score.dropped > 0 {
                    score = score + self.moves_score(from, to, recursed)?;
                }
                let is_option = option_of(self.old, from).is_some();
                for ((position, b), name) in
                    positions.into_iter().zip(new.children()).zip(new.names())
                {
                    let Some(a) = position.and_then(|position| old.child(position as u64)) else {
                        continue;
                    };
                    score = score + self.score(a, b, recursed)?;
                    if !is_option && !is_position(name) {
                        score = score + Score::keeping(a, b);
                    }
                }
            }
            Kinds::Collections => {
                score = Score::keeping(from, to);
                for (a, b) in old.children().zip(new.children()) {
                    score = score + self.score(a, b, recursed)?;
                }
            }
            Kinds::Strings | Kinds::Scalars => score = Score::keeping(from, to),
            Kinds::Unrelated => score.fails = true,
        }
        Ok(score)
    }

    /// What the `moved` fields among those that a struct gains keep of those that it drops.
    fn moves_score(
        &mut self,
        from: NodeId,
        to: NodeId,
        recursed: Recursed,
    ) -> Result<Score, FileError> {
        let (old, new, mut score) = (self.old, self.new, Score::default());
        let mut moved = self.unmatched_parts(new, to, &old[from], true)?;
        moved.retain(|field| field.moved == Some(true));
        if moved.is_empty() {
            return Ok(score);
        }
        let dropped = self.unmatched_parts(old, from, &new[to], false)?;
        for field in moved {
            self.spend(dropped.len())?;
            if let Some(stored) = dropped.iter().find(|stored| stored.name == field.name) {
                let (a, b) = (stored.node, field.node);
                score = score + self.score(a, b, recursed)? + Score::keeping(a, b);
            }
        }
        Ok(score)
    }

    /// The fields of a struct that `other` lacks, and then those of the structs within them.
    fn unmatched_parts(
        &mut self,
        graph: &'a Graph,
        id: NodeId,
        other: &Node,
        enters_options: bool,
    ) -> Result<Vec<&'a Field>, FileError> {
        let fields = graph.fields(id).iter().zip(positions_in(other, &graph[id]));
        let mut parts = Vec::from_iter(fields.filter(|(_, kept)| kept.is_none()).map(|it| it.0));
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(&&Field { mut node, .. }) = parts.get(next) {
            while let Some(payload) = option_of(graph, node).filter(|_| enters_options) {
                node = payload;
            }
            if seen.insert(node) {
                self.spend(graph.fields(node).len())?;
                parts.extend(graph.fields(node));
            }
            next += 1;
        }
        Ok(parts)
    }
}

/// What two nodes have in common, if they are read directly.
#[derive(Clone, Copy)]
pub(super) enum Kinds {
    Structs,
    Enums,
    Strings,
    Collections,
    /// A leaf on one side at least.
    Scalars,
    Unrelated,
}

impl Kinds {
    pub fn of(old: &Graph, from: NodeId, new: &Graph, to: NodeId) -> Self {
        let scalars = || scalars_of(old, from).zip(scalars_of(new, to));
        match (&old[from], &new[to]) {
            (Node::Struct(_), Node::Struct(_)) => Self::Structs,
            (Node::Enum(_), Node::Enum(_)) => Self::Enums,
            (Node::String { .. }, Node::String { .. }) => Self::Strings,
            (Node::Map { .. }, Node::Map { .. }) => Self::Collections,
            (a, b) if !lengths_may_agree(a, b) => Self::Unrelated,
            (a, b) if is_list(a) && is_list(b) => Self::Collections,
            _ if scalars().is_some_and(|(a, b)| convert::is_possible(a.leaf, b.leaf)) => {
                Self::Scalars
            }
            _ => Self::Unrelated,
        }
    }
}

/// For each field or variant of `wanted`, the position of its namesake in `node`.
pub(super) fn positions_in(node: &Node, wanted: &Node) -> Vec<Option<usize>> {
    let positions: HashMap<_, _> = node.names().zip(0..).collect();
    wanted.names().map(|name| positions.get(name).copied()).collect()
}

/// Whether a field's name is only its place in a tuple.
pub(super) fn is_position(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
}

/// The size of the value that an added field or element has with no `default`.
pub(super) fn implied_bits(graph: &Graph, id: NodeId) -> Option<u32> {
    match graph[id] {
        Node::Recursive(target) => option_of(graph, target).map(|_| 1),
        _ if graph.fixed_bits(id) == Some(0) => Some(0),
        _ => option_of(graph, id).map(|_| 1),
    }
}

fn is_list(node: &Node) -> bool {
    matches!(node, Node::Array { .. } | Node::Sequence { .. } | Node::Set { .. })
}

/// A scalar is no list, and an array can't shrink.
fn lengths_may_agree(old: &Node, new: &Node) -> bool {
    let is_scalar = |node: &Node| matches!(node, Node::Leaf(leaf) if leaf.array_len().is_none());
    let lengths = fixed_len(old).zip(fixed_len(new));
    is_scalar(old) == is_scalar(new) && lengths.is_none_or(|(a, b)| a <= b)
}

pub(super) fn fixed_len(node: &Node) -> Option<u64> {
    match node {
        Node::Leaf(leaf) => Some(leaf.array_len().unwrap_or(1) as u64),
        Node::Array { len, .. } => Some(*len),
        _ => None,
    }
}

/// A leaf, or the scalar in each element of a list.
#[derive(Clone, Copy)]
pub(super) struct Scalars<'a> {
    pub leaf: &'a Leaf,
    /// How many `Option`s lie round each.
    pub options: u32,
}

pub(super) fn scalars_of(graph: &Graph, id: NodeId) -> Option<Scalars<'_>> {
    let (mut element, mut options) = match &graph[id] {
        Node::Leaf(leaf) => return Some(Scalars { leaf, options: 0 }),
        list if is_list(list) => (list.child(0)?, 0),
        _ => return None,
    };
    while let Some(inner) = newtype_of(graph, element).or_else(|| option_of(graph, element)) {
        options += u32::from(option_of(graph, element).is_some());
        element = inner;
    }
    match &graph[element] {
        Node::Leaf(leaf) if leaf.array_len().is_none() => Some(Scalars { leaf, options }),
        _ => None,
    }
}

/// What an `Option` holds.
pub(super) fn option_of(graph: &Graph, id: NodeId) -> Option<NodeId> {
    match &graph[id] {
        Node::Enum(variants) if variants.is_optional() => graph[variants[1].fields].child(0),
        _ => None,
    }
}

/// What a tuple of one field holds.
fn newtype_of(graph: &Graph, id: NodeId) -> Option<NodeId> {
    match graph.fields(id) {
        [Field { name, node, .. }] if name == "0" => Some(*node),
        _ => None,
    }
}
