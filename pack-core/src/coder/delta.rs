//! A delta: one bit that tells whether a value differs from its baseline, and then the change.

use super::{Decoder, Encoder, Flow, Sink, Source};
use crate::bits::Word;

/// Writes a delta.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_delta<C: Encoder<T>, T: ?Sized, S: Sink>(
    base: &T,
    value: &T,
    sink: &mut S,
) -> Flow {
    if S::OBSERVES {
        // An observer must see each bit within its own field, so none can be held back.
        let changed = !C::same(base, value, *sink.depth());
        sink.put(changed.into(), 1);
        sink.compared(changed);
        return if changed { C::encode_change(base, value, sink) } else { Ok(()) };
    }
    if !C::encode_if_changed(base, value, Word::ONE, sink)? {
        sink.put(0, 1);
    }
    Ok(())
}

/// [`Encoder::encode_if_changed`] in two passes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn compare_then_write<C: Encoder<T> + ?Sized, T: ?Sized, S: Sink>(
    base: &T,
    value: &T,
    prefix: Word,
    sink: &mut S,
) -> Flow<bool> {
    if C::same(base, value, *sink.depth()) {
        return Ok(false);
    }
    prefix.write(sink);
    C::encode_change(base, value, sink)?;
    Ok(true)
}

/// Reads a delta to `target`, and snaps it too if `SNAP`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_delta<C: Decoder<T>, T, S: Source, const SNAP: bool>(
    target: &mut T,
    source: &mut S,
) -> Flow {
    if source.bits(1)? == 1 {
        return read_change::<C, T, S, SNAP>(target, source);
    }
    if SNAP {
        C::snap(target, *source.depth());
    }
    Ok(())
}

/// The same for a change.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_change<C: Decoder<T>, T, S: Source, const SNAP: bool>(
    target: &mut T,
    source: &mut S,
) -> Flow {
    if SNAP { C::snap_and_apply(target, source) } else { C::apply_change(target, source) }
}
