//! That the functions on `f32` values equal the `f64` code to the bit, at each level that the CPU
//! has, and that the shortcuts in the `f64` code are sound.

mod samples;

use std::vec;
use std::vec::Vec;

use fastrand::Rng;
use fearless_simd::{Level, Simd};

use super::kernels::Kernels;
use super::vectors::to_lanes;
use crate::codec::FloatWidth;
use crate::geometry::codec::Points;
use crate::geometry::divisor::Divisor;
use crate::geometry::math::{moderate, normalize};
use crate::geometry::smallest_three::SmallestThree;
use crate::geometry::{Geometry, GeometryKind};

const IN_LANES: [GeometryKind; 3] =
    [GeometryKind::Direction, GeometryKind::Rotation, GeometryKind::SmallestThree];

fn geometry(kind: GeometryKind, bits: u32) -> Option<Geometry> {
    Geometry::new(kind, FloatWidth::F32, Some(bits), None, [-0.7, -1.0, 0.0], [0.7, 1.0, 0.9]).ok()
}

fn every_width(kind: GeometryKind) -> impl Iterator<Item = Geometry> {
    (1..=64).filter_map(move |bits| geometry(kind, bits))
}

fn levels() -> Vec<Level> {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    #[allow(unused_mut, reason = "only x86 has more levels")]
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels
}

/// Evaluates the body at each level, if the codec has lanes.
macro_rules! at_each_level {
    ($geometry:expr, ($points:ident, $simd:ident) => $body:expr) => {
        for level in levels() {
            match &$geometry.points {
                Points::Direction($points) => fearless_simd::dispatch!(level, $simd => $body),
                Points::Rotation($points) => fearless_simd::dispatch!(level, $simd => $body),
                Points::SmallestThree($points) => fearless_simd::dispatch!(level, $simd => $body),
                _ => {}
            }
        }
    };
}

/// Checks a batch function on all the inputs that have a result, and on short runs of any.
fn check_batches<T: Copy, U: Copy + Default, K: PartialEq + core::fmt::Debug>(
    cases: &[(T, Option<K>)],
    key: impl Fn(U) -> K,
    batch: &dyn Fn(&[T], &mut [U]) -> bool,
) {
    let (valid, all): (Vec<_>, Vec<_>) =
        (cases.iter().filter(|case| case.1.is_some()).collect(), cases.iter().collect());
    for run in
        [&valid[..], &[]].into_iter().chain(valid.chunks(19).take(2)).chain(all.chunks(9).take(40))
    {
        let inputs: Vec<T> = run.iter().map(|case| case.0).collect();
        let mut outputs = vec![U::default(); run.len()];
        let done = batch(&inputs, &mut outputs);
        assert_eq!(done, run.iter().all(|case| case.1.is_some()));
        for (case, output) in run.iter().zip(outputs).filter(|_| done) {
            assert_eq!(Some(key(output)), case.1);
        }
    }
}

fn check_encoding(geometry: &Geometry, values: &[[f32; 4]]) {
    let codes: Vec<_> = values.iter().map(|v| geometry.quantize(v.map(f64::from)).ok()).collect();
    let index = |codes: &Option<_>| codes.map(|codes| geometry.index(codes));
    let cases: Vec<_> = values.iter().copied().zip(codes.iter().map(index)).collect();
    let check = |one: &dyn Fn(&[f32; 4]) -> _, batch: &dyn Fn(&[[f32; 4]], &mut [u64]) -> bool| {
        for ((value, index), codes) in cases.iter().zip(&codes) {
            assert_eq!(one(value), (*codes, *index), "{value:?} in {geometry:?}");
        }
        check_batches(&cases, |index| index, batch);
    };
    check(&|v| (geometry.codes_of(v), geometry.index_of(v)), &|v, out| geometry.indices_of(v, out));
    at_each_level!(geometry, (points, simd) => check(
        &|v| (points.codes_of(simd, v), points.index_of(simd, v)),
        &|v, out| points.indices_of(simd, v, out),
    ));
}

fn check_decoding(geometry: &Geometry, indices: &[u64]) {
    let bits = |value: [f32; 4]| value.map(f32::to_bits);
    let codes: Vec<_> = indices.iter().map(|&index| geometry.codes_at(index)).collect();
    for (&index, codes) in indices.iter().zip(&codes) {
        assert!(
            codes.is_none_or(|codes| geometry.contains(codes) && geometry.index(codes) == index)
        );
    }
    let value = |codes: &Option<_>| codes.map(|c| bits(geometry.dequantize(c).map(|x| x as f32)));
    let cases: Vec<_> = indices.iter().copied().zip(codes.iter().map(value)).collect();
    let check = |of: &dyn Fn(&[i64; 4]) -> _,
                 at: &dyn Fn(u64) -> Option<_>,
                 batch: &dyn Fn(&[u64], &mut [[f32; 4]]) -> bool| {
        for (&(index, value), codes) in cases.iter().zip(&codes) {
            let results = [codes.as_ref().map(of).map(bits), at(index).map(bits)];
            assert_eq!(results, [value; 2], "{index} in {geometry:?}");
        }
        check_batches(&cases, bits, batch);
    };
    check(&|c| geometry.value_of(c), &|i| geometry.value_at(i), &|i, out| {
        geometry.values_at(i, out)
    });
    at_each_level!(geometry, (points, simd) => check(
        &|codes| points.value_of(simd, codes),
        &|index| points.value_at(simd, index),
        &|indices, out| points.values_at(simd, indices, out),
    ));
}

