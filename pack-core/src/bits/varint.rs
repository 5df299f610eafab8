//! Numbers whose cost grows with their magnitude: the number's bit length as an order-1
//! exponential Golomb code, then its bits below the leading one.

use super::{BitReader, ReadBits, WINDOW_BITS, WriteBits, bits_for, mask};
use crate::Cause;

/// The cost of a number of this bit length.
#[inline]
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

/// The greatest bit length of a **short** number, whose code and the next one's prefix lie in one
/// window.
pub(crate) const SHORT: u32 = 38;
/// The longest prefix of a short number.
const PREFIX_BITS: u32 = 10;
const _: () = assert!(cost(SHORT) + PREFIX_BITS <= WINDOW_BITS);

/// By bit length: a short number's code is `number × factor + addend`, which moves it above the
/// prefix and swaps its leading one for that.
struct Codes {
    factor: [u64; SHORT as usize + 1],
    addend: [u64; SHORT as usize + 1],
    cost: [u8; SHORT as usize + 1],
}

const CODES: &Codes = &{
    let mut codes = Codes { factor: [0; _], addend: [0; _], cost: [0; _] };
    let mut length = 0;
    while length <= SHORT {
        let ((prefix, prefix_bits), i) = (length_code(length), length as usize);
        codes.factor[i] = 1 << prefix_bits;
        codes.addend[i] = prefix.wrapping_sub(leading_one(length) << prefix_bits);
        codes.cost[i] = cost(length) as u8;
        length += 1;
    }
    codes
};

/// What the first bits of a code say. A code that is not short gets a cost of zero, and a length
/// that makes a number that is not short either.
struct Prefixes {
    cost: [u8; 1 << PREFIX_BITS],
    prefix_bits: [u8; 1 << PREFIX_BITS],
    length: [u8; 1 << PREFIX_BITS],
    /// By length.
    leading_one: [u64; 64],
    mask: [u64; 64],
}

static PREFIXES: Prefixes = {
    let mut all = Prefixes {
        cost: [0; _],
        prefix_bits: [0; _],
        length: [63; _],
        leading_one: [0; _],
        mask: [0; _],
    };
    let mut length = 0;
    while length < 64 {
        (all.leading_one[length as usize], all.mask[length as usize]) =
            (leading_one(length), mask(length));
        let (prefix, prefix_bits) = length_code(length);
        let mut bits = prefix as usize;
        while length <= SHORT && bits < 1 << PREFIX_BITS {
            (all.cost[bits], all.prefix_bits[bits]) = (cost(length) as u8, prefix_bits as u8);
            all.length[bits] = length as u8;
            bits += 1 << prefix_bits;
        }
        length += 1;
    }
    all
};

const fn leading_one(length: u32) -> u64 {
    1 << length >> 1
}

/// The code of a short number, and its cost.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) fn short_code(value: u64) -> (u64, u32) {
    // The extra one spares a test for zero.
    let length = ((value & mask(SHORT)) << 1 | 1).ilog2() as usize;
    (
        value.wrapping_mul(CODES.factor[length]).wrapping_add(CODES.addend[length]),
        CODES.cost[length].into(),
    )
}

/// Writes a number of at most `length` bits, which is a constant.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) fn write_within(length: u32, value: u64, out: &mut impl WriteBits) {
    if length > SHORT {
        return write(value, out);
    }
    let (code, count) = short_code(value & mask(length));
    out.put_up_to(code, count, cost(length));
}

/// Looks at short numbers that follow one another, with no branch. Each one's prefix is taken from
/// the window before, so that it need not wait for its own load.
#[derive(Default)]
pub(crate) struct Lookahead {
    /// The cost of the numbers so far.
    pub offset: u32,
    prefix: Option<u64>,
}

impl Lookahead {
    /// The next number. If it is not short, nor is the one returned.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn next(&mut self, input: &impl ReadBits) -> u64 {
        let window = input.peek_at(self.offset);
        let (value, count) = short_value(self.prefix.unwrap_or(window), window);
        *self = Self { offset: self.offset + count, prefix: Some(window.wrapping_shr(count)) };
        value
    }
}

/// The number whose code starts `window`, and its cost. `prefix` starts with the same bits, but may
/// be known sooner. If the number is not short, nor is the one returned.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn short_value(prefix: u64, window: u64) -> (u64, u32) {
    let i = (prefix & mask(PREFIX_BITS)) as usize;
    let length = usize::from(PREFIXES.length[i] % 64);
    let rest = window.wrapping_shr(PREFIXES.prefix_bits[i].into());
    ((rest | PREFIXES.leading_one[length]) & PREFIXES.mask[length], PREFIXES.cost[i].into())
}

/// Writes a number.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn write(value: u64, out: &mut impl WriteBits) {
    let (code, count) = if value <= mask(SHORT) {
        short_code(value)
    } else {
        let length = bits_for(value);
        let (prefix, prefix_bits) = length_code(length);
        // The lowest bits go with the prefix, so that the rest is no longer than a short code.
        out.put_up_to(prefix | (value & mask(24)) << prefix_bits, prefix_bits + 24, 36);
        ((value & mask(length - 1)) >> 24, length - 25)
    };
    out.put_up_to(code, count, cost(SHORT));
}

/// Reads a number.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn read(input: &mut impl ReadBits) -> Result<u64, Cause> {
    let window = input.peek_at(0);
    let (value, count) = short_value(window, window);
    if count != 0 && input.advance(count) {
        return Ok(value);
    }
    let (bytes, position) = input.unread();
    let (value, count) = read_long(bytes, position)?;
    if input.advance(count) { Ok(value) } else { Err(Cause::Truncated) }
}

/// Any number and its cost, or why there is none.
#[inline(never)]
fn read_long(bytes: &[u8], position: u64) -> Result<(u64, u32), Cause> {
    let mut input = BitReader::at(bytes, position);
    let length = read_length(&mut input, 64)?;
    let rest = input.take(length.saturating_sub(1)).ok_or(Cause::Truncated)?;
    Ok((if length == 0 { 0 } else { 1 << (length - 1) | rest }, cost(length)))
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
