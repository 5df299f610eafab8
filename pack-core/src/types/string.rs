//! Strings: a length in bytes, then UTF-8.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::marker::PhantomData;

use crate::Encode;
use crate::codec::{InvalidCodec, Length};
use crate::coder::{Attributes, Encoder, Flow, Sink};
use crate::schema::{Schema, length_of};

pub trait Textual {
    /// The most bytes that the type itself can hold.
    const CAPACITY: Option<usize> = None;

    fn text(&self) -> &str;
}

pub struct Utf8<A>(PhantomData<A>);

pub struct Plan<T: ?Sized, A>(PhantomData<A>, PhantomData<T>);

impl<T: Textual + ?Sized, A: Attributes> Plan<T, A> {
    const RESULT: &'static Result<Length, InvalidCodec> = &match A::SPEC
        .misplaced_codec("a string; remove it, or bound the string with #[pack(max_len = …)]")
    {
        Some(problem) => Err(problem),
        None => Length::plan(&A::SPEC, T::CAPACITY),
    };
    pub const LENGTH: Length = length_of(Self::RESULT);
}

impl<T: Textual + ?Sized, A: Attributes> Encoder<T> for Utf8<A> {
    const SCHEMA: &'static Schema = &Schema::string(Plan::<T, A>::RESULT);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        let written = Plan::<T, A>::LENGTH.write(value.text().len() as u64, sink);
        sink.check(written)?;
        sink.bytes(value.text().as_bytes());
        Ok(())
    }

    #[inline]
    fn same(base: &T, value: &T, _: u32) -> bool {
        base.text() == value.text() && Plan::<T, A>::LENGTH.check(value.text().len() as u64).is_ok()
    }

    #[inline]
    fn encode_change<S: Sink>(_: &T, value: &T, sink: &mut S) -> Flow {
        Self::encode(value, sink)
    }
}

impl Encode for str {
    type Encoder<A: Attributes> = Utf8<A>;
}

impl Textual for str {
    #[inline]
    fn text(&self) -> &str {
        self
    }
}

#[cfg(feature = "alloc")]
const _: () = {
    use crate::coder::{Decoder, Source};
    use crate::{Cause, Decode};

    impl Encode for String {
        type Encoder<A: Attributes> = Utf8<A>;
    }

    impl Decode for String {
        type Decoder<A: Attributes> = Utf8<A>;
    }

    impl Textual for String {
        #[inline]
        fn text(&self) -> &str {
            self
        }
    }

    impl<A: Attributes> Decoder<String> for Utf8<A> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn decode<S: Source>(source: &mut S) -> Flow<String> {
            let len = source.length(Plan::<String, A>::LENGTH)?;
            let len = source.admit(len, 1, 8)?;
            // Whole words are appended and the excess cut off, which needs no call to `memcpy`.
            let mut bytes = Vec::with_capacity(len.next_multiple_of(8));
            while bytes.len() < len {
                let word = source.bits((len - bytes.len()).min(8) as u32 * 8)?;
                bytes.extend_from_slice(&word.to_le_bytes());
            }
            bytes.truncate(len);
            String::from_utf8(bytes).map_err(|_| source.fail(Cause::InvalidUtf8))
        }

        #[inline]
        fn decode_into<S: Source>(target: &mut String, source: &mut S) -> Flow {
            let len = source.length(Plan::<String, A>::LENGTH)?;
            let len = source.admit(len, 1, 8)?;
            // No rounding up here: a buffer that is just large enough must be enough.
            let mut bytes = core::mem::take(target).into_bytes();
            bytes.resize(len, 0);
            source.bytes(&mut bytes)?;
            *target = String::from_utf8(bytes).map_err(|_| source.fail(Cause::InvalidUtf8))?;
            Ok(())
        }

        #[inline]
        fn apply_change<S: Source>(target: &mut String, source: &mut S) -> Flow {
            Self::decode_into(target, source)
        }

        fn snap(_: &mut String, _: u32) {}

        #[inline]
        fn duplicate(value: &String, _: u32) -> Result<String, Cause> {
            Ok(value.clone())
        }
    }
};
