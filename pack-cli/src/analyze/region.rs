//! The box that positions are quantized in.

use anyhow::{Result, bail};
use serde::Serialize;

/// The share of its own extent that an axis gains at each end.
const MARGIN: f64 = 0.05;
/// The least margin, as a share of the longest axis, so that a flat axis has a range too.
const LEAST_MARGIN: f64 = 0.005;

/// One end for each axis.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Region {
    pub min: Vec<f64>,
    pub max: Vec<f64>,
}

impl Region {
    /// The tightest box around some points.
    pub fn around(dimensions: usize, points: impl Iterator<Item = [f64; 3]>) -> Self {
        let (mut min, mut max) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for point in points {
            for axis in 0..3 {
                min[axis] = min[axis].min(point[axis]);
                max[axis] = max[axis].max(point[axis]);
            }
        }
        Self { min: min[..dimensions].to_vec(), max: max[..dimensions].to_vec() }
    }

    pub fn dimensions(&self) -> usize {
        self.min.len()
    }

    pub fn extent(&self, axis: usize) -> f64 {
        self.max[axis] - self.min[axis]
    }

    /// The greatest distance from zero along any axis.
    pub fn magnitude(&self) -> f64 {
        self.min.iter().chain(&self.max).fold(0.0, |most, end| end.abs().max(most))
    }

    pub fn contains(&self, point: [f64; 3]) -> bool {
        (0..self.dimensions()).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// With a margin all round, and its ends at round numbers.
    pub fn with_margin(&self) -> Self {
        let longest = (0..self.dimensions()).map(|axis| self.extent(axis)).fold(0.0, f64::max);
        // A point that never moves gives no scale but its distance from zero.
        let least = if longest > self.magnitude() * 1e-9 {
            longest * LEAST_MARGIN
        } else {
            (self.magnitude() * MARGIN).max(1.0)
        };
        let mut wider = self.clone();
        for axis in 0..self.dimensions() {
            let margin = (self.extent(axis) * MARGIN).max(least);
            wider.min[axis] = to_round_number(self.min[axis] - margin, margin, f64::floor);
            wider.max[axis] = to_round_number(self.max[axis] + margin, margin, f64::ceil);
        }
        wider
    }

    /// With the ends that the user gave: none, one for all axes, or one for each.
    pub fn with_ends(mut self, min: &[f64], max: &[f64]) -> Result<Self> {
        for (ends, given, option) in [(&mut self.min, min, "--min"), (&mut self.max, max, "--max")]
        {
            match given {
                [] => {}
                [end] => ends.fill(*end),
                _ if given.len() == ends.len() => ends.copy_from_slice(given),
                _ => bail!(
                    "{option} has {} numbers, but the positions have {} axes",
                    given.len(),
                    ends.len()
                ),
            }
        }
        if let Some(axis) = (0..self.dimensions()).find(|&axis| self.extent(axis) <= 0.0) {
            bail!(
                "the range of {} would be {} to {}; --min must be below --max",
                AXES[axis],
                self.min[axis],
                self.max[axis]
            );
        }
        Ok(self)
    }

    /// With each end that cuts off some of `data` moved out beyond it.
    pub fn widened_to_hold(&self, data: &Self) -> Self {
        let (mut wider, roomy) = (self.clone(), data.with_margin());
        for axis in 0..self.dimensions() {
            if data.min[axis] < self.min[axis] {
                wider.min[axis] = roomy.min[axis];
            }
            if data.max[axis] > self.max[axis] {
                wider.max[axis] = roomy.max[axis];
            }
        }
        wider
    }
}

pub const AXES: [&str; 3] = ["x", "y", "z"];

impl std::fmt::Display for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let axis = |axis: usize| format!("{} {} to {}", AXES[axis], self.min[axis], self.max[axis]);
        f.write_str(&(0..self.dimensions()).map(axis).collect::<Vec<_>>().join(", "))
    }
}

/// Rounds to a multiple of the greatest power of ten within `tolerance`.
pub fn to_round_number(value: f64, tolerance: f64, round: fn(f64) -> f64) -> f64 {
    let exponent = tolerance.log10().floor() as i32;
    // Through text, so that three tenths is 0.3 and not 0.30000000000000004.
    format!("{}e{exponent}", round(value / 10f64.powi(exponent)) + 0.0).parse().unwrap_or(value)
}
