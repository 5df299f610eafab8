//! Which codecs have a form in lanes. Any other takes the scalar path.

use crate::codec::{FloatWidth, Grid, GridKind, Leaf, Mapping, Primitive, Scalar, Wire};

/// Whether all of the leaf's axes are quantized in lanes.
pub(crate) const fn has_lanes(leaf: &Leaf) -> bool {
    let mut scalars = leaf.scalars();
    while let [scalar, rest @ ..] = scalars {
        let fixed = matches!(scalar.wire, Wire::Offset | Wire::Signed | Wire::SignMagnitude);
        let known = match (scalar.mapping, scalar.primitive) {
            (_, Primitive::Char | Primitive::Integer { nonzero: true, .. }) => false,
            (Mapping::Identity, primitive) => primitive.bits() <= 32,
            (Mapping::Grid(_), _)
            | (Mapping::Axis | Mapping::Half, Primitive::Float(FloatWidth::F32)) => true,
            _ => false,
        };
        if !fixed || !known || !matches!(scalar.domain.bits(), 1..=32) {
            return false;
        }
        scalars = rest;
    }
    !leaf.scalars().is_empty()
}

pub(super) const fn has_unchecked_offsets(scalar: &Scalar) -> bool {
    match scalar.mapping {
        Mapping::Grid(grid) => {
            grid.single && !scalar.strict && !matches!(grid.kind, GridKind::Wrap)
        }
        Mapping::Identity => !scalar.primitive.is_signed(),
        _ => false,
    }
}

/// Whether all bits are codes, which count from zero and are turned to values in f32.
pub(super) const fn has_shifted_form(scalar: &Scalar) -> bool {
    matches!(
        scalar.mapping,
        Mapping::Grid(Grid { single: true, kind: GridKind::Uniform | GridKind::Wrap, .. })
    )
}
