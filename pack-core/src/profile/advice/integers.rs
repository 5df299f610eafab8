//! The smallest lossless codec for the integers seen.

use alloc::format;

use super::{Proposal, Samples, WORTHWHILE_BITS};
use crate::codec::Leaf;

pub fn propose(leaf: &Leaf, samples: &Samples) -> Option<Proposal> {
    let (least, greatest) = samples.integer_range()?;
    let (primitive, axes) = (leaf.primitive(), leaf.array_len().unwrap_or(1) as f64);
    let width_of = |magnitude: i128| i128::BITS - magnitude.leading_zeros();
    let proposal = |attribute, bits| Proposal { attribute, bits, finer_by: 0.0, max_error: None };

    let from_zero =
        if primitive.is_signed() { 1 + width_of(greatest.max(!least)) } else { width_of(greatest) };
    let from_least = width_of(greatest - least);
    let fixed = if from_least < from_zero {
        // The spare codes go above, where counters grow, as far as the type reaches.
        let type_bits = (primitive.bits() - u32::from(primitive.is_signed())).min(64);
        let last = (least + (1 << from_least) - 1).min((1 << type_bits) - 1);
        proposal(format!("#[pack(range = {least}..={last})]"), axes * f64::from(from_least))
    } else {
        proposal(format!("#[pack(bits = {from_zero})]"), axes * f64::from(from_zero))
    };
    let as_varints = samples.varint_bits as f64 / samples.values as f64;
    // A varint refuses no value, so it wins a near tie.
    let is_small = as_varints < fixed.bits + WORTHWHILE_BITS;
    Some(if is_small { proposal("#[pack(varint)]".into(), as_varints) } else { fixed })
}
