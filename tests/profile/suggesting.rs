//! Each expected suggestion is compiled here too, and held to what the profiler says of it.

use std::collections::BTreeMap;
use std::time::Duration;

use pack_core::profile::Profiler;
use pack_core::{Encode, Pack};

use crate::{field, of_deltas, of_values};

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[track_caller]
fn check<Old: Encode, New: Encode>(old: &Profiler<Old>, new: &Profiler<New>, attribute: &str) {
    let suggestion = field(old, "0").suggestion.unwrap_or_else(|| panic!("none in\n{old}"));
    assert_eq!(without_spaces(&suggestion.attribute), without_spaces(attribute));
    let saved = old.mean_bits() - new.mean_bits();
    assert!((suggestion.saved_bits - saved).abs() <= 0.05 * saved.abs(), "{saved} {suggestion:?}");
    assert_eq!(field(new, "0").clamped, 0);
}

/// `name: old attributes Type = |i| value => suggested attributes, beside those that stay`
macro_rules! cases {
    ($profile:ident: $($name:ident: $(#[$old:meta])* $type:ty = $value:expr
        => $(#[$new:meta])+ $(, $(#[$kept:meta])+)?;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Pack)]
            struct Old($(#[$old])* $type);
            #[derive(Pack)]
            struct New($(#[$new])+ $($(#[$kept])+)? $type);
            let values = || (0..=1000u16).map($value);
            let (old, new): (Vec<_>, Vec<_>) = (values().map(Old).collect(), values().map(New).collect());
            check(&$profile!(old), &$profile!(new), stringify!($(#[$new])+));
        }
    )*};
}

macro_rules! whole {
    ($values:expr) => {
        of_values($values)
    };
}

macro_rules! deltas {
    ($values:expr) => {
        of_deltas(&$values)
    };
}

fn part(i: u16) -> f32 {
    f32::from(i) / 1000.0
}

cases! { whole:
    unsigned: u32 = u32::from => #[pack(bits = 10)];
    signed: [i64; 2] = |i| [-512, i64::from(i) / 2] => #[pack(bits = 10)];
    far_from_zero: u32 = |i| 70_000 + u32::from(i) => #[pack(range = 70000..=71023)];
    at_the_end_of_its_type: u8 = |i| 250 + (i % 6) as u8 => #[pack(range = 250..=255)];
    wide: i128 = |i| -9000 - i128::from(i % 4) => #[pack(range = -9003..=-9000)];
    mostly_small: u64 = |i| if i == 9 { 1 << 40 } else { u64::from(i % 4) } => #[pack(varint)];
    plain_float: f32 = |i| 30.0 * part(i) - 10.0 => #[quant(bits = 16, min = -12.0, max = 22.0)];
    counted_float: f64 = |i| f64::from(i % 101) => #[quant(step = 1.0, min = 0.0, max = 105.0)];
    direction: [f32; 3] = |i| [part(i).sin(), 0.0, part(i).cos()] => #[quant(direction, bits = 24)];
    rotation: [f32; 4] = |i| [part(i).sin(), 0.0, 0.0, part(i).cos()] => #[quant(rotation, bits = 32)];
    loose_range: #[quant(bits = 16, min = -500, max = 500, strict)] [f32; 2] = |i| [500.0 - 20.0 * part(i), -part(i)]
        => #[quant(bits = [11, 7], min = [479.0, -1.05], max = [500.0, 0.05], strict)];
    loose_around_zero: #[quant(bits = 12, min = -64, max = 64, exact_zero)] f32 = |i| 4.0 * part(i) - 1.0
        => #[quant(bits = 8, min = -3.2, max = 3.2, exact_zero)];
    loose_steps: #[quant(step = 0.25, min = -1000, max = 1000)] f32 = |i| 10.0 * part(i) - 3.0
        => #[quant(step = 0.25, min = -3.5, max = 7.5)];
    loose_lattice: #[quant(hex, bits = 24, min = -500, max = 500)] [f32; 2] = |i| [100.0 * part(i); 2]
        => #[quant(hex, bits = 18, min = 0.0, max = 105.0)];
    clamped_range: #[quant(bits = 8, min = -1, max = 1)] f32 = |i| 8.0 * part(i) - 1.0
        => #[quant(bits = 11, min = -1.0, max = 7.4)];
    clamped_axis: #[quant(axis)] f32 = |i| 3.0 * part(i) => #[quant(bits = 10, min = -3.2, max = 3.2, exact_zero)];
    loose_length: #[pack(max_len = 4000)] String = |i| "a".repeat(usize::from(i % 13)) => #[pack(max_len = 31)];
}

cases! { deltas:
    counter: #[pack(bits = 20)] u32 = |i| 1000 * u32::from(i) => #[delta(bits = 11)], #[pack(bits = 20)];
    uneven_changes: u64 = |i| (0..i).map(|step| 1 << (step % 32)).sum::<u64>() => #[pack(bits = 37)] #[delta];
    scaled: #[delta(scale = 0.1)] [f32; 2] = |i| [f32::from(i) * 9.0, f32::from(i) * -7.0]
        => #[delta(scale = 0.1, bits = 8)];
}

#[test]
fn nothing_is_suggested_without_grounds_or_a_place_to_put_it() {
    #[derive(Pack)]
    struct Fine {
        constant: u64,
        #[pack(bits = 10)]
        tight: u16,
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        angle: f32,
        #[quant(axis)]
        idle_stick: f32,
        sometimes_infinite: f32,
        pair: (u32, f32),
        keys: BTreeMap<u32, ()>,
        elapsed: Duration,
        #[pack(max_len = 4000)]
        nested: Vec<String>,
    }
    let profiler = of_values((0..=1000).map(|i| Fine {
        constant: 3,
        tight: i,
        angle: part(i),
        idle_stick: part(i) / 100.0,
        sometimes_infinite: part(i).recip(),
        pair: (i.into(), part(i)),
        keys: [(i.into(), ())].into(),
        elapsed: Duration::from_secs(i.into()),
        nested: vec!["a".into()],
    }));
    assert!(profiler.fields().iter().all(|field| field.suggestion.is_none()), "{profiler}");
}

#[test]
fn fields_of_variants_and_elements_get_suggestions() {
    #[derive(Pack)]
    enum Event {
        Hit { damage: Vec<Option<u32>>, weapon: u8 },
    }
    let hit = |i: u8| Event::Hit { damage: vec![Some(i.into())], weapon: i % 4 };
    let profiler = of_values((0..=255).map(|i| (vec![hit(i)], true)));
    let attribute = |path| field(&profiler, path).suggestion.unwrap().attribute;
    assert_eq!(attribute("0[].Hit.damage[]?"), "#[pack(bits = 8)]");
    assert_eq!(attribute("0[].Hit.weapon"), "#[pack(bits = 2)]");
}
