//! The types as they were before the patch, which added shields and drones.

use pack_core::Pack;

use crate::types::{Controls, EDGE, Motion, Private};

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Entity {
    Player {
        #[pack(max_len = 15)]
        name: String,
        motion: Motion,
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        aim: f32,
        #[pack(range = 0..=100)]
        health: u8,
        #[pack(teleport)]
        respawns: u8,
        #[pack(owner_only)]
        private: Option<Private>,
    },
    Prop {
        #[quant(step = 0.01, min = -EDGE, max = EDGE)]
        position: [f32; 2],
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        angle: f32,
    },
    Shot {
        #[quant(step = 0.05, min = -EDGE, max = EDGE)]
        position: [f32; 2],
        #[quant(bits = 8, min = 0, max = 360, wrap)]
        heading: f32,
        #[pack(bits = 5)]
        shooter: u8,
    },
}

#[derive(Debug, Pack)]
pub struct Input {
    pub controls: Controls,
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Event {
    Joined { name: String },
    Killed { victim: u8, shooter: u8 },
}
