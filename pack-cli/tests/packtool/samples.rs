//! Replays and saves to look inside.

use std::collections::BTreeMap;
use std::io::Cursor;

use pack_core::Pack;
use pack_stream::{Recorder, RecorderOptions, SaveOptions};

#[derive(Pack)]
pub struct Unit {
    #[delta(scale = 0.5)]
    position: [f32; 2],
    #[pack(bits = 7)]
    target: Option<u8>,
    order: Order,
}

#[derive(Pack)]
enum Order {
    Idle,
    Follow { path: Vec<i8>, motto: Option<String> },
}

#[derive(Pack)]
struct Goal {
    team: u8,
}

/// Ticks 100 to 129 in three chunks. Entity 9 lives from 101 to 102, and there is a goal at 101.
pub fn replay() -> Vec<u8> {
    let options = RecorderOptions::new().keyframe_interval(10);
    let options = options.header(&"arena".to_string()).unwrap().events::<Goal>();
    let mut recorder = Recorder::with_options(Vec::new(), options).unwrap();
    for tick in 100..130u8 {
        let walker =
            Unit { position: [f32::from(tick) / 2.0, -1.0], target: None, order: Order::Idle };
        let order = Order::Follow { path: vec![-1, 2], motto: (tick == 102).then(String::new) };
        let follower = Unit { position: [0.0; 2], target: Some(4), order };
        let units = [(4, &walker), (9, &follower)];
        let alive = if matches!(tick, 101 | 102) { 2 } else { 1 };
        let goals = (tick == 101).then_some(&Goal { team: 1 });
        recorder.push_with_events(tick.into(), units.into_iter().take(alive), goals).unwrap();
    }
    recorder.finish().unwrap()
}

/// With a byte of ticks 110 to 119 changed.
pub fn damaged_replay() -> Vec<u8> {
    let mut file = replay();
    let opened = pack_stream::DynamicReplay::open(Cursor::new(&file)).unwrap();
    let last_byte = opened.chunks()[1].bytes().end as usize - 1;
    file[last_byte] ^= 1;
    file
}

/// One frame with one entity.
pub fn replay_of<T: Pack>(value: &T) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    recorder.push(0, [(1, value)]).unwrap();
    recorder.finish().unwrap()
}

#[derive(Pack)]
struct Game {
    #[pack(bits = 5)]
    level: u8,
    seed: u128,
    ratios: (f32, f64),
    undone: Option<Option<bool>>,
    orders: BTreeMap<char, Order>,
}

pub fn save() -> Vec<u8> {
    let game = Game {
        level: 3,
        seed: u128::MAX,
        ratios: (0.1, f64::NEG_INFINITY),
        undone: Some(None),
        orders: [('a', Order::Idle), ('b', Order::Follow { path: vec![], motto: None })].into(),
    };
    SaveOptions::new().entropy_coding(false).save_to_bytes(&game).unwrap()
}

/// Names and strings that a terminal or a spreadsheet would act on.
#[derive(Pack)]
pub struct Unruly {
    #[pack(rename = "=A1\u{1b}[2J")]
    named: i8,
    tick: char,
    text: String,
}

pub fn unruly() -> Unruly {
    Unruly { named: -3, tick: '@', text: " +1,\"\n\u{9b}\u{202e}".into() }
}
