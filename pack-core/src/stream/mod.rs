//! Joins coders to bit streams. Runs of values go through `batch` on the way.

mod input;
mod output;

pub(crate) use input::Input;
pub(crate) use output::Output;
pub use output::write_default;
