//! Recorded motion, beside other delta coders. All get the same integer codes, and baselines that
//! are six ticks old.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use harness::track::{self, Row};
use pack_core::Pack;
use pack_stream::{Ack, Frames, Receiver, Sender};

use crate::client::{BUDGET, Client};
use crate::peers;

/// Each track, and the steps in its unit of length.
pub const TRACKS: [(&str, f32); 5] = [
    ("rocket_league", 1.0),
    ("crowd", 1e3),
    ("football", 1e2),
    ("mocap", 1e3),
    ("camera_pose", 1e3),
];

/// Three coordinates from zero up; then the largest component of a rotation, and the other three.
pub type Codes = [u32; 7];
pub type Recording = [(u64, Vec<(u64, Codes)>)];

/// A contender: all its packets' bytes, and jobs that write them all and read them all.
pub struct Entry {
    pub bytes: usize,
    pub write: Box<dyn FnMut()>,
    pub read: Box<dyn FnMut()>,
}

#[derive(Debug, PartialEq, Pack)]
pub struct Point(#[delta(predict = linear)] [u32; 3]);

#[derive(Debug, PartialEq, Pack)]
pub struct Pose {
    position: Point,
    #[pack(bits = 2)]
    largest: u32,
    #[pack(bits = 10)]
    #[delta(predict = linear)]
    rotation: [u32; 3],
}

fn codes(row: &Row, least: [f32; 3], steps: f32) -> Codes {
    let [x, y, z] =
        [0, 1, 2].map(|axis| ((row.position[axis] - least[axis]) * steps).round() as u32);
    let q = row.rotation;
    let largest = (0..4).max_by(|&a, &b| q[a].abs().total_cmp(&q[b].abs())).unwrap();
    let [a, b, c] = [0, 1, 2].map(|index| {
        let component = q[index + usize::from(index >= largest)] * q[largest].signum();
        (component * std::f32::consts::SQRT_2 * 511.0 + 511.0).round() as u32
    });
    [x, y, z, largest as u32, a, b, c]
}

pub fn point([x, y, z, ..]: Codes) -> Point {
    Point([x, y, z])
}

pub fn pose(codes @ [_, _, _, largest, rotation @ ..]: Codes) -> Pose {
    Pose { position: point(codes), largest, rotation }
}

/// Also returns whether it has rotations.
pub fn recording(
    folder: &Path,
    name: &str,
    steps: f32,
) -> Result<(Box<Recording>, bool), Box<dyn Error>> {
    let path = folder.join(name).with_extension("csv");
    let rows = track::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let least =
        [0, 1, 2].map(|axis| rows.iter().map(|row| row.position[axis]).fold(f32::MAX, f32::min));
    Ok((track::frames(&rows, |row| codes(row, least, steps)).into(), rows[0].rotation != [0.0; 4]))
}

pub fn report(folder: &Path) -> Result<(), Box<dyn Error>> {
    println!("Bytes a packet / µs to write one / µs to read one\n");
    println!("| Track | pack | delta-pack | sdec |\n|---|---|---|---|");
    for (name, steps) in TRACKS {
        let (recording, rotates) = recording(folder, name, steps)?;
        let ours = if rotates { ours(&recording, pose) } else { ours(&recording, point) };
        let mut entries =
            [ours, peers::delta_pack(&recording, rotates), peers::sdec(&recording, rotates)];
        let mut jobs: Vec<&mut dyn FnMut()> = Vec::new();
        for entry in &mut entries {
            jobs.push(&mut *entry.write);
            jobs.push(&mut *entry.read);
        }
        let times = harness::race(Duration::from_millis(400), &mut jobs);
        let packets = recording.len() as f64;
        print!("| {name} |");
        for (entry, times) in entries.iter().zip(times.chunks(2)) {
            let [write, read] = [0, 1].map(|job| times[job] / packets / 1e3);
            print!(" {:.1} / {write:.2} / {read:.2} |", entry.bytes as f64 / packets);
        }
        println!();
    }
    Ok(())
}

/// A tick, its entities, and the ack that the server has by then.
type Tick<T> = (u64, Vec<(u64, T)>, Ack);

/// Also returns each tick's packet.
pub fn replicate<T: Pack + PartialEq>(
    recording: &Recording,
    value: fn(Codes) -> T,
) -> (Vec<Tick<T>>, Vec<Vec<u8>>) {
    let (mut frames, mut sender, mut client) = (Frames::new(), Sender::new(), Client::new(None));
    let (mut ticks, mut packets, mut packet) = (Vec::new(), Vec::new(), [0; BUDGET]);
    for (tick, entities) in recording {
        let entities: Vec<_> = entities.iter().map(|&(id, codes)| (id, value(codes))).collect();
        let ack = client.due_ack();
        sender.ack(ack);
        frames.push(*tick, entities.iter().map(|(id, value)| (*id, value))).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        client.receive(Some(&packet[..len]));
        assert!(entities.iter().all(|(id, value)| client.receiver.get(*id) == Some(value)));
        packets.push(packet[..len].to_vec());
        ticks.push((*tick, entities, ack));
    }
    (ticks, packets)
}

fn ours<T: Pack + PartialEq + 'static>(recording: &Recording, value: fn(Codes) -> T) -> Entry {
    let ((ticks, packets), mut packet) = (replicate(recording, value), [0; BUDGET]);
    Entry {
        bytes: packets.iter().map(Vec::len).sum(),
        write: Box::new(move || {
            let (mut frames, mut sender) = (Frames::new(), Sender::new());
            for (tick, entities, ack) in &ticks {
                sender.ack(*ack);
                frames.push(*tick, entities.iter().map(|(id, value)| (*id, value))).unwrap();
                black_box(sender.write(&frames, &mut packet).unwrap());
            }
        }),
        read: Box::new(move || {
            let mut receiver = Receiver::<T>::new();
            for packet in &packets {
                black_box(receiver.read(packet).unwrap());
            }
        }),
    }
}
