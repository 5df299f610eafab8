//! Replays each target's seeds, and seeded mutations of them, with no fuzzer.

use fastrand::Rng;

use crate::mutate::with_extreme_varint;
use crate::within;

fn mutated(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut input = seed.to_vec();
    if input.len() > 1 {
        let at = random.usize(1..input.len());
        match random.u8(..8) {
            0 => input.truncate(at),
            1 => input = with_extreme_varint(seed, random).unwrap_or(input),
            _ => input[at] ^= 1 << random.u8(..8),
        }
    }
    input
}

macro_rules! replay {
    ($($target:ident: $mutations:literal,)*) => {$(
        #[test]
        fn $target() {
            use crate::targets::$target::{MAX_HEAP, check, seeds};

            let (seeds, random) = (seeds(), &mut Rng::with_seed(1));
            let mutations: Vec<_> = seeds.iter().cycle().take($mutations).map(|seed| mutated(seed, random)).collect();
            seeds.iter().chain(&mutations).for_each(|input| within(MAX_HEAP, || check(input)));
        }
    )*

        #[test]
        fn no_target_is_left_out() {
            let programs = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz_targets"));
            assert_eq!(programs.unwrap().count(), [$(stringify!($target)),*].len());
        }
    };
}

replay! {
    bulk: 300,
    codebook: 100,
    csv: 300,
    delta: 500,
    entropy: 500,
    evolve: 500,
    half_position: 500,
    input: 100,
    message_model: 300,
    packet: 40,
    packet_model: 40,
    peer: 200,
    plain: 1000,
    replay: 200,
    save: 1500,
    schema: 500,
    trainer: 30,
}
