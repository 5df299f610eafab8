//! Matches two schemas into a plan.

use std::collections::HashMap;

use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Field, Node, NodeId};

use super::convert;
use super::moves::Dropped;
use super::pairing::{
    Kinds, Pairing, Reading, fixed_len, implied_bits, is_position, option_of, positions_in,
};
use super::plan::{Bridge, MigrationPlan, Origin, Pair, PairId};
use crate::file::FileError;

type Result<T> = std::result::Result<T, FileError>;

const AMBIGUOUS: &str = "a tuple has changed, and it is unclear whether a newtype was put on or \
    taken off; make one change at a time, or load the old type and convert it";
/// An error names no more dropped fields than this.
const NAMED_FIELDS: usize = 8;

pub(super) fn plan(old: &Graph, new: &Graph, source: &'static str) -> Result<MigrationPlan> {
    let pairing = Pairing::new(old, new);
    let mut planner = Planner {
        source,
        pairing,
        pairs: Vec::new(),
        ids: HashMap::new(),
        pending: Vec::new(),
        scopes: Vec::new(),
    };
    planner.pair(Graph::ROOT, Graph::ROOT, Context::default());
    while let Some((id, from, context)) = planner.pending.pop() {
        let to = planner.pairs[id].new;
        planner.pairing.spend_on(from, to)?;
        let bridge = planner.bridge(from, to, context)?;
        let same = keeps_bits(&bridge, &old[from], &new[to]);
        planner.pairs[id] = Pair { old: Some(from), new: to, bridge, same };
    }
    Ok(MigrationPlan::new(planner.pairs))
}

/// What lies round a pair.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Context {
    /// A field that holds it has a default, with no collection in between.
    has_default: bool,
    /// The dropped fields of the outermost struct that holds it directly, if there are any.
    scope: Option<usize>,
}

impl Context {
    fn within(self, field: &Field) -> Self {
        Self { has_default: self.has_default || field.default.is_some(), ..self }
    }

    fn unscoped(self) -> Self {
        Self { scope: None, ..self }
    }
}

struct Planner<'a> {
    source: &'static str,
    pairing: Pairing<'a>,
    pairs: Vec<Pair>,
    ids: HashMap<(NodeId, NodeId, Context), PairId>,
    /// The pairs whose bridges are yet to be found, with their old nodes.
    pending: Vec<(PairId, NodeId, Context)>,
    scopes: Vec<Dropped<'a>>,
}

