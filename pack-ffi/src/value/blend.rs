//! `pack_core::interpolate` by a schema, on values that `Writer` has laid out.

use pack_core::__private::codec::{Blend, Raw};
use pack_core::TypeSchema;
use pack_core::dynamic::{Field, Interpolation, Leaf, Node, NodeId};

use super::{COUNT_BYTES, number, size_of};

/// The same part of both values, and all that follows it.
type Ends<'a> = [&'a [u8]; 2];

/// A field marked `teleport` differs.
struct Teleported;

/// Appends the value at `t` from `a` to `b`, which are so many seconds apart.
pub fn blend(out: &mut Vec<u8>, schema: &TypeSchema, [a, b]: Ends<'_>, t: f64, seconds: f64) {
    let ((first, second, blend), start) = (Blend::between(a, b, t, seconds), out.len());
    if (Blender { schema, out }).part(TypeSchema::ROOT, &mut [first, second], &blend).is_err() {
        out.truncate(start);
        out.extend(first);
    }
}

struct Blender<'a> {
    schema: &'a TypeSchema,
    out: &'a mut Vec<u8>,
}

fn take_count(value: &mut &[u8]) -> usize {
    number(take(value, COUNT_BYTES)) as usize
}

fn take<'a>(value: &mut &'a [u8], len: usize) -> &'a [u8] {
    value.split_off(..len).expect("the value is whole")
}

fn take_raw(value: &mut &[u8], leaf: &Leaf) -> Raw {
    let mut raw = Raw::default();
    for word in &mut raw[..leaf.array_len().unwrap_or(1)] {
        *word = number(take(value, size_of(leaf.primitive()))) as u64;
    }
    raw
}

impl Blender<'_> {
    fn part(&mut self, id: NodeId, ends: &mut Ends<'_>, blend: &Blend) -> Result<(), Teleported> {
        let (node, schema) = (&self.schema[id], self.schema);
        let blends = match *node {
            Node::Leaf(ref leaf) => {
                matches!(leaf.primitive(), pack_core::dynamic::Primitive::Float(_))
            }
            Node::String { .. } | Node::Set { .. } => false,
            Node::Enum(_) | Node::Sequence { .. } => {
                ends[0][..COUNT_BYTES] == ends[1][..COUNT_BYTES]
            }
            Node::Map { key, value, .. } => {
                self.keys(key, value, ends[0]) == self.keys(key, value, ends[1])
            }
            _ => true,
        };
        if !blends {
            self.hold(id, ends);
            return Ok(());
        }
        let mut count = || {
            self.out.extend(&ends[0][..COUNT_BYTES]);
            ends.each_mut().map(take_count)[0]
        };
        match *node {
            Node::Leaf(ref leaf) => {
                let [a, b] = ends.each_mut().map(|end| take_raw(end, leaf));
                let between = leaf.blend(a, b, &Blend { unit: schema.unit_vector(id), ..*blend });
                for word in &between[..leaf.array_len().unwrap_or(1)] {
                    self.out.extend(&word.to_le_bytes()[..size_of(leaf.primitive())]);
                }
                Ok(())
            }
            Node::Struct(ref fields) => self.fields(fields, ends, blend),
            Node::Enum(ref variants) => {
                let fields = variants[count()].fields;
                self.part(fields, ends, blend)
            }
            Node::Array { len, element } => {
                (0..len).try_for_each(|_| self.part(element, ends, blend))
            }
            Node::Sequence { element, .. } => {
                (0..count()).try_for_each(|_| self.part(element, ends, blend))
            }
            Node::Map { key, value, .. } => (0..count()).try_for_each(|_| {
                self.hold(key, ends);
                self.part(value, ends, blend)
            }),
            Node::Recursive(target) => self.part(target, ends, blend),
            Node::String { .. } | Node::Set { .. } => unreachable!("those are held"),
        }
    }

    fn fields(
        &mut self,
        fields: &[Field],
        ends: &mut Ends<'_>,
        blend: &Blend,
    ) -> Result<(), Teleported> {
        let start = *ends;
        for field in fields {
            match field.interpolation {
                Interpolation::Discrete => _ = self.hold(field.node, ends),
                Interpolation::Teleport => {
                    let [a, b] = self.hold(field.node, ends);
                    if a != b {
                        return Err(Teleported);
                    }
                }
                Interpolation::Velocity(position)
                    if blend.seconds != 0.0 && self.is_leaf(field.node) =>
                {
                    let velocities =
                        self.velocities(&fields[..position], fields[position].node, start);
                    self.part(field.node, ends, &Blend { velocities, ..*blend })?;
                }
                _ => self.part(field.node, ends, blend)?,
            }
        }
        Ok(())
    }

    fn is_leaf(&self, id: NodeId) -> bool {
        matches!(self.schema[id], Node::Leaf(_))
    }

    fn velocities(&self, before: &[Field], id: NodeId, start: Ends<'_>) -> Option<[[f64; 4]; 2]> {
        let Node::Leaf(leaf) = &self.schema[id] else { return None };
        Some(start.map(|mut value| {
            before.iter().for_each(|field| _ = self.skip(field.node, &mut value));
            leaf.floats(take_raw(&mut value, leaf))
        }))
    }

    /// Copies the first's part, and returns both.
    fn hold<'a>(&mut self, id: NodeId, ends: &mut Ends<'a>) -> Ends<'a> {
        let parts = ends.each_mut().map(|end| self.skip(id, end));
        self.out.extend(parts[0]);
        parts
    }

    fn keys<'a>(&self, key: NodeId, value: NodeId, mut map: &'a [u8]) -> Vec<&'a [u8]> {
        let entries = 0..take_count(&mut map);
        entries.map(|_| [key, value].map(|id| self.skip(id, &mut map))[0]).collect()
    }

    fn skip<'a>(&self, id: NodeId, value: &mut &'a [u8]) -> &'a [u8] {
        let (node, start) = (&self.schema[id], *value);
        let repeats = match *node {
            Node::Leaf(ref leaf) => {
                return take(value, leaf.array_len().unwrap_or(1) * size_of(leaf.primitive()));
            }
            Node::String { .. } => {
                let len = take_count(value);
                take(value, len);
                0
            }
            Node::Enum(ref variants) => {
                self.skip(variants[take_count(value)].fields, value);
                0
            }
            Node::Struct(_) | Node::Recursive(_) => 1,
            Node::Array { len, .. } => len as usize,
            Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => take_count(value),
        };
        (0..repeats).flat_map(|_| node.children()).for_each(|child| _ = self.skip(child, value));
        &start[..start.len() - value.len()]
    }
}
