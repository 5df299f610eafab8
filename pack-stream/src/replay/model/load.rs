//! What a chunk asks of its reader.
//!
//! A likely frame takes almost no bits, so a few bytes could stand for any number of entities and
//! frames. A chunk must therefore have bytes in proportion to its load, and is padded if need be.

use pack_core::__private::walk::Budget;
use pack_core::Cause;

const WORK_PER_BYTE: u64 = 4096;
const PARTS_PER_BYTE: u64 = 64;

/// The time and the memory that some frames take.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// Of all the frames together.
    pub work: u64,
    /// Of the largest frame.
    pub parts: u64,
}

impl Load {
    /// The most that a body of `len` bytes may ask for.
    pub fn allowed_by(len: u64) -> Self {
        Self { work: len.saturating_mul(WORK_PER_BYTE), parts: len.saturating_mul(PARTS_PER_BYTE) }
    }

    /// The shortest body that may ask for this.
    pub fn least_len(self) -> u64 {
        self.work.div_ceil(WORK_PER_BYTE).max(self.parts.div_ceil(PARTS_PER_BYTE))
    }
}

/// What is left for the rest of a frame.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub left: Load,
    /// How deep a value may be.
    pub budget: Budget,
}

impl Allowance {
    /// For a frame that has been checked already.
    pub const UNLIMITED: Self =
        Self { left: Load { work: u64::MAX, parts: u64::MAX }, budget: Budget::UNLIMITED };

    #[inline]
    pub fn spend(&mut self, work: u64, parts: u64) -> Result<(), Cause> {
        let left = self.left.work.checked_sub(work).zip(self.left.parts.checked_sub(parts));
        (self.left.work, self.left.parts) = left.ok_or(Cause::AllocationLimit)?;
        Ok(())
    }
}
