//! Lists how two versions of a type differ, and what each can't read of the other.

use std::collections::HashMap;

use pack_core::__private::walk::{Graph, graph};
use pack_core::TypeSchema;
use pack_core::dynamic::{Field, Interpolation, Node, NodeId, Variant};

use super::obstacles::obstacles;
use super::plan::{Bridge, MigrationPlan, Origin};
use super::{PEER, planner};
use crate::FileError;

/// One difference between two versions of a type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaChange {
    /// The field or variant, such as `Player.shield`; empty for the value as a whole. All this text
    /// has names from the schemas, unescaped.
    pub path: String,
    /// What has changed, such as `added`.
    pub description: String,
    /// Why the new version can't read some or all that the old one writes.
    pub new_cannot_read: Option<String>,
    /// Why the old version can't read some or all that the new one writes.
    pub old_cannot_read: Option<String>,
}

/// The changes from one version of a type to another, as a [`Translator`](crate::Translator), a save
/// or a replay meets them.
///
/// ```
/// use pack_core::{Pack, TypeSchema};
///
/// #[derive(Pack)]
/// enum Old { Walk }
/// #[derive(Pack)]
/// enum New { Walk, Fly }
///
/// let changes = pack_stream::compare(&TypeSchema::of::<Old>(), &TypeSchema::of::<New>())?;
/// assert_eq!((&*changes[0].path, &*changes[0].description), ("Fly", "added"));
/// assert!(changes[0].old_cannot_read.is_some() && changes[0].new_cannot_read.is_none());
/// # Ok::<(), pack_stream::FileError>(())
/// ```
///
/// # Errors
/// If the schemas are so large that matching them takes too long.
pub fn compare(old: &TypeSchema, new: &TypeSchema) -> Result<Vec<SchemaChange>, FileError> {
    let has_marks = old.is_complete() && new.is_complete();
    let (old, new) = (graph(old), graph(new));
    let (forward, backward) = (planner::plan(old, new, PEER)?, planner::plan(new, old, PEER)?);
    let mut list = List::default();
    Differences { old, new, paths: [old.paths(), new.paths()], has_marks, list: &mut list }
        .of(&forward);
    for (path, reason) in obstacles(old, new, &forward) {
        append(list.at(&path).new_cannot_read.get_or_insert_default(), &reason);
    }
    for (path, reason) in obstacles(new, old, &backward) {
        append(list.at(&path).old_cannot_read.get_or_insert_default(), &reason);
    }
    for change in list.changes.iter_mut().filter(|change| change.description.is_empty()) {
        change.description = "changed".into();
    }
    list.changes.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(list.changes)
}

#[derive(Default)]
struct List {
    changes: Vec<SchemaChange>,
    places: HashMap<String, usize>,
}

impl List {
    fn at(&mut self, path: &str) -> &mut SchemaChange {
        let place = *self.places.entry(path.into()).or_insert_with(|| {
            self.changes.push(SchemaChange { path: path.into(), ..SchemaChange::default() });
            self.changes.len() - 1
        });
        &mut self.changes[place]
    }
}

fn append(text: &mut String, more: &str) {
    // A hostile schema can reach one path in countless ways.
    if !text.contains(more) && text.len() < 2000 {
        text.push_str(if text.is_empty() { "" } else { "; " });
        text.push_str(more);
    }
}

struct Differences<'a> {
    old: &'a Graph,
    new: &'a Graph,
    paths: [Vec<String>; 2],
    has_marks: bool,
    list: &'a mut List,
}

const OLD: usize = 0;
const NEW: usize = 1;

impl Differences<'_> {
    fn note(&mut self, side: usize, node: NodeId, what: &str) {
        append(&mut self.list.at(&self.paths[side][node]).description, what);
    }

    fn of(&mut self, plan: &MigrationPlan) {
        for pair in &plan.0 {
            let to = pair.new;
            match (&pair.bridge, pair.old) {
                (Bridge::Struct { fields, in_order }, Some(from)) => {
                    self.fields(from, to, fields, *in_order)
                }
                (Bridge::Enum(variants), Some(from)) => self.variants(from, to, variants),
                (Bridge::Moved(..), _) => self.note(NEW, to, "moved here"),
                (Bridge::IntoOption(_), Some(_)) => self.note(NEW, to, "now optional"),
                (Bridge::OutOfOption(_), _) => self.note(NEW, to, "no longer optional"),
                (Bridge::IntoNewtype(_), _) => self.note(NEW, to, "now in a newtype"),
                (Bridge::Through(_), Some(from))
                    if matches!(self.old[from], Node::Struct(_))
                        && !matches!(self.new[to], Node::Recursive(_)) =>
                {
                    self.note(NEW, to, "no longer in a newtype");
                }
                (
                    Bridge::Scalars(_) | Bridge::String | Bridge::Elements(..) | Bridge::Refused(_),
                    Some(from),
                ) => {
                    let [old, new] = [&self.old[from], &self.new[to]].map(Node::description);
                    if old != new {
                        self.note(NEW, to, &format!("from {old} to {new}"));
                    }
                }
                _ => {}
            }
        }
    }

    fn fields(&mut self, from: NodeId, to: NodeId, origins: &[Origin], in_order: bool) {
        let (old, new) = (self.old.fields(from), self.new.fields(to));
        let mut is_kept = vec![false; old.len()];
        for (field, origin) in new.iter().zip(origins) {
            let Some(position) = origin.position() else {
                self.note(NEW, field.node, "added");
                continue;
            };
            is_kept[position] = true;
            let [before, after] = [marks(&old[position], old), marks(field, new)];
            if self.has_marks && before != after {
                self.note(NEW, field.node, &format!("marks from [{before}] to [{after}]"));
            }
        }
        for (field, _) in old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            self.note(OLD, field.node, "removed");
        }
        if !in_order {
            self.note(NEW, to, "fields reordered");
        }
    }

    fn variants(&mut self, from: NodeId, to: NodeId, targets: &[Option<(usize, usize)>]) {
        let (Node::Enum(old), Node::Enum(new)) = (&self.old[from], &self.new[to]) else { return };
        let mut is_added = vec![true; new.len()];
        for (variant, target) in old.iter().zip(targets) {
            let Some((position, _)) = *target else {
                self.note(OLD, variant.fields, "removed");
                continue;
            };
            is_added[position] = false;
            if variant.tag != new[position].tag {
                self.note(NEW, new[position].fields, "has another tag");
            }
        }
        for (variant, _) in new.iter().zip(is_added).filter(|(_, is_added)| *is_added) {
            self.note(NEW, variant.fields, "added");
        }
        let widths =
            |variants: &[Variant]| Vec::from_iter(variants.iter().map(|variant| variant.tag_bits));
        if old.len() == new.len() && widths(old) != widths(new) {
            self.note(NEW, to, "tags of another width");
        }
    }
}

/// Those that change no byte of a message.
fn marks(field: &Field, neighbours: &[Field]) -> String {
    use Interpolation::{Discrete, Teleport, Velocity};
    let interpolation = match field.interpolation {
        Discrete => Some("discrete".into()),
        Teleport => Some("teleport".into()),
        Velocity(position) => Some(format!("velocity = {}", neighbours[position].name)),
        _ => None,
    };
    let marks = [field.owner_only.then(|| "owner_only".into()), interpolation];
    Vec::from_iter(marks.into_iter().flatten()).join(", ")
}
