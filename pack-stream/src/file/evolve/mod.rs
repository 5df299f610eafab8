//! Reads a value that an earlier or later version of its type wrote.
//!
//! The two schemas are matched by name once, into a plan. The plan then turns each value's old
//! plain bits into the plain bits of the new type, which decodes them as usual.

mod compare;
mod convert;
mod defaults;
mod moves;
mod obstacles;
mod pairing;
mod plan;
mod planner;
mod run;

use pack_core::__private::walk::{Budget, Graph};
use pack_core::{BitReader, BitWriter, Limits};

pub use self::compare::{SchemaChange, compare};
use self::plan::MigrationPlan;
use super::FileError;

/// What errors call the place that old values come from.
const FILE: &str = "the file";
const PEER: &str = "the other version";

/// Turns plain bits under one schema into plain bits under another.
#[derive(Clone, Debug)]
pub struct Transcoder {
    old: Graph,
    new: Graph,
    plan: MigrationPlan,
}

impl Transcoder {
    /// Fails if no value at all can be bridged. A change in a variant or an element fails only the
    /// values that have one.
    pub fn new(old: &Graph, new: &Graph) -> Result<Self, FileError> {
        let transcoder =
            Self { plan: planner::plan(old, new, FILE)?, old: old.clone(), new: new.clone() };
        transcoder.refusal(true).map_or(Ok(transcoder), Err)
    }

    /// As [`new`](Self::new), but it fails too if an enum that every value has is left with no variant.
    pub(crate) fn for_peer(old: &Graph, new: &Graph) -> Result<Self, FileError> {
        let plan = planner::plan(old, new, PEER)?;
        if let Some((node, reason)) = plan.dead_end(old) {
            return Err(FileError::Incompatible {
                field: new.paths().swap_remove(node),
                reason: reason.into(),
            });
        }
        Ok(Self { plan, old: old.clone(), new: new.clone() })
    }

    pub(crate) fn changes_nothing(&self) -> bool {
        self.plan.0[0].same
    }

    /// Fails if any change of type can't be bridged, though only some values would meet it.
    pub(crate) fn check_every_part(&self) -> Result<(), FileError> {
        self.refusal(false).map_or(Ok(()), Err)
    }

    fn refusal(&self, certain: bool) -> Option<FileError> {
        let (node, reason) = self.plan.refusal(certain)?;
        let field = self.new.paths().swap_remove(node);
        Some(FileError::Incompatible { field, reason: reason.into() })
    }

    /// Reads one value from `input`, and replaces `output` with it. That is longer than the input
    /// by at most the allocation limit.
    pub fn transcode(
        &self,
        input: &mut BitReader<'_>,
        output: &mut Vec<u8>,
        limits: Limits,
    ) -> Result<(), FileError> {
        let len = (input.remaining_bits() / 8) as usize;
        self.transcode_within(input, output, Budget::new(limits, len), limits.allocation_for(len))
    }

    pub(crate) fn transcode_within(
        &self,
        input: &mut BitReader<'_>,
        output: &mut Vec<u8>,
        budget: Budget,
        allocation: usize,
    ) -> Result<(), FileError> {
        output.clear();
        let mut out = BitWriter::growing(output);
        run::transcode(self, input, &mut out, budget, allocation)?;
        out.finish()?;
        Ok(())
    }
}
