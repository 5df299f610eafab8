//! Finds the edits between two versions of a blob, by its type: maps and sets by key, and lists and
//! strings by the runs of elements that they share, however far those have shifted.
//!
//! Only a sender does this. To a receiver, an edit is just some bits in place of others.

mod align;
mod span;

use pack_core::__private::bits::BitString;
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Node, NodeId};

use self::align::{Elements, Likeness};
use self::span::Span;
use super::blob::{Blob, Edit, Script, bits_of};

/// Edits this close are cheaper as one.
const NEAR_BITS: u64 = 12;
/// Short matches are not sought among more elements than this.
const MOST_FOR_SHORT_MATCHES: usize = 4096;
/// Each level compares its bits again, so what is nested deeper is one edit.
const DEEPEST: u32 = 32;

/// The edits between two unequal values of `node`.
pub(super) fn script(graph: &Graph, node: NodeId, base: &Blob, blob: &Blob) -> Script {
    let find = || edits(graph, node, bits_of(base), bits_of(blob)).into();
    match (base, blob) {
        (Some(base), Some(blob)) => blob.script(base, find),
        _ => unreachable!("a field's blob is there in every state of its variant"),
    }
}

fn edits(graph: &Graph, node: NodeId, old: &BitString, new: &BitString) -> Vec<Edit> {
    let mut differ = Differ { graph, edits: Vec::new(), depth: 0 };
    differ.value(node, Span::whole(old), Span::whole(new));
    differ.edits
}

struct Differ<'a> {
    graph: &'a Graph,
    edits: Vec<Edit>,
    depth: u32,
}

impl Differ<'_> {
    fn value(&mut self, node: NodeId, mut old: Span<'_>, mut new: Span<'_>) {
        if old == new {
            return;
        }
        self.depth += 1;
        match &self.graph[node] {
            _ if self.depth > DEEPEST => self.replace(old, new),
            Node::Leaf(_) => self.replace(old, new),
            Node::Struct(_) | Node::Recursive(_) => self.parts(node, old, new),
            Node::Enum(variants) => {
                let (mut old_fields, mut new_fields) = (old, new);
                let [was, is] = [&mut old_fields, &mut new_fields]
                    .map(|span| span.take(|reader| variants.read(reader)).1);
                match is {
                    Ok(position) if was == is => {
                        self.value(variants[position].fields, old_fields, new_fields);
                    }
                    _ => self.replace(old, new),
                }
            }
            collection => {
                let (old_prefix, old_len) = old.take(|reader| collection.read_len(reader));
                let (new_prefix, new_len) = new.take(|reader| collection.read_len(reader));
                self.replace(old_prefix, new_prefix);
                let mut starts = [Vec::new(), Vec::new()];
                let [old_starts, new_starts] = &mut starts;
                let old = Elements::new(self.graph, node, old, old_len.unwrap_or(0), old_starts);
                let new = Elements::new(self.graph, node, new, new_len.unwrap_or(0), new_starts);
                self.elements(node, Likeness::of(collection), old, new);
            }
        }
        self.depth -= 1;
    }

    /// The fields of a struct, or what one element of a collection consists of.
    fn parts(&mut self, node: NodeId, mut old: Span<'_>, mut new: Span<'_>) {
        let graph = self.graph;
        for part in graph[node].children() {
            self.value(part, old.take_value(graph, part), new.take_value(graph, part));
        }
        // A string's byte has no node.
        self.replace(old, new);
    }

    fn elements<'a>(
        &mut self,
        node: NodeId,
        likeness: Likeness,
        mut old: Elements<'a>,
        mut new: Elements<'a>,
    ) {
        old.skip_common_prefix(&mut new);
        old.drop_common_suffix(&mut new);
        while old.len > 0 && new.len > 0 {
            if likeness.mark(self.graph, &old, 0) == likeness.mark(self.graph, &new, 0) {
                self.parts(node, old.take(1).bits, new.take(1).bits);
            } else {
                let [removed, added] = likeness.next_match(self.graph, [&old, &new]);
                self.unmatched(node, likeness, old.take(removed), new.take(added));
            }
            old.skip_common_prefix(&mut new);
        }
        self.replace(old.bits, new.bits);
    }

    fn unmatched<'a>(
        &mut self,
        node: NodeId,
        likeness: Likeness,
        mut old: Elements<'a>,
        mut new: Elements<'a>,
    ) {
        old.drop_common_suffix(&mut new);
        match likeness {
            Likeness::Key(_) => {}
            _ if likeness == Likeness::LONG && old.len.max(new.len) <= MOST_FOR_SHORT_MATCHES => {
                return self.elements(node, Likeness::SHORT, old, new);
            }
            // They are likely the same elements, changed.
            Likeness::Bits(_) => {
                while old.len > 0 && new.len > 0 {
                    self.parts(node, old.take(1).bits, new.take(1).bits);
                    old.skip_common_prefix(&mut new);
                }
            }
        }
        self.replace(old.bits, new.bits);
    }

    fn replace(&mut self, mut old: Span<'_>, mut new: Span<'_>) {
        let prefix = old.common_prefix(new);
        (old.start, new.start) = (old.start + prefix, new.start + prefix);
        let suffix = old.common_suffix(new);
        (old.end, new.end) = (old.end - suffix, new.end - suffix);
        match self.edits.last_mut() {
            _ if old.len() == 0 && new.len() == 0 => {}
            Some(last) if old.start - last.old.end <= NEAR_BITS => {
                (last.old.end, last.new.end) = (old.end, new.end);
            }
            _ => self.edits.push(Edit { old: old.start..old.end, new: new.start..new.end }),
        }
    }
}
