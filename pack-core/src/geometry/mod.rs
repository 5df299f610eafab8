//! Directions, rotations and positions, quantized as a whole and not one coordinate at a time.
//!
//! The `#[quant]` codecs need nothing from here. This module has them as plain values
//! ([`VectorQuantizer`]), and the two quantizers that need data at run time: codebooks and
//! [`GroundQuantizer`]. `docs/guides/geometry.md` tells which to pick.

#[cfg(feature = "alloc")]
mod codebook;
mod ground;
mod quantizer;

#[cfg(feature = "alloc")]
pub use codebook::{
    ByCodebook, Code, Codebook, DirectionCodebook, Progress, RotationCodebook, StaticCodebook,
};
pub use ground::{GroundCode, GroundQuantizer, Level, Up};
pub use quantizer::{Precision, VectorQuantizer};
