//! What the server and the current clients send each other.

use pack_core::Pack;

/// The arena reaches so many metres from its centre.
pub const EDGE: f32 = 100.0;

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Entity {
    Player {
        #[pack(max_len = 15)]
        name: String,
        motion: Motion,
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        #[delta(predict = linear)]
        aim: f32,
        #[pack(range = 0..=100)]
        health: u8,
        #[pack(teleport)]
        respawns: u8,
        #[pack(owner_only)]
        private: Option<Private>,
        #[pack(default)]
        shielded: bool,
    },
    Prop {
        #[quant(step = 0.01, min = -EDGE, max = EDGE)]
        #[delta(predict = linear)]
        position: [f32; 2],
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        #[delta(predict = linear)]
        angle: f32,
        #[pack(skip)]
        slide: [f32; 2],
    },
    Shot {
        #[quant(step = 0.05, min = -EDGE, max = EDGE)]
        #[delta(predict = linear)]
        position: [f32; 2],
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        heading: f32,
        #[pack(bits = 5)]
        shooter: u8,
    },
    Drone {
        #[quant(step = 0.05, min = -EDGE, max = EDGE)]
        #[delta(predict = linear)]
        position: [f32; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Pack)]
pub struct Motion {
    #[quant(step = 0.01, min = -EDGE, max = EDGE)]
    #[delta(predict = linear)]
    #[pack(velocity = velocity)]
    pub position: [f32; 2],
    #[quant(step = 0.05, min = -16, max = 16)]
    #[delta(predict = linear)]
    pub velocity: [f32; 2],
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Private {
    #[pack(range = 0..=30)]
    pub ammo: u8,
    /// The tick of the last input that the server has applied.
    #[pack(varint)]
    pub last_input: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Pack)]
pub struct Controls {
    #[quant(axis)]
    pub thrust: [f32; 2],
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    pub aim: f32,
    pub fire: bool,
}

#[derive(Debug, Pack)]
pub struct Input {
    pub controls: Controls,
    #[pack(default)]
    pub shield: bool,
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Event {
    Joined { name: String },
    Killed { victim: u8, shooter: u8 },
    Blocked { player: u8 },
}
