//! A small game to record, and ways to record and play anything.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{Cursor, Read, Seek};
use std::ops::RangeInclusive;

use pack_core::Pack;
use pack_stream::{FileError, Recorder, RecorderOptions, Replay};

/// A tick, and its entities by rising id.
pub type Frame<T> = (u64, Vec<(u64, T)>);
pub type Frames<T> = Vec<Frame<T>>;

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Ship {
    #[delta(scale = 0.01)]
    pub position: [f32; 3],
    #[quant(smallest_three, bits = 32)]
    pub rotation: [f32; 4],
    #[pack(range = 0..=100)]
    pub hull: u8,
    pub docked: bool,
}

impl Ship {
    pub fn at(x: f32) -> Self {
        Self { position: [x, 0.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], hull: 100, docked: false }
    }
}

/// Up to four ships that come, go, tumble and rest, as they are read back. Some ticks are left out.
pub fn fleet(frames: usize) -> Frames<Ship> {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut ships, mut tick) = (BTreeMap::from([(0, Ship::at(0.0))]), 10);
    let mut frame = |_| {
        tick += if random.u8(..8) == 0 { random.u64(2..6) } else { 1 };
        let id = random.u64(1..4) * 1000;
        if random.u8(..6) == 0 && ships.remove(&id).is_none() {
            ships.insert(id, Ship::at(random.f32() * 100.0));
        }
        for ship in ships.values_mut() {
            ship.docked ^= random.u8(..20) == 0;
            if !ship.docked {
                let [x, y, z] = ship.position;
                ship.position = [x + 0.5, y + random.f32() * 0.1, z];
                let [a, b, c, d] = ship.rotation;
                ship.rotation = [a + 0.1 * d, b + 0.1 * c, c - 0.1 * b, d - 0.1 * a];
                ship.hull = ship.hull.saturating_sub(random.u8(..10) / 9);
            }
            pack_core::snap(ship);
        }
        (tick, ships.clone().into_iter().collect())
    };
    (0..frames).map(&mut frame).collect()
}

/// One entity, with one value a tick.
pub fn solo<T>(values: impl IntoIterator<Item = T>) -> Frames<T> {
    (0..).zip(values).map(|(tick, value)| (tick, vec![(0, value)])).collect()
}

pub fn pairs<T>(entities: &[(u64, T)]) -> impl DoubleEndedIterator<Item = (u64, &T)> {
    entities.iter().map(|(id, value)| (*id, value))
}

pub fn record<T: Pack>(frames: &Frames<T>, keyframe_interval: u64) -> Vec<u8> {
    let options = RecorderOptions::new().keyframe_interval(keyframe_interval);
    let mut recorder = Recorder::with_options(Vec::new(), options).unwrap();
    for (tick, entities) in frames {
        recorder.push(*tick, pairs(entities)).unwrap();
    }
    recorder.finish().unwrap()
}

pub fn open<T: Pack>(file: &[u8]) -> Result<Replay<T, Cursor<&[u8]>>, FileError> {
    Replay::open(Cursor::new(file))
}

pub fn next<T: Clone, R: Read + Seek>(
    replay: &mut Replay<T, R>,
) -> Result<Option<Frame<T>>, FileError> {
    let owned = |(id, value): (u64, &T)| (id, value.clone());
    Ok(replay.next_frame()?.map(|frame| (frame.tick(), frame.iter().map(owned).collect())))
}

/// The frames that can be read, and the ticks of each damaged chunk.
pub fn salvage<T: Clone, R: Read + Seek>(
    replay: &mut Replay<T, R>,
) -> (Frames<T>, Vec<RangeInclusive<u64>>) {
    let (mut frames, mut damage) = (Vec::new(), Vec::new());
    loop {
        match next(replay) {
            Ok(Some(frame)) => frames.push(frame),
            Ok(None) => return (frames, damage),
            Err(FileError::DamagedChunk { ticks, .. }) => damage.push(ticks),
            Err(error) => panic!("{error}"),
        }
    }
}

pub fn play<T: Pack + Clone>(file: &[u8]) -> Frames<T> {
    let (frames, damage) = salvage(&mut open(file).unwrap());
    assert_eq!(damage, []);
    frames
}

/// Checks that each value comes back as the plain wire would give it. Returns the file.
#[track_caller]
pub fn round_trip<T: Pack + Clone + PartialEq + Debug>(frames: &Frames<T>) -> Vec<u8> {
    let (file, mut snapped) = (record(frames, 512), frames.clone());
    for (_, value) in snapped.iter_mut().flat_map(|(_, entities)| entities) {
        pack_core::snap(value);
    }
    let played = play::<T>(&file);
    assert_eq!(played.len(), snapped.len());
    played.iter().zip(&snapped).for_each(|(played, snapped)| assert_eq!(played, snapped));
    file
}
