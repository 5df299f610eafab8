//! Files that were cut, damaged or mistaken.

use pack_stream::{DynamicSave, FileError, SaveOptions, load_from_bytes, save_to_bytes};

use crate::game::{Game, game};

fn files() -> [Vec<u8>; 2] {
    let game = game(1, 12);
    [false, true]
        .map(|coding| SaveOptions::new().entropy_coding(coding).save_to_bytes(&game).unwrap())
}

fn message(bytes: &[u8]) -> String {
    let message = load_from_bytes::<u8>(bytes).unwrap_err().to_string();
    assert_eq!(DynamicSave::open_from_bytes(bytes).unwrap_err().to_string(), message);
    message
}

#[test]
fn each_kind_of_wrong_file_has_its_own_message() {
    let good = save_to_bytes(&7u8).unwrap();
    let with = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    assert_eq!(message(b""), "the file is empty");
    assert!(message(b"{\"level\": 3}").starts_with("the file is not a pack save"));
    assert!(message(b"\x89PNG\r\n\x1a\n").starts_with("the file is not a pack save"));
    assert_eq!(message(&with(3, b'R')), "the file is a replay, not a save");
    assert!(message(&with(4, 2)).starts_with("the file has format version 2, which is newer"));
    assert!(message(&with(good.len() - 5, 8)).ends_with("its checksum does not match"));
    assert!(message(&[&good[..], b"\n"].concat()).contains("trailing bytes"));
}

#[test]
fn every_cut_is_reported_as_one() {
    for file in files() {
        for len in 1..file.len() {
            assert!(matches!(
                DynamicSave::open_from_bytes(&file[..len]),
                Err(FileError::Truncated)
            ));
        }
        let cut = load_from_bytes::<Game>(&file[..file.len() - 1]);
        assert!(matches!(cut, Err(FileError::Truncated)));
    }
}

#[test]
fn every_flipped_bit_is_an_error() {
    for mut file in files() {
        let used = allocation_counter::measure(|| {
            for bit in 0..8 * file.len() {
                file[bit / 8] ^= 1 << (bit % 8);
                assert!(load_from_bytes::<Game>(&file).is_err(), "bit {bit}");
                file[bit / 8] ^= 1 << (bit % 8);
            }
        });
        assert!(used.bytes_max < 1 << 17);
    }
}
