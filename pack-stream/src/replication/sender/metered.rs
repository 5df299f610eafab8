//! Divides the bits of one entity's state among its fields.

use pack_core::__private::walk::Graph;
use pack_core::dynamic::NodeId;

use crate::replication::error::Result;
use crate::replication::past::Past;
use crate::replication::row::{CodeTuple, Row, RowLayout};
use crate::replication::wire::{
    Approach, BitStream, Position, Scheme, Sink, StepSite, busy_fields_first,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Account {
    Spawns,
    Updates,
    Resends,
}

/// The bits of one state, by the node of the field that they are for.
#[derive(Debug)]
pub(super) struct Shares {
    pub account: Account,
    /// The entity's variant, or the root. Its step and its id count there.
    pub entity: NodeId,
    pub bits: Vec<(NodeId, u64)>,
}

impl Shares {
    pub fn new(layout: &RowLayout, row: Row<'_>, account: Account) -> Self {
        let variant =
            layout.variant_of(row).and_then(|at| layout.graph[Graph::ROOT].child(at as u64));
        Self { account, entity: variant.unwrap_or(Graph::ROOT), bits: Vec::new() }
    }
}

/// A sink that notes which field each of its bits is for.
pub(super) struct Metered<'a, S> {
    sink: S,
    shares: &'a mut Shares,
    /// The field that the bits from `since` on are for.
    node: NodeId,
    since: u64,
}

impl<'a, S: Sink> Metered<'a, S> {
    pub fn new(sink: S, shares: &'a mut Shares) -> Self {
        Self { since: sink.bit_len(), node: Graph::ROOT, sink, shares }
    }

    pub fn into_inner(mut self) -> S {
        self.enter(Graph::ROOT);
        self.sink
    }
}

impl<S: Sink> BitStream for Metered<'_, S> {
    const READS: bool = false;

    fn bits(&mut self, value: u64, count: u32) -> u64 {
        self.sink.bits(value, count)
    }

    fn enter(&mut self, node: NodeId) {
        // A range coder's length can fall back by a byte.
        let now = self.sink.bit_len().max(self.since);
        if now > self.since {
            self.shares.bits.push((self.node, now - self.since));
        }
        (self.node, self.since) = (node, now);
    }
}

impl<S: Sink> Sink for Metered<'_, S> {
    type Mark = (S::Mark, usize, NodeId, u64);

    fn mark(&mut self) -> Self::Mark {
        (self.sink.mark(), self.shares.bits.len(), self.node, self.since)
    }

    fn rewind(&mut self, (mark, shares, node, since): Self::Mark) {
        self.sink.rewind(mark);
        self.shares.bits.truncate(shares);
        (self.node, self.since) = (node, since);
    }

    fn bit_len(&self) -> u64 {
        self.sink.bit_len()
    }

    fn finish(self) -> Result<usize> {
        self.into_inner().finish()
    }
}

impl<S: Scheme + Sink> Scheme for Metered<'_, S> {
    const MODELLED: bool = S::MODELLED;

    fn choice(&mut self, site: StepSite, at: &Position<'_>, value: bool) -> bool {
        self.sink.choice(site, at, value)
    }

    fn count(&mut self, site: StepSite, at: &Position<'_>, value: u64, order: u32) -> u64 {
        self.sink.count(site, at, value, order)
    }

    fn entity(&mut self, approach: Approach, mut fields: impl FnMut(&mut Self, bool) -> bool) {
        if S::MODELLED {
            self.sink.entity(approach, |_, _| true);
            fields(self, true);
        } else {
            busy_fields_first(self, approach, fields);
        }
    }

    fn changed(&mut self, site: usize, past: &Past<'_>, value: bool) -> bool {
        self.sink.changed(site, past, value)
    }

    fn value(&mut self, value: &CodeTuple, past: &Past<'_>, words: &mut [u64], busy: bool) {
        self.sink.value(value, past, words, busy);
    }
}
