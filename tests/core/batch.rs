//! A run of records takes the SIMD path. It must equal the same records coded one by one.

use std::fmt::Debug;
use std::num::NonZero;

use fastrand::Rng;
use pack_core::{BitReader, BitWriter, Cause, Pack, decode_into, encode, encode_into};

use crate::support::{arbitrary, assert_identical, check_whole, one};

/// A `Vec`'s bytes after `offset` one bits, written with no run in sight.
fn one_by_one<T: Pack>(values: &[T], offset: u32) -> Result<Vec<u8>, (usize, Cause)> {
    one!(#[pack(varint)] Length(usize););
    let mut bytes = vec![];
    let mut writer = BitWriter::growing(&mut bytes);
    writer.write_bits(u64::MAX, offset);
    writer.write(&Length { v: values.len() }).unwrap();
    for (i, value) in values.iter().enumerate() {
        writer.write(value).map_err(|error| (i, error.cause()))?;
    }
    writer.finish().unwrap();
    Ok(bytes)
}

fn read_one_by_one<T: Pack>(bytes: &[u8], offset: u32) -> Result<Vec<T>, (usize, Cause)> {
    one!(#[pack(varint)] Length(usize););
    let mut reader = BitReader::new(bytes);
    reader.read_bits(offset).unwrap();
    let len = reader.read::<Length>().unwrap().v;
    (0..len).map(|i| reader.read().map_err(|error| (i, error.cause()))).collect()
}

fn index_and_cause(error: pack_core::Error) -> (usize, Cause) {
    let path = error.path().to_string();
    (path[1..path.find(']').unwrap()].parse().unwrap(), error.cause())
}

fn together<T: Pack>(values: &[T], offset: u32) -> Result<Vec<u8>, (usize, Cause)> {
    let mut bytes = vec![];
    let mut writer = BitWriter::growing(&mut bytes);
    writer.write_bits(u64::MAX, offset);
    writer.write(values).map_err(index_and_cause)?;
    writer.finish().unwrap();
    Ok(bytes)
}

fn read_together<T: Pack>(bytes: &[u8], offset: u32) -> Result<Vec<T>, (usize, Cause)> {
    let mut reader = BitReader::new(bytes);
    reader.read_bits(offset).unwrap();
    reader.read().map_err(index_and_cause)
}

/// Every length around the first group boundaries, at every bit offset, whole and damaged.
fn compare<T: Pack + Clone + Debug>(mut make: impl FnMut(&mut Rng) -> T) {
    let mut rng = Rng::with_seed(12);
    // The last 20 bytes of a run are always left to the scalar code.
    let first_group = 160usize.div_ceil(T::MIN_BITS as usize) + 8;
    for len in first_group - 2..first_group + 18 {
        let values: Vec<T> = (0..len).map(|_| make(&mut rng)).collect();
        let offset = len as u32 % 8 + 8 * rng.u32(..8);
        let expected = one_by_one(&values, offset);
        assert_identical(&together(&values, offset), &expected);
        let Ok(mut bytes) = expected else { continue };
        for _ in 0..3 {
            assert_identical(&read_together::<T>(&bytes, offset), &read_one_by_one(&bytes, offset));
            let at = rng.usize(bytes.len() / 2..bytes.len());
            bytes[at - 1..=at].fill([0, 0xff, 0x80][rng.usize(..3)]);
        }
        check_whole(&values);
        let mut target: Vec<T> = (0..rng.usize(..2 * len)).map(|_| arbitrary(&mut rng)).collect();
        let bytes = encode(&values).unwrap();
        decode_into(&mut target, &bytes).unwrap();
        assert_identical(&Ok(target), &read_one_by_one(&bytes, 0));
    }
}

/// Mostly ordinary values of any size, with half steps, and now and then one that has no code.
fn float(rng: &mut Rng) -> f64 {
    match rng.u32(..400) {
        0 => f64::NAN,
        1 => f64::INFINITY,
        2..10 => [0.0, -0.0, 1e30, -1e30, 500.0, -500.0, 720.0, 1e-42][rng.usize(..8)],
        10..100 => f64::from(rng.i32(-80..80)) / 8.0,
        _ => (rng.f64() - 0.5) * [2.1, 30.0, 1100.0, 3000.0][rng.usize(..4)],
    }
}

macro_rules! quantizers {
    ($($name:ident: $($keys:tt),*;)*) => {$(
        #[test]
        fn $name() {$({
            one! {
                #[quant $keys] Single(f32);
                #[quant $keys] Double(f64);
            }
            compare(|rng| Single { v: float(rng) as f32 });
            compare(|rng| Double { v: float(rng) });
        })*}
    )*};
}

quantizers! {
    uniform: (bits = 12, min = -500, max = 500), (bits = 23, min = -0.3, max = 700);
    strict: (bits = 9, min = -1499, max = 1499, strict), (axis, strict);
    centred: (bits = 5, min = -7, max = 7, exact_zero), (step = 0.25, min = -3, max = 1000);
    fine_step: (step = 0.0001, min = -500, max = 300);
    wrap: (bits = 8, min = 0, max = 360, wrap), (bits = 21, min = -3.2, max = 3.2, wrap);
    axis_and_half: (axis), (half);
}

#[test]
fn every_way_to_lay_out_words() {
    #[derive(Pack, Clone, Debug)]
    struct Bits<const BITS: u32, const N: usize>(#[pack(bits = BITS)] [u32; N]);
    macro_rules! widths {
        ($($bits:literal x $count:literal),*) => {$(compare(arbitrary::<Bits<$bits, $count>>);)*};
    }
    widths!(1 x 1, 7 x 1, 8 x 1, 15 x 1, 16 x 1, 25 x 1, 26 x 1, 31 x 1, 32 x 1);
    widths!(11 x 3, 32 x 2, 25 x 5, 32 x 4, 13 x 10, 29 x 9, 16 x 64, 2 x 65);
}

#[test]
fn integers_in_and_out_of_range() {
    #[derive(Pack, Clone, Debug)]
    struct Integers {
        #[pack(bits = 5)]
        signed: i8,
        #[pack(range = -1000..=70_000)]
        ranged: i32,
        #[pack(range = 3..=250)]
        byte: u8,
        whole: (i16, u32, i32, bool, f32),
    }
    compare(|rng| {
        let value: Integers = arbitrary(rng);
        match rng.u8(..120) {
            0 => Integers { signed: [16, -17][rng.usize(..2)], ..value },
            1 => Integers { ranged: [-1001, 70_001, i32::MIN][rng.usize(..3)], ..value },
            2 => Integers { byte: [2, 251][rng.usize(..2)], ..value },
            _ => value,
        }
    });
}

#[test]
fn fields_with_no_lane_form_lie_between_those_with_one() {
    #[derive(Pack, Clone, Debug)]
    enum Team {
        Red,
        Green,
        Blue,
    }
    #[derive(Pack, Clone, Debug)]
    struct Inner(
        #[quant(axis)] [f32; 2],
        Team,
        #[pack(skip)]
        #[allow(dead_code)]
        u8,
    );
    #[derive(Pack, Clone, Debug)]
    struct Mixed {
        alive: bool,
        guid: u64,
        inner: [Inner; 2],
        #[quant(rotation, bits = 29)]
        rotation: [f32; 4],
        boxed: Box<u8>,
        #[pack(bits = 70)]
        wide: i128,
        count: NonZero<u8>,
        #[quant(bits = 32, min = -1, max = 1)]
        fine: f64,
        either: Result<u64, f64>,
    }
    compare(arbitrary::<Mixed>);
    compare(arbitrary::<(u8, Result<u8, i8>)>);
}

#[test]
fn records_of_varying_size() {
    #[derive(Pack, Clone, Debug)]
    enum Stance {
        Idle,
        Aiming(#[quant(direction, bits = 16)] [f32; 3]),
        Moving(#[quant(axis)] f32, #[pack(varint)] i64),
    }
    #[derive(Pack, Clone, Debug)]
    struct Unit {
        #[delta(scale = 0.01)]
        position: [f32; 3],
        #[pack(varint)]
        score: u64,
        #[pack(range = 1..=600)]
        target: Option<u16>,
        #[quant(rotation, bits = 32)]
        rotation: Option<[f32; 4]>,
        stance: Stance,
    }
    compare(arbitrary::<Unit>);
    compare(|rng| Unit {
        position: [0.5, float(rng) as f32, -3.25],
        target: rng.bool().then(|| rng.u16(..603)),
        ..arbitrary(rng)
    });
}

#[test]
fn strings_and_lists_of_any_length_lie_among_short_ones() {
    #[derive(Pack, Clone, Debug)]
    struct Profile {
        online: bool,
        #[pack(max_len = 3000)]
        name: String,
        #[pack(bits = 11)]
        scores: Vec<u16>,
        avatar: Option<Vec<u8>>,
    }
    let len = |rng: &mut Rng| match rng.u8(..30) {
        0 => rng.usize(60..70),
        1 => rng.usize(900..1500),
        _ => rng.usize(..20),
    };
    compare(|rng| Profile {
        online: rng.bool(),
        name: (0..len(rng)).map(|_| ['a', 'é', 'z'][rng.usize(..3)]).collect(),
        scores: (0..len(rng)).map(|_| rng.u16(..2048)).collect(),
        avatar: rng.bool().then(|| (0..len(rng)).map(|_| rng.u8(..)).collect()),
    });
}

#[test]
fn a_long_run_crosses_chunks_and_finds_a_late_error() {
    one!(#[quant(bits = 13, min = 0, max = 1)] Level(f32););
    let mut rng = Rng::with_seed(13);
    let mut values: Vec<_> = (0..25_000).map(|_| Level { v: rng.f32() }).collect();
    let expected = one_by_one(&values, 0).unwrap();
    assert_eq!(encode(&values).unwrap(), expected);
    let error = encode_into(&values, &mut vec![0; 30_000]).unwrap_err();
    assert_eq!(error.cause(), Cause::BufferTooSmall { needed: expected.len() });
    values[21_003].v = f32::NAN;
    assert_eq!(together(&values, 3), Err((21_003, Cause::NotANumber)));
}

#[test]
fn arrays_are_runs_too() {
    one!(#[quant(bits = 11, min = 0, max = 1)] Heights([f32; 100]););
    let mut rng = Rng::with_seed(14);
    check_whole(&(true, Heights { v: [(); 100].map(|()| rng.f32()) }));
    check_whole(&arbitrary::<[(u8, bool); 50]>(&mut rng));
}

#[test]
fn skipped_fields_are_kept() {
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Sprite(u16, #[pack(skip)] usize);
    let mut sprites: Vec<_> = (0..100).map(|i| Sprite(0, i)).collect();
    decode_into(&mut sprites, &encode(&vec![7u16; 100]).unwrap()).unwrap();
    assert!(sprites.into_iter().eq((0..100).map(|i| Sprite(7, i))));
}
