//! A server's tick for 10,000 players and 64 clients, in units of B: the time that bitcode takes
//! to quantize and encode those players once.

use std::hint::black_box;
use std::time::{Duration, Instant};

use pack_stream::{Ack, AckStatus, Frames, Sender};

use crate::client::{BUDGET, Client};
use crate::players::{Actor, Differenced, Entity, Player, Predicted};

const PLAYERS: usize = 10_000;
const CLIENTS: usize = 64;
/// Enough ticks for every client to get the whole world, and for buffers to reach their sizes.
const JOINING: u64 = 300;
const TIMED: u64 = 300;
/// The rows take turns of so many ticks, so that a slow spell of the machine strikes them alike.
const TURN: u64 = 20;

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
        ("`#[delta]`", "moving", Scenario::Moving, scene::<Differenced> as fn(_) -> _),
        ("`#[delta]`", "distance", Scenario::ByDistance, scene::<Differenced>),
        ("`predict = linear`", "moving", Scenario::Moving, scene::<Predicted>),
        ("The same in an enum", "moving", Scenario::Moving, scene::<Entity<u8, 1>>),
        ("In one that can hold text", "moving", Scenario::Moving, scene::<Entity<String, 1>>),
        (
            "In one with a variant of 304 bits",
            "moving",
            Scenario::Moving,
            scene::<Entity<[u16; 19], 1>>,
        ),
        ("Three variants, mixed", "moving", Scenario::Moving, scene::<Entity<u8, 3>>),
        ("`predict = linear`", "distance", Scenario::ByDistance, scene::<Predicted>),
        ("The same in an enum", "distance", Scenario::ByDistance, scene::<Entity<u8, 1>>),
        ("Either", "rest", Scenario::AtRest, scene::<Predicted>),
    ];
    let rows = rows.into_iter().filter(|row| row.1.contains(only));
    let mut rows: Vec<_> = rows
        .map(|(fields, name, scenario, scene)| (fields, name, scene(scenario), Tally::default()))
        .collect();
    for start in (0..JOINING + TIMED).step_by(TURN as usize) {
        for (_, _, play, tally) in &mut rows {
            (start..start + TURN).for_each(|tick| play(tick, tally));
        }
    }
    for (fields, name, _, tally) in rows {
        println!("| {fields} | {name} | {} |", tally.cells());
    }
}

#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    units: Vec<Duration>,
    updates: usize,
    bytes: usize,
    wait: u64,
    allocations: u64,
}

impl Tally {
    fn cells(self) -> String {
        let Self { mut times, mut units, updates, bytes, wait, allocations } = self;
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
}

struct Server<P> {
    scenario: Scenario,
    actors: Vec<Actor>,
    movers: Vec<usize>,
    players: Vec<P>,
    positions: Vec<[f32; 3]>,
    frames: Frames<P>,
    senders: Vec<Sender<P>>,
    packets: Vec<([u8; BUDGET], usize)>,
}

impl<P: Player> Server<P> {
    fn new(scenario: Scenario) -> Self {
        let mut random = fastrand::Rng::with_seed(5);
        let actors: Vec<_> = (0..PLAYERS).map(|_| Actor::random(&mut random)).collect();
        let count = if scenario == Scenario::AtRest { 0 } else { PLAYERS / 10 };
        Self {
            scenario,
            movers: random.choose_multiple(0..PLAYERS, count),
            players: actors.iter().map(P::of).collect(),
            positions: actors.iter().map(|actor| actor.position).collect(),
            actors,
            frames: Frames::new(),
            senders: (0..CLIENTS).map(|_| Sender::new()).collect(),
            packets: vec![([0; BUDGET], 0); CLIENTS],
        }
    }

    fn simulate(&mut self) {
        for &mover in &self.movers {
            let actor = &mut self.actors[mover];
            actor.advance();
            (self.players[mover], self.positions[mover]) = (P::of(actor), actor.position);
        }
    }

    /// All that is timed. Client `i` plays the player `i`.
    #[inline(never)]
    fn tick(&mut self, tick: u64, acks: &[Ack]) {
        self.frames.push(tick, (0..).zip(&self.players)).unwrap();
        let clients = self.senders.iter_mut().zip(&mut self.packets).enumerate();
        for (client, (sender, (packet, len))) in clients {
            assert_ne!(sender.ack(acks[client % acks.len()]), AckStatus::Refused);
            let positions = &self.positions[..];
            *len = match self.scenario {
                Scenario::ByDistance => sender.write_with(&self.frames, packet, |id| {
                    nearness(positions[client], positions[id as usize])
                }),
                _ => sender.write(&self.frames, packet),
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

/// Plays a tick.
type Scene = Box<dyn FnMut(u64, &mut Tally)>;

/// Plays the scene with real receivers, and checks the first. Returns each tick's acks, and the
/// longest that a mover went unsent. Where all get the same packets, one receiver answers for all.
fn rehearse<P: Player>(scenario: Scenario) -> (Vec<Vec<Ack>>, u64) {
    let count = if scenario == Scenario::ByDistance { CLIENTS } else { 1 };
    let mut clients: Vec<_> = (0..count).map(|_| Client::<P>::new(None)).collect();
    let (mut server, mut wait) = (Server::<P>::new(scenario), 0);
    let play = |tick| {
        let acks: Vec<_> = clients.iter_mut().map(Client::due_ack).collect();
        server.simulate();
        server.tick(tick, &acks);
        for (client, (packet, len)) in clients.iter_mut().zip(&server.packets) {
            client.receive(Some(&packet[..*len]));
        }
        if tick >= JOINING {
            let watched = &clients[0].receiver;
            assert_eq!(watched.len(), PLAYERS);
            for id in server.movers.iter().map(|&mover| mover as u64) {
                let updated_at = watched.updated_at(id).unwrap();
                assert!(watched.get(id) == server.frames.get(updated_at, id).as_ref());
                wait = wait.max(tick - updated_at);
            }
        }
        acks
    };
    ((0..JOINING + TIMED).map(play).collect(), wait)
}

/// With the acks of a rehearsal, the server keeps the caches to itself, as in a real game.
fn scene<P: Player>(scenario: Scenario) -> Scene {
    let (acks, wait) = rehearse::<P>(scenario);
    let mut server = Server::<P>::new(scenario);
    let mut measure_unit = unit(&server.actors);
    Box::new(move |tick, tally| {
        server.simulate();
        let start = Instant::now();
        let heap = allocation_counter::measure(|| server.tick(tick, &acks[tick as usize]));
        let time = start.elapsed();
        if tick >= JOINING {
            tally.updates += server.senders.iter().map(|sender| sender.stats().sent).sum::<usize>();
            tally.bytes += server.packets.iter().map(|(_, len)| len).sum::<usize>();
            tally.wait = wait;
            tally.allocations += heap.count_total;
            tally.times.push(time);
            tally.units.push(measure_unit());
        }
    })
}
