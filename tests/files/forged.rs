//! Files with a right checksum round a wrong schema or body, built as `docs/formats/save.md` says.

use fastrand::Rng;
use pack_core::__private::bits::varint;
use pack_core::{BitWriter, Pack};
use pack_stream::{DynamicSave, FileError, SaveOptions, load_from_bytes};

use crate::game::{Game, Quest, Unit, game};

const LIMIT: usize = 1 << 16;
const TIGHT: SaveOptions = SaveOptions::new().max_allocation(LIMIT);

/// A field of so many bits, or a varint.
#[derive(Clone, Copy)]
enum Part {
    Bits(u64, u32),
    Number(u64),
}
use Part::{Bits, Number};

const NEXT_NODE: Part = Number(0);
const SAME_NODE: Part = Number(1);
const BOOL: &[Part] = &[Bits(0, 4), Bits(0, 5), Bits(0, 3), Bits(0, 4), Bits(0, 1)];
const UNIT: &[Part] = &[Bits(1, 4), Number(0)];
const LIST: &[Part] = &[Bits(5, 4), Bits(0, 1), NEXT_NODE];
const NEWTYPE: &[Part] = &[Bits(1, 4), Number(1), Number(0), NEXT_NODE];
const TWICE: &[Part] = &[Bits(1, 4), Number(2), Number(0), Number(0), NEXT_NODE, SAME_NODE];

fn bytes(parts: &[Part]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut out = BitWriter::growing(&mut bytes);
    for part in parts {
        match *part {
            Bits(value, count) => out.write_bits(value, count),
            Number(number) => varint::write(number, &mut out),
        }
    }
    out.finish().unwrap();
    bytes
}

fn sealed(content: &[u8]) -> Vec<u8> {
    [content, &crc32fast::hash(content).to_le_bytes()].concat()
}

fn file(nodes: &[&[Part]], body: &[u8], expanded_len: Option<u64>) -> Vec<u8> {
    let schema = bytes(&[vec![Number(nodes.len() as u64)], nodes.concat()].concat());
    let mut lengths = vec![Number(schema.len() as u64), Number(body.len() as u64)];
    lengths.push(Bits(expanded_len.is_some().into(), 1));
    lengths.extend(expanded_len.map(Number));
    sealed(&[b"\x89PKS\x01", &*bytes(&lengths), &schema, body].concat())
}

/// Reads a file in every way, and returns the outcome of reading its dynamic value.
fn read(file: &[u8], max_bytes: u64) -> Result<(), FileError> {
    #[derive(Pack)]
    struct Later {
        quest: Quest,
        units: Vec<Option<Unit>>,
        tiles: Vec<f32>,
    }

    let mut outcome = Ok(());
    let used = allocation_counter::measure(|| {
        _ = TIGHT.load_from_bytes::<Game>(file);
        _ = TIGHT.load_from_bytes::<Later>(file);
        _ = TIGHT.load_from_bytes::<Vec<()>>(file);
        _ = TIGHT.load_from_bytes::<()>(file);
        outcome = TIGHT.open_from_bytes(file).and_then(|save| {
            _ = (save.schema().to_string(), save.field_costs());
            save.value().map(drop)
        });
    });
    assert!(used.bytes_max < max_bytes, "{} bytes", used.bytes_max);
    outcome
}

#[track_caller]
fn assert_refused(nodes: &[&[Part]], body: &[Part], reason: &str) {
    let message = read(&file(nodes, &bytes(body), None), 8 << 20).unwrap_err().to_string();
    assert!(message.contains(reason), "{message}");
}

#[test]
fn a_file_built_from_the_specification_is_the_one_that_save_writes() {
    let forged = file(&[LIST, BOOL], &bytes(&[Number(2), Bits(0b01, 2)]), None);
    assert_eq!(forged, pack_stream::save_to_bytes(&vec![true, false]).unwrap());
}

#[test]
fn malformed_schemas_are_refused() {
    let name = [Number(3), Bits(b'a'.into(), 8)];
    let twins = [&[Bits(1, 4), Number(2)], &name[..], &name, &[NEXT_NODE, SAME_NODE]].concat();
    let zero_bit_tags =
        [Bits(2, 4), Number(2), Number(0), Number(0), Bits(0, 13), NEXT_NODE, SAME_NODE];
    let wide_byte = [Bits(0, 4), Bits(4, 5), Bits(0, 3), Bits(1, 4), Number(9), Bits(0, 1)];
    assert_refused(&[], &[], "a type that it lacks");
    assert_refused(&[LIST], &[], "a type that it lacks");
    assert_refused(&[&[Bits(15, 4)]], &[], "unknown kind");
    assert_refused(&[&twins, UNIT], &[], "the same name");
    assert_refused(&[&zero_bit_tags, UNIT], &[], "can't be told apart");
    assert_refused(&[&[Bits(3, 4), NEXT_NODE, SAME_NODE], BOOL], &[], "wrong kind of fields");
    assert_refused(&[&wide_byte], &[], "bits = 9, but u8 holds 8 bits");
}

