//! Matches two schemas by name.

use std::collections::HashMap;

use pack_core::codec::Leaf;
use pack_core::dynamic::{Field, Graph, Node, NodeId, Variants, WriteDefault};

use super::convert;
use crate::file::FileError;
use crate::file::schema::type_of;

/// A hostile schema can pair each of its nodes with each of ours, so the work needs a bound.
const MAX_WORK: usize = 1 << 19;

/// How many of a struct's fields are looked for, to tell whether a newtype has been put round it.
const NAMES_COMPARED: usize = 16;

pub(super) type PairId = usize;

/// The pairs of an old and a new node that a value can reach, the roots first.
#[derive(Clone, Debug)]
pub(super) struct Plan(pub Vec<Pair>);

#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub old: NodeId,
    pub new: NodeId,
    pub bridge: Bridge,
    /// The old bits are the new bits, at every depth.
    pub same: bool,
}

/// How an old node becomes a new one.
#[derive(Clone, Debug)]
pub(super) enum Bridge {
    /// Scalars, in a leaf on one side at least, and in a list of leaves on the other at most.
    Scalars,
    String,
    /// `in_order` if the fields that are kept have not been reordered.
    Struct {
        fields: Vec<Origin>,
        in_order: bool,
    },
    /// For each old variant, its new position and its fields, unless it is gone.
    Enum(Vec<Option<(usize, PairId)>>),
    /// The elements of an array, sequence or set, or the keys and the values of a map.
    Elements(Vec<PairId>),
    /// One side is a recursive field or a newtype, which adds no bits.
    Through(PairId),
    IntoOption(PairId),
    OutOfOption(PairId),
    Refused(String),
}

/// Where a new field's value comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// The old field at this position.
    Old(usize, PairId),
    Default(WriteDefault),
    /// `None` takes one zero bit, and a type with only one value takes none.
    Zeros(u32),
    /// Nowhere. The pair is a refusal.
    Missing(PairId),
}

impl Origin {
    pub fn position(&self) -> Option<usize> {
        if let Self::Old(position, _) = *self { Some(position) } else { None }
    }

    fn pair(&self) -> Option<PairId> {
        if let Self::Old(_, pair) | Self::Missing(pair) = *self { Some(pair) } else { None }
    }
}

/// The old node of a field that the file lacks.
const NOTHING: NodeId = NodeId::MAX;
const NO_DEFAULT: &str = "the field is missing from the file and has no default; give it \
    #[pack(default = …)], or its old name with #[pack(rename = \"…\")]";

impl Plan {
    pub fn new(old: &Graph, new: &Graph) -> Result<Self, FileError> {
        let mut planner = Planner { old, new, ids: HashMap::new(), nodes: Vec::new() };
        planner.pair(Graph::ROOT, Graph::ROOT);
        let (mut pairs, mut work) = (Vec::new(), 0);
        while let Some(&(from, to)) = planner.nodes.get(pairs.len()) {
            if from == NOTHING {
                let bridge = Bridge::Refused(NO_DEFAULT.into());
                pairs.push(Pair { old: from, new: to, bridge, same: false });
                continue;
            }
            work += 1 + old[from].children().count() + new[to].children().count();
            if work > MAX_WORK {
                let reason = "matching it with the type takes too long".into();
                return Err(FileError::InvalidSchema { reason });
            }
            let bridge = planner.bridge(from, to);
            let same = keeps_bits(&bridge, &old[from], &new[to]);
            pairs.push(Pair { old: from, new: to, bridge, same });
        }
        spread_changes(&mut pairs);
        Ok(Self(pairs))
    }

    /// A new node that can't be bridged to, and why. If `certain`, one that every value meets.
    pub fn refusal(&self, certain: bool) -> Option<(NodeId, &str)> {
        let mut seen = vec![false; self.0.len()];
        let mut pending = vec![0];
        while let Some(id) = pending.pop() {
            let Pair { new, bridge, .. } = &self.0[id];
            match bridge {
                _ if std::mem::replace(&mut seen[id], true) => {}
                Bridge::Refused(reason) => return Some((*new, reason)),
                Bridge::Enum(_) | Bridge::Elements(_) | Bridge::OutOfOption(_) if certain => {}
                _ => pending.extend(bridge.parts().into_iter().rev()),
            }
        }
        None
    }
}

