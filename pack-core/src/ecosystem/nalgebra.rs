//! nalgebra's fixed-size vectors, points and quaternions.

use nalgebra035::{Point, Quaternion, SVector, Scalar, Unit};

use crate::Pack;
use crate::types::viewed_as;

viewed_as!(
    [T: Pack + Scalar, const N: usize] SVector<T, N> as [T; N],
    |it| it.clone().into(),
    it.into()
);
viewed_as!(
    [T: Pack + Scalar, const N: usize] Point<T, N> as [T; N],
    |it| it.coords.clone().into(),
    it.into()
);
viewed_as!([T: Pack + Scalar] Quaternion<T> as [T; 4], |it| it.coords.clone().into(), it.into(), Rotation);

// Normalizing would move a decoded value off its code, and not alike on every platform.
viewed_as!(
    [T: Pack + Scalar, const N: usize] Unit<SVector<T, N>> as [T; N],
    |it| it.clone().into_inner().into(),
    Unit::new_unchecked(it.into()),
    Direction
);
viewed_as!(
    [T: Pack + Scalar] Unit<Quaternion<T>> as [T; 4],
    |it| it.coords.clone().into(),
    Unit::new_unchecked(it.into()),
    Rotation
);
