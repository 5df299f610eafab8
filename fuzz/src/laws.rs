//! What must hold for every decoded value, whatever bytes it came from.

use std::fmt::{Debug, Display};

use pack_core::{Limits, Pack, bit_len, decode, encode, snap};

/// Low enough that the fuzzer reaches both limits.
pub const LIMITS: Limits = Limits::new().max_allocation(MAX_ALLOCATION).max_depth(32);
pub const MAX_ALLOCATION: usize = 1 << 15;

pub trait Subject: Pack + Clone + Debug + PartialEq + 'static {}

impl<T: Pack + Clone + Debug + PartialEq + 'static> Subject for T {}

/// Takes NaN for itself.
#[track_caller]
pub fn assert_same<T: Debug + PartialEq + ?Sized>(left: &T, right: &T) {
    if left != right {
        assert_eq!(format!("{left:?}"), format!("{right:?}"));
    }
}

/// The value can be sent on, and arrives as it snaps. Returns what arrives.
#[track_caller]
pub fn assert_round_trip<T: Subject>(value: &T) -> T {
    let bytes = encode(value).unwrap_or_else(|error| panic!("{error}: {value:?}"));
    let bits = bit_len(value).unwrap();
    assert_eq!(bits.div_ceil(8), bytes.len() as u64);
    assert!(T::MIN_BITS <= bits && T::MAX_BITS.is_none_or(|max| bits <= max));

    let (received, mut snapped) = (decode::<T>(&bytes).unwrap(), value.clone());
    snap(&mut snapped);
    assert_same(&snapped, &received);
    assert_eq!(encode(&received).unwrap(), bytes, "{value:?}");
    received
}

/// The value, if any. An error must have a message that is safe to print.
#[track_caller]
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    let check = |message: String| {
        assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
    };
    result.map_err(|error| check(error.to_string())).ok()
}
