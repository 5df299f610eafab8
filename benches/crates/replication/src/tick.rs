//! A server's tick for 10,000 players and 64 clients, in units of B: the time that bitcode takes
//! to quantize and encode those players once.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use pack_core::Pack;
use pack_stream::{Ack, AckStatus, Frames, Sender};

use crate::client::{BUDGET, Client};

const PLAYERS: usize = 10_000;
const CLIENTS: usize = 64;
/// Enough ticks for every client to get the whole world, and for buffers to reach their sizes.
const JOINING: u64 = 300;
const TIMED: u64 = 300;
const TICK_SECONDS: f32 = 1.0 / 60.0;

trait Player: Pack + Copy + PartialEq {
    fn of(actor: &Actor) -> Self;
}

macro_rules! player {
    ($name:ident, #[$delta:meta]) => {
        #[derive(Clone, Copy, PartialEq, Pack)]
        #[pack(bits = 80)]
        struct $name {
            #[pack(bits = 10)]
            id: u16,
            #[pack(bits = 2)]
            team: u8,
            #[pack(bits = 4)]
            flags: u8,
            #[quant(bits = 8, min = 0, max = 360, wrap)]
            #[$delta]
            heading: f32,
            #[quant(bits = 8, min = 0, max = 100)]
            health: f32,
            #[quant(bits = 16, min = -500, max = 500)]
            #[$delta]
            position: [f32; 3],
        }

        impl Player for $name {
            fn of(actor: &Actor) -> Self {
                let Actor { id, team, flags, heading, health, position, .. } = *actor;
                Self { id, team, flags, heading, health, position }
            }
        }
    };
}

