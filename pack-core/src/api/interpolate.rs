//! Values between two others.

use crate::codec::Blend;
use crate::coder::{Auto, Decoder, Plain};
use crate::{Decode, Pack};

/// The value at `t` on the way from `a`, at 0, to `b`, at 1. Beyond those it extrapolates.
///
/// | Field | Between `a` and `b` |
/// |---|---|
/// | A float or a vector | Linear, and not snapped to its grid |
/// | `wrap` | The short way round, within its range |
/// | A direction, a rotation, or a quaternion type | The shortest arc, of unit length |
/// | `#[pack(discrete)]`, integers, strings, columns; variants, lengths or keys that differ | `a`, until `t` reaches 1 |
/// | `#[pack(teleport)]`, at any depth | If it differs, the whole value is `a` until `t` reaches 1 |
/// | `#[pack(skip)]` | Its default |
///
/// ```
/// use pack_core::{Pack, interpolate};
///
/// #[derive(Debug, PartialEq, Pack)]
/// struct Kart {
///     #[delta(scale = 1)]
///     distance: f32,
///     #[quant(bits = 8, min = 0, max = 360, wrap)]
///     heading: f32,
///     lap: u8,
/// }
///
/// let a = Kart { distance: 10.0, heading: 350.0, lap: 1 };
/// let b = Kart { distance: 11.0, heading: 30.0, lap: 2 };
/// assert_eq!(interpolate(&a, &b, 0.5), Kart { distance: 10.5, heading: 10.0, lap: 1 });
/// ```
///
/// # Panics
/// If the nearer value can't be copied: a [`Convert`](crate::Convert) refuses it, or a `RefCell` in
/// it is mutably borrowed.
#[inline]
pub fn interpolate<T: Pack>(a: &T, b: &T, t: f32) -> T {
    interpolate_over(a, b, t.into(), 0.0)
}

/// The same for values that are so many seconds apart, which lets it follow their velocities.
#[inline]
pub fn interpolate_over<T: Decode>(a: &T, b: &T, t: f64, seconds: f64) -> T {
    let (first, second, blend) = Blend::between(a, b, t, seconds);
    Auto::<Plain>::interpolate(first, second, &blend).unwrap_or_else(|_| duplicate(first))
}

/// A copy of a type that need not be `Clone`.
pub fn duplicate<T: Decode>(value: &T) -> T {
    Auto::<Plain>::duplicate(value, u32::MAX)
        .unwrap_or_else(|cause| panic!("can't copy the value: {cause}"))
}
