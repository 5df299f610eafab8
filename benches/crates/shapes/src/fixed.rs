//! `fixed`: narrow integers and ranged floats, with the position in the middle.

use contest::contender::Message;
use contest::quantizer::Uniform;
use contest::senders::Quantize;
use fastrand::Rng;
use pack_core::Pack;

const FUEL: Uniform = Uniform::new(7, 0.0, 1.0);
const POSITION: Uniform = Uniform::new(14, -800.0, 800.0);
const SPEED: Uniform = Uniform::new(11, -20.0, 90.0);

#[derive(Clone, Copy, Default, Pack)]
pub struct Vehicle {
    #[pack(bits = 13)]
    id: u16,
    #[quant(bits = 7, min = 0, max = 1)]
    fuel: f32,
    braking: bool,
    #[quant(bits = 14, min = -800, max = 800)]
    position: [f32; 3],
    #[pack(bits = 3)]
    gear: u8,
    #[quant(bits = 11, min = -20, max = 90)]
    speed: f32,
}

#[derive(
    Clone, Copy, Default, bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize,
)]
pub struct Codes {
    id: u16,
    fuel: u8,
    braking: bool,
    position: [u16; 3],
    gear: u8,
    speed: u16,
}

impl Vehicle {
    pub fn sample(random: &mut Rng) -> Self {
        Self {
            id: random.u16(..1 << 13),
            fuel: FUEL.sample(random),
            braking: random.bool(),
            position: POSITION.sample_point(random),
            gear: random.u8(..8),
            speed: SPEED.sample(random),
        }
    }
}

impl Quantize for Vehicle {
    type Codes = Codes;

    #[inline(always)]
    fn is_faulty(&self) -> bool {
        (self.id >> 13 | u16::from(self.gear >> 3) != 0)
            | (self.fuel.is_nan() | self.speed.is_nan())
            | Uniform::refuses_point(self.position)
    }

    #[inline(always)]
    fn codes(&self) -> Codes {
        Codes {
            id: self.id,
            fuel: FUEL.code(self.fuel) as u8,
            braking: self.braking,
            position: POSITION.point_codes(self.position),
            gear: self.gear,
            speed: SPEED.code(self.speed) as u16,
        }
    }

    #[inline(always)]
    fn out_of_range(&Codes { id, fuel, position: [x, y, z], gear, speed, .. }: &Codes) -> bool {
        id >> 13 | (x | y | z) >> 14 | speed >> 11 | u16::from(fuel >> 7 | gear >> 3) != 0
    }

    #[inline(always)]
    fn from_codes(codes: &Codes) -> Self {
        Self {
            id: codes.id,
            fuel: FUEL.value(codes.fuel.into()),
            braking: codes.braking,
            position: POSITION.point(codes.position),
            gear: codes.gear,
            speed: SPEED.value(codes.speed.into()),
        }
    }
}

impl Message for Vehicle {
    fn matches(&self, decoded: &Self) -> bool {
        (self.id, self.braking, self.gear) == (decoded.id, decoded.braking, decoded.gear)
            && FUEL.allows(self.fuel, decoded.fuel)
            && POSITION.allows_point(self.position, decoded.position)
            && SPEED.allows(self.speed, decoded.speed)
    }

    fn faulty() -> Vec<Self> {
        let good = Self::default();
        vec![
            Self { id: 1 << 13, ..good },
            Self { fuel: f32::NAN, ..good },
            Self { position: [0.0, f32::NAN, 0.0], ..good },
            Self { gear: 8, ..good },
            Self { speed: f32::NAN, ..good },
        ]
    }
}
