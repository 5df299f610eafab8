//! Makes the encoding that all but an entity's owner get: the same, with `None` in its `owner_only`
//! fields.

use pack_core::__private::bits::{BitString, ReadBits, WriteBits, pieces};
use pack_core::__private::walk::{Budget, Graph};
use pack_core::dynamic::{Node, NodeId};
use pack_core::{BitReader, Cause, Error, Result};

#[derive(Debug)]
pub(crate) struct Redactor {
    /// By node: whether there is such a field in it, at any depth.
    has_private: Vec<bool>,
    output: BitString,
}

impl Redactor {
    /// `None` if the type has no such field.
    pub fn new(graph: &Graph) -> Option<Self> {
        let count = graph.nodes().len();
        let declares = |node| graph.fields(node).iter().any(|field| field.owner_only);
        let mut has_private: Vec<_> = (0..count).map(declares).collect();
        // A child follows its parent unless it is shared or recursive, so few rounds are needed.
        let mut spreading = true;
        while std::mem::take(&mut spreading) {
            for node in (0..count).rev() {
                if !has_private[node] && graph[node].children().any(|child| has_private[child]) {
                    (has_private[node], spreading) = (true, true);
                }
            }
        }
        has_private[Graph::ROOT].then_some(Self { has_private, output: BitString::EMPTY })
    }

    pub fn redact(&mut self, graph: &Graph, encoded: &[u8]) -> Result<&[u8]> {
        self.output.truncate(0);
        let mut copy =
            Copier { graph, has_private: &self.has_private, input: BitReader::new(encoded) };
        copy.value(Graph::ROOT, &mut self.output)?;
        Ok(&self.output.bytes()[..self.output.bit_len().div_ceil(8) as usize])
    }
}

struct Copier<'a> {
    graph: &'a Graph,
    has_private: &'a [bool],
    input: BitReader<'a>,
}

impl Copier<'_> {
    fn value(&mut self, node: NodeId, out: &mut BitString) -> Result<()> {
        match &self.graph[node] {
            _ if !self.has_private[node] => {
                let mut start = self.input.clone();
                self.skip(node)?;
                for (_, count) in pieces(start.bit_position()..self.input.bit_position()) {
                    out.put(start.take(count).ok_or(Cause::Truncated)?, count);
                }
                Ok(())
            }
            Node::Struct(fields) => fields.iter().try_for_each(|field| match field.owner_only {
                true => self.withhold(field.node, out),
                false => self.value(field.node, out),
            }),
            Node::Enum(variants) => {
                let position = variants.read(&mut self.input)?;
                variants.write(position, out)?;
                self.value(variants[position].fields, out)
            }
            &Node::Recursive(target) => self.value(target, out),
            &(Node::Set { key, .. } | Node::Map { key, .. }) if self.has_private[key] => {
                self.entries_with_private_keys(node, out)
            }
            collection => {
                let len = collection.read_len(&mut self.input)?;
                self.write_len(node, len, out)?;
                let mut parts = (0..len).flat_map(|_| collection.children());
                parts.try_for_each(|part| self.value(part, out))
            }
        }
    }

    fn withhold(&mut self, node: NodeId, out: &mut BitString) -> Result<()> {
        match &self.graph[node] {
            &Node::Recursive(target) => self.withhold(target, out),
            Node::Enum(variants) if variants.is_optional() => {
                variants.write(0, out)?;
                self.skip(node)
            }
            // The derive can't see this in a recursive field of a generic type.
            _ => Err(Error::custom("a field that is `owner_only` must be an `Option`")),
        }
    }

    /// Their order would tell of what is withheld, and their keys may now be equal.
    fn entries_with_private_keys(&mut self, node: NodeId, out: &mut BitString) -> Result<()> {
        let (collection, mut entries) = (&self.graph[node], Vec::new());
        for _ in 0..collection.read_len(&mut self.input)? {
            let mut entry = [BitString::EMPTY; 2];
            for (part, bits) in collection.children().zip(&mut entry) {
                self.value(part, bits)?;
            }
            entries.push(entry);
        }
        entries.sort_by(|a, b| a.iter().map(BitString::bytes).cmp(b.iter().map(BitString::bytes)));
        entries.dedup_by(|a, b| a[0] == b[0]);
        self.write_len(node, entries.len() as u64, out)?;
        entries.iter().flatten().for_each(|bits| bits.copy_to(0..bits.bit_len(), out));
        Ok(())
    }

    fn write_len(&self, node: NodeId, len: u64, out: &mut BitString) -> Result<()> {
        Ok(self.graph[node].length().map_or(Ok(()), |length| length.write(len, out))?)
    }

    fn skip(&mut self, node: NodeId) -> Result<()> {
        let mut budget = Budget::UNLIMITED;
        Ok(self.graph.skip(node, &mut self.input, &mut budget).map_err(|fault| *fault.cause())?)
    }
}
