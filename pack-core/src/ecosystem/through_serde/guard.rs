//! Holds a serde deserializer to the decoder's limits. Postcard has none: a few bytes can nest
//! until the stack ends, or claim 2^60 elements that take no input.

use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};
use serde::de::{EnumAccess, MapAccess, SeqAccess, VariantAccess};

use crate::Cause;
use crate::limits::StackBound;

/// What deserializing may still use.
pub struct Budget {
    depth: Cell<u32>,
    stack: StackBound,
    allocation: Cell<usize>,
    /// Kept here because postcard drops the messages of custom errors.
    exceeded: Cell<Option<Cause>>,
}

impl Budget {
    pub fn new(depth: u32, stack: StackBound, allocation: usize) -> Self {
        Self { depth: depth.into(), stack, allocation: allocation.into(), exceeded: None.into() }
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        &self,
        deserializer: D,
    ) -> Result<T, D::Error> {
        Seed { inner: PhantomData, budget: self, on_heap: false }.deserialize(deserializer)
    }

    pub fn allocation(&self) -> usize {
        self.allocation.get()
    }

    pub fn exceeded(&self) -> Option<Cause> {
        self.exceeded.get()
    }

    fn refuse<E: de::Error>(&self, cause: Cause) -> E {
        self.exceeded.set(Some(cause));
        E::custom(cause)
    }

    fn allocate<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        let left = self.allocation.get().checked_sub(bytes);
        self.allocation.set(left.ok_or_else(|| self.refuse(Cause::AllocationLimit))?);
        Ok(())
    }

    fn deeper<T, E: de::Error>(&self, visit: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let depth = self.depth.get();
        let inner = depth.checked_sub(1).filter(|_| !self.stack.is_exceeded());
        self.depth.set(inner.ok_or_else(|| self.refuse(Cause::TooDeep))?);
        let value = visit();
        self.depth.set(depth);
        value
    }
}

/// One value, which is an element of a collection if it is `on_heap`.
struct Seed<'b, S> {
    inner: S,
    budget: &'b Budget,
    on_heap: bool,
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Seed<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, inner: D) -> Result<S::Value, D::Error> {
        let room = size_of::<S::Value>();
        if self.on_heap {
            // A collection that is not told its length doubles as it grows.
            self.budget.allocate(room.saturating_mul(2).max(1))?;
        }
        self.inner.deserialize(Slot { inner, budget: self.budget, room })
    }
}

/// A deserializer for a place of `room` bytes that are already paid for.
struct Slot<'b, D> {
    inner: D,
    budget: &'b Budget,
    room: usize,
}

macro_rules! requests {
    ($on_heap:literal: $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* inner: V) -> Result<V::Value, D::Error> {
            // Serde doesn't announce boxes, but a value larger than its place must be in one.
            if size_of::<V::Value>() > self.room {
                self.budget.allocate(size_of::<V::Value>())?;
            }
            self.inner.$method($($argument,)* Guard { inner, budget: self.budget, on_heap: $on_heap })
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Slot<'_, D> {
    type Error = D::Error;

    requests! { true: deserialize_any() deserialize_seq() deserialize_map() }
    requests! { false:
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

/// A visitor, or its access to the parts of a value, which are `on_heap` if that is a collection.
struct Guard<'b, T> {
    inner: T,
    budget: &'b Budget,
    on_heap: bool,
}

impl<'b, T> Guard<'b, T> {
    fn around<U>(&self, inner: U) -> Guard<'b, U> {
        Guard { inner, budget: self.budget, on_heap: self.on_heap }
    }

    fn seed<S>(&self, inner: S) -> Seed<'b, S> {
        Seed { inner, budget: self.budget, on_heap: self.on_heap }
    }
}

macro_rules! visits {
    (plain: $($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: de::Error>(self, $($value: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
    (copied: $($method:ident($type:ty))*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<V::Value, E> {
            self.budget.allocate(value.len())?;
            self.inner.$method(value)
        }
    )*};
    (wrapper: $($method:ident)*) => {$(
        fn $method<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
            let slot = Slot { inner, budget: self.budget, room: size_of::<V::Value>() };
            self.budget.deeper(|| self.inner.$method(slot))
        }
    )*};
    (compound: $($method:ident($access:ident))*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            let access = self.around(access);
            self.budget.deeper(|| self.inner.$method(access))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Guard<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    visits! { plain:
        visit_none() visit_unit() visit_bool(v: bool) visit_char(v: char)
        visit_f32(v: f32) visit_f64(v: f64)
        visit_i8(v: i8) visit_i16(v: i16) visit_i32(v: i32) visit_i64(v: i64) visit_i128(v: i128)
        visit_u8(v: u8) visit_u16(v: u16) visit_u32(v: u32) visit_u64(v: u64) visit_u128(v: u128)
    }
    visits! { copied:
        visit_str(&str) visit_borrowed_str(&'de str)
        visit_bytes(&[u8]) visit_borrowed_bytes(&'de [u8])
    }
    visits! { wrapper: visit_some visit_newtype_struct }
    visits! { compound: visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess) }
}

// Neither access passes on its size hint, which is the input's own claim and would be allocated
// before it could be counted.

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Guard<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.seed(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Guard<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.seed(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.seed(seed))
    }
}

impl<'b, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Guard<'b, A> {
    type Error = A::Error;
    type Variant = Guard<'b, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (tag, inner) = self.inner.variant_seed(seed)?;
        Ok((tag, Guard { inner, budget: self.budget, on_heap: false }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Guard<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let seed = self.seed(seed);
        self.inner.newtype_variant_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        let visitor = self.around(visitor);
        self.inner.tuple_variant(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        let visitor = self.around(visitor);
        self.inner.struct_variant(fields, visitor)
    }
}
