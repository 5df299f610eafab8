//! Reading packets as another version of their type, against reading them as they are.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use harness::track::{self, Row};
use pack_core::{Pack, TypeSchema};
use pack_stream::{Frames, Receiver, ReplicationOptions, Sender};

use crate::client::{BUDGET, Client};

macro_rules! entities {
    ($($name:ident { $($fields:tt)* })*) => {$(
        #[derive(Pack)]
        enum $name {
            Body { $($fields)* },
            Marker(u8),
        }
    )*};
}

entities! {
    Written {
        #[delta(scale = 0.001, predict = linear)] position: [f32; 3],
        #[quant(rotation, bits = 29)] #[delta] rotation: [f32; 4],
        #[pack(range = 0..=100)] health: u8,
        #[pack(max_len = 15)] name: String,
        shielded: bool,
    }
    Fewer {
        #[delta(scale = 0.001, predict = linear)] position: [f32; 3],
        #[quant(rotation, bits = 29)] #[delta] rotation: [f32; 4],
        #[pack(max_len = 15)] name: String,
    }
    More {
        #[delta(scale = 0.001, predict = linear)] position: [f32; 3],
        #[quant(rotation, bits = 29)] #[delta] rotation: [f32; 4],
        #[pack(default = 3)] lives: u8,
        #[pack(range = 0..=100)] health: u8,
        #[pack(max_len = 15)] name: String,
        shielded: bool,
        #[pack(default)] team: Option<u8>,
    }
    Reworked {
        shielded: bool,
        #[pack(max_len = 31)] name: String,
        health: u16,
        #[quant(rotation, bits = 29)] #[delta] rotation: [f32; 4],
        #[delta(scale = 0.002)] position: [f32; 3],
    }
}

fn packets(rows: &[Row]) -> Vec<Vec<u8>> {
    let (mut frames, mut sender) = (Frames::new(), Sender::new());
    let (mut client, mut packet) = (Client::<Written>::new(None), [0; BUDGET]);
    let body = |&Row { id, position, rotation, .. }: &Row| {
        let rotation = if rotation == [0.0; 4] { [0.0, 0.0, 0.0, 1.0] } else { rotation };
        (
            id,
            Written::Body { position, rotation, health: 100, name: String::new(), shielded: false },
        )
    };
    let write = |(tick, rows): &(u64, Vec<(u64, Row)>)| {
        let bodies = Vec::from_iter(rows.iter().map(|(_, row)| body(row)));
        sender.ack(client.due_ack());
        frames.push(*tick, bodies.iter().map(|(id, body)| (*id, body))).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        client.receive(Some(&packet[..len]));
        packet[..len].to_vec()
    };
    track::frames(rows, Row::clone).iter().map(write).collect()
}

fn read_all<T>(mut receiver: Receiver<T>, packets: &[Vec<u8>]) {
    for packet in packets {
        black_box(receiver.read(packet).unwrap());
    }
    assert!(!receiver.is_empty() && receiver.rejections().is_empty());
}

fn for_peer<T: Pack>(peer: &TypeSchema) -> Receiver<T> {
    Receiver::for_peer(peer, ReplicationOptions::new()).unwrap()
}

pub fn report(folder: &Path) -> Result<(), Box<dyn Error>> {
    println!(
        "| Track | Plain, µs | Equal schemas | Two fields fewer | Two more | Reordered, and three codecs changed |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for name in ["rocket_league", "football", "mocap"] {
        let packets = packets(&track::read(&folder.join(name).with_extension("csv"))?);
        let peer = TypeSchema::of::<Written>();
        let times = harness::race(
            Duration::from_secs(2),
            &mut [
                &mut || read_all(Receiver::<Written>::new(), &packets),
                &mut || read_all(for_peer::<Written>(&peer), &packets),
                &mut || read_all(for_peer::<Fewer>(&peer), &packets),
                &mut || read_all(for_peer::<More>(&peer), &packets),
                &mut || read_all(for_peer::<Reworked>(&peer), &packets),
            ],
        );
        print!("| {name} | {:.1} |", times[0] / packets.len() as f64 / 1e3);
        times[1..].iter().for_each(|time| print!(" {:.2}× |", time / times[0]));
        println!();
    }
    Ok(())
}
