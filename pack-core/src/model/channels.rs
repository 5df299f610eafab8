//! Numbers the codes of a type, and keeps the latest of each while a message is walked.

use alloc::{boxed::Box, vec, vec::Vec};

use crate::codec::{Codes, Domain, Leaf, Length, Wire};
use crate::schema::Schema;
use crate::walk::{Budget, Graph, Node, NodeId, Sink, Source, Variants};
use crate::{BitReader, Cause, Result};

/// A list's channels. An array's length is never coded, and only a string has bytes.
const LENGTH: usize = 0;
const INDEX: usize = 1;
const BYTE: usize = 2;

/// Types with up to this many channels are coded with no allocation.
const STACK_CHANNELS: usize = 64;

/// One stream of codes: an axis of a leaf, an enum's variant, or a list's length, index or bytes.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub domain: Domain,
    /// Its declaration says that small magnitudes are the likely ones.
    pub varint: bool,
}

#[derive(Clone)]
pub(super) struct Channels {
    pub schema: &'static Schema,
    pub graph: Graph,
    pub all: Box<[Channel]>,
    /// Each node's first channel, and then the number of channels.
    first: Box<[usize]>,
}

impl Channels {
    pub fn of(schema: &'static Schema) -> Self {
        let graph = Graph::import(schema).0;
        let (mut all, mut first) = (Vec::new(), vec![0]);
        for node in graph.nodes() {
            push_channels(node, &mut all);
            first.push(all.len());
        }
        Self { schema, graph, all: all.into(), first: first.into() }
    }

    pub fn of_node(&self, node: NodeId) -> core::ops::Range<usize> {
        self.first[node]..self.first[node + 1]
    }

    /// Shows `see` each code of a value that this program has encoded, as [`tracking`] does.
    ///
    /// [`tracking`]: Self::tracking
    #[inline]
    pub fn each_code(&self, plain: &[u8], mut see: impl FnMut(usize, &[i64], i64)) -> Result<()> {
        let code = |channel, latest: &[i64], code| {
            see(channel, latest, code);
            Ok(code)
        };
        let (mut input, mut budget) = (BitReader::new(plain), Budget::UNLIMITED);
        self.tracking(code, |sink| self.graph.walk(Graph::ROOT, &mut input, sink, &mut budget))
            .map_err(|fault| fault.into_error(self.schema))
    }

    /// Runs `walk` with a source and sink that pass each code through `code`. That is given the
    /// channel, the latest code of every channel, and the code itself if it is known.
    #[inline]
    pub fn tracking<F, R>(&self, code: F, walk: impl FnOnce(&mut Tracker<'_, F>) -> R) -> R
    where
        F: FnMut(usize, &[i64], i64) -> Result<i64, Cause>,
    {
        let (mut stack, mut heap);
        let latest = if self.all.len() <= STACK_CHANNELS {
            stack = [0; STACK_CHANNELS];
            &mut stack[..]
        } else {
            heap = vec![0; self.all.len()];
            &mut heap[..]
        };
        walk(&mut Tracker { channels: self, latest, code })
    }
}

fn push_channels(node: &Node, all: &mut Vec<Channel>) {
    let up_to = |span| Channel { domain: Domain { min: 0, span }, varint: false };
    let length = |length: Length| Channel {
        varint: length.max.is_none(),
        ..up_to(length.max.unwrap_or(u64::MAX))
    };
    match node {
        Node::Leaf(leaf) => (0..leaf.arity()).for_each(|axis| {
            let (domain, wire) = (leaf.domain(axis), leaf.scalars().get(axis).map(|s| s.wire));
            if is_folded(leaf, axis) {
                all.extend([up_to(1), up_to(domain.max().max(!domain.min) as u64)]);
            } else {
                let varint = matches!(wire, Some(Wire::Varint | Wire::SignedVarint));
                all.push(Channel { domain, varint });
            }
        }),
        Node::Enum(variants) => all.push(up_to(variants.len().saturating_sub(1) as u64)),
        Node::Struct(_) | Node::Recursive(_) => {}
        Node::String { length: prefix } => all.extend([length(*prefix), up_to(0), up_to(255)]),
        list => all.extend([list.length().map_or(up_to(0), length), up_to(0)]),
    }
}

/// Whether a code goes as a sign and a magnitude. What is simple on a sphere, such as its equator,
/// is then simple in the codes too.
#[inline]
fn is_folded(leaf: &Leaf, axis: usize) -> bool {
    leaf.has_face() && leaf.domain(axis).min < 0
}

pub(super) struct Tracker<'a, F> {
    channels: &'a Channels,
    latest: &'a mut [i64],
    code: F,
}

impl<F: FnMut(usize, &[i64], i64) -> Result<i64, Cause>> Tracker<'_, F> {
    #[inline]
    fn code(&mut self, node: NodeId, offset: usize, code: i64) -> Result<i64, Cause> {
        let channel = self.channels.first[node] + offset;
        self.latest[channel] = (self.code)(channel, self.latest, code)?;
        Ok(self.latest[channel])
    }

