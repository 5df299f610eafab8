//! The arithmetic that the codecs share. Its order of operations is part of the wire format.

use core::ops::{Add, Div, Mul, Sub};

use crate::Cause;

/// Adding this to a float below 2^51 leaves no bits for its fraction.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// Lengths whose powers, up to the sixth, neither overflow nor lose precision.
const SHORTEST: f64 = power_of_two(-150);
const LONGEST: f64 = power_of_two(150);

/// An `f64`, or one in each SIMD lane, so that both run the same operations in the same order.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// A constant of the same type. Lanes take their proof of the CPU's features from `self`.
    fn constant(self, value: f64) -> Self;
    fn magnitude(self) -> Self;
    fn root(self) -> Self;
}

impl Real for f64 {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn constant(self, value: f64) -> Self {
        value
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn root(self) -> Self {
        sqrt(self)
    }
}

/// An array of the expression for each of three axes. Unlike a closure, it is sure to be compiled
/// with the CPU features of the function around it.
macro_rules! each_axis {
    ($axis:ident => $body:expr) => {
        each_axis!(@ $axis, $body, 0 1 2)
    };
    (@ $axis:ident, $body:expr, $($i:literal)*) => {
        [$({
            let $axis: usize = $i;
            $body
        }),*]
    };
}

pub(crate) use each_axis;

/// Cuts an array short, or pads it with zeros.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn resize<T: Copy + Default, const M: usize, const N: usize>(from: [T; M]) -> [T; N] {
    core::array::from_fn(|i| if i < M { from[i] } else { T::default() })
}

pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// Rounds ties to even, for magnitudes below 2^51.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn round<R: Real>(x: R) -> R {
    (x + ROUNDER) - ROUNDER
}

/// [`round`] as an integer, without the cost of a saturating cast.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn round_to_int(x: f64) -> i64 {
    ((x + ROUNDER).to_bits() as i64).wrapping_sub(ROUNDER.to_bits() as i64)
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn sqrt(x: f64) -> f64 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(x);
}

/// A square root for error bounds, which are needed at compile time. Good to an ulp or two.
pub const fn const_sqrt(x: f64) -> f64 {
    if x == 0.0 {
        return 0.0;
    }
    let mut root = f64::from_bits((x.to_bits() >> 1) + (1023 << 51));
    let mut round = 0;
    while round < 5 {
        root = 0.5 * (root + x / root);
        round += 1;
    }
    root
}

/// The largest integer whose cube is at most `x`, for `x` below 2^72.
pub const fn cube_root(x: u128) -> u64 {
    let mut root = 0;
    let mut bit = 1 << 23;
    while bit > 0 {
        let larger = root | bit;
        if larger * larger * larger <= x {
            root = larger;
        }
        bit >>= 1;
    }
    root as u64
}

pub const fn clamp(x: i64, low: i64, high: i64) -> i64 {
    if x < low {
        low
    } else if x > high {
        high
    } else {
        x
    }
}

/// One instruction, where `f64::min` takes several to look out for NaN.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn at_most(x: f64, limit: f64) -> f64 {
    if x < limit { x } else { limit }
}

/// The counterpart of [`at_most`].
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn at_least(x: f64, limit: f64) -> f64 {
    if x > limit { x } else { limit }
}

/// `x`, negated if `negative`, without a branch.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn signed(x: i64, negative: bool) -> i64 {
    let mask = -i64::from(negative);
    (x ^ mask) - mask
}

/// Marks the least of three; the first of equals.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn least_of([a, b, c]: [f64; 3]) -> [bool; 3] {
    let second = b < a;
    let third = c < if second { b } else { a };
    [!second & !third, second & !third, third]
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn dot<R: Real, const N: usize>(a: [R; N], b: [R; N]) -> R {
    let mut sum = a[0] * b[0];
    for i in 1..N {
        sum = sum + a[i] * b[i];
    }
    sum
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn squared_distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    let difference: [f64; N] = core::array::from_fn(|i| a[i] - b[i]);
    dot(difference, difference)
}

/// Scales a vector of moderate length to length 1.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn normalize<R: Real, const N: usize>(mut v: [R; N]) -> [R; N] {
    let scale = (v[0].constant(1.0) / dot(v, v)).root();
    for x in &mut v {
        *x = *x * scale;
    }
    v
}

/// Rejects a vector that points nowhere, and gives any other a moderate length.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn moderate<const N: usize>(v: [f64; N]) -> Result<[f64; N], Cause> {
    if (SHORTEST..=LONGEST).contains(&taxicab_length(v)) {
        return Ok(v);
    }
    // Inline, since a call would make the usual path keep the vector in memory.
    if !v.iter().all(|x| x.is_finite()) {
        return Err(Cause::NotFinite);
    }
    let largest = v.iter().fold(0.0, |largest, x| x.abs().max(largest));
    if largest == 0.0 { Err(Cause::ZeroLength) } else { Ok(v.map(|x| x / largest)) }
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn taxicab_length<const N: usize>(v: [f64; N]) -> f64 {
    (1..N).fold(v[0].abs(), |sum, i| sum + v[i].abs())
}

/// Of `q` and `-q`, the one whose last non-zero component is positive.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn canonical_sign<const N: usize>(q: [f64; N]) -> [f64; N] {
    let last = q.into_iter().rfind(|&x| x != 0.0).unwrap_or(0.0);
    q.map(|x| x * 1.0f64.copysign(last))
}
