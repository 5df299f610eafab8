//! Changes to widths, ranges and codecs.

use std::num::NonZeroU8;

use pack_core::Pack;

use crate::{evolve, refusal};

/// Declares structs whose one field is called `value`.
macro_rules! holders {
    ($($name:ident { $(#[$attribute:meta])* $type:ty })*) => {$(
        #[derive(Pack, Debug)]
        struct $name {
            $(#[$attribute])*
            value: $type,
        }
    )*};
}

#[test]
fn an_integer_carries_over_exactly_when_the_new_type_holds_it() {
    macro_rules! check {
        ($($type:ty)*) => { check!(@each [$($type)*] $($type)*) };
        (@each $all:tt $($old:ty)*) => { $(check!(@to $old $all);)* };
        (@to $old:ty [$($new:ty)*]) => {
            for value in [<$old>::MIN, 0, 1, <$old>::MAX / 2, <$old>::MAX / 2 + 1, <$old>::MAX] {
                $(assert_eq!(evolve::<$new>(&value).ok(), <$new>::try_from(value).ok());)*
            }
        };
    }
    check!(u8 i8 i32 u64 i64 u128 i128);
}

#[test]
fn integers_change_their_codec() {
    holders! {
        Narrow { #[pack(bits = 5)] i8 }
        Ranged { #[pack(range = -3..=10)] i64 }
        Varint { #[pack(varint)] #[delta] i16 }
        Count { NonZeroU8 }
    }

    assert_eq!(evolve::<Ranged>(&Narrow { value: -3 }).unwrap().value, -3);
    assert_eq!(evolve::<Varint>(&Ranged { value: 10 }).unwrap().value, 10);
    assert_eq!(evolve::<Narrow>(&Varint { value: -16 }).unwrap().value, -16);
    assert_eq!(
        refusal::<Ranged>(&Narrow { value: 11 }),
        "`value`: the stored value 11 is outside the range -3..=10"
    );
    assert!(refusal::<Count>(&Narrow { value: 0 }).ends_with("without zero"));
}

#[test]
fn an_integer_becomes_a_float_unless_that_rounds_it() {
    assert_eq!(evolve::<f32>(&-16_777_216i32).unwrap(), -16_777_216.0);
    assert_eq!(evolve::<f64>(&0u8).unwrap(), 0.0);
    assert!(refusal::<f32>(&16_777_217u32).contains("has no equal in f32"));
    assert!(refusal::<f64>(&u64::MAX).contains("has no equal in f64"));
}

#[test]
fn floats_change_their_width() {
    assert_eq!(evolve::<f64>(&0.1f32).unwrap(), f64::from(0.1f32));
    assert_eq!(evolve::<f32>(&0.1f64).unwrap(), 0.1);
    assert_eq!(evolve::<f32>(&f64::NEG_INFINITY).unwrap(), f32::NEG_INFINITY);
    assert!(evolve::<f64>(&f32::NAN).unwrap().is_nan());
    assert!(refusal::<f32>(&1e300f64).contains("out of range"));
}

holders! {
    Exact { f32 }
    Tenths { #[quant(step = 0.1, min = -100, max = 100)] f32 }
    Coarse { #[quant(bits = 8, min = 0, max = 100)] f32 }
    Scaled { #[delta(scale = 0.1)] f64 }
    Half { #[quant(half)] f32 }
    Stick { #[quant(axis)] f32 }
    Degrees { #[quant(bits = 8, min = 0, max = 360, wrap)] f32 }
    Signed { #[quant(bits = 10, min = -180, max = 180, wrap)] f32 }
}

#[test]
fn a_float_takes_the_nearest_code_of_its_new_codec() {
    for step in 0..=1000 {
        let mut old = Tenths { value: step as f32 / 10.0 };
        pack_core::snap(&mut old);
        let mut expected = Coarse { value: old.value };
        pack_core::snap(&mut expected);
        assert_eq!(evolve::<Coarse>(&old).unwrap().value, expected.value);
    }
    assert_eq!(evolve::<Exact>(&Half { value: 1.5 }).unwrap().value, 1.5);
    assert_eq!(evolve::<Scaled>(&Stick { value: -1.0 }).unwrap().value, -1.0);
    assert_eq!(evolve::<Signed>(&Degrees { value: 270.0 }).unwrap().value, -90.0);
}

#[test]
fn a_float_is_never_clamped() {
    assert_eq!(
        refusal::<Coarse>(&Exact { value: -0.5 }),
        "`value`: the stored value -0.5 is outside the range 0..=100"
    );
    let mut messages = vec![
        refusal::<Coarse>(&Tenths { value: -0.1 }),
        refusal::<Tenths>(&Scaled { value: 100.1 }),
        refusal::<Stick>(&Exact { value: 1.001 }),
        refusal::<Half>(&Exact { value: 70_000.0 }),
        refusal::<Coarse>(&Half { value: 100.1 }),
    ];
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
        let old = Exact { value };
        messages.extend([refusal::<Coarse>(&old), refusal::<Half>(&old), refusal::<Scaled>(&old)]);
    }
    for message in messages {
        assert!(message.starts_with("`value`: the stored value "), "{message}");
    }
}

#[test]
fn an_end_of_the_range_survives_the_old_codecs_rounding() {
    holders! { Small { #[quant(step = 0.05, min = -0.3, max = 0.3)] f64 } }

    for value in [-0.3, 0.3] {
        assert_eq!(evolve::<Small>(&Scaled { value }).unwrap().value, value);
        assert_eq!(evolve::<Small>(&Tenths { value: value as f32 }).unwrap().value, value);
    }
}

#[test]
fn vectors_change_between_grids_lattices_and_spheres() {
    holders! {
        Raw { [f32; 3] }
        Boxed { #[quant(bits = [10, 10, 8], min = [-50, -50, 0], max = [50, 50, 9])] [f32; 3] }
        Lattice { #[quant(bcc, bits = 36, min = -20, max = 20)] [f64; 3] }
        Direction { #[quant(direction, bits = 20)] [f32; 3] }
    }

    let near = |a: [f32; 3], b: [f32; 3], error| (0..3).all(|i| (a[i] - b[i]).abs() < error);
    let point = [1.0, -19.0, 8.0];
    let moved = evolve::<Lattice>(&Boxed { value: point }).unwrap();
    assert!(near(evolve::<Raw>(&moved).unwrap().value, point, 0.06));
    assert!(refusal::<Lattice>(&Boxed { value: [0.0, 21.0, 0.0] }).contains("outside the range"));
    assert!(refusal::<Boxed>(&Raw { value: [0.0, 0.0, 9.5] }).contains("[0.0, 0.0, 9.5]"));

    let unit = [0.6, 0.0, -0.8];
    assert!(near(evolve::<Direction>(&Raw { value: unit }).unwrap().value, unit, 0.005));
    for value in [point, [0.0; 3], [f32::NAN; 3]] {
        assert!(refusal::<Direction>(&Raw { value }).ends_with("unit length"));
    }
}

#[test]
fn rotations_change_their_codec() {
    holders! {
        Classic { #[quant(smallest_three, bits = 32)] [f32; 4] }
        Rotation { #[quant(rotation, bits = 29)] [f32; 4] }
    }

    let value = [-0.9798, 0.0105, -0.0757, 0.1849];
    let loaded = evolve::<Rotation>(&Classic { value }).unwrap().value;
    assert!((0..4).map(|i| value[i] * loaded[i]).sum::<f32>().abs() > 0.9999);
}
