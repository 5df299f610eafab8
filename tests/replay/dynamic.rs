//! Reading with no Rust type.

use std::io::Cursor;

use pack_stream::{DynamicReplay, Recorder, RecorderOptions, Value};

use crate::scene::{fleet, record};

#[test]
fn values_are_those_that_the_type_would_see() {
    let frames = fleet(50);
    let mut replay = DynamicReplay::open(Cursor::new(record(&frames, 16))).unwrap();
    replay.seek(frames[5].0).unwrap();
    for (tick, ships) in &frames[5..] {
        let frame = replay.next_frame().unwrap().unwrap();
        assert_eq!((frame.tick(), frame.len()), (*tick, ships.len()));
        for (id, ship) in ships {
            let value = frame.get(*id).unwrap();
            assert_eq!(value["position"], Value::List(ship.position.map(Value::F32).into()));
            assert_eq!(value["rotation"], Value::List(ship.rotation.map(Value::F32).into()));
            assert_eq!(value["hull"], Value::Uint(ship.hull.into()));
        }
    }
    assert!(replay.next_frame().unwrap().is_none());
}

#[test]
fn the_header_and_the_events_need_no_type() {
    let options = RecorderOptions::new().header(&String::from("pier")).unwrap().events::<i8>();
    let mut recorder = Recorder::<(), _, _>::with_options(Vec::new(), options).unwrap();
    recorder.push_with_events(0, [], [&-4, &5]).unwrap();
    let mut replay = DynamicReplay::open(Cursor::new(recorder.finish().unwrap())).unwrap();
    assert_eq!(replay.header().unwrap(), Some(Value::String("pier".into())));
    assert_eq!(replay.survey().unwrap().events, 2);
    assert_eq!(replay.next_frame().unwrap().unwrap().events(), [Value::Int(-4), Value::Int(5)]);
}

#[test]
fn a_survey_counts_the_frames_and_accounts_for_the_bits() {
    let frames = fleet(400);
    let file = record(&frames, 512);
    let survey = DynamicReplay::open(Cursor::new(&file)).unwrap().survey().unwrap();
    let changes = frames
        .windows(2)
        .map(|pair| pair[1].1.iter().filter(|ship| !pair[0].1.contains(ship)).count());
    let updates = frames[0].1.len() + changes.sum::<usize>();
    assert_eq!((survey.frames, survey.entities, survey.updates), (400, 4, updates as u64));
    let bits = |path| survey.field_costs.iter().find(|cost| cost.path == path).unwrap().bits;
    assert!(bits("position") > 2.0 * bits("hull") && bits("hull") > 100.0);
    let chunk = DynamicReplay::open(Cursor::new(&file)).unwrap().chunks()[0].bytes().count();
    let framing = bits("(container)") / 8.0 - (file.len() - chunk) as f64;
    assert!((16.0..26.0).contains(&framing), "{framing}");
}

#[test]
fn a_survey_lists_the_damage() {
    let mut file = record(&fleet(30), 10);
    let chunk = DynamicReplay::open(Cursor::new(&file)).unwrap().chunks()[1].clone();
    file[chunk.bytes().end as usize - 6] ^= 1;
    *file.last_mut().unwrap() ^= 1;
    let survey = DynamicReplay::open(Cursor::new(file)).unwrap().survey().unwrap();
    assert_eq!(
        (survey.frames, survey.damage, survey.damaged_index),
        (20, vec![chunk.ticks()], true)
    );
}
