//! Ground positions: their cost, their bound, and levels that disagree.

use fastrand::Rng;
use pack_core::Cause;
use pack_core::geometry::{GroundCode, GroundQuantizer, Level, Up};

use crate::search::{Space, distance};

const MIN: [f64; 3] = [-50.0, 0.0, -50.0];
const MAX: [f64; 3] = [50.0, 40.0, 50.0];
const HEIGHT_ERROR: f64 = 0.08;

fn ground() -> GroundQuantizer<20, 10> {
    GroundQuantizer::new(Up::Y, MIN, MAX, HEIGHT_ERROR).unwrap()
}

/// Waves that are steep in places, a pit with no floor, and ramps that cross one another.
fn rough([x, z]: [f32; 2], hit: &mut dyn FnMut(f32)) {
    if x.hypot(z) > 10.0 {
        hit(3.0 + 3.0 * (x * z / 40.0).sin());
    }
    if z > 0.0 {
        hit(10.0 + x / 20.0);
        hit(10.0 - x / 50.0);
    }
}

fn storeys(count: u8) -> impl Fn([f32; 2], &mut dyn FnMut(f32)) {
    move |_, hit| (0..count).for_each(|storey| hit(3.0 * f32::from(storey)))
}

fn height_bits(ground: GroundQuantizer<20, 10>, height: f32, level: &impl Level) -> u64 {
    pack_core::bit_len(&ground.quantize([1.0, height, 2.0], level).unwrap()).unwrap() - 20
}

#[test]
fn the_bound_holds_and_snapping_stays_put_on_near_and_off_the_ground() {
    let rng = &mut Rng::with_seed(1);
    let (mut on_surfaces, mut with_heights) = (0, 0);
    for ground in [ground(), ground().lowest_first()] {
        for _ in 0..10_000 {
            let mut position = Space::Box(MIN, MAX).sample(rng, 0.1).map(|x| x as f32);
            rough([position[0], position[2]], &mut |height| {
                if rng.bool() {
                    position[1] =
                        (height + [0.0, 0.4][rng.usize(..2)] * (rng.f32() - 0.5)).max(0.0);
                }
            });
            let code = ground.quantize(position, &rough).unwrap();
            let received = pack_core::decode(&pack_core::encode(&code).unwrap()).unwrap();
            let arrived = ground.dequantize(received, &rough).unwrap();
            assert_eq!(arrived, ground.snap(position, &rough));
            assert_eq!(ground.quantize(arrived, &rough).unwrap(), code, "{position:?}");

            let (a, b) = (position.map(f64::from), arrived.map(f64::from));
            assert!((a[1] - b[1]).abs() <= HEIGHT_ERROR, "{a:?} to {b:?}");
            assert!(distance([a[0], a[2]], [b[0], b[2]]) <= ground.max_horizontal_error());
            assert!(distance(a, b) <= ground.max_error());
            *if code.surface().is_some() { &mut on_surfaces } else { &mut with_heights } += 1;
        }
    }
    assert!(on_surfaces > 4000 && with_heights > 4000, "{on_surfaces}, {with_heights}");
}

#[test]
fn the_first_surface_costs_one_bit_from_either_end() {
    let cost = |ground, storey: u8| height_bits(ground, 3.0 * f32::from(storey), &storeys(10));
    let expected = [1, 2, 4, 5, 6, 7, 8, 8, 13, 13];
    assert!((0..10).rev().map(|storey| cost(ground(), storey)).eq(expected));
    assert!((0..10).map(|storey| cost(ground().lowest_first(), storey)).eq(expected));
    assert_eq!(height_bits(ground(), 1.5, &storeys(10)), 13);
    assert_eq!(height_bits(ground(), 0.0, &storeys(0)), 13);
}

