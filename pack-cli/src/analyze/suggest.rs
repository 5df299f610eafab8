//! The smallest codecs whose error bound meets the user's.
//!
//! The bounds are the library's own, so a suggestion holds for every point in the range, and not
//! only for those in the file.

use anyhow::{Context, Result, ensure};
use pack_core::dynamic::FloatWidth;

use super::codec::{self, Codec, Geometry};
use super::region::{Region, to_round_number};

const MAX_AXIS_BITS: u32 = 52;

/// Ever larger grids, each with one more bit on the axis whose step is longest.
pub fn shares_of_bits(range: &Region) -> impl Iterator<Item = Vec<u32>> {
    std::iter::successors(Some(vec![1; range.dimensions()]), |shares: &Vec<u32>| {
        let step = |axis: usize| range.extent(axis) / (f64::from(shares[axis]).exp2() - 1.0);
        let axis = (0..shares.len()).rev().max_by(|&a, &b| step(a).total_cmp(&step(b)))?;
        let mut shares = shares.clone();
        shares[axis] += 1;
        (shares[axis] <= MAX_AXIS_BITS).then_some(shares)
    })
}

/// A grid, a lattice, and a step with no range, as far as each can keep within `max_error`.
pub fn for_positions(range: &Region, max_error: f64) -> Result<Vec<Codec>> {
    let dimensions = range.dimensions();
    let diagonal = (dimensions as f64).sqrt();
    // A number in the file is rounded once more, as it is stored in the field.
    let f32_rounding = diagonal * range.magnitude() * f64::from(f32::EPSILON) / 2.0;
    let (float, budget) = if f32_rounding < max_error / 8.0 {
        (FloatWidth::F32, max_error - f32_rounding)
    } else {
        (FloatWidth::F64, max_error)
    };
    let meets = |codec: &Codec| codec.error_bound <= budget;

    let grid = shares_of_bits(range)
        .filter_map(|shares| Codec::grid(range, &shares, float).ok())
        .find(meets);
    let best_lattice = codec::lattices(dimensions).last();
    let lattice = best_lattice.and_then(|&kind| {
        (1..=64).filter_map(|bits| Codec::lattice(kind, range, bits, float).ok()).find(meets)
    });
    let steps = std::iter::successors(Some(2.0 * budget / diagonal), |step| Some(step * 0.98));
    let unbounded = steps
        .take(50)
        .filter_map(|step| {
            Codec::unbounded(range, to_round_number(step, step / 10.0, f64::floor), float).ok()
        })
        .find(meets);

    let codecs: Vec<_> = [grid, lattice, unbounded].into_iter().flatten().collect();
    ensure!(
        !codecs.is_empty(),
        "no codec keeps within {max_error:e} over {range}; that is finer than f64"
    );
    Ok(codecs)
}

/// The smallest `rotation` that keeps within `max_angle` degrees.
pub fn for_rotations(max_angle: f64) -> Result<Codec> {
    let sizes = |float| {
        (1..=64).filter_map(move |bits| Codec::rotation(Geometry::Rotation, bits, float).ok())
    };
    let found = sizes(FloatWidth::F32)
        .chain(sizes(FloatWidth::F64))
        .find(|codec| codec.error_bound <= max_angle);
    found.with_context(|| format!("no rotation codec keeps within {max_angle:e} degrees"))
}
