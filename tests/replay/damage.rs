//! Files that were cut, damaged, or never were replays.

use std::ops::Range;

use pack_stream::{ChunkInfo, FileError};

use crate::scene::{Frames, Ship, fleet, next, open, record, salvage};

struct Sample {
    frames: Frames<Ship>,
    file: Vec<u8>,
    chunks: Vec<ChunkInfo>,
}

impl Sample {
    fn new(frames: usize, keyframe_interval: u64) -> Self {
        let frames = fleet(frames);
        let file = record(&frames, keyframe_interval);
        let chunks = open::<Ship>(&file).unwrap().chunks().to_vec();
        Self { frames, file, chunks }
    }

    fn bytes(&self, chunk: usize) -> Range<usize> {
        self.chunks[chunk].bytes().start as usize..self.chunks[chunk].bytes().end as usize
    }

    fn frames_of(&self, kept: impl Fn(usize) -> bool) -> Frames<Ship> {
        let chunk_of =
            |tick| self.chunks.iter().position(|chunk| chunk.ticks().contains(&tick)).unwrap();
        self.frames.iter().filter(|frame| kept(chunk_of(frame.0))).cloned().collect()
    }

    /// Checks that `file` gives all but one chunk, and reports that one's ticks.
    #[track_caller]
    fn assert_loses(&self, file: &[u8], lost: usize) {
        let (frames, damage) = salvage(&mut open::<Ship>(file).unwrap());
        assert_eq!(frames, self.frames_of(|chunk| chunk != lost));
        let ticks = self.chunks[lost].ticks();
        assert!(
            matches!(&damage[..], [range] if range.contains(ticks.start()) && range.contains(ticks.end())),
            "{damage:?}"
        );
        assert!(frames.iter().all(|frame| !damage[0].contains(&frame.0)));
    }
}

#[test]
fn each_kind_of_wrong_file_has_its_own_message() {
    let message = |file: &[u8]| open::<Ship>(file).unwrap_err().to_string();
    let mut file = Sample::new(2, 2).file;
    assert_eq!(message(b""), "the file is empty");
    assert!(message(b"tick,entity,x,y,z\n").contains("not a pack replay"));
    assert!(message(b"\x89PNG\r\n\x1a\n").contains("not a pack replay"));
    assert_eq!(message(b"\x89PKS\x01"), "the file is a save, not a replay");
    file[4] = 3;
    assert!(message(&file).contains("format version 3, which is newer"));
}

#[test]
fn a_cut_at_any_byte_gives_every_whole_chunk() {
    let sample = Sample::new(24, 6);
    for len in 1..sample.file.len() {
        let opened = open::<Ship>(&sample.file[..len]);
        if len < sample.bytes(0).start {
            assert!(matches!(opened, Err(FileError::Truncated)), "at {len}: {opened:?}");
            continue;
        }
        let (mut replay, whole) =
            (opened.unwrap(), sample.frames_of(|chunk| sample.bytes(chunk).end <= len));
        assert!(replay.is_truncated(), "at {len}");
        assert_eq!(replay.ticks(), whole.last().map(|last| whole[0].0..=last.0), "at {len}");
        assert_eq!(salvage(&mut replay), (whole, vec![]), "at {len}");
    }
}

#[test]
fn a_flipped_bit_costs_its_own_chunk_and_no_more() {
    let sample = Sample::new(12, 4);
    for bit in 0..sample.file.len() * 8 {
        let mut file = sample.file.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        let hit = (0..3).find(|&chunk| sample.bytes(chunk).contains(&(bit / 8)));
        let usage = allocation_counter::measure(|| match open::<Ship>(&file) {
            Ok(mut replay) => {
                assert!(bit / 8 >= sample.bytes(0).start && !replay.is_truncated(), "bit {bit}");
                let damage = Vec::from_iter(hit.map(|chunk| sample.chunks[chunk].ticks()));
                assert_eq!(
                    salvage(&mut replay),
                    (sample.frames_of(|chunk| Some(chunk) != hit), damage),
                    "bit {bit}"
                );
            }
            Err(error) => assert!(bit / 8 < sample.bytes(0).start, "bit {bit}: {error}"),
        });
        assert!(usage.bytes_max < 100_000, "bit {bit}: {usage:?}");
    }
}

#[test]
fn damage_in_an_unfinished_replay_is_stepped_over() {
    let sample = Sample::new(12, 4);
    for chunk in 0..2 {
        for place in sample.bytes(chunk) {
            let mut file = sample.file[..sample.bytes(2).end].to_vec();
            file[place] ^= 1 << (place % 8);
            sample.assert_loses(&file, chunk);
        }
    }
}

#[test]
fn lost_added_and_zeroed_bytes_cost_one_chunk() {
    let sample = Sample::new(60, 20);
    for chunk in 0..3 {
        let Range { start, end } = sample.bytes(chunk);
        let (middle, zeros) = (start.midpoint(end), vec![0; end - start]);
        let edits = [
            (middle..middle + 9, &[][..]),
            (middle..middle, &zeros),
            (start..end, &zeros),
            (start..end, &[]),
        ];
        for (old, new) in edits {
            let mut file = sample.file.clone();
            file.splice(old, new.iter().copied());
            sample.assert_loses(&file, chunk);
        }
    }
}

#[test]
fn a_chunk_from_elsewhere_in_the_file_is_not_played_twice() {
    let sample = Sample::new(30, 10);
    let mut file = sample.file.clone();
    file.splice(sample.bytes(1), sample.file[sample.bytes(0)].iter().copied());
    sample.assert_loses(&file, 1);
}

#[test]
fn zeros_that_a_crash_leaves_at_the_end_are_a_cut() {
    let sample = Sample::new(12, 4);
    let mut file = sample.file[..sample.bytes(1).end].to_vec();
    file.resize(4096, 0);
    let mut replay = open::<Ship>(&file).unwrap();
    assert!(replay.is_truncated());
    assert_eq!(salvage(&mut replay), (sample.frames_of(|chunk| chunk < 2), vec![]));
}

#[test]
fn a_seek_into_damage_names_the_ticks_and_goes_on_after_them() {
    let sample = Sample::new(30, 10);
    let (mut file, ticks) = (sample.file.clone(), sample.chunks[1].ticks());
    file[sample.bytes(1).end - 9] ^= 4;
    let mut replay = open::<Ship>(&file).unwrap();
    let message = replay.seek(ticks.start() + 1).unwrap_err().to_string();
    assert_eq!(
        message,
        format!("the chunk of ticks {} to {} is damaged", ticks.start(), ticks.end())
    );
    assert_eq!(next(&mut replay).unwrap().unwrap(), sample.frames[20]);
    replay.seek(0).unwrap();
    assert_eq!(next(&mut replay).unwrap().unwrap(), sample.frames[0]);
}
