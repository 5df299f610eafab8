//! A leaf's codes as words, in a form that keeps like values close together.

use super::{RowReader, RowWriter};
use crate::codec::{Codes, Domain, Leaf, MAX_AXES, Primitive, each_axis};

/// Added to a signed code of two words. The low word of a small one then decides alone.
const SIGNED_BIAS: u64 = 1 << 63 | 1 << 31;

const fn is_wide(domain: Domain) -> bool {
    domain.span > u32::MAX as u64
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
const fn is_exact_float(leaf: &Leaf) -> bool {
    matches!(leaf.primitive(), Primitive::Float(_)) && !leaf.is_lossy()
}

pub const fn word_count(leaf: &Leaf) -> usize {
    let mut count = 0;
    each_axis!(axis in leaf.arity() => count += 1 + is_wide(leaf.domain(axis)) as usize);
    count
}

/// A bit for each of the leaf's words, which tells whether it is rotated.
#[cfg(feature = "simd")]
pub const fn rotated_words(leaf: &Leaf) -> u64 {
    let tops = if is_wide(leaf.domain(0)) { 0xaa } else { 0xff };
    if is_exact_float(leaf) { tops & crate::bits::mask(word_count(leaf) as u32) } else { 0 }
}

/// A float's sign goes to the bottom of its word, so that the exponent alone sets the range.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn write_codes(leaf: &Leaf, codes: Codes, row: &mut RowWriter<'_>) {
    let turn = u32::from(is_exact_float(leaf));
    each_axis!(axis in leaf.arity() => {
        let (domain, code) = (leaf.domain(axis), codes[axis]);
        if is_wide(domain) {
            let number = (code as u64).wrapping_add(if domain.min < 0 { SIGNED_BIAS } else { 0 });
            row.word(number as u32);
            row.rotated_word((number >> 32) as u32, turn);
        } else {
            row.rotated_word(code.wrapping_sub(domain.min) as u32, turn);
        }
    });
}

/// The codes are unchecked.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub fn read_codes(leaf: &Leaf, row: &mut RowReader<'_>) -> Codes {
    let (turn, mut codes) = (u32::from(is_exact_float(leaf)), [0; MAX_AXES]);
    each_axis!(axis in leaf.arity() => {
        let domain = leaf.domain(axis);
        codes[axis] = if is_wide(domain) {
            let number = u64::from(row.word()) | u64::from(row.rotated_word(turn)) << 32;
            number.wrapping_sub(if domain.min < 0 { SIGNED_BIAS } else { 0 }) as i64
        } else {
            domain.min.wrapping_add(row.rotated_word(turn).into())
        };
    });
    codes
}
