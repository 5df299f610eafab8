//! Reads a packet's entities in full, without touching the world.

use pack_core::Pack;

use super::world::{Effect, World};
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::options::ReplicationOptions;
use crate::replication::row::{Row, RowLayout};
use crate::replication::slot_set::SlotSet;
use crate::replication::wire::{self, Coverage, Cursor, Scheme, Source, Step};

pub(super) struct Staging<T> {
    /// One for each mention.
    pub effects: Vec<Effect<T>>,
    mentioned: SlotSet,
    encoded: Vec<u8>,
}

/// What a packet is read against.
pub(super) struct Setting<'a, T> {
    pub layout: &'a RowLayout,
    pub options: &'a ReplicationOptions,
    pub baselines: &'a Baselines,
    /// `None` if the packet starts a new epoch, and so a new world.
    pub world: Option<&'a World<T>>,
}

impl<T: Pack> Staging<T> {
    pub fn new() -> Self {
        Self { effects: Vec::new(), mentioned: SlotSet::default(), encoded: Vec::new() }
    }

    /// Reads all that follows the header.
    pub fn read<S: Scheme + Source>(
        &mut self,
        mut source: S,
        setting: &Setting<'_, T>,
        contents: &mut Contents,
    ) -> Result<Coverage> {
        let Setting { layout, options, baselines, world } = *setting;
        self.effects.clear();
        self.effects.reserve(contents.mentions.capacity());
        self.mentioned.clear();
        let (mut cursor, tick) = (Cursor::new(baselines, contents.tick), contents.tick);
        loop {
            let step = cursor.step(&mut source, baselines, Step::NewRun);
            source.check()?;
            let (slot, despawn) = match step {
                Step::State(slot) => (slot, false),
                Step::Despawn(slot) => (slot, true),
                Step::NewRun => continue,
                Step::End(coverage) => return source.finish().map(|()| coverage),
            };
            if slot >= options.max_entities {
                return Err(ReplicationError::TooManyEntities { limit: options.max_entities });
            }
            // This bounds the loop, as a model can make a step cost almost nothing.
            if !self.mentioned.insert(slot) {
                return Err(ReplicationError::Malformed { reason: "it mentions an entity twice" });
            }
            let mut row = contents.push(slot, despawn);
            if despawn {
                self.effects.push(Effect::Despawn);
                continue;
            }
            row.clear();
            row.set_tick(tick);
            let mut spawned = None;
            if let Some(past) = baselines.past(slot, tick) {
                wire::update(&mut source, layout, &past, &mut row, cursor.last);
            } else {
                spawned = Some(cursor.id(&mut source, 0));
                wire::whole(&mut source, layout, &layout.fields, &mut row);
            }
            source.check()?;
            let held = world.and_then(|world| world.at(slot));
            let effect = self.effect(layout, row.view(), spawned, held)?;
            self.effects.push(effect);
        }
    }

    fn effect(
        &mut self,
        layout: &RowLayout,
        row: Row<'_>,
        spawned: Option<u64>,
        held: Option<(u64, Row<'_>)>,
    ) -> Result<Effect<T>> {
        // A spawn is repeated until it is acked.
        match (held.filter(|&(id, _)| spawned.is_none_or(|spawned| spawned == id)), spawned) {
            (Some((_, held)), _) if layout.same_value(held, row) => Ok(Effect::Confirm),
            (Some(_), _) => Ok(Effect::Change(layout.decode(row, &mut self.encoded)?)),
            (None, Some(id)) => Ok(Effect::Spawn(id, layout.decode(row, &mut self.encoded)?)),
            (None, None) => {
                Err(ReplicationError::Malformed { reason: "it updates a despawned entity" })
            }
        }
    }
}
