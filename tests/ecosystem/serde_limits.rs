//! `#[pack(serde)]` on hostile bytes.

use std::collections::{BTreeMap, HashMap};

use pack_core::{Cause, Limits, decode, decode_delta, encode, encode_delta};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::damage::survives;
use crate::serde_field::{Carrier, Shape, shapes};

const LIMIT: usize = 1 << 20;

/// Four kilobytes that take no input.
#[derive(Serialize, Deserialize, Default)]
struct Large {
    #[serde(skip)]
    _cache: [[u128; 16]; 16],
}

fn refusal<T: Serialize + DeserializeOwned>(payload: &[u8]) -> Cause {
    let (bytes, mut cause) = (encode(payload).unwrap(), None);
    let used = allocation_counter::measure(|| {
        let limits = Limits::new().max_allocation(LIMIT);
        cause = limits.decode::<Carrier<T>>(&bytes).err().map(|error| error.cause());
    });
    // A vector that grows holds its old buffer and its new one for a moment.
    assert!(used.bytes_max <= LIMIT as u64 * 3 / 2, "{} bytes were allocated", used.bytes_max);
    cause.expect("the payload was accepted")
}

fn claiming(len: u32, elements: &[u8]) -> Vec<u8> {
    [&postcard::to_allocvec(&len).unwrap(), elements].concat()
}

#[test]
fn elements_that_take_no_input_are_counted() {
    let endless = claiming(u32::MAX, &[]);
    assert_eq!(refusal::<Vec<()>>(&endless), Cause::AllocationLimit);
    assert_eq!(refusal::<Vec<Large>>(&endless), Cause::AllocationLimit);
    assert_eq!(refusal::<Vec<Box<Large>>>(&endless), Cause::AllocationLimit);
    assert_eq!(refusal::<BTreeMap<(), ()>>(&endless), Cause::AllocationLimit);
}

#[test]
fn small_input_for_large_elements_is_counted() {
    assert_eq!(refusal::<Vec<Option<Large>>>(&claiming(9000, &[0; 9000])), Cause::AllocationLimit);
    let boxes = claiming(9000, &[1; 9000]);
    assert_eq!(refusal::<Vec<Option<Box<Large>>>>(&boxes), Cause::AllocationLimit);
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let bytes = encode(&claiming(u32::MAX, &[])).unwrap();
    let used = allocation_counter::measure(|| {
        let error = decode::<Carrier<HashMap<u64, u64>>>(&bytes).unwrap_err();
        assert_eq!(error.cause(), Cause::Truncated);
    });
    assert!(used.bytes_max < 100, "{} bytes were allocated", used.bytes_max);
}

#[test]
fn all_fields_share_one_allocation_limit() {
    let fields = |count| encode(&vec![Carrier { foreign: vec![(); 400] }; count]).unwrap();
    let limits = Limits::new().max_allocation(1000);
    assert!(limits.decode::<Vec<Carrier<Vec<()>>>>(&fields(2)).is_ok());
    let error = limits.decode::<Vec<Carrier<Vec<()>>>>(&fields(3)).unwrap_err();
    assert_eq!(error.to_string(), "`[2].foreign`: decoding would exceed the allocation limit");
}

#[test]
fn every_kind_of_nesting_is_limited() {
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Options(Option<Box<Options>>);
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Lists(Vec<Lists>);
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Maps(BTreeMap<(), Maps>);

    let ones = [1; 100_000];
    assert_eq!(refusal::<Options>(&ones), Cause::TooDeep);
    assert_eq!(refusal::<Lists>(&ones), Cause::TooDeep);
    assert_eq!(refusal::<Maps>(&ones), Cause::TooDeep);
    assert_eq!(refusal::<Shape>(&ones), Cause::TooDeep);
}

#[test]
fn encoding_has_the_same_depth_limit() {
    let nested = |levels| Carrier {
        foreign: (1..levels).fold(Shape::Unit, |inner, _| Shape::Newtype(Box::new(inner))),
    };
    assert_eq!(decode(&encode(&nested(128)).unwrap()), Ok(nested(128)));
    assert_eq!(encode(&nested(129)).unwrap_err().cause(), Cause::TooDeep);
}

#[test]
fn damage_is_survived() {
    let (base, value) = (Carrier { foreign: Shape::Unit }, Carrier { foreign: shapes() });
    survives(&encode(&value).unwrap(), 8192, |bytes| decode::<Carrier<Shape>>(bytes).is_ok());
    let delta = encode_delta(&base, &value).unwrap();
    survives(&delta, 8192, |bytes| decode_delta(&base, bytes).is_ok());
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn large_levels_cannot_overflow_the_stack() {
    #[derive(Serialize, Deserialize)]
    struct Chunk {
        next: Option<Box<Chunk>>,
        tiles: [[u64; 32]; 32],
    }

    on_a_small_stack(|| {
        let decoded = |levels: usize| {
            let payload = [vec![1u8; levels - 1], vec![0; 1 + 1024 * levels]].concat();
            decode::<Box<Carrier<Box<Chunk>>>>(&encode(&payload).unwrap())
                .map(drop)
                .map_err(|error| error.cause())
        };
        assert_eq!((decoded(2), decoded(64)), (Ok(()), Err(Cause::TooDeep)));
        assert!((3..64).all(|levels| matches!(decoded(levels), Ok(()) | Err(Cause::TooDeep))));
    });
}

#[test]
fn a_deep_value_cannot_overflow_the_stack_as_it_is_encoded() {
    #[derive(Serialize, Deserialize, Default)]
    struct List(Option<Box<List>>);

    on_a_small_stack(|| {
        let list = (0..20_000).fold(List(None), |rest, _| List(Some(Box::new(rest))));
        let (mut deep, shallow) = (Carrier { foreign: list }, Carrier { foreign: List(None) });
        let errors = [encode(&deep), encode_delta(&shallow, &deep), encode_delta(&deep, &shallow)];
        assert_eq!(errors.map(|result| result.unwrap_err().cause()), [Cause::TooDeep; 3]);
        pack_core::snap(&mut deep);
        // Dropping it would recurse too.
        while let Some(rest) = deep.foreign.0.take() {
            deep.foreign = *rest;
        }
    });
}
