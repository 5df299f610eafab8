//! What decoding may use.

/// Bounds on what untrusted bytes can make a decoder do. The decoding functions are also methods
/// of this type.
///
/// ```
/// use pack_core::{Cause, Limits};
///
/// let bytes = pack_core::encode(&vec![0u64; 1000])?;
/// let tight = Limits::new().max_allocation(4096);
/// assert_eq!(tight.decode::<Vec<u64>>(&bytes).unwrap_err().cause(), Cause::AllocationLimit);
/// # Ok::<(), pack_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    depth: u32,
    allocation: Option<usize>,
}

impl Limits {
    pub(crate) const DEFAULT_DEPTH: u32 = 128;
    const LEAST_ALLOCATION: usize = 16 << 20;
    #[cfg(feature = "alloc")]
    const LEAST_BULK_ALLOCATION: usize = 2 << 30;
    const ALLOCATION_PER_BYTE: usize = 256;

    /// The defaults: a depth of 128, and an allocation of 16 MiB or 256 times the input, whichever
    /// is larger. The `bulk` format has 2 GiB in place of those 16 MiB.
    #[inline]
    pub const fn new() -> Self {
        Self { depth: Self::DEFAULT_DEPTH, allocation: None }
    }

    /// Sets how many recursive fields may lie one within another. Decoding also stops once they have
    /// taken 12 KiB of stack for each level allowed, or 1.5 MiB if that is more.
    #[must_use]
    pub const fn max_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Sets the bytes that the decoded strings, boxes and collections may hold in all. Each
    /// element counts its size, and at least one byte.
    #[must_use]
    pub const fn max_allocation(self, bytes: usize) -> Self {
        Self { allocation: Some(bytes), ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn depth(&self) -> u32 {
        self.depth
    }

    #[doc(hidden)]
    #[inline]
    pub fn allocation_for(&self, input_len: usize) -> usize {
        let scaled = input_len.saturating_mul(Self::ALLOCATION_PER_BYTE);
        self.allocation.unwrap_or(scaled.max(Self::LEAST_ALLOCATION))
    }

    /// These limits for so many bytes of tables.
    #[cfg(feature = "alloc")]
    pub(crate) fn for_bulk(self, input_len: usize) -> Self {
        let usual = self.allocation_for(input_len).max(Self::LEAST_BULK_ALLOCATION);
        self.max_allocation(self.allocation.unwrap_or(usual))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// How far the stack may grow inside a recursive field. Counting levels is not enough where each
/// holds a large array.
#[derive(Clone, Copy, Debug)]
pub struct StackBound {
    start: usize,
    bytes: usize,
}

impl StackBound {
    /// At the default depth this is 1.5 MiB, which leaves a thread of the default size some room.
    const BYTES_PER_LEVEL: usize = 12 << 10;

    pub(crate) fn from_here(depth: u32) -> Self {
        let levels = depth.max(Limits::DEFAULT_DEPTH) as usize;
        Self { start: stack_position(), bytes: levels.saturating_mul(Self::BYTES_PER_LEVEL) }
    }

    pub(crate) fn is_exceeded(self) -> bool {
        self.start.abs_diff(stack_position()) > self.bytes
    }
}

#[inline]
fn stack_position() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}
