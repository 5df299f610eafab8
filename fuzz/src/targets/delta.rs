//! `decode_delta` and `apply_delta`. The input is a baseline and a chain of deltas.

use fastrand::Rng;
use pack_core::{BitReader, decode_delta, encode, encode_delta};

use super::plain::{assert_rows_agree, columns_of};
use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{Parts, join, split};
use crate::samples::{many, near};
use crate::types::{Entity, Particle};

pub const MAX_HEAP: u64 = 8 << 20;
const MAX_DELTAS: usize = 4;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, bases: Vec<T>) -> Vec<Vec<u8>> {
        let random = &mut Rng::with_seed(2);
        let seed = |base: &T| {
            let next = near(&near(base, random), random);
            let [there, back] = [encode_delta(base, &next), encode_delta(&next, base)];
            join(selector, &[encode(base), there, back].map(Result::unwrap))
        };
        bases.iter().map(seed).collect()
    }
    let particles = [1, 7, 20].map(many::<Particle>).to_vec();
    let columns = [0, 3, 9, 20].map(|len| columns_of(&many(len))).to_vec();
    [of::<Entity>(0, many(200)), of(1, particles), of(2, columns)].concat()
}

pub fn check(input: &[u8]) {
    match split(input) {
        (0, parts) => follow::<Entity>(parts, |_| {}),
        (1, parts) => follow::<Vec<Particle>>(parts, |_| {}),
        (_, parts) => follow(parts, assert_rows_agree),
    }
}

fn follow<T: Subject>(mut parts: Parts<'_>, inspect: fn(&T)) {
    let [first] = parts.several();
    let Ok(mut base) = BitReader::with_limits(first, LIMITS).read::<T>() else { return };
    for delta in parts.take(MAX_DELTAS) {
        let (value, mut target) = (accepted(LIMITS.decode_delta(&base, delta)), base.clone());
        let applied = LIMITS.apply_delta(&mut target, delta);
        inspect(&target);
        assert_same(&applied.ok().map(|()| target), &value);

        // Most mutations leave bits over, which a reader allows.
        let Ok(value) = BitReader::with_limits(delta, LIMITS).read_delta(&base) else { return };
        inspect(&value);
        assert_exact(&base, &value);
        assert_exact(&value, &base);
        base = value;
    }
}

fn assert_exact<T: Subject>(base: &T, value: &T) {
    let delta = encode_delta(base, value).unwrap();
    assert_same(&decode_delta(base, &delta).unwrap(), &assert_round_trip(value));
    assert_eq!(delta == [0], encode(base) == encode(value));
}
