//! Finds the nearest entry through a quadtree or octree on each face of a cube around the sphere.
//!
//! A leaf lists every point that can be nearest anywhere in its box, so a search never backtracks.

use alloc::vec::Vec;
use core::array::from_fn;
use core::hint::select_unpredictable;

use super::symmetry::Symmetry;
use crate::codec::geometry::math::{dot, normalize, round_to_int, squared_distance};

/// The most levels below a face.
const DEPTH: u32 = 24;
/// Where many points are equally near, no split helps. This many words for each point bounds the
/// tree's size for any entries, and leaves an even spread's lists short.
const WORDS_PER_POINT: usize = 56;
/// A point is dropped from a box only if it loses by more than rounding could explain.
const MARGIN: f64 = 1e-12;

/// A leaf's range of `listed`, or with a `len` of 0 the first of a branch's children.
#[derive(Clone, Copy, Default)]
struct Node {
    start: u32,
    len: u32,
}

#[derive(Clone)]
pub struct Tree<const D: usize> {
    symmetry: Symmetry,
    points: Vec<[f64; D]>,
    /// The faces come first.
    nodes: Vec<Node>,
    listed: Vec<u32>,
}

/// A box on a face of the cube.
#[derive(Clone, Copy)]
struct Region<const D: usize> {
    axis: usize,
    centre: [f64; D],
    half: f64,
    level: u32,
}

impl<const D: usize> Tree<D> {
    /// A list this short is scanned faster than it could be split.
    const SHORT_LIST: usize = if D == 3 { 6 } else { 16 };
    const CHILDREN: usize = 1 << (D - 1);

    pub fn new(points: &[[f64; D]], symmetry: Symmetry) -> Self {
        let points: Vec<_> = symmetry.searched(points).collect();
        let all: Vec<u32> = (0..points.len() as u32).collect();
        let faces = if symmetry == Symmetry::None { 2 * D } else { D };
        let nodes = alloc::vec![Node::default(); faces];
        let mut tree = Self { symmetry, points, nodes, listed: Vec::new() };
        let (middle, half) = tree.face_extent();
        let regions = (0..faces).map(|face| {
            let (axis, side) = (face % D, if face < D { 1.0 } else { -1.0 });
            Region {
                axis,
                centre: from_fn(|i| if i == axis { side } else { middle }),
                half,
                level: 0,
            }
        });
        let parts = regions.map(|region| (region, tree.contenders(region, &all))).collect();
        tree.grow(0, parts, WORDS_PER_POINT * all.len());
        tree.nodes.shrink_to_fit();
        tree.listed.shrink_to_fit();
        tree
    }

    /// The most heap that the tree of so many entries keeps.
    pub fn greatest_bytes(entries: usize, symmetry: Symmetry) -> usize {
        let each = size_of::<[f64; D]>() + WORDS_PER_POINT * size_of::<u32>();
        entries * symmetry.copies() * each + 2 * D * size_of::<Node>()
    }

    /// The middle and half the width of what is searched on a face.
    #[inline]
    fn face_extent(&self) -> (f64, f64) {
        if self.symmetry == Symmetry::Mirrors { (0.5, 0.5) } else { (0.0, 1.0) }
    }

    /// Fills in the nodes from `first` on, which share `budget` by the length of their lists.
    fn grow(&mut self, first: usize, parts: Vec<(Region<D>, Vec<u32>)>, budget: usize) {
        let total: u64 = parts.iter().map(|(_, list)| list.len() as u64).sum();
        for (node, (region, list)) in (first..).zip(parts) {
            let budget = (budget as u64 * list.len() as u64 / total) as usize;
            let Some((children, left)) = self.split(region, &list, budget) else {
                self.nodes[node] = Node { start: self.listed.len() as u32, len: list.len() as u32 };
                self.listed.extend(list);
                continue;
            };
            drop(list);
            let start = self.nodes.len();
            self.nodes[node] = Node { start: start as u32, len: 0 };
            self.nodes.resize(start + Self::CHILDREN, Node::default());
            self.grow(start, children, left);
        }
    }

