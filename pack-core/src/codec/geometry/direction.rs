//! Directions: the integer points of an octahedron, warped so that they cover the sphere evenly.
//!
//! A point is a triple whose magnitudes sum to `n`. Its codes are a face (1 where z is negative),
//! x and y.

use core::array::from_fn;
use core::hint::select_unpredictable;

use super::divisor::Divisor;
use super::math::{
    Real, dot, each_axis, least_of, moderate, normalize, round, round_to_int, signed,
};
use crate::Cause;

const WARP: f64 = 0.64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Octahedron {
    pub n: i64,
    /// n / [`WARP`].
    gain: f64,
    /// The side of each face's square; see [`index`](Self::index).
    sides: [Divisor; 2],
}

impl Octahedron {
    /// The finest octahedron with at most 2^bits points.
    pub const fn with_bits(bits: u32) -> Self {
        Self::new((((1i64 << bits) - 2) / 4).isqrt())
    }

    pub const fn new(n: i64) -> Self {
        let sides = [Divisor::new(2 * n as u64 + 1), Divisor::new(2 * n as u64 - 1)];
        Self { n, gain: n as f64 / WARP, sides }
    }

    pub const fn len(&self) -> u64 {
        (4 * self.n * self.n + 2) as u64
    }

    /// In degrees.
    pub const fn max_error(&self) -> f64 {
        let n = self.n as f64;
        (66.85 + 16.0 / n) / n
    }

    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        if code == 0 { (0, 1) } else { (-self.n, self.n) }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, v: [f64; 3]) -> Result<[i64; 3], Cause> {
        let v = moderate(v)?;
        let k = self.nearest_in_octant(v.map(f64::abs));
        let face = (v[2] < 0.0) & (k[2] != 0);
        Ok([i64::from(face), signed(k[0], v[0] < 0.0), signed(k[1], v[1] < 0.0)])
    }

    /// The nearest corner of the triangle that holds `v`.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn nearest_in_octant(&self, v: [f64; 3]) -> [i64; 3] {
        let place = self.place(v);
        let below = place.lowered.map(round_to_int);
        // One short of n, a corner raises one coordinate. Two short, it lowers one of `below + 1`.
        let short = self.n - (below[0] + below[1] + below[2]);
        let lift = short >> 1;
        let step = short - 3 * lift;
        let turn = select_unpredictable(lift == 0, 2.0, -2.0);
        let chosen = least_of(place.costs(turn));
        from_fn(|i| below[i] + lift + i64::from(chosen[i]) * step)
    }

    /// Warps a vector with no negative component onto the octahedron.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn place<R: Real>(&self, v: [R; 3]) -> Place<R> {
        let scale = v[0].constant(1.0) / (v[0] + v[1] + v[2]);
        let x = each_axis!(i => v[i] * scale);
        let (over, under) = warp_factor(v, scale);
        let spans = each_axis!(i => under - over * x[i]);
        let lowered = each_axis!(i => (over * x[i]) * self.gain / spans[i] - 0.5);
        Place { x, spans, lowered }
    }

    /// The unit vector of a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn direction<R: Real>(&self, k: [R; 3]) -> [R; 3] {
        let n = k[0].constant(self.n as f64);
        normalize(each_axis!(i => unwarp(k[i], n)))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, [face, x, y]: [i64; 3]) -> [f64; 3] {
        let z = signed(self.n - x.abs() - y.abs(), face != 0);
        self.direction([x as f64, y as f64, z as f64])
    }

    /// Whether codes within their bounds name a point. The equator belongs to face 0.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, [face, x, y]: [i64; 3]) -> bool {
        x.abs() + y.abs() <= self.n - face
    }

    /// A face is a diamond of radius r: turned by 45°, every other cell of a square of side 2r + 1.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index(&self, [face, x, y]: [i64; 3]) -> u64 {
        let radius = self.n - face;
        let cell = (radius + x + y) * (2 * radius + 1) + (radius + x - y);
        (face * self.upper_len() + (cell >> 1)) as u64
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 3]> {
        if index >= self.len() {
            return None;
        }
        let face = i64::from(index as i64 >= self.upper_len());
        let radius = self.n - face;
        let cell = 2 * (index - (face * self.upper_len()) as u64);
        let (row, column) = self.sides[face as usize].divide(cell);
        let (row, column) = (row as i64, column as i64);
        Some([face, ((row + column) >> 1) - radius, (row - column) >> 1])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn upper_len(&self) -> i64 {
        2 * self.n * (self.n + 1) + 1
    }

    /// Unfolds the other face outwards over the equator, so that a path across it stays straight.
    #[inline]
    pub fn reface(&self, [_, x, y]: [i64; 3], face: i64) -> [i64; 3] {
        [face, signed(self.n - y.abs(), x < 0), signed(self.n - x.abs(), y < 0)]
    }
}

/// Where a vector falls in an octant.
pub struct Place<R> {
    /// The vector, scaled so that its components sum to 1.
    x: [R; 3],
    /// The warp's denominators.
    spans: [R; 3],
    /// The warped coordinates less a half, so that rounding takes them down.
    pub lowered: [R; 3],
}

impl<R: Real> Place<R> {
    /// What each corner's step adds to the squared angle, with the warp taken as linear.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn costs(&self, turn: R) -> [R; 3] {
        let Self { x, spans, lowered } = *self;
        let stretch = each_axis!(i => spans[i] * spans[i]);
        let off = each_axis!(i => stretch[i] * (lowered[i] - round(lowered[i])));
        let pull = each_axis!(i => stretch[i] * x[i]);
        let (norm, along, all_pulls) = (dot(x, x), dot(off, x), pull[0] + pull[1] + pull[2]);
        each_axis!(i => {
            pull[i] * (all_pulls - pull[i]) - turn * (stretch[i] * norm * off[i] - pull[i] * along)
        })
    }
}

/// In proportion to k / (n + WARP × |k|), and exactly 1 on an axis.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn unwarp<R: Real>(k: R, n: R) -> R {
    k / (n - (n - k.magnitude()) * (16.0 / 41.0))
}

/// The μ that makes the warped coordinates μx / (1 − μx) sum to [`WARP`]: the root of a cubic,
/// as a fraction. One step of Halley's method from a fitted guess is good to a hundredth of the
/// finest cell.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn warp_factor<R: Real>([x, y, z]: [R; 3], scale: R) -> (R, R) {
    let pairs = (x * y + (x + y) * z) * scale * scale;
    let product = (x * y * z * scale) * (scale * scale);
    let guess = (product * -0.238 + 0.3917) + pairs * (pairs * 0.7515 + 0.1789);
    let (square, cube) = (pairs * 2.64, (product * 3.64) * guess);
    let value = (guess * 1.64 - WARP) + (cube - square) * (guess * guess);
    let half_curve = cube * 3.0 - square;
    let slope = (half_curve - square) * guess + 1.64;
    let under = slope * slope - value * half_curve;
    (guess * under - value * slope, under)
}
