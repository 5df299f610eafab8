//! heapless's `Vec` and `String`, whose capacity is their `max_len`.

use heapless::{LenType, String, Vec};

use crate::coder::{Attributes, Decoder, Flow, Source};
use crate::types::elements::Collect;
use crate::types::sequence::{List, Sequence, Storage};
use crate::types::string::{Plan, Textual, Utf8};
use crate::{Cause, Decode, Encode};

impl<T: Encode, const N: usize, L: LenType> Encode for Vec<T, N, L> {
    type Encoder<A: Attributes> = List<A>;
}

impl<T: Decode, const N: usize, L: LenType> Decode for Vec<T, N, L> {
    type Decoder<A: Attributes> = List<A>;
}

impl<T, const N: usize, L: LenType> Sequence for Vec<T, N, L> {
    type Element = T;
    const CAPACITY: Option<usize> = Some(N);

    #[inline]
    fn pieces(&self) -> [&[T]; 2] {
        [self, &[]]
    }
}

impl<T, const N: usize, L: LenType> Collect<T> for Vec<T, N, L> {
    #[inline]
    fn push(&mut self, value: T) {
        let pushed = Vec::push(self, value);
        debug_assert!(pushed.is_ok(), "the length was checked against the capacity");
    }
}

impl<T, const N: usize, L: LenType> Storage for Vec<T, N, L> {
    #[inline]
    fn with_room(_: usize) -> Self {
        Self::new()
    }

    #[inline]
    fn make_room(&mut self, _: usize) {}

    #[inline]
    fn elements(&mut self) -> &mut [T] {
        self
    }

    #[inline]
    fn shorten(&mut self, len: usize) {
        self.truncate(len);
    }
}

impl<const N: usize, L: LenType> Encode for String<N, L> {
    type Encoder<A: Attributes> = Utf8<A>;
}

impl<const N: usize, L: LenType> Decode for String<N, L> {
    type Decoder<A: Attributes> = Utf8<A>;
}

impl<const N: usize, L: LenType> Textual for String<N, L> {
    const CAPACITY: Option<usize> = Some(N);

    #[inline]
    fn text(&self) -> &str {
        self
    }
}

impl<const N: usize, L: LenType, A: Attributes> Decoder<String<N, L>> for Utf8<A> {
    #[inline]
    fn decode<S: Source>(source: &mut S) -> Flow<String<N, L>> {
        let len = source.length(Plan::<String<N, L>, A>::LENGTH)?;
        let mut bytes = core::iter::repeat_n(0, len as usize).collect::<Vec<u8, N, L>>();
        source.bytes(&mut bytes)?;
        String::from_utf8(bytes).map_err(|_| source.fail(Cause::InvalidUtf8))
    }

    #[inline]
    fn decode_into<S: Source>(target: &mut String<N, L>, source: &mut S) -> Flow {
        Self::decode(source).map(|text| *target = text)
    }

    #[inline]
    fn apply_change<S: Source>(target: &mut String<N, L>, source: &mut S) -> Flow {
        Self::decode_into(target, source)
    }

    fn snap(_: &mut String<N, L>, _: u32) {}

    #[inline]
    fn duplicate(value: &String<N, L>, _: u32) -> Result<String<N, L>, Cause> {
        Ok(value.clone())
    }
}
