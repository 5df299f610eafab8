//! Reads a value that an earlier or later version of its type wrote.
//!
//! The two schemas are matched by name once, into a plan. The plan then turns each value's old plain
//! bits into the plain bits of the new type, which decodes them as usual.

mod convert;
mod plan;
mod run;

use pack_core::dynamic::{Budget, Fault, Graph};
use pack_core::{BitReader, BitWriter, Cause};

use self::plan::Plan;
use super::{FileError, FileSchema};

/// Turns plain bits under one schema into plain bits under another.
#[derive(Clone, Debug)]
pub(crate) struct Transcoder {
    old: Graph,
    new: Graph,
    plan: Plan,
}

#[derive(Debug)]
enum Problem {
    /// The old bits are invalid, or over a limit.
    Stored(Cause),
    Incompatible(String),
}

type Failure = Fault<Problem>;

fn incompatible(reason: String) -> Failure {
    Fault::new(Problem::Incompatible(reason))
}

fn stored(cause: Cause) -> Failure {
    Fault::new(Problem::Stored(cause))
}

impl Transcoder {
    /// Fails if no value at all can be bridged. A change in a variant or an element fails only the
    /// values that have one.
    pub(crate) fn new(old: &FileSchema, new: &FileSchema) -> Result<Self, FileError> {
        let (old, new) = (old.graph().clone(), new.graph().clone());
        let transcoder = Self { plan: Plan::new(&old, &new)?, old, new };
        transcoder.refusal(true).map_or(Ok(transcoder), Err)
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

    /// Reads one value from `input`, and replaces `output` with it: at most `max_len` bytes.
    pub(crate) fn transcode(
        &self,
        input: &mut BitReader<'_>,
        output: &mut Vec<u8>,
        budget: &mut Budget,
        max_len: usize,
    ) -> Result<(), FileError> {
        output.clear();
        let mut out = BitWriter::growing(output);
        let max_bits = (max_len as u64).saturating_mul(8);
        run::transcode(self, input, &mut out, budget, max_bits).map_err(|failure| {
            let field = failure.path(&self.new);
            match failure.cause() {
                Problem::Stored(cause) => FileError::Stored { field, cause: *cause },
                Problem::Incompatible(reason) => {
                    FileError::Incompatible { field, reason: reason.clone() }
                }
            }
        })?;
        out.finish()?;
        Ok(())
    }
}