    #[inline]
    fn code_leaf(&mut self, node: NodeId, leaf: &Leaf, mut codes: Codes) -> Result<Codes, Cause> {
        let mut offset = 0;
        for (axis, code) in codes.iter_mut().enumerate().take(leaf.arity()) {
            let mut flip = 0;
            if is_folded(leaf, axis) {
                flip = -self.code(node, offset, (*code < 0).into())?;
                offset += 1;
            }
            *code = self.code(node, offset, *code ^ flip)? ^ flip;
            offset += 1;
        }
        Ok(codes)
    }

    fn code_length(&mut self, node: NodeId, len: u64) -> Result<u64, Cause> {
        self.latest[self.channels.of_node(node)][INDEX..].fill(0);
        Ok(self.code(node, LENGTH, len as i64)? as u64)
    }

    fn code_byte(&mut self, node: NodeId, byte: u8) -> Result<u8, Cause> {
        let byte = self.code(node, BYTE, byte.into())?;
        self.latest[self.channels.first[node] + INDEX] += 1;
        Ok(byte as u8)
    }

    #[inline]
    fn note_index(&mut self, parent: NodeId, step: u64) {
        if !matches!(self.channels.graph[parent], Node::Struct(_) | Node::Enum(_)) {
            self.latest[self.channels.first[parent] + INDEX] = step as i64;
        }
    }
}

impl<F: FnMut(usize, &[i64], i64) -> Result<i64, Cause>> Source for Tracker<'_, F> {
    #[inline]
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        self.code_leaf(node, leaf, Codes::default())
    }

    fn variant(&mut self, node: NodeId, _: &Variants) -> Result<usize, Cause> {
        Ok(self.code(node, 0, 0)? as usize)
    }

    fn length(&mut self, node: NodeId, _: Length) -> Result<u64, Cause> {
        self.code_length(node, 0)
    }

    fn byte(&mut self, node: NodeId) -> Result<u8, Cause> {
        self.code_byte(node, 0)
    }

    #[inline]
    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.note_index(parent, step);
        Ok(())
    }
}

impl<F: FnMut(usize, &[i64], i64) -> Result<i64, Cause>> Sink for Tracker<'_, F> {
    #[inline]
    fn leaf(&mut self, node: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        self.code_leaf(node, leaf, codes).map(drop)
    }

    fn variant(&mut self, node: NodeId, _: &Variants, position: usize) -> Result<(), Cause> {
        self.code(node, 0, position as i64).map(drop)
    }

    fn length(&mut self, node: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        self.code_length(node, len).map(drop)
    }

    fn byte(&mut self, node: NodeId, byte: u8) -> Result<(), Cause> {
        self.code_byte(node, byte).map(drop)
    }

    #[inline]
    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.note_index(parent, step);
        Ok(())
    }
}
