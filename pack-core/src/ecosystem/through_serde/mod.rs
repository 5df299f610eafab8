//! `#[pack(serde)]`: a field's postcard bytes, coded as a `Vec<u8>`.

mod digest;
mod guard;

use alloc::vec::Vec;
use core::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::coder::{Attributes, Auto, Decoder, Encoder, Flow, Sink, Source};
use crate::limits::StackBound;
use crate::schema::Schema;
use crate::tables::{RowReader, RowWriter};
use crate::{Cause, Encode};
use guard::Budget;

/// The codec of a field that has only serde. A [`Convert`](crate::Convert) would not do, as it
/// can't see the decoder's limits.
#[derive(Debug)]
pub struct ThroughSerde<A>(PhantomData<A>);

/// The bytes, and the digest. That comes first, since postcard would recurse without limit.
fn serialize<T: Serialize>(value: &T, depth: u32) -> Result<(Vec<u8>, u64), Cause> {
    let digest = digest::of(value, depth, StackBound::from_here(depth))?;
    let bytes = postcard::to_allocvec(value).map_err(|error| match error {
        postcard::Error::SerializeSeqLengthUnknown => Cause::Custom(
            "postcard can't write a collection of unknown length, as #[serde(flatten)] makes",
        ),
        _ => digest::FAILED,
    })?;
    Ok((bytes, digest))
}

fn deserialize<T: DeserializeOwned>(bytes: &[u8], budget: &Budget) -> Result<T, Cause> {
    let mut postcard = postcard::Deserializer::from_bytes(bytes);
    let value = budget.deserialize(&mut postcard);
    if let Some(cause) = budget.exceeded() {
        return Err(cause);
    }
    let value = value.map_err(|error| match error {
        postcard::Error::WontImplement => Cause::Custom(
            "postcard can't read a type that needs a self-describing format, such as an untagged enum",
        ),
        postcard::Error::DeserializeUnexpectedEnd => Cause::Truncated,
        postcard::Error::DeserializeBadUtf8 => Cause::InvalidUtf8,
        postcard::Error::SerdeDeCustom => Cause::Custom("the type's `Deserialize` refused the value"),
        _ => Cause::InvalidCode,
    })?;
    match postcard.finalize().map_or(0, <[u8]>::len) {
        0 => Ok(value),
        count => Err(Cause::TrailingBytes { count }),
    }
}

/// The bytes, and what a decoder makes of them. Postcard writes much that it can't read, or reads
/// as another value, and a save must fail when it is written, not when it is needed.
fn round_trip<T: Serialize + DeserializeOwned>(
    value: &T,
    depth: u32,
) -> Result<(Vec<u8>, T), Cause> {
    let ((bytes, digest), stack) = (serialize(value, depth)?, StackBound::from_here(depth));
    match deserialize(&bytes, &Budget::new(depth, stack, usize::MAX)) {
        Ok(copy) if digest::of(&copy, depth, stack) == Ok(digest) => Ok((bytes, copy)),
        Err(cause @ (Cause::TooDeep | Cause::Custom(_))) => Err(cause),
        _ => Err(Cause::Custom(
            "postcard would not read back the value that `Serialize` wrote, as with \
             #[serde(skip_serializing_if)] or a skipped variant",
        )),
    }
}

fn to_send<T: Serialize + DeserializeOwned>(value: &T, sink: &mut impl Sink) -> Flow<Vec<u8>> {
    let trip = round_trip(value, *sink.depth());
    Ok(sink.check(trip)?.0)
}

fn received<T: DeserializeOwned>(bytes: &[u8], source: &mut impl Source) -> Flow<T> {
    let depth = *source.depth();
    let stack = source.stack().and_then(|outer| *outer).unwrap_or(StackBound::from_here(depth));
    let budget = Budget::new(depth, stack, *source.allocation());
    let value = deserialize(bytes, &budget);
    *source.allocation() = budget.allocation();
    source.check(value)
}

impl<T: Serialize + DeserializeOwned, A: Attributes> Encoder<T> for ThroughSerde<A> {
    // Lossy, since `#[serde(skip)]` and its like drop things.
    const SCHEMA: &'static Schema = &Schema { lossy: true, ..*<Auto<A> as Encoder<[u8]>>::SCHEMA };

    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        Auto::<A>::encode(&to_send(value, sink)?, sink)
    }

    fn same(base: &T, value: &T, depth: u32) -> bool {
        let (Ok(base), Ok(new)) = (serialize(base, depth), serialize(value, depth)) else {
            return false;
        };
        // A baseline with the same bytes but another digest could not have been sent.
        base.1 == new.1
            && Auto::<A>::same(&base.0, &new.0, depth)
            && round_trip(value, depth).is_ok()
    }

    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        let resent = |bytes: Vec<u8>| bytes.into_iter().map(Resent).collect::<Vec<_>>();
        let value = resent(to_send(value, sink)?);
        let base = serialize(base, *sink.depth());
        let base = resent(sink.check(base)?.0);
        Auto::<A>::encode_change(&base, &value, sink)
    }

    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        Auto::<A>::encode_row(&to_send(value, sink)?, row, sink)
    }
}

impl<T: Serialize + DeserializeOwned, A: Attributes> Decoder<T> for ThroughSerde<A> {
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        let bytes: Vec<u8> = Auto::<A>::decode(source)?;
        received(&bytes, source)
    }

    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        Self::decode(source).map(|value| *target = value)
    }

    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        let base = serialize(target, *source.depth());
        let mut bytes = source.check(base)?.0;
        Auto::<A>::apply_change(&mut bytes, source)?;
        received(&bytes, source).map(|value| *target = value)
    }

    fn snap(value: &mut T, depth: u32) {
        if let Ok(copy) = Self::duplicate(value, depth) {
            *value = copy;
        }
    }

    fn duplicate(value: &T, depth: u32) -> Result<T, Cause> {
        Ok(round_trip(value, depth)?.1)
    }

    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        let bytes: Vec<u8> = Auto::<A>::decode_row(row, source)?;
        received(&bytes, source)
    }
}

/// A byte that always counts as changed. The receiver's baseline may serialize in another order,
/// as a `HashMap` does, so a delta can rely on its length but on none of its bytes.
struct Resent(u8);

impl Encode for Resent {
    type Encoder<A: Attributes> = Resend<A>;
}

struct Resend<A>(PhantomData<A>);

impl<A: Attributes> Encoder<Resent> for Resend<A> {
    const SCHEMA: &'static Schema = <Auto<A> as Encoder<u8>>::SCHEMA;

    fn encode<S: Sink>(byte: &Resent, sink: &mut S) -> Flow {
        Auto::<A>::encode(&byte.0, sink)
    }

    fn same(_: &Resent, _: &Resent, _: u32) -> bool {
        false
    }

    fn encode_change<S: Sink>(_: &Resent, byte: &Resent, sink: &mut S) -> Flow {
        Self::encode(byte, sink)
    }
}
