//! Puts a value's sets and maps in the order in which they are written, and makes the checks that
//! need a whole string or collection.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::part::Part;
use super::{KeyOrder, TypeSchema};
use crate::codec::{Form, Leaf};
use crate::walk::{Fault, Node, sort_by};
use crate::{BitWriter, Cause};

#[derive(Clone, Copy)]
pub(super) struct Canonical<'a> {
    pub schema: &'a TypeSchema,
    /// Whether to refuse repeated keys and strings that aren't UTF-8. A baseline may have them.
    pub checks: bool,
}

impl Canonical<'_> {
    pub fn of(self, value: Part<'_>) -> Result<Vec<i64>, Fault> {
        let mut codes = Vec::with_capacity(value.codes.len());
        self.append(value, &mut codes)?;
        Ok(codes)
    }

    fn append(self, value: Part<'_>, out: &mut Vec<i64>) -> Result<(), Fault> {
        if value.graph.fixed_extent(value.id).is_some() {
            out.extend(value.codes);
            return Ok(());
        }
        out.extend(value.header());
        match value.node() {
            Node::String { .. } if self.checks => check_text(&value.codes[1..]),
            Node::Set { .. } | Node::Map { .. } => self.append_entries(value, out),
            _ => value.children().try_for_each(|(step, child)| {
                self.append(child, out).map_err(|fault| fault.within(value.id, step))
            }),
        }
    }

    fn append_entries(self, map: Part<'_>, out: &mut Vec<i64>) -> Result<(), Fault> {
        let (mut entries, mut keys) = (Vec::new(), BTreeSet::new());
        for (index, (key, value)) in map.entries().enumerate() {
            let step = map.key_step(index);
            let mut codes = self.of(key).map_err(|fault| fault.within(map.id, step))?;
            if self.checks && !keys.insert(codes.clone()) {
                return Err(Fault::new(Cause::DuplicateKey).within(map.id, step));
            }
            let rank = rank(self.schema.key_order(map.id), Part { codes: &codes, ..key });
            if let Some(value) = value {
                self.append(value, &mut codes).map_err(|fault| fault.within(map.id, step + 1))?;
            }
            entries.push((rank, codes));
        }
        sort_by(&mut entries, |(a, _), (b, _)| a.cmp(b));
        entries.into_iter().for_each(|(_, codes)| out.extend(codes));
        Ok(())
    }
}

fn check_text(codes: &[i64]) -> Result<(), Fault> {
    let bytes: Vec<_> = codes.iter().map(|&code| code as u8).collect();
    Ok(core::str::from_utf8(&bytes).map(drop).map_err(|_| Cause::InvalidUtf8)?)
}

/// Bytes that sort as the key does in this order.
fn rank(order: KeyOrder, key: Part<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    match order {
        KeyOrder::Custom => {}
        KeyOrder::Ascending => ascending_rank(key, &mut bytes),
        KeyOrder::Encoded => {
            // A baseline's key may have no encoding, and then its place doesn't matter.
            let mut out = BitWriter::growing(&mut bytes);
            _ = key.write(&mut out);
            _ = out.finish();
        }
    }
    bytes
}

fn ascending_rank(key: Part<'_>, out: &mut Vec<u8>) {
    match key.node() {
        Node::Leaf(leaf) => leaf_rank(leaf, key.codes, out),
        // A one before each element and a zero at the end put a list before its continuations.
        Node::String { .. } => {
            out.extend(key.codes[1..].iter().flat_map(|&byte| [1, byte as u8]).chain([0]));
        }
        Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => {
            for (_, child) in key.children() {
                out.push(1);
                ascending_rank(child, out);
            }
            out.push(0);
        }
        _ => {
            out.extend(key.header().iter().flat_map(|position| position.to_be_bytes()));
            key.children().for_each(|(_, child)| ascending_rank(child, out));
        }
    }
}

fn leaf_rank(leaf: &Leaf, codes: &[i64], out: &mut Vec<u8>) {
    let sign = if leaf.primitive().is_signed() { i64::MIN } else { 0 };
    match (&leaf.form, codes) {
        (Form::Wide(_), &[low, high]) => {
            out.extend([high ^ sign, low].map(i64::to_be_bytes).concat())
        }
        _ => out.extend(codes.iter().flat_map(|code| (code ^ sign).to_be_bytes())),
    }
}
