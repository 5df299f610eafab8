//! Damaged input.

use fastrand::Rng;
use pack_core::{Cause, Columns, Limits, Pack, apply_delta, decode, decode_into};
use pack_core::{encode, encode_delta};

use crate::{PlayerColumns, churn, columns_of, players, rows_of};

/// Every truncation must fail. Whatever a flipped bit does, the columns must stay usable.
fn damage(bytes: &[u8], base: &PlayerColumns, read: fn(&mut PlayerColumns, &[u8]) -> bool) {
    let attempt = |bytes: &[u8]| {
        let (mut target, mut accepted) = (base.clone(), false);
        let allocated = allocation_counter::measure(|| accepted = read(&mut target, bytes));
        assert!(allocated.bytes_max < 256 * bytes.len() as u64 + 1024);
        assert_eq!(encode(&target), encode(&columns_of(&rows_of(&target))));
        accepted
    };
    assert!((0..bytes.len()).all(|len| !attempt(&bytes[..len])));
    for bit in 0..bytes.len() * 8 {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        attempt(&flipped);
    }
}

#[test]
fn damaged_columns() {
    let bytes = encode(&columns_of(&players(9, 1))).unwrap();
    damage(&bytes, &columns_of(&players(3, 2)), |target, bytes| decode_into(target, bytes).is_ok());
}

#[test]
fn damaged_deltas() {
    let mut random = Rng::with_seed(1);
    let base = columns_of(&players(9, 1));
    for _ in 0..5 {
        let mut next = base.clone();
        (0..4).for_each(|_| churn(&mut next, &mut random));
        let delta = encode_delta(&base, &next).unwrap();
        damage(&delta, &base, |target, bytes| apply_delta(target, bytes).is_ok());
    }
}

#[test]
fn a_length_that_the_input_cannot_hold_allocates_nothing() {
    #[derive(Pack)]
    struct Length(#[pack(varint)] u64);
    #[derive(Debug, Pack, Columns)]
    struct Weightless(());

    for len in [u32::MAX.into(), u64::MAX] {
        let bytes = encode(&Length(len)).unwrap();
        let allocated = allocation_counter::measure(|| {
            assert_eq!(decode::<PlayerColumns>(&bytes).unwrap_err().cause(), Cause::Truncated);
            let weightless = decode::<WeightlessColumns>(&bytes);
            assert_eq!(weightless.unwrap_err().cause(), Cause::AllocationLimit);
        });
        assert_eq!(allocated.count_total, 0);
    }
}

#[test]
fn defaults_count_against_the_limit() {
    #[derive(Debug, Pack, Columns)]
    struct Cached(bool, #[pack(skip)] [u64; 32]);

    let bytes = encode(&vec![true; 100]).unwrap();
    assert_eq!(decode::<CachedColumns>(&bytes).unwrap().len(), 100);
    let limited = Limits::new().max_allocation(20_000).decode::<CachedColumns>(&bytes);
    assert_eq!(limited.unwrap_err().cause(), Cause::AllocationLimit);
}
