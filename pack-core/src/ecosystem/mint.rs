//! mint's vectors, points and quaternion.

use crate::Pack;
use crate::types::viewed_as;

macro_rules! vectors {
    ($($type:ident $len:literal $($unit:ident)?),*) => {$(
        viewed_as!([T: Pack + Clone] mint::$type<T> as [T; $len], |it| it.clone().into(), it.into() $(, $unit)?);
    )*};
}

vectors!(Vector2 2, Vector3 3, Vector4 4, Point2 2, Point3 3, Quaternion 4 Rotation);
