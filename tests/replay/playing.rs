//! Frames, seeks, headers and events.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use pack_core::Pack;
use pack_stream::{FileError, Recorder, RecorderOptions, Replay};

use crate::scene::{
    Frames, Ship, fleet, next, open, pairs, play, record, round_trip, salvage, solo,
};

/// Notes the places that are read, and fails when it is told to.
struct Watched<'a> {
    file: Cursor<&'a [u8]>,
    places: &'a RefCell<Vec<u64>>,
    fails: &'a dyn Fn() -> bool,
}

impl Read for Watched<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if (self.fails)() {
            return Err(io::Error::other("the disk is asleep"));
        }
        let start = self.file.position();
        self.file
            .read(bytes)
            .inspect(|&len| self.places.borrow_mut().extend(start..start + len as u64))
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[test]
fn every_keyframe_interval_gives_the_same_frames() {
    let frames = fleet(300);
    for (interval, chunks) in [(0, 300), (1, 300), (7, 43), (300, 1), (u64::MAX, 1)] {
        let file = record(&frames, interval);
        assert_eq!(play::<Ship>(&file), frames);
        let replay = open::<Ship>(&file).unwrap();
        assert_eq!((replay.chunks().len(), replay.frame_count()), (chunks, 300));
        assert_eq!(replay.ticks(), Some(frames[0].0..=frames[299].0));
        assert!(!replay.is_truncated());
    }
}

#[test]
fn a_frame_looks_entities_up_by_id() {
    let file = record(&vec![(4, vec![(9, 'b'), (2, 'a')]), (5, vec![])], 512);
    let mut replay = open::<char>(&file).unwrap();
    let frame = replay.next_frame().unwrap().unwrap();
    assert_eq!((frame.len(), frame.get(9), frame.get(3)), (2, Some(&'b'), None));
    assert!(frame.iter().eq([(2, &'a'), (9, &'b')]));
    assert!(replay.next_frame().unwrap().unwrap().is_empty());
    assert!(replay.next_frame().unwrap().is_none());
    assert!(replay.next_frame().unwrap().is_none());
}

#[test]
fn a_replay_may_have_no_frames() {
    let file = record::<Ship>(&Vec::new(), 512);
    let mut replay = open::<Ship>(&file).unwrap();
    assert_eq!((replay.ticks(), replay.is_truncated()), (None, false));
    replay.seek(5).unwrap();
    assert_eq!(next(&mut replay).unwrap(), None);
}

#[test]
fn ticks_and_ids_may_be_any_number() {
    let ticks = [0, 40_000, 65_535, 65_536, 1 << 32, 1 << 63, u64::MAX - 1, u64::MAX];
    let frame = |(i, tick)| {
        let ids = [0, 1 + i as u64, 1 << 63, u64::MAX];
        (tick, ids[i % 2..].iter().map(|&id| (id, (i * i) as u32)).collect())
    };
    let frames: Frames<u32> = ticks.into_iter().enumerate().map(frame).collect();
    for interval in [1, 3, 512] {
        let file = record(&frames, interval);
        assert_eq!(play::<u32>(&file), frames);
        assert_eq!(play::<u32>(&file[..file.len() - 10]), frames);
        let mut replay = open::<u32>(&file).unwrap();
        replay.seek(u64::MAX).unwrap();
        assert_eq!(next(&mut replay).unwrap().as_ref(), frames.last());
    }
}

#[test]
fn a_seek_gives_what_playing_from_the_start_does() {
    let frames = fleet(100);
    let (file, mut random) = (record(&frames, 16), fastrand::Rng::with_seed(1));
    let end = frames[99].0 + 3;
    for file in [&file[..], &file[..file.len() - 1]] {
        let mut replay = open::<Ship>(file).unwrap();
        let scattered: Vec<_> = (0..200).map(|_| random.u64(..end)).collect();
        for tick in (0..end).chain((0..end).rev()).chain(scattered) {
            replay.seek(tick).unwrap();
            let mut expected = frames.iter().filter(|frame| frame.0 >= tick);
            for _ in 0..random.u8(..4) {
                assert_eq!(next(&mut replay).unwrap().as_ref(), expected.next(), "from {tick}");
            }
        }
    }
}

