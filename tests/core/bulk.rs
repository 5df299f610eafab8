//! The bulk format.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::{NonZeroI128, NonZeroU8, NonZeroU32, Wrapping};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use pack_core::bulk::{self, Buffer};
use pack_core::dynamic::Walker;
use pack_core::{BitWriter, Cause, Limits, Pack, TypeSchema, encode};

use crate::bulk_law::{check_bulk, check_tables};
use crate::damage::survives;
use crate::support::{arbitrary, one};
use crate::world::World;

fn worlds(count: usize) -> Vec<World> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| World::random(&mut rng)).collect()
}

fn numbers<T>(count: u32, mut number: impl FnMut(u32, &mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::with_seed(2);
    (0..count).map(|index| number(index, &mut rng)).collect()
}

#[test]
fn nested_values_arrive_as_their_messages_do() {
    for count in [0, 1, 9, 2047, 2048, 2049] {
        check_bulk(&worlds(count));
    }
}

#[test]
fn every_standard_type_has_its_columns() {
    fn check<T: Pack + Clone + std::fmt::Debug>() {
        check_tables(&numbers(50, |_, rng| arbitrary::<T>(rng)));
    }
    one! {
        #[pack(max_len = 5)] Lists((VecDeque<u8>, Vec<u8>, VecDeque<i8>, Box<[Wrapping<u8>]>));
        #[pack(max_len = 3)] Keyed((BTreeSet<u8>, HashSet<u16>, HashMap<u8, bool>));
        #[pack(max_len = 3)] Texts((String, Box<str>, Arc<str>, Vec<Vec<()>>));
        #[pack(bits = 3)] Narrow(([u8; 5], Vec<u8>));
    }
    check::<(Lists, Keyed, Texts, Narrow)>();
    check::<(u64, i64, u128, NonZeroI128, isize, f32, f64, char, Range<i16>, Duration)>();
    check::<([u8; 0], [u8; 9], [NonZeroU8; 5], [bool; 17], [Option<u8>; 2], Box<[u16; 20]>)>();
    check::<(Result<Option<()>, Arc<(u8, i8)>>, [[[bool; 5]; 4]; 4])>();
}

#[test]
fn records_of_whole_words_arrive_at_any_width_and_offset() {
    fn check<T: Pack + Clone + std::fmt::Debug>() {
        let values = numbers(300, |_, rng| arbitrary::<T>(rng));
        check_tables(&[5, 32, 77, 300].map(|len| values[..len].to_vec()));
    }
    check::<[f32; 3]>();
    check::<(i32, f32, u32, f32)>();
    check::<[(f32, [i32; 2]); 2]>();
    check::<(f64, [f32; 2], i64, [f64; 2])>();
    check::<([[f32; 4]; 7], [u32; 3])>();

    let bytes = bulk::encode(&numbers(100, |index, _| [7, index ^ 70, 7])).unwrap();
    let error = bulk::decode::<Vec<[NonZeroU32; 3]>>(&bytes).unwrap_err();
    assert!(error.to_string().starts_with("`[70]"), "{error}");
}

#[test]
fn any_mix_of_patterns_arrives_at_any_length() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let mut column = Vec::new();
        for _ in 0..rng.u8(1..4) {
            let (base, step) = (rng.u32(..), rng.u32(..) >> rng.u8(..32));
            let (noise, shift) = (u32::MAX.unbounded_shr(rng.u32(..40)), rng.u32(..40) % 32 / 4);
            let (period, rarity) = (1 + rng.u32(..300) * rng.u32(..2), 2 << rng.u8(..12));
            for index in 0..rng.u32(..3000) >> rng.u8(..4) {
                let usual = (index % period).pow(3).wrapping_add(step.wrapping_mul(index / period));
                let usual = base.wrapping_add(usual.wrapping_add(rng.u32(..=noise)) << shift);
                column.push(if rng.u32(..rarity) == 0 { rng.u32(..) } else { usual });
            }
        }
        check_bulk(&column);
    }
}

