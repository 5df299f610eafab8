//! The schema that a file carries. Its format is specified in `docs/save-format.md`.

mod describe;
mod read;
mod write;

use std::sync::Arc;

use pack_core::codec::{FloatWidth, Primitive};
use pack_core::dynamic::{Graph, NodeId};
use pack_core::geometry::GeometryKind;
use pack_core::schema::Schema;

pub(super) use describe::type_of;

use super::FileError;

const MAX_NODES: u64 = 1 << 16;
/// Fields and variants, in all.
const MAX_MEMBERS: u64 = 1 << 16;
/// A leaf takes far more memory than other nodes do.
const MAX_LEAVES: u64 = 1 << 14;
const MAX_NAME_LEN: u64 = 255;

/// Dividing a whole number by one of these is exact to the last bit on every platform.
const POWERS_OF_TEN: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The numbers of the kinds of node.
mod kind {
    pub const BITS: u32 = 4;
    pub const LEAF: u64 = 0;
    pub const STRUCT: u64 = 1;
    pub const ENUM: u64 = 2;
    pub const OPTION: u64 = 3;
    pub const ARRAY: u64 = 4;
    pub const SEQUENCE: u64 = 5;
    pub const STRING: u64 = 6;
    pub const SET: u64 = 7;
    pub const MAP: u64 = 8;
    pub const RECURSIVE: u64 = 9;
}

/// The form of a leaf that follows those of a scalar (0) and of arrays of one to four.
const GEOMETRY_FORM: u64 = 5;

const GEOMETRIES: [GeometryKind; 7] = {
    use GeometryKind::{AxisAngle, Bcc, Direction, Fcc, Hex, Rotation, SmallestThree};
    [Direction, Rotation, SmallestThree, AxisAngle, Hex, Fcc, Bcc]
};

/// The primitive with this number.
fn primitive(number: u64) -> Option<Primitive> {
    Some(match number {
        0 => Primitive::Bool,
        1 => Primitive::Char,
        2 => Primitive::Float(FloatWidth::F32),
        3 => Primitive::Float(FloatWidth::F64),
        4..24 => Primitive::Integer {
            bits: 8 << (number / 4 - 1),
            signed: number & 1 != 0,
            nonzero: number & 2 != 0,
        },
        _ => return None,
    })
}

/// The description of a type that a save or replay carries: its fields, their names and their
/// codecs. It prints as a list of the fields.
#[derive(Clone, Debug)]
pub struct FileSchema {
    graph: Graph,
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
    /// The most bytes that a schema takes in a file.
    pub(crate) const MAX_LEN: usize = 1 << 20;

    /// The schema of a Rust type, with its defaults.
    pub(crate) fn of(schema: &'static Schema) -> Self {
        let graph = Graph::of(schema);
        Self::new(write::schema(&graph), graph)
    }

    /// As [`of`](Self::of), but refuses a type whose schema no reader would accept.
    pub(crate) fn for_writing(schema: &'static Schema) -> Result<Self, FileError> {
        let schema = Self::of(schema);
        Self::parse(&schema.bytes)?;
        Ok(schema)
    }

    /// Reads a schema that takes up all of `bytes`, which may be hostile.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let graph =
            read::schema(bytes).map_err(|bad| FileError::InvalidSchema { reason: bad.0 })?;
        Ok(Self::new(bytes.into(), graph))
    }

    fn new(bytes: Vec<u8>, graph: Graph) -> Self {
        let names = graph.nodes().iter().map(|node| node.names().map(Arc::from).collect());
        Self { names: names.collect(), graph, bytes }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn name(&self, node: NodeId, step: usize) -> Arc<str> {
        Arc::clone(&self.names[node][step])
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Names the nodes that cost anything, given the bits of each by [`NodeId`].
    pub(crate) fn costs(&self, bits: impl IntoIterator<Item = f64>) -> Vec<FieldCost> {
        let nodes = self.graph.paths().into_iter().zip(bits).enumerate();
        nodes
            .filter(|(_, (_, bits))| *bits > 0.0)
            .map(|(node, (path, bits))| FieldCost {
                path,
                description: describe::node(&self.graph, node),
                bits,
            })
            .collect()
    }
}

/// Equal schemas give every value the same bits and the same names.
impl PartialEq for FileSchema {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for FileSchema {}
