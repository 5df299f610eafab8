//! What both sides share: the types. A datagram is an ack and then a packet, in either direction.

use pack_core::Pack;

pub const TICKS_A_SECOND: u64 = 60;
pub const DATAGRAM_BYTES: usize = 1200;

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Entity {
    Ship {
        #[delta(scale = 0.01, predict = linear)]
        position: [f32; 2],
        #[pack(max_len = 15)]
        name: String,
        #[pack(owner_only)]
        cargo: Option<Cargo>,
    },
    Asteroid {
        #[delta(scale = 0.01, predict = linear)]
        position: [f32; 2],
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        #[delta(predict = linear)]
        spin: f32,
    },
    Mine {
        #[quant(step = 0.5, min = -500, max = 500)]
        position: [f32; 2],
    },
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Cargo {
    #[quant(step = 0.5, min = 0, max = 100)]
    pub fuel: f32,
    #[pack(range = 0..=20)]
    pub mines: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Pack)]
pub struct Controls {
    #[quant(axis)]
    #[delta]
    pub thrust: [f32; 2],
    pub lay_mine: bool,
}
