//! That the functions on `f32` values equal the `f64` code to the bit, at each level that the CPU
//! has.

mod samples;
mod shortcuts;

use core::convert::identity;
use std::vec;
use std::vec::Vec;

use fastrand::Rng;
use fearless_simd::{Level, Simd};

use super::groups::{Groups, decode_with, encode_chunk, encode_with};
use super::singles::Singles;
use crate::codec::FloatWidth;
use crate::codec::geometry::codec::Points;
use crate::codec::geometry::codes::with_points;
use crate::codec::geometry::{Geometry, GeometryKind};

const UNIT_KINDS: [GeometryKind; 3] =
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

/// Evaluates the body at each level, with the codec's point set.
macro_rules! at_each_level {
    ($geometry:expr, ($points:ident, $simd:ident) => $body:expr) => {
        for level in levels() {
            with_points!($geometry, $points => fearless_simd::dispatch!(level, $simd => $body));
        }
    };
}

/// The same, if the point set has a SIMD form for one value.
macro_rules! for_singles {
    ($geometry:expr, ($points:ident, $simd:ident) => $body:expr) => {
        for level in levels() {
            match &$geometry.points {
                Points::Rotation($points) => fearless_simd::dispatch!(level, $simd => $body),
                Points::SmallestThree($points) => fearless_simd::dispatch!(level, $simd => $body),
                _ => {}
            }
        }
    };
}

/// Checks a batch function on all the inputs that have a result, and on short runs of any. It
/// returns how many results it stored, which must be `promised` if all have one.
fn check_batches<T: Copy, U: Copy + Default, K: PartialEq + core::fmt::Debug>(
    cases: &[(T, Option<K>)],
    key: fn(U) -> K,
    promised: &dyn Fn(usize) -> usize,
    batch: &dyn Fn(&[T], &mut [U]) -> usize,
) {
    let all: Vec<_> = cases.iter().collect();
    let valid: Vec<_> = cases.iter().filter(|case| case.1.is_some()).collect();
    let short = valid.chunks(19).take(2).chain(all.chunks(9).take(40));
    for run in [&valid[..], &[]].into_iter().chain(short) {
        let inputs: Vec<T> = run.iter().map(|case| case.0).collect();
        let mut outputs = vec![U::default(); run.len()];
        let done = batch(&inputs, &mut outputs);
        assert!(done == promised(run.len()) || run.iter().any(|case| case.1.is_none()));
        for (case, output) in run.iter().zip(outputs).take(done) {
            assert_eq!(Some(key(output)), case.1);
        }
    }
}

fn whole_groups(served: bool) -> impl Fn(usize) -> usize {
    move |len| if served { len / 8 * 8 } else { 0 }
}

fn check_encoding(geometry: &Geometry, values: &[[f32; 4]]) {
    let codes: Vec<_> = values.iter().map(|v| geometry.quantize(v.map(f64::from)).ok()).collect();
    let index = |codes: &Option<_>| codes.map(|codes| geometry.index(codes));
    let cases: Vec<_> = values.iter().copied().zip(codes.iter().map(index)).collect();
    let check = |one: &dyn Fn(&[f32; 4]) -> _| {
        for ((value, index), codes) in cases.iter().zip(&codes) {
            assert_eq!(one(value), (*codes, *index), "{value:?} in {geometry:?}");
        }
    };
    check(&|v| (geometry.codes_of(v), geometry.index_of(v)));
    check_batches(&cases, identity, &identity, &|v, out| {
        usize::from(geometry.indices_of(v, out)) * v.len()
    });
    // A point set knows nothing of `strict`.
    if !geometry.strict {
        for_singles!(geometry, (points, simd) => {
            check(&|v| (Singles::codes_of(points, simd, v), Singles::index_of(points, simd, v)));
        });
        at_each_level!(geometry, (points, simd) => {
            let promised = whole_groups(points.encodes_groups());
            check_batches(&cases, identity, &promised, &|v, out| encode_with(simd, points, v, out));
        });
    }
}

fn check_decoding(geometry: &Geometry, indices: &[u64]) {
    let bits = |value: [f32; 4]| value.map(f32::to_bits);
    let codes: Vec<_> = indices.iter().map(|&index| geometry.codes_at(index)).collect();
    for (&index, codes) in indices.iter().zip(&codes) {
        assert!(codes.is_none_or(|c| geometry.contains(c) && geometry.index(c) == index));
    }
    let value = |codes: &Option<_>| codes.map(|c| bits(geometry.dequantize(c).map(|x| x as f32)));
    let cases: Vec<_> = indices.iter().copied().zip(codes.iter().map(value)).collect();
    let check = |of: &dyn Fn(&[i64; 4]) -> _, at: &dyn Fn(u64) -> Option<_>| {
        for (&(index, value), codes) in cases.iter().zip(&codes) {
            let results = [codes.as_ref().map(of).map(bits), at(index).map(bits)];
            assert_eq!(results, [value; 2], "{index} in {geometry:?}");
        }
    };
    check(&|codes| geometry.value_of(codes), &|index| geometry.value_at(index));
    check_batches(&cases, bits, &identity, &|i, out| {
        usize::from(geometry.values_at(i, out)) * i.len()
    });
    for_singles!(geometry, (points, simd) => {
        check(&|c| Singles::value_of(points, simd, c), &|i| Singles::value_at(points, simd, i));
    });
    at_each_level!(geometry, (points, simd) => {
        let promised = whole_groups(points.decodes_groups());
        check_batches(&cases, bits, &promised, &|i, out| decode_with(simd, points, i, out));
    });
}

fn every_codec() -> impl Iterator<Item = Geometry> {
    use GeometryKind::{AxisAngle, Bcc, Fcc, Hex};
    let others =
        [AxisAngle, Hex, Fcc, Bcc].into_iter().flat_map(|kind| every_width(kind).step_by(10));
    UNIT_KINDS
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
    for geometry in UNIT_KINDS.into_iter().flat_map(every_width).filter(|codec| codec.bits() <= 12)
    {
        let indices: Vec<_> = (0..(1 << geometry.bits()) + 8).collect();
        check_decoding(&geometry, &indices);
        let values: Vec<_> = indices.iter().filter_map(|&index| geometry.value_at(index)).collect();
        check_encoding(&geometry, &values);
    }
}

#[test]
fn ordinary_rotations_stay_in_lanes() {
    fn doubtful<S: Simd>(points: &impl Groups, simd: S, values: &[[f32; 4]]) -> u32 {
        let each = |groups| encode_chunk(simd, points, groups, &mut [[0; 8]; 8]).count_ones();
        values.as_chunks().0.chunks(8).map(each).sum()
    }
    let rng = &mut Rng::with_seed(3);
    for geometry in UNIT_KINDS.map(|kind| geometry(kind, 32).unwrap()) {
        let random: [_; 400] = core::array::from_fn(|_| [(); 4].map(|()| rng.f32() - 0.5));
        let yaws = random.map(|[_, y, _, w]| [0.0, y, -0.0, w]);
        let snapped = random.map(|value| geometry.value_of(&geometry.codes_of(&value).unwrap()));
        for values in [random, yaws, snapped, [[0.0, 0.0, 1.0, 0.0]; 400]] {
            at_each_level!(geometry, (points, simd) => {
                assert!(doubtful(points, simd, &values) < 20);
            });
        }
    }
}
