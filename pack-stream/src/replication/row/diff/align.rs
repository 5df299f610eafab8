//! Finds where two versions of a collection agree again after a difference.

use foldhash::HashMap;
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Node, NodeId};

use super::span::Span;

/// Beyond so many elements, only a sample is looked at, which still finds any long match.
const DENSE: usize = 1024;
const STRIDE: usize = 16;

/// Some neighbouring elements of a collection.
#[derive(Clone, Copy)]
pub(super) struct Elements<'a> {
    pub bits: Span<'a>,
    pub len: usize,
    bounds: Bounds<'a>,
}

#[derive(Clone, Copy)]
enum Bounds<'a> {
    /// Each takes so many bits, which is not zero.
    Even(u64),
    /// Where each starts, and where the last ends.
    Listed(&'a [u64]),
}

impl<'a> Elements<'a> {
    /// The `len` elements of `node` that make up `bits`. `starts` is their storage.
    pub fn new(
        graph: &Graph,
        node: NodeId,
        bits: Span<'a>,
        len: u64,
        starts: &'a mut Vec<u64>,
    ) -> Self {
        if let Some(each) = graph.element_bits(node) {
            let len = if each == 0 { 0 } else { len as usize };
            return Self { bits, len, bounds: Bounds::Even(each.max(1)) };
        }
        let mut rest = bits;
        starts.push(rest.start);
        for _ in 0..len {
            graph[node].children().for_each(|part| _ = rest.take_value(graph, part));
            starts.push(rest.start);
        }
        Self { bits, len: len as usize, bounds: Bounds::Listed(starts) }
    }

    fn start(&self, index: usize) -> u64 {
        match self.bounds {
            Bounds::Even(each) => self.bits.start + index as u64 * each,
            Bounds::Listed(starts) => starts[index],
        }
    }

    pub fn get(&self, index: usize) -> Span<'a> {
        self.bits.at(self.start(index)..self.start(index + 1))
    }

    /// Cuts off the first `count`.
    pub fn take(&mut self, count: usize) -> Self {
        let middle = self.start(count);
        let front = Self { bits: self.bits.at(self.bits.start..middle), len: count, ..*self };
        (self.bits.start, self.len) = (middle, self.len - count);
        if let Bounds::Listed(starts) = &mut self.bounds {
            *starts = &starts[count..];
        }
        front
    }

    /// Cuts off the elements that both start with.
    pub fn skip_common_prefix(&mut self, other: &mut Self) {
        let same = self.bits.common_prefix(other.bits);
        let count = match self.bounds {
            Bounds::Even(each) => (same / each) as usize,
            Bounds::Listed(starts) => {
                starts[1..=self.len].partition_point(|end| end - starts[0] <= same)
            }
        };
        self.take(count);
        other.take(count);
    }

    /// Cuts off the elements that both end with.
    pub fn drop_common_suffix(&mut self, other: &mut Self) {
        let most = self.len.min(other.len);
        let count = match self.bounds {
            Bounds::Even(each) => (self.bits.common_suffix(other.bits) / each) as usize,
            Bounds::Listed(_) => (1..=most)
                .take_while(|back| self.get(self.len - back) == other.get(other.len - back))
                .count(),
        };
        (*self, *other) = (self.take(self.len - count), other.take(other.len - count));
    }
}

/// What makes two elements the same one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    Key(NodeId),
    /// Their bits, and those of the elements after them up to at least this many.
    Bits(u64),
}

impl Likeness {
    /// A long match is no accident, even among few distinct values.
    pub const LONG: Self = Self::Bits(256);
    /// A shorter match saves less than an edit costs.
    pub const SHORT: Self = Self::Bits(32);

    pub fn of(collection: &Node) -> Self {
        match *collection {
            Node::Set { key, .. } | Node::Map { key, .. } => Self::Key(key),
            _ => Self::LONG,
        }
    }

    pub fn mark<'a>(self, graph: &Graph, elements: &Elements<'a>, index: usize) -> Span<'a> {
        let mut element = elements.get(index);
        match self {
            Self::Key(key) => element.take_value(graph, key),
            Self::Bits(least) => {
                let end = element.end.max(element.start + least).min(elements.bits.end);
                element.at(element.start..end)
            }
        }
    }

    /// How many elements of each come before the nearest that are alike, which is not the first
    /// pair. With none alike, that is all of them.
    pub fn next_match(self, graph: &Graph, sides: [&Elements<'_>; 2]) -> [usize; 2] {
        let mut seen = HashMap::default();
        let is_sampled = |&index: &usize| {
            index < DENSE || index.is_multiple_of(STRIDE) || index % (STRIDE * STRIDE) < STRIDE
        };
        for index in (0..sides[0].len.max(sides[1].len)).filter(is_sampled) {
            let [old, new] =
                sides.map(|side| (index < side.len).then(|| self.mark(graph, side, index).hash()));
            if index > 0 && old == new {
                return [index; 2];
            }
            if let Some(&before) = old.and_then(|hash| seen.get(&(hash, true))) {
                return [index, before];
            }
            if let Some(&before) = new.and_then(|hash| seen.get(&(hash, false))) {
                return [before, index];
            }
            for key in [old.zip(Some(false)), new.zip(Some(true))].into_iter().flatten() {
                seen.entry(key).or_insert(index);
            }
        }
        sides.map(|side| side.len)
    }
}