#[test]
fn the_order_of_hits_their_repeats_and_their_noise_do_not_matter() {
    let noisy = |_, hit: &mut dyn FnMut(f32)| {
        [3.0, f32::NAN, -1e-6, 6.0, 3.0001, 500.0, 6.0, f32::NEG_INFINITY]
            .into_iter()
            .for_each(hit);
    };
    for height in [0.0, 3.0, 6.0] {
        let code = ground().quantize([1.0, height, 2.0], &noisy).unwrap();
        assert_eq!(code, ground().quantize([1.0, height, 2.0], &storeys(3)).unwrap());
        assert!((ground().dequantize(code, &noisy).unwrap()[1] - height).abs() < 0.001);
    }
    let thicket = |_, hit: &mut dyn FnMut(f32)| (0..400).for_each(|i| hit(i as f32 / 10.0));
    assert_eq!(height_bits(ground(), 39.9, &thicket), 1);
    assert_eq!(height_bits(ground().lowest_first(), 0.0, &thicket), 1);
}

#[test]
fn z_may_be_up() {
    let swap = |[x, y, z]: [f64; 3]| [x, z, y];
    let z_up = GroundQuantizer::<20, 10>::new(Up::Z, swap(MIN), swap(MAX), HEIGHT_ERROR).unwrap();
    let level: &dyn Level = &rough;
    for [x, y, z] in [[20.0, 11.0, 30.0], [-7.0, 25.0, 3.0]] {
        assert_eq!(z_up.quantize([x, z, y], level), ground().quantize([x, y, z], level));
        let [a, b, c] = ground().snap([x, y, z], level);
        assert_eq!(z_up.snap([x, z, y], level), [a, c, b]);
    }
}

#[test]
fn a_surface_that_the_receiver_lacks_is_an_error() {
    let code = ground().quantize([1.0, 0.0, 2.0], &storeys(3)).unwrap();
    let error = ground().dequantize(code, &storeys(2)).unwrap_err();
    assert_eq!(error.cause(), Cause::MissingSurface { index: 2, found: 2 });
    assert_eq!(
        error.to_string(),
        "the position stands on surface 2, counting from 0, but the level has 2 there"
    );
}

#[test]
fn any_bytes_give_an_error_or_a_position_in_the_box() {
    let rng = &mut Rng::with_seed(1);
    let mut positions = 0;
    for _ in 0..5000 {
        let bytes = rng.u64(..).to_le_bytes();
        let code: GroundCode<20, 10> = pack_core::BitReader::new(&bytes).read().unwrap();
        if let Ok(position) = ground().dequantize(code, &rough) {
            assert!((0..3).all(|i| (MIN[i]..=MAX[i]).contains(&position[i].into())));
            positions += 1;
        }
    }
    assert!(positions > 2500);
}

#[test]
fn codes_follow_one_another_as_deltas() {
    let code = |x, height| ground().quantize([x, height, 2.0], &storeys(3)).unwrap();
    let codes = [code(1.0, 6.0), code(2.0, 6.0), code(2.0, 0.0), code(2.0, 20.0), code(2.0, 21.0)];
    for (base, next) in codes.iter().flat_map(|base| codes.iter().map(move |next| (base, next))) {
        let delta = pack_core::encode_delta(base, next).unwrap();
        assert_eq!(pack_core::decode_delta(base, &delta).as_ref(), Ok(next));
        assert_eq!(delta == [0], base == next);
    }
}

#[test]
fn bad_positions_and_parameters() {
    for position in [[f32::NAN, 0.0, 0.0], [0.0, f32::NAN, 0.0]] {
        assert_eq!(ground().quantize(position, &rough).unwrap_err().cause(), Cause::NotANumber);
    }
    assert_eq!(ground().snap([f32::NEG_INFINITY; 3], &storeys(2)), [-50.0, 0.0, -50.0]);
    for error in [0.01, f64::NAN, f64::INFINITY] {
        let message =
            GroundQuantizer::<20, 10>::new(Up::Y, MIN, MAX, error).unwrap_err().to_string();
        assert!(message.contains("the error of 10 height bits"), "{message}");
    }
    assert!(GroundQuantizer::<20, 10>::new(Up::Y, MAX, MIN, 1.0).is_err());
    assert!(GroundQuantizer::<2, 10>::new(Up::Y, MIN, MAX, 1.0).is_err());
}
