//! Long runs of fixed-size records, which take the SIMD path where there is one.
//!
//! Their lengths leave a remainder at every lane count, and their fields cycle through `probes`,
//! so that half steps and clamped values fall in every lane.

use crate::declare::{cases, declare};
use crate::numbers::{Float, Random, probes};
use crate::suite::{Suite, pin};

declare! {
    struct Player {
        #[pack(bits = 10)] id: u16,
        #[pack(range = 1..=3)] team: u8,
        alive: bool,
        #[quant(bits = 8, min = 0, max = 360, wrap)] heading: f32,
        #[quant(bits = 12, min = -500, max = 500)] position: [f32; 3],
    }
    struct Mixed {
        #[pack(bits = 7)] lean: i8,
        #[quant(bits = 11, min = -2.3, max = 2.3, exact_zero)] speed: f32,
        #[quant(step = 0.01, min = -4096, max = 4096)] height: f32,
        #[quant(axis)] stick: f32,
        #[quant(half)] light: f32,
        #[quant(bits = 40, min = 0, max = 1000)] time: f64,
        mass: f32,
    }
}

fn cycle<F: Float>(min: f64, max: f64, steps: u64) -> impl Fn(usize) -> F {
    let probes = probes(min, max, steps);
    move |index| probes[index % probes.len()]
}

fn players(count: usize) -> Vec<Player> {
    let (heading, place) = (cycle(0.0, 360.0, 256), cycle(-500.0, 500.0, 4095));
    let mut random = Random(1);
    let player = |i: usize| Player {
        id: random.below(1024) as u16,
        team: 1 + (i % 3) as u8,
        alive: !i.is_multiple_of(5),
        heading: heading(i),
        position: [place(i), random.within(550.0) as f32, place(i / 2)],
    };
    (0..count).map(player).collect()
}

fn mixed(count: usize) -> Vec<Mixed> {
    let (speed, height) = (cycle(-2.3, 2.3, 2046), cycle(-4096.0, 4096.0, 819_200));
    let (stick, time) = (cycle(-1.0, 1.0, 254), cycle(0.0, 1000.0, (1 << 40) - 1));
    let mut random = Random(2);
    let record = |i: usize| Mixed {
        lean: (random.below(128) as i16 - 64) as i8,
        speed: speed(i),
        height: height(i),
        stick: stick(i),
        light: random.within(70_000.0) as f32,
        time: time(i),
        mass: random.within(1.0) as f32,
    };
    (0..count).map(record).collect()
}

#[test]
fn long_runs() {
    let mut suite = Suite::default();
    let run = |count, min, max, steps| (0..count).map(cycle(min, max, steps)).collect::<Vec<f32>>();
    cases! { suite.messages:
        Players(Vec<Player>) = [players(17), players(131)];
        MixedRecords(Vec<Mixed>) = [mixed(67)];
        Offset((bool, [Player; 33])) = [(true, players(33).try_into().ok().unwrap())];
        #[quant(bits = 12, min = 0.1, max = 0.7)] Samples(Vec<f32>) = [run(263, 0.1, 0.7, 4095)];
        #[quant(bits = 10, min = -3.2, max = 3.2, wrap)]
        Angles(Vec<f32>) = [run(67, -3.2, 3.2, 1024)];
        #[pack(bits = 11)] Numbers(Vec<i16>) = [(0..263).map(|i| i * 7 - 1024).collect()];
        Bytes(Vec<u8>) = [(0..=255).collect()];
        Flags(Vec<bool>) = [(0..131).map(|i| i % 3 == 0).collect()];
    }
    let mut changed = players(35);
    changed[16].position[1] += 1.0;
    changed.remove(20);
    suite.chain(&[Players(players(35)), Players(changed)]);
    pin!(suite, "records.jsonl");
}