player!(Differenced, #[delta]);
player!(Predicted, #[delta(predict = linear)]);

struct Actor {
    id: u16,
    team: u8,
    flags: u8,
    heading: f32,
    health: f32,
    position: [f32; 3],
    /// In metres and degrees a second.
    speed: f32,
    climb: f32,
    turn: f32,
}

impl Actor {
    fn random(random: &mut fastrand::Rng) -> Self {
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        Self {
            id: between(0.0, 1023.0) as u16,
            team: between(0.0, 3.9) as u8,
            flags: between(0.0, 15.9) as u8,
            heading: between(0.0, 360.0),
            health: between(0.0, 100.0),
            position: [(); 3].map(|()| between(-400.0, 400.0)),
            speed: between(3.0, 9.0),
            climb: between(-1.0, 1.0),
            turn: between(30.0, 120.0).copysign(between(-1.0, 1.0)),
        }
    }

    fn advance(&mut self) {
        self.heading = (self.heading + self.turn * TICK_SECONDS).rem_euclid(360.0);
        let (sin, cos) = (self.heading / 360.0 * TAU).sin_cos();
        let velocity = [cos * self.speed, self.climb, sin * self.speed];
        for (position, velocity) in self.position.iter_mut().zip(velocity) {
            *position += velocity * TICK_SECONDS;
        }
    }
}

#[derive(bitcode::Encode)]
struct Quantized(u16, u8, u8, u8, u8, [u16; 3]);

/// Returns a function that measures B, with the caches warm.
fn unit(actors: &[Actor]) -> impl FnMut() -> Duration + use<> {
    // Adding 2²³ rounds, and leaves the integer in the low bits.
    let code = |steps: f32| (steps + 8_388_608.0).to_bits() as u16;
    let players: Vec<_> = actors.iter().map(Differenced::of).collect();
    let (mut buffer, mut quantized) = (bitcode::Buffer::new(), Vec::new());
    let mut encode = move || {
        let start = Instant::now();
        quantized.clear();
        quantized.extend(black_box(&players).iter().map(|player| {
            let position = player.position.map(|x| code((x.clamp(-500.0, 500.0) + 500.0) * 65.535));
            let heading = code(player.heading * (256.0 / 360.0)) as u8;
            let health = code(player.health.clamp(0.0, 100.0) * 2.55) as u8;
            Quantized(player.id, player.team, player.flags, heading, health, position)
        }));
        black_box(buffer.encode(&quantized));
        start.elapsed()
    };
    move || encode().min(encode()).min(encode())
}

#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    Moving,
    ByDistance,
    AtRest,
}

pub fn report(only: &str) {
    println!(
        "| Fields | Scene | B, µs | Least tick, B | Median tick, B | Updates a packet | Bytes a packet | Longest wait | Allocations |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let rows = [
        ("`#[delta]`", "moving", Scenario::Moving, run::<Differenced> as fn(_) -> _),
        ("`#[delta]`", "distance", Scenario::ByDistance, run::<Differenced>),
        ("`predict = linear`", "moving", Scenario::Moving, run::<Predicted>),
        ("`predict = linear`", "distance", Scenario::ByDistance, run::<Predicted>),
        ("Either", "rest", Scenario::AtRest, run::<Predicted>),
    ];
    for (fields, name, scenario, run) in rows.into_iter().filter(|row| row.1.contains(only)) {
        println!("| {fields} | {name} | {} |", run(scenario));
    }
}

struct Server<P> {
    frames: Frames<P>,
    senders: Vec<Sender<P>>,
    packets: Vec<([u8; BUDGET], usize)>,
}

impl<P: Player> Server<P> {
    /// All that is timed. Client `i` plays the player `i`.
    #[inline(never)]
    fn tick(&mut self, tick: u64, players: &[P], positions: Option<&[[f32; 3]]>, ack: Ack) {
        self.frames.push(tick, (0..).zip(players)).unwrap();
        let clients = self.senders.iter_mut().zip(&mut self.packets).enumerate();
        for (client, (sender, (packet, len))) in clients {
            assert_ne!(sender.ack(ack), AckStatus::Refused);
            *len = match positions {
                None => sender.write(&self.frames, packet),
                Some(positions) => sender.write_with(&self.frames, packet, |id| {
                    nearness(positions[client], positions[id as usize])
                }),
            }
            .unwrap();
        }
    }
}

/// 1 for a player at the eye, and a third at a kilometre.
fn nearness(eye: [f32; 3], position: [f32; 3]) -> f32 {
    let squared: f32 = eye.iter().zip(position).map(|(a, b)| (a - b) * (a - b)).sum();
    500.0 / (500.0 + squared.sqrt())
}

fn run<P: Player>(scenario: Scenario) -> String {
    let mut random = fastrand::Rng::with_seed(5);
    let mut actors: Vec<_> = (0..PLAYERS).map(|_| Actor::random(&mut random)).collect();
    let count = if scenario == Scenario::AtRest { 0 } else { PLAYERS / 10 };
    let movers = random.choose_multiple(0..PLAYERS, count);
    let mut players: Vec<_> = actors.iter().map(P::of).collect();
    let mut positions: Vec<_> = actors.iter().map(|actor| actor.position).collect();
    let mut server = Server {
        frames: Frames::new(),
        senders: (0..CLIENTS).map(|_| Sender::new()).collect(),
        packets: vec![([0; BUDGET], 0); CLIENTS],
    };

    // Clients whose first packets were alike, and who lose none, send the same acks. So one
    // receiver answers for all, and the server keeps the caches to itself, as in a real game.
    let mut client = Client::new(None);

    // B is measured between the ticks, so that a slow spell of the machine strikes both alike.
    let (mut measure_unit, mut units, mut times) = (unit(&actors), Vec::new(), Vec::new());
    let (mut updates, mut bytes, mut wait, mut allocations) = (0, 0, 0, 0);
    for tick in 0..JOINING + TIMED {
        for &mover in &movers {
            actors[mover].advance();
            (players[mover], positions[mover]) = (P::of(&actors[mover]), actors[mover].position);
        }
        let positions = (scenario == Scenario::ByDistance && tick > 0).then_some(&positions[..]);
        let ack = client.due_ack();
        let start = Instant::now();
        let heap = allocation_counter::measure(|| server.tick(tick, &players, positions, ack));
        let time = start.elapsed();
        let (packet, len) = &server.packets[0];
        client.receive(Some(&packet[..*len]));
        if tick >= JOINING {
            updates += server.senders.iter().map(|sender| sender.stats().sent).sum::<usize>();
            bytes += server.packets.iter().map(|(_, len)| len).sum::<usize>();
            let watched = &client.receiver;
            assert_eq!(watched.len(), PLAYERS);
            for id in movers.iter().map(|&mover| mover as u64) {
                let updated_at = watched.updated_at(id).unwrap();
                assert!(watched.get(id).copied() == server.frames.get(updated_at, id));
                wait = wait.max(tick - updated_at);
            }
            allocations += heap.count_total;
            times.push(time);
            units.push(measure_unit());
        }
    }
    times.sort();
    units.sort();
    let [least, median] = [0, times.len() / 2].map(|at| times[at].div_duration_f64(units[at]));
    let packets = (TIMED as usize * CLIENTS) as f64;
    format!(
        "{:.1} | {least:.1} | {median:.1} | {:.0} | {:.1} | {wait} | {allocations}",
        units[0].as_secs_f64() * 1e6,
        updates as f64 / packets,
        bytes as f64 / packets,
    )
}
