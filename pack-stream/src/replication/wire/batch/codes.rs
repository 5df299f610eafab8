//! A short bit string for each entity of a batch.

use std::ops::{Deref, DerefMut};

pub(crate) const BATCH: usize = 32;

/// One item for each entity, aligned so that no vector of them spans two cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Across<T>(pub [T; BATCH]);

/// One word of each entity's row.
pub(super) type Column = Across<u64>;
/// A number for each entity. As a condition, it is all ones or zero.
pub(super) type Each = Across<u32>;

impl<T> Deref for Across<T> {
    type Target = [T; BATCH];

    #[inline(always)]
    fn deref(&self) -> &[T; BATCH] {
        &self.0
    }
}

impl<T> DerefMut for Across<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; BATCH] {
        &mut self.0
    }
}

#[inline(always)]
pub(super) fn same<T: Copy>(item: T) -> Across<T> {
    Across([item; BATCH])
}

#[derive(Debug, Default)]
pub(super) struct Codes {
    bits: Column,
    len: Each,
    declined: Each,
}

impl Codes {
    /// An entity's bits and their count, unless it was declined or has 64 or more.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<(u64, u32)> {
        let len = self.len[index] | self.declined[index];
        (len < 64).then_some((self.bits[index], len))
    }

    /// Appends zeros to the entities that `which` picks.
    #[inline(always)]
    pub fn zeros(&mut self, count: u32, which: &Each) {
        for i in 0..BATCH {
            self.len[i] += which[i] & count;
        }
    }

    /// The entities that are not declined so far.
    #[inline(always)]
    pub fn accepted(&self) -> Each {
        each(|i| !self.declined[i])
    }

    #[inline(always)]
    pub fn decline(&mut self, which: &Each) {
        for i in 0..BATCH {
            self.declined[i] |= which[i];
        }
    }

    /// Appends bits to the entities that `which` picks. Past 64 bits only the count stays right.
    #[inline(always)]
    pub fn append(&mut self, bits: &Each, counts: &Each, which: &Each) {
        for i in 0..BATCH {
            self.bits[i] |= u64::from(bits[i] & which[i]).wrapping_shl(self.len[i]);
            self.len[i] += counts[i] & which[i];
        }
    }

    /// As `BitStream::number`, given each number's bit length.
    #[inline(always)]
    pub fn number(&mut self, numbers: &Each, lengths: &Each, orders: &Each, which: &Each) {
        let (mut bits, mut counts) = (same(0), same(0));
        for i in 0..BATCH {
            let excess = lengths[i].saturating_sub(orders[i]);
            let count = orders[i] + excess.saturating_sub(1);
            let low = numbers[i] & !u32::MAX.wrapping_shl(count);
            (bits[i], counts[i]) = ((low << 1 | 1).wrapping_shl(excess), excess + 1 + count);
        }
        self.append(&bits, &counts, which);
    }
}

#[inline(always)]
pub(super) fn each(mut number: impl FnMut(usize) -> u32) -> Each {
    let mut numbers = same(0);
    for (index, slot) in numbers.iter_mut().enumerate() {
        *slot = number(index);
    }
    numbers
}

#[inline(always)]
pub(super) fn any(conditions: &Each) -> bool {
    conditions.iter().fold(0, |all, condition| all | condition) != 0
}

#[inline(always)]
pub(super) fn condition(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

/// Exact below 2²⁴. Few vector units can count leading zeros, but all can convert to a float.
#[inline(always)]
pub(super) fn bit_length(number: u32) -> u32 {
    ((number as i32 as f32).to_bits() >> 23).saturating_sub(126)
}
