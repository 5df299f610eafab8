//! `bits`, `range` and `varint`.

use std::num::NonZero;

use pack_core::{Pack, decode, encode};

use crate::support::{assert_round_trip, check_arbitrary, check_delta, one, refusal};

#[test]
fn signed_fields_are_sign_extended_and_never_wrap() {
    one! {
        #[pack(bits = 5)] Five(i8);
        #[pack(bits = 10)] Ten(i32);
    }
    assert_eq!(decode::<Five>(&[0b11111]).unwrap().v, -1);
    [-2, -512, 511].into_iter().for_each(|v| assert_round_trip(Ten { v }, 10));
    assert_eq!(refusal(&Ten { v: 512 }), "`v`: 512 is outside the range -512..=511");
    assert_eq!(refusal(&Ten { v: -513 }), "`v`: -513 is outside the range -512..=511");
}

#[test]
fn a_field_may_be_as_wide_as_its_type() {
    macro_rules! check {
        ($($type:ident $bits:literal),*) => {$({
            one! {
                #[pack(bits = $bits)] Full($type);
                #[pack(varint)] #[delta] Varying($type);
                #[delta(bits = 3)] Stepping($type);
            }
            let values = [$type::MIN, 0, 1, $type::MAX];
            for v in values {
                assert_round_trip(v, $bits);
                assert_round_trip(Full { v }, $bits);
                for base in values {
                    check_delta(&Varying { v: base }, &Varying { v });
                    check_delta(&Stepping { v: base }, &Stepping { v });
                }
            }
        })*};
    }
    check!(u8 8, i8 8, u16 16, i16 16, u32 32, i32 32, u64 64, i64 64, u128 128, i128 128);
    assert_round_trip((usize::MAX, isize::MIN), 128);
}

#[test]
fn a_range_takes_the_fewest_bits() {
    one! {
        #[pack(range = -3..=4)] Around(i8);
        #[pack(range = 1000..1004)] Open(u16);
        #[pack(range = 7..=7)] Constant(u8);
        #[pack(range = u64::MAX - 1..=u64::MAX)] Top(u64);
        #[pack(range = i64::MIN..=i64::MAX)] All(i64);
        #[pack(range = -1..=1 << 100)] Huge(i128);
        #[pack(range = 0..=3)] Positive(NonZero<u8>);
    }
    assert_eq!(encode(&Around { v: -1 }).unwrap(), [2]);
    assert_round_trip(Open { v: 1003 }, 2);
    assert_round_trip(Constant { v: 7 }, 0);
    assert_round_trip(Top { v: u64::MAX }, 1);
    assert_round_trip(All { v: i64::MIN }, 64);
    assert_round_trip(Huge { v: 1 << 100 }, 101);
    assert_eq!(refusal(&Open { v: 1004 }), "`v`: 1004 is outside the range 1000..=1003");
    assert!(encode(&Constant { v: 6 }).is_err() && encode(&Top { v: 0 }).is_err());
    check_arbitrary::<(Around, Open, Constant, Top, All, Huge, Positive)>();
}

#[test]
fn a_varint_grows_with_its_magnitude() {
    one! {
        #[pack(varint)] Unsigned(u64);
        #[pack(varint)] Signed(i16);
        #[pack(varint)] Byte(u8);
    }
    for (v, bits) in [(0, 2), (1, 2), (3, 5), (255, 13), (u32::MAX.into(), 41), (u64::MAX, 75)] {
        assert_round_trip(Unsigned { v }, bits);
    }
    assert_round_trip(Signed { v: -1 }, 2);
    assert_eq!((Signed::MIN_BITS, Signed::MAX_BITS), (2, Some(23)));
    assert!(decode::<Byte>(&encode(&Unsigned { v: 256 }).unwrap()).is_err());
}
