//! The entropy-coded body of a save. It needs no training: the model learns as it goes.
//!
//! Both sides walk the value by its graph. Each code goes through an adaptive model of its own
//! field, and a stretch of elements that repeats earlier bits goes as one copy.

mod decoder;
mod encoder;
mod matcher;
mod mixer;
mod rate;
mod symbols;

pub(super) use decoder::Decoder;
pub(super) use encoder::encode;
