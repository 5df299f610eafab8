//! One value: whole, or as its residual from a prediction.

use pack_core::__private::bits::bits_for;
use pack_core::__private::bits::varint::{unzigzag, zigzag};

use super::BitStream;
use crate::replication::past::{Past, Track};
use crate::replication::row::{CodeTuple, Form, Method, Subfield};

/// The expected size of the change of a value that was at rest.
pub(super) const WAKING_NOTE: u32 = 6;

#[inline]
pub(super) fn whole_value<C: BitStream>(stream: &mut C, value: &CodeTuple, words: &mut [u64]) {
    if !matches!(value.form, Form::Subfields) {
        return irregular_value(stream, value, words);
    }
    for subfield in value.subfields() {
        let stored = stream.bits(subfield.get(words), subfield.width);
        if C::READS {
            subfield.set(words, stored);
        }
    }
}

#[inline(never)]
fn irregular_value<C: BitStream>(stream: &mut C, value: &CodeTuple, words: &mut [u64]) {
    if let Form::Index(geometry) = &value.form {
        let index = if C::READS { 0 } else { geometry.index(value.codes(words)) };
        let index = stream.bits(index, geometry.bits());
        if C::READS {
            match geometry.codes_at(index) {
                Some(codes) => value.set_codes(words, codes),
                None => stream.fail("an index names no point"),
            }
        }
        return;
    }
    for subfield in value.subfields() {
        let code = subfield.code(subfield.get(words));
        let code = match subfield.is_signed() {
            true => unzigzag(stream.varint(zigzag(code))),
            false => stream.varint(code as u64) as i64,
        };
        subfield.set(words, subfield.stored(code));
    }
}

#[inline(never)]
pub(super) fn faced_residuals<C: BitStream>(
    stream: &mut C,
    value: &CodeTuple,
    past: &Past<'_>,
    words: &mut [u64],
    busy: bool,
) {
    let subfield = &value.subfields[0];
    let (old, new) = (subfield.get(past.base.words), subfield.get(words));
    let face = if stream.flag(new != old) { stream.bits(new, subfield.width) } else { old };
    subfield.set(words, face);
    let tracks = past.tracks_in_face(value, face);
    residuals(stream, value, 1, |index, _| tracks[index], past, words, busy);
}

/// Codes each subfield's residual, expecting a size between those of the value's last residual, of
/// the residual of the subfield before, and of its motion.
#[inline]
pub(super) fn residuals<C: BitStream>(
    stream: &mut C,
    value: &CodeTuple,
    first: usize,
    track: impl Fn(usize, &Subfield) -> Track,
    past: &Past<'_>,
    words: &mut [u64],
    busy: bool,
) {
    let note = if busy { value.note.get(past.base.words) as u32 } else { WAKING_NOTE };
    let (mut before, mut sum) = (None, 0u64);
    for (index, subfield) in value.subfields().iter().enumerate().skip(first) {
        let Track { base, motion } = track(index, subfield);
        let known = note + bits_for(motion.unsigned_abs());
        let order = before.map_or(known / 2, |before: u32| (known + 2 * before) / 4);
        let guess =
            if value.method == Method::Linear { base.wrapping_add_signed(motion) } else { base };
        let residual = zigzag(subfield.difference(guess, subfield.get(words)));
        let residual = stream.number(residual, order.min(subfield.width.saturating_sub(1)));
        if C::READS {
            subfield.set(words, guess.wrapping_add_signed(unzigzag(residual)));
        }
        before = Some(bits_for(residual));
        sum = sum.saturating_add(residual);
    }
    value.note.set(words, note_of(value, sum));
}

/// What a row remembers of a value's zigzagged residuals: the size of a typical one.
#[inline]
pub(crate) fn note_of(value: &CodeTuple, sum: u64) -> u64 {
    bits_for(sum >> value.arity.min(2)).into()
}
