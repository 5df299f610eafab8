//! Predicts bits from several contexts at once, and learns which of them to trust.

use pack_core::__private::entropy::{Adaptive, Coder, Probability};

/// The number of contexts.
pub(super) const INPUTS: usize = 4;
/// Bits are coded four at a time, so that each context touches one cache line for them.
pub(super) const GROUP_BITS: u32 = 4;

/// Logits are in 256ths of a bit, and this is the largest.
const MAX_LOGIT: i32 = 12 * 256 - 1;
/// Weights are in 65,536ths.
const FIRST_WEIGHT: i32 = 22_000;
const MAX_WEIGHT: i32 = 1 << 17;
const LEARNING_SHIFT: u32 = 15;

/// The probability of each logit from `-MAX_LOGIT`, in 65,536ths: 1 / (1 + 2^−logit), with the
/// power of two taken as linear between whole numbers.
static SQUASH: [u16; 2 * MAX_LOGIT as usize + 1] = {
    let mut table = [0; 2 * MAX_LOGIT as usize + 1];
    let mut logit = 0;
    while logit <= MAX_LOGIT as usize {
        let odds = (256 + logit % 256) << (logit / 256);
        let unlikely = ((1 << 24) / (256 + odds)) as u16;
        table[MAX_LOGIT as usize - logit] = unlikely;
        table[MAX_LOGIT as usize + logit] = unlikely.wrapping_neg();
        logit += 1;
    }
    table
};

/// By the top twelve bits of a probability: the least logit whose own are no lower.
static STRETCH: [i16; 4096] = {
    let mut table = [0; 4096];
    let (mut top, mut index) = (0, 0);
    while top < table.len() {
        while (SQUASH[index] as usize) < top * 16 {
            index += 1;
        }
        table[top] = (index as i32 - MAX_LOGIT) as i16;
        top += 1;
    }
    table
};

/// How much each context counts.
#[derive(Clone, Copy)]
pub(super) struct Weights([i32; INPUTS]);

impl Weights {
    pub const NEW: Self = Self([FIRST_WEIGHT; INPUTS]);
}

/// What one context has seen of a group of bits: a binary tree from index 1, and a few bits of the
/// context's hash.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line {
    check: u16,
    tree: [Adaptive; 15],
}

impl Line {
    const NEW: Self = Self { check: 0, tree: [Adaptive::NEW; 15] };
}

pub(super) struct Mixer {
    lines: Vec<Line>,
}

impl Mixer {
    /// The table grows with the value, up to 4 MiB.
    pub fn new(plain_len: usize) -> Self {
        let lines = plain_len.clamp(1 << 6, 1 << 14).next_power_of_two() * 4;
        Self { lines: vec![Line::NEW; lines] }
    }

    /// Codes the low `count` bits of `value`, at most [`GROUP_BITS`], the highest first.
    #[inline]
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        hashes: [u64; INPUTS],
        Weights(weights): &mut Weights,
        value: u64,
        count: u32,
    ) -> u64 {
        let lines = self.find_lines(hashes);
        let mut path = 1;
        for shift in (0..count).rev() {
            let mut logits = [0; INPUTS];
            for (logit, &line) in logits.iter_mut().zip(&lines) {
                let parts = self.lines[line].tree[path - 1].probability().get();
                *logit = i32::from(STRETCH[usize::from(parts >> 4)]);
            }
            let sum: i32 = (0..INPUTS).map(|i| logits[i] * weights[i]).sum();
            let parts = SQUASH[((sum >> 16).clamp(-MAX_LOGIT, MAX_LOGIT) + MAX_LOGIT) as usize];
            let bit = coder.bit(Probability::new(parts), value >> shift & 1 == 1);
            let error = (i32::from(bit) << 16) - i32::from(parts);
            for i in 0..INPUTS {
                let step = (logits[i] * error + (1 << (LEARNING_SHIFT - 1))) >> LEARNING_SHIFT;
                weights[i] = (weights[i] + step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                self.lines[lines[i]].tree[path - 1].update(bit);
            }
            path = 2 * path + usize::from(bit);
        }
        (path - (1 << count)) as u64
    }

    /// A context that finds another in its place starts afresh.
    #[inline]
    fn find_lines(&mut self, hashes: [u64; INPUTS]) -> [usize; INPUTS] {
        // No branch lies between these loads, so their cache misses overlap.
        let (mut lines, mut any_stale) = ([0; INPUTS], false);
        for (line, hash) in lines.iter_mut().zip(hashes) {
            *line = (hash >> 32) as usize & (self.lines.len() - 1);
            any_stale |= self.lines[*line].check != (hash >> 16) as u16;
        }
        if any_stale {
            for (line, hash) in lines.into_iter().zip(hashes) {
                if self.lines[line].check != (hash >> 16) as u16 {
                    self.lines[line] = Line { check: (hash >> 16) as u16, ..Line::NEW };
                }
            }
        }
        lines
    }
}

/// Folds a number into a hash.
#[inline]
pub(super) fn hash(seed: u64, number: u64) -> u64 {
    let product = (seed ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}
