//! The entry points.

mod decode;
mod encode;

pub use decode::*;
pub use encode::*;

#[cfg(feature = "alloc")]
pub use crate::coder::clamped;

/// The length of every message of a type, if all have the same.
const fn fixed_len<T: crate::Encode + ?Sized>() -> Option<usize> {
    match crate::schema::schema_of::<T>().fixed_bits() {
        Some(bits) if bits < u32::MAX as u64 => Some(bits.div_ceil(8) as usize),
        _ => None,
    }
}
