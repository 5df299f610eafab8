//! A codec that spans the floats seen, and is no coarser than the declared one.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Proposal, Samples};
use crate::codec::{
    FloatWidth, Form, Geometry, GeometryKind, Leaf, Primitive, Scalar, ScalarCodec, per_axis,
};

/// The share of its extent that a range gains at each end.
const MARGIN: f64 = 0.05;
/// Where no precision is declared: the bits of an axis, a direction and a rotation.
const AXIS_BITS: u32 = 16;
const DIRECTION_BITS: u32 = 24;
const ROTATION_BITS: u32 = 32;

type Range = (f64, f64);

pub fn propose(leaf: &Leaf, width: FloatWidth, samples: &Samples) -> Option<Proposal> {
    if !samples.all_finite {
        return None;
    }
    let seen: Vec<_> = samples.ranges().collect();
    let axes = match &leaf.form {
        Form::Geometry(geometry) => return lattice(geometry, &seen),
        _ => leaf.scalars(),
    };
    let each = |codec: &dyn Fn(&Scalar, Range) -> Option<Scalar>| {
        let fitted = axes.iter().zip(&seen).map(|(axis, &seen)| codec(axis, seen));
        Some(grid(&fitted.collect::<Option<Vec<_>>>()?, axes))
    };
    let scalar = |codec| Scalar::new(Primitive::Float(width), codec).ok();
    let no_coarser = |axis: &Scalar, codec: &dyn Fn(u32) -> ScalarCodec| {
        let mut sizes = (1..=width.bits()).filter_map(|bits| scalar(codec(bits)));
        sizes.find(|finer| finer.max_error() <= axis.max_error())
    };
    let multiples = |step: f64, (min, max): Range| {
        let (min, max) = (multiple(min, step, libm::floor), multiple(max, step, libm::ceil));
        scalar(ScalarCodec::Step { step, min, max })
    };
    match axes[0].codec {
        ScalarCodec::Natural if samples.all_unit_length && axes.len() == 3 => {
            unit(GeometryKind::Direction, width, DIRECTION_BITS)
        }
        ScalarCodec::Natural if samples.all_unit_length && axes.len() == 4 => {
            unit(GeometryKind::Rotation, width, ROTATION_BITS)
        }
        ScalarCodec::Natural if samples.all_whole_numbers => {
            each(&|_, seen| multiples(1.0, with_margin(seen, 1.0)))
        }
        ScalarCodec::Natural => {
            let longest = seen.iter().map(|(min, max)| max - min).fold(0.0, f64::max);
            each(&|_, seen| {
                let (min, max) = with_margin(seen, longest * MARGIN * MARGIN);
                scalar(ScalarCodec::Uniform { bits: AXIS_BITS, min, max })
            })
        }
        ScalarCodec::Uniform { .. } => each(&|axis, seen| {
            let (min, max) = fitted(axis, width, seen);
            no_coarser(axis, &|bits| ScalarCodec::Uniform { bits, min, max })
        }),
        ScalarCodec::ExactZero { .. } | ScalarCodec::Axis => each(&|axis, seen| {
            let (min, max) = fitted(axis, width, seen);
            let max = max.max(-min);
            no_coarser(axis, &|bits| ScalarCodec::ExactZero { bits, min: -max, max })
        })
        // An input may go unpushed for a whole recording, and must still reach its ends.
        .filter(|_| axes[0].codec != ScalarCodec::Axis || samples.clamped > 0),
        ScalarCodec::Step { .. } => {
            each(&|axis, seen| multiples(axis.step()?, fitted(axis, width, seen)))
        }
        // These are chosen for having no range to declare.
        _ => None,
    }
}

/// The value of `scale`, if the leaf has one.
pub fn scale(leaf: &Leaf) -> Option<String> {
    let is_scaled = matches!(leaf.scalars().first()?.codec, ScalarCodec::Scale { .. });
    is_scaled.then(|| list(leaf.scalars().iter().filter_map(Scalar::step).map(Literal)))
}

fn grid(axes: &[Scalar], old: &[Scalar]) -> Proposal {
    let bits = axes.iter().map(|axis| axis.bits().1);
    let size = match axes[0].codec {
        ScalarCodec::Step { .. } => {
            format!("step = {}", list(axes.iter().filter_map(Scalar::step).map(Literal)))
        }
        _ => format!("bits = {}", list(bits.clone())),
    };
    let ranges: Vec<_> = axes.iter().map(declared).collect();
    let zero =
        if matches!(axes[0].codec, ScalarCodec::ExactZero { .. }) { ", exact_zero" } else { "" };
    let strict = if old[0].strict { ", strict" } else { "" };
    let ratios = old.iter().zip(axes).filter_map(|(old, new)| Some(old.step()? / new.step()?));
    Proposal {
        attribute: format!("#[quant({size}, {}{zero}{strict})]", ends(&ranges)),
        bits: bits.sum::<u32>().into(),
        finer_by: libm::log2(ratios.fold(1.0, f64::max)),
        max_error: axes.iter().map(Scalar::max_error).reduce(f64::max),
    }
}

