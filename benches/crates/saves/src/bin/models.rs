//! Message models against the entropy of the synthetic sources that they are trained on.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use fastrand::Rng;
use pack_core::Pack;
use pack_core::model::MessageModel;

const SAMPLES: usize = 10_000;

#[derive(Pack)]
enum Action {
    Idle,
    Walk,
    Run,
    Jump,
    Fall,
}

#[derive(Pack)]
struct Aim(#[quant(direction, bits = 20)] [f32; 3]);

#[derive(Pack)]
struct Hit {
    weapon: u8,
    damage: u16,
    from: [i16; 2],
    to: [i16; 2],
}

fn action(rng: &mut Rng) -> Action {
    match rng.u8(..100) {
        0..90 => Action::Run,
        90..96 => Action::Idle,
        96..98 => Action::Fall,
        98 => Action::Walk,
        _ => Action::Jump,
    }
}

/// Uniform over the part `band` of the sphere that is nearest the horizon.
fn aim(rng: &mut Rng, band: f32, up: usize) -> Aim {
    let height = band * (2.0 * rng.f32() - 1.0);
    let ((sin, cos), radius) = ((TAU * rng.f32()).sin_cos(), (1.0 - height * height).sqrt());
    let mut direction = [height, radius * sin, radius * cos];
    direction.rotate_right(up);
    Aim(direction)
}

/// One of 8 weapons, one of its 4 damages, a place on a map of 4,096², and a target within 64².
fn hit(rng: &mut Rng) -> Hit {
    let (weapon, from) = (rng.u8(..8), [0; 2].map(|_| rng.i16(-2048..2048)));
    let damage = [90, 12, 700, 45, 3, 1000, 250, 8][usize::from(weapon)] + rng.u16(..4);
    Hit { weapon, damage, from, to: from.map(|axis| axis + rng.i16(-32..32)) }
}

fn report<T: Pack>(name: &str, entropy: f64, make: impl Fn(&mut Rng) -> T) {
    let mut rng = Rng::with_seed(1);
    let [samples, fresh] = [0; 2].map(|_| Vec::from_iter((0..SAMPLES).map(|_| make(&mut rng))));
    let start = Instant::now();
    let model = MessageModel::<T>::train(samples).unwrap();
    let training = start.elapsed().as_millis();

    let messages = Vec::from_iter(fresh.iter().map(|value| model.encode(value).unwrap()));
    let mut buffer = [0; 64];
    let mut encode = || {
        fresh.iter().for_each(|value| _ = black_box(model.encode_into(value, &mut buffer)));
    };
    let mut decode = || messages.iter().for_each(|bytes| _ = black_box(model.decode(bytes)));
    let times = harness::race(Duration::from_millis(300), &mut [&mut encode, &mut decode]);

    let mean = |total: f64| total / SAMPLES as f64;
    println!(
        "| {name} | {} | {entropy:.2} | {:.2} | {:.2} | {} | {training} | {:.0} / {:.0} |",
        T::MIN_BITS,
        mean(fresh.iter().map(|value| model.cost(value).unwrap()).sum()),
        mean(messages.iter().map(|bytes| bytes.len() as f64).sum()),
        pack_core::encode(&model).unwrap().len(),
        mean(times[0]),
        mean(times[1]),
    );
}

fn main() {
    println!("{}\n", harness::hardware());
    println!(
        "| Source | Plain bits | Entropy | Model's bits | Message bytes | Model bytes \
         | Training, ms | Encode / decode, ns |\n|---|---|---|---|---|---|---|---|"
    );
    let skewed = [0.9f64, 0.06, 0.02, 0.01, 0.01].iter().map(|p| -p * p.log2()).sum();
    report("Enum of five, one at 90%", skewed, action);
    report("Direction within 3.6° of the horizon, y up", 16.0, |rng| aim(rng, 1.0 / 16.0, 1));
    report("The same, z up", 16.0, |rng| aim(rng, 1.0 / 16.0, 2));
    report("Any direction", 20.0, |rng| aim(rng, 1.0, 2));
    report("Hit: damage by weapon, target near shooter", 41.0, hit);
}
