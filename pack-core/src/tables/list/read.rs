//! Reads a list, in any form.

use super::survey::Spread;
use super::{DIFFERENCE_BIAS, MOST_ENTRIES, form, packed, scratch};
use crate::Cause;
use crate::tables::bytes::Cursor;
use crate::tables::lanes::{in_lanes, shuffled};

/// Fills `words`, of which there are at most a block's.
pub fn read(input: &mut Cursor<'_>, words: &mut [u32]) -> Result<(), Cause> {
    if words.is_empty() {
        return Ok(());
    }
    match input.byte()? {
        form::DIFFERENCES => read_differences(input, words),
        form::DICTIONARY => read_dictionary(input, words),
        form => read_packed_or_patched(form, input, words),
    }
}

fn read_packed(form: u8, input: &mut Cursor<'_>, words: &mut [u32]) -> Result<(), Cause> {
    if form > 32 { Err(Cause::InvalidCode) } else { packed::read(input, form.into(), words) }
}

fn read_packed_or_patched(
    form: u8,
    input: &mut Cursor<'_>,
    words: &mut [u32],
) -> Result<(), Cause> {
    if form == form::PATCHED { read_patched(input, words) } else { read_packed(form, input, words) }
}

#[inline(never)]
fn read_patched(input: &mut Cursor<'_>, words: &mut [u32]) -> Result<(), Cause> {
    read_packed(input.byte()?, input, words)?;
    let count = input.count(words.len())?;
    scratch!(gaps[count]);
    scratch!(outliers[count]);
    read_packed(input.byte()?, input, gaps)?;
    read_packed(input.byte()?, input, outliers)?;
    let mut next = 0usize;
    for (&gap, &outlier) in gaps.iter().zip(&*outliers) {
        let place = next.saturating_add(gap as usize);
        *words.get_mut(place).ok_or(Cause::InvalidCode)? = outlier;
        next = place + 1;
    }
    Ok(())
}

fn read_differences(input: &mut Cursor<'_>, words: &mut [u32]) -> Result<(), Cause> {
    let lag = usize::from(input.byte()?);
    if lag == 0 || lag >= words.len() {
        return Err(Cause::InvalidCode);
    }
    let (first, rest) = words.split_at_mut(lag);
    read_packed(input.byte()?, input, first)?;
    read_packed_or_patched(input.byte()?, input, rest)?;
    if let [first] = *first {
        let done = shuffled!(super::shuffles::add_up(first, rest));
        let (summed, rest) = rest.split_at_mut(done);
        let mut sum = summed.last().copied().unwrap_or(first);
        for word in rest {
            sum = sum.wrapping_add(*word ^ DIFFERENCE_BIAS);
            *word = sum;
        }
        return Ok(());
    }
    if lag < 16 {
        // Such runs are too short for lanes.
        for index in lag..words.len() {
            words[index] = words[index - lag].wrapping_add(words[index] ^ DIFFERENCE_BIAS);
        }
        return Ok(());
    }
    in_lanes!({
        let mut before = &*first;
        for run in rest.chunks_mut(lag) {
            for (word, earlier) in run.iter_mut().zip(before) {
                *word = earlier.wrapping_add(*word ^ DIFFERENCE_BIAS);
            }
            before = run;
        }
    });
    Ok(())
}

#[inline(never)]
fn read_dictionary(input: &mut Cursor<'_>, words: &mut [u32]) -> Result<(), Cause> {
    let mut entries = [0; MOST_ENTRIES];
    let count = input.count(MOST_ENTRIES)?;
    read_packed(input.byte()?, input, &mut entries[..count])?;
    read_packed_or_patched(input.byte()?, input, words)?;
    if Spread::of(words).max as usize >= count {
        return Err(Cause::InvalidCode);
    }
    for word in words {
        *word = entries[*word as usize % MOST_ENTRIES];
    }
    Ok(())
}
