//! How well the model has lately done, which tells how long a copy must be to do better.

/// Older bits count for half each time this many have gone by.
const WINDOW_BITS: u64 = 1 << 14;
/// A copy is far quicker than the model, so a long one is taken however well that does.
const MAX_RATIO: u64 = 64;
const MIN_RATIO: u64 = 2;

pub(super) struct Rate {
    plain_bits: u64,
    coded_bits: u64,
    /// Plain bits for each coded bit.
    ratio: u64,
    /// The plain bits and the coded bytes up to which both are counted.
    counted: (u64, usize),
}

impl Rate {
    pub const NEW: Self = Self { plain_bits: 0, coded_bits: 64, ratio: MIN_RATIO, counted: (0, 0) };

    /// Counts what the model has coded up to here.
    #[inline]
    pub fn count(&mut self, position: u64, coded_len: usize) {
        self.plain_bits += position - self.counted.0;
        self.coded_bits += 8 * (coded_len - self.counted.1) as u64;
        let grew = coded_len > self.counted.1;
        self.counted = (position, coded_len);
        if self.plain_bits > WINDOW_BITS {
            (self.plain_bits, self.coded_bits) = (self.plain_bits / 2, self.coded_bits.div_ceil(2));
        }
        if grew {
            self.ratio = (self.plain_bits / self.coded_bits).clamp(MIN_RATIO, MAX_RATIO);
        }
    }

    /// Leaves out what lies between the last count and here.
    pub fn pass_over(&mut self, position: u64, coded_len: usize) {
        self.counted = (position, coded_len);
    }

    /// The plain bits that the model codes in so many.
    #[inline]
    pub fn plain_bits(&self, coded_bits: u64) -> u64 {
        coded_bits * self.ratio
    }
}
