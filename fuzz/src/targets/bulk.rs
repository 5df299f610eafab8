//! The bulk format, by the derive and by the walker. The input is a value, and a schema for the walker.

use fastrand::Rng;
use pack_core::bulk::{self, Buffer};
use pack_core::dynamic::Walker;
use pack_core::{BitReader, Cause, TypeSchema, decode};

use super::plain::{assert_rows_agree, columns_of};
use super::schema::{loaded, unsealed, written};
use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{join, split};
use crate::samples::many;
use crate::types::{Order, Part, Particle, RowColumns};

/// The walker may open 32,768 columns of a hostile schema.
pub const MAX_HEAP: u64 = 320 << 20;

type Lines = Vec<(String, Vec<u8>, Option<Order>)>;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, values: &[T]) -> Vec<Vec<u8>> {
        let encoded: Vec<_> = values.iter().map(|value| bulk::encode(value).unwrap()).collect();
        let typed = encoded.iter().map(|bytes| join(selector, &[bytes]));
        typed.chain([join(5, &[&encoded[0], &unsealed::<T>()])]).collect()
    }
    let random = &mut Rng::with_seed(3);
    let numbers: [fn(u32, &mut Rng) -> u32; 5] = [
        |_, random| random.u32(..600),
        |_, random| if random.u8(..20) == 0 { random.u32(..) } else { 3 },
        |index, random| 1000 * index + random.u32(..2),
        |index, _| [90_000, 3, 700][index as usize % 3] + index / 3,
        |_, random| [1 << 30, 3, 700][random.usize(..3)],
    ];
    let numbers = numbers.map(|number| Vec::from_iter((0..2100).map(|i| number(i, random))));
    let line =
        |i: u8| (["a", "é", "seventeen letters"][i as usize % 3].into(), vec![i % 4; 3], None);
    let parts: Vec<Vec<Part>> = many(60).into_iter().map(|part| vec![part; 30]).collect();
    let particles: Vec<Vec<Particle>> = vec![many(3).into_iter().cycle().take(90).collect()];
    let rows = Vec::from_iter(many(3).into_iter().cycle().take(90));
    [
        of(0, &parts),
        of(1, &numbers),
        of::<Lines>(2, &[(0..50).map(line).collect()]),
        of(3, &particles),
        of(4, &[columns_of(&rows)]),
    ]
    .concat()
}

pub fn check(input: &[u8]) {
    let (selector, mut parts) = split(input);
    let [bytes, schema] = parts.several();
    match selector % 6 {
        0 => drop(decode_both_ways::<Vec<Part>>(bytes)),
        1 => drop(decode_both_ways::<Vec<u32>>(bytes)),
        2 => drop(decode_both_ways::<Lines>(bytes)),
        3 => drop(decode_both_ways::<Vec<Particle>>(bytes)),
        4 => decode_both_ways::<RowColumns>(bytes).iter().for_each(assert_rows_agree),
        _ => loaded(schema).iter().for_each(|schema| walk(schema, bytes)),
    }
}

fn decode_both_ways<T: Subject>(bytes: &[u8]) -> Option<T> {
    let (schema, mut buffer) = (TypeSchema::of::<T>(), Buffer::with_limits(LIMITS));
    let walked = written(|out| Walker::with_limits(&schema, LIMITS).decode_bulk(bytes, out));
    let decoded = buffer.decode::<T>(bytes);

    // The two count memory and depth in their own ways.
    let causes =
        [decoded.as_ref().err().map(|e| e.cause()), walked.as_ref().err().map(|e| e.cause())];
    let is_limited =
        causes.iter().any(|cause| matches!(cause, Some(Cause::AllocationLimit | Cause::TooDeep)));
    let (value, walked) = (accepted(decoded), accepted(walked));
    if !is_limited {
        assert_same(&walked.and_then(|message| decode(&message).ok()), &value);
    }

    let value = value?;
    let again = buffer.encode(&value).unwrap().to_vec();
    assert_eq!(again, bulk::encode(&value).unwrap());
    assert_same(&bulk::decode(&again).unwrap(), &assert_round_trip(&value));
    Some(value)
}

fn walk(schema: &TypeSchema, bytes: &[u8]) {
    let walker = Walker::with_limits(schema, LIMITS);
    if let Some(message) = accepted(written(|out| walker.decode_bulk(bytes, out))) {
        assert_eq!(Walker::new(schema).encode(&mut BitReader::new(&message)).unwrap(), message);
    }
}
