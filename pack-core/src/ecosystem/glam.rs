//! glam's vectors and quaternions. Each version's types are distinct, so all can be on at once.

use crate::types::viewed_as;

macro_rules! vectors {
    ($glam:ident, $($scalar:ty: $($type:ident $len:literal $($unit:ident)?),*;)*) => {$($(
        viewed_as!([] $glam::$type as [$scalar; $len], |it| (*it).into(), $glam::$type::from_array(it) $(, $unit)?);
    )*)*};
}

macro_rules! version {
    ($glam:ident) => {
        vectors! { $glam,
            f32: Vec2 2, Vec3 3, Vec3A 3, Vec4 4, Quat 4 Rotation;
            f64: DVec2 2, DVec3 3, DVec4 4, DQuat 4 Rotation;
            bool: BVec2 2, BVec3 3, BVec3A 3, BVec4 4, BVec4A 4;
            i8: I8Vec2 2, I8Vec3 3, I8Vec4 4;
            u8: U8Vec2 2, U8Vec3 3, U8Vec4 4;
            i16: I16Vec2 2, I16Vec3 3, I16Vec4 4;
            u16: U16Vec2 2, U16Vec3 3, U16Vec4 4;
            i32: IVec2 2, IVec3 3, IVec4 4;
            u32: UVec2 2, UVec3 3, UVec4 4;
            i64: I64Vec2 2, I64Vec3 3, I64Vec4 4;
            u64: U64Vec2 2, U64Vec3 3, U64Vec4 4;
            isize: ISizeVec2 2, ISizeVec3 3, ISizeVec4 4;
            usize: USizeVec2 2, USizeVec3 3, USizeVec4 4;
        }
    };
}

#[cfg(feature = "glam032")]
version!(glam032);
#[cfg(feature = "glam033")]
version!(glam033);
#[cfg(feature = "glam034")]
version!(glam034);
