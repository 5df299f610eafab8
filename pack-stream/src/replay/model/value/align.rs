//! Finds, for each element of a collection, the old element to code it against.
//!
//! Only the recorder does this, and the file holds the result, so it can improve without a new
//! format. The old positions that it gives must rise.

use foldhash::HashMap;

/// The furthest that a queue is expected to move between two frames.
const MAX_SHIFT: usize = 8;

/// Pairs equal keys.
pub fn by_key(old: &[&[i64]], new: &[&[i64]]) -> Vec<Option<usize>> {
    if old == new {
        return (0..new.len()).map(Some).collect();
    }
    let positions: HashMap<&[i64], usize> = old.iter().copied().zip(0..).collect();
    let mut next = 0;
    let find = |key| {
        let position = positions.get(key).copied().filter(|&position| position >= next)?;
        next = position + 1;
        Some(position)
    };
    new.iter().map(find).collect()
}

/// Pairs equal positions, but sees a queue that has moved on, and one run added or removed.
pub fn by_position(old: &[&[i64]], new: &[&[i64]]) -> Vec<Option<usize>> {
    let has_moved = |&shift: &usize| shift < old.len() && new.starts_with(&old[shift..]);
    if let Some(shift) = (0..=MAX_SHIFT.min(old.len() / 2)).find(has_moved) {
        return (shift..shift + new.len()).map(|i| (i < old.len()).then_some(i)).collect();
    }
    let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_the_end.take_while(|(a, b)| a == b).count();
    let (old_end, new_end) = (old.len() - suffix, new.len() - suffix);
    let middle = (0..new_end).map(|i| (i < old_end).then_some(i));
    middle.chain((old_end..old.len()).map(Some)).collect()
}
