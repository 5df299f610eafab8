//! `option`: a ranged position and two integers that are present at random.

use contest::contender::Message;
use contest::quantizer::Uniform;
use contest::senders::Quantize;
use fastrand::Rng;
use pack_core::Pack;

const POSITION: Uniform = Uniform::new(16, -500.0, 500.0);

#[derive(Clone, Copy, Default, Pack)]
pub struct Turret {
    #[quant(bits = 16, min = -500, max = 500)]
    position: [f32; 3],
    #[pack(bits = 12)]
    target: Option<u16>,
    ammo: Option<u8>,
}

#[derive(
    Clone, Copy, Default, bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize,
)]
pub struct Codes {
    position: [u16; 3],
    target: Option<u16>,
    ammo: Option<u8>,
}

impl Turret {
    pub fn sample(random: &mut Rng) -> Self {
        Self {
            position: POSITION.sample_point(random),
            target: random.bool().then(|| random.u16(..1 << 12)),
            ammo: random.bool().then(|| random.u8(..)),
        }
    }
}

impl Quantize for Turret {
    type Codes = Codes;

    #[inline(always)]
    fn is_faulty(&self) -> bool {
        Uniform::refuses_point(self.position) | (self.target.unwrap_or(0) >> 12 != 0)
    }

    #[inline(always)]
    fn codes(&self) -> Codes {
        Codes {
            position: POSITION.point_codes(self.position),
            target: self.target,
            ammo: self.ammo,
        }
    }

    #[inline(always)]
    fn out_of_range(codes: &Codes) -> bool {
        codes.target.unwrap_or(0) >> 12 != 0
    }

    #[inline(always)]
    fn from_codes(&Codes { position, target, ammo }: &Codes) -> Self {
        Self { position: POSITION.point(position), target, ammo }
    }
}

impl Message for Turret {
    fn matches(&self, decoded: &Self) -> bool {
        (self.target, self.ammo) == (decoded.target, decoded.ammo)
            && POSITION.allows_point(self.position, decoded.position)
    }

    fn faulty() -> Vec<Self> {
        let good = Self::default();
        vec![
            Self { position: [f32::NAN, 0.0, 0.0], ..good },
            Self { target: Some(1 << 12), ..good },
        ]
    }
}
