//! The bulk format's law, as an assertion.

use std::fmt::Debug;

use pack_core::dynamic::Walker;
use pack_core::{BitWriter, Pack, TypeSchema, bulk, decode, encode};

/// The derive and the walker both get what a message would give. Returns the bytes.
#[track_caller]
pub fn check_bulk<T: Pack + Debug>(value: &T) -> Vec<u8> {
    let (message, bytes) = (encode(value).unwrap(), bulk::encode(value).unwrap());
    let expected = encode(&decode::<T>(&message).unwrap()).unwrap();
    assert!(encode(&bulk::decode::<T>(&bytes).unwrap()).unwrap() == expected, "{value:?}");

    let mut walked = Vec::new();
    let mut out = BitWriter::growing(&mut walked);
    Walker::new(&TypeSchema::of::<T>()).decode_bulk(&bytes, &mut out).unwrap();
    out.finish().unwrap();
    assert!(walked == expected, "{value:?}");
    bytes
}

/// As `check_bulk`, for enough copies of these values that they are stored as tables.
#[track_caller]
pub fn check_tables<T: Pack + Clone + Debug>(values: &[T]) {
    // A constant column is next to free, and here outweighs what any other loses.
    let rows = Vec::from_iter(values.iter().cycle().take(values.len().max(40)).cloned());
    assert_eq!(check_bulk(&(rows, vec![0u64; 600]))[0], 1);
}
