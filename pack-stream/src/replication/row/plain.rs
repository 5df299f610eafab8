//! Between a value's plain encoding and its row.

use std::sync::Arc;

use pack_core::bits::WriteBits;
use pack_core::schema::{Schema, Shape};
use pack_core::{BitReader, BitWriter, Cause, Pack};

use super::{BitString, Field, Kind, Layout, Row, RowMut, pieces};
use crate::replication::error::{ReplicationError, Result};

impl Layout {
    /// Fills a row from bytes that are known to decode. Blobs that it holds already are kept if
    /// they are unchanged, which spares allocating and makes comparing them quick.
    pub fn parse(&self, encoded: &[u8], row: &mut RowMut<'_>) -> pack_core::Result<()> {
        parse(&self.fields, &mut BitReader::new(encoded), row)
    }

    /// The value of a row that came off the wire, checked in full. `encoded` is scratch space.
    pub fn decode<T: Pack>(&self, row: Row<'_>, encoded: &mut Vec<u8>) -> Result<T> {
        encoded.clear();
        let mut writer = BitWriter::growing(encoded);
        write(&self.fields, row, &mut writer).map_err(pack_core::Error::from)?;
        if writer.finish()? > self.max_bits / 8 {
            return Err(ReplicationError::ValueTooLarge { limit: self.max_bits / 8 });
        }
        Ok(pack_core::decode(encoded)?)
    }
}

fn parse(
    fields: &[Field],
    reader: &mut BitReader<'_>,
    row: &mut RowMut<'_>,
) -> pack_core::Result<()> {
    for field in fields {
        match &field.kind {
            Kind::Value(value) => {
                if let Some(leaf) = value.leaf {
                    value.set_codes(row.words, leaf.read(reader)?);
                }
            }
            Kind::Choice(choice) => {
                let position = choice.tagging.read(choice.declared, reader)?;
                if choice.tag.lanes[0].get(row.words) != position as u64 {
                    choice.tag.lanes[0].set(row.words, position as u64);
                    choice.clear(row);
                }
                parse(&choice.variants[position], reader, row)?;
            }
            Kind::Group(members) => parse(members, reader, row)?,
            Kind::Blob { index, schema } => {
                let start = reader.clone();
                skip(schema, reader)?;
                let len = (reader.bit_position() - start.bit_position()) as usize;
                let blob = &mut row.blobs[*index];
                if !blob
                    .as_ref()
                    .is_some_and(|old| old.len() == len && starts_with(start.clone(), old))
                {
                    *blob = Some(Arc::new(take(start, len)?));
                }
            }
        }
    }
    Ok(())
}

fn starts_with(mut reader: BitReader<'_>, bits: &BitString) -> bool {
    pieces(0, bits.len()).all(|(at, count)| reader.read_bits(count) == Ok(bits.get(at, count)))
}

fn take(mut reader: BitReader<'_>, len: usize) -> pack_core::Result<BitString> {
    let mut bits = BitString::default();
    for (_, count) in pieces(0, len) {
        bits.push(reader.read_bits(count)?, count);
    }
    Ok(bits)
}

/// Moves past one value, in a single step wherever its size is fixed.
fn skip(schema: &Schema, reader: &mut BitReader<'_>) -> pack_core::Result<()> {
    match schema.shape {
        Shape::Leaf(leaf) => drop(leaf.read(reader)?),
        Shape::Struct(fields) => {
            fields.iter().try_for_each(|field| skip_each(1, &[field.schema], reader))?
        }
        Shape::Enum { variants, tagging, .. } => {
            skip(variants[tagging.read(variants, reader)?].fields, reader)?
        }
        Shape::Array { len, element } => skip_each(len as u64, &[element], reader)?,
        Shape::Sequence { length, element } | Shape::Set { length, key: element } => {
            skip_each(length.read(reader)?, &[element], reader)?;
        }
        Shape::Map { length, key, value } => {
            skip_each(length.read(reader)?, &[key, value], reader)?
        }
        Shape::String { length } => {
            let len = length.read(reader)?;
            reader.skip(len.saturating_mul(8));
        }
        Shape::Recursive(target) => skip(target(), reader)?,
    }
    Ok(())
}

fn skip_each(count: u64, parts: &[&Schema], reader: &mut BitReader<'_>) -> pack_core::Result<()> {
    if let Some(bits) = parts.iter().map(|part| part.fixed_bits()).sum::<Option<u64>>() {
        reader.skip(count.saturating_mul(bits));
        return Ok(());
    }
    (0..count).try_for_each(|_| parts.iter().try_for_each(|part| skip(part, reader)))
}

fn write(
    fields: &[Field],
    row: Row<'_>,
    writer: &mut BitWriter<'_>,
) -> std::result::Result<(), Cause> {
    for field in fields {
        match &field.kind {
            Kind::Value(value) => {
                let codes = value.codes(row.words);
                value
                    .leaf
                    .filter(|leaf| leaf.contains(codes))
                    .ok_or(Cause::InvalidCode)?
                    .write(codes, writer);
            }
            Kind::Choice(choice) => {
                let tag = choice.tag.lanes[0].get(row.words);
                let declared =
                    choice.declared.get(tag as usize).ok_or(Cause::UnknownVariant { tag })?;
                writer.put(declared.tag, declared.tag_bits);
                write(&choice.variants[tag as usize], row, writer)?;
            }
            Kind::Group(members) => write(members, row, writer)?,
            Kind::Blob { index, .. } => {
                let bits = BitString::of(&row.blobs[*index]);
                pieces(0, bits.len())
                    .for_each(|(at, count)| writer.put(bits.get(at, count), count));
            }
        }
    }
    Ok(())
}
