//! Profiles the deltas of a small simulated match, whose attributes were guessed.

use pack_core::profile::Profiler;
use pack_core::{Pack, Result};

#[derive(Pack, Clone)]
struct Player {
    #[quant(bits = 18, min = -2000, max = 2000)]
    position: [f32; 2],
    #[quant(bits = 8, min = 0, max = 10)]
    speed: f32,
    health: u32,
    #[pack(bits = 4)]
    target: Option<u8>,
}

fn step(player: &Player, tick: u16, random: &mut fastrand::Rng) -> Player {
    let time = f32::from(tick) / 60.0;
    let speed = 6.0 + 5.0 * (time / 3.0).sin();
    let (north, east) = (time / 7.0).sin_cos();
    let [x, y] = player.position;
    let is_hit = random.u8(..20) == 0;
    Player {
        position: [x + east * speed / 60.0, y + north * speed / 60.0],
        speed,
        health: if is_hit { random.u32(..=100) } else { player.health },
        target: if is_hit { random.bool().then(|| random.u8(..16)) } else { player.target },
    }
}

fn main() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut profiler = Profiler::new();
    let mut player = Player { position: [0.0; 2], speed: 0.0, health: 100, target: None };
    profiler.record(&player)?;
    for tick in 1..3600 {
        let next = step(&player, tick, &mut random);
        profiler.record_delta(&player, &next)?;
        player = next;
    }
    print!("{profiler}");
    Ok(())
}
