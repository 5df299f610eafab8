//! Values without their Rust type.
//!
//! A [`Graph`] is an owned schema, taken from a type or read from a file. [`Graph::walk`] moves one
//! value's codes from any [`Source`] to any [`Sink`]. A [`BitReader`](crate::BitReader) is a source
//! and a [`BitWriter`](crate::BitWriter) is a sink, so a model needs only to be the other end.

mod budget;
mod fault;
mod graph;
mod import;
mod pipe;
mod variants;
mod walk;

pub use budget::Budget;
pub use fault::Fault;
pub use graph::{Field, Graph, InvalidGraph, Node, NodeId, WriteDefault};
pub use pipe::{Sink, Source};
pub use variants::{Variant, Variants};
pub use walk::Visitor;
