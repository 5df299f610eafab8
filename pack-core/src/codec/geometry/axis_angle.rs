//! Axis and angle: a direction, and the tangent of a quarter of the angle in equal steps.
//!
//! The tangent needs no trigonometry, and its steps are finest near a half turn, where the axis's
//! error counts most. The codes are the direction's three and the step, 0 for the identity.

use super::direction::Octahedron;
use super::divisor::Divisor;
use super::math::{Real, canonical_sign, const_sqrt, cube_root, dot, moderate, round_to_int};
use crate::Cause;

const IDENTITY: [i64; 4] = [0; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisAngle {
    pub axes: Octahedron,
    /// The last stops half a step short of a half turn, where opposite axes would coincide.
    pub steps: i64,
    /// The number of axes.
    per_step: Divisor,
}

impl AxisAngle {
    /// The split of 2^bits codes between axis and angle with the least greatest error.
    pub const fn with_bits(bits: u32) -> Self {
        // Without whole numbers, the best n would be the cube root of 0.2917 × 2^bits.
        let ideal = cube_root((2917 << bits) / 10_000) as i64;
        let mut best = Self::with_axes(bits, ideal - 4);
        let mut n = ideal - 3;
        while n <= ideal + 4 {
            let split = Self::with_axes(bits, n);
            if split.squared_error(66.8 / n as f64) < best.squared_error(66.8 / best.axes.n as f64)
            {
                best = split;
            }
            n += 1;
        }
        best
    }

    const fn with_axes(bits: u32, n: i64) -> Self {
        let axes = Octahedron::new(n);
        let steps = (((1 << bits) - 1) / axes.len()) as i64;
        Self { axes, steps, per_step: Divisor::new(axes.len()) }
    }

    /// At tangent t the squared error is (axis × t² + angle) / (1 + t²)². This is its peak.
    const fn squared_error(&self, axis_error: f64) -> f64 {
        let angle_error = (2.0 / (self.steps as f64 + 0.5)).to_degrees();
        let (axis, angle) = (16.0 * axis_error * axis_error, angle_error * angle_error);
        if axis > 2.0 * angle { axis * axis / (4.0 * (axis - angle)) } else { angle }
    }

    /// In degrees.
    pub const fn max_error(&self) -> f64 {
        const_sqrt(self.squared_error(self.axes.max_error())) * (1.0 + 0.5 / self.steps as f64)
    }

    pub const fn bounds(&self, code: usize) -> (i64, i64) {
        if code == 3 { (0, self.steps) } else { self.axes.bounds(code) }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn quantize(&self, q: [f64; 4]) -> Result<[i64; 4], Cause> {
        let [axis @ .., w] = canonical_sign(moderate(q)?);
        let step = round_to_int(self.place(axis, w)).min(self.steps);
        if step == 0 {
            return Ok(IDENTITY);
        }
        let [face, x, y] = self.axes.quantize(axis)?;
        Ok([face, x, y, step])
    }

    /// The angle in steps, not yet rounded.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn place<R: Real>(&self, axis: [R; 3], w: R) -> R {
        let squared_sine = dot(axis, axis);
        squared_sine.root() / ((squared_sine + w * w).root() + w) * (self.steps as f64 + 0.5)
    }

    /// The sine and the cosine of half of a step's angle.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn half_angle<R: Real>(&self, step: R) -> (R, R) {
        let (tangent, one) = (step / step.constant(self.steps as f64 + 0.5), step.constant(1.0));
        let scale = one / (one + tangent * tangent);
        (tangent * 2.0 * scale, (one - tangent * tangent) * scale)
    }

    pub const fn len(&self) -> u64 {
        1 + self.steps as u64 * self.per_step.value
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn dequantize(&self, [axis @ .., step]: [i64; 4]) -> [f64; 4] {
        let (sine, cosine) = self.half_angle(step as f64);
        let [x, y, z] = self.axes.dequantize(axis).map(|x| x * sine);
        [x, y, z, cosine]
    }

    /// Whether codes within their bounds name a point.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn contains(&self, codes: [i64; 4]) -> bool {
        let [axis @ .., step] = codes;
        if step == 0 { codes == IDENTITY } else { self.axes.contains(axis) }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn index(&self, [axis @ .., step]: [i64; 4]) -> u64 {
        if step == 0 {
            return 0;
        }
        1 + (step - 1) as u64 * self.per_step.value + self.axes.index(axis)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes_at(&self, index: u64) -> Option<[i64; 4]> {
        let Some(index) = index.checked_sub(1) else {
            return Some(IDENTITY);
        };
        if index >= self.len() - 1 {
            return None;
        }
        let (step, axis) = self.per_step.divide(index);
        let [face, x, y] = self.axes.codes_at(axis)?;
        Some([face, x, y, step as i64 + 1])
    }

    #[inline]
    pub fn reface(&self, [axis @ .., step]: [i64; 4], face: i64) -> [i64; 4] {
        let [face, x, y] = self.axes.reface(axis, face);
        [face, x, y, step]
    }
}