#[test]
fn each_form_takes_the_bits_that_its_data_needs() {
    #[track_caller]
    fn assert_bits<T: Pack + std::fmt::Debug>(most: f64, row: impl FnMut(u32, &mut Rng) -> T) {
        let bits = check_bulk(&numbers(4000, row)).len() as f64 * 8.0 / 4000.0;
        assert!(bits <= most, "{bits} bits a row");
    }
    assert_bits(0.2, |_, _| u64::MAX - 5);
    assert_bits(11.2, |_, rng| 1_000_000 + rng.u32(..2048));
    assert_bits(4.3, |_, rng| rng.i64(-8..8));
    assert_bits(3.3, |_, rng| rng.u32(..8) * 4096);
    assert_bits(2.5, |index, rng| 1_700_000_000_000 + u64::from(10 * index + rng.u32(..2)));
    assert_bits(4.0, |index, rng| if index % 100 == 7 { rng.u32(..) } else { rng.u32(..8) });
    assert_bits(2.4, |_, rng| [0.1f32, -7e9, 3.0, f32::NAN][rng.usize(..4)]);
    assert_bits(25.2, |_, rng| (1.0 + 3.0 * rng.f32()) * [1.0, -1.0][rng.usize(..2)]);
    assert_bits(2.0, |index, _| (index % 31).wrapping_mul(0x9e37_79b1) / 2 + index / 31);
    assert_bits(2.4, |_, rng| ["GET", "PUT", "", &"long".repeat(20)][rng.usize(..4)].to_string());
}

#[test]
fn strings_arrive_when_the_dictionary_fills_and_when_it_rests() {
    let repeating = (0..140_000).map(|index| (index / 2).to_string());
    let distinct = (0..5000).map(|index| format!("é{index}"));
    let alike = (0..40_000).map(|index| format!("{0}{1}{0}", "-".repeat(index % 290), index % 7));
    let strings: Vec<String> = repeating.chain(distinct).chain(alike).collect();
    assert!(bulk::decode::<Vec<String>>(&bulk::encode(&strings).unwrap()).unwrap() == strings);
}

#[test]
fn text_stays_byte_aligned() {
    let bytes = bulk::encode(&numbers(500, |index, _| (true, format!("<{index}>")))).unwrap();
    assert!(bytes.windows(10).any(|window| window == b"<250><251>"));
}

#[test]
fn a_small_value_costs_at_most_a_byte_more_than_its_message() {
    for world in worlds(100) {
        assert!(check_bulk(&world).len() <= encode(&world).unwrap().len() + 1);
    }
    assert_eq!(check_bulk(&()), [0]);
}

#[test]
fn what_cannot_be_encoded_gets_the_error_of_a_message() {
    #[derive(Pack, Clone, Default)]
    struct Row {
        #[pack(range = 0..=9)]
        digit: u8,
        #[quant(bits = 8, min = 0, max = 1)]
        level: Option<f32>,
        #[pack(max_len = 2)]
        name: String,
        #[pack(max_len = 1, bits = 2)]
        items: Vec<u8>,
        #[pack(max_len = 1)]
        stock: BTreeMap<u8, ()>,
        next: Option<Box<Row>>,
    }
    let chain = (0..200).fold(None, |next, _| Some(Box::new(Row { next, ..Row::default() })));
    let mut buffer = Buffer::new();
    for bad in [
        Row { digit: 10, ..Row::default() },
        Row { level: Some(f32::NAN), ..Row::default() },
        Row { name: "abc".into(), ..Row::default() },
        Row { items: vec![1, 1], ..Row::default() },
        Row { items: vec![4], ..Row::default() },
        Row { stock: [(1, ()), (2, ())].into(), ..Row::default() },
        Row { next: chain, ..Row::default() },
    ] {
        let mut rows = vec![Row::default(); 2500];
        let good = bulk::encode(&rows).unwrap();
        rows[2200] = bad;
        assert_eq!(buffer.encode(&rows).unwrap_err(), encode(&rows).unwrap_err());
        rows[2200] = Row::default();
        assert_eq!(buffer.encode(&rows).unwrap(), good);
    }
}

#[test]
fn an_error_names_its_field() {
    one! {
        Loose(u8);
        #[pack(range = 0..=9)] Tight(u8);
    }
    let bytes = bulk::encode(&numbers(2000, |index, _| Loose { v: (index / 150) as u8 })).unwrap();
    let error = bulk::decode::<Vec<Tight>>(&bytes).unwrap_err();
    assert_eq!(error.to_string(), "`[1500].v`: invalid code: it stands for no value in range");

    let sparse =
        numbers(2000, |index, _| (index % 7 == 0).then_some(Loose { v: (index / 150) as u8 }));
    let error = bulk::decode::<Vec<Option<Tight>>>(&bulk::encode(&sparse).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with("`[1505]"), "{error}");
}

