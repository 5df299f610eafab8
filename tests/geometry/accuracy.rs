//! The promised errors and exact values.

use std::f64::consts::FRAC_1_SQRT_2;

use fastrand::Rng;
use pack_core::InvalidCodec;
use pack_core::geometry::Precision::{Bits, MaxError};
use pack_core::geometry::{Precision, VectorQuantizer};

use crate::search::{Space, angle, distance, turn};
use crate::subjects::{self, MAX, MIN};

type Built<const N: usize> = Result<VectorQuantizer<f64, N>, InvalidCodec>;

fn assert_within<const N: usize>(
    codec: Built<N>,
    space: Space<N>,
    metric: fn([f64; N], [f64; N]) -> f64,
    promise: f64,
) {
    let codec = codec.unwrap();
    let (found, stated) = (space.greatest(100, |v| metric(v, codec.snap(v))), codec.max_error());
    assert!(0.97 * stated < found && found <= stated, "{codec:?}: {found} of {stated}");
    assert!(stated <= promise, "{codec:?}: {stated} > {promise}");
}

#[test]
fn directions_and_rotations_meet_their_promises() {
    for (bits, promise) in [(16, 0.535), (24, 0.0332), (32, 0.00208)] {
        assert_within(VectorQuantizer::direction(Bits(bits)), Space::Sphere, angle, promise);
    }
    for (bits, promise) in [(16, 5.08), (24, 0.805), (29, 0.25), (32, 0.125), (48, 0.0032)] {
        assert_within(VectorQuantizer::rotation(Bits(bits)), Space::Sphere, turn, promise);
    }
    assert_within(VectorQuantizer::axis_angle(Bits(32)), Space::Sphere, turn, 0.144);
    assert_within(VectorQuantizer::smallest_three(Bits(32)), Space::Sphere, turn, 0.275);
}

#[test]
fn lattices_beat_twelve_bits_an_axis() {
    let plain = |axes: f64| axes.sqrt() * 0.5 / 4095.0;
    let (square, cube) = (Space::Box([0.0; 2], [1.0; 2]), Space::Box([0.0; 3], [1.0; 3]));
    assert_within(
        VectorQuantizer::hex(Bits(24), [0.0; 2], [1.0; 2]),
        square,
        distance,
        0.89 * plain(2.0),
    );
    assert_within(
        VectorQuantizer::fcc(Bits(36), [0.0; 3], [1.0; 3]),
        cube,
        distance,
        0.93 * plain(3.0),
    );
    assert_within(
        VectorQuantizer::bcc(Bits(36), [0.0; 3], [1.0; 3]),
        cube,
        distance,
        0.825 * plain(3.0),
    );
}

/// On the seam between two faces, rounding could let the farther of two points win.
#[test]
fn rotations_exactly_on_a_seam_keep_the_bound() {
    let rng = &mut Rng::with_seed(1);
    for bits in [16, 20, 29, 60] {
        let codec = VectorQuantizer::<f64, 4>::rotation(Bits(bits)).unwrap();
        for _ in 0..10_000 {
            let largest = 0.5 + rng.f64();
            let q = [largest, rng.f64() * largest, largest, rng.f64() * largest];
            let beside = [q[0], q[1], q[2] * (1.0 - 1e-13), q[3]];
            let error = turn(q, codec.dequantize(codec.quantize(q).unwrap()).unwrap());
            assert!(
                error <= turn(q, codec.snap(beside)) + 1e-6 * codec.max_error(),
                "{bits}: {q:?}"
            );
        }
    }
}

#[test]
fn lattices_hold_their_bound_in_boxes_of_any_shape() {
    fn check<const N: usize>(new: fn(Precision, [f64; N], [f64; N]) -> Built<N>, rng: &mut Rng) {
        let scale = 10f64.powi(rng.i32(-100..100));
        let min: [f64; N] = std::array::from_fn(|_| scale * (rng.f64() - 0.5));
        let max = min.map(|min| min + scale * 10f64.powf(6.0 * rng.f64() - 3.0));
        let codec = new(Bits(rng.u32(4..=64)), min, max).unwrap();
        let found = Space::Box(min, max).greatest(4, |v| {
            let snapped = codec.dequantize(codec.quantize(v).unwrap()).unwrap();
            assert!((0..N).all(|i| (min[i]..=max[i]).contains(&snapped[i])), "{codec:?}: {v:?}");
            distance(v, snapped)
        });
        assert!(
            0.6 * codec.max_error() < found && found <= codec.max_error(),
            "{codec:?}: {found}"
        );
    }
    let rng = &mut Rng::with_seed(1);
    for _ in 0..40 {
        check(VectorQuantizer::hex, rng);
        check(VectorQuantizer::fcc, rng);
        check(VectorQuantizer::bcc, rng);
    }
}

