//! A string or collection: whole, or as edits of its baseline.

use std::ops::Range;

use pack_core::__private::bits::{BitString, WriteBits, bits_for, pieces};

use super::{BitStream, Grammar};
use crate::replication::row::{Blob, BlobBits, Edit, Field, bits_of};

pub(super) const LENGTH_ORDER: u32 = 5;
const EDIT_ORDER: u32 = 3;

pub(super) fn whole<C: BitStream>(stream: &mut C, grammar: &Grammar<'_>, blob: &mut Blob) {
    let new = bits_of(blob);
    let len = stream.number(new.bit_len(), LENGTH_ORDER);
    if !is_within_limit(stream, grammar, len) {
        return;
    }
    let mut read = BitString::default();
    literal(stream, new, 0..len, &mut read);
    if C::READS {
        *blob = BlobBits::shared(read);
    }
}

/// Each bit of the baseline is kept at most once, so a blob grows by no more than the packet holds.
pub(super) fn edited<C: BitStream>(
    stream: &mut C,
    grammar: &Grammar<'_>,
    field: &Field,
    base: &Blob,
    blob: &mut Blob,
) {
    let script = (!C::READS).then(|| grammar.layout.script(field, base, blob));
    let script = script.as_deref().unwrap_or_default();
    let (old, new) = (bits_of(base), bits_of(blob));
    let (mut edits, mut at, mut read) = (script.iter().cloned(), 0, BitString::default());
    let more = stream.number((script.len() as u64).saturating_sub(1), 0);
    for left in (0..=more).rev() {
        let edit = edits.next().unwrap_or(Edit { old: at..at, new: 0..0 });
        let rest = old.bit_len() - at;
        let order = bits_for(rest / left.saturating_add(1)).saturating_sub(1);
        let kept = stream.number(edit.old.start - at, order);
        let removed = stream.number(edit.old.end - edit.old.start, EDIT_ORDER);
        let added = edit.new.end - edit.new.start;
        let added =
            if stream.flag(added == removed) { removed } else { stream.number(added, EDIT_ORDER) };
        if kept.saturating_add(removed) > rest {
            stream.fail("an edit goes past the end of its collection");
        }
        if stream.check().is_err() {
            return;
        }
        copy::<C>(old, at..at + kept, &mut read);
        literal(stream, new, edit.new.start..edit.new.start + added, &mut read);
        at += kept + removed;
    }
    copy::<C>(old, at..old.bit_len(), &mut read);
    if C::READS && is_within_limit(stream, grammar, read.bit_len()) {
        *blob = BlobBits::shared(read);
    }
}

pub(super) fn is_within_limit<C: BitStream>(
    stream: &mut C,
    grammar: &Grammar<'_>,
    len: u64,
) -> bool {
    let exceeds = C::READS && len > grammar.max_bits();
    if exceeds {
        stream.fail("a collection is larger than `max_entity_bytes`");
    }
    !exceeds
}

/// Codes some bits of `new`. A reader appends them to `read`.
pub(super) fn literal<C: BitStream>(
    stream: &mut C,
    new: &BitString,
    bits: Range<u64>,
    read: &mut BitString,
) {
    for (at, count) in pieces(bits) {
        let bits = stream.bits(new.get_padded(at, count), count);
        if stream.check().is_err() {
            return;
        }
        if C::READS {
            read.put(bits, count);
        }
    }
}

pub(super) fn copy<C: BitStream>(old: &BitString, bits: Range<u64>, read: &mut BitString) {
    if C::READS {
        old.copy_to(bits, read);
    }
}
