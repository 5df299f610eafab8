//! Every shape of type, under every kind of change.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use fastrand::Rng;
use pack_core::Pack;

use crate::scene::{Frames, round_trip, solo};

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Order {
    Idle,
    Walk {
        #[quant(bits = 12, min = -500, max = 500)]
        to: [f32; 2],
    },
    Say(String),
    Then(#[pack(recursive)] Vec<Order>),
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Shapes {
    #[quant(direction, bits = 16)]
    aim: [f32; 3],
    #[quant(rotation, bits = 29)]
    body: [f32; 4],
    #[quant(smallest_three, bits = 20)]
    head: [f32; 4],
    #[quant(axis_angle, bits = 24)]
    hand: [f32; 4],
    #[quant(bcc, bits = 30, min = -2, max = 2)]
    spot: [f32; 3],
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(half)]
    glow: f32,
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Unit {
    shapes: Shapes,
    order: Order,
    #[pack(range = -3..=9)]
    mood: i8,
    #[pack(varint)]
    score: i64,
    serial: u128,
    mass: f64,
    target: Option<u16>,
    slots: [(bool, u8); 6],
    trail: VecDeque<[i16; 2]>,
    tags: BTreeSet<char>,
    stock: BTreeMap<String, Vec<u32>>,
}

fn word(random: &mut Rng) -> String {
    (0..random.u8(..4)).map(|_| ['a', 'b', 'é', '🚀'][usize::from(random.u8(..4))]).collect()
}

fn order(random: &mut Rng) -> Order {
    match random.u8(..5) {
        0 => Order::Idle,
        1 => Order::Say(word(random)),
        2 => Order::Then((0..random.u8(..4)).map(|_| order(random)).collect()),
        _ => Order::Walk { to: [random.f32() * 99.0, -4.0] },
    }
}

impl Shapes {
    fn of(q @ [x, y, z, w]: [f32; 4]) -> Self {
        let aim = [x, y, z];
        Self { aim, body: q, head: q, hand: q, spot: aim, heading: 400.0 * w, glow: x }
    }
}

impl Unit {
    fn new(random: &mut Rng) -> Self {
        Self {
            shapes: Shapes::of([(); 4].map(|()| random.f32() - 0.5)),
            order: order(random),
            mood: 0,
            score: 0,
            serial: random.u128(..),
            mass: 1.5,
            target: None,
            slots: [(false, 0); 6],
            trail: VecDeque::new(),
            tags: BTreeSet::new(),
            stock: BTreeMap::new(),
        }
    }

    fn change(&mut self, random: &mut Rng) {
        let [a, b, c, d] = self.shapes.body;
        match random.u8(..20) {
            0 => self.order = order(random),
            1 => self.mood = random.i8(-3..=9),
            2 => self.score = random.i64(..) >> random.u8(..64),
            3 => self.serial = self.serial.wrapping_add(random.u128(..) >> random.u8(..128)),
            4 => self.mass *= random.f64() - 1.5,
            5 => self.target = random.bool().then(|| random.u16(..)),
            6 => self.slots[usize::from(random.u8(..6))] = (random.bool(), random.u8(..)),
            7 | 8 => self.trail.push_back([random.i16(..), self.mood.into()]),
            9 => drop(self.trail.remove(random.u8(..3).into())),
            10 => self.tags.extend(word(random).chars()),
            11 => drop(self.tags.pop_first()),
            12 | 13 => self.stock.entry(word(random)).or_default().push(random.u32(..9)),
            14 => self.stock.retain(|_, _| random.bool()),
            _ => {
                self.shapes = Shapes::of(
                    [a + d / 4.0, b + c / 4.0, c - b / 4.0, d - a / 4.0].map(|part| part * 0.97),
                )
            }
        }
    }
}

/// Units that come, go and change at random.
pub fn army(seed: u64, frames: u64) -> Frames<Unit> {
    let (random, mut units, mut tick) = (&mut Rng::with_seed(seed), BTreeMap::new(), 0);
    let frame = |_| {
        tick += 1 + (random.u64(..) >> random.u8(20..64)) * u64::from(random.u8(..9) == 0);
        if random.u8(..10) == 0 || units.is_empty() {
            units.insert(random.u64(..4), Unit::new(random));
        }
        units.retain(|_, _| random.u8(..50) > 0);
        for unit in units.values_mut() {
            (0..random.u8(..4)).for_each(|_| unit.change(random));
        }
        (tick, units.clone().into_iter().collect())
    };
    (0..frames).map(frame).collect()
}

#[test]
fn random_changes_to_every_kind_of_field_come_back() {
    for seed in 0..12 {
        round_trip(&army(seed, 150));
    }
}

#[test]
fn an_enum_may_be_the_entity() {
    let random = &mut Rng::with_seed(3);
    round_trip(&solo((0..500).map(|_| order(random))));
}

#[test]
fn numbers_may_leap_between_their_extremes() {
    let random = &mut Rng::with_seed(4);
    let mut frames = Vec::new();
    for round in 0..300 {
        let (mut value, step) = (random.i64(..), random.i64(..) >> random.u8(..64));
        let (noise, gap) = (random.u8(..64), 1 << random.u8(..44));
        for i in 0..12 {
            value = value.wrapping_add(step).wrapping_add(random.i64(..) >> noise);
            let extreme = [i64::MIN, 0, i64::MAX, -1][random.usize(..4)];
            let entity = (
                [value, extreme, !value],
                extreme as u64,
                extreme as i8,
                i128::from(extreme) << 64,
            );
            frames.push(((round << 50) + i * gap, vec![(0, entity)]));
        }
    }
    round_trip(&frames);
}

#[test]
fn an_unquantized_float_keeps_its_bits() {
    let values = [0.0, -0.0, f32::NAN, f32::INFINITY, f32::MIN_POSITIVE, -f32::NAN, f32::MIN];
    let played = crate::scene::play::<f32>(&crate::scene::record(&solo(values), 512));
    assert!(played.iter().map(|frame| frame.1[0].1.to_bits()).eq(values.map(f32::to_bits)));
}

#[test]
fn types_that_take_no_bits_come_back() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    enum Only {
        One,
    }
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Fixed(#[pack(range = 5..=5)] u8, [u8; 0], Only);

    round_trip(&vec![(0, vec![(1, ()), (2, ())]), (1, vec![(2, ())])]);
    round_trip(&solo([0, 3, 3, 900, 1].map(|len| vec![Fixed(5, [], Only::One); len])));
}

#[test]
fn hash_order_does_not_reach_the_file() {
    let maps =
        || solo((0..20u8).map(|len| (0..len).map(|key| (key, len / 4)).collect::<HashMap<_, _>>()));
    assert_eq!(round_trip(&maps()), round_trip(&maps()));
}

#[test]
fn the_deepest_value_that_encodes_is_played() {
    let nest = |depth, order| (0..depth).fold(order, |inner, _| Order::Then(vec![inner]));
    let depth = (0..)
        .take_while(|&depth| pack_core::encode(&nest(depth, Order::Idle)).is_ok())
        .last()
        .unwrap();
    assert!(depth >= 127);
    round_trip(&solo([nest(depth, Order::Idle), nest(depth, Order::Say("hello".into()))]));
}