fn every_codec() -> impl Iterator<Item = Geometry> {
    use GeometryKind::{AxisAngle, Bcc, Fcc, Hex};
    let others =
        [AxisAngle, Hex, Fcc, Bcc].into_iter().flat_map(|kind| every_width(kind).step_by(12));
    IN_LANES
        .into_iter()
        .flat_map(every_width)
        .chain(others.flat_map(|codec| [codec, codec.strict()]))
}

#[test]
fn values_get_the_codes_of_the_f64_code() {
    let rng = &mut Rng::with_seed(1);
    for geometry in every_codec() {
        let count = if geometry.bits() == 32 { 2000 } else { 150 };
        let values: Vec<_> = (0..count).map(|_| samples::value(&geometry, rng)).collect();
        check_encoding(&geometry, &values);
    }
}

#[test]
fn indices_get_the_values_of_the_f64_code() {
    let rng = &mut Rng::with_seed(2);
    for geometry in every_codec() {
        let indices: Vec<_> = (0..200).map(|_| samples::index(&geometry, rng)).collect();
        check_decoding(&geometry, &indices);
    }
}

#[test]
fn every_point_of_a_narrow_codec_agrees_both_ways() {
    for geometry in IN_LANES.into_iter().flat_map(every_width).filter(|codec| codec.bits() <= 12) {
        let indices: Vec<_> = (0..(1 << geometry.bits()) + 8).collect();
        check_decoding(&geometry, &indices);
        let values: Vec<_> = indices.iter().filter_map(|&index| geometry.value_at(index)).collect();
        check_encoding(&geometry, &values);
    }
}

#[test]
fn ordinary_rotations_stay_in_lanes() {
    fn sure<S: Simd>(points: &impl Kernels, simd: S, values: &[[f32; 4]]) -> u32 {
        let each = |group| points.encode_group(to_lanes(simd, group), &mut [0; 8]).count_ones();
        values.as_chunks().0.iter().map(each).sum()
    }
    let rng = &mut Rng::with_seed(3);
    for geometry in IN_LANES.map(|kind| geometry(kind, 32).unwrap()) {
        let random: [_; 400] = core::array::from_fn(|_| [(); 4].map(|()| rng.f32() - 0.5));
        let yaws = random.map(|[_, y, _, w]| [0.0, y, -0.0, w]);
        let snapped = random.map(|value| geometry.value_of(&geometry.codes_of(&value).unwrap()));
        for values in [random, yaws, snapped, [[0.0, 0.0, 1.0, 0.0]; 400]] {
            at_each_level!(geometry, (points, simd) => assert!(sure(points, simd, &values) > 380));
        }
    }
}

#[test]
fn shortcuts_near_a_tie_equal_the_full_search() {
    let rng = &mut Rng::with_seed(4);
    for geometry in every_width(GeometryKind::SmallestThree) {
        for width in [FloatWidth::F32, FloatWidth::F64] {
            let points = SmallestThree::with_bits(geometry.bits(), width);
            for _ in 0..500 {
                let value = samples::value(&geometry, rng).map(f64::from);
                let Ok(q) = moderate(value).map(normalize) else { continue };
                let searched = points.nearest(points.as_received(points.nearest(q)));
                assert_eq!(points.quantize(value), Ok(searched), "{value:?} in {points:?}");
            }
        }
    }
}

#[test]
fn a_smallest_three_code_has_one_f32_however_it_is_computed() {
    for bits in (11..=62).step_by(3) {
        let points = SmallestThree::with_bits(bits, FloatWidth::F32);
        for k in 0..=points.top {
            let stored = points.dequantize([3, k, 0, 0])[0] as f32;
            assert_eq!((k as f64 * points.step) as f32, stored);
            assert_eq!(((k * k) as f64 / points.squared_length).sqrt() as f32, stored);
        }
    }
}

#[test]
fn divisors_divide() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..20_000 {
        let value = (rng.u64(..) >> rng.u32(1..64)).max(1);
        let any = rng.u64(..) >> rng.u32(1..4);
        for dividend in
            [0, any, any - any % value, (any - any % value).saturating_sub(1), u64::MAX >> 1]
        {
            assert_eq!(Divisor::new(value).divide(dividend), (dividend / value, dividend % value));
        }
    }
}
