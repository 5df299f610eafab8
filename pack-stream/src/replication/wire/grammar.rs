//! What the coding of an entity depends on, beside its past.

use crate::replication::row::RowLayout;

/// The version of the packet format. Inputs, and packets with a hello, are always in the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    V1,
    V2,
}

#[derive(Clone, Copy)]
pub(crate) struct Grammar<'a> {
    pub layout: &'a RowLayout,
    pub format: Format,
    /// The limit on one entity's plain encoding.
    pub max_bytes: usize,
}

impl Grammar<'_> {
    pub fn max_bits(&self) -> u64 {
        (self.max_bytes as u64).saturating_mul(8)
    }
}