#[test]
fn lattices_take_the_nearest_point() {
    fn check<const N: usize>(codec: Built<N>, space: Space<N>) {
        let (codec, rng) = (codec.unwrap(), &mut Rng::with_seed(1));
        let points: Vec<_> = (0..).map_while(|code| codec.dequantize(code).ok()).collect();
        for _ in 0..300 {
            let v = space.sample(rng, codec.max_error());
            let least =
                points.iter().map(|&point| distance(v, point)).fold(f64::INFINITY, f64::min);
            assert!(distance(v, codec.snap(v)) <= least + 1e-9, "{codec:?}: {v:?}");
        }
    }
    check(VectorQuantizer::hex(Bits(7), [0.0; 2], [3.0, 7.0]), Space::Box([0.0; 2], [3.0, 7.0]));
    for max in [[3.0, 4.0, 5.0], [9.0, 0.1, 7.0]] {
        check(VectorQuantizer::fcc(Bits(8), [0.0; 3], max), Space::Box([0.0; 3], max));
        check(VectorQuantizer::bcc(Bits(8), [0.0; 3], max), Space::Box([0.0; 3], max));
    }
}

#[test]
fn max_error_picks_the_fewest_bits() {
    fn check<const N: usize>(new: impl Fn(Precision) -> Built<N>) {
        let widths: Vec<_> = (0..=64).filter_map(|bits| new(Bits(bits)).ok()).collect();
        assert!(widths.len() >= 18);
        for pair in widths.windows(2) {
            let error = pair[0].max_error();
            assert_eq!(new(MaxError(error)), Ok(pair[0]));
            assert_eq!(new(MaxError(error.next_down())), Ok(pair[1]));
        }
    }
    check(VectorQuantizer::direction);
    check(VectorQuantizer::rotation);
    check(VectorQuantizer::smallest_three);
    check(VectorQuantizer::axis_angle);
    for (min, max) in [(MIN, MAX), ([0.0; 3], [1.0; 3]), ([0.0; 3], [1e4, 1.0, 1e4])] {
        check(|precision| VectorQuantizer::hex(precision, [min[0], min[1]], [max[0], max[1]]));
        check(|precision| VectorQuantizer::fcc(precision, min, max));
        check(|precision| VectorQuantizer::bcc(precision, min, max));
    }
}

#[test]
fn the_six_axes_are_exact() {
    for subject in subjects::directions() {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let v: [f64; 3] = std::array::from_fn(|i| if i == axis { sign } else { 0.0 });
            assert_eq!(
                (subject.snap)(v).map(f64::to_bits),
                v.map(f64::to_bits),
                "{}",
                subject.name
            );
        }
    }
}

#[test]
fn the_identity_and_the_rotations_of_a_cube_are_exact() {
    let all =
        (0..81).map(|n| [n % 3, n / 3 % 3, n / 9 % 3, n / 27].map(|digit| f64::from(digit - 1)));
    let of_a_cube: Vec<[f64; 4]> = all
        .filter(|q| q.iter().find(|&&x| x != 0.0) == Some(&1.0))
        .filter_map(|q| match q.iter().filter(|&&x| x != 0.0).count() {
            1 => Some(q),
            2 => Some(q.map(|x| x * FRAC_1_SQRT_2)),
            4 => Some(q.map(|x| x * 0.5)),
            _ => None,
        })
        .collect();
    assert_eq!(of_a_cube.len(), 24);
    for subject in subjects::rotations() {
        assert_eq!((subject.snap)([0.0, 0.0, 0.0, 1.0]), [0.0, 0.0, 0.0, 1.0], "{}", subject.name);
        for &q in of_a_cube.iter().filter(|_| subject.kind == "rotation") {
            assert_eq!((subject.snap)(q), (subject.store)(q), "{}", subject.name);
        }
    }
}

#[test]
fn a_negative_largest_component_is_within_the_bound() {
    let q = [-0.9798, 0.0105, -0.0757, 0.1849];
    for subject in subjects::rotations() {
        let error = turn((subject.store)(q), (subject.snap)(q));
        assert!(error <= subject.max_error, "{}: {error}", subject.name);
    }
}
