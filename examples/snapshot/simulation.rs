//! A match of 64 players who run, turn, stand, take damage and respawn, for 30 s at 30 Hz.

use fastrand::Rng;

use crate::Player;
use crate::measure::Track;

const PLAYERS: u32 = 64;
const TICKS: u64 = 900;
/// In metres a tick.
const SPEED: f32 = 0.2;

pub fn play() -> Vec<Track<Player>> {
    let mut rng = Rng::with_seed(1);
    (0..PLAYERS).map(|id| life(id, &mut rng)).collect()
}

fn spawn(id: u32, rng: &mut Rng) -> Player {
    let [x, z] = [(); 2].map(|()| rng.f32() * 400.0 - 200.0);
    let (team, heading) = (id as u8 % 4, rng.f32() * 360.0);
    Player { id, team, flags: 0, heading, health: 100.0, position: [x, ground(x, z), z] }
}

fn ground(x: f32, z: f32) -> f32 {
    4.0 * (x / 30.0).sin() * (z / 45.0).cos()
}

fn life(id: u32, rng: &mut Rng) -> Track<Player> {
    let (mut player, mut running, mut turn) = (spawn(id, rng), true, 0.0);
    let step = |tick| {
        match rng.u8(..100) {
            0 => running = !running,
            1 => player.flags = rng.u32(..16),
            2 => player.health -= rng.f32() * 30.0,
            3..6 => turn = rng.f32() * 8.0 - 4.0,
            6..12 => turn = 0.0,
            _ => {}
        }
        if player.health <= 0.0 {
            player = spawn(id, rng);
        } else if running {
            player.heading += turn;
            let (sin, cos) = player.heading.to_radians().sin_cos();
            let (x, z) = (player.position[0] + SPEED * cos, player.position[2] + SPEED * sin);
            player.position = [x, ground(x, z), z];
        }
        (tick, player.clone())
    };
    (0..TICKS).map(step).collect()
}
