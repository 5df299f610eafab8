//! Chooses how many rows of a lattice each axis of a box gets.

use super::Pattern;
use crate::codec::geometry::math::cube_root;

/// A choice of rows. Distances are in units of the box's longest side.
#[derive(Clone, Copy)]
pub struct Fit {
    /// How many codes each axis has.
    pub counts: [u64; 3],
    /// The square of the greatest distance from a point of the box to the lattice.
    pub squared_radius: f64,
}

/// More codes than this on an axis would be finer than an `f64` can tell apart.
const MAX_COUNT: u128 = 1 << 48;

/// Tries the few whole numbers around each ideal cell, and keeps the first with the least radius.
/// The shortest side goes first, as its rounding matters most, and the longest takes what is left.
pub const fn fit(pattern: Pattern, bits: u32, sides: [f64; 3]) -> Fit {
    let codes = 1u128 << bits;
    let mut best = Fit { counts: [1; 3], squared_radius: f64::INFINITY };
    if matches!(pattern, Pattern::Hex) {
        let order = if sides[1] < sides[0] { [2, 1, 0] } else { [2, 0, 1] };
        return fit_plane(pattern, codes, sides, order, 1, best);
    }
    let order = shortest_first(sides);
    let [short, middle, long] = order;
    let cells = codes as f64 * (pattern.stride(0) * pattern.stride(1)) as f64;
    let shape = (sides[short] / sides[middle]) * (sides[short] / sides[long]);
    let ideal = cube_root((cells * shape) as u128) as u128 / pattern.stride(short) as u128;
    let mut extra = 0;
    while extra < 3 {
        let count = at_least(ideal + extra, pattern.least_count(short));
        best = fit_plane(pattern, codes / count, sides, order, count as u64, best);
        extra += 1;
    }
    best
}

/// Shares `codes` between the two longer sides.
const fn fit_plane(
    pattern: Pattern,
    codes: u128,
    sides: [f64; 3],
    [_, middle, long]: [usize; 3],
    short_count: u64,
    mut best: Fit,
) -> Fit {
    const SQRT_3: f64 = 1.732_050_807_568_877_2;
    // Hexagons have two orientations, and a flat box makes hexagons of a body-centred lattice.
    let aspects: &[f64] = match pattern {
        Pattern::Fcc => &[1.0],
        Pattern::Hex | Pattern::Bcc => &[1.0, SQRT_3, 1.0 / SQRT_3],
    };
    let cells = codes as f64 * (pattern.stride(middle) * pattern.stride(long)) as f64;
    let mut attempt = 0;
    while attempt < 3 * aspects.len() {
        let shape = aspects[attempt / 3] * (sides[middle] / sides[long]);
        let ideal = ((cells * shape) as u128).isqrt() / pattern.stride(middle) as u128;
        let count = at_least(ideal + attempt as u128 % 3, pattern.least_count(middle));
        let rest = if codes / count < MAX_COUNT { codes / count } else { MAX_COUNT };
        if rest >= pattern.least_count(long) {
            let mut counts = [short_count; 3];
            (counts[middle], counts[long]) = (count as u64, rest as u64);
            let squared_radius = squared_radius(pattern, counts, sides);
            if squared_radius < best.squared_radius {
                best = Fit { counts, squared_radius };
            }
        }
        attempt += 1;
    }
    best
}

const fn at_least(count: u128, least: u128) -> u128 {
    if count < least { least } else { count }
}

/// The positions of the values in rising order; equal values keep theirs.
const fn shortest_first(values: [f64; 3]) -> [usize; 3] {
    let (low, high) = if values[1] < values[0] { (1, 0) } else { (0, 1) };
    if values[2] < values[low] {
        [2, low, high]
    } else if values[2] < values[high] {
        [low, 2, high]
    } else {
        [low, high, 2]
    }
}

/// The exact covering radius, squared, of a lattice whose cells need not be cubes.
const fn squared_radius(pattern: Pattern, counts: [u64; 3], sides: [f64; 3]) -> f64 {
    let mut squares = [0.0; 3];
    let mut axis = 0;
    while axis < pattern.dimensions() {
        let step = sides[axis] / pattern.last_row(axis, counts[axis]) as f64;
        squares[axis] = step * step;
        axis += 1;
    }
    let order = shortest_first(squares);
    let (a, b, c) = (squares[order[0]], squares[order[1]], squares[order[2]]);
    let diagonal = a + b + c;
    match pattern {
        // The deepest hole is in a tetrahedron, or in an octahedron split along its short axis.
        Pattern::Fcc => {
            let octahedral = a + (b - a) * (b - a) / (4.0 * b) + (c - a) * (c - a) / (4.0 * c);
            octahedral.max(diagonal / 4.0)
        }
        // Points sit at two opposite corners of a cell. The deepest hole is where the plane halfway
        // between them cuts an edge: a short one if it meets any, or else a long one.
        Pattern::Hex | Pattern::Bcc => {
            let half = diagonal / 2.0;
            if half <= c { half * half / c } else { b + (half - b) * (half - b) / a }
        }
    }
}
