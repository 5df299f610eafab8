//! Codes one frame: its tick, who came and went, who changed, and its events.

use std::ops::Range;

use pack_core::__private::entropy::{Adaptive, Coder};
use pack_core::__private::walk::sort_by_key;
use pack_core::Cause;

use super::ledger::{Account, Ledger};
use super::load::{Allowance, Load};
use super::number::Number;
use super::shape::Shape;
use super::value::{Job, State, ValueModel};

/// A frame to be written. A decoder passes an empty one.
#[derive(Default)]
pub struct Input {
    pub tick: u64,
    /// By rising id.
    pub entities: Vec<Entry>,
    pub events: Vec<Range<usize>>,
    pub codes: Vec<i64>,
}

/// One entity of an [`Input`].
pub struct Entry {
    pub id: u64,
    /// Where its codes are, unless they are the same as in the chunk's last frame.
    pub codes: Option<Range<usize>>,
}

/// A living entity.
#[derive(Default)]
pub struct Entity {
    pub id: u64,
    state: State,
    /// Zero until it has a value.
    parts: u64,
    /// Whether it was coded in each of the latest frames, the last in the lowest bit.
    history: u8,
    only_jittering: bool,
    /// Set when its value changes, for the reader to clear.
    pub changed: bool,
}

impl Entity {
    pub fn codes(&self) -> &[i64] {
        &self.state.codes
    }
}

/// The statistics of all that is not a value.
struct Statistics {
    gap: Number,
    last_gap: u64,
    roster_changed: Adaptive,
    leavers: Number,
    stayers: Number,
    joiners: Number,
    first_id: Number,
    id_gap: Number,
    last_id: u64,
    /// By the entity's last six frames, and the last three of the entity before it.
    changed: [[Adaptive; 8]; 64],
    events: Number,
}

impl Default for Statistics {
    fn default() -> Self {
        Self {
            gap: Number::default(),
            last_gap: 1,
            roster_changed: Adaptive::NEW,
            leavers: Number::default(),
            stayers: Number::default(),
            joiners: Number::default(),
            first_id: Number::default(),
            id_gap: Number::default(),
            last_id: 0,
            changed: [[Adaptive::NEW; _]; _],
            events: Number::default(),
        }
    }
}

/// The latest frame of a chunk, and all that the chunk has taught so far.
pub struct Scene {
    pub shape: Shape,
    pub event_shape: Option<Shape>,
    pub tick: u64,
    /// By rising id.
    pub entities: Vec<Entity>,
    /// The codes of each event.
    pub events: Vec<Vec<i64>>,
    /// Of the chunk so far.
    pub load: Load,
    pub ledger: Option<Ledger>,
    is_keyframe: bool,
    statistics: Box<Statistics>,
    values: ValueModel,
    event_values: Option<ValueModel>,
}

impl Scene {
    pub fn new(shape: Shape, event_shape: Option<Shape>) -> Self {
        Self {
            values: ValueModel::new(&shape),
            event_values: event_shape.as_ref().map(ValueModel::new),
            shape,
            event_shape,
            tick: 0,
            entities: Vec::new(),
            events: Vec::new(),
            load: Load::default(),
            ledger: None,
            is_keyframe: true,
            statistics: Box::default(),
        }
    }

    /// Forgets everything, so that the next frame is a keyframe at `tick`.
    pub fn restart(&mut self, tick: u64) {
        (self.tick, self.load, self.is_keyframe) = (tick, Load::default(), true);
        self.entities.clear();
        *self.statistics = Statistics::default();
        self.values.forget();
        self.event_values.iter_mut().for_each(ValueModel::forget);
        self.ledger.iter_mut().for_each(Ledger::restart);
    }

