//! How each part of an old value becomes a part of the new one.

use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Node, NodeId};

pub(super) type PairId = usize;

/// The pairs of an old and a new node that a value can reach, the roots first.
#[derive(Clone, Debug)]
pub(super) struct MigrationPlan(pub Vec<Pair>);

#[derive(Clone, Debug)]
pub(super) struct Pair {
    /// `None` for what the file lacks.
    pub old: Option<NodeId>,
    pub new: NodeId,
    pub bridge: Bridge,
    /// The old bits are the new bits, at every depth.
    pub same: bool,
}

/// How an old node becomes a new one.
#[derive(Clone, Debug)]
pub(super) enum Bridge {
    /// Scalars, in a leaf on one side at least, and in a list of leaves on the other at most.
    Scalars(Option<Origin>),
    String,
    /// `in_order` if the fields that are kept have not been reordered.
    Struct {
        fields: Vec<Origin>,
        in_order: bool,
    },
    /// For each old variant, its new position and its fields, unless it is gone.
    Enum(Vec<Option<(usize, PairId)>>),
    /// The elements of an array, sequence or set, or the keys and the values of a map. Like
    /// `Scalars`, it has the origin of the elements that an array has gained.
    Elements(Vec<PairId>, Option<Origin>),
    /// One side is a recursive field, or the old one is a newtype.
    Through(PairId),
    IntoNewtype(PairId),
    IntoOption(PairId),
    OutOfOption(PairId),
    /// The same nodes again, noting where the old one starts, for the fields that moved within it.
    Anchor(PairId),
    /// The stored field at the end of these steps from the anchor.
    Moved(Vec<usize>, PairId),
    Refused(String),
}

/// Where the value of a new field or element comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// The old field at this position.
    Old(usize, PairId),
    /// The field's own default.
    Default,
    /// Its place in the default of a field that holds it, or else so many zeros.
    PartOfDefault(Option<u32>),
    /// `None` takes one zero bit, and a type with only one value takes none.
    Zeros(u32),
    /// Any other pair: an element, a move, a new struct that holds one, or a refusal.
    Pair(PairId),
}

impl Origin {
    pub fn position(&self) -> Option<usize> {
        if let Self::Old(position, _) = *self { Some(position) } else { None }
    }

    fn pair(&self) -> Option<PairId> {
        if let Self::Old(_, pair) | Self::Pair(pair) = *self { Some(pair) } else { None }
    }
}

impl MigrationPlan {
    /// Takes pairs whose `same` speaks only of their own bits. A change in a part is a change in
    /// all that hold it.
    pub fn new(mut pairs: Vec<Pair>) -> Self {
        let holders = holders(&pairs);
        let mut changed: Vec<_> = (0..pairs.len()).filter(|&id| !pairs[id].same).collect();
        while let Some(id) = changed.pop() {
            for &holder in &holders[id] {
                if std::mem::replace(&mut pairs[holder].same, false) {
                    changed.push(holder);
                }
            }
        }
        Self(pairs)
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
                Bridge::Enum(_) | Bridge::Elements(..) | Bridge::OutOfOption(_) if certain => {}
                _ => pending.extend(bridge.parts().into_iter().rev()),
            }
        }
        None
    }

    /// A new node at which every value of `old` fails, if there is one, and why.
    pub fn dead_end(&self, old: &Graph) -> Option<(NodeId, &str)> {
        // How many of each pair's parts must fail for all its values to.
        let lives =
            self.0.iter().map(|pair| match (&pair.bridge, pair.old.map(|node| &old[node])) {
                (Bridge::Refused(_), _) => 0,
                (Bridge::Enum(variants), _) if !variants.is_empty() => {
                    variants.iter().flatten().count()
                }
                (Bridge::Elements(..), Some(Node::Array { len: 1.., .. })) => 1,
                (Bridge::Elements(..), _) => usize::MAX,
                _ => 1,
            });
        let (mut lives, holders) = (Vec::from_iter(lives), holders(&self.0));
        let mut dead =
            Vec::from_iter((0..lives.len()).filter(|&id| lives[id] == 0).map(|id| (id, id)));
        while let Some((id, cause)) = dead.pop() {
            if id == 0 {
                let Pair { new, bridge, .. } = &self.0[cause];
                return Some((
                    *new,
                    if let Bridge::Refused(reason) = bridge {
                        reason
                    } else {
                        "the two versions have no variant in common"
                    },
                ));
            }
            for &holder in &holders[id] {
                dead.extend((lives[holder] == 1).then_some((holder, cause)));
                lives[holder] = lives[holder].saturating_sub(1);
            }
        }
        None
    }
}

/// For each pair, those that it is a part of.
fn holders(pairs: &[Pair]) -> Vec<Vec<PairId>> {
    let mut holders = vec![Vec::new(); pairs.len()];
    for (id, pair) in pairs.iter().enumerate() {
        pair.bridge.parts().into_iter().for_each(|part| holders[part].push(id));
    }
    holders
}

impl Bridge {
    fn parts(&self) -> Vec<PairId> {
        match self {
            Self::Struct { fields, .. } => fields.iter().filter_map(Origin::pair).collect(),
            Self::Enum(variants) => variants.iter().flatten().map(|&(_, pair)| pair).collect(),
            Self::Elements(parts, _) => parts.clone(),
            Self::Through(pair)
            | Self::IntoNewtype(pair)
            | Self::IntoOption(pair)
            | Self::OutOfOption(pair)
            | Self::Anchor(pair)
            | Self::Moved(_, pair) => vec![*pair],
            Self::Scalars(_) | Self::String | Self::Refused(_) => Vec::new(),
        }
    }
}
