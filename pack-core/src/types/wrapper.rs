//! Wrappers and cells, which are coded as what they hold.

use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::marker::PhantomData;
use core::num::{Saturating, Wrapping};

use crate::codec::{Blend, MAX_AXES};
use crate::coder::{Attributes, Auto, Decoder, Encoder, Flow, Sink, Source};
use crate::schema::Schema;
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter};
use crate::{Cause, Decode, Encode};

pub trait Wrapper {
    type Inner;
    /// Whether it sorts in the opposite order to what it holds.
    const REVERSES: bool;

    fn wrap(inner: Self::Inner) -> Self;
    fn look<R>(&self, look: impl FnOnce(&Self::Inner) -> R) -> Result<R, Cause>;
    fn inner_mut(&mut self) -> &mut Self::Inner;
}

pub struct Wrapped<A>(PhantomData<A>);

#[inline]
fn look_at_both<W: Wrapper, R>(
    base: &W,
    value: &W,
    look: impl FnOnce(&W::Inner, &W::Inner) -> R,
) -> Result<R, Cause> {
    base.look(|base| value.look(|value| look(base, value)))?
}

impl<W: Wrapper<Inner: Encode>, A: Attributes> Encoder<W> for Wrapped<A> {
    const SCHEMA: &'static Schema = &{
        let inner = *<Auto<A> as Encoder<W::Inner>>::SCHEMA;
        Schema { custom_order: inner.custom_order || W::REVERSES, ..inner }
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &W, sink: &mut S) -> Flow {
        let flow = value.look(|inner| Auto::<A>::encode(inner, sink));
        sink.check(flow)?
    }

    #[inline]
    fn same(base: &W, value: &W, depth: u32) -> bool {
        look_at_both(base, value, |base, value| Auto::<A>::same(base, value, depth)) == Ok(true)
    }

    #[inline]
    fn encode_change<S: Sink>(base: &W, value: &W, sink: &mut S) -> Flow {
        let flow =
            look_at_both(base, value, |base, value| Auto::<A>::encode_change(base, value, sink));
        sink.check(flow)?
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &W, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        let flow = value.look(|inner| Auto::<A>::encode_row(inner, row, sink));
        sink.check(flow)?
    }
}

impl<W: Wrapper<Inner: Decode>, A: Attributes> Decoder<W> for Wrapped<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<W> {
        Auto::<A>::decode(source).map(W::wrap)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut W, source: &mut S) -> Flow {
        Auto::<A>::decode_into(target.inner_mut(), source)
    }

    #[inline]
    fn apply_change<S: Source>(target: &mut W, source: &mut S) -> Flow {
        Auto::<A>::apply_change(target.inner_mut(), source)
    }

    #[inline]
    fn snap(value: &mut W, depth: u32) {
        Auto::<A>::snap(value.inner_mut(), depth);
    }

    #[inline]
    fn duplicate(value: &W, depth: u32) -> Result<W, Cause> {
        value.look(|inner| Auto::<A>::duplicate(inner, depth))?.map(W::wrap)
    }

    #[inline]
    fn interpolate(a: &W, b: &W, blend: &Blend) -> Result<W, Cause> {
        look_at_both(a, b, |a, b| Auto::<A>::interpolate(a, b, blend))?.map(W::wrap)
    }

    #[inline]
    fn floats(value: &W) -> [f64; MAX_AXES] {
        value.look(Auto::<A>::floats).unwrap_or_default()
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<W> {
        Auto::<A>::decode_row(row, source).map(W::wrap)
    }
}

macro_rules! wrappers {
    ($($type:ident<T $(: $bound:ident)?>, $wrap:expr, |$it:ident| $shared:expr, $exclusive:expr;)*) => {$(
        impl<T: Encode $(+ $bound)?> Encode for $type<T> {
            type Encoder<A: Attributes> = Wrapped<A>;
        }

        impl<T: Decode $(+ $bound)?> Decode for $type<T> {
            type Decoder<A: Attributes> = Wrapped<A>;
        }

        impl<T $(: $bound)?> Wrapper for $type<T> {
            type Inner = T;
            const REVERSES: bool = matches!(stringify!($type).as_bytes(), b"Reverse");

            #[inline]
            fn wrap(inner: T) -> Self {
                $wrap(inner)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn look<R>(&self, look: impl FnOnce(&T) -> R) -> Result<R, Cause> {
                let $it = self;
                Ok(look(&$shared))
            }

            #[inline]
            fn inner_mut(&mut self) -> &mut T {
                let $it = self;
                $exclusive
            }
        }
    )*};
}

const BORROWED: Cause = Cause::Custom("the `RefCell` is mutably borrowed");

wrappers! {
    Wrapping<T>, Self, |it| it.0, &mut it.0;
    Saturating<T>, Self, |it| it.0, &mut it.0;
    Reverse<T>, Self, |it| it.0, &mut it.0;
    Cell<T: Copy>, Self::new, |it| it.get(), it.get_mut();
    RefCell<T>, Self::new, |it| *it.try_borrow().map_err(|_| BORROWED)?, it.get_mut();
}