impl Planner<'_> {
    fn pair(&mut self, from: NodeId, to: NodeId, context: Context) -> PairId {
        if let Some(&id) = self.ids.get(&(from, to, context)) {
            return id;
        }
        let id = self.push(to, Bridge::String);
        self.ids.insert((from, to, context), id);
        self.pending.push((id, from, context));
        id
    }

    /// Adds a pair with no old node.
    fn push(&mut self, new: NodeId, bridge: Bridge) -> PairId {
        self.pairs.push(Pair { old: None, new, bridge, same: false });
        self.pairs.len() - 1
    }

    fn bridge(&mut self, from: NodeId, to: NodeId, context: Context) -> Result<Bridge> {
        let (old, new) = (&self.pairing.old[from], &self.pairing.new[to]);
        if context.scope.is_none() && matches!(old, Node::Struct(_)) {
            let dropped = Dropped::within(&mut self.pairing, from, to)?;
            if !dropped.is_empty() {
                self.scopes.push(dropped);
                let scope = Some(self.scopes.len() - 1);
                return Ok(Bridge::Anchor(self.pair(from, to, Context { scope, ..context })));
            }
        }
        let is_recursive = matches!(old, Node::Recursive(_)) || matches!(new, Node::Recursive(_));
        Ok(match (self.pairing.reading(from, to)?, new) {
            (Reading::Through(a, b), _) if is_recursive => {
                Bridge::Through(self.pair(a, b, context.unscoped()))
            }
            (Reading::Through(a, b), Node::Struct(fields)) if b != to => {
                Bridge::IntoNewtype(self.pair(a, b, context.within(&fields[0])))
            }
            (Reading::Through(a, b), _) => Bridge::Through(self.pair(a, b, context)),
            (Reading::IntoOption(a, b), _) => Bridge::IntoOption(self.pair(a, b, context)),
            (Reading::OutOfOption(a, b), _) => {
                Bridge::OutOfOption(self.pair(a, b, context.unscoped()))
            }
            (Reading::Ambiguous, _) => Bridge::Refused(AMBIGUOUS.into()),
            (Reading::Direct, _) => self.direct(from, to, context)?,
        })
    }

    fn direct(&mut self, from: NodeId, to: NodeId, context: Context) -> Result<Bridge> {
        let graph = self.pairing.new;
        let (old, new) = (&self.pairing.old[from], &graph[to]);
        let refuse = |remedy| {
            let (old, new) = (old.kind_name(), new.kind_name());
            Bridge::Refused(format!(
                "the type has changed from {old} to {new}, which can't be bridged{remedy}"
            ))
        };
        let grows = fixed_len(old).zip(fixed_len(new)).is_some_and(|(a, b)| a < b);
        let zeros = new.child(0).and_then(|element| implied_bits(graph, element));
        let filler = if context.has_default {
            Some(Origin::PartOfDefault(zeros))
        } else {
            zeros.map(Origin::Zeros)
        };
        let filler = filler.filter(|_| grows);
        Ok(match Kinds::of(self.pairing.old, from, graph, to) {
            Kinds::Structs => self.fields(from, to, context)?,
            Kinds::Enums => self.variants(old, new, context),
            Kinds::Strings => Bridge::String,
            Kinds::Unrelated => refuse(""),
            _ if grows && filler.is_none() => {
                refuse(" unless the field has a default for the new elements")
            }
            Kinds::Scalars => Bridge::Scalars(filler),
            Kinds::Collections => {
                let context =
                    if fixed_len(new).is_some() { context.unscoped() } else { Context::default() };
                let parts = old.children().zip(new.children());
                Bridge::Elements(parts.map(|(a, b)| self.pair(a, b, context)).collect(), filler)
            }
        })
    }

    fn fields(&mut self, from: NodeId, to: NodeId, context: Context) -> Result<Bridge> {
        let (old, new) = (self.pairing.old, self.pairing.new);
        let mut fields = Vec::new();
        for (field, position) in new.fields(to).iter().zip(positions_in(&old[from], &new[to])) {
            fields.push(match position {
                Some(i) => Origin::Old(
                    i,
                    self.pair(old.fields(from)[i].node, field.node, context.within(field)),
                ),
                None => {
                    let context = Context { has_default: false, ..context };
                    self.moved(field, true, context)?.unwrap_or_else(|| self.added(field, context))
                }
            });
        }
        let in_order = fields.iter().filter_map(Origin::position).is_sorted_by(|a, b| a < b);
        Ok(Bridge::Struct { fields, in_order })
    }

    /// The origin of a field that the file lacks, if it or a part of it may be stored elsewhere.
    fn moved(
        &mut self,
        field: &Field,
        is_outermost: bool,
        context: Context,
    ) -> Result<Option<Origin>> {
        let Some(scope) = context.scope.filter(|_| field.moved != Some(false)) else {
            return Ok(None);
        };
        let mut namesakes = Vec::new();
        // A tuple's positions are no names to go by.
        if !is_position(&field.name) {
            for stored in self.scopes[scope].namesakes(field, is_outermost) {
                self.pairing.spend(1)?;
                if field.moved.is_some() || self.pairing.resemble(stored.field.node, field.node)? {
                    namesakes.push(stored);
                }
            }
        }
        let bridge = match (&namesakes[..], field.moved) {
            ([], _) => {
                return Ok(self
                    .holding_moved(field.node, context.within(field))?
                    .map(Origin::Pair));
            }
            ([stored], Some(_)) => {
                let pair =
                    self.pair(stored.field.node, field.node, context.within(field).unscoped());
                Bridge::Moved(stored.steps.clone(), pair)
            }
            ([first, second, ..], Some(_)) => Bridge::Refused(format!(
                "it may have moved from the stored field `{}` or from `{}`; load the old type and convert it",
                first.path, second.path
            )),
            ([stored, ..], None) => Bridge::Refused(format!(
                "the field is missing from {}, and the stored field `{}` would be dropped; mark it \
                 #[pack(moved)] to keep that value, or #[pack(moved = false)] if it is new",
                self.source, stored.path
            )),
        };
        Ok(Some(Origin::Pair(self.push(field.node, bridge))))
    }

    /// The pair of a struct that the file lacks, or of `Some` of one, if a field has moved into it.
    fn holding_moved(&mut self, node: NodeId, context: Context) -> Result<Option<PairId>> {
        let graph = self.pairing.new;
        if let Some(payload) = option_of(graph, node) {
            let inner = self.holding_moved(payload, context)?;
            return Ok(inner.map(|inner| self.push(node, Bridge::IntoOption(inner))));
        }
        self.pairing.spend(graph.fields(node).len())?;
        let moves = graph.fields(node).iter().map(|field| self.moved(field, false, context));
        let moves = moves.collect::<Result<Vec<_>>>()?;
        if moves.iter().all(Option::is_none) {
            return Ok(None);
        }
        let origins = moves.into_iter().zip(graph.fields(node));
        let fields = origins
            .map(|(moved, field)| moved.unwrap_or_else(|| self.added(field, context)))
            .collect();
        Ok(Some(self.push(node, Bridge::Struct { fields, in_order: true })))
    }

    fn added(&mut self, field: &Field, context: Context) -> Origin {
        let zeros = implied_bits(self.pairing.new, field.node);
        match (&field.default, zeros) {
            (Some(_), _) => Origin::Default,
            _ if context.has_default => Origin::PartOfDefault(zeros),
            (None, Some(bits)) => Origin::Zeros(bits),
            (None, None) => {
                let dropped =
                    context.scope.into_iter().flat_map(|scope| self.scopes[scope].paths());
                let reason = no_default(self.source, dropped.take(NAMED_FIELDS).collect());
                Origin::Pair(self.push(field.node, Bridge::Refused(reason)))
            }
        }
    }

    fn variants(&mut self, old: &Node, new: &Node, context: Context) -> Bridge {
        let is_optional = matches!(new, Node::Enum(variants) if variants.is_optional());
        let context = if is_optional { context.unscoped() } else { Context::default() };
        let variants = old.children().zip(positions_in(new, old)).map(|(fields, position)| {
            Some((position?, self.pair(fields, new.child(position? as u64)?, context)))
        });
        Bridge::Enum(variants.collect())
    }
}

