//! Frames that are refused, flushes, and writers that fail.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, Write};

use pack_stream::{FileError, Recorder, RecorderOptions, Replay, ReplayOptions};

use crate::scene::{Ship, fleet, next, open, pairs, play, record, solo};

/// Takes a few bytes at a time, until it has no room.
struct Disk<'a> {
    bytes: &'a RefCell<Vec<u8>>,
    room: &'a Cell<usize>,
}

impl Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(self.room.get()).min(11);
        if len == 0 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.room.set(self.room.get() - len);
        self.bytes.borrow_mut().write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn every(frames: u64) -> RecorderOptions {
    RecorderOptions::new().keyframe_interval(frames)
}

#[test]
fn a_refused_frame_is_explained_and_leaves_no_trace() {
    let frames = fleet(30);
    let (good, lost) = (Ship::at(1.0), Ship::at(f32::NAN));
    let wrecked = Ship { hull: 101, ..Ship::at(1.0) };
    let mut recorder = Recorder::with_options(Vec::new(), every(8)).unwrap();
    for (tick, ships) in &frames {
        let mut refusal =
            |ships: [(u64, &Ship); 2]| recorder.push(*tick, ships).unwrap_err().to_string();
        assert_eq!(
            refusal([(5, &good), (5, &good)]),
            format!("tick {tick}: duplicate entity id 5")
        );
        for (ship, field) in [(&lost, "position"), (&wrecked, "hull")] {
            let message = refusal([(0, &good), (6, ship)]);
            assert!(
                message.starts_with(&format!("tick {tick}, entity 6: ")) && message.contains(field),
                "{message}"
            );
        }
        recorder.push(*tick, pairs(ships).rev()).unwrap();
        for early in [*tick, 0] {
            let message = recorder.push(early, [(0, &good)]).unwrap_err().to_string();
            assert_eq!(
                message,
                format!("ticks must rise, but tick {early} comes after tick {tick}")
            );
        }
    }
    assert_eq!(recorder.finish().unwrap(), record(&frames, 8));
}

#[test]
fn an_event_that_cannot_be_encoded_refuses_its_frame() {
    let mut recorder = Recorder::with_options(Vec::new(), every(8).events::<Ship>()).unwrap();
    let error = recorder.push_with_events(4, [(1, &1u8)], [&Ship::at(f32::NAN)]).unwrap_err();
    assert!(matches!(error, FileError::InFrame { tick: 4, id: None, .. }), "{error}");
    recorder.push(4, [(1, &2)]).unwrap();
    assert_eq!(play::<u8>(&recorder.finish().unwrap()), [(4, vec![(1, 2)])]);
}

#[test]
fn flush_makes_all_that_was_pushed_readable() {
    let frames = fleet(40);
    let mut recorder = Recorder::new(io::BufWriter::new(Vec::new())).unwrap();
    for (i, (tick, ships)) in frames.iter().enumerate() {
        recorder.push(*tick, pairs(ships)).unwrap();
        if i % 9 < 2 {
            recorder.flush().unwrap();
            recorder.flush().unwrap();
            let so_far = recorder.get_ref().get_ref();
            assert_eq!(play::<Ship>(so_far), frames[..=i]);
            assert!(open::<Ship>(so_far).unwrap().is_truncated());
        }
    }
    assert_eq!(play::<Ship>(recorder.finish().unwrap().get_ref()), frames);
}

#[test]
fn a_dropped_recorder_keeps_its_frames() {
    let (frames, mut file) = (fleet(20), Vec::new());
    let mut recorder = Recorder::new(&mut file).unwrap();
    frames.iter().for_each(|(tick, ships)| recorder.push(*tick, pairs(ships)).unwrap());
    drop(recorder);
    assert!(open::<Ship>(&file).unwrap().is_truncated());
    assert_eq!(play::<Ship>(&file), frames);
}

