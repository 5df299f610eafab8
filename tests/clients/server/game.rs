//! A small world in two versions, with every way to be interpolated.

use std::collections::BTreeMap;

use pack_core::Pack;

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Pose {
    #[delta(scale = 0.001, predict = linear)]
    #[pack(velocity = velocity)]
    position: [f32; 3],
    #[quant(rotation, bits = 29)]
    rotation: [f32; 4],
    velocity: [f32; 3],
    #[quant(bits = 10, min = 0, max = 360, wrap)]
    heading: f32,
    #[pack(discrete)]
    zoom: f64,
    target: Option<f64>,
    #[pack(teleport)]
    life: u8,
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Entity {
    Ship {
        pose: Pose,
        #[pack(default = 5)]
        shield: u8,
        #[pack(default)]
        wheels: [f32; 6],
    },
    Depot {
        name: String,
        levels: BTreeMap<u8, f32>,
        trail: Vec<f32>,
        cargo: Vec<u8>,
    },
    Drone(f32),
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum OldEntity {
    Ship { pose: Pose },
    Depot { name: String, cargo: Vec<u8> },
}

#[derive(Debug, PartialEq, Pack)]
pub struct Input {
    #[quant(axis)]
    pub stick: [f32; 2],
    #[pack(range = 0..=9)]
    pub slot: u8,
}

pub fn pose(id: u64, tick: u64) -> Pose {
    let angle = (tick * (id + 1)) as f32 / 40.0;
    let (sin, cos) = angle.sin_cos();
    Pose {
        position: [9.0 * cos, 9.0 * sin, id as f32],
        rotation: [0.0, sin, 0.0, cos],
        velocity: [-sin, cos, 0.0].map(|part| part * 13.5 * (id + 1) as f32),
        heading: angle.to_degrees(),
        zoom: tick as f64,
        target: (tick % 50 < 40).then_some(f64::from(sin)),
        life: (tick / 33) as u8,
    }
}

pub fn ships(tick: u64) -> Vec<(u64, Entity)> {
    (0..4)
        .map(|id| {
            (
                id,
                Entity::Ship { pose: pose(id, tick), shield: tick as u8, wheels: [tick as f32; 6] },
            )
        })
        .collect()
}

/// The depot is too large for a packet, and the drones come and go.
pub fn world(tick: u64) -> Vec<(u64, Entity)> {
    let depot = Entity::Depot {
        name: format!("Depot {}", tick / 60),
        levels: [(1, tick as f32), (2 + (tick / 25) as u8, -(tick as f32))].into(),
        trail: vec![tick as f32; 1 + (tick / 45) as usize],
        cargo: (0..700).map(|at| (at * at % 251) as u8).collect(),
    };
    let drone = (10 + tick / 20, Entity::Drone(tick as f32));
    ships(tick).into_iter().chain([(u64::MAX, depot), drone]).collect()
}
