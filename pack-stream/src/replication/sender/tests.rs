//! Compares the batch coder with the scalar one, by two senders that differ in nothing else.

use std::collections::VecDeque;

use fastrand::Rng;
use pack_core::Pack;

use crate::{Frames, Receiver, Sender};

#[derive(Pack, Default)]
struct Body {
    #[quant(bits = 18, min = -512, max = 512)]
    #[delta(predict = linear)]
    position: [f32; 3],
    #[delta(scale = 0.1)]
    speed: f32,
    #[quant(bits = 9, min = 0, max = 360, wrap)]
    #[delta]
    heading: f32,
    #[quant(direction, bits = 16)]
    #[delta]
    aim: [f32; 3],
    #[pack(bits = 7)]
    health: u8,
    stance: Stance,
    target: Option<u8>,
    name: String,
}

#[derive(Pack, Default)]
enum Stance {
    #[default]
    Standing,
    Crouching,
}

impl Body {
    fn new() -> Self {
        Self { aim: [0.0, 1.0, 0.0], ..Self::default() }
    }

    fn step(&mut self, id: u64, rng: &mut Rng) {
        let mut rarely = |one_in| rng.u32(..one_in) == 0;
        if id.is_multiple_of(7) && !rarely(20) {
            return;
        }
        self.position[id as usize % 3] += if rarely(60) { 90.0 } else { 0.01 * id as f32 };
        self.position = self.position.map(|axis| axis % 500.0);
        self.speed += if rarely(2) { 0.3 } else { -0.2 };
        self.heading += (id % 5) as f32;
        self.aim[0] += if rarely(30) { 0.5 } else { 0.0 };
        self.health = (self.health + u8::from(rarely(40))) % 100;
        if rarely(50) {
            self.stance = if rarely(2) { Stance::Crouching } else { Stance::Standing };
            self.target = rarely(2).then_some(id as u8);
        }
        if rarely(200) {
            self.name.push('x');
        }
    }
}

/// Its array is long enough to be cut into groups.
#[derive(Pack)]
enum Entity {
    Body(Body),
    Ball(#[delta(scale = 0.1, predict = linear)] [f32; 2], #[delta] Option<u16>),
    Crane(#[delta] [[u8; 1]; 20]),
}

impl Entity {
    fn new(id: u64) -> Self {
        match id % 3 {
            0 => Self::Body(Body::new()),
            1 => Self::Ball([0.0; 2], None),
            _ => Self::Crane(Default::default()),
        }
    }

    fn step(&mut self, id: u64, rng: &mut Rng) {
        match self {
            _ if rng.u8(..100) == 0 => *self = Self::new(rng.u64(..)),
            Self::Body(body) => body.step(id, rng),
            Self::Ball(position, spin) => {
                position[0] += 0.3 + rng.f32();
                *spin = (rng.u8(..30) > 0).then(|| spin.unwrap_or(0) + rng.u16(..3));
            }
            Self::Crane(joints) => {
                joints[[id as usize % 20, rng.usize(..20)][rng.usize(..9) / 8]][0] += 1
            }
        }
    }
}

fn compare<T: Pack>(new: fn(u64) -> T, step: fn(&mut T, u64, &mut Rng)) {
    for (seed, budget, lag) in [(1, 4000, 1), (2, 4000, 6), (3, 300, 3)] {
        let (mut rng, mut frames, mut receiver) =
            (Rng::with_seed(seed), Frames::new(), Receiver::<T>::new());
        let (mut batched, mut scalar) = (Sender::<T>::new(), Sender::<T>::new());
        let (mut world, mut acks) = (Vec::from_iter((0..150).map(new)), VecDeque::new());
        let mut batched_updates = 0;
        for tick in 0..100 {
            (0..).zip(&mut world).for_each(|(id, entity)| step(entity, id, &mut rng));
            assert_eq!(frames.push(tick, (0..).zip(&world)), Ok(vec![]));
            scalar.link.prepare(&frames.store).unwrap();
            scalar.link.batch = None;
            let [packet, expected] = [&mut batched, &mut scalar].map(|sender| {
                let mut packet = vec![0; budget];
                let len = sender.write(&frames, &mut packet).unwrap();
                packet[..len].to_vec()
            });
            assert_eq!(packet, expected, "tick {tick} of seed {seed}");
            let batch = batched.link.batch.as_ref().unwrap();
            batched_updates += (0..6).filter(|&index| batch.bits(index).is_some()).count();

            if rng.u8(..10) > 0 {
                receiver.read(&packet).unwrap();
            }
            acks.push_back(receiver.ack());
            if let Some(ack) = (acks.len() >= lag).then(|| acks.pop_front()).flatten() {
                assert_eq!(batched.ack(ack), scalar.ack(ack));
            }
        }
        assert!(batched_updates > 100, "only {batched_updates} updates came from batches");
    }
}

#[test]
fn batches_of_structs_give_the_packets_of_the_scalar_coder() {
    compare(|_| Body::new(), Body::step);
}

#[test]
fn batches_of_enums_and_groups_do_too() {
    compare(Entity::new, Entity::step);
}
