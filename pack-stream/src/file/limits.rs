//! What reading a file may use by default.

use pack_core::Limits;

/// Far above a packet's limit, since a large world may take almost no bytes.
const LEAST_ALLOCATION: usize = if usize::BITS > 32 { 1 << 31 } else { 1 << 30 };
const ALLOCATION_PER_BYTE: usize = 256;

/// The default allocation limit for so many bytes of a file.
pub(crate) fn allocation_for(len: usize) -> usize {
    len.saturating_mul(ALLOCATION_PER_BYTE).saturating_add(LEAST_ALLOCATION)
}

/// The fewest bytes whose default limit allows `allocation`.
pub(crate) fn len_allowing(allocation: usize) -> usize {
    allocation.saturating_sub(LEAST_ALLOCATION).div_ceil(ALLOCATION_PER_BYTE)
}

/// The limits that the user chose, or else the default ones for so many bytes.
pub(crate) fn or_default(chosen: Option<Limits>, len: usize) -> Limits {
    chosen.unwrap_or_else(|| Limits::new().max_allocation(allocation_for(len)))
}
