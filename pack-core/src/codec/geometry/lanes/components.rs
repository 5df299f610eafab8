//! The three components beside a quaternion's face, so that one filter serves both layouts.

use core::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8};

use crate::codec::geometry::math::each_axis;

/// The most that rounding to `f32` changes a number, as a fraction of it.
pub const ROUNDOFF: f32 = f32::EPSILON / 2.0;

/// Three components of each value. A number that belongs to the whole value is repeated in all.
pub trait Components:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn constant(self, value: f32) -> Self;
    fn magnitude(self) -> Self;
    fn root(self) -> Self;
    fn nearest_integer(self) -> Self;
    fn with_sign_of(self, sign: Self) -> Self;
    fn at_most(self, limit: Self) -> Self;
    fn at_least(self, limit: Self) -> Self;
    /// `self * factor + term`, fused where that is faster.
    fn times_plus(self, factor: Self, term: Self) -> Self;
    /// The sum of the three.
    fn total(self) -> Self;
    /// The sum of the three products.
    fn dot(self, other: Self) -> Self;
    /// A bit for each value, set if all three are at least the limit's and none is NaN.
    fn all_at_least(self, limit: Self) -> u64;
}

/// Eight values, with a vector for each component.
#[derive(Clone, Copy)]
pub struct Group<S: Simd>(pub [f32x8<S>; 3]);

/// The methods that treat each component alike, as a vector's own.
macro_rules! componentwise {
    ($layout:ident) => {
        componentwise!($layout magnitude = abs());
        componentwise!($layout root = sqrt());
        componentwise!($layout nearest_integer = round_ties_even());
        componentwise!($layout with_sign_of = copysign(sign));
        componentwise!($layout at_most = min(limit));
        componentwise!($layout at_least = max(limit));
        componentwise!($layout times_plus = mul_add(factor, term));
    };
    (single $name:ident = $method:ident($($argument:ident),*)) => {
        #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
        fn $name(self, $($argument: Self),*) -> Self {
            self.$method($($argument),*)
        }
    };
    (group $name:ident = $method:ident($($argument:ident),*)) => {
        #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
        fn $name(self, $($argument: Self),*) -> Self {
            Self(each_axis!(i => self.0[i].$method($($argument.0[i]),*)))
        }
    };
}

/// One value. The fourth lane repeats the third, so that it passes the same tests.
impl<S: Simd> Components for f32x4<S> {
    componentwise!(single);

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn total(self) -> Self {
        self.constant(self[0]) + self.constant(self[1]) + self.constant(self[2])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dot(self, other: Self) -> Self {
        (self * other).total()
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn all_at_least(self, limit: Self) -> u64 {
        self.simd_ge(limit).all_true().into()
    }
}

impl<S: Simd> Components for Group<S> {
    componentwise!(group);

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn constant(self, value: f32) -> Self {
        Self([f32x8::splat(self.0[0].simd, value); 3])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn total(self) -> Self {
        Self([self.0[0] + self.0[1] + self.0[2]; 3])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dot(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([c.mul_add(z, b.mul_add(y, a * x)); 3])
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn all_at_least(self, limit: Self) -> u64 {
        let [a, b, c] = each_axis!(i => self.0[i].simd_ge(limit.0[i]));
        (a & b & c).to_bitmask()
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Group<S> {
            type Output = Self;

            componentwise!(group $method = $method(other));
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
