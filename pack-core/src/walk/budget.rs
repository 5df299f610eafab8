//! What a walk may use.

use crate::limits::StackBound;
use crate::{Cause, Limits};

/// Bounds the time and the stack of walks, whatever the graph and the source are. A value can take
/// no bits at all, so the input's length alone bounds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    steps: u64,
    /// Recursive fields that may still be entered.
    depth: u32,
    /// Nodes of any kind that may still be entered.
    nesting: i64,
    /// With this, nesting may go on for as long as the stack has room.
    stack: Option<StackBound>,
}

impl Budget {
    const LEAST_STEPS: u64 = 1 << 20;
    const STEPS_PER_INPUT_BYTE: u64 = 32;
    const STEPS_PER_ALLOCATED_BYTE: u64 = 4;
    const LEAST_NESTING: i64 = 128;
    const NESTING_PER_DEPTH: i64 = 8;

    /// For a value that this program has just encoded.
    pub const UNLIMITED: Self =
        Self { steps: u64::MAX, depth: u32::MAX, nesting: i64::MAX, stack: None };

    /// For all the values in `input_len` bytes.
    pub fn new(limits: Limits, input_len: usize) -> Self {
        let allocation = limits.allocation_for(input_len) as u64;
        let steps = Self::LEAST_STEPS
            .saturating_add(allocation.saturating_mul(Self::STEPS_PER_ALLOCATED_BYTE))
            .saturating_add((input_len as u64).saturating_mul(Self::STEPS_PER_INPUT_BYTE));
        let depth = limits.depth();
        let nesting = i64::from(depth) * Self::NESTING_PER_DEPTH + Self::LEAST_NESTING;
        Self { steps, depth, nesting, stack: None }
    }

    /// Lets a walk from here go as deep as decoding does, which counts the stack and not the nodes.
    #[must_use]
    pub fn as_deep_as_decoding(self) -> Self {
        Self { stack: Some(StackBound::from_here(self.depth)), ..self }
    }

    /// Allows so many steps in place of its own.
    #[must_use]
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Pays in advance for `count` values of `steps` nodes each.
    #[inline]
    pub fn charge(&mut self, count: u64, steps: u64) -> Result<(), Cause> {
        let left = self.steps.checked_sub(count.saturating_mul(steps));
        self.steps = left.ok_or(Cause::AllocationLimit)?;
        Ok(())
    }

    /// Goes one node deeper. If this succeeds, [`leave`](Self::leave) must follow.
    #[inline]
    pub fn enter(&mut self, recursive: bool) -> Result<(), Cause> {
        let is_full = self.nesting <= 0 && self.stack.is_none_or(StackBound::is_exceeded);
        if is_full || recursive && self.depth == 0 {
            return Err(Cause::TooDeep);
        }
        self.nesting -= 1;
        self.depth -= u32::from(recursive);
        Ok(())
    }

    /// Undoes [`enter`](Self::enter).
    #[inline]
    pub fn leave(&mut self, recursive: bool) {
        self.nesting += 1;
        self.depth += u32::from(recursive);
    }
}
