//! The derive splits a record of more than 64 fields into groups, which must not show.

use fastrand::Rng;
use pack_core::{Pack, decode, decode_into, encode, encode_delta, snap};

use crate::support::{arbitrary, check_arbitrary, check_delta, refusal};

/// Declares each record with four fields for each name, 132 in all, and then a last one.
macro_rules! long_records {
    ($($name:ident)*) => {
        #[derive(Pack, Clone, Debug)]
        struct Tuple(
            $(
                #[doc = stringify!($name)] bool,
                #[pack(bits = 3)] u8,
                #[quant(bits = 5, min = -1, max = 1)] f32,
                Option<bool>,
            )*
            #[pack(range = 0..=9)] u8,
        );

        #[derive(Pack, Clone, Copy, Debug)]
        #[repr(C, packed)]
        struct Packed(
            $(#[doc = stringify!($name)] bool, u16, #[pack(skip)] u32, #[quant(axis)] f32,)*
            u8,
        );

        #[derive(Pack, Clone, Debug)]
        #[allow(clippy::large_enum_variant, reason = "its length is what is tested")]
        enum Either {
            Short(u8),
            Long($(#[doc = stringify!($name)] bool, #[pack(varint)] u16, (), #[quant(axis)] f32,)* u8),
        }
    };
}

long_records!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);

#[test]
fn the_laws_hold() {
    check_arbitrary::<Tuple>();
    check_arbitrary::<Packed>();
    check_arbitrary::<Either>();
}

#[test]
fn a_delta_has_a_bit_for_each_field_before_a_late_change() {
    let base = Tuple { 132: 1, ..arbitrary(&mut Rng::with_seed(2)) };
    let value = Tuple { 132: 9, ..base.clone() };
    // The record has changed, 132 fields have not, and the last has, to 9.
    let mut expected = [0; 18];
    (expected[0], expected[16], expected[17]) = (1, 0b0110_0000, 0b10);
    assert_eq!(encode_delta(&base, &value).unwrap(), expected);
    check_delta(&base, &value);
}

#[test]
fn an_error_names_a_field_of_a_later_group() {
    let mut value: Tuple = arbitrary(&mut Rng::with_seed(3));
    value.132 = 9;
    let mut bytes = encode(&value).unwrap();
    bytes.pop();
    let path = decode::<Tuple>(&bytes).unwrap_err().path().to_string();
    assert!(path.parse::<u32>().unwrap() > 128, "{path}");
    value.70 = f32::NAN;
    assert!(refusal(&value).starts_with("`70`: "));
}

#[test]
fn skipped_fields_are_kept_in_every_group() {
    let mut target = Packed { 2: 5, 130: 7, ..arbitrary(&mut Rng::with_seed(4)) };
    let sent: Packed = arbitrary(&mut Rng::with_seed(5));
    decode_into(&mut target, &encode(&sent).unwrap()).unwrap();
    snap(&mut target);
    assert_eq!((target.2, target.130, target.129), (5, 7, sent.129));
}
