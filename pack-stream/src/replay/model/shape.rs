//! A schema, ready to turn values into lists of codes and back.

use pack_core::__private::walk::{Budget, CodeReader, CodeWriter, Fault, Graph};
use pack_core::dynamic::NodeId;
use pack_core::{BitReader, BitWriter};

use super::flat::Flat;
use crate::FileSchema;

pub struct Shape {
    pub graph: Graph,
    pub flat: Option<Flat>,
}

impl Shape {
    pub fn of(schema: &FileSchema) -> Self {
        Self { flat: Flat::of(schema.graph()), graph: schema.graph().clone() }
    }

    /// Appends the codes of the value in `plain`.
    #[inline]
    pub fn split(
        &self,
        plain: &[u8],
        codes: &mut Vec<i64>,
        mut budget: Budget,
    ) -> Result<(), Fault> {
        self.graph.walk(
            Graph::ROOT,
            &mut BitReader::new(plain),
            &mut CodeWriter(codes),
            &mut budget,
        )
    }

    /// Checks the codes of a value whose extent is within limits, and makes `plain` its bytes.
    #[inline]
    pub fn join(&self, codes: &[i64], plain: &mut Vec<u8>) -> Result<(), Fault> {
        plain.clear();
        let (mut writer, mut budget) = (BitWriter::growing(plain), Budget::UNLIMITED);
        if self.flat.as_ref().is_none_or(|flat| flat.write(codes, &mut writer).is_none()) {
            // After a failed flat write, this only finds the field at fault.
            self.graph.walk(Graph::ROOT, &mut CodeReader(codes), &mut writer, &mut budget)?;
        }
        writer.finish().map(drop).map_err(|error| error.cause().into())
    }

    /// The key, or else the whole, of each element of the collection that `codes` start with.
    pub fn first_children<'a>(
        &self,
        collection: NodeId,
        child: NodeId,
        codes: &'a [i64],
    ) -> Vec<&'a [i64]> {
        let mut rest = &codes[1..];
        let next = |_| {
            let first = &rest[..self.graph.extent(child, rest).codes];
            rest = &rest[self.graph.element_extent(collection, rest).codes..];
            first
        };
        (0..codes[0]).map(next).collect()
    }
}
