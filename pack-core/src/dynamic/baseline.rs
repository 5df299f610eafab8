//! Gathers the codes of a delta's baseline, which may be a value that can't be encoded.

use alloc::vec::Vec;

use crate::Cause;
use crate::codec::{Codes, Leaf, Length};
use crate::walk::{NodeId, Source, Variants, Visitor};

/// Any leaf that can refuse a value refuses one of these. The last two are the ends of an `i128`.
const EXTREMES: [Codes; 6] =
    [[i64::MIN; 4], [i64::MAX; 4], [-1; 4], [0; 4], [0, i64::MIN, 0, 0], [-1, i64::MAX, 0, 0]];

/// It keeps a length that is over its bound, and gives a leaf with no codes some that are invalid.
/// So neither equals any part of a value that can be encoded.
pub(super) struct Baseline<'a, S> {
    pub source: &'a mut S,
    pub codes: Vec<i64>,
}

impl<S: Source> Visitor for Baseline<'_, S> {
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        use Cause::{NotANumber, NotFinite, OutOfRange, ZeroLength};
        let codes = match self.source.leaf(node, leaf) {
            Err(cause @ (NotANumber | NotFinite | OutOfRange { .. } | ZeroLength)) => {
                EXTREMES.into_iter().find(|&codes| !leaf.contains(codes)).ok_or(cause)?
            }
            other => other?,
        };
        self.codes.extend(&codes[..leaf.arity()]);
        Ok(())
    }

    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        self.source.variant(node, variants).inspect(|&position| self.codes.push(position as i64))
    }

    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        self.source.length(node, length).inspect(|&len| self.codes.push(len as i64))
    }

    fn byte(&mut self, node: NodeId) -> Result<(), Cause> {
        self.source.byte(node).map(|byte| self.codes.push(byte.into()))
    }

    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.source.enter(parent, step)
    }

    fn leave(&mut self, parent: NodeId) -> Result<(), Cause> {
        self.source.leave(parent)
    }
}
