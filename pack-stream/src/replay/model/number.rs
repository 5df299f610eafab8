//! Adaptive codes for whole numbers.

use pack_core::__private::bits::bits_for;
use pack_core::__private::entropy::{Adaptive, Coder};

/// Codes a symbol of `bits` bits, highest first, each in the context of those before it.
#[inline]
pub fn tree(coder: &mut impl Coder, nodes: &mut [Adaptive], bits: u32, symbol: usize) -> usize {
    let mut node = 1;
    for bit in (0..bits).rev() {
        node = 2 * node + usize::from(coder.adaptive(&mut nodes[node], symbol >> bit & 1 == 1));
    }
    node - (1 << bits)
}

/// Learns how large some numbers are. The bits below a number's leading one are sent as they are.
#[derive(Clone)]
pub struct Number {
    nonzero: Adaptive,
    negative: Adaptive,
    exponents: [Adaptive; 64],
}

impl Default for Number {
    fn default() -> Self {
        Self { nonzero: Adaptive::NEW, negative: Adaptive::NEW, exponents: [Adaptive::NEW; 64] }
    }
}

impl Number {
    pub fn unsigned(&mut self, coder: &mut impl Coder, value: u64) -> u64 {
        self.magnitude(coder, value, u64::BITS)
    }

    /// `value` fits in `width` bits, which is the same at every call.
    pub fn signed(&mut self, coder: &mut impl Coder, value: i64, width: u32) -> i64 {
        let magnitude = self.magnitude(coder, value.unsigned_abs(), width) as i64;
        let negative = magnitude != 0 && coder.adaptive(&mut self.negative, value < 0);
        if negative { magnitude.wrapping_neg() } else { magnitude }
    }

    /// Codes `value` by how far it lies from `base`.
    pub fn near(&mut self, coder: &mut impl Coder, base: u64, value: u64) -> u64 {
        base.wrapping_add_signed(self.signed(coder, value.wrapping_sub(base) as i64, u64::BITS))
    }

    fn magnitude(&mut self, coder: &mut impl Coder, value: u64, width: u32) -> u64 {
        if !coder.adaptive(&mut self.nonzero, value != 0) {
            return 0;
        }
        let bits = bits_for(width.saturating_sub(1).into());
        let exponent = tree(coder, &mut self.exponents, bits, (value | 1).ilog2() as usize) as u32;
        1 << exponent | coder.direct(value, exponent)
    }
}
