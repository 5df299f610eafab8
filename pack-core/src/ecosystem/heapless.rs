//! heapless's `Vec` and `String`.

use heapless::{LenType, String, Vec};

super::fixed_capacity::fixed_capacity!(
    [L: LenType] Vec<T, N, L>, push, String<N, L>,
    |bytes: Vec<u8, N, L>| String::from_utf8(bytes).ok()
);
