//! The codecs that quantize a direction, a rotation or a position as a whole.

mod axis_angle;
mod codec;
mod codes;
mod direction;
mod divisor;
mod exact;
mod f32_fields;
mod face;
mod kind;
#[cfg(feature = "simd")]
mod lanes;
mod lattice;
pub(crate) mod math;
mod rotation;
mod smallest_three;

pub use codec::Geometry;
pub use kind::GeometryKind;
