//! The codecs that are worth a try in place of a field's own. None drops a key or narrows a range.

use anyhow::Result;
use pack_core::dynamic::{FloatWidth, Leaf, NodeId, Primitive};
use pack_core::geometry::{Precision, VectorQuantizer};
use pack_core::{Float, Quantizer};

use super::recording::Recording;
use crate::leaves::visit_floats;

/// A float with no codec is first tried with about so many steps across its values.
const STEPS: f64 = 1e4;
const DIRECTION_BITS: u32 = 24;
const ROTATION_BITS: u32 = 32;

/// What a leaf of floats has held.
#[derive(Clone, Copy)]
pub struct Seen {
    min: f64,
    max: f64,
    all_unit_length: bool,
}

/// By node.
pub fn survey(recording: &Recording) -> Result<Vec<Seen>> {
    let nothing = Seen { min: f64::INFINITY, max: f64::NEG_INFINITY, all_unit_length: true };
    let mut seen = vec![nothing; recording.schema.nodes().len()];
    for value in recording.values() {
        visit_floats(&recording.schema, value, |node, floats| {
            let seen = &mut seen[node];
            floats.iter().for_each(|&float| {
                (seen.min, seen.max) = (seen.min.min(float), seen.max.max(float))
            });
            seen.all_unit_length &=
                (floats.iter().map(|float| float * float).sum::<f64>() - 1.0).abs() < 1e-3;
        })?;
    }
    Ok(seen)
}

/// The other ways to send the same codes.
pub fn lossless(leaf: Leaf) -> Vec<Leaf> {
    let mut others = Vec::from_iter([leaf.differenced(), leaf.predicted()].into_iter().flatten());
    others.dedup();
    others.retain(|other| *other != leaf);
    others
}

/// Two levels of precision below the leaf's own, each with its ways to send it.
pub fn coarser(leaf: Leaf, nodes: &[NodeId], seen: &[Seen]) -> Vec<Vec<Leaf>> {
    let first = match leaf.primitive() {
        _ if leaf.is_lossy() => leaf.coarsened(),
        Primitive::Float(FloatWidth::F32) => first_codec::<f32>(leaf, nodes, seen),
        Primitive::Float(FloatWidth::F64) => first_codec::<f64>(leaf, nodes, seen),
        _ => None,
    };
    let levels = std::iter::successors(first, |leaf| leaf.coarsened()).take(2);
    levels
        .map(|level| {
            [vec![level], if leaf.is_lossy() { Vec::new() } else { lossless(level) }].concat()
        })
        .collect()
}

fn first_codec<F: Float>(leaf: Leaf, nodes: &[NodeId], seen: &[Seen]) -> Option<Leaf> {
    let seen = || nodes.iter().map(|&node| seen[node]);
    match leaf.array_len().filter(|_| seen().all(|seen| seen.all_unit_length)) {
        Some(3) => {
            Some(VectorQuantizer::<F, 3>::direction(Precision::Bits(DIRECTION_BITS)).ok()?.into())
        }
        Some(4) => {
            Some(VectorQuantizer::<F, 4>::rotation(Precision::Bits(ROTATION_BITS)).ok()?.into())
        }
        _ => {
            let extent = seen().map(|seen| seen.max - seen.min).fold(0.0, f64::max);
            let step = format!("1e{}", (extent / STEPS).log10().floor()).parse().ok()?;
            Leaf::from_quantizers(&vec![
                Quantizer::<F>::scale(step).ok()?;
                leaf.array_len().unwrap_or(1)
            ])?
            .differenced()
        }
    }
}
