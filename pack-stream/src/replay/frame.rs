//! A frame's values.

use std::{fmt, iter, slice};

use super::model::{Scene, Shape};
use crate::FileError;

/// The zeros after a value's plain bits. A reader is faster where it can load whole words.
pub(super) const PADDING: usize = 8;

/// The entities that are alive at one tick, and the events that happen at it.
pub struct Frame<'a, T, E = super::NoEvents> {
    tick: u64,
    entities: &'a [(u64, T)],
    events: &'a [E],
}

impl<'a, T, E> Frame<'a, T, E> {
    /// The tick that the frame was pushed with.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// An entity, if it is alive.
    pub fn get(&self, id: u64) -> Option<&'a T> {
        let position = self.entities.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(&self.entities[position].1)
    }

    /// The number of entities.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// The entities, by rising id.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = (u64, &'a T)> + DoubleEndedIterator + Clone + use<'a, T, E>
    {
        self.entities.iter().map(|(id, value)| (*id, value))
    }

    /// The events, in the order in which they were pushed.
    pub fn events(&self) -> &'a [E] {
        self.events
    }
}

impl<'a, T, E> IntoIterator for Frame<'a, T, E> {
    type Item = (u64, &'a T);
    type IntoIter = iter::Map<slice::Iter<'a, (u64, T)>, fn(&'a (u64, T)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.entities.iter().map(|(id, value)| (*id, value))
    }
}

impl<'a, T, E> IntoIterator for &Frame<'a, T, E> {
    type Item = (u64, &'a T);
    type IntoIter = <Frame<'a, T, E> as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        (*self).into_iter()
    }
}

impl<T, E> Clone for Frame<'_, T, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, E> Copy for Frame<'_, T, E> {}

impl<T: fmt::Debug, E: fmt::Debug> fmt::Debug for Frame<'_, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("tick", &self.tick)
            .field("entities", &self.entities)
            .field("events", &self.events)
            .finish()
    }
}

/// Keeps the values of a scene, so that only entities that change are made anew.
pub(super) struct Values<T, E> {
    /// By rising id. After an error, some may be missing.
    entities: Vec<(u64, T)>,
    events: Vec<E>,
    plain: Vec<u8>,
}

impl<T, E> Values<T, E> {
    pub fn new() -> Self {
        Self { entities: Vec::new(), events: Vec::new(), plain: Vec::new() }
    }

    /// Catches up with the scene's entities. `read` makes a value from its plain bits.
    pub fn update_entities(
        &mut self,
        scene: &mut Scene,
        mut read: impl FnMut(&[u8]) -> Result<T, FileError>,
    ) -> Result<(), FileError> {
        let Scene { entities, shape, tick, .. } = scene;
        let mut make = |id, codes: &[i64]| {
            let value = plain_bits(shape, codes, &mut self.plain).and_then(&mut read);
            value.map_err(|error| error.in_frame(*tick, Some(id)))
        };
        if entities.iter().map(|entity| entity.id).eq(self.entities.iter().map(|&(id, _)| id)) {
            for (entity, (id, value)) in entities.iter_mut().zip(&mut self.entities) {
                if entity.changed {
                    (*value, entity.changed) = (make(*id, entity.codes())?, false);
                }
            }
            return Ok(());
        }
        let mut old = std::mem::replace(&mut self.entities, Vec::with_capacity(entities.len()))
            .into_iter()
            .peekable();
        for entity in entities {
            while old.next_if(|&(id, _)| id < entity.id).is_some() {}
            self.entities.push(match old.next_if(|&(id, _)| id == entity.id && !entity.changed) {
                Some(same) => same,
                None => (entity.id, make(entity.id, entity.codes())?),
            });
            entity.changed = false;
        }
        Ok(())
    }

    /// Takes the scene's events. `read` makes a value from its plain bits.
    pub fn update_events(
        &mut self,
        scene: &Scene,
        mut read: impl FnMut(&[u8]) -> Result<E, FileError>,
    ) -> Result<(), FileError> {
        self.events.clear();
        let Some(shape) = &scene.event_shape else { return Ok(()) };
        for codes in &scene.events {
            let event = plain_bits(shape, codes, &mut self.plain).and_then(&mut read);
            self.events.push(event.map_err(|error| error.in_frame(scene.tick, None))?);
        }
        Ok(())
    }

    pub fn frame(&self, tick: u64) -> Frame<'_, T, E> {
        Frame { tick, entities: &self.entities, events: &self.events }
    }

    /// The same entities, for another type of event.
    pub fn with_events<F>(self) -> Values<T, F> {
        Values { entities: self.entities, events: Vec::new(), plain: self.plain }
    }
}

#[inline]
fn plain_bits<'a>(
    shape: &Shape,
    codes: &[i64],
    plain: &'a mut Vec<u8>,
) -> Result<&'a [u8], FileError> {
    shape.join(codes, plain).map_err(|fault| FileError::stored(&fault, &shape.graph))?;
    plain.extend([0; PADDING]);
    Ok(plain)
}
