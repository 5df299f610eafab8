//! The server's world, quantized once for all its clients.

mod history;
mod store;

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use pack_core::{Pack, TypeSchema};

pub(crate) use self::history::Changes;
use self::history::Lookup;
use self::store::{Encodings, HEAD_BYTES};
pub(crate) use self::store::{Life, Store};
use super::encoder::{Encodable, Encoder};
use super::error::{ReplicationError, Result};
use super::options::ReplicationOptions;
use super::row::{Redactor, RowLayout};
use super::slot_set::members_of;
use super::wire::Format;
use crate::message::{Message, Validator};

/// The newest state of a server's entities, and a short history of it.
///
/// Push the whole world each tick. Each entity is quantized once, here, and every
/// [`Sender`](crate::Sender) reads the result; they can do so from several threads at once.
///
/// ```
/// use pack_stream::Frames;
///
/// let mut frames = Frames::<u16>::new();
/// frames.push(1, [(7, &100), (8, &200)])?;
/// frames.push(2, [(7, &101)])?; // Entity 8 is despawned.
/// assert_eq!(frames.get(1, 8), Some(200));
/// assert_eq!(frames.get(2, 8), None);
/// # Ok::<(), pack_stream::ReplicationError>(())
/// ```
pub struct Frames<T> {
    pub(crate) store: Store,
    max_entities: usize,
    encoder: Encoder,
    redactor: Option<Redactor>,
    validator: Option<Validator>,
    first_slot: usize,
    /// New entities wait here until the despawns of their frame have made room.
    arrivals: Vec<(u64, Range<usize>)>,
    arrival_bytes: Vec<u8>,
    rejections: Vec<(u64, ReplicationError)>,
    entity: PhantomData<fn() -> T>,
}

impl<T: Pack> Frames<T> {
    /// An empty world with the default options.
    pub fn new() -> Self {
        Self::with_options(ReplicationOptions::new())
    }

    /// An empty world with this history and these limits.
    pub fn with_options(options: ReplicationOptions) -> Self {
        Self::with_layout(RowLayout::of::<T>(), None, options)
    }

    /// Sets the entities alive at `tick`, given in any order. Those that are absent are despawned.
    ///
    /// Returns the ids that it had to reject, and [`rejections`](Self::rejections) says why. Log
    /// them: each keeps its last good value, or stays unspawned if it has had none, so to players it
    /// freezes. Of an id that comes twice, the first value counts.
    ///
    /// # Errors
    /// [`ReplicationError::TickNotRising`] unless `tick` is later than the last. Gaps are allowed.
    pub fn push<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
    ) -> Result<Vec<u64>>
    where
        T: 'a,
    {
        self.push_any(tick, entities)
    }

    /// As [`push`](Self::push), for a game that knows what has changed: it takes time for just these
    /// entities, and all others stay as they were. An id in both lists is despawned.
    ///
    /// ```
    /// let mut frames = pack_stream::Frames::<u16>::new();
    /// frames.push_changes(1, [(7, 100), (8, 200), (9, 300)], [])?;
    /// frames.push_changes(2, [(7, 101)], [9])?;
    /// assert_eq!([7, 8, 9].map(|id| frames.get(2, id)), [Some(101), Some(200), None]);
    /// assert_eq!(Vec::from_iter(frames.changed()), [7]);
    /// # Ok::<(), pack_stream::ReplicationError>(())
    /// ```
    ///
    /// # Errors
    /// As for `push`.
    pub fn push_changes(
        &mut self,
        tick: u64,
        spawned_or_changed: impl IntoIterator<Item = (u64, impl Borrow<T>)>,
        despawned: impl IntoIterator<Item = u64>,
    ) -> Result<Vec<u64>> {
        self.begin_frame(tick)?;
        let mut despawned = Vec::from_iter(despawned);
        despawned.sort_unstable();
        for &id in &despawned {
            self.store.slot_of(id).into_iter().for_each(|slot| self.store.despawn(slot));
        }
        let survives = |(id, _): &(u64, _)| despawned.binary_search(id).is_err();
        self.take_in(spawned_or_changed.into_iter().filter(survives));
        Ok(self.end_frame(tick))
    }

    /// A value as a message for clients that don't own it: with `None` in its `owner_only` fields.
    ///
    /// # Errors
    /// The cause for which [`push`](Self::push) would reject the value.
    pub fn encode_public(&mut self, value: &T) -> Result<&[u8]> {
        let full = self.encoder.encode(value)?;
        T::verify(full, None)?;
        Ok(encodings::<T>(&mut self.redactor, None, &self.store, full)?.public.unwrap_or(full))
    }

    /// An entity as its owner sees it at `tick`, for lag compensation. A tick in a gap gives the frame
    /// before it.
    ///
    /// Returns `None` if the entity was not alive then, or if the tick is in the future or beyond
    /// the [`history`](ReplicationOptions::history).
    pub fn get(&self, tick: u64, id: u64) -> Option<T> {
        match self.store.history.lookup(tick, id)? {
            Lookup::Unchanged => {
                pack_core::decode(&self.store.entries[self.store.slot_of(id)?].encoded).ok()
            }
            Lookup::Was(encoded) => pack_core::decode(&encoded).ok(),
            Lookup::Absent => None,
        }
    }
}

