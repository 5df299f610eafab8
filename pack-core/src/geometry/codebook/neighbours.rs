//! Finds the points around a point, through a k-d tree that is cheap enough to build every round.

use alloc::vec::Vec;

use crate::codec::geometry::math::squared_distance;

/// An even spread never has this many within reach. The cap bounds the time for any other.
const MOST: usize = 128;
/// So few points are scanned and not split.
const BUCKET: usize = 12;

/// A point, and its squared distance from the centre of the search.
pub type Neighbour<const D: usize> = (f64, [f64; D]);

/// Each range has its median in the middle, along with the axis that it splits.
pub struct Neighbours<const D: usize>(Vec<([f64; D], usize)>);

impl<const D: usize> Neighbours<D> {
    pub fn new(points: impl Iterator<Item = [f64; D]>) -> Self {
        let mut nodes: Vec<_> = points.map(|point| (point, 0)).collect();
        split(&mut nodes);
        Self(nodes)
    }

    /// The other points within a squared distance, nearest first.
    pub fn around(&self, centre: [f64; D], reach: f64, found: &mut Vec<Neighbour<D>>) {
        found.clear();
        Search { centre, reach, found }.visit(&self.0);
    }
}

fn split<const D: usize>(nodes: &mut [([f64; D], usize)]) {
    if nodes.len() <= BUCKET {
        return;
    }
    let (mut low, mut high) = (nodes[0].0, nodes[0].0);
    for (point, _) in &*nodes {
        for i in 0..D {
            (low[i], high[i]) = (low[i].min(point[i]), high[i].max(point[i]));
        }
    }
    let extent = |i: usize| high[i] - low[i];
    let axis = (1..D).fold(0, |widest, i| if extent(i) > extent(widest) { i } else { widest });
    let (below, median, above) =
        nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    median.1 = axis;
    split(below);
    split(above);
}

struct Search<'a, const D: usize> {
    centre: [f64; D],
    reach: f64,
    found: &'a mut Vec<Neighbour<D>>,
}

impl<const D: usize> Search<'_, D> {
    fn visit(&mut self, nodes: &[([f64; D], usize)]) {
        if nodes.len() <= BUCKET {
            return nodes.iter().for_each(|&(point, _)| self.offer(point));
        }
        let middle = nodes.len() / 2;
        let (median, axis) = nodes[middle];
        let (below, above) = (&nodes[..middle], &nodes[middle + 1..]);
        let gap = self.centre[axis] - median[axis];
        let (near, far) = if gap < 0.0 { (below, above) } else { (above, below) };
        self.visit(near);
        if gap * gap <= self.reach {
            self.offer(median);
            self.visit(far);
        }
    }

    #[inline]
    fn offer(&mut self, point: [f64; D]) {
        let neighbour = (squared_distance(point, self.centre), point);
        if neighbour.0 > self.reach || neighbour.0 == 0.0 {
            return;
        }
        // Coordinates break ties, so the result doesn't depend on how the median was selected.
        let place = self.found.iter().rposition(|other| *other < neighbour).map_or(0, |i| i + 1);
        self.found.insert(place, neighbour);
        if self.found.len() > MOST {
            self.found.pop();
            self.reach = self.found[MOST - 1].0;
        }
    }
}
