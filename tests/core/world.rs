//! A type that uses a bit of everything, with values that are off the grid.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use pack_core::{Pack, max_bytes, max_delta_bytes};

use crate::support::{arbitrary, assert_identical, check_delta, check_whole, received};

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct World {
    #[delta]
    tick: u64,
    #[pack(max_len = 12)]
    map: String,
    #[pack(max_len = 6)]
    units: Vec<Unit>,
    #[pack(max_len = 5)]
    #[delta(scale = 0.25)]
    scores: BTreeMap<u8, f64>,
    #[pack(max_len = 4, bits = 3)]
    zones: BTreeSet<u8>,
    #[pack(max_len = 3, varint)]
    log: VecDeque<i32>,
    #[quant(half)]
    wind: [f32; 6],
    leader: Option<Box<Unit>>,
}

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Unit {
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    #[delta(bits = 4)]
    heading: f32,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
    order: Order,
}

#[derive(Pack, Clone, Debug, PartialEq)]
enum Order {
    #[pack(weight = 10)]
    Idle,
    #[pack(weight = 3)]
    Go(#[quant(step = 0.5, min = -20, max = 20)] (f32, f32)),
    Follow {
        #[pack(range = 1..=5)]
        unit: u8,
        running: bool,
    },
}

fn float(rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) * [1.0, 30.0, 2000.0][rng.usize(..3)]
}

impl Unit {
    fn random(rng: &mut Rng) -> Self {
        let order = if rng.bool() { Order::Go((float(rng), float(rng))) } else { arbitrary(rng) };
        Self { heading: float(rng), position: [(); 3].map(|()| float(rng)), order }
    }
}

impl World {
    pub fn random(rng: &mut Rng) -> Self {
        let mut world = Self {
            tick: rng.u64(..),
            map: String::new(),
            units: vec![],
            scores: BTreeMap::new(),
            zones: BTreeSet::new(),
            log: VecDeque::new(),
            wind: [0.0; 6],
            leader: None,
        };
        (0..rng.u32(..40)).for_each(|_| world.mutate(rng));
        world
    }

    pub fn mutate(&mut self, rng: &mut Rng) {
        let units = self.units.len();
        match rng.u8(..13) {
            0 => self.tick = self.tick.wrapping_add_signed(rng.i64(-5..50)),
            1 => self.map = (0..rng.u8(..4)).map(|_| rng.char(..)).collect(),
            2 if units < 6 => self.units.insert(rng.usize(..=units), Unit::random(rng)),
            3 if units > 0 => drop(self.units.remove(rng.usize(..units))),
            4 if units > 0 => self.units[rng.usize(..units)].position[rng.usize(..3)] += float(rng),
            5 if units > 0 => self.units[rng.usize(..units)].heading += float(rng),
            6 => drop(self.scores.insert(rng.u8(..5), float(rng).into())),
            7 => drop(self.scores.remove(&rng.u8(..5))),
            8 => self.zones = (0..rng.u8(..5)).map(|_| rng.u8(..8)).collect(),
            9 => {
                self.log.truncate(2);
                self.log.push_front(rng.i32(..) >> rng.u8(..32));
            }
            10 => self.wind[rng.usize(..6)] = float(rng),
            11 => self.leader = rng.bool().then(|| Box::new(Unit::random(rng))),
            _ => {}
        }
    }
}

#[test]
fn any_two_worlds_obey_the_laws() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let (base, value) = (World::random(&mut rng), World::random(&mut rng));
        check_whole(&value);
        assert!(pack_core::encode(&value).unwrap().len() <= max_bytes::<World>());
        assert!(check_delta(&base, &value) <= max_delta_bytes::<World>());
    }
}

#[test]
fn a_long_chain_of_deltas_does_not_drift() {
    let mut rng = Rng::with_seed(3);
    let mut sender = World::random(&mut rng);
    let mut receiver = received(&sender);
    for _ in 0..3000 {
        let base = sender.clone();
        (0..rng.u8(..3)).for_each(|_| sender.mutate(&mut rng));
        let delta = pack_core::encode_delta(&base, &sender).unwrap();
        pack_core::apply_delta(&mut receiver, &delta).unwrap();
        assert_identical(&receiver, &received(&sender));
    }
}