impl Frames<Message> {
    /// An empty world of a type that only a schema describes.
    ///
    /// # Errors
    /// If the schema flattens into over 65,536 parts.
    pub fn for_schema(schema: &TypeSchema, options: ReplicationOptions) -> Result<Self> {
        Ok(Self::with_layout(
            RowLayout::of_schema(schema, None)?,
            Some(Validator::new(schema)),
            options,
        ))
    }

    /// As [`push`](Self::push).
    ///
    /// # Errors
    /// As for `push`.
    pub fn push_messages<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a Message)>,
    ) -> Result<Vec<u64>> {
        self.push_any(tick, entities)
    }
}

impl<T> Frames<T> {
    /// The ids that the last [`push`](Self::push) rejected, each with its cause.
    pub fn rejections(&self) -> &[(u64, ReplicationError)] {
        &self.rejections
    }

    /// The ids that the last push spawned, or whose value it changed for clients that don't own them.
    pub fn changed(&self) -> impl Iterator<Item = u64> {
        let before = self.store.now.pushes.checked_sub(1);
        let changes = before.and_then(|pushes| self.store.changes_since(pushes));
        // The history has no changes of the first frame, which spawned all that there is.
        let all = 0..if changes.is_none() { self.store.slot_count() } else { 0 };
        let changes = changes.into_iter().flatten();
        let slots = changes.flat_map(|changes| members_of(changes.index, changes.changed));
        slots.chain(all).filter_map(|slot| Some(self.store.life(slot)?.id))
    }

    /// The newest tick pushed.
    pub fn tick(&self) -> Option<u64> {
        self.store.tick()
    }

    fn with_layout(
        layout: RowLayout,
        validator: Option<Validator>,
        options: ReplicationOptions,
    ) -> Self {
        let redactor = Redactor::new(&layout.graph);
        Self {
            store: Store::new(layout, redactor.is_some(), options.history),
            max_entities: options.max_entities,
            encoder: Encoder::new(options.entity_limit(Format::V2)),
            redactor,
            validator,
            first_slot: 0,
            arrivals: Vec::new(),
            arrival_bytes: Vec::new(),
            rejections: Vec::new(),
            entity: PhantomData,
        }
    }

