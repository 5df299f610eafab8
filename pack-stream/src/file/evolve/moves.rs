//! Finds the stored fields that a new type has no place for, since they may have moved.

use std::collections::HashSet;

use pack_core::dynamic::{Field, Node, NodeId};

use super::pairing::{Pairing, Reading, positions_in};
use crate::file::FileError;

/// The dropped fields of a struct, and of the structs that lie directly within it.
#[derive(Debug, Default)]
pub(super) struct Dropped<'a>(Vec<Stored<'a>>);

/// A field of the old type.
#[derive(Clone, Debug)]
pub(super) struct Stored<'a> {
    pub field: &'a Field,
    /// The positions of the fields that lead to it from the outermost struct.
    pub steps: Vec<usize>,
    /// Their names.
    pub path: String,
    /// Whether its own struct is kept, and it is not merely part of a dropped field.
    is_outermost: bool,
}

impl<'a> Dropped<'a> {
    pub fn within(pairing: &mut Pairing<'a>, from: NodeId, to: NodeId) -> Result<Self, FileError> {
        let mut search = Search {
            pairing,
            steps: Vec::new(),
            names: Vec::new(),
            found: Vec::new(),
            seen: HashSet::new(),
        };
        search.pair(from, to)?;
        Ok(Self(search.found))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The dropped fields that an added `field` may have been. Two fields of one name that are
    /// both mere parts, as the `x` of a dropped and of an added vector are, are no sign of a move.
    pub fn namesakes(&self, field: &Field, is_outermost: bool) -> Vec<Stored<'a>> {
        let named = || self.0.iter().filter(|stored| stored.field.name == field.name);
        let mut found: Vec<_> = named().filter(|stored| stored.is_outermost).cloned().collect();
        if found.is_empty() && (is_outermost || field.moved == Some(true)) {
            found.extend(named().cloned());
        }
        found
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|stored| stored.is_outermost).map(|stored| &*stored.path)
    }
}

struct Search<'p, 'a> {
    pairing: &'p mut Pairing<'a>,
    steps: Vec<usize>,
    names: Vec<&'a str>,
    found: Vec<Stored<'a>>,
    seen: HashSet<NodeId>,
}

impl<'a> Search<'_, 'a> {
    fn pair(&mut self, from: NodeId, to: NodeId) -> Result<(), FileError> {
        let (old, new) = (&self.pairing.old[from], &self.pairing.new[to]);
        self.pairing.spend_on(from, to)?;
        if matches!(old, Node::Recursive(_)) || matches!(new, Node::Recursive(_)) {
            return Ok(());
        }
        match (self.pairing.reading(from, to)?, old, new) {
            (Reading::Through(a, b), Node::Struct(fields), _) if a != from => {
                self.inside(0, &fields[0], |search| search.pair(a, b))
            }
            (Reading::Through(a, b) | Reading::IntoOption(a, b), ..) => self.pair(a, b),
            (Reading::Direct, Node::Struct(fields), Node::Struct(successors)) => {
                for (step, (field, kept)) in fields.iter().zip(positions_in(new, old)).enumerate() {
                    self.inside(step, field, |search| match kept {
                        Some(position) => search.pair(field.node, successors[position].node),
                        None => search.drop(field, true),
                    })?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn drop(&mut self, field: &'a Field, is_outermost: bool) -> Result<(), FileError> {
        let old = self.pairing.old;
        let (steps, path) = (self.steps.clone(), self.names.join("."));
        self.pairing.spend(steps.len() + path.len() / 8)?;
        self.found.push(Stored { field, steps, path, is_outermost });
        // A schema can have exponentially many paths to one type.
        if !self.seen.insert(field.node) {
            return Ok(());
        }
        let mut parts = old.fields(field.node).iter().enumerate();
        parts
            .try_for_each(|(step, part)| self.inside(step, part, |search| search.drop(part, false)))
    }

    fn inside(
        &mut self,
        step: usize,
        field: &'a Field,
        search: impl FnOnce(&mut Self) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        self.steps.push(step);
        self.names.push(&field.name);
        search(self)?;
        self.steps.pop();
        self.names.pop();
        Ok(())
    }
}
