//! Values and parameters that no codec can take as they are.

use pack_core::geometry::Precision::{Bits, MaxError};
use pack_core::geometry::{GroundCode, GroundQuantizer, Up, VectorQuantizer};
use pack_core::{BitReader, BitWriter, Cause, InvalidCodec, Pack};

use crate::damage::survives;
use crate::search::Space;
use crate::subjects::{Subject, for_all};

fn assert_refused<const N: usize>(subject: &Subject<N>, value: [f64; N], cause: Cause) {
    let error = (subject.encode)(value).unwrap_err();
    assert_eq!(
        (error.cause(), error.path().to_string()),
        (cause, "value".into()),
        "{}",
        subject.name
    );
    let kept = (subject.snap)(value).map(f64::to_bits);
    assert_eq!(kept, (subject.store)(value).map(f64::to_bits), "{}", subject.name);
}

#[test]
fn values_with_no_nearest_code_are_errors_that_name_the_field() {
    fn check<const N: usize>(subject: &Subject<N>) {
        for axis in 0..N {
            let with = |x| std::array::from_fn(|i| if i == axis { x } else { 0.5 });
            if let Space::Box(..) = subject.space {
                assert_refused(subject, with(f64::NAN), Cause::NotANumber);
                continue;
            }
            for x in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
                assert_refused(subject, with(x), Cause::NotFinite);
            }
            assert_refused(subject, [0.0; N], Cause::ZeroLength);
            assert_refused(subject, [-0.0; N], Cause::ZeroLength);
        }
    }
    for_all!(check);
}

#[test]
fn any_length_is_normalized_and_any_position_clamped() {
    fn check<const N: usize>(subject: &Subject<N>) {
        let code = &subject.quantize;
        match subject.space {
            Space::Sphere => {
                let v: [f64; N] = std::array::from_fn(|i| [3.0, -1.0, 4.0, 2.0][i]);
                let scales = [-1074, -700, -199, -152, -149, -20, 30, 125, 146, 197, 600, 1021]
                    .map(|power| 2f64.powi(power / 2) * 2f64.powi(power - power / 2));
                for scaled in scales.map(|scale| v.map(|x| x * scale)) {
                    if (subject.store)(scaled) == scaled {
                        assert_eq!(code(scaled), code(v), "{}: {scaled:?}", subject.name);
                    }
                }
            }
            Space::Box(min, max) => {
                assert_eq!(code([f64::NEG_INFINITY; N]), code(min), "{}", subject.name);
                assert_eq!(code([f64::INFINITY; N]), code(max), "{}", subject.name);
                assert_eq!(code(max.map(|x| x + 1e4)), code(max), "{}", subject.name);
            }
        }
    }
    for_all!(check);
}

#[test]
fn a_point_outside_the_box_is_reported_or_refused() {
    #[derive(Pack)]
    struct Marker {
        #[quant(hex, bits = 20, min = -10, max = 10)]
        loose: [f32; 2],
        #[quant(bcc, bits = 30, min = -10, max = 10, strict)]
        exact: [f32; 3],
    }
    let clamped = pack_core::clamped(&Marker { loose: [0.0, 11.0], exact: [10.0; 3] });
    assert_eq!(clamped.iter().map(ToString::to_string).collect::<Vec<_>>(), ["loose"]);
    let error =
        pack_core::encode(&Marker { loose: [0.0; 2], exact: [0.0, 0.0, -12.0] }).unwrap_err();
    assert!(error.to_string().starts_with("`exact`: -12 is outside"), "{error}");

    let strict = VectorQuantizer::<f32, 3>::bcc(Bits(30), [-10.0; 3], [10.0; 3]).unwrap().strict();
    assert_eq!(strict.quantize([0.0, 0.0, -12.0]).unwrap_err().cause(), error.cause());
    assert_eq!(strict.snap([0.0, 0.0, -12.0]), [0.0, 0.0, -12.0]);
    assert!(strict.quantize([-10.0, 10.0, 0.0]).is_ok());
}

