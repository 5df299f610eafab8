//! The laws, over every scalar quantizer, at every width, on both floats.

use std::fmt::Debug;

use fastrand::Rng;
use pack_core::{BitWriter, Float, InvalidCodec, Pack, Quantizer};

use crate::support::{check_arbitrary, check_delta, check_whole, one};

trait Real: Float + Copy + Debug + Into<f64> {
    fn near(value: f64) -> Self;
}

impl Real for f32 {
    fn near(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn near(value: f64) -> Self {
        value
    }
}

const RANGES: [(f64, f64); 8] = [
    (-500.0, 500.0),
    (0.0, 360.0),
    (0.0, 1.0),
    (-0.1, 0.7),
    (1000.0, 1001.0),
    (-3.3e7, -1.1e3),
    (-1e-20, 3e-21),
    (-1e37, 1e37),
];

/// Values in range: the ends, random ones, and the worst, which lie halfway between two codes.
fn probes<F: Real>(quantizer: &Quantizer<F>, (min, max): (f64, f64), rng: &mut Rng) -> Vec<F> {
    let mut values = vec![min, max];
    for _ in 0..60 {
        let value = min + (max - min) * rng.f64();
        let snapped: f64 = quantizer.snap(F::near(value)).into();
        let halfway = snapped + quantizer.resolution().unwrap_or(0.0) / 2.0;
        values.extend([value, halfway.clamp(min, max)]);
    }
    values.into_iter().map(F::near).collect()
}

/// Checks laws 1 and 2. Around a circle, `period` is its length.
fn check<F: Real>(quantizer: Quantizer<F>, range: (f64, f64), period: Option<f64>) {
    let (min, max): (f64, f64) = (F::near(range.0).into(), F::near(range.1).into());
    for value in probes(&quantizer, range, &mut Rng::with_seed(7)) {
        let code = quantizer.quantize(value).unwrap();
        let back = quantizer.dequantize(code).unwrap();
        assert_eq!(quantizer.quantize(back).unwrap(), code, "{value:?} under {quantizer:?}");
        assert_eq!(quantizer.snap(value).into().to_bits(), back.into().to_bits());
        assert!((min..=max).contains(&back.into()));
        let error = (back.into() - value.into()).abs();
        let error = period.map_or(error, |period| error.min(period - error));
        assert!(error <= quantizer.max_error(), "{value:?} errs by {error} under {quantizer:?}");
    }
    if let Some(step) = quantizer.resolution() {
        let spacing = min.abs().max(max.abs()) * f64::from(f32::EPSILON);
        assert!(quantizer.max_error() <= step / 2.0 + 10.0 * spacing, "{quantizer:?}");
    }
}

/// Every width that the float has the precision for.
fn widths<F>(make: impl Fn(u32) -> Result<Quantizer<F>, InvalidCodec>) -> Vec<Quantizer<F>> {
    let all: Vec<_> = (1..=64).filter_map(|bits| make(bits).ok()).collect();
    assert!(all.len() >= 12);
    all
}

fn check_grids<F: Real>() {
    for (min, max) in RANGES {
        let exact = |value| F::near(value).into();
        for quantizer in widths(|bits| Quantizer::<F>::uniform(bits, min, max)) {
            check(quantizer, (min, max), None);
            let ends = [min, max].map(|end| quantizer.snap(F::near(end)).into());
            assert_eq!(ends, [exact(min), exact(max)]);
        }
        for quantizer in widths(|bits| Quantizer::<F>::wrap(bits, min, max)) {
            check(quantizer, (min, max), Some(exact(max) - exact(min)));
        }
        let size = max.abs();
        let centred = widths(|bits| Quantizer::<F>::exact_zero(bits, size));
        let stepped = widths(|bits| {
            Quantizer::<F>::step(size / 1.5f64.powi(bits as i32).round(), -size, size)
        });
        for quantizer in centred.into_iter().chain(stepped) {
            check(quantizer, (-size, size), None);
            let kept = [-size, 0.0, size].map(|value| quantizer.snap(F::near(value)).into());
            assert_eq!(kept, [-size, 0.0, size].map(exact));
        }
    }
    check(Quantizer::<F>::axis(), (-1.0, 1.0), None);
    check(Quantizer::<F>::half(), (-65_504.0, 65_504.0), None);
}

#[test]
fn every_f32_grid_is_stable_and_within_its_bound() {
    check_grids::<f32>();
}

#[test]
fn every_f64_grid_is_stable_and_within_its_bound() {
    check_grids::<f64>();
}

/// The laws on whole values and deltas of a field, and its equality with the run-time codec.
fn check_field<T: Pack + Clone + Debug, F: Real>(make: fn(F) -> T, quantizer: Quantizer<F>) {
    let mut rng = Rng::with_seed(8);
    let mut base = 0.0;
    for _ in 0..300 {
        let jump = (rng.f64() - 0.5) * [0.01, 1.0, 1500.0][rng.usize(..3)];
        let value = if rng.bool() { base + jump } else { jump };
        let [old, new] = [base, value].map(|value| make(F::near(value)));
        check_whole(&new);
        check_delta(&old, &new);

        let mut bytes = vec![];
        let mut writer = BitWriter::growing(&mut bytes);
        quantizer.write(F::near(value), &mut writer).unwrap();
        writer.finish().unwrap();
        assert_eq!(bytes, pack_core::encode(&new).unwrap());
        base = value;
    }
    check_arbitrary::<T>();
}

macro_rules! codecs {
    ($($name:ident: [$($keys:tt)*] $quantizer:expr;)*) => {$(
        #[test]
        fn $name() -> Result<(), InvalidCodec> {
            one! {
                #[quant($($keys)*)] Single(f32);
                #[quant($($keys)*)] #[delta] Double(f64);
                #[quant($($keys)*)] #[delta(bits = 4)] Narrow(f32);
            }
            check_field(|v| Single { v }, $quantizer);
            check_field(|v| Double { v }, $quantizer);
            check_field(|v| Narrow { v }, $quantizer);
            Ok(())
        }
    )*};
}

codecs! {
    uniform: [bits = 12, min = -500, max = 500] Quantizer::uniform(12, -500.0, 500.0)?;
    one_bit: [bits = 1, min = -1, max = 1] Quantizer::uniform(1, -1.0, 1.0)?;
    fine: [bits = 24, min = -500, max = 500] Quantizer::uniform(24, -500.0, 500.0)?;
    exact_zero: [bits = 9, min = -3, max = 3, exact_zero] Quantizer::exact_zero(9, 3.0)?;
    step: [step = 0.01, min = -2, max = 10] Quantizer::step(0.01, -2.0, 10.0)?;
    wrap: [bits = 8, min = -180, max = 180, wrap] Quantizer::wrap(8, -180.0, 180.0)?;
    axis: [axis] Quantizer::axis();
    half: [half] Quantizer::half();
}

#[test]
fn scale() -> Result<(), InvalidCodec> {
    one! {
        #[delta(scale = 0.1)] Single(f32);
        #[delta(scale = 0.001, bits = 8)] Double(f64);
    }
    let mut rng = Rng::with_seed(9);
    // Past 2^24 steps several codes share one f32, and snapping must still settle.
    for magnitude in (0..2000).map(|i| 1.0095f32.powi(i)) {
        let v = magnitude * (rng.f32() - 0.5);
        check_delta(&Single { v: v * 0.999 }, &Single { v });
        check_whole(&Single { v });
    }
    check_field(|v| Double { v }, Quantizer::scale(0.001)?);
    Ok(())
}

/// Rounding to the float must not carry the value of a code past the last code.
fn check_scale_ends<F: Real>(scale: f64) {
    let quantizer = Quantizer::<F>::scale(scale).unwrap();
    let last = (0..52).rev().fold(0, |last, bit| {
        if quantizer.dequantize(last | 1 << bit).is_ok() { last | 1 << bit } else { last }
    });
    for code in [last, -last] {
        let value = quantizer.dequantize(code).unwrap();
        let again = quantizer.quantize(value).and_then(|code| quantizer.dequantize(code));
        assert_eq!(again.map(F::into), Ok(value.into()), "code {code} at scale {scale}");
    }
}

#[test]
fn the_last_code_of_any_scale_has_a_value_that_can_be_sent_on() {
    let mut rng = Rng::with_seed(10);
    for exponent in -120..120 {
        for fraction in [0.0, 0.25, rng.f64(), rng.f64()] {
            check_scale_ends::<f32>((1.0 + fraction) * 2f64.powi(exponent));
            check_scale_ends::<f64>((1.0 + fraction) * 2f64.powi(exponent * 17 / 2));
        }
    }
    // 2³¹ − 128 is the last f32 below 2³¹.
    let whole = Quantizer::<f32>::scale(1.0).unwrap();
    assert_eq!(whole.dequantize((1 << 31) - 128), Ok(2_147_483_520.0));
    assert!(whole.dequantize((1 << 31) - 127).is_err());
}
