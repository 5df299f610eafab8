//! Division by a number that is known in advance, as a multiplication (Granlund and Montgomery).

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divisor {
    pub value: u64,
    /// 2^(63 + shift) / value, rounded up.
    reciprocal: u64,
    shift: u32,
}

impl Divisor {
    /// The value must be from 1 to 2^63.
    pub const fn new(value: u64) -> Self {
        let shift = value.next_power_of_two().ilog2();
        Self { value, reciprocal: (1u128 << (63 + shift)).div_ceil(value as u128) as u64, shift }
    }

    /// The quotient and the remainder of a dividend below 2^63.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn divide(&self, dividend: u64) -> (u64, u64) {
        let product = u128::from(2 * dividend) * u128::from(self.reciprocal);
        let quotient = (product >> 64) as u64 >> self.shift;
        (quotient, dividend - quotient * self.value)
    }

    /// The same for any dividend.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn divide_wide(&self, dividend: u64) -> (u64, u64) {
        let (half, left) = self.divide(dividend >> 1);
        let left = 2 * left + (dividend & 1);
        let carry = u64::from(left >= self.value);
        (2 * half + carry, left - (carry.wrapping_neg() & self.value))
    }
}
