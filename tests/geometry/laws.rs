//! The laws, through the derive, at every width.

use fastrand::Rng;
use pack_core::{Cause, Pack};

use crate::search::{Space, distance};
use crate::subjects::{self, Subject, for_all};

fn bits<const N: usize>(value: [f64; N]) -> [u64; N] {
    value.map(f64::to_bits)
}

#[test]
fn snap_is_the_wire_and_stays_put() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let rng = &mut Rng::with_seed(subject.bits.into());
        for _ in 0..150 {
            let (name, value) = (&subject.name, subject.sample(rng));
            let (bytes, snapped) = ((subject.encode)(value).unwrap(), (subject.snap)(value));
            assert_eq!(bits((subject.decode)(&bytes).unwrap()), bits(snapped), "{name}: {value:?}");
            assert_eq!((subject.encode)(snapped).unwrap(), bytes, "{name}: {value:?}");
            let code = (subject.quantize)(value).to_le_bytes();
            assert_eq!(bytes, code[..subject.bits.div_ceil(8) as usize], "{name}: {value:?}");
        }
    }
    for_all!(check);
}

#[test]
fn the_stated_error_holds_and_is_not_far_off() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let error = |v| (subject.metric)((subject.store)(v), (subject.snap)(v));
        let (name, found) = (&subject.name, subject.space.greatest(4, error));
        assert!(found <= subject.max_error, "{name}: {found} > {}", subject.max_error);
        assert!(found > 0.5 * subject.max_error, "{name}: {found} of {}", subject.max_error);
    }
    for_all!(check);
}

#[test]
fn the_layout_states_the_size_and_the_bound() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let bits = u64::from(subject.bits);
        assert_eq!(subject.size, (bits, Some(bits)), "{}", subject.name);
        let layout = (subject.layout)();
        let row = layout.lines().find(|line| line.contains(subject.kind)).expect(&layout);
        let mut numbers =
            row.split([' ', '±', '°', '|']).filter_map(|word| word.parse::<f64>().ok());
        let close = |number: f64| (number / subject.max_error - 1.0).abs() < 0.01;
        assert!(numbers.any(close), "{}: {} in\n{layout}", subject.name, subject.max_error);
    }
    for_all!(check);
}

#[test]
fn deltas_are_exact_along_a_chain_of_steps_and_jumps() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let rng = &mut Rng::with_seed(subject.bits.into());
        let mut sent = subject.sample(rng);
        let mut received = (subject.snap)(sent);
        for step in 0..80 {
            let next = match step % 4 {
                0 => subject.sample(rng),
                _ => (subject.store)(subject.space.nudge(sent, 2.0 * subject.cell(), rng)),
            };
            let delta = (subject.encode_delta)(sent, next).unwrap();
            assert!(delta.len() <= subject.max_delta_bytes, "{}", subject.name);
            received = (subject.decode_delta)(received, &delta).unwrap();
            assert_eq!(bits(received), bits((subject.snap)(next)), "{}: {next:?}", subject.name);
            assert_eq!((subject.encode_delta)(next, received).unwrap(), [0], "{}", subject.name);
            sent = next;
        }
    }
    for_all!(check);
}

#[test]
fn a_small_step_is_a_small_delta_across_seams_too() {
    fn check<const N: usize>(subject: &Subject<N>) {
        // An axis is free to leap where its angle is small, or is a half turn.
        if subject.bits < 44 || subject.kind == "axis_angle" {
            return;
        }
        let rng = &mut Rng::with_seed(subject.bits.into());
        for _ in 0..60 {
            let from = subject.space.awkward(rng, subject.cell());
            let to = subject.space.nudge(from, subject.cell(), rng);
            let delta = (subject.encode_delta)(from, to).unwrap();
            assert!(delta.len() <= 4, "{}: {from:?} to {to:?} took {delta:?}", subject.name);
        }
    }
    for_all!(check);
}

