//! `#[derive(Columns)]`.

#[path = "../shared/bulk_law.rs"]
mod bulk_law;
mod deltas;
mod hostile;
mod kinds;
mod rows;
mod shapes;
mod wire;

use fastrand::Rng;
use pack_core::{Columns, Decode, Pack};

#[derive(Clone, Debug, PartialEq, Pack, Columns)]
struct Player {
    #[pack(bits = 10)]
    id: u16,
    #[pack(range = 0..=2)]
    team: u8,
    #[pack(bits = 4)]
    flags: u8,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    #[delta]
    health: f32,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
    #[pack(max_len = 7)]
    name: String,
}

impl Player {
    fn random(random: &mut Rng) -> Self {
        Self {
            id: random.u16(..1024),
            team: random.u8(..3),
            flags: random.u8(..16),
            heading: random.f32() * 360.0,
            health: random.f32() * 100.0,
            position: [(); 3].map(|()| random.f32() * 20.0 - 10.0),
            name: (0..random.u8(..8)).map(|_| random.lowercase()).collect(),
        }
    }

    /// What columns give back: only the packed fields have moved.
    fn stored(&self) -> Self {
        Self { position: self.position, ..snapped(self) }
    }
}

fn snapped<T: Decode + Clone>(value: &T) -> T {
    let mut value = value.clone();
    pack_core::snap(&mut value);
    value
}

fn players(count: usize, seed: u64) -> Vec<Player> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(|_| Player::random(&mut random)).collect()
}

fn columns_of(players: &[Player]) -> PlayerColumns {
    let mut columns = PlayerColumns::new();
    columns.extend_from_slice(players).unwrap();
    columns
}

fn rows_of(columns: &PlayerColumns) -> Vec<Player> {
    columns.iter().map(Player::from).collect()
}

/// Makes one random change, as a game would.
fn churn(columns: &mut PlayerColumns, random: &mut Rng) {
    let (other, index) = (Player::random(random), random.usize(..columns.len().max(1)));
    match (random.u8(..6), columns.get_mut(index)) {
        (0, Some(mut row)) => row.set_health(other.health).unwrap(),
        (1, Some(mut row)) => row.set_position(other.position).unwrap(),
        (2, Some(mut row)) => row.assign(&other).unwrap(),
        (3, Some(_)) => drop(columns.swap_remove(index)),
        _ => columns.push(&other).unwrap(),
    }
}
