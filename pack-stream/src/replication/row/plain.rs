//! Between a value's plain encoding and its row.

use std::sync::Arc;

use pack_core::__private::bits::{BitString, ReadBits, WriteBits, pieces};
use pack_core::__private::walk::Budget;
use pack_core::dynamic::{Leaf, Node, NodeId, Variants};
use pack_core::{BitReader, BitWriter, Cause, Pack};

use super::{Blob, Field, Kind, Row, RowLayout, RowMut};
use crate::replication::error::{ReplicationError, Result};

impl RowLayout {
    /// Fills a row from bytes that are known to decode. Blobs that it holds already are kept if
    /// they are unchanged, which spares allocating and makes comparing them quick.
    pub fn parse(&self, encoded: &[u8], row: &mut RowMut<'_>) -> pack_core::Result<()> {
        Ok(self.read(&self.fields, &mut BitReader::new(encoded), row)?)
    }

    /// The value of a row that came off the wire, checked in full. `encoded` is scratch space.
    pub fn decode<T: Pack>(&self, row: Row<'_>, encoded: &mut Vec<u8>) -> Result<T> {
        encoded.clear();
        let mut writer = BitWriter::growing(encoded);
        self.write(&self.fields, row, &mut writer).map_err(pack_core::Error::from)?;
        if writer.finish()? > self.max_bits / 8 {
            return Err(ReplicationError::ValueTooLarge { limit: self.max_bits / 8 });
        }
        Ok(pack_core::decode(encoded)?)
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
                    value.set_codes(row.words, self.leaf(value.node).read(reader)?)
                }
                Kind::Choice(choice) => {
                    let position = self.variants(choice.tag.node).read(reader)?;
                    if choice.tag.subfields[0].get(row.words) != position as u64 {
                        choice.tag.subfields[0].set(row.words, position as u64);
                        choice.clear(row);
                    }
                    self.read(&choice.variants[position], reader, row)?;
                }
                Kind::Group(members) => self.read(members, reader, row)?,
                Kind::Blob { index, node } => {
                    self.read_blob(*node, reader, &mut row.blobs[*index])?
                }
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
            *blob = Some(Arc::new(bits));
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
                    let (leaf, codes) = (self.leaf(value.node), value.codes(row.words));
                    if !leaf.contains(codes) {
                        return Err(Cause::InvalidCode);
                    }
                    leaf.write(codes, writer);
                }
                Kind::Choice(choice) => {
                    let position = choice.tag.subfields[0].get(row.words) as usize;
                    self.variants(choice.tag.node).write(position, writer)?;
                    self.write(&choice.variants[position], row, writer)?;
                }
                Kind::Group(members) => self.write(members, row, writer)?,
                Kind::Blob { index, .. } => {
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