    /// Moves on by one frame. After an error, only [`restart`](Self::restart) may follow.
    /// [`Cause::AllocationLimit`] means that the allowance ran out.
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        input: &Input,
        mut allowance: Allowance,
    ) -> Result<(), Cause> {
        let given = allowance.left;
        allowance.spend(1, 0)?;
        if !std::mem::take(&mut self.is_keyframe) {
            self.code_tick(coder, input.tick)?;
            self.bill(Account::Ticks, coder);
        }
        let same = input
            .entities
            .iter()
            .map(|entry| entry.id)
            .eq(self.entities.iter().map(|entity| entity.id));
        if coder.adaptive(&mut self.statistics.roster_changed, !same) {
            self.code_leavers(coder, &input.entities)?;
            self.code_joiners(coder, &input.entities, allowance.left.parts)?;
        }
        self.bill(Account::Ids, coder);
        self.code_entities(coder, input, &mut allowance)?;
        self.code_events(coder, input, &mut allowance)?;
        self.bill(Account::Events, coder);
        self.load.work += given.work - allowance.left.work;
        self.load.parts = self.load.parts.max(given.parts - allowance.left.parts);
        Ok(())
    }

    fn code_tick(&mut self, coder: &mut impl Coder, tick: u64) -> Result<(), Cause> {
        let Statistics { gap, last_gap, .. } = &mut *self.statistics;
        *last_gap = gap.near(coder, *last_gap, tick.wrapping_sub(self.tick));
        self.tick =
            self.tick.checked_add(*last_gap).filter(|_| *last_gap > 0).ok_or(Cause::InvalidCode)?;
        Ok(())
    }

    /// The number that leave, then how many stay before each of them.
    fn code_leavers(&mut self, coder: &mut impl Coder, input: &[Entry]) -> Result<(), Cause> {
        let Statistics { leavers, stayers, .. } = &mut *self.statistics;
        let known = absent(
            self.entities.iter().map(|entity| entity.id),
            input.iter().map(|entry| entry.id),
        );
        let mut next = 0;
        for i in 0..leavers.unsigned(coder, known.len() as u64) {
            let stay =
                known.get(i as usize).map_or(0, |&(position, _)| position.wrapping_sub(next));
            let stay = stayers.unsigned(coder, stay as u64);
            if stay >= (self.entities.len() - next) as u64 {
                return Err(Cause::InvalidCode);
            }
            next += stay as usize + 1;
            self.entities[next - 1].parts = 0;
        }
        self.entities.retain(|entity| entity.parts > 0);
        Ok(())
    }

    /// The number that join, then their ids, rising.
    fn code_joiners(
        &mut self,
        coder: &mut impl Coder,
        input: &[Entry],
        room: u64,
    ) -> Result<(), Cause> {
        let Statistics { joiners, first_id, id_gap, last_id, .. } = &mut *self.statistics;
        let known = absent(
            input.iter().map(|entry| entry.id),
            self.entities.iter().map(|entity| entity.id),
        );
        let count = joiners.unsigned(coder, known.len() as u64);
        if count > room {
            return Err(Cause::AllocationLimit);
        }
        for i in 0..count as usize {
            let (id, next) = (known.get(i).map_or(0, |&(_, id)| id), last_id.wrapping_add(1));
            *last_id = match i {
                0 => first_id.near(coder, next, id),
                _ => next.wrapping_add(id_gap.unsigned(coder, id.wrapping_sub(next))),
            };
            self.entities.push(Entity { id: *last_id, ..Entity::default() });
        }
        sort_by_key(&mut self.entities, |entity| entity.id);
        if self.entities.is_sorted_by(|a, b| a.id < b.id) {
            Ok(())
        } else {
            Err(Cause::InvalidCode)
        }
    }

    fn code_entities<C: Coder>(
        &mut self,
        coder: &mut C,
        input: &Input,
        allowance: &mut Allowance,
    ) -> Result<(), Cause> {
        let (mut neighbour, mut unchanged) = (0, Vec::new());
        for (i, entity) in self.entities.iter_mut().enumerate() {
            let new = input.entities.get(i).and_then(|entry| entry.codes.clone());
            let has_past = entity.parts > 0;
            let flag = &mut self.statistics.changed[usize::from(entity.history & 63)][neighbour];
            let coded = !has_past || entity.only_jittering || coder.adaptive(flag, new.is_some());
            entity.history = entity.history << 1 | u8::from(coded);
            neighbour = usize::from(entity.history & 7);
            if let Some(ledger) = &mut self.ledger {
                ledger.bill(Account::Changed, coder);
            }
            let mut work = 1;
            if coded {
                if new.is_none() && !C::DECODES {
                    unchanged.clone_from(&entity.state.codes);
                }
                let job = Job {
                    shape: &self.shape,
                    tick: self.tick,
                    input: new.map_or(&unchanged, |codes| &input.codes[codes]),
                    has_past,
                    room: allowance.left.parts,
                    budget: allowance.budget,
                    ledger: self.ledger.as_mut(),
                };
                let outcome = self.values.code(coder, job, &mut entity.state)?;
                (entity.parts, entity.only_jittering) = (outcome.parts, outcome.only_jittering);
                entity.changed |= outcome.changed;
                work = outcome.work;
            }
            allowance.spend(work, entity.parts)?;
        }
        Ok(())
    }

    fn code_events(
        &mut self,
        coder: &mut impl Coder,
        input: &Input,
        allowance: &mut Allowance,
    ) -> Result<(), Cause> {
        self.events.clear();
        let Some((shape, values)) = self.event_shape.as_ref().zip(self.event_values.as_mut())
        else {
            return Ok(());
        };
        for i in 0..self.statistics.events.unsigned(coder, input.events.len() as u64) {
            let mut state = State::default();
            let job = Job {
                shape,
                tick: self.tick,
                input: input
                    .events
                    .get(i as usize)
                    .map_or(&[], |codes| &input.codes[codes.clone()]),
                has_past: false,
                room: allowance.left.parts,
                budget: allowance.budget,
                ledger: None,
            };
            let outcome = values.code(coder, job, &mut state)?;
            self.events.push(state.codes);
            allowance.spend(outcome.work, outcome.parts)?;
        }
        Ok(())
    }

    fn bill(&mut self, account: Account, coder: &impl Coder) {
        if let Some(ledger) = &mut self.ledger {
            ledger.bill(account, coder);
        }
    }
}

/// The positions and values of the `ids` that are not among `others`. Both rise.
fn absent(ids: impl Iterator<Item = u64>, others: impl Iterator<Item = u64>) -> Vec<(usize, u64)> {
    let mut others = others.peekable();
    let is_absent = |&(_, id): &(usize, u64)| {
        while others.next_if(|&other| other < id).is_some() {}
        others.peek() != Some(&id)
    };
    ids.enumerate().filter(is_absent).collect()
}
