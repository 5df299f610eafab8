//! Reads the tables of the bulk format by a schema, into a list of codes.

use alloc::{vec, vec::Vec};

use crate::tables::{Footprint, Placement, RowReader, TableReader, read_codes, split_root};
use crate::walk::{Budget, CodeWriter, Fault, Graph, Node, NodeId, Variants};
use crate::{BitReader, Cause};

/// A schema may be hostile, and each column and table that is in use takes a few kilobytes.
const MOST_COLUMNS: usize = 1 << 15;

pub(super) fn read(graph: &Graph, input: &[u8], mut budget: Budget) -> Result<Vec<i64>, Fault> {
    let (mut root, mut known) = (TableReader::default(), vec![None; graph.nodes().len()]);
    let spill = BitReader::new(split_root(&mut root, input)?);
    let footprints = (0..known.len()).map(|node| footprint(graph, node, &mut known)).collect();
    budget.charge(1, graph.steps(Graph::ROOT))?;
    let mut reader = Reader { graph, footprints, spill, budget, columns: 0, codes: Vec::new() };
    let mut row = reader.next_row((&mut root, input), reader.footprints[Graph::ROOT])?;
    reader.node(Graph::ROOT, &mut row)?;
    reader.spill.finish().map_err(|error| error.cause())?;
    root.finish()?;
    Ok(reader.codes)
}

fn is_byte(graph: &Graph, node: NodeId) -> bool {
    matches!(&graph[node], Node::Leaf(leaf) if leaf.is_plain_byte())
}

fn footprint(graph: &Graph, node: NodeId, known: &mut [Option<Footprint>]) -> Footprint {
    if let Some(footprint) = known[node] {
        return footprint;
    }
    let mut of = |node| footprint(graph, node, known);
    let footprint = match graph[node] {
        Node::Leaf(ref leaf) => Footprint::leaf(leaf),
        Node::Struct(ref fields) => {
            fields.iter().fold(Footprint::NONE, |sum, field| sum.plus(of(field.node)))
        }
        Node::Enum(ref variants) => {
            let has_fields = variants.iter().any(|it| !graph.fields(it.fields).is_empty());
            Footprint::enumeration(variants.len(), has_fields)
        }
        Node::Array { len, element } => Footprint::array(len, is_byte(graph, element), of(element)),
        Node::Sequence { element, .. } if is_byte(graph, element) => Footprint::STRING,
        Node::String { .. } => Footprint::STRING,
        Node::Sequence { .. } | Node::Set { .. } | Node::Map { .. } => Footprint::COLLECTION,
        Node::Recursive(_) => Footprint::NONE,
    };
    *known[node].insert(footprint)
}

struct Reader<'a> {
    graph: &'a Graph,
    footprints: Vec<Footprint>,
    spill: BitReader<'a>,
    budget: Budget,
    columns: usize,
    codes: Vec<i64>,
}

impl Reader<'_> {
    fn next_row<'t>(
        &mut self,
        (table, input): (&'t mut TableReader, &'t [u8]),
        footprint: Footprint,
    ) -> Result<RowReader<'t>, Cause> {
        if !table.is_open() {
            self.columns =
                self.columns.saturating_add(footprint.words).saturating_add(footprint.tables);
            if self.columns > MOST_COLUMNS {
                return Err(Cause::AllocationLimit);
            }
        }
        Ok(table.rows(input, 1, || footprint)?.0)
    }

    fn node(&mut self, id: NodeId, row: &mut RowReader<'_>) -> Result<(), Fault> {
        let graph = self.graph;
        match graph[id] {
            Node::Leaf(ref leaf) => {
                let codes = Some(read_codes(leaf, row)).filter(|&codes| leaf.contains(codes));
                self.codes.extend(&codes.ok_or(Cause::InvalidCode)?[..leaf.arity()]);
                Ok(())
            }
            Node::Struct(_) => self.children(id, 0, row),
            Node::Enum(ref variants) => self.variant(id, variants, row),
            Node::Array { len, element } => {
                match Placement::of_array(len, is_byte(graph, element), self.footprints[element]) {
                    Placement::String => match row.bytes()? {
                        bytes if bytes.len() as u64 == len => self.bytes(bytes),
                        _ => Err(Cause::InvalidCode.into()),
                    },
                    Placement::Row => (0..len).try_for_each(|index| self.children(id, index, row)),
                    Placement::Table => self.elements(id, len, row),
                }
            }
            Node::Recursive(_) => {
                graph.walk(id, &mut self.spill, &mut CodeWriter(&mut self.codes), &mut self.budget)
            }
            _ if self.footprints[id].strings > 0 => {
                let bytes = row.bytes()?;
                self.length(id, bytes.len() as u64)?;
                self.bytes(bytes)
            }
            _ => {
                let len = row.word().into();
                self.length(id, len)?;
                self.elements(id, len, row)
            }
        }
    }

    /// A struct's fields, or the element or entry at `index`.
    fn children(&mut self, id: NodeId, index: u64, row: &mut RowReader<'_>) -> Result<(), Fault> {
        let first = if matches!(self.graph[id], Node::Map { .. }) { 2 * index } else { index };
        (first..).zip(self.graph[id].children()).try_for_each(|(step, child)| {
            self.node(child, row).map_err(|fault| fault.within(id, step))
        })
    }

    fn variant(
        &mut self,
        id: NodeId,
        all: &Variants,
        row: &mut RowReader<'_>,
    ) -> Result<(), Fault> {
        let position = row.word();
        let variant = all.get(position as usize);
        let fields = variant.ok_or(Cause::UnknownVariant { tag: position.into() })?.fields;
        self.codes.push(position.into());
        if self.footprints[id].tables == 0 {
            return Ok(());
        }
        let (tables, input) = row.tables(all.len());
        if self.graph.fields(fields).is_empty() {
            return Ok(());
        }
        self.budget.charge(1, self.graph.steps(fields))?;
        let mut row =
            self.next_row((&mut tables[position as usize], input), self.footprints[fields])?;
        self.children(fields, 0, &mut row).map_err(|fault| fault.within(id, position.into()))
    }

    fn length(&mut self, id: NodeId, len: u64) -> Result<(), Cause> {
        self.graph[id].length().map_or(Ok(()), |length| length.check(len))?;
        self.codes.push(len as i64);
        self.budget.charge(len, self.graph.element_steps(id))
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.codes.extend(bytes.iter().map(|&byte| i64::from(byte)));
        Ok(())
    }

    fn elements(&mut self, id: NodeId, len: u64, row: &mut RowReader<'_>) -> Result<(), Fault> {
        let parts = self.graph[id].children().map(|child| self.footprints[child]);
        let (footprint, (table, input)) =
            (parts.fold(Footprint::NONE, Footprint::plus), row.table());
        (0..len).try_for_each(|index| {
            let mut row = self.next_row((table, input), footprint)?;
            self.children(id, index, &mut row)
        })
    }
}