#[test]
fn any_bytes_give_an_error_or_a_valid_value() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let is_valid = |value: [f64; N]| match subject.space {
            Space::Sphere => (distance(value, [0.0; N]) - 1.0).abs() < 2e-7,
            Space::Box(min, max) => (0..N).all(|i| (min[i]..=max[i]).contains(&value[i])),
        };
        let rng = &mut Rng::with_seed(subject.bits.into());
        let (top, len) = (u64::MAX >> (64 - subject.bits), subject.bits.div_ceil(8) as usize);
        for round in 0..100 {
            let code = [0, top].get(round).copied().unwrap_or_else(|| rng.u64(..=top));
            let bytes = &code.to_le_bytes()[..len];
            match (subject.decode)(bytes) {
                Ok(value) => assert!(is_valid(value), "{}: code {code}", subject.name),
                Err(error) => assert_eq!(error.cause(), Cause::InvalidCode),
            }
            assert_eq!((subject.decode)(&bytes[1..]).unwrap_err().cause(), Cause::Truncated);

            let base = subject.sample(rng);
            let mut delta = (subject.encode_delta)(base, subject.sample(rng)).unwrap();
            let flipped = rng.usize(..8 * delta.len());
            delta[flipped / 8] ^= 1 << (flipped % 8);
            if let Ok(value) = (subject.decode_delta)(base, &delta) {
                assert!(is_valid(value), "{}: {base:?} and {delta:?}", subject.name);
            }
        }
    }
    for_all!(check);
}

#[test]
fn narrow_codecs_have_one_code_for_each_point_and_waste_few() {
    fn check<const N: usize>(subject: &Subject<N>) {
        if subject.bits > 13 || subject.kind == "smallest_three" {
            return;
        }
        let decode =
            |code: u64| (subject.decode)(&code.to_le_bytes()[..subject.bits.div_ceil(8) as usize]);
        let points: Vec<_> = (0..1 << subject.bits).map_while(|code| decode(code).ok()).collect();
        for (code, &point) in (0..).zip(&points) {
            assert_eq!((subject.quantize)(point), code, "{}", subject.name);
        }
        assert!((points.len() as u64..1 << subject.bits).all(|code| decode(code).is_err()));
        assert!(points.len() * 5 >= 2 << subject.bits, "{}: {}", subject.name, points.len());
    }
    for_all!(check);
}

#[test]
fn opposite_quaternions_have_one_code() {
    for subject in subjects::rotations() {
        let rng = &mut Rng::with_seed(subject.bits.into());
        for _ in 0..100 {
            let q = subject.sample(rng);
            let opposites = [q.map(|x| -x), q.map(|x| 0.0 - x)];
            let codes = opposites.map(&subject.quantize);
            assert_eq!(codes, [(subject.quantize)(q); 2], "{}: {q:?}", subject.name);
        }
    }
}

#[test]
fn smallest_three_stays_put_near_ties() {
    for subject in subjects::rotations().iter().filter(|subject| subject.kind == "smallest_three") {
        let rng = &mut Rng::with_seed(subject.bits.into());
        for round in 0..1500 {
            let tie =
                [[1.0, -1.0, 1.0, 1.0], [0.3, 1.0, 0.1, -1.0], [1.0, 0.0, 1.0, 0.0]][round % 3];
            let q = subject.space.nudge(tie, 8.0 * rng.f64() * subject.cell(), rng);
            let again = (subject.quantize)((subject.snap)(q));
            assert_eq!(again, (subject.quantize)(q), "{}: {q:?}", subject.name);
        }
    }
}

#[test]
fn codecs_reach_through_containers() {
    #[derive(Debug, PartialEq, Pack)]
    struct Skeleton {
        #[quant(rotation, max_error = 0.25)]
        #[pack(max_len = 3)]
        joints: Vec<[f32; 4]>,
        #[quant(direction, bits = 16, max_error = 0.535)]
        gaze: Option<[f32; 3]>,
        #[quant(bcc, bits = 36, min = -500, max = 500)]
        feet: [[f32; 3]; 2],
    }
    let mut skeleton = Skeleton {
        joints: vec![[0.1, 0.2, 0.3, 0.4]; 3],
        gaze: Some([1.0, 2.0, 3.0]),
        feet: [[1.0, 2.0, 3.0]; 2],
    };
    assert_eq!(pack_core::bit_len(&skeleton).unwrap(), 2 + 3 * 29 + 1 + 16 + 2 * 36);
    let bytes = pack_core::encode(&skeleton).unwrap();
    pack_core::snap(&mut skeleton);
    assert_eq!(pack_core::decode::<Skeleton>(&bytes).unwrap(), skeleton);
}
