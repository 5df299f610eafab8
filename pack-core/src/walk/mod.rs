//! The engine of the run-time walker.
//!
//! A [`Graph`] is a schema as owned nodes, taken from a type or read from a file. [`Graph::walk`]
//! moves one value's codes from any [`Source`] to any [`Sink`]. A [`BitReader`](crate::BitReader)
//! is a source and a [`BitWriter`](crate::BitWriter) is a sink, so a model needs only to be the
//! other end.

mod budget;
mod code_list;
mod describe;
mod fault;
mod graph;
mod import;
mod node;
mod pipe;
mod skip;
mod sort;
pub(crate) mod stored;
mod variants;
mod visit;

pub use budget::Budget;
pub use code_list::{CodeReader, CodeWriter, leaf_codes};
pub use describe::Printable;
pub use fault::Fault;
pub use graph::{Extent, Graph, InvalidSchema};
pub use node::{DefaultValue, Field, Node};
pub use pipe::{Sink, Source};
pub use skip::Skipper;
pub use sort::{sort_by, sort_by_key};
pub use variants::{NodeId, Variant, Variants};
pub use visit::Visitor;
