//! The family of directions, rotations and lattices.

use super::LeafCoder;
use crate::bits::{ReadBits, WriteBits};
use crate::codec::{Codes, Domain, Form, Geometry, Leaf, MAX_AXES, Raw};

/// The geometry codecs on f32 values.
pub enum Geometric {}

impl Geometric {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn of(leaf: &Leaf) -> &Geometry {
        match &leaf.form {
            Form::Geometry(geometry) => geometry,
            _ => unreachable!("the family has only geometry codecs"),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn codes(leaf: &Leaf, value: &[f32; 4]) -> (Codes, bool) {
        match Self::of(leaf).codes_of(value) {
            Some(codes) => (codes, true),
            None => ([0; MAX_AXES], false),
        }
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value([x, y, z, w]: Raw) -> [f32; 4] {
        let float = f32::from_bits;
        [float(x as u32), float(y as u32), float(z as u32), float(w as u32)]
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn raw([x, y, z, w]: [f32; 4]) -> Raw {
        [x.to_bits().into(), y.to_bits().into(), z.to_bits().into(), w.to_bits().into()]
    }
}

impl LeafCoder for Geometric {
    const TAKES_FLOATS: bool = true;

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn arity(leaf: &Leaf) -> usize {
        Self::of(leaf).arity()
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn domain(leaf: &Leaf, axis: usize) -> Domain {
        let (first, last) = Self::of(leaf).bounds(axis);
        Domain::between(first, last)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize(leaf: &Leaf, raw: Raw) -> (Codes, bool) {
        Self::codes(leaf, &Self::value(raw))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn accepts(leaf: &Leaf, raw: Raw) -> bool {
        // Whatever points somewhere is a direction or a rotation.
        let [x, y, z, w] = Self::value(raw);
        let length = (x.abs() + y.abs()) + (z.abs() + w.abs());
        Self::of(leaf).has_face() && length > 0.0 && length.is_finite()
            || Self::quantize(leaf, raw).1
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize(leaf: &Leaf, codes: Codes) -> Raw {
        Self::raw(Self::of(leaf).value_of(&codes))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn contains(leaf: &Leaf, codes: Codes) -> bool {
        Self::of(leaf).contains(codes)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn write(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits) {
        out.put(Self::of(leaf).index(codes), Self::of(leaf).bits());
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn read(leaf: &Leaf, input: &mut impl ReadBits) -> Option<Codes> {
        let geometry = Self::of(leaf);
        let codes = geometry.codes_at(input.field_at(0, geometry.bits()));
        if codes.is_some() && input.advance(geometry.bits()) { codes } else { None }
    }
}
