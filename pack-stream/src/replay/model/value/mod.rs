//! Codes one value, part by part, against the same entity's last value where it has one.

mod align;
mod list;
mod walk;

use std::mem;

use pack_core::__private::codec::MAX_AXES;
use pack_core::__private::entropy::Coder;
use pack_core::__private::walk::{Budget, Graph, leaf_codes};
use pack_core::Cause;
use pack_core::dynamic::{Codes, NodeId};

use super::flat::Flat;
use super::leaf::{CodeHistory, EntityContext, List, Symbols, Text, Vector};
use super::ledger::{Account, Ledger};
use super::residual::Residuals;
use super::shape::Shape;

/// A value's codes, and what is known of each one's past.
#[derive(Default)]
pub struct State {
    pub codes: Vec<i64>,
    histories: Vec<CodeHistory>,
}

/// The statistics of each node of a schema, made when it is first met.
#[derive(Default)]
struct NodeModel {
    vector: Option<Box<Vector>>,
    symbols: Option<Box<Symbols>>,
    text: Option<Box<Text>>,
    list: Option<Box<List>>,
}

/// All that a chunk has taught about the values of one type.
pub struct ValueModel {
    sites: Vec<NodeModel>,
    /// The nodes that have statistics, so that forgetting takes no longer than learning did.
    met: Vec<NodeId>,
    residuals: Residuals,
    scratch: State,
}

/// One value to be coded.
pub struct Job<'a> {
    pub shape: &'a Shape,
    pub tick: u64,
    /// The value's codes. Empty when decoding.
    pub input: &'a [i64],
    pub has_past: bool,
    /// The most parts that the value may have.
    pub room: u64,
    pub budget: Budget,
    pub ledger: Option<&'a mut Ledger>,
}

/// What coding a value found out.
pub struct Outcome {
    pub parts: u64,
    pub work: u64,
    pub changed: bool,
    pub only_jittering: bool,
}

impl ValueModel {
    pub fn new(shape: &Shape) -> Self {
        let sites = shape.graph.nodes().iter().map(|_| NodeModel::default()).collect();
        Self { sites, met: Vec::new(), residuals: Residuals::default(), scratch: State::default() }
    }

    pub fn forget(&mut self) {
        self.met.drain(..).for_each(|node| self.sites[node] = NodeModel::default());
        self.residuals = Residuals::default();
    }

    /// Takes `state` to the job's value. After an error it is of no use.
    #[inline]
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        job: Job<'_>,
        state: &mut State,
    ) -> Result<Outcome, Cause> {
        if let Some(flat) = job.shape.flat.as_ref().filter(|_| job.has_past) {
            return self.code_in_place(coder, job, flat, state);
        }
        let (shape, room, has_past) = (job.shape, job.room, job.has_past);
        self.scratch.codes.clear();
        self.scratch.histories.clear();
        let mut walk = Walk {
            coder,
            context: EntityContext::at(job.tick),
            job,
            model: self,
            old: state,
            at: 0,
            depth: 0,
            deepest: 0,
        };
        walk.node(Graph::ROOT, has_past)?;
        let (only_jittering, deepest) = (walk.context.is_only_jittering(), walk.deepest);

        let new = &mut self.scratch;
        let parts = shape.graph.extent(Graph::ROOT, &new.codes).parts;
        if parts > room {
            return Err(Cause::AllocationLimit);
        }
        let changed = !has_past || new.codes != state.codes;
        if new.codes.len() == state.codes.len() && new.codes.capacity() <= 4 * new.codes.len() + 8 {
            mem::swap(new, state);
        } else {
            // The scratch may have grown for a far larger value, so the entity gets only its due.
            state.codes.clear();
            state.histories.clear();
            state.codes.shrink_to(2 * new.codes.len());
            state.histories.shrink_to(2 * new.codes.len());
            state.codes.append(&mut new.codes);
            state.histories.append(&mut new.histories);
        }
        Ok(Outcome { parts, work: work(parts, deepest), changed, only_jittering })
    }

    /// The same bits as a walk would give, with no copy of the state.
    #[inline]
    fn code_in_place<C: Coder>(
        &mut self,
        coder: &mut C,
        mut job: Job<'_>,
        flat: &Flat,
        state: &mut State,
    ) -> Result<Outcome, Cause> {
        let (mut context, mut changed, mut at) = (EntityContext::at(job.tick), false, 0);
        for &(node, ref leaf) in &flat.leaves {
            let end = at + leaf.arity();
            let new = if C::DECODES {
                Codes::default()
            } else {
                leaf_codes(&job.input[at..end], MAX_AXES)
            };
            let (codes, histories) = (&mut state.codes[at..end], &mut state.histories[at..end]);
            // The entity's first value has made every site.
            let site = &mut self.sites[node];
            if let Some(vector) = &mut site.vector {
                changed |= vector.code_change(
                    coder,
                    leaf,
                    (codes, histories),
                    &new,
                    (&mut context, &mut self.residuals),
                );
            } else if let Some(symbols) = &mut site.symbols {
                let first = leaf.domain(0).min;
                let (old, new) = (codes[0].wrapping_sub(first), new[0].wrapping_sub(first));
                let symbol = symbols.code_change(coder, &mut histories[0], old, new)?;
                (codes[0], changed) = (first.wrapping_add(symbol), changed || symbol != old);
            }
            if let Some(ledger) = &mut job.ledger {
                ledger.bill(Account::Node(node), coder);
            }
            at = end;
        }
        let parts = job.shape.graph.extent(Graph::ROOT, &state.codes).parts;
        Ok(Outcome {
            parts,
            work: work(parts, flat.depth),
            changed,
            only_jittering: context.is_only_jittering(),
        })
    }

    #[inline]
    fn site(&mut self, node: NodeId) -> (&mut NodeModel, &mut State, &mut Residuals) {
        let site = &mut self.sites[node];
        if matches!(site, NodeModel { vector: None, symbols: None, text: None, list: None }) {
            self.met.push(node);
        }
        (site, &mut self.scratch, &mut self.residuals)
    }
}

/// Builds the new state in the model's scratch, and moves the old one's histories into it.
struct Walk<'a, 'b, C> {
    coder: &'a mut C,
    job: Job<'b>,
    context: EntityContext,
    model: &'a mut ValueModel,
    old: &'a mut State,
    /// The first old code that has not been passed.
    at: usize,
    depth: u64,
    deepest: u64,
}

/// A deep value takes longer, since each of its levels measures all that lies within.
fn work(parts: u64, depth: u64) -> u64 {
    parts.saturating_mul(1 + depth / 8)
}
