//! The peers' rotation: smallest three in f32 and 32 bits. The three are at the largest's index
//! XOR 1, 2 and 3, which takes neither a branch nor a table.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::hint::select_unpredictable;

use contest::quantizer::ROUNDER;
use fastrand::Rng;

/// The code of zero, and how many steps lie between it and √½.
const HALF: f32 = 511.0;
const MASK: u32 = 1023;

#[inline(always)]
fn dot(p: [f32; 4], q: [f32; 4]) -> f32 {
    (p[0] * q[0] + p[2] * q[2]) + (p[1] * q[1] + p[3] * q[3])
}

/// Like pack, it refuses a quaternion that is zero or not finite.
#[inline(always)]
pub fn refuses(q: [f32; 4]) -> bool {
    let square = dot(q, q);
    !((square > 0.0) & (square < f32::INFINITY))
}

/// Like pack, it normalizes.
#[inline(always)]
pub fn code(q: [f32; 4]) -> u32 {
    let sizes = q.map(|x| x.abs().to_bits());
    let (low, high) = (u32::from(sizes[1] > sizes[0]), 2 + u32::from(sizes[3] > sizes[2]));
    let face = select_unpredictable(sizes[2].max(sizes[3]) > sizes[0].max(sizes[1]), high, low);
    let scale = (HALF * SQRT_2 / dot(q, q).sqrt()).copysign(q[face as usize]);
    let codes = q.map(|x| (x * scale + (ROUNDER + HALF)).to_bits() & MASK);
    let [a, b, c] = [1, 2, 3].map(|i| codes[face as usize ^ i]);
    face << 30 | a << 20 | b << 10 | c
}

#[inline(always)]
pub fn value(code: u32) -> [f32; 4] {
    let part = |shift: u32| ((code >> shift & MASK) as i32 as f32 - HALF) * (FRAC_1_SQRT_2 / HALF);
    let (face, a, b, c) = (code >> 30, part(20), part(10), part(0));
    let rest = 1.0 - a * a - b * b - c * c;
    let largest = if rest > 0.0 { rest } else { 0.0 }.sqrt();
    // Swapping in registers avoids the stall of a load that spans several stores.
    let pair = |x: f32, y: f32| {
        (u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32).rotate_left(face % 2 * 32)
    };
    let (near, far) = (pair(largest, a), pair(b, c));
    let (low, high) =
        (select_unpredictable(face < 2, near, far), select_unpredictable(face < 2, far, near));
    [low, low >> 32, high, high >> 32].map(|bits| f32::from_bits(bits as u32))
}

/// Whether two unit quaternions are within 0.3° of each other.
pub fn allows(q: [f32; 4], decoded: [f32; 4]) -> bool {
    let sign = dot(q, decoded).signum();
    let miss = std::array::from_fn(|i| q[i] - sign * decoded[i]);
    2.0 * dot(miss, miss).sqrt() <= 0.3f32.to_radians()
}

/// A uniformly random rotation: a point of the unit ball, normalized.
pub fn sample(random: &mut Rng) -> [f32; 4] {
    loop {
        let q = [(); 4].map(|()| 2.0 * random.f32() - 1.0);
        let length = dot(q, q).sqrt();
        if (0.1..1.0).contains(&length) {
            return q.map(|x| x / length);
        }
    }
}
