//! Saved players: nested lists, options and enums.

use fastrand::Rng;

use crate::{records, skewed, vocabulary};

records! {
    pub enum Item {
        Stack { kind: String, count: u32 },
        Tool { kind: String, wear: f32, charms: Vec<(u16, u8)> },
        Key(u64),
    }

    pub struct Pet {
        id: [u32; 4],
        name: Option<String>,
        position: [f64; 3],
        health: f32,
        is_sitting: bool,
    }

    pub struct Player {
        name: String,
        level: u32,
        experience: i64,
        position: [f64; 3],
        flags: [bool; 6],
        slots: Vec<Option<Item>>,
        recipes: Vec<String>,
        pet: Option<Pet>,
    }
}

/// Small numbers and a few kinds of item are the most common.
pub fn played(count: usize) -> Vec<Player> {
    players(count, 300, skewed, |random| (random.f64() - 0.5) * 4000.0)
}

/// Every number is uniformly random over its type's range, and every float below 1.
pub fn uniform(count: usize) -> Vec<Player> {
    players(count, 10, |random, _| random.usize(..), Rng::f64)
}

fn players(
    count: usize,
    kinds: usize,
    number: fn(&mut Rng, usize) -> usize,
    coordinate: fn(&mut Rng) -> f64,
) -> Vec<Player> {
    let random = &mut Rng::with_seed(3);
    let (kinds, names) = (vocabulary(random, kinds), vocabulary(random, count));
    let kind = |random: &mut Rng| kinds[number(random, kinds.len()) % kinds.len()].clone();
    let item = |random: &mut Rng| match random.u8(..20) {
        0..14 => Item::Stack { kind: kind(random), count: number(random, 64) as u32 },
        14..19 => Item::Tool {
            kind: kind(random),
            wear: random.f32(),
            charms: (0..random.u8(..4))
                .map(|_| (number(random, 40) as u16, number(random, 5) as u8))
                .collect(),
        },
        _ => Item::Key(random.u64(..)),
    };
    let player = |name: &String| Player {
        name: name.clone(),
        level: number(random, 80) as u32,
        experience: number(random, 1_000_000) as i64,
        position: [(); 3].map(|()| coordinate(random)),
        flags: [(); 6].map(|()| random.bool()),
        slots: (0..random.u8(9..45)).map(|_| (random.u8(..4) > 0).then(|| item(random))).collect(),
        recipes: (0..random.u8(..30)).map(|_| kind(random)).collect(),
        pet: random.bool().then(|| Pet {
            id: [(); 4].map(|()| random.u32(..)),
            name: random.bool().then(|| names[random.usize(..count)].clone()),
            position: [(); 3].map(|()| coordinate(random)),
            health: number(random, 20) as u8 as f32,
            is_sitting: random.bool(),
        }),
    };
    names.iter().map(player).collect()
}
