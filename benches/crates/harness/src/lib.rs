//! Times contenders in turn within one process, so that they share the machine's moods.

pub mod track;

use std::time::{Duration, Instant};

/// Long enough to dwarf the clock's own cost, short enough to fit between interrupts.
const SAMPLE: Duration = Duration::from_micros(300);
const MIN_ROUNDS: usize = 5;

/// Runs the jobs round after round for about `budget`, and returns each one's least time for one
/// call, in nanoseconds. Noise only ever adds time, so the minimum is the steadiest estimate.
pub fn race(budget: Duration, jobs: &mut [&mut dyn FnMut()]) -> Vec<f64> {
    let calls: Vec<u32> = jobs.iter_mut().map(|job| calls_per_sample(job)).collect();
    let mut best = vec![f64::INFINITY; jobs.len()];
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < MIN_ROUNDS || start.elapsed() < budget {
        for ((job, &calls), best) in jobs.iter_mut().zip(&calls).zip(&mut best) {
            *best = best.min(time(job, calls).as_secs_f64() * 1e9 / f64::from(calls));
        }
        rounds += 1;
    }
    best
}

fn calls_per_sample(job: &mut dyn FnMut()) -> u32 {
    let mut calls = 1;
    job();
    while time(job, calls) < SAMPLE {
        calls *= 2;
    }
    calls
}

fn time(job: &mut dyn FnMut(), calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        job();
    }
    start.elapsed()
}

/// The processor's name, for the heading of a table.
pub fn hardware() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'))
        .map_or("unknown processor", |(_, name)| name.trim());
    format!("{name}, {}", std::env::consts::ARCH)
}
