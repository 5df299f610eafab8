//! SIMD forms of the codecs on `f32` values, with the results of the scalar code to the bit.
//!
//! A group of eight values has a value in each lane; a single value has a component in each.
//! Most forms repeat the format's `f64` arithmetic, and fuse a multiply-add only where it is exact.
//! The encoders of `rotation` and `smallest_three` are *filters*: they work in `f32`, and leave to
//! the scalar code any value too near a boundary for that precision. A filter's margins hold
//! whether or not a multiply-add is fused.

// Only the scalar fallback is reached on a target with no SIMD.
#![cfg_attr(
    not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )),
    allow(unused)
)]

mod axis_angle;
mod components;
mod direction;
mod face;
mod groups;
mod lattice;
mod rotation;
mod singles;
mod smallest_three;
#[cfg(test)]
mod tests;
mod vectors;

pub use groups::{decode, encode};
