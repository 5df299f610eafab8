//! Codecs map values to integer codes and back. Nothing else touches floats.

mod axes;
mod blend;
mod change;
pub(crate) mod edits;
pub(crate) mod geometry;
mod grid;
pub(crate) mod half;
mod integer;
mod leaf;
mod length;
mod plan;
mod primitive;
mod quantizer;
mod scalar;
mod spec;
pub(crate) mod specialized;
pub(crate) mod table;
mod wide;

#[cfg(any(feature = "alloc", feature = "simd"))]
pub(crate) use axes::each_axis;
pub use axes::{Codes, MAX_AXES, Raw};
pub use blend::{Blend, UnitVector};
pub(crate) use change::{read_change, write_change};
pub use geometry::{Geometry, GeometryKind};
pub use grid::{Grid, GridKind};
pub use integer::{Domain, Wire};
pub(crate) use leaf::per_axis;
pub use leaf::{Delta, Form, Leaf};
pub use length::Length;
pub use primitive::{Float, FloatWidth, Primitive};
pub use quantizer::Quantizer;
pub use scalar::{Mapping, Scalar};
pub use spec::{Argument, Axes, DeltaSpec, IntegerSpec, QuantSpec, Spec, WholeNumber};
pub use table::{QuantKind, ScalarCodec};
pub use wide::Wide;
#[cfg(feature = "simd")]
pub(crate) use {grid::ROUNDER_F64, scalar::AXIS_STEPS};
