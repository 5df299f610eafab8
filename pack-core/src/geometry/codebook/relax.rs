//! Spreads points over a sphere so that its deepest hole is shallow.
//!
//! From a spiral, each point is pulled towards the corners of its cell, by a power of their depth.
//! A low power evens out the points, and a high one leaves only the deepest holes pulling.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;
use core::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::symmetry::Symmetry;
use super::voronoi::{Cell, Diagram, error_at};
use crate::codec::geometry::math::{dot, normalize, sqrt};

// Each goes from its first value to its last. At first the points shake, which frees them from
// the spiral's pattern; in the end they settle.
const POWER: [f64; 2] = [12.0, 80.0];
const STEP: [f64; 2] = [2.3, 0.7];
const MOMENTUM: [f64; 2] = [0.92, 0.7];

/// Keeps a point apart from its mirror images.
const MIRROR_GAP: f64 = 1e-6;

/// How far the building of a [`Codebook`](super::Codebook) has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The round that has just ended, from 1.
    pub round: u32,
    /// How many there will be.
    pub rounds: u32,
    /// The greatest error of the best arrangement so far, in degrees.
    pub max_error: f64,
}

pub fn relax<const D: usize>(
    len: usize,
    symmetry: Symmetry,
    progress: &mut dyn FnMut(Progress),
) -> Vec<[f32; D]> {
    // Small codebooks can afford to go slowly.
    let rounds = ((1 << 20) / len as u32).clamp(100, 240);
    let mut points: Vec<[f64; D]> = (0..len).map(|i| spiral(i, len, symmetry)).collect();
    let mut velocities = vec![[0.0; D]; len];
    let (mut least_depth, mut best) = (f64::INFINITY, Vec::new());
    for round in 1..=rounds {
        let done = f64::from(round) / f64::from(rounds);
        let between = |[first, last]: [f64; 2], share: f64| first + (last - first) * share;
        let power = between(POWER, done * done * sqrt(done)) as u32;
        let (step, momentum) = (between(STEP, done), between(MOMENTUM, done));
        let (mut diagram, mut depth) = (Diagram::new(&points, symmetry), 0.0);
        for (&point, velocity) in points.iter().zip(&mut velocities) {
            let cell = diagram.cell(point);
            depth = cell.depth().max(depth);
            let pull = pull(cell, power);
            *velocity = from_fn(|i| momentum * velocity[i] + step * pull[i]);
        }
        if depth < least_depth {
            least_depth = depth;
            best = points.iter().map(|point| point.map(|x| x as f32)).collect();
        }
        for (point, velocity) in points.iter_mut().zip(&velocities) {
            *point = normalize(from_fn(|i| match symmetry {
                Symmetry::Mirrors => (point[i] + velocity[i]).abs().max(MIRROR_GAP),
                _ => point[i] + velocity[i],
            }));
        }
        progress(Progress { round, rounds, max_error: error_at::<D>(least_depth) });
    }
    best
}

/// The mean of the ways to the corners, weighted by a power of their squared sines. A higher power
/// is stiffer, so its pull is scaled down.
fn pull<const D: usize>(cell: &Cell<D>, power: u32) -> [f64; D] {
    let deepest = cell.depth() / (1.0 + cell.depth());
    let (mut sum, mut weights) = ([0.0; D], 0.0);
    for corner in cell.corners() {
        let depth = dot(corner, corner);
        let weight = raise(depth / (1.0 + depth) / deepest, power);
        let scale = weight / sqrt(1.0 + depth);
        sum = from_fn(|i| sum[i] + scale * corner[i]);
        weights += weight;
    }
    sum.map(|x| x / (weights * f64::from(power + 1)))
}

/// `powi` rounds differently from one platform to the next.
fn raise(mut base: f64, mut power: u32) -> f64 {
    let mut result = 1.0;
    while power > 0 {
        result *= if power & 1 == 1 { base } else { 1.0 };
        (base, power) = (base * base, power >> 1);
    }
    result
}

/// A Fibonacci spiral, or Alexa's super-Fibonacci spiral, over the part of the sphere that is
/// stored.
fn spiral<const D: usize>(index: usize, len: usize, symmetry: Symmetry) -> [f64; D] {
    let place = index as f64 + 0.5;
    let share = place / len as f64;
    let circle = |squared_radius: f64, turns_per_point: f64, arc: f64| {
        on_circle(place * turns_per_point % 1.0 * arc).map(|x| x * sqrt(squared_radius))
    };
    let (first_arc, second_arc) =
        if symmetry == Symmetry::Mirrors { (0.25, 0.25) } else { (1.0, 0.5) };
    let halves = if D == 3 {
        let z = if symmetry == Symmetry::Mirrors { share } else { 2.0 * share - 1.0 };
        [circle(1.0 - z * z, 0.618_033_988_749_895, first_arc), [z, 0.0]]
    } else {
        [
            circle(share, FRAC_1_SQRT_2, first_arc),
            circle(1.0 - share, 0.651_996_243_179_135, second_arc),
        ]
    };
    normalize(from_fn(|i| halves[i / 2][i % 2]))
}

/// The cosine and sine of a fraction of a turn, by doubling a tiny angle: the same on every
/// platform.
fn on_circle(turns: f64) -> [f64; 2] {
    let tiny = normalize([1.0, turns * TAU / 65_536.0]);
    (0..16).fold(tiny, |[x, y], _| [x * x - y * y, 2.0 * x * y])
}
