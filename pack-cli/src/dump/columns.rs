//! The columns of a type, which are the same for all its values.

use std::collections::HashSet;

use anyhow::{Context, Result};
use pack_cli::text::spreadsheet;
use pack_core::TypeSchema;
use pack_core::dynamic::{Node, NodeId, Primitive, Variants};
use pack_stream::{FileSchema, Value};

use super::cells::{Sheet, push_name, write_cell, write_text};

/// A longer array is one cell.
const LONGEST_ARRAY: u64 = 64;
/// Types that share their parts can make a small schema stand for any number of columns.
const HEADING_BYTES: usize = 1 << 20;
const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub enum Columns {
    One,
    /// For each field or element.
    Parts(Vec<Columns>),
    /// A column with the variant's name, then those of each variant's fields.
    Variants(Vec<(String, Vec<Columns>)>),
    /// With `has_flag`, after a column that tells `Some` from `None`. A number needs none, since
    /// its cell is never empty.
    Optional {
        has_flag: bool,
        payload: Box<Columns>,
    },
}

impl Columns {
    /// With the headings: `keys`, then the fields' paths.
    pub fn of(schema: &FileSchema, keys: &[&str]) -> Result<(Self, Vec<String>)> {
        let mut planner = Planner {
            schema: schema.type_schema(),
            headings: Vec::new(),
            bytes_left: HEADING_BYTES,
        };
        let mut columns = planner.plan(TypeSchema::ROOT, String::new());
        // A field called `tick` or `entity` would hide the column of that name.
        if planner.headings.iter().any(|heading| keys.contains(&&**heading)) {
            planner.headings.clear();
            columns = planner.plan(TypeSchema::ROOT, "value".into());
        }
        let columns = columns.context("the type has too many fields for CSV; leave out --csv")?;
        let mut taken = HashSet::new();
        let headings = keys.iter().map(|&key| key.into()).chain(planner.headings);
        let distinct = headings.enumerate().map(|(column, heading)| {
            let heading = spreadsheet(&heading).into_owned();
            if taken.insert(heading.clone()) {
                heading
            } else {
                format!("{heading} ({})", column + 1)
            }
        });
        Ok((columns, distinct.collect()))
    }

    /// Writes a cell for every column; empty ones for a value that is absent.
    pub fn write(&self, sheet: &mut Sheet<'_>, value: Option<&Value>) -> Result<()> {
        let write_parts = |sheet: &mut Sheet<'_>, parts: &[Self], value: Option<&Value>| {
            (parts.iter().enumerate())
                .try_for_each(|(i, part)| part.write(sheet, value.and_then(|all| part_of(all, i))))
        };
        match (self, value) {
            (Self::One, Some(value)) => write_cell(sheet, value),
            (Self::One, None) => write_text(sheet, ""),
            (Self::Parts(parts), _) => write_parts(sheet, parts, value),
            (Self::Variants(variants), _) => {
                let chosen = match value {
                    Some(Value::Variant(name, _)) => name,
                    _ => "",
                };
                write_text(sheet, chosen)?;
                variants.iter().try_for_each(|(name, parts)| {
                    write_parts(sheet, parts, value.filter(|_| name == chosen))
                })
            }
            (Self::Optional { has_flag, payload }, _) => {
                let inner = value.and_then(|option| part_of(option, 0));
                if *has_flag {
                    let flag = if inner.is_some() { "Some" } else { "None" };
                    write_text(sheet, value.map_or("", |_| flag))?;
                }
                payload.write(sheet, inner)
            }
        }
    }
}

fn part_of(value: &Value, index: usize) -> Option<&Value> {
    match value {
        Value::List(values) => values.get(index),
        Value::Struct(fields) => Some(&fields.get(index)?.1),
        Value::Variant(_, fields) => Some(&fields.get(index)?.1),
        Value::Option(inner) => inner.as_deref(),
        _ => None,
    }
}

/// Each of its methods gives `None` once the headings are too long.
struct Planner<'a> {
    schema: &'a TypeSchema,
    headings: Vec<String>,
    bytes_left: usize,
}

impl Planner<'_> {
    fn plan(&mut self, id: NodeId, path: String) -> Option<Columns> {
        self.bytes_left = self.bytes_left.checked_sub(path.len() + 1)?;
        match &self.schema[id] {
            Node::Leaf(leaf) if leaf.array_len().is_some() => {
                let len = leaf.array_len()?;
                let is_vector = len > 1 && matches!(leaf.primitive(), Primitive::Float(_));
                let axis =
                    |i| if is_vector { member(&path, AXES[i]) } else { format!("{path}[{i}]") };
                Some(Columns::Parts((0..len).map(|i| self.one(axis(i))).collect()))
            }
            Node::Struct(_) => self.fields(id, &path).map(Columns::Parts),
            &Node::Array { len, element } if len <= LONGEST_ARRAY => {
                let elements = (0..len).map(|i| self.plan(element, format!("{path}[{i}]")));
                elements.collect::<Option<_>>().map(Columns::Parts)
            }
            Node::Enum(variants) if variants.is_optional() => self.option(variants, path),
            Node::Enum(variants) => {
                self.one(path.clone());
                let each = variants.iter().map(|variant| {
                    let fields = self.fields(variant.fields, &member(&path, &variant.name))?;
                    Some((variant.name.clone(), fields))
                });
                each.collect::<Option<_>>().map(Columns::Variants)
            }
            _ => Some(self.one(path)),
        }
    }

    fn one(&mut self, path: String) -> Columns {
        self.headings.push(if path.is_empty() { "value".into() } else { path });
        Columns::One
    }

    fn fields(&mut self, id: NodeId, path: &str) -> Option<Vec<Columns>> {
        self.bytes_left = self.bytes_left.checked_sub(path.len() + 1)?;
        let fields = self.schema.fields(id).iter();
        fields.map(|field| self.plan(field.node, member(path, &field.name))).collect()
    }

    fn option(&mut self, variants: &Variants, mut path: String) -> Option<Columns> {
        let payload = self.schema.fields(variants.get(1)?.fields).first()?.node;
        let has_flag = !matches!(self.schema[payload], Node::Leaf(_));
        if has_flag {
            self.one(path.clone());
            path.push('?');
        }
        Some(Columns::Optional { has_flag, payload: Box::new(self.plan(payload, path)?) })
    }
}

fn member(path: &str, name: &str) -> String {
    let mut path = path.to_owned();
    push_name(&mut path, name);
    path
}
