//! Numbers whose cost grows with their magnitude: the number's bit length as an order-1
//! exponential Golomb code, then its bits below the leading one.

use super::{ReadBits, WriteBits, bits_for, mask};
use crate::Cause;

/// The cost of a number of this bit length.
pub const fn cost(length: u32) -> u32 {
    2 * (length + 2).ilog2() + length.saturating_sub(1)
}

/// Orders signed numbers by magnitude: 0, −1, 1, −2, …
#[inline]
pub const fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

/// The inverse of [`zigzag`].
#[inline]
pub const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// Writes a number.
#[inline]
pub fn write(value: u64, out: &mut impl WriteBits) {
    let length = bits_for(value);
    let (prefix, prefix_bits) = length_code(length);
    let rest = length.saturating_sub(1);
    if rest <= 48 {
        out.put(prefix | (value & mask(rest)) << prefix_bits, prefix_bits + rest);
    } else {
        out.put(prefix, prefix_bits);
        out.put(value & mask(rest), rest);
    }
}

/// Reads a number.
#[inline]
pub fn read(input: &mut impl ReadBits) -> Result<u64, Cause> {
    match read_length(input, 64)? {
        0 => Ok(0),
        length => Ok(1 << (length - 1) | input.take(length - 1).ok_or(Cause::Truncated)?),
    }
}

/// Writes a 128-bit number; one that fits in 64 bits comes out as from [`write()`].
pub fn write_wide(value: u128, out: &mut impl WriteBits) {
    let length = u128::BITS - value.leading_zeros();
    let (prefix, prefix_bits) = length_code(length);
    out.put(prefix, prefix_bits);
    put_wide(value, length.saturating_sub(1), out);
}

/// Reads a 128-bit number.
pub fn read_wide(input: &mut impl ReadBits) -> Result<u128, Cause> {
    match read_length(input, 128)? {
        0 => Ok(0),
        length => Ok(1 << (length - 1) | take_wide(length - 1, input)?),
    }
}

/// Writes the lowest `count` bits of `value`, at most 128.
#[inline]
pub(crate) fn put_wide(value: u128, count: u32, out: &mut impl WriteBits) {
    out.put(value as u64 & mask(count), count.min(64));
    if count > 64 {
        out.put((value >> 64) as u64 & mask(count - 64), count - 64);
    }
}

#[inline]
pub(crate) fn take_wide(count: u32, input: &mut impl ReadBits) -> Result<u128, Cause> {
    let low = input.take(count.min(64)).ok_or(Cause::Truncated)?;
    let high = if count > 64 { input.take(count - 64).ok_or(Cause::Truncated)? } else { 0 };
    Ok(u128::from(high) << 64 | u128::from(low))
}

/// With `length + 2` written as a one and `k` more bits: `k − 1` zeros, a one, and those bits.
#[inline]
const fn length_code(length: u32) -> (u64, u32) {
    let k = (length + 2).ilog2();
    let low = (length + 2) as u64 & mask(k);
    ((low << 1 | 1) << (k - 1), 2 * k)
}

#[inline]
fn read_length(input: &mut impl ReadBits, max: u32) -> Result<u32, Cause> {
    let k = input.peek().trailing_zeros().min(7) + 1;
    let code = input.take(2 * k).ok_or(Cause::Truncated)?;
    let length = (1 << k | (code >> k) as u32) - 2;
    if length <= max { Ok(length) } else { Err(Cause::InvalidCode) }
}
