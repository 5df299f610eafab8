//! A value as one flat list of codes, in wire order: each leaf's codes, each enum's variant, and
//! each length followed by its elements.

use pack_core::codec::{Codes, Leaf, Length, MAX_AXES};
use pack_core::dynamic::{Budget, Fault, Graph, Node, NodeId, Sink, Source, Variants};
use pack_core::{BitReader, BitWriter, Cause};

use super::flat::Flat;
use crate::FileSchema;

/// The size of a value.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub codes: usize,
    /// Its parts of every kind, those that take no bits too: the measure of the work and the memory
    /// that it asks of a reader.
    pub parts: u64,
}

impl Extent {
    fn plus(self, other: Self, times: u64) -> Self {
        let codes = other.codes.saturating_mul(times.try_into().unwrap_or(usize::MAX));
        Self {
            codes: self.codes.saturating_add(codes),
            parts: self.parts.saturating_add(other.parts.saturating_mul(times)),
        }
    }
}

const CONTAINER: Extent = Extent { codes: 0, parts: 1 };
const CODE: Extent = Extent { codes: 1, parts: 1 };

/// A schema, ready to find its way in lists of codes.
pub struct Shape {
    pub graph: Graph,
    /// For each node whose values all have the same extent.
    rigid: Vec<Option<Extent>>,
    pub flat: Option<Flat>,
}

impl Shape {
    pub fn of(schema: &FileSchema) -> Self {
        let graph = schema.graph().clone();
        let mut known = vec![None; graph.nodes().len()];
        let rigid = (0..known.len()).map(|node| rigid_extent(&graph, node, &mut known)).collect();
        Self { flat: Flat::of(&graph), graph, rigid }
    }

    /// Appends the codes of the value in `plain`.
    #[inline]
    pub fn split(
        &self,
        plain: &[u8],
        codes: &mut Vec<i64>,
        mut budget: Budget,
    ) -> Result<(), Fault> {
        self.graph.walk(Graph::ROOT, &mut BitReader::new(plain), &mut Appender(codes), &mut budget)
    }

    /// Checks the codes of a value whose extent is within limits, and makes `plain` its bytes.
    #[inline]
    pub fn join(&self, codes: &[i64], plain: &mut Vec<u8>) -> Result<(), Fault> {
        plain.clear();
        let (mut writer, mut budget) = (BitWriter::growing(plain), Budget::UNLIMITED);
        if self.flat.as_ref().is_none_or(|flat| flat.write(codes, &mut writer).is_none()) {
            // After a failed flat write, this only finds the field at fault.
            self.graph.walk(Graph::ROOT, &mut Taker(codes), &mut writer, &mut budget)?;
        }
        writer.finish().map(drop).map_err(|error| error.cause().into())
    }

    /// Measures the value of `node` that `codes` start with.
    #[inline]
    pub fn extent(&self, node: NodeId, codes: &[i64]) -> Extent {
        self.rigid[node].unwrap_or_else(|| self.varying_extent(node, codes))
    }

    /// Measures one element of a collection or an array: in a map, a key and its value.
    pub fn element_extent(&self, collection: NodeId, codes: &[i64]) -> Extent {
        self.children_extent(collection, Extent::default(), codes)
    }

