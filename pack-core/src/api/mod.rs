//! The entry points.

mod decode;
mod describe;
mod encode;
pub(crate) mod interpolate;

pub use decode::*;
pub use describe::*;
pub use encode::*;
pub use interpolate::interpolate;

#[cfg(feature = "alloc")]
pub use crate::coder::clamped;

/// The length of every message of a type, if all have the same.
const fn fixed_len<T: crate::Encode + ?Sized>() -> Option<usize> {
    match crate::coder::schema_of::<T>().fixed_bits() {
        Some(bits) if bits < u32::MAX as u64 => Some(bits.div_ceil(8) as usize),
        _ => None,
    }
}

/// The same, if it is so short that coding a message is best done in the caller.
const fn inline_len<T: crate::Encode + ?Sized>() -> Option<usize> {
    match fixed_len::<T>() {
        Some(len @ ..=32) => Some(len),
        _ => None,
    }
}
