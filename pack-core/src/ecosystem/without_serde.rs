//! `#[pack(serde)]` when the feature is off.

use core::marker::PhantomData;

use crate::Cause;
use crate::coder::{Decoder, Encoder, Flow, Sink, Source};
use crate::diagnostic::InvalidCodec;
use crate::schema::Schema;

const ADVICE: &str = "#[pack(serde)] needs the `serde` feature; turn it on for pack-core";

/// Takes any type, so that the field's check gives one plain error and no bound goes unmet.
#[derive(Debug)]
pub struct ThroughSerde<A>(PhantomData<A>);

impl<T, A> Encoder<T> for ThroughSerde<A> {
    const SCHEMA: &'static Schema = &Schema::leaf(&const { Err(InvalidCodec::new(ADVICE, &[])) });

    fn encode<S: Sink>(_: &T, sink: &mut S) -> Flow {
        Err(sink.fail(Cause::Custom(ADVICE)))
    }

    fn same(_: &T, _: &T, _: u32) -> bool {
        false
    }

    fn encode_change<S: Sink>(_: &T, value: &T, sink: &mut S) -> Flow {
        Self::encode(value, sink)
    }
}

impl<T, A> Decoder<T> for ThroughSerde<A> {
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        Err(source.fail(Cause::Custom(ADVICE)))
    }

    fn decode_into<S: Source>(_: &mut T, source: &mut S) -> Flow {
        Self::decode(source)
    }

    fn apply_change<S: Source>(_: &mut T, source: &mut S) -> Flow {
        Self::decode(source)
    }

    fn snap(_: &mut T, _: u32) {}

    fn duplicate(_: &T, _: u32) -> Result<T, Cause> {
        Err(Cause::Custom(ADVICE))
    }
}
