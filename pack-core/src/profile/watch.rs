//! The observers that fill the tallies.

use alloc::vec::Vec;

use super::tree::{ROOT, Tally, Tree};
use crate::codec::{Leaf, Raw};
use crate::coder::Observer;
use crate::schema::{Schema, Shape};

/// Finds out whether a value can be encoded, before any of it is counted.
pub struct Rehearsal;

impl Observer for Rehearsal {
    fn enter(&mut self, _: &'static Schema, _: usize) {}

    fn leave(&mut self) {}
}

/// A place in the tree, with the way back to the root.
struct Cursor<'a> {
    tree: &'a mut Tree,
    node: usize,
    outer: Vec<usize>,
}

impl<'a> Cursor<'a> {
    fn new(tree: &'a mut Tree) -> Self {
        Self { tree, node: ROOT, outer: Vec::new() }
    }

    fn enter(&mut self, step: usize) {
        self.outer.push(self.node);
        self.node = self.tree.child(self.node, step);
    }

    fn leave(&mut self) {
        self.node = self.outer.pop().unwrap_or(ROOT);
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.tree.nodes[self.node].tally
    }
}

/// Notes what a whole value holds.
pub struct Values<'a> {
    cursor: Cursor<'a>,
    is_delta: bool,
    /// How many children or bytes each open place has had, the root first.
    sizes: Vec<u64>,
}

impl<'a> Values<'a> {
    pub fn new(tree: &'a mut Tree, is_delta: bool) -> Self {
        let mut values = Self { cursor: Cursor::new(tree), is_delta, sizes: Vec::new() };
        values.open();
        values
    }

    fn open(&mut self) {
        self.sizes.push(0);
        let tally = self.cursor.tally();
        tally.occurrences += 1;
        tally.occurrences_in_deltas += u64::from(self.is_delta);
    }

    fn set_size(&mut self, size: usize) {
        if let Some(last) = self.sizes.last_mut() {
            *last = size as u64;
        }
    }

    fn close(&mut self) {
        let size = self.sizes.pop().unwrap_or(0);
        let length = match self.cursor.tree.nodes[self.cursor.node].schema.shape {
            Shape::Sequence { .. } | Shape::Set { .. } | Shape::String { .. } => size,
            Shape::Map { .. } => size / 2,
            _ => return,
        };
        let (shortest, longest) = self.cursor.tally().lengths.get_or_insert((length, length));
        (*shortest, *longest) = (length.min(*shortest), length.max(*longest));
    }
}

impl Drop for Values<'_> {
    /// No one leaves the root.
    fn drop(&mut self) {
        self.close();
    }
}

impl Observer for Values<'_> {
    fn enter(&mut self, _: &'static Schema, step: usize) {
        self.set_size(step + 1);
        self.cursor.enter(step);
        self.open();
    }

    fn leave(&mut self) {
        self.close();
        self.cursor.leave();
    }

    fn leaf(&mut self, leaf: &'static Leaf, raw: Raw) {
        self.cursor.tally().samples.get_or_insert_default().add_value(leaf, raw);
    }

    fn text(&mut self, len: usize) {
        self.set_size(len);
    }
}

/// Notes what is written.
pub struct Costs<'a> {
    cursor: Cursor<'a>,
    is_delta: bool,
    baseline: Option<Raw>,
    /// Nothing has happened since the current place was entered.
    is_untouched: bool,
}

impl<'a> Costs<'a> {
    pub fn new(tree: &'a mut Tree, is_delta: bool) -> Self {
        let mut cursor = Cursor::new(tree);
        cursor.tally().changes += u64::from(is_delta);
        Self { cursor, is_delta, baseline: None, is_untouched: false }
    }
}

impl Observer for Costs<'_> {
    /// What a delta enters has changed or is new, unless it then compares equal.
    fn enter(&mut self, _: &'static Schema, step: usize) {
        self.cursor.enter(step);
        self.cursor.tally().changes += u64::from(self.is_delta);
        self.is_untouched = true;
    }

    /// A map enters the value of an entry that it removes, and writes nothing there.
    fn leave(&mut self) {
        let is_removal = core::mem::take(&mut self.is_untouched) && self.is_delta;
        self.cursor.tally().changes -= u64::from(is_removal);
        self.cursor.leave();
    }

    fn bits(&mut self, count: u32) {
        self.cursor.tally().bits += u64::from(count);
        self.is_untouched = false;
    }

    fn leaf(&mut self, leaf: &'static Leaf, raw: Raw) {
        let samples = self.cursor.tally().samples.get_or_insert_default();
        samples.add_write(leaf, self.baseline.take(), raw);
    }

    fn baseline(&mut self, raw: Raw) {
        self.baseline = Some(raw);
    }

    fn compared(&mut self, changed: bool) {
        self.cursor.tally().changes -= u64::from(!changed);
    }
}
