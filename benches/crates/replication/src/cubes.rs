//! The scene of Glenn Fiedler's snapshot compression challenge.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use pack_core::Pack;
use pack_stream::{Frames, Model, ReplicationOptions, Sender, Trainer};

use crate::client::{ACK_DELAY, BUDGET, Client};

const CUBES: usize = 901;
/// The ticks for which the first frame is held, so that the client has joined.
const JOINING: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Pack)]
struct Cube {
    #[pack(bits = 2)]
    largest: u8,
    #[pack(bits = 9)]
    #[delta(predict = linear)]
    rotation: [u16; 3],
    #[pack(bits = 18)]
    #[delta(predict = linear)]
    position: [i32; 3],
    interacting: bool,
}

fn read(path: &Path) -> Result<Vec<Cube>, Box<dyn Error>> {
    let file = File::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut bytes = Vec::new();
    liblzma::read::XzDecoder::new(file).read_to_end(&mut bytes)?;
    let cube = |record: &[[u8; 4]; 8]| {
        let [largest, a, b, c, x, y, z, interacting] = record.map(i32::from_le_bytes);
        let rotation = [a, b, c].map(|code| code as u16);
        Cube {
            largest: largest as u8,
            rotation,
            position: [x, y, z],
            interacting: interacting != 0,
        }
    };
    Ok(bytes.as_chunks().0.as_chunks().0.iter().map(cube).collect())
}

pub fn report(folder: &Path) -> Result<(), Box<dyn Error>> {
    let training = read(&folder.join("cubes_train.bin.xz"))?;
    let start = Instant::now();
    let mut trainer = Trainer::new(ACK_DELAY as u64);
    for (tick, frame) in (0..).zip(training.chunks(CUBES)) {
        trainer.push(tick, (0..).zip(frame))?;
    }
    let shipped = pack_core::encode(&trainer.finish())?;
    println!("The model takes {} bytes, and {:.1?} to train.\n", shipped.len(), start.elapsed());
    let model: Model<Cube> = pack_core::decode(&shipped)?;

    let recording = read(&folder.join("cubes.bin.xz"))?;
    println!("| Model | Loss | Bytes a packet | Largest | Ack, bytes | Write, µs | Read, µs |");
    println!("|---|---|---|---|---|---|---|");
    for (name, model) in [("None", None), ("Trained", Some(&model))] {
        for loss in [0.0, 0.05] {
            println!("| {name} | {:.0}% | {} |", loss * 100.0, play(&recording, model, loss));
        }
    }
    Ok(())
}

/// Packets and acks are each lost with the chance `loss`.
fn play(recording: &[Cube], model: Option<&Model<Cube>>, loss: f64) -> String {
    let (mut frames, mut client) = (Frames::new(), Client::new(model));
    let mut sender = Sender::with_options(ReplicationOptions::new(), model);
    let (mut random, mut packet) = (fastrand::Rng::with_seed(1), [0; BUDGET]);
    let (mut lengths, mut ack_bytes) = (Vec::new(), 0);
    let (mut writing, mut reading) = (Duration::ZERO, Duration::ZERO);
    let held = std::iter::repeat_n(&recording[..CUBES], JOINING);
    for (tick, frame) in held.chain(recording.chunks(CUBES)).enumerate() {
        let start = Instant::now();
        sender.ack(client.due_ack());
        frames.push(tick as u64, (0..).zip(frame)).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        let written = Instant::now();
        let arrives = random.f64() >= loss;
        client.receive(arrives.then_some(&packet[..len]));
        if random.f64() < loss {
            client.lose_ack();
        }
        if tick >= JOINING + ACK_DELAY {
            (writing, reading) = (writing + (written - start), reading + written.elapsed());
            lengths.push(len);
            ack_bytes += pack_core::encode(&client.receiver.ack()).unwrap().len();
            let equal = (0..).zip(frame).all(|(id, cube)| client.receiver.get(id) == Some(cube));
            assert!(equal || !arrives, "the client differs at tick {tick}");
        }
    }
    let mean = |sum: f64| sum / lengths.len() as f64;
    format!(
        "{:.1} | {} | {:.1} | {:.0} | {:.0}",
        mean(lengths.iter().sum::<usize>() as f64),
        lengths.iter().max().unwrap(),
        mean(ack_bytes as f64),
        mean(writing.as_secs_f64() * 1e6),
        mean(reading.as_secs_f64() * 1e6),
    )
}