impl Bridge {
    fn parts(&self) -> Vec<PairId> {
        match self {
            Self::Struct { fields, .. } => fields.iter().filter_map(Origin::pair).collect(),
            Self::Enum(variants) => variants.iter().flatten().map(|&(_, pair)| pair).collect(),
            Self::Elements(parts) => parts.clone(),
            Self::Through(pair) | Self::IntoOption(pair) | Self::OutOfOption(pair) => vec![*pair],
            Self::Scalars | Self::String | Self::Refused(_) => Vec::new(),
        }
    }
}

struct Planner<'a> {
    old: &'a Graph,
    new: &'a Graph,
    ids: HashMap<(NodeId, NodeId), PairId>,
    nodes: Vec<(NodeId, NodeId)>,
}

impl Planner<'_> {
    fn pair(&mut self, old: NodeId, new: NodeId) -> PairId {
        *self.ids.entry((old, new)).or_insert_with(|| {
            self.nodes.push((old, new));
            self.nodes.len() - 1
        })
    }

    fn bridge(&mut self, from: NodeId, to: NodeId) -> Bridge {
        let (old, new) = (self.old, self.new);
        if let Some(bridge) = self.rewrap(from, to) {
            return bridge;
        }
        let scalars = scalars_of(old, from).zip(scalars_of(new, to));
        match (&old[from], &new[to]) {
            (Node::Struct(a), Node::Struct(b)) => self.fields(a, b),
            (Node::Enum(a), Node::Enum(b)) => self.variants(a, b),
            (Node::String { .. }, Node::String { .. }) => Bridge::String,
            (a @ Node::Map { .. }, b @ Node::Map { .. }) => self.elements(a, b),
            (a, b) if !lengths_may_agree(a, b) => refuse(a, b),
            (a, b) if is_list(a) && is_list(b) => self.elements(a, b),
            _ if scalars.is_some_and(|(a, b)| convert::is_possible(a, b)) => Bridge::Scalars,
            (a, b) => refuse(a, b),
        }
    }

    /// Looks through a recursive field, and a newtype or `Option` that only one side has.
    fn rewrap(&mut self, from: NodeId, to: NodeId) -> Option<Bridge> {
        let (old, new) = (self.old, self.new);
        let inner = match (&old[from], &new[to]) {
            (&Node::Recursive(a), &Node::Recursive(b)) => Some((a, b)),
            (&Node::Recursive(a), _) => Some((a, to)),
            (_, &Node::Recursive(b)) => Some((from, b)),
            (a, b) => (newtype_of(old, from, b).map(|a| (a, to)))
                .or_else(|| newtype_of(new, to, a).map(|b| (from, b))),
        };
        match (inner, option_of(old, from), option_of(new, to)) {
            (Some((a, b)), ..) => Some(Bridge::Through(self.pair(a, b))),
            (_, Some(a), None) => Some(Bridge::OutOfOption(self.pair(a, to))),
            (_, None, Some(b)) => Some(Bridge::IntoOption(self.pair(from, b))),
            _ => None,
        }
    }

    fn fields(&mut self, old: &[Field], new: &[Field]) -> Bridge {
        let positions: HashMap<_, _> = old.iter().map(|field| &field.name).zip(0..).collect();
        let origin = |field: &Field| match (positions.get(&field.name), field.default) {
            (Some(&i), _) => Origin::Old(i, self.pair(old[i].node, field.node)),
            (None, Some(default)) => Origin::Default(default),
            (None, None) => match implied_bits(self.new, field.node) {
                Some(bits) => Origin::Zeros(bits),
                None => Origin::Missing(self.pair(NOTHING, field.node)),
            },
        };
        let fields: Vec<_> = new.iter().map(origin).collect();
        let in_order = fields.iter().filter_map(Origin::position).is_sorted_by(|a, b| a < b);
        Bridge::Struct { fields, in_order }
    }

    fn variants(&mut self, old: &Variants, new: &Variants) -> Bridge {
        let positions: HashMap<_, _> = new.iter().map(|variant| &variant.name).zip(0..).collect();
        let variants = old.iter().map(|variant| {
            let position: usize = *positions.get(&variant.name)?;
            Some((position, self.pair(variant.fields, new[position].fields)))
        });
        Bridge::Enum(variants.collect())
    }

    fn elements(&mut self, old: &Node, new: &Node) -> Bridge {
        Bridge::Elements(old.children().zip(new.children()).map(|(a, b)| self.pair(a, b)).collect())
    }
}

