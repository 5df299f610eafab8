//! The limits and the numbers of the format.

use crate::codec::{FloatWidth, Primitive};

pub(super) const MAX_NODES: u64 = 1 << 16;
/// Fields and variants, in all.
pub(super) const MAX_MEMBERS: u64 = 1 << 16;
/// A leaf takes far more memory than other nodes do.
pub(super) const MAX_LEAVES: u64 = 1 << 14;
pub(super) const MAX_NAME_LEN: u64 = 255;

/// Dividing a whole number by one of these is exact to the last bit on every platform.
pub(super) const POWERS_OF_TEN: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The numbers of the kinds of node.
pub(super) mod kind {
    pub const BITS: u32 = 4;
    pub const LEAF: u64 = 0;
    pub const STRUCT: u64 = 1;
    pub const ENUM: u64 = 2;
    pub const OPTION: u64 = 3;
    pub const ARRAY: u64 = 4;
    pub const SEQUENCE: u64 = 5;
    pub const STRING: u64 = 6;
    pub const SET: u64 = 7;
    pub const MAP: u64 = 8;
    pub const RECURSIVE: u64 = 9;
}

/// The form of a leaf that follows those of a scalar (0) and of arrays of one to four.
pub(super) const GEOMETRY_FORM: u64 = 5;

/// The primitive with this number.
pub(super) fn primitive(number: u64) -> Option<Primitive> {
    Some(match number {
        0 => Primitive::Bool,
        1 => Primitive::Char,
        2 => Primitive::Float(FloatWidth::F32),
        3 => Primitive::Float(FloatWidth::F64),
        4..24 => Primitive::Integer {
            bits: 8 << (number / 4 - 1),
            signed: number & 1 != 0,
            nonzero: number & 2 != 0,
        },
        _ => return None,
    })
}
