//! The fixed-point numbers of the predictor.

/// Amounts of codes have this many bits after the point.
pub const POINT: u32 = 10;
/// One code.
pub const ONE: i64 = 1 << POINT;
/// Levels are logarithms of amounts, and this is a factor of two.
pub const OCTAVE: i32 = 256;

/// The level of an amount that is not negative, with straight lines between the powers of two. An
/// eighth of a code is added, so that zero has a level.
#[inline]
pub fn level_of(amount: i64) -> i32 {
    let amount = (amount + ONE / 8) as u64;
    let zeros = amount.leading_zeros();
    (62 - POINT as i32 - zeros as i32) * OCTAVE + (amount << zeros >> 55) as i32
}

/// The amount at a level between −10 and 44 octaves.
#[inline]
pub const fn amount_at(level: i32) -> i64 {
    ((OCTAVE + (level & (OCTAVE - 1))) as i64) << ((level >> 8) + POINT as i32) >> 8
}
