//! The iterators of the types that [`#[derive(Columns)]`](derive@crate::Columns) generates.

pub(crate) mod coder;
pub(crate) mod column;
pub(crate) mod field;
pub(crate) mod iter;
pub(crate) mod staged;
pub(crate) mod store;
pub(crate) mod table;
pub(crate) mod wire;

pub use iter::{Rows, Values};
