//! Applies a delta to a list of codes.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::canonical::Canonical;
use super::part::Part;
use crate::bits::ReadBits;
use crate::codec::edits::operation::{END, INSERT, REMOVE};
use crate::codec::edits::{ChangeList, OPERATION_BITS, Splice};
use crate::codec::specialized::Any;
use crate::codec::{Leaf, Length, read_change};
use crate::walk::{Budget, CodeWriter, Fault, Node, NodeId, Variants, leaf_codes, sort_by_key};
use crate::{BitReader, Cause};

type Result<T = ()> = core::result::Result<T, Fault>;

/// The entries of a set or map, by the codes of their keys.
type Entries = BTreeMap<Vec<i64>, Entry>;

struct Entry {
    /// Where it comes in the order.
    place: usize,
    value: Vec<i64>,
    /// No operation has been about it yet.
    is_untouched: bool,
}

/// The baseline is canonical. Each method appends the new value's codes to `out`.
pub(super) struct DeltaReader<'a, 'b> {
    pub canonical: Canonical<'a>,
    pub input: &'a mut BitReader<'b>,
    pub budget: Budget,
}

impl DeltaReader<'_, '_> {
    pub fn delta(&mut self, base: Part<'_>, out: &mut Vec<i64>) -> Result {
        if self.bits(1)? == 1 {
            return self.change(base, out);
        }
        out.extend(base.codes);
        Ok(())
    }

    fn change(&mut self, base: Part<'_>, out: &mut Vec<i64>) -> Result {
        let recursive = matches!(base.node(), Node::Recursive(_));
        self.budget.enter(recursive)?;
        match *base.node() {
            Node::Leaf(ref leaf) => self.leaf(leaf, base, out),
            Node::Struct(_) => self.fields(base, out),
            Node::Enum(ref variants) => self.variant(variants, base, out),
            Node::String { .. } => self.whole(base.id, out),
            Node::Array { len, .. } => self.changed_elements(base, len as usize, out),
            Node::Sequence { length, element } => self.sequence(length, element, base, out),
            Node::Set { length, key } => self.map(length, (key, None), base, out),
            Node::Map { length, key, value } => self.map(length, (key, Some(value)), base, out),
            Node::Recursive(id) => self.change(Part { id, ..base }, out),
        }?;
        self.budget.leave(recursive);
        Ok(())
    }

    fn leaf(&mut self, leaf: &Leaf, base: Part<'_>, out: &mut Vec<i64>) -> Result {
        let base = leaf_codes(base.codes, leaf.arity());
        let codes = match leaf.delta.filter(|_| leaf.contains(base)) {
            Some(delta) => read_change::<Any>(leaf, delta, base, self.input)?,
            None => leaf.read(self.input)?,
        };
        out.extend(&codes[..leaf.arity()]);
        Ok(())
    }

    fn fields(&mut self, base: Part<'_>, out: &mut Vec<i64>) -> Result {
        base.children().try_for_each(|(step, field)| {
            self.delta(field, out).map_err(|fault| fault.within(base.id, step))
        })
    }

    fn variant(&mut self, variants: &Variants, base: Part<'_>, out: &mut Vec<i64>) -> Result {
        let position = variants.read(self.input)?;
        out.push(position as i64);
        let fields = match base.children().find(|&(step, _)| step == position as u64) {
            Some((_, fields)) => self.fields(fields, out),
            None => self.whole(variants[position].fields, out),
        };
        fields.map_err(|fault| fault.within(base.id, position as u64))
    }

    /// Reads changes to any of the first `len` elements.
    fn changed_elements(&mut self, base: Part<'_>, len: usize, out: &mut Vec<i64>) -> Result {
        let mut changes = ChangeList::default();
        let mut next = changes.read(len, self.input)?;
        for (step, element) in base.children().take(len) {
            if next == Some(step as usize) {
                self.change(element, out).map_err(|fault| fault.within(base.id, step))?;
                next = changes.read(len, self.input)?;
            } else {
                out.extend(element.codes);
            }
        }
        Ok(())
    }

