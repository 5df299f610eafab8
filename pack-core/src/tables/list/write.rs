//! Chooses a list's form, and writes it. Only integers decide, so all platforms choose alike.

use super::survey::{self, PLACE_BITS, SAMPLE_LEN, Spread};
use super::{DIFFERENCE_BIAS, MOST_ENTRIES, Window, form, packed, scratch};
use crate::tables::BLOCK_ROWS;
use crate::tables::bytes::Arena;
use crate::tables::lanes::{in_lanes, shuffled};

/// A shorter list is just packed.
const LEAST_SURVEYED: usize = 16;
/// After a survey, so many more blocks take its choice, unless they are wider or it fails.
const UNSURVEYED_BLOCKS: u8 = 3;
const BLOCKS_BETWEEN_LAG_SEARCHES: u8 = 8;

/// What a column's earlier blocks have shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    choice: Choice,
    unsurveyed: u8,
    width: u8,
    lag: u8,
    until_lag_search: u8,
}

#[derive(Clone, Copy, Debug, Default)]
enum Choice {
    #[default]
    Packed,
    Patched,
    Differences(usize),
    Dictionary,
}

pub fn write(words: &[u32], history: &mut History, out: &mut Arena) {
    if words.is_empty() {
        return;
    }
    let (spread, start) = (Spread::of(words), out.len);
    let packed_len = words.len() * spread.width() as usize / 8 + 4;
    let is_written = match choose(words, spread, history) {
        Choice::Packed => false,
        Choice::Patched => write_patched(words, spread, out),
        Choice::Differences(lag) => write_differences(words, lag, out),
        Choice::Dictionary => write_dictionary(words, out),
    };
    // A sample can mislead.
    if !is_written || out.len - start > packed_len {
        if !matches!(history.choice, Choice::Packed) {
            history.unsurveyed = 0;
        }
        out.len = start;
        packed::write(words, spread.window(), out);
    }
}

/// A form that takes more time must save half a bit a word, and a sixteenth.
fn is_worth(cost: u32, instead_of: u32) -> bool {
    cost + (instead_of / 16).max(SAMPLE_LEN / 2) <= instead_of
}

fn choose(words: &[u32], spread: Spread, history: &mut History) -> Choice {
    let (len, width) = (words.len(), spread.width());
    if width == 0 || len < LEAST_SURVEYED {
        return Choice::Packed;
    }
    history.until_lag_search = history.until_lag_search.saturating_sub(1);
    if history.unsurveyed > 0 && len >= BLOCK_ROWS / 2 && width <= u32::from(history.width) + 1 {
        history.unsurveyed -= 1;
        return history.choice;
    }
    let (sample, mut best) = (survey::sample(words), (width * SAMPLE_LEN, Choice::Packed));
    let (cost, _) = survey::cheapest_window(&sample, spread);
    if is_worth(cost, best.0) {
        best = (cost, Choice::Patched);
    }
    try_lag(words, 1, width, &mut best);
    if best.0 >= 2 * SAMPLE_LEN {
        if history.until_lag_search == 0 && len >= BLOCK_ROWS / 2 {
            history.lag = survey::likeliest_lag(words) as u8;
            history.until_lag_search = BLOCKS_BETWEEN_LAG_SEARCHES;
        }
        if history.lag > 1 && len >= usize::from(history.lag) + LEAST_SURVEYED {
            try_lag(words, history.lag.into(), width, &mut best);
        }
    }
    // It is the slowest, and must save half.
    if best.0 >= 6 * SAMPLE_LEN
        && survey::dictionary_cost(&sample, len, width).is_some_and(|cost| 2 * cost <= best.0)
    {
        best.1 = Choice::Dictionary;
    }
    (history.unsurveyed, history.width, history.choice) = (UNSURVEYED_BLOCKS, width as u8, best.1);
    best.1
}

fn try_lag(words: &[u32], lag: usize, width: u32, best: &mut (u32, Choice)) {
    if best.0 >= SAMPLE_LEN {
        let sample = survey::sample_differences(words, lag);
        let (rest, _) = survey::cheapest_window(&sample, Spread::of(sample.as_flattened()));
        let len = words.len() as u32;
        let cost = (rest * (len - lag as u32) + lag as u32 * width * SAMPLE_LEN) / len;
        // They take about as long as all the rest, and must save a quarter.
        if is_worth(cost, best.0) && 4 * cost <= 3 * best.0 {
            *best = (cost, Choice::Differences(lag));
        }
    }
}