fn no_default(source: &str, dropped: Vec<&str>) -> String {
    let (lack, rename) = (
        format!("the field is missing from {source} and has no default"),
        "#[pack(rename = \"…\")]",
    );
    if dropped.is_empty() {
        return format!("{lack}; give it #[pack(default = …)]");
    }
    format!(
        "{lack}, and the stored `{}` would be dropped; if it was renamed, give it its old name with \
         {rename}, and only if it is new, #[pack(default = …)]",
        dropped.join("`, `")
    )
}

/// Whether a node's own bits stay as they are, whatever its parts do.
fn keeps_bits(bridge: &Bridge, old: &Node, new: &Node) -> bool {
    match (bridge, old, new) {
        (Bridge::Scalars(None), Node::Leaf(a), Node::Leaf(b)) => convert::is_identity(a, b),
        (Bridge::Struct { fields, in_order }, Node::Struct(old), _) => {
            *in_order && fields.len() == old.len() && fields.iter().all(|f| f.position().is_some())
        }
        (Bridge::Enum(variants), Node::Enum(old), Node::Enum(new)) => {
            variants.iter().zip(old.iter()).all(|(target, old)| {
                target
                    .is_some_and(|(i, _)| (new[i].tag, new[i].tag_bits) == (old.tag, old.tag_bits))
            })
        }
        (Bridge::String | Bridge::Elements(_, None), ..) => old.length() == new.length(),
        (Bridge::Through(_) | Bridge::IntoNewtype(_), ..) => true,
        _ => false,
    }
}
