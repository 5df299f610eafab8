//! References and smart pointers, which are coded as what they point to.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::Encode;
use crate::bits::Word;
use crate::coder::{Attributes, Auto, Encoder, Flow, Sink};
use crate::schema::Schema;
#[cfg(feature = "alloc")]
use crate::tables::RowWriter;

pub struct Pointee<A>(PhantomData<A>);

impl<P: Deref<Target: Encode>, A: Attributes> Encoder<P> for Pointee<A> {
    const SCHEMA: &'static Schema = <Auto<A> as Encoder<P::Target>>::SCHEMA;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &P, sink: &mut S) -> Flow {
        Auto::<A>::encode(&**value, sink)
    }

    #[inline]
    fn same(base: &P, value: &P, depth: u32) -> bool {
        Auto::<A>::same(&**base, &**value, depth)
    }

    #[inline]
    fn encode_change<S: Sink>(base: &P, value: &P, sink: &mut S) -> Flow {
        Auto::<A>::encode_change(&**base, &**value, sink)
    }

    #[inline]
    fn encode_if_changed<S: Sink>(base: &P, value: &P, prefix: Word, sink: &mut S) -> Flow<bool> {
        Auto::<A>::encode_if_changed(&**base, &**value, prefix, sink)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &P, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        Auto::<A>::encode_row(&**value, row, sink)
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    type Encoder<A: Attributes> = Pointee<A>;
}

impl<T: Encode + ?Sized> Encode for &mut T {
    type Encoder<A: Attributes> = Pointee<A>;
}
