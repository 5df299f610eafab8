//! Bits that stay in a register.

use super::{ReadBits, WriteBits};

/// Up to 64 bits, gathered to be written at once, or taken at once to be read one by one.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub(crate) bits: u64,
    pub(crate) count: u32,
}

impl Word {
    pub(crate) const EMPTY: Self = Self { bits: 0, count: 0 };
    /// A single set bit.
    pub(crate) const ONE: Self = Self { bits: 1, count: 1 };

    /// These bits and then one more.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn then(mut self, bit: bool) -> Self {
        self.put(bit.into(), 1);
        self
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub(crate) fn write(self, out: &mut impl WriteBits) {
        out.put(self.bits, self.count);
    }
}

impl WriteBits for Word {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        debug_assert!(self.count + count <= 64);
        self.bits |= value.wrapping_shl(self.count);
        self.count += count;
    }
}

/// Whoever made the word has checked that its bits were there.
impl ReadBits for Word {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek_at(&self, offset: u32) -> u64 {
        self.bits.unbounded_shr(offset)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn advance(&mut self, count: u32) -> bool {
        self.bits = self.bits.unbounded_shr(count);
        true
    }

    #[inline]
    fn unread(&self) -> (&[u8], u64) {
        (&[], 0)
    }
}
