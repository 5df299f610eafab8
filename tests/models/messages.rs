//! Types and samples for the tests.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pack_core::Pack;
use pack_core::model::MessageModel;

#[derive(Pack, Clone, Debug, PartialEq)]
pub enum Event {
    Ping,
    Move {
        #[pack(bits = 10)]
        id: u16,
        #[quant(bits = 12, min = -500, max = 500)]
        to: [f32; 3],
    },
    Aim(#[quant(direction, bits = 16)] [f32; 3]),
    Chat(#[pack(max_len = 31)] String),
    Loot(Vec<Item>),
    Rare(Box<Rare>),
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Item {
    #[pack(range = 1..=6)]
    pub kind: u8,
    #[pack(varint)]
    pub change: i32,
    pub charge: Option<u8>,
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Rare {
    pub wide: i128,
    pub big: u64,
    pub exact: f64,
    pub letter: char,
    pub slots: [bool; 9],
    pub names: BTreeMap<u8, String>,
    pub seen: BTreeSet<i16>,
    #[quant(rotation, bits = 29)]
    pub turn: [f32; 4],
    #[pack(recursive)]
    pub next: Option<Box<Event>>,
}

/// Never [`Event::Rare`].
pub fn usual(rng: &mut Rng) -> Event {
    let item = |rng: &mut Rng| {
        let kind = rng.u8(1..=3);
        Item { kind, change: rng.i32(-2..5), charge: (kind == 3).then(|| rng.u8(90..=100)) }
    };
    match rng.u8(..20) {
        0..8 => Event::Ping,
        8..14 => Event::Move { id: rng.u16(..16), to: [0; 3].map(|_| 40.0 * rng.f32()) },
        14..17 => Event::Aim([rng.f32() - 0.5, 1.0, 0.05 * rng.f32()]),
        17 => Event::Chat(["gg", "nice shot", "help"][rng.usize(..3)].into()),
        _ => Event::Loot((0..rng.u8(..4)).map(|_| item(rng)).collect()),
    }
}

pub fn any(rng: &mut Rng) -> Event {
    let text = |rng: &mut Rng| (0..rng.u8(..8)).map(|_| rng.char(..)).collect();
    let item = |rng: &mut Rng| Item {
        kind: rng.u8(1..=6),
        change: rng.i32(..) >> rng.u8(..32),
        charge: rng.bool().then(|| rng.u8(..)),
    };
    match rng.u8(..6) {
        0 => Event::Move { id: rng.u16(..1024), to: [0; 3].map(|_| 1200.0 * rng.f32() - 600.0) },
        1 => Event::Aim([0; 3].map(|_| rng.f32() - 0.5)),
        2 => Event::Chat(text(rng)),
        3 => Event::Loot((0..rng.u8(..90)).map(|_| item(rng)).collect()),
        _ => Event::Rare(Box::new(Rare {
            wide: [i128::MIN, i128::MAX, rng.i128(..)][rng.usize(..3)],
            big: [0, u64::MAX, rng.u64(..)][rng.usize(..3)],
            exact: rng.f64() - 0.5,
            letter: rng.char(..),
            slots: [0; 9].map(|_| rng.bool()),
            names: (0..rng.u8(..3)).map(|_| (rng.u8(..), text(rng))).collect(),
            seen: (0..rng.u8(..4)).map(|_| rng.i16(..)).collect(),
            turn: [0; 4].map(|_| rng.f32() - 0.5),
            next: rng.bool().then(|| Box::new(any(rng))),
        })),
    }
}

pub fn samples<T>(seed: u64, count: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| make(&mut rng)).collect()
}

pub fn usual_model() -> MessageModel<Event> {
    MessageModel::train(samples(1, 1000, usual)).unwrap()
}
