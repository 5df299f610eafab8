//! Costs on fresh samples, against the entropy of the source that made them.

use fastrand::Rng;
use pack_core::model::MessageModel;
use pack_core::{Cause, Pack, encode};

use crate::messages::{Event, samples, usual};

#[track_caller]
fn assert_costs<T: Pack>(entropy: f64, excess: f64, count: usize, make: impl Fn(&mut Rng) -> T) {
    let model = MessageModel::<T>::train(samples(1, count, &make)).unwrap();
    let total: f64 = samples(2, 4000, make).iter().map(|value| model.cost(value).unwrap()).sum();
    let bits = total / 4000.0;
    assert!((entropy - 0.1..entropy + excess).contains(&bits), "{bits} bits, against {entropy}");
}

#[test]
fn a_skewed_enum_costs_its_entropy() {
    #[derive(Pack, Clone, Copy)]
    enum Action {
        Idle,
        Walk,
        Run,
        Jump,
        Fall,
    }
    use Action::{Fall, Idle, Jump, Run, Walk};

    let entropy = [0.9f64, 0.06, 0.02, 0.01, 0.01].iter().map(|p| -p * p.log2()).sum();
    assert_costs(entropy, 0.05, 4000, |rng| match rng.u8(..100) {
        0..90 => Run,
        90..96 => Idle,
        96..98 => Fall,
        98 => Walk,
        _ => Jump,
    });
}

#[test]
fn directions_near_the_horizon_cost_their_share_of_the_sphere() {
    #[derive(Pack)]
    struct Aim(#[quant(direction, bits = 20)] [f32; 3]);

    // A band of this half-height is that part of the sphere's area.
    const BAND: f32 = 1.0 / 16.0;
    for up in 0..3 {
        assert_costs(16.0, 0.35, 4000, |rng| {
            let height = BAND * (2.0 * rng.f32() - 1.0);
            let (sin, cos) = (std::f32::consts::TAU * rng.f32()).sin_cos();
            let radius = (1.0 - height * height).sqrt();
            let mut direction = [height, radius * sin, radius * cos];
            direction.rotate_right(up);
            Aim(direction)
        });
    }
}

#[test]
fn a_field_that_follows_from_another_is_nearly_free() {
    assert_costs(3.0, 0.1, 2000, |rng| {
        let weapon = rng.u8(..8);
        (weapon, false, [90u16, 12, 700, 45, 3, 1000, 250, 8][usize::from(weapon)])
    });
}

#[test]
fn a_field_near_another_costs_the_difference() {
    assert_costs(16.0 + 4.0, 0.1, 2000, |rng| {
        let from = rng.i16(..);
        (from, i32::from(from) + rng.i32(-8..8))
    });
}

#[test]
fn a_rising_list_costs_its_steps() {
    assert_costs(10.0 * 3.0, 0.7, 500, |rng| {
        let mut tick = 0;
        Vec::from_iter((0..10).map(|_| {
            tick += rng.u32(100..108);
            tick
        }))
    });
}

#[test]
fn each_place_in_an_array_has_its_own_statistics() {
    assert_costs(6.0, 0.3, 1000, |rng| [200u8, 7, 90, 7, 33, 7].map(|usual| usual + rng.u8(..2)));
}

#[test]
fn scattered_values_cost_the_choice_among_them() {
    let ids = samples(9, 64, |rng| rng.u64(..));
    assert_costs(6.0, 0.1, 4000, |rng| ids[rng.usize(..64)]);
}

#[test]
fn noise_costs_its_plain_bits_and_no_model() {
    assert_costs(48.0, 0.02, 2000, |rng| (rng.u16(..), rng.i32(..)));
    let model = MessageModel::<u32>::train(samples(1, 2000, |rng| rng.u32(..))).unwrap();
    assert!(encode(&model).unwrap().len() <= 11);
}

#[test]
fn a_range_costs_a_fraction_of_a_bit_with_no_samples() {
    #[derive(Pack)]
    struct Die(#[pack(range = 1..=6)] u8);

    assert_costs(6f64.log2(), 0.01, 0, |rng| Die(rng.u8(1..=6)));
}

#[test]
fn late_samples_count_as_much_as_early_ones() {
    let model = MessageModel::<bool>::train((0..200_000).map(|i| i >= 150_000)).unwrap();
    assert!((model.cost(&true).unwrap() - 2.0).abs() < 0.05);
}

#[test]
fn a_model_fits_the_size_asked_for() {
    let events = samples(1, 600, usual);
    let mean = |model: &MessageModel<Event>| {
        events.iter().map(|event| model.cost(event).unwrap()).sum::<f64>() / 600.0
    };
    let full = MessageModel::<Event>::train(&events).unwrap();
    let max_bytes = encode(&full).unwrap().len() / 2;
    let half = MessageModel::<Event>::train_within(&events, max_bytes).unwrap();
    assert!(encode(&half).unwrap().len() <= max_bytes);
    let untrained = MessageModel::<Event>::train(&events[..0]).unwrap();
    assert!(mean(&full) < mean(&half) && mean(&half) < 0.8 * mean(&untrained));

    let needed = encode(&untrained).unwrap().len();
    let error = MessageModel::<Event>::train_within(&events[..50], needed - 1).unwrap_err();
    assert_eq!(error.cause(), Cause::BufferTooSmall { needed });
}
