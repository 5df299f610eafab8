//! A leaf's operations, cut down to one family of codecs.
//!
//! [`Leaf`]'s own methods match on every codec. The optimizer would fold that away for a constant
//! leaf, but only after it had copied all of it into each field, which is most of a build's time.
//! So a field picks its family before any code is generated.

mod geometric;
mod scalars;

pub use geometric::Geometric;
pub use scalars::{Arity, Fixed, Floats, Grids, Integers, Scalars, Scaled, Varying};

use super::{Codes, Domain, FloatWidth, Form, Leaf, MAX_AXES, Mapping, Raw, Scalar, Wire};
use crate::bits::{ReadBits, WriteBits};

/// The number of each family. A `match` on a constant integer is resolved before code generation,
/// and one on an enum is not.
pub(crate) mod family {
    pub const INTEGERS: u8 = 0;
    pub const GRIDS: u8 = 1;
    pub const FLOATS: u8 = 2;
    pub const VARINTS: u8 = 3;
    pub const SCALED: u8 = 4;
    pub const GEOMETRY: u8 = 5;
    pub const ANY: u8 = 6;
}

/// Makes the call with a family's [`LeafCoder`] for `$type` in place of the `_`. Any further arms
/// come first.
macro_rules! by_family {
    ($family:expr, $type:ty => $($callee:ident).+::<_ $(, $more:ty)*> $arguments:tt $(, $other:pat => $arm:expr)*) => {{
        use $crate::codec::specialized::*;
        #[allow(unreachable_patterns)]
        match $family {
            $($other => $arm,)*
            family::INTEGERS => $($callee).+::<Scalars<Integers, Fixed, $type> $(, $more)*> $arguments,
            family::GRIDS => $($callee).+::<Scalars<Grids, Fixed, $type> $(, $more)*> $arguments,
            family::FLOATS => $($callee).+::<Scalars<Floats, Fixed, $type> $(, $more)*> $arguments,
            family::VARINTS => $($callee).+::<Scalars<Integers, Varying, $type> $(, $more)*> $arguments,
            family::SCALED => $($callee).+::<Scalars<Scaled, Varying, $type> $(, $more)*> $arguments,
            family::GEOMETRY => $($callee).+::<Geometric $(, $more)*> $arguments,
            _ => $($callee).+::<Any $(, $more)*> $arguments,
        }
    }};
}

pub(crate) use by_family;

impl Leaf {
    pub(crate) const fn family(&self) -> u8 {
        let (first, mut rest) = match (&self.form, self.scalars()) {
            (Form::Geometry(geometry), _) if matches!(geometry.width(), FloatWidth::F32) => {
                return family::GEOMETRY;
            }
            (_, [first, ..]) => (first, self.scalars()),
            _ => return family::ANY,
        };
        while let [Scalar { mapping: Mapping::Grid(grid), .. }, later @ ..] = rest
            && grid.single
        {
            rest = later;
        }
        match (first.mapping, first.wire) {
            (Mapping::Scale(_), _) => family::SCALED,
            (_, Wire::Varint | Wire::SignedVarint) => family::VARINTS,
            (Mapping::Identity, _) => family::INTEGERS,
            _ if rest.is_empty() => family::GRIDS,
            _ => family::FLOATS,
        }
    }
}

/// [`Leaf`]'s methods of the same names, for the leaves of one family. They gather their checks
/// into one flag, and leave it to the leaf to say what was wrong.
pub trait LeafCoder {
    /// Whether it serves every leaf, 128-bit integers too.
    const IS_ANY: bool = false;
    /// Whether a leaf may have a face.
    const HAS_FACES: bool = true;
    /// Whether it is [`Geometric`].
    const TAKES_FLOATS: bool = false;

    fn arity(leaf: &Leaf) -> usize;

    fn domain(leaf: &Leaf, axis: usize) -> Domain;

    fn quantize(leaf: &Leaf, raw: Raw) -> (Codes, bool);

    /// Whether the value has codes.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn accepts(leaf: &Leaf, raw: Raw) -> bool {
        // The optimizer drops the arithmetic.
        Self::quantize(leaf, raw).1
    }

    fn dequantize(leaf: &Leaf, codes: Codes) -> Raw;

    fn contains(leaf: &Leaf, codes: Codes) -> bool;

    fn write(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits);

    /// It takes no bits unless it succeeds.
    fn read(leaf: &Leaf, input: &mut impl ReadBits) -> Option<Codes>;
}

/// Any leaf, by its own methods.
pub enum Any {}

impl LeafCoder for Any {
    const IS_ANY: bool = true;

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn arity(leaf: &Leaf) -> usize {
        leaf.arity()
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn domain(leaf: &Leaf, axis: usize) -> Domain {
        leaf.domain(axis)
    }

    fn quantize(leaf: &Leaf, raw: Raw) -> (Codes, bool) {
        leaf.quantize(raw).map_or(([0; MAX_AXES], false), |codes| (codes, true))
    }

    fn dequantize(leaf: &Leaf, codes: Codes) -> Raw {
        leaf.dequantize(codes)
    }

    fn contains(leaf: &Leaf, codes: Codes) -> bool {
        leaf.contains(codes)
    }

    #[inline]
    fn write(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits) {
        leaf.write(codes, out);
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn read(leaf: &Leaf, input: &mut impl ReadBits) -> Option<Codes> {
        // The leaf's own method may stop halfway, so it gets a copy of the bits.
        let (mut ahead, bits) = ([[0; 8]; 3], leaf.bits().1);
        for (word, offset) in ahead.iter_mut().zip((0..bits).step_by(64)) {
            *word = input.field_at(offset, 64.min(bits - offset)).to_le_bytes();
        }
        let (codes, bits) = leaf.peek_in(ahead.as_flattened(), 0)?;
        input.advance(bits).then_some(codes)
    }
}
