//! Writes a save as its bits are read. A `Value` of a large world would take gigabytes.

use std::cell::RefCell;
use std::fmt::Write as _;

use anyhow::Result;
use pack_core::dynamic::{Graph, Node, NodeId, Source};
use pack_core::{BitReader, Cause, Error};
use pack_stream::Value;
use serde::ser::{self, Serialize, Serializer};

use super::cells::{Sheet, push_name, write_cell, write_text};
use crate::json::Json;

/// The value that comes next in bits which are known to be within limits. Writing it reads it.
#[derive(Clone, Copy)]
pub struct Unread<'a, 'b> {
    pub graph: &'a Graph,
    pub node: NodeId,
    pub input: &'a RefCell<BitReader<'b>>,
}

/// A value whose tag or length is read, and whose parts are not.
enum Opened<'a> {
    /// It has no parts, or is a leaf.
    Whole(Value),
    Some(NodeId),
    Struct(NodeId),
    Variant(&'a str, NodeId),
    List(u64, NodeId),
    Map(u64, [NodeId; 2]),
}

impl<'a> Unread<'a, '_> {
    fn at(self, node: NodeId) -> Self {
        Self { node, ..self }
    }

    fn fields(self, node: NodeId) -> impl Iterator<Item = (&'a str, Self)> {
        self.graph.fields(node).iter().map(move |field| (&*field.name, self.at(field.node)))
    }

    fn resolved(mut self) -> NodeId {
        while let Node::Recursive(target) = self.graph[self.node] {
            self.node = target;
        }
        self.node
    }

    fn open(self) -> Result<Opened<'a>, Error> {
        let (id, input) = (self.resolved(), &mut *self.input.borrow_mut());
        let (node, len) = (&self.graph[id], self.graph[id].read_len(input)?);
        Ok(match (node, node.child(0)) {
            (Node::Leaf(leaf), _) => Opened::Whole(Value::of_leaf(leaf, leaf.read(input)?)),
            (Node::String { .. }, _) => {
                let bytes = (0..len).map(|_| input.byte(id)).collect::<Result<_, _>>()?;
                Opened::Whole(Value::String(
                    String::from_utf8(bytes).map_err(|_| Cause::InvalidUtf8)?,
                ))
            }
            (Node::Enum(variants), _) => {
                let variant = &variants[variants.read(input)?];
                match (variants.is_optional(), self.graph.fields(variant.fields)) {
                    (true, [payload]) => Opened::Some(payload.node),
                    (true, _) => Opened::Whole(Value::Option(None)),
                    (false, []) => Opened::Whole(Value::String(variant.name.clone())),
                    (false, _) => Opened::Variant(&variant.name, variant.fields),
                }
            }
            (_, None) => Opened::Whole(Value::Struct(Vec::new())),
            (Node::Struct(_), _) => Opened::Struct(id),
            _ if len == 0 => Opened::Whole(Value::List(Vec::new())),
            (&Node::Map { key, value, .. }, _) => Opened::Map(len, [key, value]),
            (_, Some(element)) => Opened::List(len, element),
        })
    }

    /// One row for each scalar, variant and empty part: its path, and what it is.
    pub fn write_paths(self, sheet: &mut Sheet<'_>, path: &mut String) -> Result<()> {
        let len = path.len();
        match self.open()? {
            Opened::Whole(Value::List(axes)) if !axes.is_empty() => (axes.iter().enumerate())
                .try_for_each(|(i, axis)| write_row(sheet, &format!("{path}[{i}]"), axis)),
            Opened::Whole(value) => write_row(sheet, path, &value),
            Opened::Some(payload) => self.at(payload).write_paths(sheet, path),
            Opened::Struct(fields) => self.write_fields(fields, sheet, path),
            Opened::Variant(name, fields) => {
                write_row(sheet, path, &Value::String(name.into()))?;
                push_name(path, name);
                self.write_fields(fields, sheet, path)
            }
            Opened::List(count, element) => (0..count).try_for_each(|i| {
                path.truncate(len);
                write!(path, "[{i}]")?;
                self.at(element).write_paths(sheet, path)
            }),
            Opened::Map(count, parts) => (0..2 * count).try_for_each(|step| {
                path.truncate(len);
                write!(path, "[{}].{}", step / 2, ["key", "value"][step as usize % 2])?;
                self.at(parts[step as usize % 2]).write_paths(sheet, path)
            }),
        }
    }

    fn write_fields(self, node: NodeId, sheet: &mut Sheet<'_>, path: &mut String) -> Result<()> {
        let len = path.len();
        self.fields(node).try_for_each(|(name, field)| {
            path.truncate(len);
            push_name(path, name);
            field.write_paths(sheet, path)
        })
    }
}

fn write_row(sheet: &mut Sheet<'_>, path: &str, value: &Value) -> Result<()> {
    write_text(sheet, path)?;
    write_cell(sheet, value)?;
    Ok(sheet.write_record(None::<&[u8]>)?)
}

/// The same text as [`Json`] gives.
impl Serialize for Unread<'_, '_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_option = |node| matches!(&self.graph[self.at(node).resolved()], Node::Enum(variants) if variants.is_optional());
        match self.open().map_err(ser::Error::custom)? {
            Opened::Whole(value) => Json(&value).serialize(out),
            Opened::Some(payload) if is_option(payload) => out.collect_seq([self.at(payload)]),
            Opened::Some(payload) => self.at(payload).serialize(out),
            Opened::Struct(fields) => out.collect_map(self.fields(fields)),
            Opened::Variant(name, fields) => out.collect_map([(name, self.at(fields))]),
            Opened::List(len, element) => out.collect_seq((0..len).map(|_| self.at(element))),
            Opened::Map(len, parts) => {
                out.collect_seq((0..len).map(|_| parts.map(|part| self.at(part))))
            }
        }
    }
}
