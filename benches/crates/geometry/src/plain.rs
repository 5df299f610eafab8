//! The codecs that most engines use, as the textbooks give them.

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::{PI, TAU};
use std::hint::select_unpredictable;

/// Smallest three in 2 + 3 × `BITS` bits. It trusts its input to be a unit quaternion.
#[inline]
pub fn encode_smallest_three<const BITS: u32>(q: [f32; 4]) -> u64 {
    let mut largest = 0;
    for i in 1..4 {
        if q[i].abs() > q[largest].abs() {
            largest = i;
        }
    }
    let sign = if q[largest] < 0.0 { -1.0 } else { 1.0 };
    let top = ((1 << BITS) - 1) as f32;
    let mut code = largest as u64;
    for (i, x) in q.into_iter().enumerate() {
        if i != largest {
            let share = x * sign * FRAC_1_SQRT_2 + 0.5;
            code = code << BITS | u64::from((share * top + 0.5) as u32);
        }
    }
    code
}

/// The same code without a branch to mispredict.
#[inline]
pub fn encode_smallest_three_branchless<const BITS: u32>(q: [f32; 4]) -> u64 {
    const OTHERS: [[usize; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];
    let sizes = q.map(|x| x.abs().to_bits());
    let (low, high) = (usize::from(sizes[1] > sizes[0]), 2 + usize::from(sizes[3] > sizes[2]));
    let largest = select_unpredictable(sizes[2].max(sizes[3]) > sizes[0].max(sizes[1]), high, low);
    let top = ((1 << BITS) - 1) as f32;
    let scale = (FRAC_1_SQRT_2 * top).copysign(q[largest]);
    OTHERS[largest].iter().fold(largest as u64, |code, &i| {
        code << BITS | u64::from((q[i & 3] * scale + (0.5 * top + 0.5)) as u32)
    })
}

#[inline]
pub fn decode_smallest_three<const BITS: u32>(mut code: u64) -> [f32; 4] {
    let largest = (code >> (3 * BITS)) as usize & 3;
    let top = (1 << BITS) - 1;
    let (mut q, mut rest) = ([0.0; 4], 1.0f32);
    for i in (0..4).rev().filter(|&i| i != largest) {
        q[i] = (code & top) as f32 * (2.0 * FRAC_1_SQRT_2 / top as f32) - FRAC_1_SQRT_2;
        rest -= q[i] * q[i];
        code >>= BITS;
    }
    q[largest] = rest.max(0.0).sqrt();
    q
}

/// The same value without a branch to mispredict.
#[inline]
pub fn decode_smallest_three_branchless<const BITS: u32>(code: u64) -> [f32; 4] {
    const SOURCES: [[usize; 4]; 4] = [[3, 0, 1, 2], [0, 3, 1, 2], [0, 1, 3, 2], [0, 1, 2, 3]];
    let top = (1 << BITS) - 1;
    let step = 2.0 * FRAC_1_SQRT_2 / top as f32;
    let [a, b, c] = [2, 1, 0].map(|i| (code >> (i * BITS) & top) as f32 * step - FRAC_1_SQRT_2);
    let parts = [a, b, c, (1.0 - a * a - b * b - c * c).max(0.0).sqrt()];
    SOURCES[(code >> (3 * BITS)) as usize & 3].map(|i| parts[i & 3])
}

/// The nearest of 2^bits values from `-max` to `max`.
pub fn snap_scalar(x: f64, max: f64, bits: u32) -> f64 {
    let step = 2.0 * max / ((1u64 << bits) - 1) as f64;
    ((x + max) / step).round() * step - max
}

/// A unit vector through yaw and pitch, with half of the bits for each.
pub fn snap_yaw_pitch([x, y, z]: [f64; 3], bits: u32) -> [f64; 3] {
    let step = TAU / (1u64 << (bits / 2)) as f64;
    let yaw = (y.atan2(x) / step).round() * step;
    let pitch = snap_scalar(z.atan2(x.hypot(y)), PI / 2.0, bits / 2);
    [pitch.cos() * yaw.cos(), pitch.cos() * yaw.sin(), pitch.sin()]
}

/// A unit vector through the unfolded octahedron, with half of the bits for each axis.
pub fn snap_octahedral(v: [f64; 3], bits: u32) -> [f64; 3] {
    let fold = |[x, y]: [f64; 2], lower: bool| {
        if lower { [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)] } else { [x, y] }
    };
    let length: f64 = v.iter().map(|x| x.abs()).sum();
    let flat =
        fold([v[0] / length, v[1] / length], v[2] < 0.0).map(|x| snap_scalar(x, 1.0, bits / 2));
    let z = 1.0 - flat[0].abs() - flat[1].abs();
    let [x, y] = fold(flat, z < 0.0);
    [x, y, z]
}
