//! The parts of `packtool` that its tests and fuzzers call directly.
//!
//! This library has no public API: anything in it may change or go in any release.

#![doc(hidden)]

#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tracks;
