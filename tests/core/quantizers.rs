//! What each scalar quantizer does with particular values.

use pack_core::{Cause, Pack, Quantizer, clamped, decode, encode, snap};

use crate::support::{one, received, refusal};

#[test]
fn the_top_code_does_not_spill_into_the_next_field() {
    one!(#[quant(bits = 24, min = -500, max = 500)] Fine(f32););
    assert_eq!(encode(&(Fine { v: 500.0 }, false)).unwrap(), [0xff, 0xff, 0xff, 0]);
}

#[test]
fn half_steps_round_to_the_even_code() {
    one! {
        #[quant(step = 0.01, min = 0, max = 10)] Hundredths(f32);
        #[quant(step = 0.5, min = 0, max = 10)] Halves(f64);
    }
    assert_eq!(encode(&Hundredths { v: 0.005 }).unwrap(), [0, 0]);
    assert_eq!([0.25, 0.75, 1.25].map(|v| encode(&Halves { v }).unwrap()[0]), [0, 2, 2]);
}

#[test]
fn a_range_is_offset_by_its_minimum() {
    one!(#[quant(bits = 8, min = -100, max = 100)] Offset(f32););
    assert_eq!(encode(&Offset { v: 25.0 }).unwrap(), [159]);
    assert!((decode::<Offset>(&[159]).unwrap().v - 24.706).abs() < 0.001);
}

#[test]
fn nan_is_an_error_and_infinity_is_clamped() {
    one! {
        #[quant(bits = 8, min = 0, max = 10)] Bounded(f32);
        #[quant(bits = 8, min = 0, max = 360, wrap)] Angle(f32);
        #[delta(scale = 0.1)] Scaled(f32);
        #[quant(axis)] Axis(f32);
        #[quant(half)] Half(f64);
    }
    let messages = [
        refusal(&Bounded { v: f32::NAN }),
        refusal(&Angle { v: f32::NAN }),
        refusal(&Scaled { v: f32::NAN }),
        refusal(&Axis { v: f32::NAN }),
        refusal(&Half { v: f64::NAN }),
    ];
    assert_eq!(messages, ["`v`: the value is NaN, which has no nearest code"; 5]);
    assert_eq!(received(&Bounded { v: f32::INFINITY }).v, 10.0);
    assert_eq!(received(&Bounded { v: f32::NEG_INFINITY }).v, 0.0);
    assert_eq!(received(&Half { v: f64::NEG_INFINITY }).v, -65_504.0);
    assert_eq!(encode(&Angle { v: f32::INFINITY }).unwrap_err().cause(), Cause::NotFinite);
    assert_eq!(encode(&Scaled { v: f32::INFINITY }).unwrap_err().cause(), Cause::NotFinite);
    for v in [3e8, -3e8, 1e15, f32::MAX, f32::MIN] {
        assert!(refusal(&Scaled { v }).contains("is outside the range"), "{v}");
    }
}

#[test]
fn clamping_can_be_found_or_refused() {
    #[derive(Pack)]
    struct Stick {
        #[quant(bits = 8, min = -1, max = 1)]
        loose: Vec<f32>,
        #[quant(bits = 8, min = -1, max = 1, strict)]
        strict: f32,
    }
    let mut stick = Stick { loose: vec![1.0, 7.0], strict: -1.0 };
    assert_eq!(received(&stick).loose, [1.0, 1.0]);
    assert_eq!(clamped(&stick), ["loose[1]"]);
    stick.strict = 7.0;
    assert_eq!(refusal(&stick), "`strict`: 7 is outside the range -1..=1");
    snap(&mut stick);
    assert_eq!((stick.loose[1], stick.strict), (1.0, 7.0));
}

#[test]
fn angles_beyond_one_turn_wrap() {
    one!(#[quant(bits = 8, min = 0, max = 360, wrap)] Angle(f32););
    let codes = [-90.0, 270.0, 630.0, 360.0, 359.9, 3_600_270.0, -3_600_090.0];
    assert_eq!(codes.map(|v| encode(&Angle { v }).unwrap()[0]), [192, 192, 192, 0, 0, 192, 192]);
    assert!(encode(&Angle { v: f32::MAX }).is_ok());
}

#[test]
fn axis_is_a_signed_byte() {
    one!(#[quant(axis)] Axis(f32););
    let codes = [-2.0, -1.0, 0.0, 0.5, 1.0].map(|v| encode(&Axis { v }).unwrap()[0] as i8);
    assert_eq!(codes, [-127, -127, 0, 64, 127]);
    assert_eq!(decode::<Axis>(&[64]).unwrap().v, 64.0 / 127.0);
}

#[test]
fn half_agrees_with_the_half_crate() {
    one!(#[quant(half)] Half(f32););
    for bits in (0..=u16::MAX).filter(|bits| bits & 0x7c00 != 0x7c00) {
        let v = half::f16::from_bits(bits).to_f32();
        assert_eq!(decode::<Half>(&bits.to_le_bytes()).unwrap().v.to_bits(), v.to_bits());
        let halfway = v.midpoint(half::f16::from_bits(bits ^ 1).to_f32());
        for v in [v, halfway, halfway.next_up(), halfway.next_down()] {
            assert_eq!(encode(&Half { v }).unwrap(), half::f16::from_f32(v).to_le_bytes());
        }
    }
}

#[test]
fn max_error_picks_the_fewest_bits() {
    one! {
        #[quant(max_error = 0.01, min = -500, max = 500)] Picked(f32);
        #[quant(max_error = [0.5, 0.6], min = 0, max = 15)] Each([f64; 2]);
        #[quant(max_error = 1, min = 0, max = 360, wrap)] Angle(f32);
        #[quant(bits = 16, max_error = 0.01, min = -500, max = 500)] Checked(f32);
    }
    assert_eq!(
        [Picked::MIN_BITS, Each::MIN_BITS, Angle::MIN_BITS, Checked::MIN_BITS],
        [16, 9, 8, 16]
    );
}

#[test]
fn each_axis_may_have_its_own_range() {
    one!(#[quant(bits = [2, 3, 4], min = [-3, 0, 10], max = [3, 7, 25])] Points(Vec<[f32; 3]>););
    assert_eq!(received(&Points { v: vec![[0.8, 3.2, 99.0]] }).v, [[1.0, 3.0, 25.0]]);
}

#[test]
fn run_time_codecs_refuse_what_attributes_do() {
    let message = |result: Result<Quantizer<f32>, _>| {
        result.map_err(|e: pack_core::InvalidCodec| e.to_string()).unwrap_err()
    };
    assert!(message(Quantizer::uniform(8, 1.0, 1.0)).starts_with("min = 1 is not below max = 1"));
    assert!(message(Quantizer::uniform(8, 0.0, f64::NAN)).contains("finite"));
    assert!(message(Quantizer::uniform(30, -500.0, 500.0)).contains("more precision than f32"));
    assert!(message(Quantizer::step(0.0, 0.0, 1.0)).contains("positive"));
    let quantizer = Quantizer::<f32>::uniform(4, 0.0, 1.0).unwrap();
    assert_eq!(quantizer.dequantize(16).unwrap_err().cause(), Cause::InvalidCode);
    assert!(quantizer.strict().quantize(2.0).is_err());
}
