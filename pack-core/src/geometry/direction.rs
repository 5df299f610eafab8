//! Directions: the integer points of an octahedron, warped so that they cover the sphere evenly.
//!
//! A point is a triple whose magnitudes sum to `n`. Its codes are a face (1 where z is negative),
//! x and y.

use core::array::from_fn;
use core::hint::select_unpredictable;

use super::math::{
    dot, least_of, moderate, normalize, round, round_to_int, signed, taxicab_length,
};
use crate::Cause;

const WARP: f64 = 0.64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Octahedron {
    pub n: i64,
}

impl Octahedron {
    /// The finest octahedron with at most 2^bits points.
    pub const fn with_bits(bits: u32) -> Self {
        Self { n: (((1i64 << bits) - 2) / 4).isqrt() }
    }

    pub const fn len(self) -> u64 {
        (4 * self.n * self.n + 2) as u64
    }

    /// In degrees.
    pub const fn max_error(self) -> f64 {
        let n = self.n as f64;
        (66.85 + 16.0 / n) / n
    }

    pub const fn bounds(self, code: usize) -> (i64, i64) {
        if code == 0 { (0, 1) } else { (-self.n, self.n) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quantize(self, v: [f64; 3]) -> Result<[i64; 3], Cause> {
        let v = moderate(v)?;
        let k = self.nearest_in_octant(v.map(f64::abs));
        let face = (v[2] < 0.0) & (k[2] != 0);
        Ok([i64::from(face), signed(k[0], v[0] < 0.0), signed(k[1], v[1] < 0.0)])
    }

    /// The nearest corner of the triangle that holds `v`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nearest_in_octant(self, v: [f64; 3]) -> [i64; 3] {
        let scale = 1.0 / taxicab_length(v);
        let x = v.map(|v| v * scale);
        let (over, under) = warp_factor(v, scale);
        let spans = x.map(|x| under - over * x);
        let place: [f64; 3] = from_fn(|i| (self.n as f64 / WARP) * (over * x[i]) / spans[i]);
        let lowered = place.map(|place| place - 0.5);
        let below = lowered.map(round_to_int);
        // One short of n, a corner raises one coordinate. Two short, it lowers one of `below + 1`.
        let short = self.n - (below[0] + below[1] + below[2]);
        let lift = short >> 1;
        let step = short - 3 * lift;
        let turn = select_unpredictable(lift == 0, 2.0, -2.0);

        // What each corner's step adds to the squared angle, with the warp taken as linear.
        let stretch = spans.map(|span| span * span);
        let off: [f64; 3] = from_fn(|i| stretch[i] * (lowered[i] - round(lowered[i])));
        let pull: [f64; 3] = from_fn(|i| stretch[i] * x[i]);
        let (norm, along, all_pulls) = (dot(x, x), dot(off, x), pull[0] + pull[1] + pull[2]);
        let costs: [f64; 3] = from_fn(|i| {
            pull[i] * (all_pulls - pull[i]) - turn * (stretch[i] * norm * off[i] - pull[i] * along)
        });
        let chosen = least_of(costs);
        from_fn(|i| below[i] + lift + i64::from(chosen[i]) * step)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dequantize(self, [face, x, y]: [i64; 3]) -> [f64; 3] {
        let z = signed(self.n - x.abs() - y.abs(), face != 0);
        normalize([x, y, z].map(|k| unwarp(k as f64, self.n as f64)))
    }

    /// Whether codes within their bounds name a point. The equator belongs to face 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contains(self, [face, x, y]: [i64; 3]) -> bool {
        x.abs() + y.abs() <= self.n - face
    }

    /// A face is a diamond of radius r: turned by 45°, every other cell of a square of side 2r + 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(self, [face, x, y]: [i64; 3]) -> u64 {
        let radius = self.n - face;
        let cell = (radius + x + y) * (2 * radius + 1) + (radius + x - y);
        (face * self.upper_len() + (cell >> 1)) as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn codes_at(self, index: u64) -> Option<[i64; 3]> {
        if index >= self.len() {
            return None;
        }
        let face = i64::from(index as i64 >= self.upper_len());
        let radius = self.n - face;
        let cell = 2 * (index - (face * self.upper_len()) as u64);
        let side = (2 * radius + 1) as u64;
        let (row, column) = ((cell / side) as i64, (cell % side) as i64);
        Some([face, ((row + column) >> 1) - radius, (row - column) >> 1])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn upper_len(self) -> i64 {
        2 * self.n * (self.n + 1) + 1
    }

    /// Unfolds the other face outwards over the equator, so that a path across it stays straight.
    #[inline]
    pub fn reface(self, [_, x, y]: [i64; 3], face: i64) -> [i64; 3] {
        [face, signed(self.n - y.abs(), x < 0), signed(self.n - x.abs(), y < 0)]
    }
}

/// In proportion to k / (n + WARP × |k|), and exactly 1 on an axis.
#[cfg_attr(not(debug_assertions), inline(always))]
fn unwarp(k: f64, n: f64) -> f64 {
    k / (n - 16.0 / 41.0 * (n - k.abs()))
}

/// The μ that makes the warped coordinates μx / (1 − μx) sum to [`WARP`]: the root of a cubic,
/// as a fraction. One step of Halley's method from a fitted guess is good to a hundredth of the
/// finest cell.
#[cfg_attr(not(debug_assertions), inline(always))]
fn warp_factor([x, y, z]: [f64; 3], scale: f64) -> (f64, f64) {
    let pairs = (x * y + (x + y) * z) * scale * scale;
    let product = (x * y * z * scale) * (scale * scale);
    let guess = (0.3917 - 0.238 * product) + pairs * (0.1789 + 0.7515 * pairs);
    let (square, cube) = (2.64 * pairs, (3.64 * product) * guess);
    let value = (1.64 * guess - WARP) + (cube - square) * (guess * guess);
    let half_curve = 3.0 * cube - square;
    let slope = 1.64 + (half_curve - square) * guess;
    let under = slope * slope - value * half_curve;
    (guess * under - value * slope, under)
}
