//! The walk through arrays and collections.

use pack_core::__private::entropy::Coder;
use pack_core::Cause;
use pack_core::dynamic::{Node, NodeId};

use super::super::leaf::{CodeHistory, List};
use super::{Walk, align};

/// Progress through a changed collection.
struct Edit {
    node: NodeId,
    old_len: u64,
    /// The old elements that were used or dropped.
    passed: u64,
    /// Whether the latest element came from an old one, and whether the latest such differed from
    /// it.
    inherited: bool,
    differed: bool,
}

impl<C: Coder> Walk<'_, '_, C> {
    pub(super) fn array(
        &mut self,
        node: NodeId,
        len: u64,
        element: NodeId,
        past: bool,
    ) -> Result<(), Cause> {
        if past {
            let codes = self.old_len(node, self.at);
            let changed = self.differs(codes);
            let (coder, list) = self.list(node);
            let changed = coder.adaptive(&mut list.array_changed, changed);
            self.bill(node);
            if !changed {
                self.keep(codes);
                return Ok(());
            }
        }
        (0..len).try_for_each(|_| self.node(element, past))
    }

    pub(super) fn collection(&mut self, node: NodeId, past: bool) -> Result<(), Cause> {
        if past {
            return self.changed_collection(node);
        }
        let len = self.next_input() as u64;
        let (coder, list) = self.list(node);
        let len = list.new_len.unsigned(coder, len);
        self.push(node, len as i64, CodeHistory::default());
        (0..len).try_for_each(|_| self.children(node, false))
    }

    fn changed_collection(&mut self, node: NodeId) -> Result<(), Cause> {
        let end = self.at + self.old_len(node, self.at);
        let (changed, len) = (self.differs(end - self.at), self.next_input() as u64);
        let sources = if changed && !C::DECODES { self.align(node) } else { Vec::new() };
        let (old_len, mut history) = self.take_old(true);
        let old_len = old_len.unwrap_or_default() as u64;
        let (coder, list) = self.list(node);
        let changed = list.changed.code(coder, &mut history, changed);
        let len = if changed { list.len_change.near(coder, old_len, len) } else { old_len };
        self.push(node, len as i64, history);
        if !changed {
            self.keep(end - self.at);
            return Ok(());
        }
        let mut edit = Edit { node, old_len, passed: 0, inherited: true, differed: false };
        for i in 0..len {
            let source = sources.get(i as usize).copied().flatten();
            if self.code_edit(&mut edit, source)? {
                self.children(node, edit.inherited)?;
            }
        }
        self.at = end;
        Ok(())
    }

    /// Codes where an element comes from. Returns whether the element itself must follow.
    fn code_edit(&mut self, edit: &mut Edit, source: Option<usize>) -> Result<bool, Cause> {
        let (node, left) = (edit.node, edit.old_len - edit.passed);
        let (coder, list) = self.list(node);
        let inherits = &mut list.inherits[usize::from(edit.inherited)];
        edit.inherited = left > 0 && coder.adaptive(inherits, source.is_some());
        if !edit.inherited {
            self.bill(node);
            return Ok(true);
        }
        let dropped = &mut list.dropped[usize::from(edit.passed > 0)];
        let dropped = dropped.unsigned(coder, source.map_or(0, |i| i as u64 - edit.passed));
        if dropped >= left {
            return Err(Cause::InvalidCode);
        }
        for _ in 0..dropped {
            self.at += self.old_element_len(node);
        }
        edit.passed += dropped + 1;
        let codes = self.old_element_len(node);
        let differs = self.differs(codes);
        let (coder, list) = self.list(node);
        edit.differed = coder.adaptive(&mut list.differs[usize::from(edit.differed)], differs);
        self.bill(node);
        if !edit.differed {
            self.keep(codes);
        }
        Ok(edit.differed)
    }

    fn align(&self, node: NodeId) -> Vec<Option<usize>> {
        let (shape, old, new) = (self.job.shape, &self.old.codes[self.at..], self.input());
        match shape.graph[node] {
            Node::Map { key, .. } | Node::Set { key, .. } => align::by_key(
                &shape.first_children(node, key, old),
                &shape.first_children(node, key, new),
            ),
            Node::Sequence { element, .. } => align::by_position(
                &shape.first_children(node, element, old),
                &shape.first_children(node, element, new),
            ),
            _ => Vec::new(),
        }
    }

    fn list(&mut self, node: NodeId) -> (&mut C, &mut List) {
        (self.coder, self.model.site(node).0.list.get_or_insert_default())
    }

    fn old_element_len(&self, collection: NodeId) -> usize {
        self.job.shape.graph.element_extent(collection, &self.old.codes[self.at..]).codes
    }
}