fn refuse(old: &Node, new: &Node) -> Bridge {
    let (old, new) = (type_of(old), type_of(new));
    Bridge::Refused(format!("the type has changed from {old} to {new}, which can't be bridged"))
}

fn is_list(node: &Node) -> bool {
    matches!(node, Node::Array { .. } | Node::Sequence { .. } | Node::Set { .. })
}

/// A scalar is no list, and two fixed lengths must be equal.
fn lengths_may_agree(old: &Node, new: &Node) -> bool {
    let is_scalar = |node: &Node| matches!(node, Node::Leaf(leaf) if leaf.array_len().is_none());
    let lengths = fixed_len(old).zip(fixed_len(new));
    is_scalar(old) == is_scalar(new) && lengths.is_none_or(|(a, b)| a == b)
}

pub(super) fn fixed_len(node: &Node) -> Option<u64> {
    match node {
        Node::Leaf(leaf) => Some(leaf.array_len().unwrap_or(1) as u64),
        Node::Array { len, .. } => Some(*len),
        _ => None,
    }
}

/// The leaf that a node is, or the scalar that it is a list of.
pub(super) fn scalars_of(graph: &Graph, id: NodeId) -> Option<&Leaf> {
    match &graph[id] {
        Node::Leaf(leaf) => Some(leaf),
        list if is_list(list) => match &graph[list.child(0)?] {
            Node::Leaf(leaf) if leaf.array_len().is_none() => Some(leaf),
            _ => None,
        },
        _ => None,
    }
}

/// What an `Option` holds.
fn option_of(graph: &Graph, id: NodeId) -> Option<NodeId> {
    match &graph[id] {
        Node::Enum(variants) if variants.is_optional() => graph[variants[1].fields].child(0),
        _ => None,
    }
}

/// What a newtype holds, unless the newtype itself is a version of `other`.
fn newtype_of(graph: &Graph, id: NodeId, other: &Node) -> Option<NodeId> {
    let [Field { name, node, .. }] = graph.fields(id) else { return None };
    let is_wrapper = match other {
        Node::Struct(fields) => {
            let shared = |name| other.names().any(|other| other == name);
            !fields.is_empty()
                && !shared("0")
                && graph[*node].names().take(NAMES_COMPARED).any(shared)
        }
        _ => true,
    };
    (name == "0" && is_wrapper).then_some(*node)
}

/// The size of the value that an added field has with no `default`.
fn implied_bits(graph: &Graph, id: NodeId) -> Option<u32> {
    match graph[id] {
        Node::Recursive(target) => option_of(graph, target).map(|_| 1),
        _ if graph.fixed_bits(id) == Some(0) => Some(0),
        _ => option_of(graph, id).map(|_| 1),
    }
}

/// Whether a node's own bits stay as they are, whatever its parts do.
fn keeps_bits(bridge: &Bridge, old: &Node, new: &Node) -> bool {
    match (bridge, old, new) {
        (Bridge::Scalars, Node::Leaf(a), Node::Leaf(b)) => convert::is_identity(a, b),
        (Bridge::Struct { fields, in_order }, Node::Struct(old), _) => {
            *in_order && fields.len() == old.len() && fields.iter().all(|f| f.position().is_some())
        }
        (Bridge::Enum(variants), Node::Enum(old), Node::Enum(new)) => {
            variants.iter().zip(old.iter()).all(|(target, old)| {
                target
                    .is_some_and(|(i, _)| (new[i].tag, new[i].tag_bits) == (old.tag, old.tag_bits))
            })
        }
        (Bridge::String | Bridge::Elements(_), ..) => old.length() == new.length(),
        (Bridge::Through(_), ..) => true,
        _ => false,
    }
}

/// A change in a part is a change in all that hold it.
fn spread_changes(pairs: &mut [Pair]) {
    let mut holders = vec![Vec::new(); pairs.len()];
    for (id, pair) in pairs.iter().enumerate() {
        pair.bridge.parts().into_iter().for_each(|part| holders[part].push(id));
    }
    let mut changed: Vec<_> = (0..pairs.len()).filter(|&id| !pairs[id].same).collect();
    while let Some(id) = changed.pop() {
        for &holder in &holders[id] {
            if std::mem::replace(&mut pairs[holder].same, false) {
                changed.push(holder);
            }
        }
    }
}
