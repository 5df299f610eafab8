//! Which slots a packet mentions.
//!
//! Slots come in rising runs. Most that change were changing already, so the commonest step is to
//! the next *active* slot, one whose two newest acked states differ.

use pack_core::__private::bits::bits_for;
use pack_core::__private::bits::varint::{unzigzag, zigzag};

use super::{Approach, BitStream, Cursor, Departure, Format, Position, Scheme, StepSite};
use crate::replication::baselines::Baselines;

const FIRST_GAP_ORDER: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A state follows: an update if the slot has a baseline, or else a spawn.
    State(usize),
    Despawn(usize),
    NewRun,
    End(Coverage),
}

/// Whether a packet brings the receiver's whole world up to its tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    Partial,
    Complete,
    /// Complete together with all the packets since the baseline.
    CompleteUnlessLost,
}

impl Coverage {
    pub const ALL: [Self; 3] = [Self::Partial, Self::Complete, Self::CompleteUnlessLost];
}

impl Cursor {
    pub fn new(baselines: &Baselines, format: Format, tick: u64) -> Self {
        Self {
            format,
            tick,
            from: 0,
            next_active: baselines.active().next(0),
            last: Approach::default(),
            gap_order: FIRST_GAP_ORDER,
            last_id: u64::MAX,
            last_departure: Departure { tick, was_hidden: false },
        }
    }

    /// Codes a step. A writer's slot is at least `from`; a reader's may be any number.
    #[inline(always)]
    pub fn step<S: Scheme>(&mut self, scheme: &mut S, baselines: &Baselines, step: Step) -> Step {
        let at = Position { cursor: self, baselines };
        if let Some(next) = self.next_active
            && scheme.choice(StepSite::NextActive, &at, step == Step::State(next))
        {
            self.pass(baselines, next, true);
            return Step::State(next);
        }
        self.rare_step(scheme, baselines, step)
    }

    #[inline(never)]
    fn rare_step<S: Scheme>(&mut self, scheme: &mut S, baselines: &Baselines, step: Step) -> Step {
        let at = Position { cursor: self, baselines };
        let active = baselines.active();
        let (slot, is_state) = match step {
            Step::State(slot) => (slot, true),
            Step::Despawn(slot) => (slot, false),
            _ => (self.from, false),
        };
        if scheme.choice(StepSite::Inactive, &at, is_state && !active.contains(slot)) {
            return Step::State(self.gap(scheme, baselines, slot));
        }
        if let Some(next) = self.next_active
            && scheme.choice(StepSite::LaterActive, &at, is_state)
        {
            let skipped = if S::READS { 0 } else { active.count_between(next + 1, slot) };
            let skipped = scheme.count(StepSite::Skipped, &at, skipped as u64, 0);
            let found = if S::READS {
                active.iter_from(next + 1).nth(saturate(skipped))
            } else {
                Some(slot)
            };
            let Some(slot) = found else {
                scheme.fail("it skips more entities than there are");
                return Step::NewRun;
            };
            self.pass(baselines, slot, true);
            return Step::State(slot);
        }
        if scheme.choice(StepSite::Despawn, &at, matches!(step, Step::Despawn(_))) {
            return Step::Despawn(self.gap(scheme, baselines, slot));
        }
        if scheme.choice(StepSite::NewRun, &at, step == Step::NewRun) {
            if self.from == 0 {
                scheme.fail("a run is empty");
            }
            let Self { last_id, last_departure, .. } = *self;
            *self =
                Self { last_id, last_departure, ..Self::new(baselines, self.format, self.tick) };
            return Step::NewRun;
        }
        // In format 2 the usual ending is all zeros, which need not be sent.
        let inverted = self.format == Format::V2;
        Step::End(if scheme.flag((step == Step::End(Coverage::Complete)) ^ inverted) ^ inverted {
            Coverage::Complete
        } else if scheme.flag(step == Step::End(Coverage::CompleteUnlessLost)) {
            Coverage::CompleteUnlessLost
        } else {
            Coverage::Partial
        })
    }

    fn gap(&mut self, scheme: &mut impl Scheme, baselines: &Baselines, slot: usize) -> usize {
        let at = Position { cursor: self, baselines };
        let gap = scheme.count(StepSite::Gap, &at, (slot - self.from) as u64, self.gap_order);
        self.gap_order = (self.gap_order + bits_for(gap)) / 2;
        let slot = self.from.saturating_add(saturate(gap));
        self.pass(baselines, slot, false);
        slot
    }

    /// Moves past a slot whose step has been coded.
    #[inline(always)]
    pub fn pass(&mut self, baselines: &Baselines, slot: usize, active: bool) {
        self.last = Approach { gap: slot - self.from, active };
        self.from = slot.saturating_add(1);
        if self.next_active.is_some_and(|next| next <= slot) {
            self.next_active = baselines.active().next(self.from);
        }
    }

    /// Codes a spawn's id against the one before, as ids tend to count up.
    pub fn id(&mut self, stream: &mut impl BitStream, id: u64) -> u64 {
        let expected = self.last_id.wrapping_add(1);
        let difference = zigzag(id.wrapping_sub(expected) as i64);
        let difference = if stream.flag(difference == 0) { 0 } else { stream.varint(difference) };
        self.last_id = expected.wrapping_add_signed(unzigzag(difference));
        self.last_id
    }

    /// Codes what format 2 adds to a despawn, against the one before, as many go at once.
    pub fn departure(&mut self, stream: &mut impl BitStream, departure: Departure) -> Departure {
        if stream.flag(departure != self.last_departure) {
            let was_hidden = stream.flag(departure.was_hidden);
            let tick = stream.earlier(self.tick, departure.tick, 1);
            self.last_departure = Departure { tick, was_hidden };
        }
        self.last_departure
    }
}

fn saturate(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
