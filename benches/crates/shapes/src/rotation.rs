//! `three` and `rotation`: an id, a ranged position and a rotation in 32 bits.

use contest::contender::Message;
use contest::quantizer::Uniform;
use contest::senders::Quantize;
use fastrand::Rng;
use pack_core::Pack;

use crate::smallest_three;

const POSITION: Uniform = Uniform::new(16, -500.0, 500.0);

#[derive(
    Clone, Copy, Default, bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize,
)]
pub struct Codes {
    id: u16,
    position: [u16; 3],
    rotation: u32,
}

/// The two shapes differ only in pack's codec. The peers use smallest three for both.
macro_rules! body {
    ($Body:ident, $codec:ident) => {
        #[derive(Clone, Copy, Pack)]
        pub struct $Body {
            #[pack(bits = 12)]
            id: u16,
            #[quant(bits = 16, min = -500, max = 500)]
            position: [f32; 3],
            #[quant($codec, bits = 32)]
            rotation: [f32; 4],
        }

        impl $Body {
            pub fn sample(random: &mut Rng) -> Self {
                let (id, position) = (random.u16(..1 << 12), POSITION.sample_point(random));
                Self { id, position, rotation: smallest_three::sample(random) }
            }
        }

        impl Default for $Body {
            fn default() -> Self {
                Self { id: 0, position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
            }
        }

        impl Quantize for $Body {
            type Codes = Codes;

            #[inline(always)]
            fn is_faulty(&self) -> bool {
                (self.id >> 12 != 0)
                    | Uniform::refuses_point(self.position)
                    | smallest_three::refuses(self.rotation)
            }

            #[inline(always)]
            fn codes(&self) -> Codes {
                let position = POSITION.point_codes(self.position);
                Codes { id: self.id, position, rotation: smallest_three::code(self.rotation) }
            }

            #[inline(always)]
            fn out_of_range(codes: &Codes) -> bool {
                codes.id >> 12 != 0
            }

            #[inline(always)]
            fn from_codes(codes: &Codes) -> Self {
                let position = POSITION.point(codes.position);
                Self { id: codes.id, position, rotation: smallest_three::value(codes.rotation) }
            }
        }

        impl Message for $Body {
            fn matches(&self, decoded: &Self) -> bool {
                self.id == decoded.id
                    && POSITION.allows_point(self.position, decoded.position)
                    && smallest_three::allows(self.rotation, decoded.rotation)
            }

            fn faulty() -> Vec<Self> {
                let good = Self::default();
                vec![
                    Self { id: 1 << 12, ..good },
                    Self { position: [0.0, 0.0, f32::NAN], ..good },
                    Self { rotation: [0.0; 4], ..good },
                    Self { rotation: [0.0, f32::NAN, 0.0, 1.0], ..good },
                    Self { rotation: [f32::INFINITY, 0.0, 0.0, 1.0], ..good },
                ]
            }
        }
    };
}

body!(Three, smallest_three);
body!(Rotation, rotation);
