//! Files that hold parts of two recordings of one type.

use std::ops::Range;

use pack_stream::Recorder;

use crate::scene::{open, salvage};

/// A chunk for each value.
fn recording(values: &[u16], finished: bool) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    for (tick, value) in (0..).zip(values) {
        recorder.push(tick, [(0, value)]).unwrap();
        recorder.flush().unwrap();
    }
    if finished { recorder.finish().unwrap() } else { recorder.get_ref().clone() }
}

/// The values that play, and whether damage was reported.
fn played(file: &[u8]) -> (Vec<u16>, bool) {
    let (frames, damage) = salvage(&mut open::<u16>(file).unwrap());
    (frames.iter().map(|(_, entities)| entities[0].1).collect(), !damage.is_empty())
}

fn chunk(file: &[u8], index: usize) -> Range<usize> {
    let bytes = open::<u16>(file).unwrap().chunks()[index].bytes();
    bytes.start as usize..bytes.end as usize
}

const OURS: [u16; 4] = [200; 4];
/// The second begins as ours does.
const OTHERS: [[u16; 6]; 2] = [[201; 6], [200, 201, 201, 201, 201, 201]];

#[test]
fn an_appended_recording_never_plays() {
    for (other, finished) in OTHERS.iter().flat_map(|other| [(other, false), (other, true)]) {
        let ours = recording(&OURS[..2], true);
        for len in chunk(&ours, 0).start..=ours.len() {
            let whole = (0..2).filter(|&index| chunk(&ours, index).end <= len).count();
            let (values, _) = played(&[&ours[..len], &recording(other, finished)].concat());
            assert_eq!(values, OURS[..whole], "cut at {len}");
        }
    }
    let file = [recording(&[200], false), recording(&[201, 201], false)].concat();
    assert_eq!(played(&file), (vec![200], false));
}

#[test]
fn nor_does_one_appended_in_the_released_format() {
    let race = include_bytes!("fixtures/v1-race.replay");
    let open = |file: &[u8]| {
        pack_stream::DynamicReplay::open(std::io::Cursor::new(file.to_vec())).unwrap()
    };
    let first = open(race).chunks()[0].clone();
    let replay = open(&[&race[..first.bytes().end as usize], race].concat());
    assert_eq!((replay.frame_count(), replay.is_truncated()), (first.frame_count(), true));
}

#[test]
fn the_tail_of_an_overwritten_recording_never_plays() {
    for (count, finished, other_finished) in
        (1..4).flat_map(|n| [(n, false, false), (n, false, true), (n, true, true)])
    {
        let (ours, mut file) =
            (recording(&OURS[..count], finished), recording(&OTHERS[0], other_finished));
        file[..ours.len()].copy_from_slice(&ours);
        let (values, damaged) = played(&file);
        assert!(
            values == OURS[..count] || count == 1 && values.is_empty() && damaged,
            "{values:?}"
        );
    }
}

#[test]
fn a_chunk_put_in_the_place_of_ours_never_plays() {
    for (other, finished) in OTHERS.iter().flat_map(|other| [(other, false), (other, true)]) {
        for index in (0..3).filter(|&index| other[index] != 200) {
            let (mut file, other) = (recording(&OURS, finished), recording(other, finished));
            file.splice(chunk(&file, index), other[chunk(&other, index)].iter().copied());
            let (values, damaged) = played(&file);
            assert!(damaged && !values.contains(&201), "chunk {index}: {values:?}");
            assert!(!finished || index == 0 || values.len() == 3, "chunk {index}: {values:?}");
        }
    }
}