    /// The key, or else the whole, of each element of the collection that `codes` start with.
    pub fn first_children<'a>(
        &self,
        collection: NodeId,
        child: NodeId,
        codes: &'a [i64],
    ) -> Vec<&'a [i64]> {
        let mut rest = &codes[1..];
        let next = |_| {
            let first = &rest[..self.extent(child, rest).codes];
            rest = &rest[self.element_extent(collection, rest).codes..];
            first
        };
        (0..codes[0]).map(next).collect()
    }

    fn varying_extent(&self, node: NodeId, codes: &[i64]) -> Extent {
        match self.graph[node] {
            Node::Enum(ref variants) => {
                self.children_extent(variants[codes[0] as usize].fields, CODE, codes)
            }
            Node::String { .. } => CODE.plus(CODE, codes[0] as u64),
            Node::Array { len, .. } => self.elements_extent(node, CONTAINER, len, codes),
            Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => {
                self.elements_extent(node, CODE, codes[0] as u64, codes)
            }
            Node::Leaf(_) | Node::Struct(_) | Node::Recursive(_) => {
                self.children_extent(node, CONTAINER, codes)
            }
        }
    }

    fn children_extent(&self, node: NodeId, mut extent: Extent, codes: &[i64]) -> Extent {
        for child in self.graph[node].children() {
            extent = extent.plus(self.extent(child, &codes[extent.codes..]), 1);
        }
        extent
    }

    fn elements_extent(&self, node: NodeId, mut extent: Extent, len: u64, codes: &[i64]) -> Extent {
        if self.graph[node].children().all(|child| self.rigid[child].is_some()) {
            return self.graph[node]
                .children()
                .flat_map(|child| self.rigid[child])
                .fold(extent, |sum, part| sum.plus(part, len));
        }
        for _ in 0..len {
            extent = self.children_extent(node, extent, codes);
        }
        extent
    }
}

fn rigid_extent(
    graph: &Graph,
    node: NodeId,
    known: &mut [Option<Option<Extent>>],
) -> Option<Extent> {
    if let Some(extent) = known[node] {
        return extent;
    }
    let extent = match graph[node] {
        Node::Leaf(ref leaf) => Some(Extent::default().plus(CODE, leaf.arity() as u64)),
        Node::Struct(ref fields) => fields.iter().try_fold(CONTAINER, |sum, field| {
            Some(sum.plus(rigid_extent(graph, field.node, known)?, 1))
        }),
        Node::Array { len, element } => {
            rigid_extent(graph, element, known).map(|element| CONTAINER.plus(element, len))
        }
        _ => None,
    };
    known[node] = Some(extent);
    extent
}

/// The first `arity` codes, with zeros after them and for any that are missing.
#[inline]
pub fn leaf_codes(codes: &[i64], arity: usize) -> Codes {
    std::array::from_fn::<_, MAX_AXES, _>(|i| {
        codes.get(i).filter(|_| i < arity).copied().unwrap_or(0)
    })
}

struct Appender<'a>(&'a mut Vec<i64>);

impl Sink for Appender<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        // A copy of constant length is much faster than one of two or three codes.
        let end = self.0.len() + leaf.arity();
        self.0.extend(codes);
        self.0.truncate(end);
        Ok(())
    }

    fn variant(&mut self, _: NodeId, _: &Variants, position: usize) -> Result<(), Cause> {
        self.0.push(position as i64);
        Ok(())
    }

    fn length(&mut self, _: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        self.0.push(len as i64);
        Ok(())
    }

    fn byte(&mut self, _: NodeId, byte: u8) -> Result<(), Cause> {
        self.0.push(byte.into());
        Ok(())
    }
}

struct Taker<'a>(&'a [i64]);

impl Taker<'_> {
    fn next(&mut self) -> Result<i64, Cause> {
        self.0.split_off_first().copied().ok_or(Cause::Truncated)
    }
}

impl Source for Taker<'_> {
    #[inline]
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        let codes = self.0.split_off(..leaf.arity()).ok_or(Cause::Truncated)?;
        Ok(leaf_codes(codes, MAX_AXES))
    }

    fn variant(&mut self, _: NodeId, _: &Variants) -> Result<usize, Cause> {
        self.next().map(|position| position as usize)
    }

    fn length(&mut self, _: NodeId, _: Length) -> Result<u64, Cause> {
        self.next().map(|len| len as u64)
    }

    fn byte(&mut self, _: NodeId) -> Result<u8, Cause> {
        self.next().map(|byte| byte as u8)
    }
}
