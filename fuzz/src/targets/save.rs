//! Saves, read as their own type, as a later version of it, and with no type.
//!
//! The input is a body, the length that it expands to, and a schema. The target adds the rest.

use std::sync::LazyLock;

use pack_core::__private::bits::varint;
use pack_core::{BitReader, BitWriter};
use pack_stream::{SaveOptions, load_from_bytes};

use crate::laws::{MAX_ALLOCATION, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{join, number, split};
use crate::samples::many;
use crate::types::{Entity, NewUnit, OldUnit};

pub const MAX_HEAP: u64 = 16 << 20;

const START: &[u8] = b"\x89PKS\x01";
const OPTIONS: SaveOptions = SaveOptions::new().max_allocation(MAX_ALLOCATION).max_depth(32);
const UNITS: u8 = 1;
/// The body is a whole file, checksum and all.
const AS_IT_IS: u8 = 2;

/// An input with no schema gets its type's, so that all mutations go to the body.
static SCHEMAS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [files::<Entity>(0), files::<OldUnit>(0)].map(|[file, _]| take_apart(&file)[2].clone())
});

/// Plain and entropy-coded. The values repeat, so that coding pays.
fn files<T: Subject>(index: usize) -> [Vec<u8>; 2] {
    let values = &many::<T>(2 * index)[index.saturating_sub(1) * 2..];
    let repeated = [values; 4].concat();
    let plain = OPTIONS.entropy_coding(false).save_to_bytes(&values.to_vec());
    [plain, OPTIONS.save_to_bytes(&repeated)].map(Result::unwrap)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for index in 1..25 {
        for (kind, files) in [(0, files::<Entity>(index)), (UNITS, files::<OldUnit>(index))] {
            for file in files {
                let parts = take_apart(&file);
                assert_eq!(put_together(parts.each_ref().map(Vec::as_slice)), file);
                assert_eq!(parts[2], SCHEMAS[usize::from(kind)]);
                seeds.extend([join(kind, &parts), join(kind, &parts[..2])]);
                seeds.extend((index == 1).then(|| join(kind | AS_IT_IS, &[file])));
            }
        }
    }
    seeds.extend(runs(7u8));
    seeds.extend(runs(Some(String::from("run"))));
    seeds
}

/// A copy that fills an array, under its own schema and under that of a shorter array. A count is
/// range coded, so mutation hardly ever makes one too long, but an array's length is plain bits.
fn runs<T: Subject>(element: T) -> [Vec<u8>; 2] {
    let parts = |file: Result<Vec<u8>, _>| take_apart(&file.unwrap());
    let [body, expanded_len, own] =
        parts(OPTIONS.save_to_bytes(&[(); 90].map(|()| element.clone())));
    let [.., shorter] = parts(OPTIONS.save_to_bytes(&[(); 89].map(|()| element.clone())));
    assert!(!expanded_len.is_empty());
    [own, shorter].map(|schema| join(0, &[&body, &expanded_len, &schema]))
}

fn take_apart(file: &[u8]) -> [Vec<u8>; 3] {
    let mut reader = BitReader::new(&file[START.len()..]);
    let [schema_len, body_len] = [(); 2].map(|()| varint::read(&mut reader).unwrap() as usize);
    let expanded_len = match reader.read().unwrap() {
        true => varint::read(&mut reader).unwrap().to_le_bytes().to_vec(),
        false => Vec::new(),
    };
    let (schema, rest) = file[START.len() + reader.finish_prefix().unwrap()..].split_at(schema_len);
    [rest[..body_len].to_vec(), expanded_len, schema.to_vec()]
}

fn put_together([body, expanded_len, schema]: [&[u8]; 3]) -> Vec<u8> {
    let mut file = START.to_vec();
    let mut writer = BitWriter::growing(&mut file);
    varint::write(schema.len() as u64, &mut writer);
    varint::write(body.len() as u64, &mut writer);
    writer.write(&!expanded_len.is_empty()).unwrap();
    if !expanded_len.is_empty() {
        varint::write(number(expanded_len), &mut writer);
    }
    writer.finish().unwrap();
    file.extend([schema, body].concat());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

pub fn check(input: &[u8]) {
    let (selector, mut parts) = split(input);
    let [body, expanded_len, schema] = parts.several();
    let schema = if schema.is_empty() { &SCHEMAS[usize::from(selector & UNITS)] } else { schema };
    let file = match selector & AS_IT_IS {
        0 => put_together([body, expanded_len, schema]),
        _ => body.to_vec(),
    };
    let opens = inspect(&file);
    let loads = match selector & UNITS {
        0 => load::<Entity>(&file),
        _ => load::<OldUnit>(&file) | load::<NewUnit>(&file),
    };
    assert!(opens || !loads, "a type reads what its schema can't");
}

fn load<T: Subject>(file: &[u8]) -> bool {
    let Some(values) = accepted(OPTIONS.load_from_bytes::<Vec<T>>(file)) else { return false };
    let saved = pack_stream::save_to_bytes(&values).unwrap();
    assert_same(&load_from_bytes(&saved).unwrap(), &assert_round_trip(&values));
    true
}

/// Reads the file as a tool would. Returns whether it opens.
fn inspect(file: &[u8]) -> bool {
    let Some(save) = accepted(OPTIONS.open_from_bytes(file)) else { return false };
    assert_eq!(save.file_len(), file.len());
    let (value, costs) = (accepted(save.value()), accepted(save.field_costs()));
    if let (Some(_), Some(costs)) = (value, costs) {
        assert!(costs.iter().all(|cost| cost.bits >= 0.0));
        assert!(costs.iter().map(|cost| cost.bits).sum::<f64>() <= 8.0 * file.len() as f64);
        assert!(!save.schema().to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
    true
}
