//! The schema that a file carries.

use std::fmt;
use std::sync::Arc;

use pack_core::__private::walk::{self, Graph, NodeId};
use pack_core::{Encode, TypeSchema};

use super::FileError;

/// The description of a type that a save or replay carries: its fields, their names and their
/// codecs. It prints as a list of the fields.
#[derive(Clone, Debug)]
pub struct FileSchema {
    schema: TypeSchema,
    bytes: Vec<u8>,
    /// The names of each node's fields or variants, for all values to share.
    names: Vec<Box<[Arc<str>]>>,
}

/// The bits that a file spends on one field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldCost {
    /// The field, with no indices: `players[].position`. It comes from the file, unescaped.
    pub path: String,
    /// Its type and codec.
    pub description: String,
    /// Its own bits, as stored. Those of an enum or a collection are for its tag, or for its length
    /// and repeats, and leave out what it holds.
    pub bits: f64,
}

impl FileSchema {
    /// The same, for a [`Walker`](pack_core::dynamic::Walker) or to look through its nodes.
    pub fn type_schema(&self) -> &TypeSchema {
        &self.schema
    }

    /// The schema of a Rust type, with its defaults. It refuses one that no reader would accept.
    pub(crate) fn for_writing<T: Encode>() -> Result<Self, FileError> {
        let schema = TypeSchema::of::<T>();
        let schema = Self::new(walk::graph(&schema).to_stored(), schema);
        Self::parse(&schema.bytes)?;
        Ok(schema)
    }

    /// Reads a schema that takes up all of `bytes`, which may be hostile.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        Self::parse_marked(bytes, &[])
    }

    /// The same, with the marks that a replay keeps beside it.
    pub(crate) fn parse_marked(bytes: &[u8], marks: &[bool]) -> Result<Self, FileError> {
        match walk::from_stored(bytes, marks) {
            Ok(schema) => Ok(Self::new(bytes.into(), schema)),
            Err(invalid) => Err(FileError::InvalidSchema { reason: invalid.reason().into() }),
        }
    }

    fn new(bytes: Vec<u8>, schema: TypeSchema) -> Self {
        let names = schema.nodes().iter().map(|node| node.names().map(Arc::from).collect());
        Self { names: names.collect(), schema, bytes }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn name(&self, node: NodeId, step: usize) -> Arc<str> {
        Arc::clone(&self.names[node][step])
    }

    pub(crate) fn graph(&self) -> &Graph {
        walk::graph(&self.schema)
    }

    /// Names the nodes that cost anything, given the bits of each by [`NodeId`].
    pub(crate) fn costs(&self, bits: impl IntoIterator<Item = f64>) -> Vec<FieldCost> {
        let nodes = self.graph().paths().into_iter().zip(bits).enumerate();
        nodes
            .filter(|(_, (_, bits))| *bits > 0.0)
            .map(|(node, (path, bits))| FieldCost {
                path,
                description: self.schema[node].description(),
                bits,
            })
            .collect()
    }
}

impl fmt::Display for FileSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schema.fmt(f)
    }
}

/// Equal schemas give every value the same bits and the same names.
impl PartialEq for FileSchema {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for FileSchema {}
