//! The entities that a client holds.

use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, iter, slice};

use foldhash::HashMap;

use super::events::{Despawn, DespawnCause, EntityEvent};
use crate::replication::baselines::Contents;
use crate::replication::error::ReplicationError;
use crate::replication::row::{Row, RowLayout, Rows};
use crate::replication::wire::Departure;

pub(super) struct Entity<T> {
    pub id: u64,
    /// `None` while it is a peer's value that a `T` can't hold.
    pub value: Option<T>,
    pub ticks: Ticks,
}

#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    /// Of the first packet with the entity, the first with its present value, and the last.
    pub spawned_at: u64,
    pub changed_at: u64,
    pub updated_at: u64,
    /// The last tick at which the value before this one is known to have held.
    pub changed_after: Option<u64>,
}

impl Ticks {
    fn spawned_at(tick: u64) -> Self {
        Self { spawned_at: tick, changed_at: tick, updated_at: tick, changed_after: None }
    }
}

/// A value, or why it could not be translated.
pub(super) type Translated<T> = Result<T, Box<ReplicationError>>;

/// Iterates over the ids and the values of a [`Receiver`](crate::Receiver), in no set order.
pub struct Entities<'a, T>(iter::Flatten<slice::Iter<'a, Option<Entity<T>>>>);

impl<'a, T> Iterator for Entities<'a, T> {
    type Item = (u64, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.find_map(|entity| Some((entity.id, entity.value.as_ref()?)))
    }
}

impl<T> fmt::Debug for Entities<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entities").finish_non_exhaustive()
    }
}

/// What a mention does to the world, worked out before any of it is applied.
pub(super) enum Effect<T> {
    Spawn(u64, Translated<T>),
    /// The packet may tell up to which tick the value before had held.
    Change {
        value: Translated<T>,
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
    /// The entities that have a value.
    len: usize,
    pub events: Vec<EntityEvent>,
    pub despawns: Vec<Despawn<T>>,
    pub rejections: Vec<(u64, ReplicationError)>,
    /// The ids that the packet carried unchanged.
    pub confirmed: Vec<u64>,
    /// It rises by one whenever those four are replaced, and is far from any other world's.
    pub generation: u64,
}

impl<T> World<T> {
    pub fn new(layout: &RowLayout) -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1 << 36);
        let (entities, slots, events, despawns, rejections, confirmed) = Default::default();
        let (rows, generation) =
            (Rows::new(layout, 0), GENERATIONS.fetch_add(1 << 36, Ordering::Relaxed));
        Self { entities, rows, slots, len: 0, events, despawns, rejections, confirmed, generation }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, id: u64) -> Option<&Entity<T>> {
        self.entities[*self.slots.get(&id)?].as_ref().filter(|entity| entity.value.is_some())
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
        self.rejections.clear();
        self.confirmed.clear();
        self.generation = self.generation.wrapping_add(1);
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
                (Effect::Spawn(id, value), _) => self.spawn(slot, id, value, row),
                (
                    Effect::Change { value: Ok(new), rested_until },
                    Some(Entity { id, value: Some(value), ticks }),
                ) => {
                    ticks.changed_after =
                        Some(ticks.updated_at.max(complete_tick).max(rested_until));
                    (*value, ticks.changed_at, ticks.updated_at) = (new, row.tick(), row.tick());
                    self.events.push(EntityEvent::Changed(*id));
                    self.rows.get_mut(slot).copy_from(row);
                }
                (Effect::Change { value: Err(_), .. }, Some(Entity { value: None, ticks, .. })) => {
                    ticks.updated_at = row.tick();
                    self.rows.get_mut(slot).copy_from(row);
                }
                (Effect::Change { value, .. }, Some(&mut Entity { id, .. })) => {
                    self.despawn(slot, DespawnCause::Incompatible, row.tick());
                    self.spawn(slot, id, value, row);
                }
                (Effect::Confirm, Some(entity)) => {
                    entity.ticks.updated_at = row.tick();
                    self.confirmed.push(entity.id);
                }
                (_, None) => {}
            }
        }
    }

    fn spawn(&mut self, slot: usize, id: u64, value: Translated<T>, row: Row<'_>) {
        // A reused id's new life can overtake the despawn of its old one.
        for old in [slot].into_iter().chain(self.slots.get(&id).copied()) {
            self.despawn(old, DespawnCause::Unknown, row.tick());
        }
        if self.entities.len() <= slot {
            self.entities.resize_with(slot + 1, || None);
            self.rows.grow_to(slot + 1);
        }
        self.slots.insert(id, slot);
        let value = value.map_err(|error| self.rejections.push((id, *error))).ok();
        if value.is_some() {
            self.len += 1;
            self.events.push(EntityEvent::Spawned(id));
        }
        self.entities[slot] = Some(Entity { id, value, ticks: Ticks::spawned_at(row.tick()) });
        self.rows.get_mut(slot).copy_from(row);
    }

    fn despawn(&mut self, slot: usize, cause: DespawnCause, tick: u64) {
        let Some(Entity { id, value, .. }) = self.entities.get_mut(slot).and_then(Option::take)
        else {
            return;
        };
        self.slots.remove(&id);
        self.rows.get_mut(slot).clear();
        if let Some(value) = value {
            self.len -= 1;
            self.events.push(EntityEvent::Despawned(id));
            self.despawns.push(Despawn { id, cause, tick, value });
        }
    }
}
