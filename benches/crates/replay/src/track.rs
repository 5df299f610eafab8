//! Recorded motion, and the types that it is replayed as.

use std::io::{Cursor, Write};

pub use harness::track::{Row, read};
use pack_core::Pack;
use pack_stream::{Recorder, RecorderOptions, Replay};

pub trait Body: Pack + Copy + PartialEq {
    fn of(row: &Row) -> Self;
}

/// A position in steps of `1 / PER_UNIT`.
#[derive(Clone, Copy, PartialEq, Pack)]
pub struct Point<const PER_UNIT: u32> {
    #[delta(scale = 1.0 / PER_UNIT as f64)]
    position: [f32; 3],
}

#[derive(Clone, Copy, PartialEq, Pack)]
pub struct Pose<const PER_UNIT: u32> {
    #[delta(scale = 1.0 / PER_UNIT as f64)]
    position: [f32; 3],
    #[quant(smallest_three, bits = 32)]
    rotation: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Pack)]
pub struct Pose29<const PER_UNIT: u32> {
    #[delta(scale = 1.0 / PER_UNIT as f64)]
    position: [f32; 3],
    #[quant(rotation, bits = 29)]
    rotation: [f32; 4],
}

impl<const PER_UNIT: u32> Body for Point<PER_UNIT> {
    fn of(row: &Row) -> Self {
        Self { position: row.position }
    }
}

impl<const PER_UNIT: u32> Body for Pose<PER_UNIT> {
    fn of(row: &Row) -> Self {
        Self { position: row.position, rotation: row.rotation }
    }
}

impl<const PER_UNIT: u32> Body for Pose29<PER_UNIT> {
    fn of(row: &Row) -> Self {
        Self { position: row.position, rotation: row.rotation }
    }
}

/// Each tick, and all the entities alive at it.
pub struct Frames<T>(Vec<(u64, Vec<(u64, T)>)>);

impl<T: Body> Frames<T> {
    pub fn of(rows: &[Row]) -> Self {
        Self(harness::track::frames(rows, T::of))
    }

    pub fn record<W: Write>(&self, writer: W, options: RecorderOptions) -> W {
        let mut recorder = Recorder::with_options(writer, options).unwrap();
        for (tick, entities) in &self.0 {
            recorder.push(*tick, entities.iter().map(|(id, body)| (*id, body))).unwrap();
        }
        recorder.finish().unwrap()
    }

    /// A replay that has been checked to give every frame back.
    pub fn checked_replay(&self, options: RecorderOptions) -> Vec<u8> {
        let file = self.record(Vec::new(), options);
        let mut replay = Replay::<T, _>::open(Cursor::new(&file)).unwrap();
        for (tick, entities) in &self.0 {
            let mut entities = entities.clone();
            entities.iter_mut().for_each(|(_, body)| pack_core::snap(body));
            let frame = replay.next_frame().unwrap().unwrap();
            assert!(
                frame.tick() == *tick && frame.iter().map(|(id, body)| (id, *body)).eq(entities)
            );
        }
        file
    }
}