fn unit(kind: GeometryKind, width: FloatWidth, bits: u32) -> Option<Proposal> {
    let geometry = Geometry::new(kind, width, Some(bits), None, [0.0; 3], [0.0; 3]).ok()?;
    Some(geometric(&geometry, ""))
}

fn lattice(old: &Geometry, seen: &[Range]) -> Option<Proposal> {
    if !old.kind().is_lattice() {
        return None;
    }
    let fit = |(axis, &seen): (usize, &Range)| {
        let declared = (old.min()[axis], old.max()[axis]);
        within(with_margin(seen, old.max_error()), seen, declared, old.width())
    };
    let ranges: Vec<_> = seen.iter().enumerate().map(fit).collect();
    let corner = |end: fn(&Range) -> f64| [0, 1, 2].map(|axis| ranges.get(axis).map_or(0.0, end));
    let (min, max) = (corner(|range| range.0), corner(|range| range.1));
    let new = Geometry::new(old.kind(), old.width(), None, Some(old.max_error()), min, max).ok()?;
    let finer_by = libm::log2(old.max_error() / new.max_error());
    let strict = if old.strict { ", strict" } else { "" };
    Some(Proposal { finer_by, ..geometric(&new, &format!(", {}{strict}", ends(&ranges))) })
}

fn geometric(geometry: &Geometry, more_keys: &str) -> Proposal {
    let (name, bits) = (geometry.kind().name(), geometry.bits());
    Proposal {
        attribute: format!("#[quant({name}, bits = {bits}{more_keys})]"),
        bits: bits.into(),
        finer_by: 0.0,
        max_error: Some(geometry.max_error()),
    }
}

/// A range around what an axis has held.
fn fitted(axis: &Scalar, width: FloatWidth, seen: Range) -> Range {
    within(with_margin(seen, axis.max_error()), seen, declared(axis), width)
}

/// The range as it was written, before rounding to f32.
fn declared(axis: &Scalar) -> Range {
    match axis.codec {
        ScalarCodec::Uniform { min, max, .. }
        | ScalarCodec::ExactZero { min, max, .. }
        | ScalarCodec::Step { min, max, .. } => (min, max),
        _ => (axis.range().0.to_f64(), axis.range().1.to_f64()),
    }
}

/// A margin never passes a declared end that the values have kept to.
fn within(roomy: Range, seen: Range, declared: Range, width: FloatWidth) -> Range {
    let keeps = |seen: f64, end: f64| seen <= width.round(end);
    (
        if keeps(-seen.0, -declared.0) { roomy.0.max(declared.0) } else { roomy.0 },
        if keeps(seen.1, declared.1) { roomy.1.min(declared.1) } else { roomy.1 },
    )
}

/// With its ends at round numbers. Values that are never negative get no room below zero.
fn with_margin((min, max): Range, least_margin: f64) -> Range {
    let margin = ((max - min) * MARGIN).max(least_margin);
    let unit = libm::exp10(libm::floor(libm::log10(margin)));
    let low = multiple(min - margin, unit, libm::floor);
    (if min >= 0.0 { low.max(0.0) } else { low }, multiple(max + margin, unit, libm::ceil))
}

/// Rounds to a multiple of `step`.
fn multiple(value: f64, step: f64, round: fn(f64) -> f64) -> f64 {
    // Through text, so that three tenths is 0.3 and not 0.30000000000000004.
    let tidy = |value: f64| format!("{value:.13e}").parse().unwrap_or(value);
    tidy(round(tidy(value / step)) * step) + 0.0
}

fn ends(ranges: &[Range]) -> String {
    let of = |end: fn(&Range) -> f64| list(ranges.iter().map(end).map(Literal));
    format!("min = {}, max = {}", of(|range| range.0), of(|range| range.1))
}

fn list<T: fmt::Display + PartialEq>(items: impl Iterator<Item = T> + Clone) -> String {
    fmt::from_fn(|f| per_axis(f, items.clone())).to_string()
}

/// Prints a float as Rust source, with every digit.
#[derive(PartialEq)]
struct Literal(f64);

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}
