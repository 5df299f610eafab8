//! What the geometry benchmarks share.

pub mod plain;
#[path = "../../../../tests/geometry/search.rs"]
pub mod search;
