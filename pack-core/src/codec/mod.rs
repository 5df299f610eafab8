//! Codecs map values to integer codes and back. Nothing else touches floats.

mod change;
mod grid;
pub(crate) mod half;
mod integer;
mod leaf;
mod length;
pub(crate) mod message;
mod plan;
mod primitive;
mod quantizer;
mod scalar;
mod spec;
pub(crate) mod specialized;
mod wide;

pub use change::Delta;
pub(crate) use change::{read_change, write_change};
pub use grid::{Grid, GridKind};
pub use integer::{Domain, Wire};
pub(crate) use leaf::per_axis;
pub use leaf::{Codes, Form, Leaf, MAX_AXES, Raw};
pub use length::Length;
pub use message::{InvalidCodec, Number};
pub use primitive::{Float, FloatWidth, Primitive};
pub use quantizer::Quantizer;
pub use scalar::{Mapping, Scalar, ScalarCodec};
pub use spec::{Axes, DeltaSpec, IntegerSpec, QuantKind, QuantSpec, Spec, Value, WholeNumber};
pub use wide::Wide;
#[cfg(feature = "simd")]
pub(crate) use {grid::ROUNDER_F32, grid::ROUNDER_F64, leaf::each_axis, scalar::AXIS_STEPS};
