//! arrayvec's `ArrayVec` and `ArrayString`.

use arrayvec::{ArrayString, ArrayVec};

super::fixed_capacity::fixed_capacity!(
    [] ArrayVec<T, N>, try_push, ArrayString<N>,
    |bytes: ArrayVec<u8, N>| str::from_utf8(&bytes).ok().and_then(|text| ArrayString::from(text).ok())
);
