//! Every kind of field replicates exactly.

use std::collections::BTreeMap;
use std::fmt::Debug;

use fastrand::Rng;
use pack_core::Pack;
use pack_stream::{ReplicationOptions, Trainer};

use crate::support::{Body, Session};

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Thing {
    Marker,
    Walker(Walker),
    Chest {
        #[pack(max_len = 40)]
        items: Vec<u16>,
        owner: Option<u64>,
    },
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Walker {
    body: Body,
    #[quant(smallest_three, bits = 29)]
    #[delta(predict = linear)]
    rotation: [f32; 4],
    stance: Stance,
    #[delta]
    target: Option<i16>,
    name: String,
    #[delta]
    score: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Pack)]
enum Stance {
    Standing,
    Crouching,
    Prone,
}

impl Walker {
    pub fn random(random: &mut Rng) -> Self {
        Self {
            body: Body::at(random.f32() * 100.0),
            rotation: [0.0, 0.0, 0.0, 1.0],
            stance: Stance::Standing,
            target: None,
            name: "é".repeat(random.usize(..5)),
            score: random.u64(..),
        }
    }

    pub fn change(&mut self, random: &mut Rng) {
        self.body.position[0] += 0.05 + random.f32() * 0.02;
        self.body.heading += random.f32() * 2.0;
        if self.score.is_multiple_of(2) {
            let [_, y, _, w] = self.rotation;
            let (sin, cos) = (y.atan2(w) + 0.02).sin_cos();
            self.rotation = [0.0, sin, 0.0, cos];
        }
        match random.u8(..100) {
            0 => self.body.position[1] = random.f32() * 1e6,
            1 | 2 => self.body.health = random.u8(..=100),
            3 | 4 => {
                self.stance =
                    [Stance::Standing, Stance::Crouching, Stance::Prone][random.usize(..3)]
            }
            5 | 6 => self.target = random.bool().then(|| random.i16(..)),
            7 => self.name = random.alphabetic().to_string().repeat(random.usize(..9)),
            8 => self.score = self.score.wrapping_add(random.u64(..) >> random.u32(..64)),
            _ => {}
        }
    }
}

impl Thing {
    pub fn random(random: &mut Rng) -> Self {
        match random.u8(..5) {
            0 => Self::Marker,
            1 => Self::Chest { items: vec![7; random.usize(..9)], owner: None },
            _ => Self::Walker(Walker::random(random)),
        }
    }

    pub fn change(&mut self, random: &mut Rng) {
        match self {
            _ if random.u8(..40) == 0 => *self = Self::random(random),
            Self::Marker => {}
            Self::Walker(walker) => walker.change(random),
            Self::Chest { items, owner } => match random.u8(..8) {
                0 if items.len() < 12 => items.insert(random.usize(..=items.len()), random.u16(..)),
                1 if !items.is_empty() => drop(items.remove(random.usize(..items.len()))),
                2 => *owner = random.bool().then(|| random.u64(..)),
                _ => {}
            },
        }
    }
}

/// Replicates 40 entities whose values are a function of their id and the tick, with acks a few
/// ticks late, with no model and with one. Returns the last packet's length with none.
fn follow<T: Pack + Clone + Debug + PartialEq>(value: impl Fn(u64, u64) -> T) -> usize {
    let world = |tick| (0..40).map(|id| (id, value(id, tick))).collect::<BTreeMap<_, _>>();
    let mut trainer = Trainer::new(3);
    for tick in 0..8 {
        trainer.push(tick, world(tick).iter().map(|(id, value)| (*id, value))).unwrap();
    }
    let lengths = [None, Some(&trainer.finish())].map(|model| {
        let (mut session, mut len) = (Session::with(ReplicationOptions::new(), model, []), 0);
        session.budget = 1 << 16;
        for tick in 0..24 {
            session.world = world(tick);
            let packet = session.packet();
            session.read(&packet);
            session.assert_equal();
            if tick % 3 == 0 {
                session.sender.ack(session.receiver.ack());
            }
            len = packet.len();
        }
        len
    });
    lengths[0]
}

#[test]
fn integers_of_every_width_wrap_and_jump() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Narrow(
        #[delta(predict = linear)] u8,
        #[delta(predict = linear)] [i32; 2],
        #[delta]
        #[pack(range = 5..=6)]
        u8,
        #[delta(bits = 4)] i16,
    );
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Wide(
        #[delta(predict = linear)] i64,
        #[delta] u128,
        #[pack(varint)] i128,
        #[pack(varint)] u64,
        usize,
        char,
    );

    let fast =
        |id: u64, tick: u64| tick.wrapping_mul(3u64.wrapping_pow(id as u32 + 1)).wrapping_sub(9);
    follow(|id, tick| {
        let x = fast(id % 20, tick);
        Narrow(
            x as u8,
            [x as i32, i32::MAX.wrapping_add(tick as i32 - 9)],
            5 + (tick / 4 % 2) as u8,
            -(tick as i16),
        )
    });
    follow(|id, tick| {
        let x = fast(id, tick);
        Wide(
            x as i64,
            u128::from(x) << id,
            -i128::from(x) << id,
            x,
            x as usize,
            ['a', '🦀'][tick as usize % 2],
        )
    });
}

#[test]
fn every_float_codec_is_exact() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Floats {
        raw: f64,
        #[quant(half)]
        #[delta(predict = linear)]
        half: f32,
        #[quant(axis)]
        axis: f32,
        #[quant(direction, bits = 15)]
        #[delta]
        aim: [f32; 3],
        #[quant(direction, bits = 20)]
        normal: [f32; 3],
        #[quant(rotation, bits = 29)]
        #[delta(predict = linear)]
        rotation: [f32; 4],
        #[quant(bcc, bits = 30, min = -2, max = 2)]
        #[delta(predict = linear)]
        point: [f32; 3],
    }
    follow(|id, tick| {
        let (sin, cos) = (id as f32 + (tick * id) as f32 / 100.0).sin_cos();
        let unit = [sin * 0.6, cos, sin * 0.8];
        let rotation = [sin * 0.6, 0.0, sin * 0.8, cos];
        Floats {
            raw: sin.into(),
            half: sin * 100.0,
            axis: cos,
            aim: unit,
            normal: unit,
            rotation,
            point: unit,
        }
    });
}

#[test]
fn types_with_no_bits_spawn_and_despawn() {
    assert_eq!(follow(|_, _| ()), 6);
}

#[test]
fn one_change_in_a_large_value_costs_little() {
    let changed = |id: u64, tick: u64, at: u64| if at == id { tick as u16 } else { at as u16 };
    assert!(
        follow(|id, tick| std::array::from_fn::<_, 100, _>(|at| changed(id, tick, at as u64)))
            < 40 * 8
    );
    assert!(
        follow(|id, tick| (0..200).map(|at| changed(id, tick, at)).collect::<Vec<_>>()) < 40 * 10
    );
}

#[test]
fn maps_and_recursive_types_replicate() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Tree(u8, #[pack(recursive)] Vec<Tree>);

    follow(|id, tick| {
        (0..(id + tick) % 5).map(|key| (key, format!("{tick}"))).collect::<BTreeMap<_, _>>()
    });
    follow(|id, tick| {
        (0..(id + tick) % 5).fold(Tree(0, vec![]), |tree, n| Tree(n as u8, vec![tree]))
    });
}

#[test]
fn fields_within_a_variant_are_predicted() {
    let bare = follow(Body::circling);
    let wrapped = follow(|id, tick| Some(Body::circling(id, tick)));
    assert!(bare < 40 * 3 && wrapped <= bare + 5, "{bare}, {wrapped}");
}
