//! One entity: whole, or against its past.

use super::value::whole_value;
use super::{Approach, BitStream, Format, Grammar, Scheme, blob, splice};
use crate::replication::past::Past;
use crate::replication::row::{Choice, Field, Kind, Method, RowMut};

/// Codes `row` against `past`. A writer passes the new state; a reader's row is overwritten.
#[inline]
pub(crate) fn update<S: Scheme>(
    scheme: &mut S,
    grammar: &Grammar<'_>,
    past: &Past<'_>,
    row: &mut RowMut<'_>,
    approach: Approach,
) {
    if S::READS {
        let tick = row.view().tick();
        row.copy_from(past.base);
        row.set_tick(tick);
        grammar.layout.notes.clear(row.words);
    }
    scheme.entity(approach, |scheme, all| {
        fields(scheme, grammar, &grammar.layout.fields, past, row, all)
    });
}

/// Codes the busy fields, those whose two known states differ, or else `all` fields. Returns false
/// and stops short if a field that it may not code has changed.
fn fields<S: Scheme>(
    scheme: &mut S,
    grammar: &Grammar<'_>,
    list: &[Field],
    past: &Past<'_>,
    row: &mut RowMut<'_>,
    all: bool,
) -> bool {
    for field in list {
        scheme.enter(field.node);
        let busy = field.extent.differs(past.base.words, past.older.words);
        let differs = !S::READS && field.extent.differs(past.base.words, row.words);
        if let Kind::Value(value) = &field.kind {
            if busy || all {
                // Without a model, a flag that is nearly always set would cost a whole bit.
                let assumed = !S::MODELLED && busy && value.method == Method::Linear;
                if assumed || scheme.changed(field.site, past, differs) {
                    scheme.value(value, past, row.words, busy);
                }
            } else if differs {
                return false;
            }
        } else if !compound(scheme, grammar, field, past, row, all, (busy, differs)) {
            return false;
        }
    }
    true
}

#[inline(never)]
fn compound<S: Scheme>(
    scheme: &mut S,
    grammar: &Grammar<'_>,
    field: &Field,
    past: &Past<'_>,
    row: &mut RowMut<'_>,
    all: bool,
    (busy, mut differs): (bool, bool),
) -> bool {
    if let Kind::Blob(index) = field.kind {
        differs = !S::READS && past.base.blobs[index] != row.blobs[index];
    }
    let changed = match busy || all {
        true => scheme.changed(field.site, past, differs),
        false if differs => return false,
        false => false,
    };
    match &field.kind {
        Kind::Choice(choice) if changed => {
            if S::READS {
                choice.clear(row);
            }
            scheme.value(&choice.tag, past, row.words, busy);
            whole_variant(scheme, grammar, choice, row);
        }
        Kind::Choice(choice) => {
            // Another variant's subfields say nothing of this one's velocity.
            let past = if busy { past.held() } else { *past };
            return fields(
                scheme,
                grammar,
                choice.variant(row.words).unwrap_or(&[]),
                &past,
                row,
                all,
            );
        }
        Kind::Group(members) if changed => return fields(scheme, grammar, members, past, row, all),
        Kind::Blob(index) if changed => {
            let (base, new) = (&past.base.blobs[*index], &mut row.blobs[*index]);
            match grammar.format {
                Format::V1 => splice::splice(scheme, grammar, base, new),
                Format::V2 => blob::edited(scheme, grammar, field, base, new),
            }
        }
        _ => {}
    }
    true
}

/// Codes a state with no baseline. A reader's row must be clear.
pub(crate) fn whole<C: BitStream>(stream: &mut C, grammar: &Grammar<'_>, row: &mut RowMut<'_>) {
    whole_fields(stream, grammar, &grammar.layout.fields, row);
}

fn whole_fields<C: BitStream>(
    stream: &mut C,
    grammar: &Grammar<'_>,
    list: &[Field],
    row: &mut RowMut<'_>,
) {
    for field in list {
        stream.enter(field.node);
        match &field.kind {
            Kind::Value(value) => whole_value(stream, value, row.words),
            Kind::Choice(choice) => {
                whole_value(stream, &choice.tag, row.words);
                whole_variant(stream, grammar, choice, row);
            }
            Kind::Group(members) => whole_fields(stream, grammar, members, row),
            Kind::Blob(index) => blob::whole(stream, grammar, &mut row.blobs[*index]),
        }
    }
}

fn whole_variant<C: BitStream>(
    stream: &mut C,
    grammar: &Grammar<'_>,
    choice: &Choice,
    row: &mut RowMut<'_>,
) {
    match choice.variant(row.words) {
        Some(variant) => whole_fields(stream, grammar, variant, row),
        None => stream.fail("a tag names no variant"),
    }
}
