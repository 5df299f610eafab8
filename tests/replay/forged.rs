//! Malformed files whose checksums are right. The container is written here from its specification.

use std::io::Cursor;

use fastrand::Rng;
use pack_core::__private::entropy::{Probability, RangeEncoder};
use pack_core::{BitReader, Pack};
use pack_stream::{DynamicReplay, FileError};

use crate::kinds::{Unit, army};
use crate::scene::{open, record, solo};

const START: &[u8] = b"\x89PKR\x02";

/// `frames_before`, `frames`, `first_tick`, `span`, `body_len` and `padding`.
#[derive(Clone, Pack)]
struct Heading(#[pack(varint)] [u64; 6]);

/// The head, the chunks and the index.
#[derive(Clone)]
struct Records(Vec<(Heading, Vec<u8>)>);

impl Records {
    fn of(file: &[u8]) -> Self {
        let (mut rest, mut records) = (&file[START.len()..file.len() - 8], Vec::new());
        while !rest.is_empty() {
            let mut reader = BitReader::new(&rest[4..]);
            let heading: Heading = reader.read().unwrap();
            let len = (reader.bit_position() as usize + if heading.0[0] > 0 { 48 } else { 0 })
                .div_ceil(8);
            let (body, after) = rest[4 + len + 4..].split_at(heading.0[4] as usize);
            records.push((heading, body.to_vec()));
            rest = &after[4..];
        }
        Self(records)
    }

    fn set_body(&mut self, record: usize, body: Vec<u8>) {
        self.0[record].0.0[4..].copy_from_slice(&[body.len() as u64, 0]);
        self.0[record].1 = body;
    }

    fn file(&self) -> Vec<u8> {
        let (mut file, mut last_start) = (START.to_vec(), 0);
        let mut checksums = Vec::<u32>::new();
        for (i, (heading, body)) in self.0.iter().enumerate() {
            last_start = file.len() as u64;
            let mut sum = crc32fast::Hasher::new();
            sum.update(if i == 0 { START } else { &self.0[0].1 });
            file.extend(b"\xF7rec");
            let heading = match checksums.get(1).zip(checksums.last()).filter(|_| heading.0[0] > 0)
            {
                Some((first, &previous)) => pack_core::encode(&(heading, first, previous as u16)),
                None => pack_core::encode(heading),
            };
            for part in [&heading.unwrap(), body] {
                sum.update(part);
                file.extend(part);
                file.extend(sum.clone().finalize().to_le_bytes());
            }
            checksums.push(sum.finalize());
        }
        if self.0.len() > 2 {
            file.extend(last_start.to_le_bytes());
        }
        file
    }
}

/// Reads all that it can, with and without the type, within a bound on memory. Returns the errors.
fn errors<T: Pack>(file: &[u8]) -> Vec<FileError> {
    let mut errors = Vec::new();
    let usage = allocation_counter::measure(|| {
        if let Ok(mut replay) = DynamicReplay::open(Cursor::new(file)) {
            while !matches!(replay.next_frame(), Ok(None)) {}
        }
        match open::<T>(file) {
            Ok(mut replay) => {
                while let Some(result) = replay.next_frame().transpose() {
                    errors.extend(result.err());
                }
                errors.extend(replay.seek(9).err());
            }
            Err(error) => errors.push(error),
        }
    });
    assert!(usage.bytes_max < 200_000 + 16_384 * file.len() as u64, "{usage:?}");
    errors
}

fn mutate(random: &mut Rng, bytes: &mut [u8]) {
    for _ in 0..random.u8(1..4) {
        bytes[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
    }
}

#[test]
fn the_container_is_as_specified() {
    let file = record(&army(1, 20), 8);
    assert_eq!(Records::of(&file).0.len(), 5);
    assert_eq!(Records::of(&file).file(), file);
}

#[test]
fn a_malformed_chunk_is_reported() {
    let (sound, random) = (Records::of(&record(&army(2, 12), 512)), &mut Rng::with_seed(1));
    let is_noticed = |_: &u32| {
        let mut records = sound.clone();
        mutate(random, &mut records.0[1].1);
        // The index would disown the chunk before it was looked at.
        records.0.pop();
        !errors::<Unit>(&records.file()).is_empty()
    };
    // A flip among bits that are stored as they are can make another sound chunk.
    assert!((0..200).filter(is_noticed).count() > 100);
}

#[test]
fn a_malformed_schema_is_refused_or_read_within_bounds() {
    let (sound, random) = (Records::of(&record(&army(3, 4), 512)), &mut Rng::with_seed(2));
    let is_refused = |_: &u32| {
        let mut records = sound.clone();
        mutate(random, &mut records.0[0].1);
        matches!(errors::<Unit>(&records.file())[..], [FileError::InvalidSchema { .. }])
    };
    assert!((100..500).contains(&(0..600).filter(is_refused).count()));
}

#[test]
fn headings_and_the_index_may_claim_anything() {
    let (sound, random) = (Records::of(&record(&solo(0..12u8), 4)), &mut Rng::with_seed(3));
    let is_noticed = |_: &u32| {
        let mut records = sound.clone();
        for _ in 0..random.u8(1..4) {
            let number = [random.u64(..30), 1 << random.u8(..64), u64::MAX - random.u64(..9)];
            records.0[random.usize(1..5)].0.0[random.usize(..6)] = number[random.usize(..3)];
        }
        if random.bool() {
            mutate(random, &mut records.0[4].1);
        }
        !errors::<u8>(&records.file()).is_empty()
    };
    assert!((0..1500).filter(is_noticed).count() > 750);
}

/// The first use of a number's contexts, all at even odds.
fn encode_fresh_number(encoder: &mut RangeEncoder<Vec<u8>>, exponent: u32) {
    encoder.encode(Probability::EVEN, true);
    (0..6).rev().for_each(|bit| encoder.encode(Probability::EVEN, exponent >> bit & 1 == 1));
    encoder.encode_direct(0, exponent);
}

#[test]
fn a_few_bytes_cannot_claim_a_crowd() {
    for exponent in [12, 21, 32, 63] {
        let mut encoder = RangeEncoder::growing();
        // The roster changes, nobody leaves, and 2^exponent join.
        encoder.encode(Probability::EVEN, true);
        encoder.encode(Probability::EVEN, false);
        encode_fresh_number(&mut encoder, exponent);
        let mut records = Records::of(&record(&solo([()]), 512));
        records.set_body(1, encoder.into_bytes());
        assert!(matches!(errors::<()>(&records.file())[..], [FileError::DamagedChunk { .. }]));
    }
}

#[test]
fn a_chunk_without_its_padding_is_refused() {
    let frames = solo([vec![(); 200_000]]);
    let mut records = Records::of(&record(&frames, 512));
    let (Heading([.., len, padding]), body) = records.0[1].clone();
    assert!(len - padding < 20 && len > 3000);
    records.set_body(1, body[..(len - padding) as usize].to_vec());
    assert!(matches!(errors::<Vec<()>>(&records.file())[..], [FileError::DamagedChunk { .. }]));
}

#[test]
fn a_few_bytes_cannot_claim_endless_frames() {
    let mut records =
        Records::of(&record::<()>(&(0..500).map(|tick| (tick, vec![])).collect(), 512));
    records.0[1].0.0[1..4].copy_from_slice(&[u64::MAX, 0, u64::MAX]);
    records.0.pop();
    let errors = errors::<()>(&records.file());
    assert!(matches!(errors[0], FileError::DamagedChunk { .. }));
}
