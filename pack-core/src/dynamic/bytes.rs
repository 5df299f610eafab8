//! A schema as bytes, specified in `docs/formats/schema.md`.

use alloc::{format, vec::Vec};

use super::fingerprint::{MAX_DEPTH, MAX_EXPANDED};
use super::schema::Annotation;
use super::{KeyOrder, TypeSchema};
use crate::bits::{BitString, WriteBits, pieces};
use crate::codec::UnitVector;
use crate::schema::{Fnv, Interpolation};
use crate::walk::stored::{Reader, Writer, at_most};
use crate::walk::{Budget, DefaultValue, Field, Graph, InvalidSchema, Node, Skipper};
use crate::{BitReader, BitWriter, Limits};

type Result<T> = core::result::Result<T, InvalidSchema>;

pub(super) const VERSION: u8 = 1;
const MAX_LEN: u64 = 1 << 24;
const MAX_TYPE_NAME_LEN: u64 = 1 << 16;
const UNITS: [Option<UnitVector>; 3] =
    [None, Some(UnitVector::Direction), Some(UnitVector::Rotation)];
const KEY_ORDERS: [KeyOrder; 3] = [KeyOrder::Custom, KeyOrder::Ascending, KeyOrder::Encoded];

impl TypeSchema {
    /// The first bytes of what [`to_bytes`](Self::to_bytes) gives.
    pub const MAGIC: [u8; 4] = *b"\x89PKT";

    /// The schema for another program, or for a file such as `Ship.schema`. Every later release
    /// reads it. A `default` that its field can't encode is left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&Self::MAGIC[..], &[VERSION]].concat();
        let mut writer = Writer::new(&mut bytes);
        writer.nodes(&self.graph);
        if writer.flag(self.is_complete) {
            writer.number(self.types.len() as u64);
            for name in &self.types {
                writer.number(name.len() as u64);
                writer.out.write_bytes(name.as_bytes());
            }
            for (node, annotation) in self.nodes().iter().zip(&self.annotations) {
                write_annotation(node, annotation, &mut writer);
            }
        }
        writer.finish();
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. The bytes may be hostile.
    ///
    /// # Errors
    /// If they are damaged, of a later version, or over a limit: 16 MiB; 65,536 nodes, 65,536
    /// fields and variants, and 16,384 leaves; names of 255 bytes; types nested 128 deep, or 512
    /// through recursive fields; and 4 million nodes and bytes of names, counting a type at each
    /// use.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(body(bytes)?);
        let (mut nodes, is_complete) = (reader.nodes()?, reader.flag()?);
        let mut types = Vec::new();
        if is_complete {
            for _ in 0..at_most(reader.number()?, nodes.len() as u64, "types")? {
                let len = at_most(reader.number()?, MAX_TYPE_NAME_LEN, "bytes in a type's name")?;
                types.push(reader.text(len)?);
            }
        }
        let annotate = |node| match is_complete {
            true => read_annotation(node, types.len(), &mut reader),
            false => Ok(Annotation::default()),
        };
        let annotations = nodes.iter_mut().map(annotate).collect::<Result<_>>()?;
        reader.finish()?;
        let schema = Self { graph: Graph::new(nodes)?, types, annotations, is_complete };
        if schema.fingerprint_within((MAX_EXPANDED, MAX_DEPTH)).is_none() {
            return Err(InvalidSchema::new(
                "its types are too large or too deep, at all their uses",
            ));
        }
        check_defaults(&schema.graph, Budget::new(Limits::new().max_allocation(0), bytes.len()))?;
        Ok(schema)
    }
}

impl PartialEq for TypeSchema {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

/// Any one changed byte changes it.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hash = Fnv::NEW;
    hash.bytes(bytes);
    hash.0.to_le_bytes()
}

/// What lies between the header and the checksum.
fn body(bytes: &[u8]) -> Result<&[u8]> {
    at_most(bytes.len() as u64, MAX_LEN, "bytes")?;
    if !bytes.iter().zip(TypeSchema::MAGIC).all(|(&found, magic)| found == magic) {
        return Err(InvalidSchema::new("its magic number is another format's"));
    }
    if let Some(&version) = bytes.get(TypeSchema::MAGIC.len()).filter(|&&found| found > VERSION) {
        return Err(InvalidSchema(format!(
            "it has format version {version}, which is newer than this program's {VERSION}; \
             update the program to read it"
        )));
    }
    match bytes.split_last_chunk() {
        Some((covered @ [_, _, _, _, VERSION, body @ ..], sum)) if checksum(covered) == *sum => {
            Ok(body)
        }
        _ => Err(InvalidSchema::new("it is damaged or cut short: its checksum does not match")),
    }
}