#[test]
fn recording_goes_on_once_a_full_disk_has_room() {
    let (frames, bytes, room) = (fleet(100), RefCell::default(), Cell::new(200));
    let mut recorder =
        Recorder::with_options(Disk { bytes: &bytes, room: &room }, every(10)).unwrap();
    let mut failures = 0;
    for (tick, ships) in &frames {
        while let Err(error) = recorder.push(*tick, pairs(ships)) {
            assert!(
                matches!(error, FileError::Io { source, .. } if source.kind() == io::ErrorKind::StorageFull)
            );
            assert!(frames.starts_with(&play(&bytes.borrow())));
            room.set(70);
            failures += 1;
        }
    }
    room.set(usize::MAX);
    recorder.finish().unwrap();
    assert!(failures > 5);
    assert_eq!(bytes.take(), record(&frames, 10));
}

#[test]
fn a_full_disk_is_reported_wherever_it_strikes() {
    let frames = solo(0..6u8);
    for len in 0..record(&frames, 2).len() {
        let (bytes, room) = (RefCell::default(), Cell::new(len));
        let result = Recorder::with_options(Disk { bytes: &bytes, room: &room }, every(2))
            .and_then(|mut recorder| {
                frames.iter().try_for_each(|(tick, values)| recorder.push(*tick, pairs(values)))?;
                recorder.finish().map(drop)
            });
        assert!(matches!(result, Err(FileError::Io { .. })), "with room for {len} bytes");
    }
}

#[test]
fn both_ends_draw_the_limit_on_a_frame_at_the_same_part() {
    // A string is one part, and so is each of its bytes.
    let (fits, too_long) = ("x".repeat(99), "x".repeat(100));
    let mut recorder = Recorder::with_options(Vec::new(), every(8).max_parts(100)).unwrap();
    recorder.push(0, [(1, &fits)]).unwrap();
    for entities in [&[(1, &too_long)][..], &[(1, &fits), (2, &String::new())]] {
        let error = recorder.push(1, entities.iter().copied()).unwrap_err();
        assert!(matches!(error, FileError::FrameTooLarge { tick: 1, limit: 100, .. }), "{error}");
    }
    let file = recorder.finish().unwrap();
    let read = |parts| {
        let options = ReplayOptions::new().max_parts(parts);
        next(&mut Replay::<String, _>::with_options(Cursor::new(&file), options).unwrap())
    };
    assert_eq!(read(100).unwrap(), Some((0, vec![(1, fits.clone())])));
    assert!(read(99).unwrap_err().to_string().contains("raise `max_parts`"));
}

#[test]
fn a_value_that_takes_far_more_memory_than_bits_plays() {
    type Map = Vec<Option<[u64; 8]>>;
    let map: Map = vec![None; 600 * 600];
    let options = RecorderOptions::new().header(&map).unwrap().events::<Map>();
    let mut recorder = Recorder::with_options(Vec::new(), options).unwrap();
    recorder.push_with_events(0, [(1, &map)], [&map]).unwrap();

    let file = recorder.finish().unwrap();
    let mut replay = open::<Map>(&file).unwrap().with_events::<Map>().unwrap();
    assert!(replay.header::<Map>().unwrap().unwrap() == map);
    let frame = replay.next_frame().unwrap().unwrap();
    assert!(frame.events()[0] == map && (&frame).into_iter().eq([(1, &map)]));
}

#[test]
fn what_a_player_would_refuse_is_not_recorded() {
    let (fits, too_large) = (vec![0u64; 10], vec![0u64; 11]);
    let options = || RecorderOptions::new().limits(pack_core::Limits::new().max_allocation(80));
    assert!(
        Recorder::<u8, _>::with_options(Vec::new(), options().header(&too_large).unwrap()).is_err()
    );

    let mut recorder = Recorder::with_options(Vec::new(), options().events()).unwrap();
    for (entity, event, id) in [(&too_large, &fits, Some(1)), (&fits, &too_large, None)] {
        let error = recorder.push_with_events(0, [(1, entity)], [event]).unwrap_err();
        assert!(matches!(error, FileError::InFrame { id: found, .. } if found == id), "{error}");
        assert!(error.to_string().ends_with("raise `max_allocation`"));
    }
    recorder.push(0, [(1, &fits)]).unwrap();
    assert_eq!(play::<Vec<u64>>(&recorder.finish().unwrap()), [(0, vec![(1, fits)])]);
}
