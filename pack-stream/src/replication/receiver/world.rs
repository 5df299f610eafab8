//! The entities that a client holds.

use std::{fmt, iter, slice};

use foldhash::HashMap;

use crate::replication::baselines::Contents;
use crate::replication::row::{Row, RowLayout, Rows};

/// What a packet did to the entity with this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntityEvent {
    /// It was spawned or shown. An earlier life of the id has had its `Despawned` before.
    Spawned(u64),
    /// Its value differs from the one held before.
    Changed(u64),
    /// It was despawned or hidden, or the connection was reset.
    Despawned(u64),
}

pub(super) struct Entity<T> {
    pub id: u64,
    pub value: T,
    pub updated_at: u64,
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
    Change(T),
    Confirm,
    Despawn,
}

pub(super) struct World<T> {
    entities: Vec<Option<Entity<T>>>,
    /// The codes behind each value, which tell a change from a repeat.
    rows: Rows,
    slots: HashMap<u64, usize>,
    pub events: Vec<EntityEvent>,
}

impl<T> World<T> {
    pub fn new(layout: &RowLayout) -> Self {
        let (entities, slots, events) = Default::default();
        Self { entities, rows: Rows::new(layout, 0), slots, events }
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

    /// The id and the codes of the entity in a slot.
    pub fn at(&self, slot: usize) -> Option<(u64, Row<'_>)> {
        self.entities.get(slot)?.as_ref().map(|entity| (entity.id, self.rows.get(slot)))
    }

    pub fn despawn_all(&mut self) {
        (0..self.entities.len()).for_each(|slot| self.despawn(slot));
    }

    pub fn apply(&mut self, packet: &Contents, effects: impl Iterator<Item = Effect<T>>) {
        for (index, (mention, effect)) in packet.mentions.iter().zip(effects).enumerate() {
            let slot = mention.slot();
            let entity = self.entities.get_mut(slot).and_then(Option::as_mut);
            match (effect, entity) {
                (Effect::Despawn, _) => self.despawn(slot),
                (Effect::Spawn(id, value), _) => {
                    self.spawn(slot, Entity { id, value, updated_at: packet.tick });
                    self.rows.get_mut(slot).copy_from(packet.rows.get(index));
                }
                (Effect::Change(value), Some(entity)) => {
                    (entity.value, entity.updated_at) = (value, packet.tick);
                    self.events.push(EntityEvent::Changed(entity.id));
                    self.rows.get_mut(slot).copy_from(packet.rows.get(index));
                }
                (Effect::Confirm, Some(entity)) => entity.updated_at = packet.tick,
                (_, None) => {}
            }
        }
    }

    fn spawn(&mut self, slot: usize, entity: Entity<T>) {
        self.despawn(slot);
        // A reused id's new life can overtake the despawn of its old one.
        if let Some(&old) = self.slots.get(&entity.id) {
            self.despawn(old);
        }
        if self.entities.len() <= slot {
            self.entities.resize_with(slot + 1, || None);
            self.rows.grow_to(slot + 1);
        }
        self.slots.insert(entity.id, slot);
        self.events.push(EntityEvent::Spawned(entity.id));
        self.entities[slot] = Some(entity);
    }

    fn despawn(&mut self, slot: usize) {
        if let Some(entity) = self.entities.get_mut(slot).and_then(Option::take) {
            self.slots.remove(&entity.id);
            self.rows.get_mut(slot).clear();
            self.events.push(EntityEvent::Despawned(entity.id));
        }
    }
}
