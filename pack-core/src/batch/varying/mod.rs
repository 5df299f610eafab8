//! Codes runs of small records whose size varies, one after another.
//!
//! A record's greatest size stands for the bounds check of each of its fields. The loops are
//! compiled for the CPU's SIMD level, which on x86 also brings quick shifts by a variable count.

mod decode;
mod encode;

pub(super) use decode::decode;
pub(super) use encode::encode;

use super::queues::QueuesOf;
use crate::coder::{Encoder, INLINE_BITS, MOST_FIELDS_INLINE};
use crate::schema::{Schema, Shape};

/// Fewer records are not worth the call.
const FEWEST: usize = 4;
/// A longer array is batched in its record's stead.
const LONGEST_ARRAY: usize = 16;

pub(super) const fn encodes<C: Encoder<T>, T>() -> bool {
    let is_record = !matches!(C::SCHEMA.shape, Shape::Sequence { .. });
    is_record
        && C::SCHEMA.min_bits > 0
        && C::SCHEMA.min_bits <= INLINE_BITS
        && is_flat(C::SCHEMA, true)
        && QueuesOf::<C, T>::PLAN.records() > 0
}

pub(super) const fn decodes<C: Encoder<T>, T>() -> bool {
    matches!(C::SCHEMA.max_bits, Some(1..=INLINE_BITS)) && is_flat(C::SCHEMA, false)
}

const fn most_bits<C: Encoder<T>, T>() -> usize {
    match C::SCHEMA.max_bits {
        Some(bits @ 1..=INLINE_BITS) => bits as usize,
        _ => 1,
    }
}

/// Whether it holds no long arrays and no collections, but perhaps strings and `lists` of numbers.
const fn is_flat(schema: &Schema, lists: bool) -> bool {
    let mut i = 0;
    match schema.shape {
        Shape::Leaf(_) => true,
        Shape::Struct(fields) if fields.len() <= MOST_FIELDS_INLINE => {
            while i < fields.len() && is_flat(fields[i].schema, lists) {
                i += 1;
            }
            i == fields.len()
        }
        Shape::Enum { variants, .. } => {
            while i < variants.len() && is_flat(variants[i].fields, lists) {
                i += 1;
            }
            i == variants.len()
        }
        Shape::Array { len, element } => len <= LONGEST_ARRAY && is_flat(element, lists),
        Shape::String { .. } => lists,
        // A list's geometry would have no places in the queues.
        Shape::Sequence { element: Schema { shape: Shape::Leaf(leaf), .. }, .. } => {
            lists && !leaf.scalars().is_empty()
        }
        _ => false,
    }
}
