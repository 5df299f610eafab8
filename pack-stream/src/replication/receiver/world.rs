//! The entities that a client holds.

use std::{fmt, iter, slice};

use foldhash::HashMap;

use super::events::{Despawn, DespawnCause, EntityEvent};
use crate::replication::baselines::Contents;
use crate::replication::row::{Row, RowLayout, Rows};
use crate::replication::wire::Departure;

pub(super) struct Entity<T> {
    pub id: u64,
    pub value: T,
    pub updated_at: u64,
    /// The last tick at which the value before this one is known to have held.
    pub changed_after: Option<u64>,
}

/// Iterates over the ids and the values of a [`Receiver`](crate::Receiver), in no set order.
pub struct Entities<'a, T>(iter::Flatten<slice::Iter<'a, Option<Entity<T>>>>);

impl<'a, T> Iterator for Entities<'a, T> {
    type Item = (u64, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|entity| (entity.id, &entity.value))
    }
}

impl<T> fmt::Debug for Entities<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entities").finish_non_exhaustive()
    }
}

/// What a mention does to the world, worked out before any of it is applied.
pub(super) enum Effect<T> {
    Spawn(u64, T),
    /// The packet may tell up to which tick the value before had held.
    Change {
        value: T,
        rested_until: u64,
    },
    Confirm,
    Despawn(Option<Departure>),
}

pub(super) struct World<T> {
    entities: Vec<Option<Entity<T>>>,
    /// The codes behind each value, which tell a change from a repeat.
    rows: Rows,
    slots: HashMap<u64, usize>,
    pub events: Vec<EntityEvent>,
    pub despawns: Vec<Despawn<T>>,
}

impl<T> World<T> {
    pub fn new(layout: &RowLayout) -> Self {
        let (entities, slots, events, despawns) = Default::default();
        Self { entities, rows: Rows::new(layout, 0), slots, events, despawns }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn get(&self, id: u64) -> Option<&Entity<T>> {
        self.entities[*self.slots.get(&id)?].as_ref()
    }

    pub fn iter(&self) -> Entities<'_, T> {
        Entities(self.entities.iter().flatten())
    }

    /// The entity in a slot, and its codes.
    pub fn at(&self, slot: usize) -> Option<(&Entity<T>, Row<'_>)> {
        self.entities.get(slot)?.as_ref().map(|entity| (entity, self.rows.get(slot)))
    }

    pub fn clear_events(&mut self) {
        self.events.clear();
        self.despawns.clear();
    }

    pub fn despawn_all(&mut self, tick: u64) {
        (0..self.entities.len()).for_each(|slot| self.despawn(slot, DespawnCause::Reset, tick));
    }

    /// Every value so far is known to have held at `complete_tick`.
    pub fn apply(
        &mut self,
        packet: &Contents,
        effects: impl Iterator<Item = Effect<T>>,
        complete_tick: u64,
    ) {
        for (index, (mention, effect)) in packet.mentions.iter().zip(effects).enumerate() {
            let (slot, row) = (mention.slot(), packet.rows.get(index));
            let entity = self.entities.get_mut(slot).and_then(Option::as_mut);
            match (effect, entity) {
                (Effect::Despawn(None), _) => {
                    self.despawn(slot, DespawnCause::Unknown, packet.tick)
                }
                (Effect::Despawn(Some(Departure { tick, was_hidden })), _) => {
                    self.despawn(
                        slot,
                        if was_hidden { DespawnCause::Hidden } else { DespawnCause::Died },
                        tick,
                    );
                }
                (Effect::Spawn(id, value), _) => {
                    self.spawn(
                        slot,
                        Entity { id, value, updated_at: row.tick(), changed_after: None },
                    );
                    self.rows.get_mut(slot).copy_from(row);
                }
                (Effect::Change { value, rested_until }, Some(entity)) => {
                    entity.changed_after =
                        Some(entity.updated_at.max(complete_tick).max(rested_until));
                    (entity.value, entity.updated_at) = (value, row.tick());
                    self.events.push(EntityEvent::Changed(entity.id));
                    self.rows.get_mut(slot).copy_from(row);
                }
                (Effect::Confirm, Some(entity)) => entity.updated_at = row.tick(),
                (_, None) => {}
            }
        }
    }

    fn spawn(&mut self, slot: usize, entity: Entity<T>) {
        // A reused id's new life can overtake the despawn of its old one.
        for old in [slot].into_iter().chain(self.slots.get(&entity.id).copied()) {
            self.despawn(old, DespawnCause::Unknown, entity.updated_at);
        }
        if self.entities.len() <= slot {
            self.entities.resize_with(slot + 1, || None);
            self.rows.grow_to(slot + 1);
        }
        self.slots.insert(entity.id, slot);
        self.events.push(EntityEvent::Spawned(entity.id));
        self.entities[slot] = Some(entity);
    }

    fn despawn(&mut self, slot: usize, cause: DespawnCause, tick: u64) {
        if let Some(Entity { id, value, .. }) = self.entities.get_mut(slot).and_then(Option::take) {
            self.slots.remove(&id);
            self.rows.get_mut(slot).clear();
            self.events.push(EntityEvent::Despawned(id));
            self.despawns.push(Despawn { id, cause, tick, value });
        }
    }
}
