//! Sends a walk over a hill, across a bridge and into the river, mostly without heights.
//!
//! Run it with `cargo run --example ground`.

use pack_core::Pack;
use pack_core::geometry::{GroundCode, GroundQuantizer, Level, Up};

const CELL_BITS: u32 = 22;
const HEIGHT_BITS: u32 = 11;

#[derive(Pack)]
struct Moved {
    #[pack(bits = 7)]
    player: u8,
    position: GroundCode<CELL_BITS, HEIGHT_BITS>,
}

/// A game would ask its physics engine for the static colliders on the ray.
struct Valley {
    has_bridge: bool,
}

fn terrain(x: f32) -> f32 {
    ((x - 50.0).abs() / 4.0).min(6.0)
}

impl Level for Valley {
    fn raycast(&self, [x, z]: [f32; 2], hit: &mut dyn FnMut(f32)) {
        hit(terrain(x));
        if self.has_bridge && (26.0..74.0).contains(&x) && (48.0..52.0).contains(&z) {
            hit(6.0);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let valley = Valley { has_bridge: true };
    let (min, max) = ([0.0; 3], [100.0, 30.0, 100.0]);
    let ground = GroundQuantizer::<CELL_BITS, HEIGHT_BITS>::new(Up::Y, min, max, 0.03)?;
    println!("Every position arrives within {:.3} m.\n", ground.max_error());

    let walk = [
        ("on the hill", [10.0, terrain(10.0), 50.0]),
        ("on the bridge", [45.0, 6.0, 50.0]),
        ("jumping off", [45.0, 4.2, 53.0]),
        ("swimming", [49.0, 0.9, 51.0]),
        ("under the bridge", [58.0, terrain(58.0), 50.0]),
    ];
    let mut packet = Vec::new();
    for (place, position) in walk {
        let sent = Moved { player: 1, position: ground.quantize(position, &valley)? };
        packet = pack_core::encode(&sent)?;

        let received: Moved = pack_core::decode(&packet)?;
        let arrived = ground.dequantize(received.position, &valley)?;
        let bits = pack_core::bit_len(&sent.position)?;
        println!("{place:>16}: {bits} bits, {position:.3?} arrives as {arrived:.3?}");
    }

    let received: Moved = pack_core::decode(&packet)?;
    if let Err(error) = ground.dequantize(received.position, &Valley { has_bridge: false }) {
        println!("\nWithout the bridge, the last packet is an error: {error}.");
    }
    Ok(())
}
