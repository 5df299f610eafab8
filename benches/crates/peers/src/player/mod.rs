//! The `player` and `unaligned` workloads.

mod bit_fields;
mod formats;
#[cfg(feature = "more-peers")]
mod more_formats;
mod senders;

use contest::contender::{Contender, Message};
use contest::ours::{PackMany, PackOne};
use contest::quantizer::Uniform;
use contest::rivals::{Bitcode, Postcard, quantized_bitcode};
use contest::senders::{One, Quantize, Staged, Widened};
use pack_core::Pack;

use bit_fields::{Bilge, BitfieldStruct};
use formats::Wincode;
use senders::{Fixed, Fused, Streamed};

#[derive(Clone, Copy, Default, Pack)]
pub struct Player<const FLAGS: u32, const AXIS: u32> {
    #[pack(bits = 10)]
    id: u16,
    #[pack(bits = 2)]
    team: u8,
    #[pack(bits = FLAGS)]
    flags: u8,
    #[quant(bits = 8, min = 0, max = 360)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
    #[quant(bits = AXIS, min = -500, max = 500)]
    position: [f32; 3],
}

/// A quantized player, as the peers see it.
#[derive(
    Clone,
    Copy,
    Default,
    bitcode::Encode,
    bitcode::Decode,
    serde::Serialize,
    serde::Deserialize,
    wincode::SchemaWrite,
    wincode::SchemaRead,
)]
#[cfg_attr(feature = "more-peers", derive(bincode::Encode, bincode::Decode))]
#[cfg_attr(feature = "more-peers", derive(rkyv::Archive, rkyv::Serialize))]
#[repr(C)]
pub struct Codes {
    id: u16,
    team: u8,
    flags: u8,
    heading: u8,
    health: u8,
    position: [u16; 3],
}

impl<const FLAGS: u32, const AXIS: u32> Player<FLAGS, AXIS> {
    const HEADING: Uniform = Uniform::new(8, 0.0, 360.0);
    const HEALTH: Uniform = Uniform::new(8, 0.0, 100.0);
    const POSITION: Uniform = Uniform::new(AXIS, -500.0, 500.0);

    pub fn sample(count: usize) -> Vec<Self> {
        let mut random = fastrand::Rng::with_seed(1);
        let player = |_| Self {
            id: random.u16(..1 << 10),
            team: random.u8(..4),
            flags: random.u8(..1 << FLAGS),
            heading: Self::HEADING.sample(&mut random),
            health: Self::HEALTH.sample(&mut random),
            position: Self::POSITION.sample_point(&mut random),
        };
        (0..count).map(player).collect()
    }
}

impl<const FLAGS: u32, const AXIS: u32> Quantize for Player<FLAGS, AXIS> {
    type Codes = Codes;

    #[inline(always)]
    fn is_faulty(&self) -> bool {
        (self.id >> 10 | u16::from(self.team >> 2 | self.flags >> FLAGS) != 0)
            | (self.heading.is_nan() | self.health.is_nan())
            | Uniform::refuses_point(self.position)
    }

    #[inline(always)]
    fn codes(&self) -> Codes {
        Codes {
            id: self.id,
            team: self.team,
            flags: self.flags,
            heading: Self::HEADING.code(self.heading) as u8,
            health: Self::HEALTH.code(self.health) as u8,
            position: Self::POSITION.point_codes(self.position),
        }
    }

    /// For a bit field, the compiler sees that this is never so.
    #[inline(always)]
    fn out_of_range(codes: &Codes) -> bool {
        let [x, y, z] = codes.position;
        let small = codes.id >> 10 | u16::from(codes.team >> 2 | codes.flags >> FLAGS);
        u32::from(small) | u32::from(x | y | z) >> AXIS != 0
    }

    #[inline(always)]
    fn from_codes(codes: &Codes) -> Self {
        Self {
            id: codes.id,
            team: codes.team,
            flags: codes.flags,
            heading: Self::HEADING.value(codes.heading.into()),
            health: Self::HEALTH.value(codes.health.into()),
            position: Self::POSITION.point(codes.position),
        }
    }
}

impl<const FLAGS: u32, const AXIS: u32> Message for Player<FLAGS, AXIS> {
    fn matches(&self, decoded: &Self) -> bool {
        (self.id, self.team, self.flags) == (decoded.id, decoded.team, decoded.flags)
            && Self::HEADING.allows(self.heading, decoded.heading)
            && Self::HEALTH.allows(self.health, decoded.health)
            && Self::POSITION.allows_point(self.position, decoded.position)
    }

