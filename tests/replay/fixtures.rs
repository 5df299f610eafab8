//! Files that pin the format. They are never overwritten: a new format version gets new ones.

use std::collections::BTreeMap;
use std::fs;

use pack_core::{Pack, encode};
use pack_stream::{FileError, Recorder, RecorderOptions, assert_replay_fixture};

use crate::pinned::assert_listed;
use crate::scene::{Frames, pairs, play, record, salvage, solo};

fn path(name: &str) -> String {
    format!("{}/tests/replay/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Noise that no library's version can change.
fn noise(seed: u64, below: u64) -> i64 {
    ((seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20).wrapping_pow(2) >> 24).wrapping_rem(below)
        as i64
}

#[derive(Clone, Debug, PartialEq, Pack)]
struct Car {
    #[delta(scale = 0.01)]
    position: [f32; 3],
    #[quant(smallest_three, bits = 32)]
    rotation: [f32; 4],
    #[pack(range = -1..=5)]
    gear: i8,
    odometer: u64,
}

/// Cars that tumble, tremble, pause, jump, leave and return, at uneven ticks.
fn race() -> Frames<Car> {
    let car = |id: u64, i: u64| {
        let t = if id == 2 { i.min(40) + i.saturating_sub(60) } else { i } as f32;
        let (shake, turn) = (noise(i * 7 + id, 3) as f32 * 0.01, t / 16.0 - 4.0);
        let mut car = Car {
            position: [t * t * 0.03 + shake * 9.0 * id as f32, t * 0.7, (i / 50 * 900) as f32],
            rotation: [turn, 1.0, 0.3, turn * turn - 2.0],
            gear: (t / 20.0) as i8 - 1,
            odometer: (i / 3) << (id * 14),
        };
        if id == 0 {
            (car.position, car.rotation) = ([shake, 1.0, -shake], [0.0, 0.0, 0.0, 1.0]);
        }
        pack_core::snap(&mut car);
        (id * id * 100, car)
    };
    let frame = |i: u64| {
        (
            5 + i + i / 9,
            (0..5)
                .filter(|&id| id < 3 || !(i / 11 + id).is_multiple_of(4))
                .map(|id| car(id, i))
                .collect(),
        )
    };
    (0..130).map(frame).collect()
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum Piece {
    Empty,
    Sign(String),
    Chest { stock: BTreeMap<u8, Option<i16>>, log: Vec<u16>, locks: [bool; 5] },
}

fn board() -> Frames<Piece> {
    let piece = |id: u64, i: u64| match (i / 9 + id) % 4 {
        0 => Piece::Empty,
        1 => Piece::Sign(format!("Café {}", i / 2)),
        _ => Piece::Chest {
            stock: (0..6)
                .filter(|key| noise(i / 2 + key * 50, 4) > 0)
                .map(|key| (key as u8, (key > 1).then_some(i as i16 / 3)))
                .collect(),
            log: (i / 2..i / 2 + 4 + i % 2).map(|entry| noise(entry, 999) as u16).collect(),
            locks: std::array::from_fn(|lock| lock as u64 == i / 4 % 5),
        },
    };
    (0..40).map(|i| (i, (0..3).map(|id| (id, piece(id, i))).collect())).collect()
}

fn events_at(tick: u64) -> Vec<(u8, String)> {
    vec![(tick as u8, format!("move {tick}")); (tick % 5).saturating_sub(2) as usize]
}

fn record_board() -> Result<Vec<u8>, FileError> {
    let options = RecorderOptions::new().keyframe_interval(25).header(&(1207u16, 'é'))?;
    let mut recorder = Recorder::with_options(Vec::new(), options.events())?;
    for (tick, pieces) in board() {
        recorder.push_with_events(tick, pairs(&pieces), &events_at(tick))?;
    }
    recorder.finish()
}

#[track_caller]
fn assert_contents_listed<T: Pack>(
    name: &str,
    frames: Frames<T>,
    events: fn(u64) -> Vec<(u8, String)>,
) {
    let mut contents = Vec::new();
    for (tick, entities) in frames {
        contents.extend(tick.to_le_bytes());
        for (id, value) in entities {
            contents.extend(id.to_le_bytes().into_iter().chain(encode(&value).unwrap()));
        }
        contents.extend(events(tick).iter().flat_map(|event| encode(event).unwrap()));
    }
    assert_listed(&format!("tests/replay/fixtures/{name}"), &contents);
}

#[test]
fn version_1_and_2_motion_is_read_and_written_as_ever() {
    let file = record(&race(), 100);
    for name in ["v1-race.replay", "v2-race.replay"] {
        let mut replay = assert_replay_fixture::<Car>(path(name), || Ok(file.clone()));
        assert_eq!(salvage(&mut replay), (race(), vec![]));
        assert_contents_listed(name, race(), |_| Vec::new());
    }
    assert_eq!(fs::read(path("v2-race.replay")).unwrap(), file);
}

#[test]
fn version_1_and_2_collections_and_events_are_read_and_written_as_ever() {
    for name in ["v1-board.replay", "v2-board.replay"] {
        let mut replay = assert_replay_fixture::<Piece>(path(name), record_board);
        assert_eq!(salvage(&mut replay), (board(), vec![]));
        assert_contents_listed(name, board(), events_at);
        assert_eq!(replay.header().unwrap(), Some((1207u16, 'é')));
        let mut replay = replay.with_events::<(u8, String)>().unwrap();
        replay.seek(0).unwrap();
        for tick in 0..40 {
            assert_eq!(replay.next_frame().unwrap().unwrap().events(), events_at(tick));
        }
    }
    assert_eq!(fs::read(path("v2-board.replay")).unwrap(), record_board().unwrap());
}

#[test]
fn version_1_is_read_without_its_index() {
    let file = fs::read(path("v1-race.replay")).unwrap();
    assert_eq!(play::<Car>(&file[..file.len() - 9]), race());
}

#[test]
fn the_specification_shows_a_true_example() {
    let page = include_str!("../../docs/formats/replay.md");
    let (_, example) = page.split_once("```text").unwrap();
    let lines = example.split_once("```").unwrap().0.lines();
    let bytes = lines.flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    let bytes: Vec<u8> = bytes.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    let file = record(&solo([10u8, 13, 16, 19]), 512);
    assert_eq!(bytes, file, "{file:02X?}");
}

#[test]
#[should_panic = "can no longer load the fixture"]
fn the_check_sees_a_change_in_a_variant_that_the_sample_left_unused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.replay");
    fs::write(&path, record(&solo([None::<u8>]), 512)).unwrap();
    assert_replay_fixture::<Option<String>>(path, || unreachable!("the file exists"));
}
