//! A model's trees: as they are stored, and as they drive the range coder.

use pack_core::__private::entropy::{Checkpoint, Coder, RangeDecoder, RangeEncoder};
use pack_core::{Cause, Error, Pack};

use super::feature::{Feature, Scene};
use super::odds::{Odds, Search};
use super::scheme::Symbols;
use super::symbol::Target;
use crate::replication::error::{ReplicationError, Result};
use crate::replication::row::RowLayout;
use crate::replication::wire::{BitStream, ENDS_EARLY, ENDS_LATE, Fault, Sink, Source, StepSite};

/// These bound the time for a symbol and the memory, whoever made the model.
pub(super) const MAX_DEPTH: usize = 24;
pub(super) const MAX_SPLITS: usize = 1 << 15;

/// A split is followed by the tree for features up to its threshold, then by the one for the rest.
#[derive(Clone, Debug, PartialEq, Eq, Pack)]
pub(super) enum Node {
    Split {
        feature: Feature,
        #[pack(bits = 6)]
        threshold: u8,
    },
    Leaf(Odds),
}

#[derive(Debug)]
enum Branch {
    Split { feature: Feature, threshold: u8, above: usize },
    Leaf(Search),
}

#[derive(Debug)]
pub(crate) struct Tables {
    branches: Vec<Branch>,
    /// One for each site.
    roots: Vec<usize>,
}

/// The width of the number at each site.
pub(super) fn site_widths(layout: &RowLayout) -> impl Iterator<Item = u32> {
    StepSite::WIDTHS.into_iter().chain(layout.sites.iter().map(|site| site.width))
}

impl Tables {
    /// Checks that `nodes` are one tree for each site of `layout`.
    pub(super) fn new(nodes: &[Node], layout: &RowLayout) -> pack_core::Result<Self> {
        if nodes.len() > 2 * MAX_SPLITS + site_widths(layout).count() {
            return Err(Error::custom("the model has too many nodes"));
        }
        let mut tables = Self { branches: Vec::with_capacity(nodes.len()), roots: Vec::new() };
        for width in site_widths(layout) {
            tables.roots.push(tables.branches.len());
            tables.add_tree(nodes, layout, width, 0)?;
        }
        match tables.branches.len() == nodes.len() {
            true => Ok(tables),
            false => Err(Error::custom("the model has more trees than its type has fields")),
        }
    }

    fn add_tree(
        &mut self,
        nodes: &[Node],
        layout: &RowLayout,
        width: u32,
        depth: usize,
    ) -> pack_core::Result<()> {
        let index = self.branches.len();
        match *nodes.get(index).ok_or(Error::custom("the model's trees are incomplete"))? {
            Node::Leaf(ref odds) => self.branches.push(Branch::Leaf(Search::new(odds, width))),
            Node::Split { .. } if depth == MAX_DEPTH => {
                return Err(Error::custom("the model's trees are too deep"));
            }
            Node::Split { feature, .. } if !feature.exists_in(layout) => {
                return Err(Error::custom("the model looks at a field that its type lacks"));
            }
            Node::Split { feature, threshold } => {
                self.branches.push(Branch::Split { feature, threshold, above: 0 });
                self.add_tree(nodes, layout, width, depth + 1)?;
                self.branches[index] =
                    Branch::Split { feature, threshold, above: self.branches.len() };
                self.add_tree(nodes, layout, width, depth + 1)?;
            }
        }
        Ok(())
    }

    pub fn coder<C>(&self, coder: C) -> TableCoder<'_, C> {
        TableCoder { tables: self, coder, fault: Fault::default() }
    }

    #[inline]
    fn search(&self, site: usize, scene: &Scene<'_>) -> &Search {
        let mut index = self.roots[site];
        loop {
            match &self.branches[index] {
                Branch::Leaf(search) => return search,
                Branch::Split { feature, threshold, above } => {
                    index = if feature.of(scene) <= *threshold { index + 1 } else { *above };
                }
            }
        }
    }
}

pub(crate) struct TableCoder<'a, C> {
    tables: &'a Tables,
    coder: C,
    fault: Fault,
}

impl<C: Coder> Symbols for TableCoder<'_, C>
where
    Self: BitStream,
{
    fn symbol(&mut self, site: usize, scene: &Scene<'_>, target: &Target, number: u64) -> u64 {
        self.tables.search(site, scene).code(&mut self.coder, target, number)
    }
}

impl BitStream for TableCoder<'_, RangeEncoder<&mut [u8]>> {
    const READS: bool = false;

    fn bits(&mut self, value: u64, count: u32) -> u64 {
        self.coder.direct(value, count)
    }
}

impl Sink for TableCoder<'_, RangeEncoder<&mut [u8]>> {
    type Mark = Checkpoint;

    fn mark(&mut self) -> Checkpoint {
        self.coder.checkpoint()
    }

    fn rewind(&mut self, mark: Checkpoint) {
        self.coder.rollback(mark);
    }

    fn bit_len(&self) -> u64 {
        self.coder.byte_len() as u64 * 8
    }

    fn finish(self) -> Result<usize> {
        Ok(self.coder.finish()?)
    }
}

impl BitStream for TableCoder<'_, RangeDecoder<'_>> {
    const READS: bool = true;

    fn bits(&mut self, _: u64, count: u32) -> u64 {
        self.coder.decode_direct(count)
    }

    fn fail(&mut self, reason: &'static str) {
        self.fault.note(reason);
    }

    fn check(&self) -> Result<()> {
        self.coder.check().map_err(malformed)?;
        self.fault.check()
    }
}

impl Source for TableCoder<'_, RangeDecoder<'_>> {
    fn finish(self) -> Result<()> {
        self.fault.check()?;
        self.coder.finish().map_err(malformed)
    }
}

fn malformed(error: Error) -> ReplicationError {
    let reason = match error.cause() {
        Cause::Truncated => ENDS_EARLY,
        Cause::TrailingBytes { .. } => ENDS_LATE,
        _ => "its range code is invalid",
    };
    ReplicationError::Malformed { reason }
}
