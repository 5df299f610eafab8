//! The codes that a channel took, each with the earlier codes that might predict it.

use alloc::{vec, vec::Vec};

use crate::model::channels::Channels;
use crate::walk::{Graph, Node, NodeId};

/// A channel keeps a uniform sample of this many of its codes.
const MAX_ROWS: usize = 1 << 15;
/// How many of the channels before one are tried as its contexts, beside its own previous code.
const MAX_CONTEXTS: usize = 15;

#[derive(Clone, Default)]
pub(super) struct Samples {
    pub contexts: Vec<usize>,
    /// Rows of a code for each context, and then the channel's own.
    cells: Vec<i64>,
    seen: u64,
}

impl Samples {
    pub fn for_each(channels: &Channels) -> Vec<Self> {
        let mut all = vec![Self::default(); channels.all.len()];
        let mut visited = vec![false; channels.graph.nodes().len()];
        find_contexts(channels, Graph::ROOT, &mut Vec::new(), &mut visited, &mut all);
        all
    }

    pub fn push(&mut self, latest: &[i64], code: i64) {
        let width = self.contexts.len() + 1;
        let row = self.contexts.iter().map(|&channel| latest[channel]).chain([code]);
        self.seen += 1;
        if self.seen <= MAX_ROWS as u64 {
            return self.cells.extend(row);
        }
        // Reservoir sampling, with a hash of the count for its dice.
        let mixed = self.seen.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16;
        if let place @ ..MAX_ROWS = usize::try_from(place % self.seen).unwrap_or(usize::MAX) {
            self.cells[place * width..].iter_mut().zip(row).for_each(|(cell, code)| *cell = code);
        }
    }

    pub fn rows(&self) -> Vec<&[i64]> {
        self.cells.chunks(self.contexts.len() + 1).collect()
    }
}

/// `before` holds the channels that a walk may have passed on its way to `id`.
fn find_contexts(
    channels: &Channels,
    id: NodeId,
    before: &mut Vec<usize>,
    visited: &mut [bool],
    all: &mut [Samples],
) {
    if core::mem::replace(&mut visited[id], true) {
        return;
    }
    for channel in channels.of_node(id) {
        before.push(channel);
        all[channel].contexts = before.iter().rev().take(MAX_CONTEXTS + 1).copied().collect();
    }
    let (node, own) = (&channels.graph[id], before.len());
    for child in node.children() {
        find_contexts(channels, child, before, visited, all);
        // One variant's fields say nothing of another's, and would crowd out the tag.
        if matches!(node, Node::Enum(variants) if !variants.is_optional()) {
            before.truncate(own);
        }
    }
}
