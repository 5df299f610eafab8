//! `half::f16`: its 16 bits, like any float that is not quantized.

use core::marker::PhantomData;

use half::f16;

use crate::codec::{Leaf, Primitive};
use crate::coder::{Attributes, Encoder, Flow, Plain, Sink, With};
use crate::diagnostic::InvalidCodec;
use crate::schema::Schema;
use crate::{Convert, Decode, Encode, Result};

impl Encode for f16 {
    type Encoder<A: Attributes> = NoCodec<A>;
}

impl Decode for f16 {
    type Decoder<A: Attributes> = With<Bits, Plain>;
}

pub enum Bits {}

impl Convert<f16> for Bits {
    type Packed = u16;
    const TRANSPARENT: bool = true;

    #[inline]
    fn pack(value: &f16) -> Result<u16> {
        Ok(value.to_bits())
    }

    #[inline]
    fn unpack(bits: u16) -> Result<f16> {
        Ok(f16::from_bits(bits))
    }

    #[inline]
    fn between(a: &f16, b: &f16, t: f64) -> Option<f16> {
        let between = f16::from_f64(a.to_f64() + (b.to_f64() - a.to_f64()) * t);
        between.is_finite().then_some(between)
    }
}

/// Refuses every codec, since it would take the bits for the number.
pub struct NoCodec<A>(PhantomData<A>);

impl<A: Attributes> NoCodec<A> {
    const PLAN: &'static Result<Leaf, InvalidCodec> = &match A::SPEC
        .misplaced_codec("an f16, which is sent as its 16 bits; remove it, or use an f32")
    {
        Some(problem) => Err(problem),
        None => Leaf::plan(
            &A::SPEC,
            Primitive::Integer { bits: 16, signed: false, nonzero: false },
            None,
        ),
    };
}

impl<A: Attributes> Encoder<f16> for NoCodec<A> {
    const SCHEMA: &'static Schema = &Schema::leaf(Self::PLAN);

    #[inline]
    fn encode<S: Sink>(value: &f16, sink: &mut S) -> Flow {
        With::<Bits, Plain>::encode(value, sink)
    }

    #[inline]
    fn same(base: &f16, value: &f16, _: u32) -> bool {
        base.to_bits() == value.to_bits()
    }

    #[inline]
    fn encode_change<S: Sink>(_: &f16, value: &f16, sink: &mut S) -> Flow {
        Self::encode(value, sink)
    }
}
