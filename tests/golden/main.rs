//! Pins the wire format to the vectors in `vectors/`. See README.md.
//!
//! Checking needs no file, clock or crate but `pack-core`, so that it runs on any target.

mod declare;
mod export;
mod json;
mod notation;
mod numbers;
mod suite;
mod walker;

mod bulk;
mod composites;
mod deltas;
mod geometry;
mod integers;
mod quantizers;
mod records;
mod refusals;
