//! A quaternion as a face, which is its largest component, and the other three.

use super::math::{clamp, signed};

/// The components that are not the face, in order.
pub const OTHERS: [[u8; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];

/// Where each component is among the others followed by the face's own.
pub const SOURCES: [[u8; 4]; 4] = [[3, 0, 1, 2], [0, 3, 1, 2], [0, 1, 3, 2], [0, 1, 2, 3]];

/// The position of the largest magnitude; the first of equals.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn largest(q: [f64; 4]) -> usize {
    let [x, y, z, w] = q.map(f64::abs);
    let (low, high) = (usize::from(y > x), 2 + usize::from(w > z));
    let (of_low, of_high) = (if y > x { y } else { x }, if w > z { w } else { z });
    core::hint::select_unpredictable(of_high > of_low, high, low)
}

/// The components that are not the face.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn others<T: Copy>(q: [T; 4], face: usize) -> [T; 3] {
    OTHERS[face & 3].map(|i| q[usize::from(i & 3)])
}

/// Undoes the split into a face and the others.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn join<T: Copy>(face: usize, on_face: T, others: [T; 3]) -> [T; 4] {
    // Gathering is faster than scattering, whose stores a wider load would have to wait for.
    let parts = [others[0], others[1], others[2], on_face];
    SOURCES[face & 3].map(|i| parts[usize::from(i & 3)])
}

/// The others of `q` or `-q`, whichever is not negative on `face`, each kept within `±limit`.
#[inline]
pub fn seen_from(q: [i64; 4], face: usize, limit: i64) -> [i64; 3] {
    others(q, face).map(|k| clamp(signed(k, q[face & 3] < 0), -limit, limit))
}
