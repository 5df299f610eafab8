//! Reads a packet's entities in full, without touching the world.

use super::assembly::Assembly;
use super::world::{Effect, Translated, World};
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::row::{Row, Rows};
use crate::replication::slot_set::SlotSet;
use crate::replication::translator::Translator;
use crate::replication::wire::{
    self, BitSource, BitStream, Coverage, Cursor, Format, Grammar, Record, Rest, Scheme, Source,
    Step,
};

pub(super) struct Staging<T> {
    /// One for each mention.
    pub effects: Vec<Effect<T>>,
    mentioned: SlotSet,
    translator: Translator<T>,
    encoded: Vec<u8>,
    translated: Vec<u8>,
}

/// What a packet is read against.
pub(super) struct Setting<'a, T> {
    pub grammar: Grammar<'a>,
    pub max_entities: usize,
    pub baselines: &'a Baselines,
    /// `None` if the packet starts a new epoch, and so a new world.
    pub world: Option<&'a World<T>>,
    pub body_len: usize,
    pub is_numbered: bool,
}

const fn malformed<T>(reason: &'static str) -> Result<T> {
    Err(ReplicationError::Malformed { reason })
}

impl<T> Staging<T> {
    pub fn new(translator: Translator<T>) -> Self {
        let (effects, mentioned, encoded, translated) = Default::default();
        Self { effects, mentioned, translator, encoded, translated }
    }

    /// Reads all that follows the header. The records that it completes count as its last mentions.
    pub fn read<S: Scheme + Source>(
        &mut self,
        mut source: S,
        setting: &Setting<'_, T>,
        assembly: &mut Assembly,
        contents: &mut Contents,
    ) -> Result<Coverage> {
        self.effects.clear();
        self.effects.reserve(contents.mentions.capacity());
        self.mentioned.clear();
        assembly.unstage();
        let coverage = self.read_steps(&mut source, setting, contents)?;
        if setting.grammar.format == Format::V2 {
            self.read_rests(&mut source, setting, contents, 0, contents.tick);
            match setting.is_numbered {
                true => assembly.stage(
                    &mut source,
                    &setting.grammar,
                    contents.number,
                    setting.body_len,
                )?,
                false if source.flag(false) => return malformed("a repeat has a piece"),
                false => {}
            }
        }
        source.finish()?;
        assembly.read_completed(|record| self.read_record(record, setting, contents))?;
        Ok(coverage)
    }

    fn read_steps<S: Scheme>(
        &mut self,
        source: &mut S,
        setting: &Setting<'_, T>,
        contents: &mut Contents,
    ) -> Result<Coverage> {
        let (Setting { grammar, baselines, .. }, tick) = (setting, contents.tick);
        let mut cursor = Cursor::new(baselines, grammar.format, tick);
        loop {
            let step = cursor.step(source, baselines, Step::NewRun);
            source.check()?;
            let (slot, despawn) = match step {
                Step::State(slot) => (slot, false),
                Step::Despawn(slot) => (slot, true),
                Step::NewRun => continue,
                Step::End(coverage) => return Ok(coverage),
            };
            self.claim(slot, setting)?;
            let mut row = contents.push(slot, despawn);
            if despawn {
                let is_told = grammar.format == Format::V2;
                self.effects.push(Effect::Despawn(
                    is_told.then(|| cursor.departure(source, <_>::default())),
                ));
                continue;
            }
            row.clear();
            row.set_tick(tick);
            let mut spawned = None;
            if let Some(past) = baselines.past(slot, tick) {
                wire::update(source, grammar, &past, &mut row, cursor.last);
            } else {
                spawned = Some(cursor.id(source, 0));
                wire::whole(source, grammar, &mut row);
            }
            source.check()?;
            self.add_effect(setting, slot, row.view(), spawned)?;
        }
    }

    /// Reads the rests of the mentions from `first` on, whose states are of `tick`.
    fn read_rests(
        &mut self,
        source: &mut impl BitStream,
        setting: &Setting<'_, T>,
        contents: &Contents,
        first: usize,
        tick: u64,
    ) {
        Rest::read_all(
            source,
            tick,
            contents.mentions.len() - first,
            |Rest { mention, from, until }| {
                let held = setting
                    .world
                    .and_then(|world| world.at(contents.mentions[first + mention].slot()));
                if let Effect::Change { rested_until, .. } = &mut self.effects[first + mention]
                    && held.is_some_and(|(entity, _)| from <= Some(entity.ticks.updated_at))
                {
                    *rested_until = until.max(*rested_until);
                }
            },
        );
    }

    fn read_record(
        &mut self,
        bytes: &[u8],
        setting: &Setting<'_, T>,
        contents: &mut Contents,
    ) -> Result<()> {
        // Unlike a packet, a record has all its bytes.
        let mut source = BitSource::new(bytes, Format::V1);
        let mut state = Rows::new(setting.grammar.layout, 1);
        let Record { slot, id } = Record::default().code(
            &mut source,
            &setting.grammar,
            setting.baselines,
            &mut state.get_mut(0),
        );
        source.check()?;
        self.claim(slot, setting)?;
        let (row, held) = (state.get(0), setting.world.and_then(|world| world.at(slot)));
        if !(held.map_or(0, |(entity, _)| entity.ticks.updated_at)..=contents.tick)
            .contains(&row.tick())
        {
            return malformed("a record's tick is out of order");
        }
        self.add_effect(setting, slot, row, id)?;
        contents.push(slot, false).copy_from(row);
        self.read_rests(&mut source, setting, contents, contents.mentions.len() - 1, row.tick());
        source.finish()
    }

    fn claim(&mut self, slot: usize, setting: &Setting<'_, T>) -> Result<()> {
        if slot >= setting.max_entities {
            return Err(ReplicationError::TooManyEntities { limit: setting.max_entities });
        }
        // This bounds the steps, as a model can make one cost almost nothing.
        if self.mentioned.insert(slot) { Ok(()) } else { malformed("it mentions an entity twice") }
    }

    fn add_effect(
        &mut self,
        setting: &Setting<'_, T>,
        slot: usize,
        row: Row<'_>,
        spawned: Option<u64>,
    ) -> Result<()> {
        let Grammar { layout, max_bytes, .. } = setting.grammar;
        let mut decode = || -> Result<Translated<T>> {
            layout.encode(row, max_bytes, &mut self.encoded)?;
            match self.translator.read(&self.encoded, &mut self.translated) {
                Err(error) if !self.translator.translates() => Err(error),
                value => Ok(value.map_err(Box::new)),
            }
        };
        // A spawn is repeated until it is acked.
        let held = setting.world.and_then(|world| world.at(slot));
        let effect =
            match (held.filter(|(entity, _)| spawned.is_none_or(|id| id == entity.id)), spawned) {
                (Some((_, held)), _) if layout.same_value(held, row) => Effect::Confirm,
                (Some(_), _) => Effect::Change { value: decode()?, rested_until: 0 },
                (None, Some(id)) => Effect::Spawn(id, decode()?),
                (None, None) => return malformed("it updates a despawned entity"),
            };
        self.effects.push(effect);
        Ok(())
    }
}
