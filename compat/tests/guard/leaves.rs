//! Numbers, with the cases that codecs get wrong: ends, ties, and every length of varint.

use std::num::NonZero;

use fastrand::Rng;

use crate::domain::{Domain, Floats};
use crate::value::{Change, Value};

macro_rules! integer {
    ($($Integer:ty)*) => {$(
        impl Value for $Integer {
            fn sample(random: &mut Rng, domain: Domain) -> Self {
                let (first, last) = match domain.integers {
                    Some((first, last)) => (first as Self, last as Self),
                    None => (Self::MIN, Self::MAX),
                };
                let any_length = random.u128(..) as Self >> random.u32(..Self::BITS);
                match (random.u8(..16), domain.integers) {
                    (0, _) => first,
                    (1, _) => last,
                    (_, Some((first, last))) => random.i128(first..=last) as Self,
                    (_, None) => any_length,
                }
            }

            fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
                *self = match (change, domain.integers) {
                    (Change::Nudge, bounds) => {
                        let moved = self.wrapping_add(sample_jump(random) as Self);
                        bounds.map_or(moved, |(first, last)| moved.clamp(first as Self, last as Self))
                    }
                    (_, Some((first, last))) => {
                        pick(random, &[first - 1, last + 1, Self::MIN as i128, Self::MAX as i128]) as Self
                    }
                    (_, None) => pick(random, &[Self::MIN, Self::MAX]),
                };
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                bits.extend([*self as u64, (*self as u128 >> 64) as u64]);
            }
        }
    )*};
}

integer!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128);

macro_rules! float {
    ($($Float:ty, $Bits:ty, $scale_bits:literal;)*) => {$(
        impl Value for $Float {
            fn sample(random: &mut Rng, domain: Domain) -> Self {
                let beside = |random: &mut Rng, tie: f64| {
                    let tie = tie as Self;
                    pick(random, &[tie.next_down(), tie, tie.next_up()])
                };
                match domain.floats {
                    Floats::Any => Self::from_bits(random.u64(..) as $Bits),
                    Floats::Grid { min, max, step } => {
                        let offset = (max - min) * random.f64();
                        let value = match random.u8(..8) {
                            0 => pick(random, &[min, max, 0.0, -0.0]) as Self,
                            1 | 2 => beside(random, min + ((offset / step).floor() + 0.5) * step),
                            _ => (min + offset) as Self,
                        };
                        value.clamp(min as Self, max as Self)
                    }
                    Floats::Scale(step) => {
                        let code = (random.f64() - 0.5) * (1u64 << random.u32(..=$scale_bits)) as f64;
                        match random.u8(..4) {
                            0 => beside(random, (code.floor() + 0.5) * step),
                            _ => (code * step) as Self,
                        }
                    }
                    Floats::Unit => (2.0 * random.f64() - 1.0) as Self,
                }
            }

            fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
                let (min, max, step) = match domain.floats {
                    Floats::Any => (f64::MIN, f64::MAX, 1.0),
                    Floats::Grid { min, max, step } => (min, max, step),
                    Floats::Scale(step) => {
                        let limit = step * (1u64 << $scale_bits) as f64;
                        (-limit, limit, step)
                    }
                    Floats::Unit => (-1.0, 1.0, 1e-4),
                };
                let (min, max) = (min as Self, max as Self);
                *self = if change == Change::Nudge {
                    let steps = sample_jump(random) as f64 + random.f64() - 0.5;
                    (*self + (steps * step) as Self).clamp(min, max)
                } else {
                    let outside = [min.next_down(), max.next_up(), max, 2.0 * max, 7.3 * max, Self::MAX];
                    let special = [Self::NAN, Self::NAN, Self::INFINITY, 0.0, Self::from_bits(1), 1e-30];
                    pick(random, [outside, special].as_flattened()) * pick(random, &[-1.0, 1.0])
                };
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                bits.push(self.to_bits().into());
            }

            /// Puts some vectors on an axis or at a tie between faces, and normalizes most.
            fn correlate(vector: &mut [Self], random: &mut Rng, domain: Domain) {
                let Floats::Unit = domain.floats else { return };
                let largest = vector.iter().fold(0.0, |largest, x| x.abs().max(largest));
                if random.u8(..3) == 0 {
                    for x in vector.iter_mut().filter(|x| x.abs() < largest) {
                        let near = largest * (1.0 - Self::powi(0.5, random.i32(4..26)));
                        *x = pick(random, &[*x, 0.0, largest, near]).copysign(*x);
                    }
                }
                if random.u8(..8) != 0 {
                    let length = vector.iter().map(|x| x * x).sum::<Self>().sqrt();
                    vector.iter_mut().for_each(|x| *x /= length);
                }
            }
        }
    )*};
}

float! {
    f32, u32, 31;
    f64, u64, 50;
}

/// A type that has no small changes, and no values that can't be encoded.
macro_rules! atom {
    ($($Atom:ty: |$random:ident| $sample:expr, |$value:ident| $bits:expr;)*) => {$(
        impl Value for $Atom {
            fn sample($random: &mut Rng, _: Domain) -> Self {
                $sample
            }

            fn change(&mut self, random: &mut Rng, domain: Domain, _: Change) {
                *self = Self::sample(random, domain);
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                let $value = *self;
                bits.push($bits);
            }
        }
    )*};
}

atom! {
    bool: |random| random.bool(), |value| value.into();
    char: |random| {
        let last = pick(random, &['\x7f', '\u{7ff}', '\u{ffff}', char::MAX]);
        random.char(..=last)
    }, |value| value.into();
    NonZero<u8>: |random| NonZero::new(random.u8(1..)).unwrap(), |value| value.get().into();
    NonZero<i32>: |random| NonZero::new(random.i32(..) >> random.u32(..32) | 1).unwrap(),
        |value| value.get() as u64;
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// A difference of up to 10 bits, often beside a power of two, where narrow deltas escape.
fn sample_jump(random: &mut Rng) -> i64 {
    let power = 1 << random.u32(..10);
    let size = if random.bool() { power + random.i64(-1..=1) } else { random.i64(0..power) };
    size * pick(random, &[-1, 1])
}
