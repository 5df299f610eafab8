//! Recursive fields.

use core::marker::PhantomData;

use super::{Decoder, Encoder, Faults, Flow, Sink, Source, check};
use crate::Cause;
use crate::bits::Word;
use crate::codec::Blend;
use crate::limits::StackBound;
use crate::schema::Schema;

/// The codec `C` behind a function pointer, which breaks the cycle of constants, and under a
/// depth limit, which bounds the stack.
#[derive(Debug)]
pub struct Nested<C>(PhantomData<C>);

fn target<C: Encoder<T>, T>() -> &'static Schema {
    // A generic type's recursive field can be checked nowhere else.
    const { check::codec("a recursive field", C::SCHEMA) };
    C::SCHEMA
}

fn deeper<S: Faults, R>(state: &mut S, run: impl FnOnce(&mut S) -> Flow<R>) -> Flow<R> {
    let Some(depth) = state.depth().checked_sub(1) else { return Err(state.fail(Cause::TooDeep)) };
    *state.depth() = depth;
    let flow = run(state);
    *state.depth() = depth + 1;
    flow
}

/// Unlike encoding, decoding holds values on the stack.
fn read_deeper<S: Source, R>(source: &mut S, run: impl FnOnce(&mut S) -> Flow<R>) -> Flow<R> {
    let depth = *source.depth();
    let Some(stack) = source.stack() else { return deeper(source, run) };
    let outer = *stack;
    if stack.get_or_insert_with(|| StackBound::from_here(depth)).is_exceeded() {
        return Err(source.fail(Cause::TooDeep));
    }
    let flow = deeper(source, run);
    if let Some(stack) = source.stack() {
        *stack = outer;
    }
    flow
}

impl<T, C: Encoder<T>> Encoder<T> for Nested<C> {
    const SCHEMA: &'static Schema = &Schema::recursive(target::<C, T>);
    const TARGET: &'static Schema = C::SCHEMA;

    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        deeper(sink, |sink| C::encode(value, sink))
    }

    fn same(base: &T, value: &T, depth: u32) -> bool {
        depth > 0 && C::same(base, value, depth - 1)
    }

    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        deeper(sink, |sink| C::encode_change(base, value, sink))
    }

    fn encode_if_changed<S: Sink>(base: &T, value: &T, prefix: Word, sink: &mut S) -> Flow<bool> {
        deeper(sink, |sink| C::encode_if_changed(base, value, prefix, sink))
    }
}

impl<T, C: Decoder<T>> Decoder<T> for Nested<C> {
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        read_deeper(source, C::decode)
    }

    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        read_deeper(source, |source| C::decode_into(target, source))
    }

    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        read_deeper(source, |source| C::apply_change(target, source))
    }

    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        read_deeper(source, |source| C::snap_and_apply(target, source))
    }

    fn snap(value: &mut T, depth: u32) {
        if depth > 0 {
            C::snap(value, depth - 1);
        }
    }

    fn duplicate(value: &T, depth: u32) -> Result<T, Cause> {
        C::duplicate(value, depth.checked_sub(1).ok_or(Cause::TooDeep)?)
    }

    fn interpolate(a: &T, b: &T, blend: &Blend) -> Result<T, Cause> {
        C::interpolate(a, b, blend)
    }
}
