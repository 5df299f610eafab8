//! The costs that must not grow: a client that never acks, and the join of a large world.

use std::time::{Duration, Instant};

use pack_stream::{Frames, Sender};

use crate::client::{BUDGET, Client};
use crate::players::{Actor, Player, Predicted};

fn players(count: usize) -> Vec<Predicted> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..count).map(|_| Predicted::of(&Actor::random(&mut random))).collect()
}

fn priority(id: u64) -> u64 {
    1 + id.wrapping_mul(0x9e37_79b9) % 100
}

pub fn report() {
    println!("| Ticks of silence | `write_with`, µs | The sender's heap, kB |\n|--:|--:|--:|");
    silence();
    println!(
        "\n| Entities joined | Packets | `write_with` in all, ms | ns an entity |\n|--:|--:|--:|--:|"
    );
    for count in [10_000, 100_000, 1_000_000] {
        let (time, packets) = (0..3).map(|_| join(count)).min().unwrap();
        let (ms, each) = (time.as_secs_f64() * 1e3, time.as_secs_f64() * 1e9 / count as f64);
        println!("| {count} | {packets} | {ms:.1} | {each:.0} |");
    }
}

/// 1,000 entities, of which 10 are replaced each tick.
fn silence() {
    let (world, mut frames, mut sender) = (players(1000), Frames::new(), Sender::new());
    let (mut packet, mut heap, mut least) = ([0; BUDGET], 0, Duration::MAX);
    for tick in 1..=10_000 {
        frames
            .push(tick, (10 * tick..10 * tick + 1000).map(|id| (id, &world[id as usize % 1000])))
            .unwrap();
        let start = Instant::now();
        let write = || _ = sender.write_with(&frames, &mut packet, priority).unwrap();
        heap += allocation_counter::measure(write).bytes_current;
        least = if tick % 20 == 1 { start.elapsed() } else { least.min(start.elapsed()) };
        if [100, 300, 1000, 10_000].contains(&tick) {
            println!("| {tick} | {:.0} | {} |", least.as_secs_f64() * 1e6, heap / 1000);
        }
    }
}

fn join(count: usize) -> (Duration, u64) {
    let (mut frames, mut sender, mut client) =
        (Frames::new(), Sender::new(), Client::<Predicted>::new(None));
    frames.push(0, (0..).zip(&players(count))).unwrap();
    let (mut packet, mut time, mut packets) = ([0; BUDGET], Duration::ZERO, 0);
    while client.receiver.len() < count {
        sender.ack(client.due_ack());
        let start = Instant::now();
        let len = sender.write_with(&frames, &mut packet, priority).unwrap();
        (time, packets) = (time + start.elapsed(), packets + 1);
        client.receive(Some(&packet[..len]));
    }
    (time, packets)
}
