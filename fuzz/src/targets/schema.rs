//! A `TypeSchema` and its walker. The input is a schema, a message and a delta.

use fastrand::Rng;
use pack_core::dynamic::Walker;
use pack_core::{BitReader, BitWriter, TypeSchema, encode, encode_delta};

use crate::laws::{LIMITS, Subject, accepted};
use crate::parts::{join, split};
use crate::samples::{many, near};
use crate::types::{Entity, Order, Part, Particle, Tree};

pub const MAX_HEAP: u64 = 32 << 20;
const CHECKSUM_BYTES: usize = 8;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(count: usize) -> Vec<Vec<u8>> {
        let (random, schema) = (&mut Rng::with_seed(2), unsealed::<T>());
        let seed = |base: &T| {
            let delta = encode_delta(base, &near(base, random)).unwrap();
            join(0, &[&schema, &encode(base).unwrap(), &delta])
        };
        many(count).iter().map(seed).collect()
    }
    [of::<Entity>(30), of::<Part>(60), of::<Tree>(10), of::<Vec<(Order, Particle)>>(10)].concat()
}

/// A `.schema` file without its checksum.
pub(super) fn unsealed<T: Subject>() -> Vec<u8> {
    let bytes = TypeSchema::of::<T>().to_bytes();
    bytes[..bytes.len() - CHECKSUM_BYTES].into()
}

pub(super) fn loaded(unsealed: &[u8]) -> Option<TypeSchema> {
    let hash = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let checksum = unsealed.iter().fold(0xcbf2_9ce4_8422_2325, hash).to_le_bytes();
    accepted(TypeSchema::from_bytes(&[unsealed, &checksum].concat()))
}

pub fn check(input: &[u8]) {
    let [schema, message, delta] = split(input).1.several();
    let Some(schema) = loaded(schema) else { return };
    assert_eq!(TypeSchema::from_bytes(&schema.to_bytes()).unwrap(), schema);
    assert!(schema.to_json().is_ascii());
    assert!(!schema.to_string().contains(|c: char| c.is_control() && c != '\n'));

    let walker = Walker::with_limits(&schema, LIMITS);
    let Some(base) = accepted(written(|out| walker.decode(message, out))) else { return };
    assert_eq!(walker.encode(&mut BitReader::new(&base)).unwrap(), base);
    let applied = written(|out| walker.decode_delta(&mut BitReader::new(&base), delta, out));
    let Some(value) = accepted(applied) else { return };

    // The walker's own delta leads to the same value, but for the place of keys that it inserts.
    let walker = Walker::new(&schema);
    let delta =
        walker.encode_delta(&mut BitReader::new(&base), &mut BitReader::new(&value)).unwrap();
    let again =
        written(|out| walker.decode_delta(&mut BitReader::new(&base), &delta, out)).unwrap();
    let ones = |bytes: &[u8]| bytes.iter().map(|byte| byte.count_ones()).sum::<u32>();
    assert_eq!((again.len(), ones(&again)), (value.len(), ones(&value)));
}

pub(super) fn written<E>(
    write: impl FnOnce(&mut BitWriter<'_>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut bytes = Vec::new();
    let mut out = BitWriter::growing(&mut bytes);
    write(&mut out)?;
    out.finish().unwrap();
    Ok(bytes)
}
