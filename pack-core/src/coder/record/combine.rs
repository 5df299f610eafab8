//! Makes a record from two of one variant, field by field.

use crate::Cause;
use crate::codec::Blend;
use crate::coder::{Decoder, Encoder};

/// Makes each field. All but `field` are for a field with the mark of that name.
#[allow(missing_docs)]
pub trait Combine {
    fn field<C: Decoder<T>, T>(&self, a: &T, b: &T) -> Result<T, Cause>;

    #[inline]
    fn discrete<C: Decoder<T>, T>(&self, a: &T, b: &T) -> Result<T, Cause> {
        self.field::<C, T>(a, b)
    }

    #[inline]
    fn teleport<C: Decoder<T> + Encoder<T>, T>(&self, a: &T, b: &T) -> Result<T, Cause> {
        self.field::<C, T>(a, b)
    }

    #[inline]
    fn velocity<C: Decoder<T>, T, D: Decoder<V>, V>(
        &self,
        a: &T,
        b: &T,
        _: [&V; 2],
    ) -> Result<T, Cause> {
        self.field::<C, T>(a, b)
    }
}

/// Copies the first, through so many recursive fields.
pub(super) struct Duplicating(pub u32);

impl Combine for Duplicating {
    #[inline]
    fn field<C: Decoder<T>, T>(&self, a: &T, _: &T) -> Result<T, Cause> {
        C::duplicate(a, self.0)
    }
}

impl Combine for Blend {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<C: Decoder<T>, T>(&self, a: &T, b: &T) -> Result<T, Cause> {
        C::interpolate(a, b, self)
    }

    #[inline]
    fn discrete<C: Decoder<T>, T>(&self, a: &T, _: &T) -> Result<T, Cause> {
        C::duplicate(a, u32::MAX)
    }

    /// The error goes up to the whole value, which is then copied.
    #[inline]
    fn teleport<C: Decoder<T> + Encoder<T>, T>(&self, a: &T, b: &T) -> Result<T, Cause> {
        if C::same(a, b, u32::MAX) {
            C::duplicate(a, u32::MAX)
        } else {
            Err(Cause::Custom("it teleports"))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn velocity<C: Decoder<T>, T, D: Decoder<V>, V>(
        &self,
        a: &T,
        b: &T,
        [start, end]: [&V; 2],
    ) -> Result<T, Cause> {
        let velocities = (self.seconds != 0.0).then(|| [D::floats(start), D::floats(end)]);
        C::interpolate(a, b, &Self { velocities, ..*self })
    }
}
