//! Tuples, `()` and `PhantomData`.

use core::marker::PhantomData;

use crate::coder::declare::passes_attributes_on;
use crate::coder::{Attributes, Auto, Build, Combine, Flow, Item, Record, Supply};
use crate::coder::{Visit, VisitMut, VisitPairs, member_schema};
use crate::schema::{Field, Schema};
use crate::{Cause, Convert, Decode, Encode, Result};

macro_rules! tuple {
    ($($index:tt $type:ident)*) => {
        passes_attributes_on!([$($type),*] ($($type,)*));

        #[allow(unused_variables, reason = "`()` has no fields")]
        impl<$($type: Encode,)* A: Attributes> Record<A> for ($($type,)*) {
            const SCHEMA: &'static Schema =
                &Schema::structure(&[$(Field::new(stringify!($index), member_schema::<Item<$type, A>>())),*]);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
                $(visitor.field::<Item<$type, A>>(&value.$index)?;)*
                Ok(())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
                $(visitor.field::<Item<$type, A>>(&base.$index, &value.$index)?;)*
                Ok(())
            }
        }

        #[allow(unused_variables, reason = "`()` has no fields")]
        impl<$($type: Decode,)* A: Attributes> Build<A> for ($($type,)*) {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn build<R: Supply>(_: usize, reading: &mut R) -> Flow<Self> {
                Ok(($(reading.field::<Auto<A>, $type>()?,)*))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
                $(visitor.field::<Auto<A>, $type>(&mut value.$index)?;)*
                Ok(())
            }

            #[inline]
            fn combine<M: Combine>(a: &Self, b: &Self, maker: &M) -> Result<Self, Cause> {
                Ok(($(maker.field::<Auto<A>, $type>(&a.$index, &b.$index)?,)*))
            }
        }
    };
}

/// Every prefix of the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {
        tuple!($($done)*);
    };
    ([$($done:tt)*] $index:tt $type:ident $($rest:tt)*) => {
        tuple!($($done)*);
        tuples!([$($done)* $index $type] $($rest)*);
    };
}

tuples!([] 0 T0 1 T1 2 T2 3 T3 4 T4 5 T5 6 T6 7 T7 8 T8 9 T9 10 T10 11 T11);

pub enum Nothing {}

impl<T: ?Sized> Convert<PhantomData<T>> for Nothing {
    type Packed = ();
    const TRANSPARENT: bool = true;

    #[inline]
    fn pack(_: &PhantomData<T>) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn unpack((): ()) -> Result<PhantomData<T>> {
        Ok(PhantomData)
    }
}

super::coded_as!([T: ?Sized] PhantomData<T> => Nothing);
