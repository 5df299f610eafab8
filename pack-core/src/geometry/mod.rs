//! Directions, rotations and positions, quantized as a whole and not one coordinate at a time.
//!
//! The `#[quant]` codecs need nothing from here. This module has them as plain values
//! ([`VectorQuantizer`]), and the two quantizers that need data at run time: codebooks and
//! [`GroundQuantizer`]. `docs/geometry.md` tells which to pick.

mod axis_angle;
#[cfg(feature = "alloc")]
mod codebook;
mod codec;
mod codes;
mod direction;
mod divisor;
mod exact;
mod f32_fields;
mod face;
mod ground;
mod kind;
#[cfg(feature = "simd")]
mod lanes;
mod lattice;
mod math;
mod quantizer;
mod rotation;
mod smallest_three;

#[cfg(feature = "alloc")]
pub use codebook::{
    ByCodebook, Code, Codebook, DirectionCodebook, Progress, RotationCodebook, StaticCodebook,
};
pub use ground::{GroundCode, GroundQuantizer, Level, Up};
pub use quantizer::{Precision, VectorQuantizer};
#[doc(hidden)]
pub use {codec::Geometry, kind::GeometryKind};