fn write_annotation(node: &Node, annotation: &Annotation, writer: &mut Writer<'_>) {
    writer.number(annotation.derived.map_or(0, |index| index as u64 + 1));
    match node {
        Node::Leaf(leaf) => {
            writer.flag(leaf.is_strict());
            let unit = UNITS.iter().position(|&unit| unit == annotation.unit);
            writer.number(unit.expect("every kind has a number") as u64);
        }
        Node::Struct(fields) => fields.iter().for_each(|field| write_marks(field, writer)),
        Node::Set { .. } | Node::Map { .. } => {
            let order = KEY_ORDERS.iter().position(|&order| order == annotation.order);
            writer.out.write_bits(order.expect("every order has a number") as u64, 2);
            writer.flag(annotation.exact_keys);
        }
        _ => {}
    }
}

fn write_marks(field: &Field, writer: &mut Writer<'_>) {
    writer.flag(field.moved.is_some());
    field.moved.into_iter().for_each(|moved| _ = writer.flag(moved));
    writer.flag(field.owner_only);
    writer.number(match field.interpolation {
        Interpolation::Natural => 0,
        Interpolation::Discrete => 1,
        Interpolation::Teleport => 2,
        Interpolation::Velocity(position) => 3 + position as u64,
    });
    let default = default_bits(field);
    writer.flag(default.is_some());
    if let Some((bytes, len)) = default {
        writer.number(len);
        let (whole, rest) = bytes.split_at((len / 8) as usize);
        writer.out.write_bytes(whole);
        writer.out.write_bits(rest.first().map_or(0, |&last| last.into()), (len % 8) as u32);
    }
}

/// A field's default as a message, and its length in bits.
pub(super) fn default_bits(field: &Field) -> Option<(Vec<u8>, u64)> {
    let (default, mut bytes) = (field.default.as_ref()?, Vec::new());
    let mut out = BitWriter::growing(&mut bytes);
    default.write(&mut out).ok()?;
    let len = out.bit_len();
    out.finish().ok()?;
    Some((bytes, len))
}

fn read_annotation(node: &mut Node, types: usize, reader: &mut Reader<'_>) -> Result<Annotation> {
    let derived = reader.number()?.checked_sub(1);
    if derived.is_some_and(|index| index >= types as u64) {
        return Err(InvalidSchema::new("it refers to a type's name that it lacks"));
    }
    let mut annotation = Annotation { derived: derived.map(|i| i as usize), ..Default::default() };
    match node {
        Node::Leaf(leaf) => {
            leaf.set_strict(reader.flag()?);
            annotation.unit = UNITS[at_most(reader.number()?, 2, "kinds of unit vector")? as usize];
        }
        Node::Struct(fields) => {
            let count = fields.len() as u64;
            fields.iter_mut().try_for_each(|field| read_marks(field, count, reader))?
        }
        Node::Set { .. } | Node::Map { .. } => {
            let order = KEY_ORDERS.get(reader.bits(2)? as usize);
            annotation.order =
                *order.ok_or_else(|| InvalidSchema::new("it has an unknown order of keys"))?;
            annotation.exact_keys = reader.flag()?;
        }
        _ => {}
    }
    Ok(annotation)
}

fn read_marks(field: &mut Field, fields: u64, reader: &mut Reader<'_>) -> Result<()> {
    field.moved = reader.flag()?.then(|| reader.flag()).transpose()?;
    field.owner_only = reader.flag()?;
    field.interpolation = match reader.number()? {
        0 => Interpolation::Natural,
        1 => Interpolation::Discrete,
        2 => Interpolation::Teleport,
        mark if mark - 3 < fields => Interpolation::Velocity(mark as usize - 3),
        _ => return Err(InvalidSchema::new("a velocity is a field that it lacks")),
    };
    if reader.flag()? {
        let mut bits = BitString::EMPTY;
        for (_, count) in pieces(0..reader.number()?) {
            bits.put(reader.bits(count)?, count);
        }
        field.default = Some(DefaultValue::of_bits(bits));
    }
    Ok(())
}

/// Each default must be just one value of its field.
fn check_defaults(graph: &Graph, mut budget: Budget) -> Result<()> {
    for field in (0..graph.nodes().len()).flat_map(|node| graph.fields(node)) {
        let Some((bytes, len)) = default_bits(field) else { continue };
        let mut skipper = Skipper { input: &mut BitReader::new(&bytes), in_bulk: None };
        if graph.visit(field.node, &mut skipper, &mut budget).is_err()
            || skipper.input.bit_position() != len
        {
            let name = field.name.escape_debug();
            return Err(InvalidSchema(format!("the default of `{name}` is no value of its type")));
        }
    }
    Ok(())
}
