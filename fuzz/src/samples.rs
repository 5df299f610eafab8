//! Seeded values of any type, found by decoding noise.

use fastrand::Rng;
use pack_core::encode;

use crate::laws::{LIMITS, Subject, assert_round_trip};
use crate::types::{Body, Entity};

const MAX_SAMPLE_BYTES: usize = 160;

/// Sparse bytes give short lengths and small numbers, and dense ones the opposite.
fn noise(random: &mut Rng) -> Vec<u8> {
    let rounds = random.u8(1..4);
    let byte = |_| (0..rounds).fold(0xff, |byte, _| byte & random.u8(..));
    (0..MAX_SAMPLE_BYTES).map(byte).collect()
}

fn first_to_decode<T: Subject>(mut attempt: impl FnMut() -> Vec<u8>) -> T {
    loop {
        if let Ok((value, _)) = LIMITS.decode_prefix(&attempt()) {
            return assert_round_trip(&value);
        }
    }
}

pub fn any<T: Subject>(random: &mut Rng) -> T {
    first_to_decode(|| noise(random))
}

/// A value whose encoding differs in a bit, and in how it ends.
pub fn near<T: Subject>(value: &T, random: &mut Rng) -> T {
    first_to_decode(|| {
        let mut bytes = encode(value).unwrap();
        let at = random.usize(..bytes.len().max(1));
        bytes.extend(noise(random));
        // Some encodings have no valid neighbour, so the flip is sometimes left out.
        bytes[at] ^= (1u16 << random.u8(..9)) as u8;
        bytes
    })
}

pub fn many<T: Subject>(count: usize) -> Vec<T> {
    let mut random = Rng::with_seed(1);
    (0..count).map(|_| any(&mut random)).collect()
}

/// The entities of one tick, by rising id.
pub type World<T> = Vec<(u64, T)>;

/// A type whose values move as a game's do, which brings the predictors into play.
pub trait Moving: Subject {
    fn advance(&mut self, id: u64, random: &mut Rng);
}

impl Moving for Body {
    fn advance(&mut self, id: u64, random: &mut Rng) {
        self.position[0] += 0.25 * (id % 4) as f32;
        self.position[2] -= 0.02 * random.f32() * (id % 2) as f32;
        self.attitude[(id % 4) as usize] += 0.05 * (id % 2) as f32;
        self.heading += (id % 3) as f32 * 7.0;
        if random.u8(..8) == 0 {
            *self = near(self, random);
        }
        // Noise gives positions at the end of their range, where they could move no further.
        self.position = self.position.map(|x| x % 1000.0);
    }
}

impl Moving for Entity {
    fn advance(&mut self, id: u64, random: &mut Rng) {
        self.body.advance(id, random);
        if random.u8(..3) == 0 {
            self.part = near(&self.part, random);
        }
    }
}

/// The snapped worlds of successive ticks, in which entities move, spawn and despawn.
pub fn story<T: Moving>(seed: u64, entities: u64, ticks: usize) -> Vec<World<T>> {
    let random = &mut Rng::with_seed(seed);
    let mut world: World<T> = (0..entities).map(|id| (id, any(random))).collect();
    let tick = |_| {
        let id = random.u64(..entities + 4);
        match world.binary_search_by_key(&id, |&(id, _)| id) {
            _ if random.bool() => {}
            Ok(place) => drop(world.remove(place)),
            Err(place) => world.insert(place, (id, any(random))),
        }
        for (id, value) in &mut world {
            value.advance(*id, random);
            pack_core::snap(value);
        }
        world.clone()
    };
    (0..ticks).map(tick).collect()
}

pub fn borrowed<T>(world: &World<T>) -> impl Iterator<Item = (u64, &T)> {
    world.iter().map(|(id, value)| (*id, value))
}
