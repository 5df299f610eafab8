//! The `events` workload: small messages of six kinds, in random order.

use contest::contender::{Codec, Contender, Message};
use contest::ours::PackOne;
use contest::quantizer::Uniform;
use contest::rivals::{Bitcode, Postcard};
use pack_core::Pack;

use crate::general::Wincode;

const POSITION: Uniform = Uniform::new(16, -500.0, 500.0);
const DAMAGE: Uniform = Uniform::new(8, 0.0, 100.0);

#[derive(
    Clone,
    Default,
    PartialEq,
    Pack,
    bitcode::Encode,
    bitcode::Decode,
    serde::Serialize,
    serde::Deserialize,
    wincode::SchemaWrite,
    wincode::SchemaRead,
)]
#[cfg_attr(feature = "more-peers", derive(bincode::Encode, bincode::Decode))]
#[cfg_attr(feature = "more-peers", derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize))]
pub enum Event {
    #[default]
    Ping,
    Move(#[pack(bits = 10)] u16, #[quant(bits = 16, min = -500, max = 500)] [f32; 3]),
    Fire(#[pack(bits = 10)] u16, #[pack(bits = 4)] u8, #[pack(bits = 10)] Option<u16>),
    Damage(#[pack(bits = 10)] u16, #[quant(bits = 8, min = 0, max = 100)] f32),
    Chat(#[pack(bits = 10)] u16, #[pack(max_len = 31)] String),
    Inventory(#[pack(bits = 10)] u16, #[pack(bits = 10, max_len = 7)] Vec<u16>),
}

impl Event {
    pub fn sample(count: usize) -> Vec<Self> {
        let mut random = fastrand::Rng::with_seed(2);
        let random = &mut random;
        let id = |random: &mut fastrand::Rng| random.u16(..1 << 10);
        let event = |_| match random.u8(..6) {
            0 => Self::Ping,
            1 => Self::Move(id(random), [(); 3].map(|()| POSITION.sample(random))),
            2 => Self::Fire(id(random), random.u8(..16), random.bool().then(|| id(random))),
            3 => Self::Damage(id(random), DAMAGE.sample(random)),
            4 => {
                Self::Chat(id(random), (0..random.u8(4..=20)).map(|_| random.lowercase()).collect())
            }
            _ => Self::Inventory(id(random), (0..random.u8(..=7)).map(|_| id(random)).collect()),
        };
        (0..count).map(event).collect()
    }

    #[inline(always)]
    fn is_valid(&self) -> bool {
        match self {
            Self::Ping => true,
            Self::Move(id, [x, y, z]) => (*id < 1024) & !(x.is_nan() | y.is_nan() | z.is_nan()),
            Self::Fire(id, weapon, target) => (id | target.unwrap_or(0) < 1024) & (*weapon < 16),
            Self::Damage(id, amount) => (*id < 1024) & !amount.is_nan(),
            Self::Chat(id, text) => (*id < 1024) & (text.len() <= 31),
            Self::Inventory(id, items) => {
                (items.iter().fold(*id, |all, item| all | item) < 1024) & (items.len() <= 7)
            }
        }
    }
}

impl Message for Event {
    fn matches(&self, decoded: &Self) -> bool {
        match (self, decoded) {
            (Self::Move(id, to), Self::Move(same, near)) => {
                id == same && to.iter().zip(near).all(|(&to, &near)| POSITION.allows(to, near))
            }
            (Self::Damage(id, amount), Self::Damage(same, near)) => {
                id == same && DAMAGE.allows(*amount, *near)
            }
            _ => self == decoded,
        }
    }

    fn faulty() -> Vec<Self> {
        vec![
            Self::Move(0, [0.0, f32::NAN, 0.0]),
            Self::Fire(0, 16, None),
            Self::Damage(1024, 0.0),
            Self::Chat(0, "x".repeat(32)),
            Self::Inventory(0, vec![1024]),
        ]
    }
}

/// A peer, with the checks that pack makes.
#[derive(Default)]
struct Checked<C>(C);

impl<C: Codec<Event>> Codec<Event> for Checked<C> {
    #[inline(always)]
    fn encode(&mut self, event: &Event) -> Option<&[u8]> {
        if event.is_valid() { self.0.encode(event) } else { None }
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut Event) -> Option<()> {
        self.0.decode(bytes, target)?;
        target.is_valid().then_some(())
    }
}

pub fn contenders(events: &[Event]) -> Vec<Contender<'_>> {
    vec![
        Contender::new("pack", events, PackOne::default()),
        Contender::new("wincode", events, Checked::<Wincode>::default()),
        Contender::new("postcard", events, Checked::<Postcard>::default()),
        Contender::new("bitcode", events, Checked::<Bitcode>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("bincode", events, Checked::<crate::general::Bincode>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("rkyv", events, Checked::<crate::general::Rkyv>::default()),
    ]
}