#[test]
fn a_seek_reads_one_chunk() {
    let (file, places) = (record(&fleet(400), 50), RefCell::default());
    let reader = Watched { file: Cursor::new(&file), places: &places, fails: &|| false };
    let mut replay = Replay::<Ship, _>::open(reader).unwrap();
    assert!(places.take().len() < file.len() / 4);
    for chunk in replay.chunks().to_vec().iter().rev() {
        replay.seek(*chunk.ticks().end()).unwrap();
        assert_eq!(next(&mut replay).unwrap().unwrap().0, *chunk.ticks().end());
        let places = places.take();
        assert!(!places.is_empty() && places.iter().all(|place| chunk.bytes().contains(place)));
    }
}

#[test]
fn a_reader_that_fails_for_a_while_loses_no_frame() {
    let frames = fleet(100);
    let (file, random) = (record(&frames, 5), RefCell::new(None::<fastrand::Rng>));
    let fails = || random.borrow_mut().as_mut().is_some_and(fastrand::Rng::bool);
    let reader = Watched { file: Cursor::new(&file), places: &RefCell::default(), fails: &fails };
    let mut replay = Replay::<Ship, _>::open(reader).unwrap();
    random.replace(Some(fastrand::Rng::with_seed(2)));
    let (mut played, mut failures) = (Vec::new(), 0);
    while let Some(result) = next(&mut replay).transpose() {
        match result {
            Ok(frame) => played.push(frame),
            Err(FileError::Io { .. }) => failures += 1,
            Err(error) => panic!("{error}"),
        }
    }
    assert!(failures > 5);
    assert_eq!(played, frames);
}

#[test]
fn a_replay_opens_from_its_own_end_and_from_within_a_larger_file() {
    let frames = fleet(40);
    for prefix in [&b""[..], b"the game's own preamble"] {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(prefix).unwrap();
        let mut recorder = Recorder::new(file).unwrap();
        frames.iter().for_each(|(tick, ships)| recorder.push(*tick, pairs(ships)).unwrap());
        let mut file = recorder.finish().unwrap();
        if !prefix.is_empty() {
            file.seek(SeekFrom::Start(prefix.len() as u64)).unwrap();
        }
        let mut replay = Replay::<Ship, _>::open(file).unwrap();
        assert!(!replay.is_truncated());
        assert_eq!(salvage(&mut replay), (frames.clone(), vec![]));
    }
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum Event {
    Goal { team: u8 },
    Chat(String),
}

#[test]
fn the_header_and_the_events_come_back() {
    let header = (String::from("harbour"), 1207u32);
    let events_at = |tick: u64| match tick % 7 {
        0 => vec![
            Event::Chat(format!("at {tick}")),
            Event::Goal { team: 1 },
            Event::Goal { team: 1 },
        ],
        3 => vec![Event::Goal { team: tick as u8 }],
        _ => vec![],
    };
    let options = RecorderOptions::new().keyframe_interval(10).header(&header).unwrap();
    let mut recorder = Recorder::with_options(Vec::new(), options.events::<Event>()).unwrap();
    for tick in 0..40 {
        recorder.push_with_events(tick, [(1, &tick)], &events_at(tick)).unwrap();
    }
    let file = recorder.finish().unwrap();

    assert_eq!(play::<u64>(&file).len(), 40);
    let mut replay = open::<u64>(&file).unwrap().with_events::<Event>().unwrap();
    assert_eq!(replay.header().unwrap(), Some(header));
    for start in [0, 24] {
        replay.seek(start).unwrap();
        for tick in start..40 {
            let frame = replay.next_frame().unwrap().unwrap();
            assert_eq!((frame.get(1), frame.events()), (Some(&tick), &events_at(tick)[..]));
        }
    }
}

#[test]
fn a_replay_need_have_no_header_and_no_events() {
    let file = round_trip(&solo([1u8]));
    let mut replay = open::<u8>(&file).unwrap().with_events::<Event>().unwrap();
    assert_eq!(replay.header::<String>().unwrap(), None);
    assert_eq!(replay.next_frame().unwrap().unwrap().events(), []);
}

#[test]
fn both_ends_can_move_to_another_thread() {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    recorder.push(3, [(1, &true)]).unwrap();
    let file = std::thread::spawn(|| recorder.finish().unwrap()).join().unwrap();
    let mut replay = Replay::<bool, _>::open(Cursor::new(file)).unwrap();
    let frame = std::thread::spawn(move || next(&mut replay).unwrap()).join().unwrap();
    assert_eq!(frame, Some((3, vec![(1, true)])));
}
