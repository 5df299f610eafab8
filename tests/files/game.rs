//! A type with every kind of node and codec.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::time::Duration;

use fastrand::Rng;
use pack_core::Pack;

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Game {
    pub name: String,
    pub seed: u128,
    pub played: Duration,
    pub units: Vec<Unit>,
    pub tiles: Vec<u8>,
    pub flags: [bool; 7],
    pub prices: BTreeMap<String, i64>,
    pub visited: BTreeSet<(i8, char)>,
    pub quest: Quest,
    pub codecs: Codecs,
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Unit {
    #[pack(bits = 10)]
    pub id: u16,
    #[pack(range = -1..=3)]
    pub team: i8,
    #[quant(step = 0.01, min = [-500, -500, 0], max = [500, 500, 50])]
    #[delta(predict = linear)]
    pub position: [f32; 3],
    pub order: Order,
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub enum Order {
    #[pack(weight = 8)]
    Idle,
    #[pack(weight = 2)]
    Follow(Option<NonZeroU16>),
    #[pack(weight = 1)]
    Say {
        #[pack(max_len = 20)]
        text: String,
    },
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Quest {
    #[pack(varint)]
    pub reward: i32,
    #[pack(recursive)]
    pub steps: Vec<Quest>,
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Codecs {
    pub exact: (f32, f64),
    #[quant(bits = 9, min = -1.5, max = 1.0 / 3.0)]
    pub uniform: f32,
    #[quant(bits = 8, min = -2, max = 2, exact_zero)]
    pub centred: f64,
    #[quant(bits = 8, min = 0, max = std::f32::consts::TAU, wrap)]
    pub heading: f32,
    #[quant(axis)]
    pub stick: [f32; 2],
    #[quant(half)]
    pub light: f32,
    #[delta(scale = 0.1, bits = 8)]
    pub height: f32,
    #[quant(direction, bits = 15)]
    pub aim: [f32; 3],
    #[quant(rotation, bits = 29)]
    pub turn: [f32; 4],
    #[quant(smallest_three, bits = 32)]
    pub classic: [f32; 4],
    #[quant(axis_angle, bits = 30)]
    pub spin: [f32; 4],
    #[quant(hex, bits = 16, min = -10, max = 10)]
    pub cell: [f32; 2],
    #[quant(fcc, bits = 24, min = -10, max = 10)]
    pub grain: [f32; 3],
    #[quant(bcc, bits = 24, min = [-10, -1, -2], max = 10)]
    pub point: [f32; 3],
}

/// A seeded game, as a load gives it back. `size` scales its collections.
pub fn game(seed: u64, size: usize) -> Game {
    let rng = &mut Rng::with_seed(seed);
    let mut game = Game {
        name: "Ærø ✈".into(),
        seed: rng.u128(..),
        played: Duration::new(rng.u64(..100_000), rng.u32(..1_000_000_000)),
        units: (0..size).map(|i| unit(i, rng)).collect(),
        tiles: (0..size).flat_map(|_| vec![rng.u8(..4); rng.u8(..40).into()]).collect(),
        flags: [0; 7].map(|_| rng.bool()),
        prices: (0..size / 4).map(|i| (format!("item {i}"), rng.i64(-5..500))).collect(),
        visited: (0..size / 4).map(|_| (rng.i8(..), rng.char('a'..='z'))).collect(),
        quest: quest(3, rng),
        codecs: Codecs {
            exact: (floats::<1>(rng)[0], f64::from(rng.u32(..)) / 7.0),
            uniform: floats::<1>(rng)[0],
            centred: floats::<1>(rng)[0].into(),
            heading: floats::<1>(rng)[0],
            stick: floats(rng),
            light: floats::<1>(rng)[0],
            height: floats::<1>(rng)[0],
            aim: floats(rng),
            turn: floats(rng),
            classic: floats(rng),
            spin: floats(rng),
            cell: floats(rng),
            grain: floats(rng),
            point: floats(rng),
        },
    };
    pack_core::snap(&mut game);
    game
}

fn floats<const N: usize>(rng: &mut Rng) -> [f32; N] {
    [0; N].map(|_| f32::from(rng.i16(..)) / 32_768.0)
}

fn unit(index: usize, rng: &mut Rng) -> Unit {
    let order = match rng.u8(..10) {
        0 => Order::Say { text: "hold the line".into() },
        1 | 2 => Order::Follow(NonZeroU16::new(rng.u16(..3))),
        _ => Order::Idle,
    };
    Unit { id: (index % 1024) as u16, team: rng.i8(-1..2), position: floats(rng), order }
}

fn quest(depth: u8, rng: &mut Rng) -> Quest {
    let steps = (0..rng.u8(depth.min(1)..=depth)).map(|_| quest(depth - 1, rng)).collect();
    Quest { reward: rng.i32(-10..1000), steps }
}
