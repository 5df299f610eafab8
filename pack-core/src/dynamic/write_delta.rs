//! Writes a delta between two lists of codes. Values are the same if their codes are equal.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::TypeSchema;
use super::part::Part;
use crate::BitWriter;
use crate::bits::WriteBits;
use crate::codec::edits::operation::{CHANGE, END, INSERT, REMOVE};
use crate::codec::edits::{ChangeList, OPERATION_BITS, Splice};
use crate::codec::{Leaf, Length};
use crate::walk::{Fault, Node, leaf_codes};

type Result = core::result::Result<(), Fault>;

/// Both values are canonical, and the new one is valid.
pub(super) struct DeltaWriter<'a, 'b> {
    pub schema: &'a TypeSchema,
    pub out: &'a mut BitWriter<'b>,
}

impl DeltaWriter<'_, '_> {
    pub fn delta(&mut self, base: Part<'_>, value: Part<'_>) -> Result {
        let changed = base.codes != value.codes;
        self.out.put(changed.into(), 1);
        if changed { self.change(base, value) } else { Ok(()) }
    }

    fn change(&mut self, base: Part<'_>, value: Part<'_>) -> Result {
        let mut pairs = base.children().zip(value.children()).map(|((_, a), (_, b))| (a, b));
        match *value.node() {
            Node::Leaf(ref leaf) => self.leaf(leaf, base, value),
            Node::Struct(_) => pairs.try_for_each(|(base, value)| self.delta(base, value)),
            Node::Enum(ref variants) if base.header() == value.header() => {
                variants.write(value.codes[0] as usize, self.out)?;
                pairs.try_for_each(|(base, value)| self.change(base, value))
            }
            Node::Enum(_) | Node::String { .. } => value.write(self.out),
            Node::Array { .. } => self.changed_elements(&mut pairs),
            Node::Sequence { length, .. } => self.sequence(length, base, value),
            Node::Set { length, .. } | Node::Map { length, .. } => self.map(length, base, value),
            Node::Recursive(id) => self.change(Part { id, ..base }, Part { id, ..value }),
        }
    }

    fn leaf(&mut self, leaf: &Leaf, base: Part<'_>, value: Part<'_>) -> Result {
        let [base, codes] = [base, value].map(|part| leaf_codes(part.codes, leaf.arity()));
        match leaf.contains(base) {
            true => leaf.write_change(base, codes, self.out),
            false => leaf.write(codes, self.out),
        }
        Ok(())
    }

    fn changed_elements(&mut self, pairs: &mut dyn Iterator<Item = (Part, Part)>) -> Result {
        let mut changes = ChangeList::default();
        for (index, (base, value)) in pairs.enumerate().filter(|(_, (a, b))| a.codes != b.codes) {
            changes.write(index, self.out);
            self.change(base, value)?;
        }
        changes.write_end(self.out);
        Ok(())
    }

    fn sequence(&mut self, length: Length, base: Part<'_>, value: Part<'_>) -> Result {
        let old: Vec<_> = base.children().map(|(_, element)| element).collect();
        let new: Vec<_> = value.children().map(|(_, element)| element).collect();
        let same = |a: usize, b: usize| old[a].codes == new[b].codes;
        let Splice { head, inserted, .. } =
            Splice::write(length, [old.len(), new.len()], same, self.out)?;
        self.changed_elements(&mut old.into_iter().zip(new.iter().copied()).take(head))?;
        new[head..][..inserted as usize].iter().try_for_each(|element| element.write(self.out))
    }

    fn map(&mut self, length: Length, base: Part<'_>, map: Part<'_>) -> Result {
        let [old, new] = [base, map].map(|map| {
            // `collect` would bring in a sort of its own.
            let mut values = BTreeMap::new();
            values.extend(map.entries().map(|(key, value)| (key.codes, value)));
            values
        });
        let keys = base.entries().map(|(key, _)| key);
        let removed: Vec<_> = keys.filter(|key| !new.contains_key(key.codes)).collect();
        let whole = !self.schema.has_exact_keys(map.id)
            || length.check(base.codes[0] as u64).is_err()
            || removed.len() > new.len()
            || removed.iter().any(|key| key.write(&mut BitWriter::new(&mut [])).is_err());
        self.out.put(whole.into(), 1);
        if whole {
            return map.write(self.out);
        }
        removed.into_iter().try_for_each(|key| self.operation(REMOVE, key))?;
        for (key, value) in map.entries() {
            match (old.get(key.codes), value) {
                (None, value) => {
                    self.operation(INSERT, key)?;
                    value.map_or(Ok(()), |value| value.write(self.out))?;
                }
                (Some(&Some(base)), Some(value)) if base.codes != value.codes => {
                    self.operation(CHANGE, key)?;
                    self.change(base, value)?;
                }
                _ => {}
            }
        }
        self.out.put(END, OPERATION_BITS);
        Ok(())
    }

    fn operation(&mut self, operation: u64, key: Part<'_>) -> Result {
        self.out.put(operation, OPERATION_BITS);
        key.write(self.out)
    }
}
