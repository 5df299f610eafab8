//! Pairs of types that differ by the manual's table of changes. The input makes every choice.

#[path = "../../../tests/shared/evolution.rs"]
mod evolution;

pub const MAX_HEAP: u64 = 16 << 20;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..100).map(|len| (0..4 * len).map(|_| random.u8(..)).collect()).collect()
}

pub fn check(input: &[u8]) {
    evolution::check(input, false);
}