    fn sequence(
        &mut self,
        length: Length,
        element: NodeId,
        base: Part<'_>,
        out: &mut Vec<i64>,
    ) -> Result {
        let old = base.codes[0] as usize;
        let Splice { head, removed, inserted } = Splice::read(length, old, self.input)?;
        out.push(((old - removed) as u64 + inserted) as i64);
        self.changed_elements(base, head, out)?;
        for step in head as u64..head as u64 + inserted {
            self.whole(element, out).map_err(|fault| fault.within(base.id, step))?;
        }
        base.children().skip(head + removed).for_each(|(_, kept)| out.extend(kept.codes));
        Ok(())
    }

    fn map(
        &mut self,
        length: Length,
        (key, value): (NodeId, Option<NodeId>),
        base: Part<'_>,
        out: &mut Vec<i64>,
    ) -> Result {
        if self.bits(1)? == 1 {
            return self.whole(base.id, out);
        }
        let mut entries = Entries::new();
        for (place, (key, value)) in base.entries().enumerate() {
            let value = value.map_or(Vec::new(), |value| value.codes.into());
            entries.insert(key.codes.to_vec(), Entry { place, value, is_untouched: true });
        }
        for index in 0.. {
            let (operation, step) = (self.bits(OPERATION_BITS)?, base.key_step(index));
            if operation == END {
                break;
            }
            let key = self.key(key).map_err(|fault| fault.within(base.id, step))?;
            let place = base.codes[0] as usize + index;
            let applied = self.apply(operation, (key, value), place, &mut entries);
            if !applied.map_err(|fault| fault.within(base.id, step + 1))? {
                return Err(Fault::new(Cause::WrongBaseline).within(base.id, step));
            }
        }
        length.check(entries.len() as u64)?;
        out.push(entries.len() as i64);
        let mut entries = Vec::from_iter(entries);
        sort_by_key(&mut entries, |(_, entry)| entry.place);
        entries.into_iter().for_each(|(key, entry)| out.extend(key.iter().chain(&entry.value)));
        Ok(())
    }

    fn key(&mut self, id: NodeId) -> Result<Vec<i64>> {
        let mut codes = Vec::new();
        self.whole(id, &mut codes)?;
        self.canonical.of(self.part(id, &codes))
    }

    /// Returns whether the operation suits the entries.
    fn apply(
        &mut self,
        operation: u64,
        (key, value): (Vec<i64>, Option<NodeId>),
        place: usize,
        entries: &mut Entries,
    ) -> Result<bool> {
        let mut codes = Vec::new();
        match (operation, entries.get_mut(&key).zip(value)) {
            (REMOVE, _) => Ok(entries.remove(&key).is_some()),
            (INSERT, _) => {
                value.map_or(Ok(()), |value| self.whole(value, &mut codes))?;
                Ok(entries
                    .insert(key, Entry { place, value: codes, is_untouched: false })
                    .is_none())
            }
            (_, Some((entry, id))) => {
                let graph = &self.canonical.schema.graph;
                // Forged input could change one large value over and over.
                if !core::mem::take(&mut entry.is_untouched) {
                    self.budget.charge(1, graph.extent(id, &entry.value).parts)?;
                }
                self.change(Part { graph, id, codes: &entry.value }, &mut codes)?;
                entry.value = codes;
                Ok(true)
            }
            (_, None) => Ok(false),
        }
    }

    fn whole(&mut self, id: NodeId, out: &mut Vec<i64>) -> Result {
        self.canonical.schema.graph.walk(id, self.input, &mut CodeWriter(out), &mut self.budget)
    }

    fn part<'c>(&'c self, id: NodeId, codes: &'c [i64]) -> Part<'c> {
        Part { graph: &self.canonical.schema.graph, id, codes }
    }

    fn bits(&mut self, count: u32) -> Result<u64> {
        Ok(self.input.take(count).ok_or(Cause::Truncated)?)
    }
}