fn write_packed(words: &[u32], out: &mut Arena) {
    packed::write(words, Spread::of(words).window(), out);
}

fn write_packed_or_patched(words: &[u32], out: &mut Arena) {
    let spread = Spread::of(words);
    if !write_patched(words, spread, out) {
        packed::write(words, spread.window(), out);
    }
}

/// Writes nothing, and returns false, if that would not pay.
#[inline(never)]
fn write_patched(words: &[u32], spread: Spread, out: &mut Arena) -> bool {
    if spread.width() == 0 || words.len() < LEAST_SURVEYED {
        return false;
    }
    let (cost, window) = survey::cheapest_window(&survey::sample(words), spread);
    if !is_worth(cost, spread.width() * SAMPLE_LEN) {
        return false;
    }
    let marks = mark_outliers(words, window);
    let masks = marks.as_chunks().0.iter().map(|&mask| u64::from_le_bytes(mask));
    let count: u32 = masks.clone().map(u64::count_ones).sum();
    let saved = words.len() as u32 * (spread.width() - window.width);
    if count == 0 || count * (spread.width() + PLACE_BITS / 2) >= saved {
        return false;
    }
    scratch!(gaps[count as usize]);
    scratch!(outliers[count as usize]);
    let (mut found, mut next) = (0, 0);
    for (group, mut mask) in masks.enumerate() {
        while mask != 0 {
            let place = 64 * group + mask.trailing_zeros() as usize;
            (gaps[found], outliers[found]) = ((place - next) as u32, words[place]);
            (found, next, mask) = (found + 1, place + 1, mask & (mask - 1));
        }
    }
    out.byte(form::PATCHED);
    packed::write(words, window, out);
    out.number(found);
    write_packed(gaps, out);
    write_packed(outliers, out);
    true
}

/// A bit for each word, which is set if it is outside the window.
fn mark_outliers(words: &[u32], window: Window) -> [u8; BLOCK_ROWS / 8] {
    let mut marks = [0; _];
    let done = shuffled!(super::shuffles::mark_outliers(words, window, &mut marks));
    for (index, word) in words.iter().enumerate().skip(done) {
        let is_outside = word.wrapping_sub(window.base) > window.reach();
        marks[index / 8] |= u8::from(is_outside) << (index % 8);
    }
    marks
}

#[inline(never)]
fn write_differences(words: &[u32], lag: usize, out: &mut Arena) -> bool {
    let mut differences = [0; BLOCK_ROWS];
    let (differences, later) = (&mut differences[..words.len() - lag], &words[lag..]);
    let lanes = &mut *differences;
    in_lanes!(for ((difference, now), before) in lanes.iter_mut().zip(later).zip(words) {
        *difference = now.wrapping_sub(*before) ^ DIFFERENCE_BIAS;
    });
    out.byte(form::DIFFERENCES);
    out.byte(lag as u8);
    write_packed(&words[..lag], out);
    write_packed_or_patched(differences, out);
    true
}

/// Returns false if there are too many distinct words. Entries are in the order of their first use.
#[inline(never)]
fn write_dictionary(words: &[u32], out: &mut Arena) -> bool {
    const SLOT_BITS: u32 = 12;
    // A slot holds an entry's index. An empty one leads to the first entry, which matches no other.
    let (mut slots, mut entries) = ([0u8; 1 << SLOT_BITS], [words[0]; MOST_ENTRIES]);
    let (mut indices, mut count) = ([0; BLOCK_ROWS], 1);
    for (index, &word) in indices.iter_mut().zip(words) {
        let mut slot = survey::hash(word, SLOT_BITS);
        while entries[usize::from(slots[slot])] != word {
            if slots[slot] != 0 {
                slot = (slot + 1) % slots.len();
            } else if count == MOST_ENTRIES {
                return false;
            } else {
                (slots[slot], entries[count]) = (count as u8, word);
                count += 1;
            }
        }
        *index = slots[slot].into();
    }
    out.byte(form::DICTIONARY);
    out.number(count);
    write_packed(&entries[..count], out);
    write_packed_or_patched(&indices[..words.len()], out);
    true
}
