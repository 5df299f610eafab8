//! A run of world updates: lists of entities with optional parts and short lists.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use fastrand::Rng;
use harness::track;

use crate::records;

records! {
    pub enum Kind { Ball, Car, Boat, Plane, Crate }

    pub struct Entity {
        id: u32,
        kind: Option<Kind>,
        position: [f32; 3],
        heading: u16,
        driver: Option<u16>,
        boost: u8,
        wheels: Vec<bool>,
        hits: Vec<u16>,
    }

    pub struct Update {
        tick: u64,
        entities: Vec<Entity>,
        terrain: Vec<u8>,
    }
}

/// The recording gives ticks, ids, positions and headings. The rest is made up.
pub fn recorded(path: &Path) -> Result<Vec<Update>, Box<dyn Error>> {
    let (rows, random) = (track::read(path)?, &mut Rng::with_seed(4));
    let mut boosts = BTreeMap::new();
    let mut entity = |row: &track::Row| {
        let (is_car, is_new) = (!row.id.is_multiple_of(7), !boosts.contains_key(&row.id));
        let boost: &mut u8 = boosts.entry(row.id).or_default();
        *boost = if random.u8(..50) == 0 { 100 } else { boost.saturating_sub(random.u8(..3)) };
        Entity {
            id: row.id as u32,
            kind: is_new.then_some(if is_car { Kind::Car } else { Kind::Ball }),
            position: row.position,
            heading: (row.rotation[2].atan2(row.rotation[3]) * 10_430.0 + 32_768.0) as u16,
            driver: is_car.then_some(row.id as u16 % 7),
            boost: *boost,
            wheels: vec![row.position[2] < 20.0; if is_car { 4 } else { 0 }],
            hits: Vec::from_iter((random.u8(..40) == 0).then(|| random.u16(..200))),
        }
    };
    let update = |rows: &[track::Row]| Update {
        tick: rows[0].tick,
        entities: rows.iter().map(&mut entity).collect(),
        terrain: Vec::new(),
    };
    Ok(rows.chunk_by(|a, b| a.tick == b.tick).map(update).collect())
}

/// No update resembles the one before.
pub fn uniform(count: u64) -> Vec<Update> {
    let random = &mut Rng::with_seed(5);
    let kinds = [Kind::Ball, Kind::Car, Kind::Boat, Kind::Plane, Kind::Crate];
    let entity = |random: &mut Rng| Entity {
        id: random.u32(..),
        kind: random.bool().then(|| kinds[random.usize(..kinds.len())].clone()),
        position: [(); 3].map(|()| 3000.0 * random.f32() - 1500.0),
        heading: random.u16(..),
        driver: random.bool().then(|| random.u16(..500)),
        boost: random.u8(..=100),
        wheels: (0..random.u8(..6)).map(|_| random.bool()).collect(),
        hits: (0..random.u8(..3)).map(|_| random.u16(..)).collect(),
    };
    let update = |tick| Update {
        tick,
        entities: (0..random.u8(5..40)).map(|_| entity(random)).collect(),
        terrain: (0..random.u8(..120)).map(|_| random.u8(..)).collect(),
    };
    (0..count).map(update).collect()
}
