//! Strings: a length in bytes, then UTF-8.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::marker::PhantomData;

use crate::Encode;
use crate::codec::Length;
use crate::coder::{Attributes, Encoder, Flow, Sink};
use crate::diagnostic::InvalidCodec;
use crate::schema::{Schema, length_of};
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter};

pub trait Textual {
    /// The most bytes that the type itself can hold.
    const CAPACITY: Option<usize> = None;

    fn text(&self) -> &str;
}

pub struct Utf8<A>(PhantomData<A>);

pub struct StringPlan<T: ?Sized, A>(PhantomData<A>, PhantomData<T>);

impl<T: Textual + ?Sized, A: Attributes> StringPlan<T, A> {
    const RESULT: &'static Result<Length, InvalidCodec> = &match A::SPEC
        .misplaced_codec("a string; remove it, or bound the string with #[pack(max_len = …)]")
    {
        Some(problem) => Err(problem),
        None => Length::plan(&A::SPEC, T::CAPACITY),
    };
    pub const LENGTH: Length = length_of(Self::RESULT);
}

impl<T: Textual + ?Sized, A: Attributes> Encoder<T> for Utf8<A> {
    const SCHEMA: &'static Schema = &Schema::string(StringPlan::<T, A>::RESULT);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        let (length, text) = (StringPlan::<T, A>::LENGTH, value.text());
        if S::INLINES { write(length, text, sink) } else { write_outlined(length, text, sink) }
    }

    #[inline]
    fn same(base: &T, value: &T, _: u32) -> bool {
        base.text() == value.text()
            && StringPlan::<T, A>::LENGTH.check(value.text().len() as u64).is_ok()
    }

    #[inline]
    fn encode_change<S: Sink>(_: &T, value: &T, sink: &mut S) -> Flow {
        Self::encode(value, sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, _: &mut S) -> Flow {
        let text = value.text();
        row.is_valid &= StringPlan::<T, A>::LENGTH.check(text.len() as u64).is_ok();
        row.string(text.as_bytes());
        Ok(())
    }
}

/// All strings share it, and what reads them.
#[inline(never)]
fn write_outlined(length: Length, text: &str, sink: &mut impl Sink) -> Flow {
    write(length, text, sink)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write(length: Length, text: &str, sink: &mut impl Sink) -> Flow {
    let written = length.write(text.len() as u64, sink);
    sink.check(written)?;
    sink.bytes(text.as_bytes());
    Ok(())
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_row<'r>(
    length: Length,
    row: &'r mut RowReader<'_>,
    source: &mut impl crate::coder::Source,
) -> Flow<&'r str> {
    source.check(row.text().and_then(|text| length.check(text.len() as u64).map(|()| text)))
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
    use crate::bits::padded_block;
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

    /// `String::from_utf8` checks ASCII in blocks of this size, and the rest byte by byte.
    const BLOCK: usize = 16;

    #[inline(never)]
    fn read(length: Length, target: &mut String, source: &mut impl Source) -> Flow {
        let len = source.length(length)?;
        let len = source.admit(len, 1, 8)?;
        let padded = len.next_multiple_of(BLOCK);
        let mut bytes = core::mem::take(target).into_bytes();
        bytes.clear();
        if bytes.capacity() < len {
            bytes = Vec::with_capacity(padded);
        }
        // A buffer that is just large enough must be enough.
        if padded > bytes.capacity() || len > 8 * BLOCK {
            bytes.resize(len, 0);
            source.bytes(&mut bytes)?;
        } else {
            // Whole blocks, padded with zeros, take few branches to copy and to check.
            let (input, position) = source.unread();
            while bytes.len() < len {
                bytes.extend_from_slice(&padded_block(
                    input,
                    position + 8 * bytes.len() as u64,
                    len - bytes.len(),
                ));
            }
            source.advance(8 * len as u32);
        }
        let Ok(text) = String::from_utf8(bytes) else {
            return Err(source.fail(Cause::InvalidUtf8));
        };
        *target = text;
        target.truncate(len);
        Ok(())
    }

    impl<A: Attributes> Decoder<String> for Utf8<A> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn decode<S: Source>(source: &mut S) -> Flow<String> {
            let mut text = String::new();
            read(StringPlan::<String, A>::LENGTH, &mut text, source)?;
            Ok(text)
        }

        #[inline]
        fn decode_into<S: Source>(target: &mut String, source: &mut S) -> Flow {
            read(StringPlan::<String, A>::LENGTH, target, source)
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

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<String> {
            let text = read_row(StringPlan::<String, A>::LENGTH, row, source)?;
            source.admit(text.len() as u64, 1, 0)?;
            Ok(text.into())
        }
    }
};
