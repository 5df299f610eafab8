//! Between a value's plain encoding and its row.

use pack_core::__private::bits::{BitString, ReadBits, WriteBits, pieces};
use pack_core::__private::walk::Budget;
use pack_core::dynamic::{Leaf, Node, NodeId, Variants};
use pack_core::{BitReader, BitWriter, Cause};

use super::{Blob, BlobBits, Field, Kind, Row, RowLayout, RowMut};
use crate::replication::error::{ReplicationError, Result};

impl RowLayout {
    /// Fills a row from bytes that are known to decode. Blobs that it holds already are kept if
    /// they are unchanged, which spares allocating and makes comparing them quick.
    pub fn parse(&self, encoded: &[u8], row: &mut RowMut<'_>) -> pack_core::Result<()> {
        Ok(self.read(&self.fields, &mut BitReader::new(encoded), row)?)
    }

    /// The plain encoding of a row that came off the wire. Its blobs are yet to be checked.
    pub fn encode(&self, row: Row<'_>, limit: usize, encoded: &mut Vec<u8>) -> Result<()> {
        encoded.clear();
        let mut writer = BitWriter::growing(encoded);
        self.write(&self.fields, row, &mut writer).map_err(pack_core::Error::from)?;
        if writer.finish()? > limit {
            return Err(ReplicationError::ValueTooLarge { limit });
        }
        Ok(())
    }

    fn read(
        &self,
        fields: &[Field],
        reader: &mut BitReader<'_>,
        row: &mut RowMut<'_>,
    ) -> std::result::Result<(), Cause> {
        for field in fields {
            match &field.kind {
                Kind::Value(value) => {
                    value.set_codes(row.words, self.leaf(field.node).read(reader)?)
                }
                Kind::Choice(choice) => {
                    let position = self.variants(field.node).read(reader)?;
                    if choice.tag.subfields[0].get(row.words) != position as u64 {
                        choice.tag.subfields[0].set(row.words, position as u64);
                        choice.clear(row);
                    }
                    self.read(&choice.variants[position], reader, row)?;
                }
                Kind::Group(members) => self.read(members, reader, row)?,
                Kind::Blob(index) => self.read_blob(field.node, reader, &mut row.blobs[*index])?,
            }
        }
        Ok(())
    }

    fn read_blob(
        &self,
        node: NodeId,
        reader: &mut BitReader<'_>,
        blob: &mut Blob,
    ) -> std::result::Result<(), Cause> {
        let (mut start, mut budget) = (reader.clone(), Budget::UNLIMITED);
        self.graph.skip(node, reader, &mut budget).map_err(|fault| *fault.cause())?;
        let len = reader.bit_position() - start.bit_position();
        let is_held = blob.as_ref().is_some_and(|old| {
            let mut new = start.clone();
            let same = |(at, count)| new.take(count) == Some(old.get(at, count));
            old.bit_len() == len && pieces(0..len).all(same)
        });
        if !is_held {
            let mut bits = BitString::EMPTY;
            bits.reserve_total(len);
            for (_, count) in pieces(0..len) {
                bits.put(start.take(count).ok_or(Cause::Truncated)?, count);
            }
            *blob = BlobBits::shared(bits);
        }
        Ok(())
    }

    fn write(
        &self,
        fields: &[Field],
        row: Row<'_>,
        writer: &mut BitWriter<'_>,
    ) -> std::result::Result<(), Cause> {
        for field in fields {
            match &field.kind {
                Kind::Value(value) => {
                    let (leaf, codes) = (self.leaf(field.node), value.codes(row.words));
                    if !leaf.contains(codes) {
                        return Err(Cause::InvalidCode);
                    }
                    leaf.write(codes, writer);
                }
                Kind::Choice(choice) => {
                    let position = choice.tag.subfields[0].get(row.words) as usize;
                    self.variants(field.node).write(position, writer)?;
                    self.write(&choice.variants[position], row, writer)?;
                }
                Kind::Group(members) => self.write(members, row, writer)?,
                Kind::Blob(index) => {
                    if let Some(bits) = &row.blobs[*index] {
                        bits.copy_to(0..bits.bit_len(), writer);
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn leaf(&self, node: NodeId) -> &Leaf {
        let Node::Leaf(leaf) = &self.graph[node] else { unreachable!("a value is a leaf") };
        leaf
    }

    #[inline]
    fn variants(&self, node: NodeId) -> &Variants {
        let Node::Enum(variants) = &self.graph[node] else { unreachable!("a choice is an enum") };
        variants
    }
}
