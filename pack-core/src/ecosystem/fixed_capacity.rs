//! Vectors and strings of a fixed capacity, which is their `max_len`.

/// Both types have the parameter `N`, which is their capacity, and `$extra` ones.
macro_rules! fixed_capacity {
    ([$($extra:tt)*] $vec:ty, $push:ident, $string:ty, |$bytes:ident: $byte_vec:ty| $from_utf8:expr) => {
        use $crate::coder::{Attributes, Decoder, Flow, Source};
        use $crate::coder::Collect;
        use $crate::types::sequence::{List, Sequence, Storage};
        use $crate::types::string::{StringPlan, Textual, Utf8};
        use $crate::{Cause, Decode, Encode};

        impl<T: Encode, const N: usize, $($extra)*> Encode for $vec {
            type Encoder<A: Attributes> = List<A>;
        }

        impl<T: Decode, const N: usize, $($extra)*> Decode for $vec {
            type Decoder<A: Attributes> = List<A>;
        }

        impl<T, const N: usize, $($extra)*> Sequence for $vec {
            type Element = T;
            const CAPACITY: Option<usize> = Some(N);

            #[inline]
            fn pieces(&self) -> [&[T]; 2] {
                [self, &[]]
            }
        }

        impl<T, const N: usize, $($extra)*> Collect<T> for $vec {
            #[inline]
            fn push(&mut self, value: T) {
                let pushed = <$vec>::$push(self, value);
                debug_assert!(pushed.is_ok(), "the length was checked against the capacity");
            }
        }

        impl<T, const N: usize, $($extra)*> Storage for $vec {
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

        impl<const N: usize, $($extra)*> Encode for $string {
            type Encoder<A: Attributes> = Utf8<A>;
        }

        impl<const N: usize, $($extra)*> Decode for $string {
            type Decoder<A: Attributes> = Utf8<A>;
        }

        impl<const N: usize, $($extra)*> Textual for $string {
            const CAPACITY: Option<usize> = Some(N);

            #[inline]
            fn text(&self) -> &str {
                self
            }
        }

        impl<const N: usize, A: Attributes, $($extra)*> Decoder<$string> for Utf8<A> {
            #[inline]
            fn decode<S: Source>(source: &mut S) -> Flow<$string> {
                let len = source.length(StringPlan::<$string, A>::LENGTH)?;
                let mut $bytes = core::iter::repeat_n(0, len as usize).collect::<$byte_vec>();
                source.bytes(&mut $bytes)?;
                $from_utf8.ok_or_else(|| source.fail(Cause::InvalidUtf8))
            }

            #[inline]
            fn decode_into<S: Source>(target: &mut $string, source: &mut S) -> Flow {
                Self::decode(source).map(|text| *target = text)
            }

            #[inline]
            fn apply_change<S: Source>(target: &mut $string, source: &mut S) -> Flow {
                Self::decode_into(target, source)
            }

            #[cfg(feature = "alloc")]
            #[inline]
            fn decode_row<S: Source>(row: &mut $crate::tables::RowReader<'_>, source: &mut S) -> Flow<$string> {
                let text = $crate::types::string::read_row(StringPlan::<$string, A>::LENGTH, row, source)?;
                let $bytes = text.bytes().collect::<$byte_vec>();
                $from_utf8.ok_or_else(|| source.fail(Cause::InvalidUtf8))
            }

            fn snap(_: &mut $string, _: u32) {}

            #[inline]
            fn duplicate(value: &$string, _: u32) -> Result<$string, Cause> {
                Ok(Clone::clone(value))
            }
        }
    };
}

pub(super) use fixed_capacity;