    #[inline]
    fn push_any<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
    ) -> Result<Vec<u64>>
    where
        T: Encodable + 'a,
    {
        self.begin_frame(tick)?;
        if self.take_in(entities) < self.store.slots.len() {
            self.store.despawn_unseen();
        }
        Ok(self.end_frame(tick))
    }

    fn begin_frame(&mut self, tick: u64) -> Result<()> {
        if let Some(newest) = self.tick().filter(|&newest| tick <= newest) {
            return Err(ReplicationError::TickNotRising { tick, newest });
        }
        self.store.begin_frame(tick);
        self.rejections.clear();
        self.arrivals.clear();
        self.arrival_bytes.clear();
        Ok(())
    }

    /// Updates the known entities, and queues the new. Returns how many were known.
    #[inline]
    fn take_in(&mut self, entities: impl IntoIterator<Item = (u64, impl Borrow<T>)>) -> usize
    where
        T: Encodable,
    {
        let (mut survivors, mut previous, mut guess) = (0, None, self.first_slot);
        for (id, value) in entities {
            let value = value.borrow();
            let outcome = match self.find(id, guess, previous) {
                Some(slot) => {
                    let entry = &mut self.store.entries[slot];
                    (previous, guess) = (Some(slot), entry.next);
                    if std::mem::replace(&mut entry.seen, self.store.now.pushes)
                        == self.store.now.pushes
                    {
                        Err(ReplicationError::DuplicateId)
                    } else {
                        survivors += 1;
                        if self.is_unchanged(slot, value) {
                            continue;
                        }
                        self.update(slot, value)
                    }
                }
                None => self.queue(id, value),
            };
            if let Err(error) = outcome {
                self.rejections.push((id, error));
            }
        }
        survivors
    }

    fn end_frame(&mut self, tick: u64) -> Vec<u64>
    where
        T: Encodable,
    {
        self.admit_arrivals();
        self.store.history.end_frame(tick);
        self.rejections.iter().map(|&(id, _)| id).collect()
    }

    #[inline]
    fn find(&mut self, id: u64, guess: usize, previous: Option<usize>) -> Option<usize> {
        if self.store.entries.get(guess).is_some_and(|entry| entry.id == id && entry.born > 0) {
            return Some(guess);
        }
        let slot = self.store.slot_of(id)?;
        *previous.map_or(&mut self.first_slot, |previous| &mut self.store.entries[previous].next) =
            slot;
        Some(slot)
    }

    #[inline]
    fn is_unchanged(&self, slot: usize, value: &T) -> bool
    where
        T: Encodable,
    {
        let (entry, mut head) = (&self.store.entries[slot], [0; HEAD_BYTES]);
        value.encode_short(&mut head, entry.encoded.len()) && entry.head.matches(&head)
    }

    #[inline(never)]
    fn update(&mut self, slot: usize, value: &T) -> Result<()>
    where
        T: Encodable,
    {
        let encoded = value.encoded(&mut self.encoder)?;
        if encoded != self.store.entries[slot].encoded {
            T::verify(encoded, self.validator.as_ref())?;
            let encodings =
                encodings::<T>(&mut self.redactor, self.validator.as_ref(), &self.store, encoded)?;
            self.store.change(slot, encodings)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn queue(&mut self, id: u64, value: &T) -> Result<()>
    where
        T: Encodable,
    {
        let encoded = value.encoded(&mut self.encoder)?;
        T::verify(encoded, self.validator.as_ref())?;
        let start = self.arrival_bytes.len();
        self.arrival_bytes.extend_from_slice(encoded);
        self.arrivals.push((id, start..self.arrival_bytes.len()));
        Ok(())
    }

    fn admit_arrivals(&mut self)
    where
        T: Encodable,
    {
        for (id, range) in self.arrivals.drain(..) {
            let outcome = if self.store.slots.contains_key(&id) {
                Err(ReplicationError::DuplicateId)
            } else if self.store.slots.len() >= self.max_entities {
                Err(ReplicationError::TooManyEntities { limit: self.max_entities })
            } else {
                encodings::<T>(
                    &mut self.redactor,
                    self.validator.as_ref(),
                    &self.store,
                    &self.arrival_bytes[range],
                )
                .and_then(|encodings| Ok(self.store.spawn(id, encodings)?))
            };
            if let Err(error) = outcome {
                self.rejections.push((id, error));
            }
        }
    }
}

#[inline]
fn encodings<'a, T: Encodable>(
    redactor: &'a mut Option<Redactor>,
    validator: Option<&Validator>,
    store: &Store,
    full: &'a [u8],
) -> Result<Encodings<'a>> {
    let public =
        redactor.as_mut().map(|redactor| redactor.redact(&store.layout.graph, full)).transpose()?;
    public.map(|public| T::verify(public, validator)).transpose()?;
    Ok(Encodings { full, public })
}

impl<T: Pack> Default for Frames<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Frames<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frames")
            .field("tick", &self.store.tick())
            .field("entities", &self.store.slots.len())
            .finish_non_exhaustive()
    }
}
