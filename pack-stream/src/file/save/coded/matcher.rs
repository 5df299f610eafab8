//! Finds earlier plain bits that the next ones repeat. The format doesn't depend on how.

use pack_core::__private::bits::{mask, period_in_bytes};

use super::mixer::hash;

/// A long match is compared this many bytes at a time.
const BLOCK: usize = 256;

pub(super) struct Matcher<'a> {
    plain: &'a [u8],
    /// By the hash of two words, the latest element that began with them.
    seen: Vec<u64>,
    /// The latest position and its answer: a search ahead is asked again when the walk gets there.
    latest: (u64, u64),
}

impl<'a> Matcher<'a> {
    pub fn new(plain: &'a [u8]) -> Self {
        Self { plain, seen: vec![0; plain.len().min(1 << 18).next_power_of_two()], latest: (0, 0) }
    }

    /// Notes an element at `position`, and returns the distance to one that may be like it.
    #[inline]
    pub fn candidate(&mut self, position: u64) -> u64 {
        if position == self.latest.0 {
            return self.latest.1;
        }
        let words = [position, position + u64::from(WORD_BITS)].map(|at| word_at(self.plain, at));
        let slot = (hash(hash(0, words[0]), words[1]) >> 32) as usize & (self.seen.len() - 1);
        self.latest = (position, position - std::mem::replace(&mut self.seen[slot], position));
        self.latest.1
    }

    /// How many bits from `position`, up to `limit`, equal those `distance` before them.
    #[inline]
    pub fn common_bits(&self, position: u64, distance: u64, limit: u64) -> u64 {
        if distance == 0 || distance > position {
            return 0;
        }
        let mut common = 0;
        let mut blocks_from = 8 * (period_in_bytes(distance) + BLOCK as u64) - distance;
        while common < limit {
            if common >= blocks_from {
                common =
                    self.common_blocks(position + common, distance, position + limit) - position;
                blocks_from = u64::MAX;
            }
            let at = position + common;
            let differing = word_at(self.plain, at) ^ word_at(self.plain, at - distance);
            common += u64::from(differing.trailing_zeros().min(WORD_BITS));
            if differing != 0 {
                break;
            }
        }
        common.min(limit)
    }

    /// Where a match that has already lasted a whole period in bytes is known to reach.
    fn common_blocks(&self, position: u64, distance: u64, end: u64) -> u64 {
        let start = (position / 8) as usize;
        let later = &self.plain[start..self.plain.len().min((end / 8) as usize)];
        let earlier = &self.plain[start - period_in_bytes(distance) as usize..];
        let pairs = later.chunks_exact(BLOCK).zip(earlier.chunks_exact(BLOCK));
        8 * (start + BLOCK * pairs.take_while(|(a, b)| a == b).count()) as u64
    }
}

/// The most bits that one unaligned word holds.
const WORD_BITS: u32 = 56;

/// The [`WORD_BITS`] bits at `position`, with zeros past the end.
#[inline]
pub(super) fn word_at(bytes: &[u8], position: u64) -> u64 {
    let rest = bytes.get((position / 8) as usize..).unwrap_or_default();
    let word = match rest.first_chunk() {
        Some(word) => *word,
        None => std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)),
    };
    u64::from_le_bytes(word) >> (position % 8) & mask(WORD_BITS)
}
