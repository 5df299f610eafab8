//! The part of the sphere that is nearest to one point. Its corners are the codebook's holes.
//!
//! A cell is projected from the sphere's centre onto the plane that touches its point. That makes
//! it a polygon or polyhedron, which each neighbour cuts flat.

use alloc::vec::Vec;
use core::array::from_fn;

use super::neighbours::{Neighbour, Neighbours};
use super::symmetry::Symmetry;
use crate::codec::geometry::math::{dot, sqrt};

/// The size of an uncut cell, which is all but a hemisphere.
const FAR: f64 = 1e4;
/// A corner this close to a cut stays, so that rounding can't shatter one where many cells meet.
const SLACK: f64 = 1e-14;
/// A cell is left larger than it is when it has no room for more walls or corners.
const MOST_WALLS: usize = 64;
const MOST_CORNERS: usize = 256;

#[derive(Clone, Copy)]
struct Corner<const D: usize> {
    offset: [f64; D],
    /// One bit for each of the D − 1 walls that meet here.
    walls: u64,
}

#[derive(Default)]
pub struct Cell<const D: usize> {
    corners: Vec<Corner<D>>,
    walls: usize,
    cut_off: Vec<(Corner<D>, f64)>,
}

/// The cells of a set of points.
pub struct Diagram<const D: usize> {
    symmetry: Symmetry,
    neighbours: Neighbours<D>,
    /// A squared distance that should hold most cells' neighbours.
    reach: f64,
    found: Vec<Neighbour<D>>,
    cell: Cell<D>,
}

impl<const D: usize> Diagram<D> {
    pub fn new(points: &[[f64; D]], symmetry: Symmetry) -> Self {
        let neighbours = Neighbours::new(symmetry.searched(points));
        Self { symmetry, neighbours, reach: 1e-6, found: Vec::new(), cell: Cell::default() }
    }

    /// The cell of one of the points.
    pub fn cell(&mut self, point: [f64; D]) -> &Cell<D> {
        self.cell.reset(point);
        if self.symmetry == Symmetry::Mirrors {
            for axis in 0..D {
                self.cell.cut(from_fn(|i| if i == axis { -2.0 * point[i] } else { 0.0 }));
            }
        }
        let (mut searched, mut reach) = (0.0, self.reach);
        loop {
            self.neighbours.around(point, reach, &mut self.found);
            for &(_, other) in self.found.iter().filter(|(distance, _)| *distance > searched) {
                self.cell.cut(from_fn(|i| other[i] - point[i]));
            }
            // Only a point within twice the angle of the farthest corner can cut the cell.
            let depth = self.cell.depth();
            let needed = 4.0 * depth / (1.0 + depth);
            if needed <= reach {
                self.reach = 1.25 * needed;
                return &self.cell;
            }
            (searched, reach) = (reach, needed.min(2.0 * reach));
        }
    }
}

impl<const D: usize> Cell<D> {
    /// The squared tangent of the angle to the farthest corner.
    pub fn depth(&self) -> f64 {
        self.corners().fold(0.0, |depth, corner| dot(corner, corner).max(depth))
    }

    /// Each corner, from the cell's point. Its length is the tangent of the angle between them.
    pub fn corners(&self) -> impl Iterator<Item = [f64; D]> {
        self.corners.iter().map(|corner| corner.offset)
    }

    /// Starts from a regular simplex about (1, …, 1), reflected onto the point.
    fn reset(&mut self, point: [f64; D]) {
        let diagonal = sqrt(1.0 / D as f64).copysign(dot(point, [1.0; D]));
        let mirror = point.map(|x| x + diagonal);
        self.corners.clear();
        self.corners.extend((0..D).map(|corner| {
            let offset: [f64; D] = from_fn(|i| FAR * (f64::from(i == corner) - 1.0 / D as f64));
            let along = 2.0 * dot(offset, mirror) / dot(mirror, mirror);
            let walls = ((1 << D) - 1) ^ (1 << corner);
            Corner { offset: from_fn(|i| offset[i] - along * mirror[i]), walls }
        }));
        self.walls = D;
    }

    /// Removes what is nearer to the neighbour that lies `way` from the point.
    fn cut(&mut self, way: [f64; D]) {
        if self.walls == MOST_WALLS || self.corners.len() > MOST_CORNERS {
            return;
        }
        let halfway = 0.5 * dot(way, way);
        let beyond = |corner: &Corner<D>| dot(corner.offset, way) - halfway;
        self.cut_off.clear();
        self.corners.retain(|corner| {
            let outside = beyond(corner);
            if outside > SLACK {
                self.cut_off.push((*corner, outside));
            }
            outside <= SLACK
        });
        let (kept, wall) = (self.corners.len(), 1u64 << self.walls);
        for &(gone, outside) in &self.cut_off {
            for index in 0..kept {
                let stays = self.corners[index];
                // The ends of an edge differ by one wall.
                let lost = gone.walls & !stays.walls;
                if lost != 0 && lost & (lost - 1) == 0 {
                    let inside = (-beyond(&stays)).max(0.0);
                    let share = inside / (inside + outside);
                    let offset =
                        from_fn(|i| stays.offset[i] + share * (gone.offset[i] - stays.offset[i]));
                    self.corners.push(Corner { offset, walls: gone.walls ^ lost | wall });
                }
            }
        }
        self.walls += usize::from(!self.cut_off.is_empty());
    }
}

/// The greatest error, in degrees, of a codebook whose deepest cell has this [`Cell::depth`].
pub fn error_at<const D: usize>(depth: f64) -> f64 {
    let tangent = sqrt(depth);
    // A cell that still touches its first walls may go on behind them.
    if tangent > FAR / D as f64 {
        return 180.0;
    }
    // A rotation turns by twice the angle between quaternions.
    libm::atan(tangent).to_degrees() * if D == 4 { 2.0 } else { 1.0 }
}
