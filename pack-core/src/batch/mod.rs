//! Codes many values of a run at once.
//!
//! | Values | Go through |
//! |---|---|
//! | Bytes | A copy at the bit offset |
//! | Records of a fixed size | `fixed`, a record to a SIMD lane |
//! | Small records of varying size | `varying`, one after another with few checks |
//! | Narrow numbers that SIMD has left | `words`, several to a word |
//!
//! Each takes as many of the first values as it can, and returns their number. None reports errors:
//! it stops short of whatever is wrong, and the code for single values then finds it.

// Only the scalar fallback is reached on a target with no SIMD.
#![cfg_attr(
    not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )),
    allow(unused)
)]

#[cfg(feature = "simd")]
mod destination;
#[cfg(feature = "simd")]
mod fixed;
#[cfg(feature = "simd")]
mod group;
#[cfg(feature = "simd")]
mod queues;
mod silent;
#[cfg(feature = "simd")]
mod varying;
mod words;

#[cfg(feature = "simd")]
use destination::{Destination, Fresh, InPlace};
#[cfg(feature = "simd")]
pub(crate) use fixed::has_lanes;

use crate::bits::ReadBits;
use crate::coder::{Collect, Decoder, Encoder};
use crate::{BitReader, BitWriter};

#[cfg(not(feature = "simd"))]
pub(crate) const fn has_lanes(_: &crate::codec::Leaf) -> bool {
    false
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode<C: Encoder<T>, T>(values: &[T], writer: &mut BitWriter<'_>) -> usize {
    if const { is_byte::<C, T>() }
        && let Some(bytes) = C::as_bytes(values)
    {
        writer.write_bytes(bytes);
        return values.len();
    }
    #[cfg(feature = "simd")]
    let done = if const { fixed::suits::<C, T>() } {
        fixed::encode::<C, T>(values, writer)
    } else if const { varying::encodes::<C, T>() } {
        varying::encode::<C, T>(values, writer)
    } else {
        0
    };
    #[cfg(not(feature = "simd"))]
    let done = 0;
    if const { words::suits::<C, T>() } {
        done + words::encode::<C, T>(&values[done..], |bits, count| {
            writer.put_branchless(bits, count)
        })
    } else {
        done
    }
}

/// Adds up to `count` values to `out`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn decode<E: Encoder<T>, D: Decoder<T>, T>(
    count: usize,
    out: &mut impl Collect<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    if const { is_byte::<E, T>() }
        && D::as_bytes_mut(&mut []).is_some()
        && reader.remaining_bits() / 8 >= count as u64
        && let Some(targets) = out.push_blanks(count, words::zero::<D, T>)
    {
        return decode_bytes::<D, T>(targets, reader);
    }
    #[cfg(feature = "simd")]
    let done = in_lanes::<E, D, T>(Fresh(out, count), reader);
    #[cfg(not(feature = "simd"))]
    let done = 0;
    if const { words::suits::<E, T>() } {
        done + words::decode::<E, D, T>(count - done, |_, value| out.push(value), reader)
    } else {
        done
    }
}

/// Decodes into existing values, which keep their skipped fields.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn decode_into<E: Encoder<T>, D: Decoder<T>, T>(
    targets: &mut [T],
    reader: &mut BitReader<'_>,
) -> usize {
    if const { is_byte::<E, T>() } && D::as_bytes_mut(&mut []).is_some() {
        return decode_bytes::<D, T>(targets, reader);
    }
    #[cfg(feature = "simd")]
    let done = in_lanes::<E, D, T>(InPlace(targets), reader);
    #[cfg(not(feature = "simd"))]
    let done = 0;
    if const { words::suits::<E, T>() } {
        let rest = &mut targets[done..];
        done + words::decode::<E, D, T>(rest.len(), |i, value| rest[i] = value, reader)
    } else {
        done
    }
}

const fn is_byte<C: Encoder<T>, T>() -> bool {
    C::FITS_WORD && C::SCHEMA.min_bits == 8 && size_of::<T>() == 1
}

#[inline]
fn decode_bytes<D: Decoder<T>, T>(targets: &mut [T], reader: &mut BitReader<'_>) -> usize {
    match D::as_bytes_mut(targets).map(|bytes| reader.take_bytes(bytes)) {
        Some(Ok(())) => targets.len(),
        _ => 0,
    }
}

#[cfg(feature = "simd")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn in_lanes<E: Encoder<T>, D: Decoder<T>, T>(
    destination: impl Destination<T>,
    reader: &mut BitReader<'_>,
) -> usize {
    if const { fixed::suits::<E, T>() } {
        fixed::decode::<E, D, T>(destination, reader)
    } else if const { varying::decodes::<E, T>() } {
        varying::decode::<E, D, T>(destination, reader)
    } else {
        0
    }
}
