//! The walk through a value, and through all its parts but lists.

use std::mem;

use pack_core::__private::entropy::Coder;
use pack_core::__private::walk::leaf_codes;
use pack_core::Cause;
use pack_core::dynamic::{Leaf, Node, NodeId, Variants};

use super::super::leaf::{CodeHistory, Symbols, Vector, symbol_domain};
use super::super::ledger::Account;
use super::Walk;

// `past` says that the old codes at `self.at` are a value of the same node.
impl<'b, C: Coder> Walk<'_, 'b, C> {
    #[inline]
    pub(super) fn node(&mut self, node: NodeId, past: bool) -> Result<(), Cause> {
        self.job.room = self.job.room.checked_sub(1).ok_or(Cause::AllocationLimit)?;
        match &self.job.shape.graph[node] {
            Node::Leaf(leaf) => self.leaf(node, leaf, past),
            other => self.composite(node, other, past),
        }
    }

    fn composite(&mut self, id: NodeId, node: &Node, past: bool) -> Result<(), Cause> {
        let recursive = matches!(node, Node::Recursive(_));
        self.job.budget.enter(recursive)?;
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        match *node {
            Node::Enum(ref variants) => self.variant(id, variants, past),
            Node::String { .. } => self.text(id, past),
            Node::Array { len, element } => self.array(id, len, element, past),
            Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => {
                self.collection(id, past)
            }
            Node::Leaf(_) | Node::Struct(_) | Node::Recursive(_) => self.children(id, past),
        }?;
        self.job.budget.leave(recursive);
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn children(&mut self, node: NodeId, past: bool) -> Result<(), Cause> {
        for child in self.job.shape.graph[node].children() {
            self.node(child, past)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn leaf(&mut self, node: NodeId, leaf: &Leaf, past: bool) -> Result<(), Cause> {
        let arity = leaf.arity();
        let new = leaf_codes(self.input(), arity);
        if let Some(domain) = symbol_domain(leaf) {
            return self.symbol(node, domain.span + 1, domain.min, past).map(drop);
        }
        let start = self.model.scratch.codes.len();
        if past {
            self.keep(arity);
        }
        let (site, out, residuals) = self.model.site(node);
        let vector = site.vector.get_or_insert_with(|| Box::new(Vector::new(leaf)));
        if past {
            let state = (&mut out.codes[start..], &mut out.histories[start..]);
            vector.code_change(self.coder, leaf, state, &new, (&mut self.context, residuals));
        } else {
            out.codes.extend(&vector.code_new(self.coder, new)[..arity]);
            out.histories.resize_with(start + arity, CodeHistory::default);
        }
        self.bill(node);
        Ok(())
    }

    /// Codes one of the `count` codes from `first` on, and returns it.
    fn symbol(&mut self, node: NodeId, count: u64, first: i64, past: bool) -> Result<i64, Cause> {
        let new = self.next_input().wrapping_sub(first);
        let (old, mut history) = self.take_old(past);
        let symbols =
            self.model.site(node).0.symbols.get_or_insert_with(|| Box::new(Symbols::new(count)));
        let symbol = match old {
            Some(old) => {
                symbols.code_change(self.coder, &mut history, old.wrapping_sub(first), new)
            }
            None => symbols.code_new(self.coder, new),
        };
        let code = first.wrapping_add(symbol?);
        self.push(node, code, history);
        Ok(code)
    }

    fn variant(&mut self, node: NodeId, variants: &Variants, past: bool) -> Result<(), Cause> {
        let old = past.then(|| self.old.codes[self.at]);
        let position = self.symbol(node, variants.len() as u64, 0, past)?;
        if past && old != Some(position) {
            self.at += self.old_len(node, self.at - 1) - 1;
        }
        self.children(variants[position as usize].fields, old == Some(position))
    }

    fn text(&mut self, node: NodeId, past: bool) -> Result<(), Cause> {
        let bytes =
            |codes: &'b [i64]| codes.split_first().map(|(&len, rest)| &rest[..len as usize]);
        let new = bytes(self.input()).unwrap_or_default();
        let (old_len, mut history) = self.take_old(past);
        let old = old_len.map(|len| &self.old.codes[self.at..][..len as usize]);
        self.at += old.map_or(0, <[i64]>::len);
        let (site, out, _) = self.model.site(node);
        let (text, start) = (site.text.get_or_insert_default(), out.codes.len());
        match old {
            Some(old) if !text.changed.code(self.coder, &mut history, old != new) => {
                out.codes.push(old.len() as i64);
                out.codes.extend(old);
            }
            _ => text.code(self.coder, old, new, self.job.room, &mut out.codes)?,
        }
        self.job.room = self.job.room.saturating_sub(out.codes[start] as u64);
        out.histories.push(history);
        out.histories.resize_with(out.codes.len(), CodeHistory::default);
        self.bill(node);
        Ok(())
    }

    /// The codes still to be written.
    #[inline]
    pub(super) fn input(&self) -> &'b [i64] {
        if C::DECODES { &[] } else { &self.job.input[self.model.scratch.codes.len()..] }
    }

    pub(super) fn next_input(&self) -> i64 {
        self.input().first().copied().unwrap_or(0)
    }

    /// Whether the next old value, of `codes` codes, differs from the next new one.
    pub(super) fn differs(&self, codes: usize) -> bool {
        !C::DECODES && !self.input().starts_with(&self.old.codes[self.at..][..codes])
    }

    pub(super) fn old_len(&self, node: NodeId, at: usize) -> usize {
        self.job.shape.graph.extent(node, &self.old.codes[at..]).codes
    }

    pub(super) fn take_old(&mut self, past: bool) -> (Option<i64>, CodeHistory) {
        if !past {
            return (None, CodeHistory::default());
        }
        self.at += 1;
        (Some(self.old.codes[self.at - 1]), mem::take(&mut self.old.histories[self.at - 1]))
    }

    /// Carries the next old codes over as they are.
    #[inline]
    pub(super) fn keep(&mut self, codes: usize) {
        let (kept, out) = (self.at..self.at + codes, &mut self.model.scratch);
        out.codes.extend(&self.old.codes[kept.clone()]);
        out.histories.extend(self.old.histories[kept].iter_mut().map(mem::take));
        self.at += codes;
    }

    pub(super) fn push(&mut self, node: NodeId, code: i64, history: CodeHistory) {
        self.model.scratch.codes.push(code);
        self.model.scratch.histories.push(history);
        self.bill(node);
    }

    #[inline]
    pub(super) fn bill(&mut self, node: NodeId) {
        if let Some(ledger) = &mut self.job.ledger {
            ledger.bill(Account::Node(node), self.coder);
        }
    }
}