#[test]
fn a_refused_value_writes_nothing_and_a_wide_code_is_invalid() {
    let codec = VectorQuantizer::<f32, 4>::smallest_three(Bits(11)).unwrap();
    let mut bytes = Vec::new();
    let mut writer = BitWriter::growing(&mut bytes);
    assert!(codec.write([0.0; 4], &mut writer).is_err());
    codec.write([0.0, 0.0, 0.0, 2.0], &mut writer).unwrap();
    assert_eq!(writer.bit_len(), 11);
    writer.finish().unwrap();
    assert_eq!(codec.read(&mut BitReader::new(&bytes)).unwrap(), [0.0, 0.0, 0.0, 1.0]);

    let identity = codec.quantize([0.0, 0.0, 0.0, 1.0]).unwrap();
    for code in [identity | 1 << 11, u64::MAX] {
        assert_eq!(codec.dequantize(code).unwrap_err().cause(), Cause::InvalidCode);
    }
}

#[test]
fn bad_parameters_are_explained() {
    #[track_caller]
    fn says<const N: usize>(built: Result<VectorQuantizer<f32, N>, InvalidCodec>, words: &str) {
        let message = built.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    says(VectorQuantizer::direction(Bits(5)), "`direction` takes 6 to 48 bits, not 5");
    says(VectorQuantizer::direction(Bits(49)), "not 49");
    says(VectorQuantizer::rotation(Bits(63)), "`rotation` takes 12 to 62 bits, not 63");
    says(VectorQuantizer::axis_angle(Bits(0)), "`axis_angle` takes 12 to 62 bits, not 0");
    says(VectorQuantizer::smallest_three(Bits(30)), "29 or 32, not 30");
    says(VectorQuantizer::rotation(MaxError(1e-9)), "even 62 bits");
    for error in [0.0, -1.0, f64::NAN] {
        says(VectorQuantizer::rotation(MaxError(error)), "must be positive");
    }
    says(
        VectorQuantizer::hex(Bits(20), [0.0, 5.0], [1.0, 5.0]),
        "`min` (5) must be below `max` (5)",
    );
    for end in [f64::NAN, f64::INFINITY, 1e39] {
        says(VectorQuantizer::fcc(Bits(20), [0.0; 3], [1.0, 1.0, end]), "not finite");
    }
    says(VectorQuantizer::hex(Bits(56), [0.0; 2], [1.0; 2]), "use fewer bits or a wider float");
}

#[test]
fn cut_and_flipped_messages_and_deltas_allocate_nothing_and_can_be_sent_on() {
    #[derive(Pack)]
    struct Pose {
        #[quant(direction, bits = 15)]
        #[delta]
        aim: [f32; 3],
        #[quant(rotation, bits = 29)]
        #[delta]
        body: [f32; 4],
        #[quant(smallest_three, bits = 20)]
        #[delta(bits = 4)]
        hand: [f32; 4],
        #[quant(axis_angle, bits = 24)]
        head: [f32; 4],
        #[quant(bcc, bits = 25, min = -50, max = 50, strict)]
        #[delta]
        goal: [f32; 3],
        feet: GroundCode<20, 10>,
    }
    let ground = GroundQuantizer::new(Up::Y, [-50.0; 3], [50.0; 3], 0.08).unwrap();
    let floor = |_: [f32; 2], hit: &mut dyn FnMut(f32)| hit(0.0);
    let [base, next] = [0.0, 0.7].map(|x| {
        let (point, turn) = ([x, x, 0.5], [x, 0.1, -0.2, 0.6]);
        let feet = ground.quantize(point, &floor).unwrap();
        Pose { aim: point, body: turn, hand: turn, head: turn, goal: point, feet }
    });
    let is_usable = |decoded: pack_core::Result<Pose>| {
        decoded.map(|pose| pack_core::bit_len(&pose).unwrap()).is_ok()
    };
    survives(&pack_core::encode(&next).unwrap(), 0, |bytes| is_usable(pack_core::decode(bytes)));
    let delta = pack_core::encode_delta(&base, &next).unwrap();
    survives(&delta, 0, |bytes| is_usable(pack_core::decode_delta(&base, bytes)));
}
