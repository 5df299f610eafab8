//! Estimates what each form would cost, from a few of a list's words. Costs are in bits a sample.

use core::array::from_fn;

use super::{DIFFERENCE_BIAS, MOST_ENTRIES, Window};
use crate::bits::bits_for;
use crate::tables::lanes::in_lanes;

const LANES: usize = 8;
pub const SAMPLE_LEN: u32 = 64;
/// What an outlier's place costs, beside its word.
pub const PLACE_BITS: u32 = 6;
const MOST_LAG: usize = 255;

/// Eight runs of eight words, from all over a list.
pub type Sample = [[u32; LANES]; LANES];

/// The ends of some words, and how many low bits they all share.
#[derive(Clone, Copy)]
pub struct Spread {
    pub min: u32,
    pub max: u32,
    pub shift: u32,
}

impl Spread {
    #[inline(never)]
    pub fn of(words: &[u32]) -> Self {
        let first = words.first().copied().unwrap_or(0);
        let (min, max, varying) = in_lanes!({
            let (mut min, mut max, mut varying) = (first, first, 0);
            for &word in words {
                (min, max, varying) = (min.min(word), max.max(word), varying | word ^ first);
            }
            (min, max, varying)
        });
        Self { min, max, shift: varying.trailing_zeros() % 32 }
    }

    pub fn width(self) -> u32 {
        bits_for(((self.max - self.min) >> self.shift).into())
    }

    /// The narrowest window that holds all. Its base is as round as can be, since that is shorter,
    /// and lets equal words have equal bytes in different blocks.
    pub fn window(self) -> Window {
        let (Self { min, shift, .. }, width) = (self, self.width());
        let window = Window { base: min, shift, width };
        let without = |bits| min & !((crate::bits::mask(bits) << shift) as u32);
        let mut bases = [32, width / 8 * 8].into_iter().map(without);
        Window {
            base: bases.find(|base| self.max - base <= window.reach()).unwrap_or(min),
            ..window
        }
    }
}

fn run_start(len: usize, lag: usize, run: usize) -> usize {
    lag + run * (len - lag - LANES) / (LANES - 1)
}

fn run_at(words: &[u32], start: usize) -> [u32; LANES] {
    *words[start..].first_chunk().expect("a run lies within its list")
}

pub fn sample(words: &[u32]) -> Sample {
    from_fn(|run| run_at(words, run_start(words.len(), 0, run)))
}

pub fn sample_differences(words: &[u32], lag: usize) -> Sample {
    from_fn(|run| {
        let start = run_start(words.len(), lag, run);
        let (now, before) = (run_at(words, start), run_at(words, start - lag));
        from_fn(|lane| now[lane].wrapping_sub(before[lane]) ^ DIFFERENCE_BIAS)
    })
}

/// The cheapest window, with its cost and that of the words that it leaves out.
#[inline(never)]
pub fn cheapest_window(sample: &Sample, spread: Spread) -> (u32, Window) {
    let (Spread { min, max, shift }, full) = (spread, spread.width());
    let mut best = (full * SAMPLE_LEN, Window { base: min, shift, width: full });
    in_lanes!({
        // The greatest of eight minima, and the least of eight maxima, are about the quartiles.
        let (mut lows, mut highs) = (sample[0], sample[0]);
        for run in sample {
            for lane in 0..LANES {
                (lows[lane], highs[lane]) = (lows[lane].min(run[lane]), highs[lane].max(run[lane]));
            }
        }
        // Else the optimizer would fold each lane by itself.
        let (lows, highs) = core::hint::black_box((lows, highs));
        let (low, high) =
            (lows.into_iter().fold(min, u32::max), highs.into_iter().fold(max, u32::min));
        let (middle, mut width) = ((low.midpoint(high) - min) >> shift, 0);
        while width * SAMPLE_LEN < best.0 {
            let (reach, last) = ((1 << width) - 1, (max - min) >> shift);
            let offset = middle.saturating_sub(reach / 2).min(last - reach);
            // Alone, the low quartile is the likelier to be a default that many words have.
            let base = if width == 0 { low } else { min + (offset << shift) };
            let (window, mut outliers) = (Window { base, shift, width }, 0);
            for word in sample.as_flattened() {
                outliers += u32::from(word.wrapping_sub(base) > window.reach());
            }
            let cost = width * SAMPLE_LEN + outliers * (full + PLACE_BITS);
            best = if cost < best.0 { (cost, window) } else { best };
            width = (width + 1).max(bits_for((low.abs_diff(high) >> shift).into()));
        }
        best
    })
}

/// The cost of a dictionary for `len` words of this width, if they seem few enough.
pub fn dictionary_cost(sample: &Sample, len: usize, width: u32) -> Option<u32> {
    let mut is_seen = [0u8; 512];
    sample.as_flattened().iter().for_each(|&word| is_seen[hash(word, 9)] = 1);
    let seen = is_seen.iter().fold(0u8, |sum, &one| sum.wrapping_add(one));
    // Close to the number of equally likely values among which 64 draws find so many.
    let seen = u32::from(seen);
    let entries = seen + seen.pow(3).checked_div(110 * (SAMPLE_LEN - seen))?;
    let indices = bits_for((entries - 1).into()) * SAMPLE_LEN;
    (entries as usize <= MOST_ENTRIES / 2)
        .then(|| indices + entries * width * SAMPLE_LEN / len as u32)
}

#[inline(always)]
pub fn hash(word: u32, bits: u32) -> usize {
    (word.wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize
}

/// The distance at which words are most alike, as those of one entity are in a run of frames. The
/// list is over twice as long as the greatest.
#[inline(never)]
pub fn likeliest_lag(words: &[u32]) -> usize {
    const ANCHORS: usize = 8;
    let best = in_lanes!({
        // By 256 less the lag. The first words of a list are stored whole, so a long lag costs more.
        let mut costs: [u32; 256] = from_fn(|index| (256 - index as u32) / 8);
        for anchor in 0..ANCHORS {
            let at = 256 + anchor * (words.len() - 257) / (ANCHORS - 1);
            let (word, before) = (words[at], &words[at - 256..at]);
            for (cost, &earlier) in costs.iter_mut().zip(before) {
                // A float's exponent is a logarithm that SIMD has.
                *cost += ((word.abs_diff(earlier) >> 1 | 1) as i32 as f32).to_bits() >> 23;
            }
        }
        let mut best = u32::MAX;
        for (index, cost) in costs.iter().enumerate().skip(256 - MOST_LAG) {
            best = best.min(cost << 8 | (256 - index as u32));
        }
        best
    });
    best as usize & 0xff
}
