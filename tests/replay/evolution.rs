//! Replays that outlive their types.

use pack_core::Pack;
use pack_stream::{FileError, Recorder, RecorderOptions};

use crate::scene::{Ship, fleet, next, open, play, record, solo};

#[test]
fn fields_are_matched_by_name() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Later {
        #[pack(rename = "hull")]
        armour: u32,
        #[pack(default = 3)]
        lives: u8,
        pilot: Option<String>,
        #[quant(step = 0.005, min = -1000, max = 1000)]
        position: [f64; 3],
        #[quant(rotation, bits = 47)]
        rotation: [f32; 4],
    }

    let frames = fleet(60);
    let file = record(&frames, 16);
    let played = play::<Later>(&file);
    assert_eq!(played.len(), 60);
    for (old, new) in frames.iter().zip(&played) {
        assert_eq!((old.0, old.1.len()), (new.0, new.1.len()));
        for ((old_id, old), (id, new)) in old.1.iter().zip(&new.1) {
            assert_eq!(
                (id, new.armour, new.lives, &new.pilot),
                (old_id, old.hull.into(), 3, &None)
            );
            assert!((0..3).all(|i| (new.position[i] - f64::from(old.position[i])).abs() < 1e-4));
            assert!((0..4).map(|i| new.rotation[i] * old.rotation[i]).sum::<f32>().abs() > 0.99999);
        }
    }
    let mut replay = open::<Later>(&file).unwrap();
    replay.seek(played[40].0).unwrap();
    assert_eq!(next(&mut replay).unwrap().unwrap(), played[40]);
}

#[test]
fn a_change_that_cannot_be_bridged_names_its_field_at_once() {
    #[derive(Pack)]
    struct Retyped {
        hull: String,
    }
    #[derive(Pack)]
    struct Extended {
        fuel: u8,
    }

    let file = record(&solo([Ship::at(0.0)]), 512);
    let field = |error| match error {
        FileError::Incompatible { field, .. } => field,
        other => panic!("{other}"),
    };
    assert_eq!(field(open::<Retyped>(&file).unwrap_err()), "hull");
    assert_eq!(field(open::<Extended>(&file).unwrap_err()), "fuel");
}

#[test]
fn a_value_beyond_the_new_range_fails_its_frames_and_is_never_clamped() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Narrow {
        #[quant(step = 1, min = -10, max = 10)]
        position: [f32; 3],
    }

    let mut frames = solo([1.0, 50.0, 50.0, 50.0, 2.0].map(Ship::at));
    frames[3..].iter_mut().for_each(|frame| frame.1.push((8, Ship::at(8.0))));
    let file = record(&frames, 512);
    let mut replay = open::<Narrow>(&file).unwrap();
    let at = |x| Narrow { position: [x, 0.0, 0.0] };
    assert_eq!(next(&mut replay).unwrap(), Some((0, vec![(0, at(1.0))])));
    for tick in 1..4 {
        let message = next(&mut replay).unwrap_err().to_string();
        assert!(message.starts_with(&format!("tick {tick}, entity 0: `position")), "{message}");
    }
    assert_eq!(next(&mut replay).unwrap(), Some((4, vec![(0, at(2.0)), (8, at(8.0))])));
}

#[test]
fn the_header_and_the_events_evolve_too() {
    #[derive(Pack)]
    struct OldHeader {
        build: u16,
        map: String,
    }
    #[derive(Debug, PartialEq, Pack)]
    struct Header {
        map: String,
        mode: Option<u8>,
    }
    #[derive(Pack)]
    enum OldEvent {
        Goal(u8),
        Foul,
    }
    #[derive(Debug, PartialEq, Pack)]
    enum Event {
        Pause,
        Goal(u64),
    }

    let options =
        RecorderOptions::new().header(&OldHeader { build: 9, map: "pier".into() }).unwrap();
    let mut recorder = Recorder::<(), _, _>::with_options(Vec::new(), options.events()).unwrap();
    recorder.push_with_events(0, [], [&OldEvent::Goal(2)]).unwrap();
    recorder.push_with_events(1, [], [&OldEvent::Foul]).unwrap();
    let file = recorder.finish().unwrap();

    let mut replay = open::<()>(&file).unwrap().with_events::<Event>().unwrap();
    assert_eq!(replay.header().unwrap(), Some(Header { map: "pier".into(), mode: None }));
    assert!(matches!(replay.header::<u8>(), Err(FileError::Incompatible { .. })));
    assert_eq!(replay.next_frame().unwrap().unwrap().events(), [Event::Goal(2)]);
    let message = replay.next_frame().unwrap_err().to_string();
    assert!(message.starts_with("tick 1, event: ") && message.contains("Foul"), "{message}");
}
