//! The world of the benchmarks of a server's tick.

use std::f32::consts::TAU;

use pack_core::Pack;

const TICK_SECONDS: f32 = 1.0 / 60.0;

pub trait Player: Pack + PartialEq + 'static {
    fn of(actor: &Actor) -> Self;
}

macro_rules! player {
    ($name:ident, #[$delta:meta]) => {
        #[derive(Clone, Copy, PartialEq, Pack)]
        #[pack(bits = 80)]
        pub struct $name {
            #[pack(bits = 10)]
            pub id: u16,
            #[pack(bits = 2)]
            pub team: u8,
            #[pack(bits = 4)]
            pub flags: u8,
            #[quant(bits = 8, min = 0, max = 360, wrap)]
            #[$delta]
            pub heading: f32,
            #[quant(bits = 8, min = 0, max = 100)]
            pub health: f32,
            #[quant(bits = 16, min = -500, max = 500)]
            #[$delta]
            pub position: [f32; 3],
        }

        impl Player for $name {
            fn of(actor: &Actor) -> Self {
                let Actor { id, team, flags, heading, health, position, .. } = *actor;
                Self { id, team, flags, heading, health, position }
            }
        }
    };
}

player!(Differenced, #[delta]);
player!(Predicted, #[delta(predict = linear)]);

/// Players among other kinds of entity. With `KINDS` above 1, some actors are of those.
#[derive(PartialEq, Pack)]
pub enum Entity<Extra, const KINDS: u16> {
    Player(Predicted),
    Shot {
        #[quant(bits = 16, min = -500, max = 500)]
        #[delta(predict = linear)]
        position: [f32; 3],
        shooter: u16,
    },
    Animal {
        #[pack(bits = 3)]
        species: u8,
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        #[delta(predict = linear)]
        heading: f32,
        #[quant(bits = 16, min = -500, max = 500)]
        #[delta(predict = linear)]
        position: [f32; 3],
    },
    Other(Extra),
}

impl<Extra: Pack + PartialEq + 'static, const KINDS: u16> Player for Entity<Extra, KINDS> {
    fn of(actor: &Actor) -> Self {
        let Actor { id, flags, heading, position, .. } = *actor;
        match id % KINDS {
            0 => Self::Player(Predicted::of(actor)),
            1 => Self::Shot { position, shooter: id },
            _ => Self::Animal { species: flags % 8, heading, position },
        }
    }
}

pub struct Actor {
    pub id: u16,
    pub team: u8,
    pub flags: u8,
    pub heading: f32,
    pub health: f32,
    pub position: [f32; 3],
    /// In metres and degrees a second.
    speed: f32,
    climb: f32,
    turn: f32,
}

impl Actor {
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        Self {
            id: between(0.0, 1023.0) as u16,
            team: between(0.0, 3.9) as u8,
            flags: between(0.0, 15.9) as u8,
            heading: between(0.0, 360.0),
            health: between(0.0, 100.0),
            position: [(); 3].map(|()| between(-400.0, 400.0)),
            speed: between(3.0, 9.0),
            climb: between(-1.0, 1.0),
            turn: between(30.0, 120.0).copysign(between(-1.0, 1.0)),
        }
    }

    pub fn advance(&mut self) {
        self.heading = (self.heading + self.turn * TICK_SECONDS).rem_euclid(360.0);
        let (sin, cos) = (self.heading / 360.0 * TAU).sin_cos();
        let velocity = [cos * self.speed, self.climb, sin * self.speed];
        for (position, velocity) in self.position.iter_mut().zip(velocity) {
            *position += velocity * TICK_SECONDS;
        }
    }
}