    fn faulty() -> Vec<Self> {
        let good = Self::default();
        vec![
            Self { id: 1 << 10, ..good },
            Self { team: 4, ..good },
            Self { flags: 1 << FLAGS, ..good },
            Self { heading: f32::NAN, ..good },
            Self { health: f32::NAN, ..good },
            Self { position: [0.0, 0.0, f32::NAN], ..good },
        ]
    }
}

/// Each player as a message of its own.
pub fn singly(players: &[Player<4, 16>]) -> Vec<Contender<'_>> {
    #[cfg(feature = "more-peers")]
    use more_formats::{Bincode, Deku, Naia, RkyvInPlace};
    vec![
        Contender::new("pack", players, PackOne::default()),
        Contender::memcpy(players, 1),
        Contender::new("wincode q", players, One::<Fused<Wincode>>::default()),
        Contender::new("bilge q", players, One::<Fused<Bilge<4, 16>>>::default()),
        Contender::new(
            "bitfield-struct q",
            players,
            One::<Fused<BitfieldStruct<4, 16>>>::default(),
        ),
        Contender::new("bitcode q", players, One::<Bitcode>::default()),
        Contender::new("postcard q", players, One::<Streamed<Postcard>>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("bincode q", players, One::<Streamed<Bincode>>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("rkyv q", players, One::<RkyvInPlace>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("naia-serde q", players, One::<Naia<4, 16>>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("deku q", players, One::<Streamed<Deku<4, 16>>>::default()),
    ]
}

/// All the players as one message. Rows that share a name are ways to use one peer.
pub fn batched<const F: u32, const A: u32>(batch: &[Vec<Player<F, A>>; 1]) -> Vec<Contender<'_>>
where
    Bilge<F, A>: Fixed,
    BitfieldStruct<F, A>: Fixed,
{
    let mut contenders = vec![
        Contender::new("pack", batch, PackMany::default()),
        Contender::memcpy(&batch[0], batch[0].len()),
        Contender::new("wincode q", batch, Fused::<Wincode>::default()),
        Contender::new("wincode q", batch, Staged::<Wincode, _, false>::default()),
        Contender::new("wincode q", batch, Staged::<Wincode, _, true>::default()),
        Contender::new("bilge q", batch, Fused::<Bilge<F, A>>::default()),
        Contender::new("bitfield-struct q", batch, Fused::<BitfieldStruct<F, A>>::default()),
        Contender::new("postcard q", batch, Streamed::<Postcard>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("bincode q", batch, Streamed::<more_formats::Bincode>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("rkyv q", batch, Staged::<more_formats::Rkyv, _, false>::default()),
        #[cfg(feature = "more-peers")]
        Contender::new("rkyv q", batch, Staged::<more_formats::Rkyv, _, true>::default()),
    ];
    contenders.extend(quantized_bitcode(batch));
    if cfg!(target_arch = "x86_64") {
        contenders.extend([
            Contender::new("wincode q, AVX2", batch, Widened::<Fused<Wincode>>::default()),
            Contender::new(
                "wincode q, AVX2",
                batch,
                Widened::<Staged<Wincode, _, false>>::default(),
            ),
            Contender::new("bilge q, AVX2", batch, Widened::<Fused<Bilge<F, A>>>::default()),
            Contender::new(
                "bitfield-struct q, AVX2",
                batch,
                Widened::<Fused<BitfieldStruct<F, A>>>::default(),
            ),
        ]);
    }
    contenders
}

/// The peers that are too slow to run on a million.
#[cfg(feature = "more-peers")]
pub fn slowly_batched<const F: u32, const A: u32>(
    batch: &[Vec<Player<F, A>>; 1],
) -> [Contender<'_>; 2]
where
    more_formats::Naia<F, A>: contest::senders::Whole<Codes>,
    more_formats::Deku<F, A>: senders::Variable,
{
    [
        Contender::new(
            "naia-serde q",
            batch,
            Staged::<more_formats::Naia<F, A>, _, false>::default(),
        ),
        Contender::new("deku q", batch, Streamed::<more_formats::Deku<F, A>>::default()),
    ]
}
