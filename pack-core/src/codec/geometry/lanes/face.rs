//! Splits quaternions into a face and the other components, and joins them again.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, i32x8, mask32x8, u8x16};

use super::components::{Components, Group};
use crate::codec::geometry::face::{OTHERS, SOURCES};
use crate::codec::geometry::math::each_axis;

/// A quaternion as the filters take it.
pub struct Split<C> {
    /// The face's component.
    pub pivot: C,
    /// Its magnitude, which one value has long before its face.
    pub largest: C,
    pub others: C,
    /// The squared length, off by at most three roundoffs.
    pub norm: C,
}

impl<C: Components> Split<C> {
    /// A bit for each quaternion that is finite, with a length from 2^-10 to 4. Then its sixth
    /// power fits an `f32`, and no component vanishes when `rotation` divides it by the largest.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn is_moderate(&self) -> u64 {
        let (least, most) = (self.norm.constant(1.0 / 1_048_576.0), self.norm.constant(16.0));
        self.norm.all_at_least(least) & most.all_at_least(self.norm)
    }
}

/// The face of one quaternion, and its parts.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn split_one<S: Simd>(simd: S, value: &[f32; 4]) -> (usize, Split<f32x4<S>>) {
    let q = f32x4::load_array_ref(simd, value);
    let (sizes, squares) = (q.abs(), q * q);
    let pairs = sizes.max(sizes.rotate_elements_left::<2>());
    let largest = pairs.max(pairs.reverse());
    let face = sizes.simd_eq(largest).to_bitmask().trailing_zeros() as usize & 3;
    let (pivot, others) = (f32x4::splat(simd, value[face]), others_of_one(face, q));
    let sums = squares + squares.rotate_elements_left::<2>();
    (face, Split { pivot, largest, others, norm: sums + sums.reverse() })
}

/// Drops the lane of the face.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn others_of_one<S: Simd>(face: usize, q: f32x4<S>) -> f32x4<S> {
    const SHUFFLES: [[u8; 16]; 4] = shuffles(OTHERS);
    q.swizzle_dyn_within_blocks(u8x16::load_array_ref(q.simd, &SHUFFLES[face & 3]))
}

/// Moves the fourth lane to the place of the face.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn join_one<S: Simd>(face: usize, parts: f32x4<S>) -> [f32; 4] {
    const SHUFFLES: [[u8; 16]; 4] = shuffles(SOURCES);
    let shuffle = u8x16::load_array_ref(parts.simd, &SHUFFLES[face & 3]);
    parts.swizzle_dyn_within_blocks(shuffle).to_array()
}

/// For each face, the bytes of the lanes that it lists. The last is repeated to make four.
const fn shuffles<const N: usize>(lanes: [[u8; N]; 4]) -> [[u8; 16]; 4] {
    let mut bytes = [[0; 16]; 4];
    let mut i = 0;
    while i < 64 {
        let (face, byte) = (i / 16, i % 16);
        let lane = if byte / 4 < N { byte / 4 } else { N - 1 };
        bytes[face][byte] = 4 * lanes[face][lane] + byte as u8 % 4;
        i += 1;
    }
    bytes
}

/// The faces of a group, as whether each is above 0, 1 and 2.
#[derive(Clone, Copy)]
pub struct Faces<S: Simd>(pub [mask32x8<S>; 3]);

impl<S: Simd> Faces<S> {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn split(q: [f32x8<S>; 4]) -> (Self, Split<Group<S>>) {
        let [x, y, z, w] = q;
        let (second, fourth) = (y.abs().simd_gt(x.abs()), w.abs().simd_gt(z.abs()));
        let (low, high) = (second.select(y, x), fourth.select(w, z));
        let upper = high.abs().simd_gt(low.abs());
        let above = [upper | second, upper, upper & fourth];
        let pivot = upper.select(high, low);
        let split = Split {
            pivot: Group([pivot; 3]),
            largest: Group([pivot.abs(); 3]),
            others: Group(each_axis!(i => above[i].select(q[i], q[i + 1]))),
            norm: Group([x.mul_add(x, y * y) + z.mul_add(z, w * w); 3]),
        };
        (Self(above), split)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn join(self, on_face: f32x8<S>, [a, b, c]: [f32x8<S>; 3]) -> [f32x8<S>; 4] {
        let [first, second, third] = self.0;
        [
            first.select(a, on_face),
            second.select(b, first.select(on_face, a)),
            third.select(c, second.select(on_face, b)),
            third.select(on_face, c),
        ]
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn from_numbers(faces: i32x8<S>) -> Self {
        Self(each_axis!(i => faces.simd_gt(i as i32)))
    }

    /// The faces as a code.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn code(self) -> f32x8<S> {
        self.numbers().to_float()
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn from_code(code: f32x8<S>) -> Self {
        Self::from_numbers(code.to_int())
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn numbers(self) -> i32x8<S> {
        -(self.0[0].to_vector() + self.0[1].to_vector() + self.0[2].to_vector())
    }
}
