//! Values and indices that lie on the codecs' boundaries, mixed with ordinary ones.

use core::array::from_fn;

use fastrand::Rng;

use super::Geometry;

const SPECIAL: [f32; 12] = [
    0.0,
    0.0,
    1.0,
    0.5,
    core::f32::consts::FRAC_1_SQRT_2,
    1e-7,
    1e-20,
    f32::MIN_POSITIVE,
    f32::from_bits(1),
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

pub fn value(geometry: &Geometry, rng: &mut Rng) -> [f32; 4] {
    let mut v = match rng.u32(..10) {
        0..=2 => from_fn(|_| rng.f64() * 2.0 - 1.0),
        3 => from_fn(|_| f64::from(SPECIAL[rng.usize(..SPECIAL.len())])),
        4 => near_tie(geometry, rng),
        _ => from_fn(|_| if rng.bool() { rng.f64() } else { 0.0 }),
    };
    if rng.u32(..3) == 0 {
        v = near_tie(geometry, rng);
    }
    v = match rng.u32(..8) {
        0 | 1 => snapped(geometry, v),
        2 | 3 => on_boundary(geometry, v, rng),
        _ => v,
    };
    let scale = match rng.u32(..12) {
        0 => 2f64.powi(rng.i32(-150..130)),
        1 => 2f64.powf(rng.f64() * 16.0 - 12.0),
        _ => 1.0,
    };
    let mut v = v.map(|x| (x * scale) as f32);
    match rng.u32(..8) {
        0 | 1 => v = v.map(|x| f32::from_bits(x.to_bits().wrapping_add_signed(rng.i32(-2..=2)))),
        2 => v[rng.usize(..4)] = SPECIAL[rng.usize(..SPECIAL.len())],
        _ => {}
    }
    from_fn(|i| match i < geometry.arity() {
        true if rng.bool() => -v[i],
        true => v[i],
        false => 0.0,
    })
}

/// A unit vector with components that equal the largest, or are a few steps short of it.
fn near_tie(geometry: &Geometry, rng: &mut Rng) -> [f64; 4] {
    let steps = geometry.bounds(1).1 as f64;
    let v: [f64; 4] = from_fn(|_| match rng.u32(..6) {
        0 | 1 => 1.0,
        2 | 3 => 1.0 - rng.f64() * 14.0 / steps,
        4 => rng.f64(),
        _ => rng.f64().powi(8) * f64::from(rng.u8(..2)),
    });
    let length = v.iter().map(|x| x * x).sum::<f64>().sqrt();
    v.map(|x| x / length)
}

fn snapped(geometry: &Geometry, v: [f64; 4]) -> [f64; 4] {
    geometry.quantize(v).map_or(v, |codes| geometry.dequantize(codes))
}

/// Bisects for a place near `v` where the codes change.
fn on_boundary(geometry: &Geometry, mut v: [f64; 4], rng: &mut Rng) -> [f64; 4] {
    let (codes, steps) = (geometry.quantize(v).ok(), geometry.bounds(1).1 as f64);
    let mut way = v.map(|x| if x == 0.0 { 0.0 } else { (rng.f64() - 0.5) * 4.0 / steps });
    for _ in 0..rng.u32(6..26) {
        way = way.map(|x| 0.5 * x);
        let next = from_fn(|i| v[i] + way[i]);
        if geometry.quantize(next).ok() == codes {
            v = next;
        }
    }
    v
}

/// An index that may or may not name a point.
pub fn index(geometry: &Geometry, rng: &mut Rng) -> u64 {
    let last = u64::MAX >> (64 - geometry.bits());
    match rng.u32(..16) {
        0 => rng.u64(..) >> rng.u32(..64),
        1 => rng.u64(..=last) | 1 << rng.u32(..64),
        2..=8 => {
            // Rows, planes and blocks end where a code is at one of its bounds.
            let codes = from_fn(|i| {
                let (low, high) = geometry.bounds(i);
                [low, high, (low + 1).min(high), (high - 1).max(low), 0, rng.i64(low..=high)]
                    [rng.usize(..6)]
            });
            let index = if geometry.contains(codes) { geometry.index(codes) } else { last };
            index.wrapping_add_signed(rng.i64(-1..=1))
        }
        _ => rng.u64(..=last),
    }
}
