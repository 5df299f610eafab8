//! `axis_angle` in lanes, on top of `direction`.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f64x8, u64x8};

use super::direction::is_moderate;
use super::groups::Groups;
use super::vectors::{ALL, FLOAT_INDICES, all_below, divide, narrow, to_floats, to_indices, widen};
use crate::codec::geometry::axis_angle::AxisAngle;
use crate::codec::geometry::math::{each_axis, round};

impl Groups for AxisAngle {
    type Code<S: Simd> = f64x8<S>;

    fn encodes_groups(&self) -> bool {
        self.len() <= FLOAT_INDICES
    }

    fn decodes_groups(&self) -> bool {
        self.encodes_groups()
    }

    /// The axis's codes are unspecified where the step is zero.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize_group<S: Simd>(&self, q: [f32x8<S>; 4]) -> ([f64x8<S>; 4], u64) {
        let mut last = q[0];
        for &component in &q[1..] {
            last = component.simd_eq(0.0).select(last, component);
        }
        let sign = f32x8::splat(last.simd, 1.0).copysign(last);
        let axis = each_axis!(i => widen(q[i] * sign));
        let step = round(self.place(axis, widen(q[3] * sign))).min(self.steps as f64);
        let [face, x, y] = self.axes.quantize_lanes(axis);
        ([face, x, y, step], is_moderate(q[0].abs() + q[1].abs() + q[2].abs() + q[3].abs()))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn index_group<S: Simd>(&self, [axis @ .., step]: [f64x8<S>; 4]) -> (u64x8<S>, u64) {
        let index = (step - 1.0).mul_add(self.axes.len() as f64, self.axes.index_lanes(axis) + 1.0);
        (to_indices(step.simd_eq(0.0).select(step, index)), ALL)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn codes_at_group<S: Simd>(&self, indices: u64x8<S>) -> Option<[f64x8<S>; 4]> {
        // The identity's index gives a quotient of −1.
        let (below, axis) = divide(to_floats(indices) - 1.0, self.axes.len() as f64);
        let (step, axis) = (below + 1.0, self.axes.codes_at_lanes(axis));
        let [face, x, y] = each_axis!(i => step.simd_eq(0.0).select(step, axis[i]));
        all_below(indices, self.len()).then_some([face, x, y, step])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize_group<S: Simd>(&self, [axis @ .., step]: [f64x8<S>; 4]) -> Option<[f32x8<S>; 4]> {
        let ((sine, cosine), axis) = (self.half_angle(step), self.axes.dequantize_lanes(axis));
        let [x, y, z] = each_axis!(i => narrow(axis[i] * sine));
        Some([x, y, z, narrow(cosine)])
    }
}
