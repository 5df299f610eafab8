//! The laws as assertions.

use std::fmt::Debug;

use fastrand::Rng;
use pack_core::dynamic::Walker;
use pack_core::{BitReader, BitWriter, Cause, Pack, TypeSchema};
use pack_core::{apply_delta, decode_delta, encode_delta, encode_delta_into};
use pack_core::{bit_len, decode, decode_into, decode_prefix, encode, encode_into, snap};

/// Unlike `==`, this tells 0 from −0 and takes NaN for itself.
#[track_caller]
pub fn assert_identical<T: Debug>(left: &T, right: &T) {
    assert_eq!(format!("{left:?}"), format!("{right:?}"));
}

#[track_caller]
pub fn received<T: Pack>(value: &T) -> T {
    decode(&encode(value).unwrap()).unwrap()
}

/// Asserts that the value comes back as it is, in this many bits.
#[track_caller]
pub fn assert_round_trip<T: Pack + PartialEq + Debug>(value: T, bits: u64) {
    assert_eq!(received(&value), value);
    assert_eq!(bit_len(&value).unwrap(), bits, "{value:?}");
}

/// Snap is the wire, and all the ways to encode and decode agree.
#[track_caller]
pub fn check_whole<T: Pack + Clone + Debug>(value: &T) {
    let (bytes, bits) = (encode(value).unwrap(), bit_len(value).unwrap());
    assert_eq!(bytes.len() as u64, bits.div_ceil(8));
    assert!(T::MIN_BITS <= bits && T::MAX_BITS.is_none_or(|max| bits <= max));

    let decoded: T = decode(&bytes).unwrap();
    let mut snapped = value.clone();
    for _ in 0..2 {
        snap(&mut snapped);
        assert_identical(&snapped, &decoded);
    }
    assert_eq!(encode(&decoded).unwrap(), bytes, "{value:?}");

    let mut buffer = vec![0xa5; bytes.len() + 9];
    assert_eq!(encode_into(value, &mut buffer).unwrap(), bytes.len());
    assert_eq!(buffer, [&bytes[..], &[0xa5; 9]].concat());
    let (prefix, len) = decode_prefix::<T>(&buffer).unwrap();
    assert_identical(&(&prefix, len), &(&decoded, bytes.len()));

    assert_eq!(encode_into(value, &mut buffer[..bytes.len()]).unwrap(), bytes.len());
    if let Some(short) = bytes.len().checked_sub(1) {
        let error = encode_into(value, &mut buffer[..short]).unwrap_err();
        assert_eq!(error.cause(), Cause::BufferTooSmall { needed: bytes.len() });
        assert_eq!(decode::<T>(&bytes[..short]).unwrap_err().cause(), Cause::Truncated);
    }
}

/// Deltas are exact, from the baseline as it is or snapped. Returns the delta's length.
#[track_caller]
pub fn check_delta<T: Pack + Clone + Debug>(base: &T, value: &T) -> usize {
    let (delta, expected) = (encode_delta(base, value).unwrap(), received(value));
    let mut buffer = vec![0; delta.len()];
    assert_eq!(encode_delta_into(base, value, &mut buffer).unwrap(), delta.len());
    assert_eq!(buffer, delta);

    let mut snapped = base.clone();
    snap(&mut snapped);
    for mut base in [base.clone(), snapped] {
        assert_identical(&decode_delta(&base, &delta).unwrap(), &expected);
        let mut overwritten = base.clone();
        decode_into(&mut overwritten, &encode(value).unwrap()).unwrap();
        assert_identical(&overwritten, &expected);
        apply_delta(&mut base, &delta).unwrap();
        assert_identical(&base, &expected);
    }
    assert_eq!(encode_delta(value, &expected).unwrap(), [0]);
    delta.len()
}

pub fn random_bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    // Sparse bytes give short lengths and small numbers, and dense ones the opposite.
    let rounds = rng.usize(1..4);
    (0..len).map(|_| (0..rounds).fold(0xff, |byte, _| byte & rng.u8(..))).collect()
}

/// The run-time walker writes the derive's bytes, and reads them as the same value.
#[track_caller]
pub fn check_walker<T: Pack + Debug>(base: &T, value: &T) {
    let schema = TypeSchema::of::<T>();
    let (walker, old, new) = (Walker::new(&schema), encode(base).unwrap(), encode(value).unwrap());
    assert_eq!(walker.encode(&mut BitReader::new(&new)).unwrap(), new, "{value:?}");
    let delta = walker.encode_delta(&mut BitReader::new(&old), &mut BitReader::new(&new)).unwrap();
    assert_eq!(delta, encode_delta(base, value).unwrap(), "{base:?} to {value:?}");

    let mut applied = Vec::new();
    let mut out = BitWriter::growing(&mut applied);
    walker.decode_delta(&mut BitReader::new(&old), &delta, &mut out).unwrap();
    out.finish().unwrap();
    assert_eq!(encode(&decode::<T>(&applied).unwrap()).unwrap(), new, "{base:?} to {value:?}");
}

/// Any value of the type, found by decoding noise.
pub fn arbitrary<T: Pack>(rng: &mut Rng) -> T {
    let mut attempts = (0..100_000).map(|_| BitReader::new(&random_bytes(rng, 200)).read());
    attempts.find_map(Result::ok).expect("some noise decodes")
}

/// Checks the laws on arbitrary values, and on pairs of them.
#[track_caller]
pub fn check_arbitrary<T: Pack + Clone + Debug>() {
    let mut rng = Rng::with_seed(1);
    let mut base = arbitrary::<T>(&mut rng);
    for _ in 0..60 {
        let value = arbitrary(&mut rng);
        check_whole(&value);
        check_delta(&base, &value);
        check_walker(&base, &value);
        base = value;
    }
}

/// The message of the error that encoding gives.
#[track_caller]
pub fn refusal<T: Pack>(value: &T) -> String {
    encode(value).unwrap_err().to_string()
}

/// Declares a struct of one field, with the usual derives.
macro_rules! one {
    ($($(#[$attribute:meta])* $name:ident($type:ty);)*) => {$(
        #[derive(pack_core::Pack, Clone, Debug, PartialEq)]
        struct $name { $(#[$attribute])* v: $type }
    )*};
}

pub(crate) use one;