#[test]
fn a_buffer_serves_any_types_in_turn_and_stops_allocating() {
    let (worlds, names) = (worlds(300), numbers(2100, |index, _| (index % 9).to_string()));
    let floats = numbers(3000, |_, rng| rng.f32());
    let expected = [bulk::encode(&worlds), bulk::encode(&names), bulk::encode(&floats)];
    let [a, b, c] = expected.map(Result::unwrap);
    let mut buffer = Buffer::new();
    let mut round = || {
        assert!(buffer.encode(&worlds).unwrap() == a && buffer.encode(&names).unwrap() == b);
        assert!(buffer.encode(&floats[..]).unwrap() == c);
        assert!(buffer.decode::<Vec<f32>>(&c).unwrap() == floats);
    };
    (0..3).for_each(|_| round());
    assert_eq!(allocation_counter::measure(round).count_total, 1);
    assert!(buffer.decode::<Vec<World>>(&a[..a.len() - 1]).is_err());
    assert_eq!(buffer.decode(&b), Ok(names));
    assert_eq!(encode(&buffer.decode::<Vec<World>>(&a).unwrap()), encode(&worlds));
}

#[test]
fn damage_is_survived() {
    let value = worlds(3).into_iter().cycle().take(24).collect::<Vec<_>>();
    let (bytes, schema) = (bulk::encode(&value).unwrap(), TypeSchema::of::<Vec<World>>());
    assert_eq!(bytes[0], 1);
    let limits = Limits::new().max_allocation(1 << 16);
    survives(&bytes, 2 << 20, |bytes| {
        let walker = Walker::with_limits(&schema, limits);
        let walked = walker.decode_bulk(bytes, &mut BitWriter::new(&mut []));
        let decoded = Buffer::with_limits(limits).decode::<Vec<World>>(bytes);
        assert_eq!(walked.is_ok(), decoded.is_ok(), "{bytes:?}");
        decoded.is_ok()
    });
}

#[test]
fn constant_columns_claim_no_more_than_their_blocks_and_the_limits_allow() {
    // A length of 2³² − 1, and one block of 2,048 equal words.
    let claim = [1, 14, 7, 1, 0, 0xff, 0xff, 0xff, 0xff, 0x0f, 5, 4, 0x80, 16, 0, 0];
    let heap = allocation_counter::measure(|| {
        assert_eq!(bulk::decode::<Vec<u32>>(&claim).unwrap_err().cause(), Cause::Truncated);
        assert_eq!(bulk::decode::<Vec<()>>(&claim).unwrap_err().cause(), Cause::Truncated);
    });
    assert!(heap.bytes_max < 1 << 15, "{heap:?}");

    let refusal = |bytes: &[u8]| {
        let mut buffer = Buffer::with_limits(Limits::new().max_allocation(1 << 20));
        let heap = allocation_counter::measure(|| {
            let error = buffer.decode::<Vec<(Vec<u32>, String)>>(bytes).unwrap_err();
            assert_eq!(error.cause(), Cause::AllocationLimit);
        });
        assert!(heap.bytes_max < 10 << 17, "{heap:?}");
    };
    refusal(&bulk::encode(&vec![(vec![7u32; 1000], ""); 300]).unwrap());
    refusal(&bulk::encode(&vec![(Vec::<u32>::new(), "x".repeat(1000)); 1100]).unwrap());
    refusal(&bulk::encode(&vec![(Vec::<u32>::new(), ""); 30_000]).unwrap());
}

#[test]
fn the_defaults_read_a_value_that_is_far_larger_than_its_bytes() {
    let pages = vec!["x".repeat(1 << 16); 600];
    let bytes = bulk::encode(&pages).unwrap();
    assert!(bytes.len() * 256 < 600 << 16);
    assert!(bulk::decode::<Vec<String>>(&bytes).unwrap() == pages);

    // As a message it would be shorter, and over the limits.
    #[derive(Pack, Clone)]
    struct Cached(#[pack(skip, default = [0; 4096])] [u8; 4096]);
    let bytes = bulk::encode(&vec![Cached([0; 4096]); 5000]).unwrap();
    assert_eq!(bulk::decode::<Vec<Cached>>(&bytes).unwrap()[4999].0, [0; 4096]);
}
