//! The ways in which the values and keys of attributes may be written.

use std::ops::{Range, RangeInclusive};

use pack_core::{Pack, decode, encode, fingerprint, snap};

const SHIFT: u32 = 40;

#[test]
fn a_literal_may_be_shifted_by_a_constant() {
    #[derive(Pack)]
    struct Shifted(
        #[pack(range = 0..=(1 << SHIFT) - 1)] u64,
        #[pack(max_len = 1 << (SHIFT - 36) | 1)] String,
        #[quant(bits = 8, min = -(1 << SHIFT), max = 1024 >> (SHIFT / 8))] f64,
        #[delta(scale = 1.0 / (1 << (SHIFT / 10)))] f32,
    );
    #[derive(Pack)]
    struct Spelt(
        #[pack(range = 0..=0xff_ffff_ffff)] u64,
        #[pack(max_len = 17)] String,
        #[quant(bits = 8, min = -0x100_0000_0000, max = 32)] f64,
        #[delta(scale = 0.0625)] f32,
    );
    assert_eq!(fingerprint::<Shifted>(), fingerprint::<Spelt>());
}

#[test]
fn a_range_may_be_a_constant() {
    const FACES: RangeInclusive<u8> = 1..=6;
    #[derive(Pack)]
    struct Named(#[pack(range = FACES)] u8, #[pack(range = Self::FLOORS)] i16);
    impl Named {
        const FLOORS: Range<i32> = -2..6;
    }
    #[derive(Pack)]
    struct Spelt(#[pack(range = 1..=6)] u8, #[pack(range = -2..=5)] i16);
    assert_eq!(fingerprint::<Named>(), fingerprint::<Spelt>());
}

#[test]
fn a_macro_may_pass_whole_keys() {
    macro_rules! quantized {
        ($name:ident, $flag:path, $($key:meta),*) => {
            #[derive(Pack)]
            struct $name(#[quant($($key),*, $flag)] f32);
        };
    }
    quantized!(Passed, wrap, bits = 4 + 4, min = -180, max = 360 / 2);
    #[derive(Pack)]
    struct Spelt(#[quant(bits = 8, min = -180, max = 180, wrap)] f32);
    assert_eq!(fingerprint::<Passed>(), fingerprint::<Spelt>());
}

#[test]
fn whole_numbers_serve_as_the_defaults_of_floats() {
    #[derive(Pack, Debug, PartialEq)]
    struct Defaults(
        #[pack(skip, default = 100)] f32,
        #[pack(skip, default = [-1, 1 / 2, 1 + 0.5])] [f64; 3],
        #[pack(skip, default = Some(([1; 2], 7 / 2, "a", -128)))]
        Option<([f32; 2], u8, &'static str, i8)>,
        #[pack(skip, default = (340_282_366_920_938_463_463_374_607_431_768_211_455,))] (u128,),
        #[pack(skip, default = (1 + 2) * 3)] u8,
        #[pack(skip, default = 1..3)] Range<u8>,
    );
    let expected =
        Defaults(100.0, [-1.0, 0.5, 1.5], Some(([1.0; 2], 3, "a", -128)), (u128::MAX,), 9, 1..3);
    assert_eq!(decode(&[]), Ok(expected));
}

#[test]
fn a_slice_snaps_as_it_encodes() {
    #[derive(Pack, Debug, PartialEq)]
    struct Height(#[quant(step = 1 / 4, min = 0, max = 10)] f32);
    let mut heights = [Height(1.3), Height(2.3), Height(3.3)];
    let received: Vec<Height> = decode(&encode(&heights[..2]).unwrap()).unwrap();
    snap(&mut heights[..2]);
    assert_eq!(heights[..2], received);
    assert_eq!(heights, [Height(1.25), Height(2.25), Height(3.3)]);
}