    /// The children of a box and the budget left for them, if it is worth splitting.
    #[expect(clippy::type_complexity, reason = "the arguments of `grow`")]
    fn split(
        &self,
        region: Region<D>,
        list: &[u32],
        budget: usize,
    ) -> Option<(Vec<(Region<D>, Vec<u32>)>, usize)> {
        if list.len() <= Self::SHORT_LIST || region.level == DEPTH {
            return None;
        }
        let left = budget.checked_sub(2 * Self::CHILDREN)?;
        let regions = (0..Self::CHILDREN).map(|child| region.child(child));
        let children: Vec<_> =
            regions.map(|region| (region, self.contenders(region, list))).collect();
        (children.iter().map(|(_, list)| list.len()).sum::<usize>() <= left)
            .then_some((children, left))
    }

    /// Drops the points that the one nearest to the box's centre beats everywhere in the box.
    fn contenders(&self, region: Region<D>, list: &[u32]) -> Vec<u32> {
        let leader = self.points[self.nearest_of(list, normalize(region.centre))];
        let halves: [f64; D] = from_fn(|i| if i == region.axis { 0.0 } else { region.half });
        let can_win = |&index: &u32| {
            let lead: [f64; D] = from_fn(|i| leader[i] - self.points[index as usize][i]);
            dot(lead, region.centre) - dot(lead.map(f64::abs), halves) <= MARGIN
        };
        list.iter().copied().filter(can_win).collect()
    }

    /// The first of the entries nearest to a vector, which under mirrors has no negative component.
    #[inline]
    pub fn nearest(&self, v: [f64; D]) -> usize {
        let larger = |best: (usize, f64), i: usize| {
            select_unpredictable(v[i].abs() > best.1, (i, v[i].abs()), best)
        };
        let (axis, size) = (1..D).fold((0, v[0].abs()), larger);
        let (face, v) = match self.symmetry {
            Symmetry::Opposite => (axis, v.map(|x| x * 1f64.copysign(v[axis]))),
            _ => (axis + D * usize::from(v[axis] < 0.0), v),
        };
        // The bits of each coordinate, from the highest, are the way down. With 48 of them,
        // rounding at a box's edge stays within the margin.
        let (middle, half) = self.face_extent();
        let top = (1i64 << 48) - 1;
        let scale = top as f64 / (2.0 * half);
        let places = v.map(|x| round_to_int((x / size + (half - middle)) * scale));
        let places: [i64; D] = from_fn(|step| places[(axis + 1 + step) % D]);
        let (mut node, mut shift) = (self.nodes[face], 48);
        while node.len == 0 {
            shift -= 1;
            let child: i64 = (0..D - 1).map(|step| (places[step] >> shift & 1) << step).sum();
            node = self.nodes[node.start as usize + child as usize];
        }
        let list = &self.listed[node.start as usize..][..node.len as usize];
        self.nearest_of(list, normalize(v)) >> (self.symmetry.copies() - 1)
    }

    #[inline]
    fn nearest_of(&self, list: &[u32], v: [f64; D]) -> usize {
        // The bits of floats that are not negative have their order, and compare without a branch.
        let (mut least, mut nearest) = (u64::MAX, 0);
        for &index in list {
            let distance = squared_distance(self.points[index as usize], v).to_bits();
            nearest = select_unpredictable(distance < least, index, nearest);
            least = least.min(distance);
        }
        nearest as usize
    }
}

impl<const D: usize> Region<D> {
    /// Bit 0 of `child` picks a half of the axis after the face's, bit 1 of the next, and so on.
    fn child(self, child: usize) -> Self {
        let (mut centre, half) = (self.centre, self.half / 2.0);
        for step in 0..D - 1 {
            centre[(self.axis + 1 + step) % D] += if child >> step & 1 == 1 { half } else { -half };
        }
        Self { centre, half, level: self.level + 1, ..self }
    }
}
