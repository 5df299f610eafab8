//! `scale` and `readme`: structs whose position is a multiple of 0.1, with no range declared.

use contest::contender::Message;
use contest::quantizer::{ROUNDER, Uniform};
use contest::senders::Quantize;
use fastrand::Rng;
use pack_core::Pack;

const HEALTH: Uniform = Uniform::new(8, 0.0, 100.0);

/// A position's quantizer. It rounds in f64, because its codes outgrow an f32's integers.
mod position {
    const STEP: f32 = 0.1;
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    const LIMIT: f32 = i32::MAX as f32 * STEP;

    /// Gives codes of up to 15 bits, sign included.
    pub fn sample(random: &mut fastrand::Rng) -> [f32; 3] {
        [(); 3].map(|()| 3200.0 * random.f32() - 1600.0)
    }

    #[inline(always)]
    pub fn refuses([x, y, z]: [f32; 3]) -> bool {
        !((x.abs() < LIMIT) & (y.abs() < LIMIT) & (z.abs() < LIMIT))
    }

    #[inline(always)]
    pub fn codes([x, y, z]: [f32; 3]) -> [i32; 3] {
        let code = |value| (f64::from(value) * 10.0 + ROUNDER).to_bits() as i32;
        [code(x), code(y), code(z)]
    }

    #[inline(always)]
    pub fn value([x, y, z]: [i32; 3]) -> [f32; 3] {
        [x as f32 * STEP, y as f32 * STEP, z as f32 * STEP]
    }

    pub fn allows(value: [f32; 3], decoded: [f32; 3]) -> bool {
        value.iter().zip(decoded).all(|(a, b)| (a - b).abs() <= 0.52 * STEP)
    }
}

#[derive(Clone, Copy, Default, Pack)]
pub struct Unit {
    #[pack(bits = 12)]
    id: u16,
    #[delta(scale = 0.1)]
    position: [f32; 3],
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
}

#[derive(
    Clone, Copy, Default, bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize,
)]
pub struct UnitCodes {
    id: u16,
    position: [i32; 3],
    health: u8,
}

impl Unit {
    pub fn sample(random: &mut Rng) -> Self {
        let id = random.u16(..1 << 12);
        Self { id, position: position::sample(random), health: HEALTH.sample(random) }
    }
}

impl Quantize for Unit {
    type Codes = UnitCodes;

    #[inline(always)]
    fn is_faulty(&self) -> bool {
        (self.id >> 12 != 0) | position::refuses(self.position) | self.health.is_nan()
    }

    #[inline(always)]
    fn codes(&self) -> UnitCodes {
        let health = HEALTH.code(self.health) as u8;
        UnitCodes { id: self.id, position: position::codes(self.position), health }
    }

    #[inline(always)]
    fn out_of_range(codes: &UnitCodes) -> bool {
        codes.id >> 12 != 0
    }

    #[inline(always)]
    fn from_codes(codes: &UnitCodes) -> Self {
        let health = HEALTH.value(codes.health.into());
        Self { id: codes.id, position: position::value(codes.position), health }
    }
}

impl Message for Unit {
    fn matches(&self, decoded: &Self) -> bool {
        self.id == decoded.id
            && position::allows(self.position, decoded.position)
            && HEALTH.allows(self.health, decoded.health)
    }

    fn faulty() -> Vec<Self> {
        let good = Self::default();
        let far = [f32::NAN, f32::INFINITY, 3e8].map(|y| Self { position: [0.0, y, 0.0], ..good });
        [&far[..], &[Self { id: 1 << 12, ..good }, Self { health: f32::NAN, ..good }]].concat()
    }
}

/// The struct of the README's first example.
#[derive(Clone, Copy, Default, Pack)]
#[pack(max_bits = 160)]
pub struct Player {
    #[pack(bits = 10)]
    id: u16,
    #[pack(range = 0..=3)]
    team: u8,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
}

#[derive(
    Clone, Copy, Default, bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize,
)]
pub struct PlayerCodes {
    id: u16,
    team: u8,
    heading: u8,
    health: u8,
    position: [i32; 3],
}

impl Player {
    const HEADING_STEP: f32 = 360.0 / 256.0;

    pub fn sample(random: &mut Rng) -> Self {
        Self {
            id: random.u16(..1 << 10),
            team: random.u8(..4),
            heading: 360.0 * random.f32(),
            health: HEALTH.sample(random),
            position: position::sample(random),
        }
    }
}

impl Quantize for Player {
    type Codes = PlayerCodes;

    #[inline(always)]
    fn is_faulty(&self) -> bool {
        (self.id >> 10 | u16::from(self.team >> 2) != 0)
            | (!self.heading.is_finite() | self.health.is_nan())
            | position::refuses(self.position)
    }

    #[inline(always)]
    fn codes(&self) -> PlayerCodes {
        PlayerCodes {
            id: self.id,
            team: self.team,
            // Keeping the low byte wraps the angle.
            heading: (self.heading * (1.0 / Self::HEADING_STEP) + ROUNDER).to_bits() as u8,
            health: HEALTH.code(self.health) as u8,
            position: position::codes(self.position),
        }
    }

    #[inline(always)]
    fn out_of_range(codes: &PlayerCodes) -> bool {
        codes.id >> 10 | u16::from(codes.team >> 2) != 0
    }

    #[inline(always)]
    fn from_codes(codes: &PlayerCodes) -> Self {
        Self {
            id: codes.id,
            team: codes.team,
            heading: f32::from(codes.heading) * Self::HEADING_STEP,
            health: HEALTH.value(codes.health.into()),
            position: position::value(codes.position),
        }
    }
}

impl Message for Player {
    fn matches(&self, decoded: &Self) -> bool {
        let turn = (self.heading - decoded.heading).abs();
        (self.id, self.team) == (decoded.id, decoded.team)
            && turn.min(360.0 - turn) <= 0.52 * Self::HEADING_STEP
            && HEALTH.allows(self.health, decoded.health)
            && position::allows(self.position, decoded.position)
    }

    fn faulty() -> Vec<Self> {
        let good = Self::default();
        vec![
            Self { id: 1 << 10, ..good },
            Self { team: 4, ..good },
            Self { heading: f32::INFINITY, ..good },
            Self { health: f32::NAN, ..good },
            Self { position: [f32::NAN, 0.0, 0.0], ..good },
            Self { position: [0.0, 0.0, -3e8], ..good },
        ]
    }
}