#[test]
fn a_schemas_size_and_depth_are_bounded() {
    assert_refused(&[&[Bits(1, 4), Number(1 << 40)]], &[], "over 65536 fields");
    assert_refused(&[&[Bits(1, 4), Number(1), Number(1 << 40 | 1)]], &[], "over 255 bytes");
    assert_refused(&vec![UNIT; 65_537], &[], "over 65536 nodes");
    assert_refused(&[vec![NEWTYPE; 5000], vec![BOOL]].concat(), &[], "nested too deeply");
    assert_refused(&[&[Bits(1, 4), Number(1), Number(0), SAME_NODE]], &[], "nested too deeply");
}

#[test]
fn values_of_no_bits_cannot_make_a_reader_loop() {
    let huge_array: &[Part] = &[Bits(4, 4), Number(u64::MAX), NEXT_NODE];
    assert_refused(&[LIST, UNIT], &[Number(u64::MAX)], "allocation limit");
    assert_refused(&[huge_array, huge_array, UNIT], &[], "allocation limit");
    assert_refused(&[vec![TWICE; 100], vec![UNIT]].concat(), &[], "allocation limit");
    assert_refused(&[&[Bits(9, 4), SAME_NODE]], &[], "depth limit");
    assert_refused(&[TWICE, &[Bits(9, 4), Number(3)]], &[], "depth limit");
}

#[test]
fn a_long_chain_between_recursive_fields_cannot_overflow_the_stack() {
    let back_to_root = [Bits(9, 4), Number(varint::zigzag(-121))];
    let nodes = [vec![NEWTYPE; 120], vec![&back_to_root]].concat();
    for expanded_len in [None, Some(9)] {
        let file = file(&nodes, &[0x55; 9], expanded_len);
        let errors = [
            DynamicSave::open_from_bytes(&file).unwrap().value().unwrap_err(),
            load_from_bytes::<()>(&file).unwrap_err(),
            load_from_bytes::<u8>(&file).unwrap_err(),
        ];
        for message in errors.map(|error| error.to_string()) {
            assert!(message.ends_with("depth limit") && message.len() < 400, "{message}");
        }
    }
}

#[test]
fn a_claimed_length_allocates_nothing() {
    assert_refused(&[LIST, BOOL], &[Number(u32::MAX.into())], "allocation limit");
    let bomb = file(&[LIST, BOOL], &[0x55; 9], Some(1 << 40));
    assert!(read(&bomb, 1 << 17).unwrap_err().to_string().contains("allocation limit"));
}

#[test]
fn claims_past_the_default_limits_are_refused_before_the_work() {
    let huge_array: &[Part] = &[Bits(4, 4), Number(1 << 20), NEXT_NODE];
    let files = [
        file(&[LIST, UNIT], &bytes(&[Number(3 << 30)]), None),
        file(&[huge_array, huge_array, UNIT], &[], None),
        file(&[LIST, BOOL], &[0x55; 9], Some(3 << 30)),
    ];
    for file in files {
        let used = allocation_counter::measure(|| {
            assert!(load_from_bytes::<Vec<()>>(&file).is_err());
            assert!(load_from_bytes::<Vec<(Option<u8>,)>>(&file).is_err());
            assert!(DynamicSave::open_from_bytes(&file).unwrap().value().is_err());
        });
        assert!(used.bytes_max < 1 << 20, "{used:?}");
    }
}

#[test]
fn names_from_a_file_cannot_steer_a_terminal() {
    let field = [Bits(1, 4), Number(1), Number(3), Bits(0x1b, 8), NEXT_NODE];
    let save = TIGHT.open_from_bytes(&file(&[&field, BOOL], &[], None)).unwrap();
    assert_eq!(save.schema().to_string(), "\\u{1b}  bool\n");
    assert!(save.value().unwrap_err().to_string().starts_with("`\\u{1b}`: "));
}

#[test]
fn damage_behind_a_right_checksum_is_harmless() {
    let mut rng = Rng::with_seed(1);
    for coding in [false, true] {
        let good = TIGHT.entropy_coding(coding).save_to_bytes(&game(1, 8)).unwrap();
        let outcomes = (0..400).map(|_| {
            let mut content = good[..good.len() - 4].to_vec();
            for _ in 0..rng.u8(1..3) {
                content[rng.usize(5..good.len() - 4)] ^= 1 << rng.u8(..8);
            }
            read(&sealed(&content), 4 << 20)
        });
        assert!((20..380).contains(&outcomes.flatten().count()));
    }
}
