//! The client's side.

mod assembly;
mod envelope;
mod events;
mod link;
mod peer;
mod staging;
mod watch;
mod world;

use std::fmt;
use std::sync::Arc;

use pack_core::__private::entropy::RangeDecoder;
use pack_core::Pack;

use self::envelope::{Envelope, Introduction};
pub use self::events::{Despawn, DespawnCause, EntityEvent};
use self::link::{Link, Standing};
use self::staging::{Setting, Staging};
pub use self::world::Entities;
use self::world::{Ticks, World};
use super::error::{ReplicationError, Result};
use super::model::{Model, Modelled, ResidualLog, Trained};
use super::options::ReplicationOptions;
use super::quality::Quality;
use super::row::RowLayout;
use super::translator::Translator;
use super::wire::{Ack, BitSource, Coverage, Header, Identity, Scheme, Source, WINDOW};

/// Rebuilds a server's entities from the packets of one [`Sender`](crate::Sender); see there for an
/// example.
///
/// Every value that it holds is one that the server had, snapped, and no entity ever goes back in
/// time. Packets are checked against damage, not against forgery: that is the transport's job.
pub struct Receiver<T> {
    layout: RowLayout,
    options: ReplicationOptions,
    identity: Identity,
    model: Option<Arc<Trained>>,
    residuals: ResidualLog,
    link: Link,
    staging: Staging<T>,
    world: World<T>,
    tick: Option<u64>,
    complete_tick: Option<u64>,
    quality: Quality,
}

/// What a receiver did with a sound packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PacketStatus {
    /// It is the newest so far, and was applied.
    Applied,
    /// It is a duplicate, or was overtaken, and was ignored.
    Stale,
}

impl<T: Pack> Receiver<T> {
    /// A receiver with no model and the default options.
    pub fn new() -> Self {
        Self::with_options(ReplicationOptions::new(), None)
    }

    /// A receiver for a sender that has the same model.
    pub fn with_model(model: &Model<T>) -> Self {
        Self::with_options(ReplicationOptions::new(), Some(model))
    }

    /// A receiver with these options, and maybe a model.
    pub fn with_options(options: ReplicationOptions, model: Option<&Model<T>>) -> Self {
        let (layout, fingerprint) = (RowLayout::of::<T>(), pack_core::fingerprint::<T>());
        Self::with_layout(
            layout,
            fingerprint,
            Translator::plain(),
            options,
            model.map(Model::trained),
        )
    }
}

impl<T> Receiver<T> {
    /// The layout and the fingerprint are those of the sender's type.
    fn with_layout(
        layout: RowLayout,
        fingerprint: u64,
        translator: Translator<T>,
        options: ReplicationOptions,
        model: Option<Arc<Trained>>,
    ) -> Self {
        let identity = Identity::of(fingerprint, model.as_ref().map(|model| model.digest));
        Self {
            options,
            identity,
            model,
            residuals: ResidualLog::default(),
            link: Link::new(&layout, identity, 0),
            staging: Staging::new(translator),
            world: World::new(&layout),
            tick: None,
            complete_tick: None,
            quality: Quality::default(),
            layout,
        }
    }

    /// Applies a packet in full, or not at all. Packets may be lost, repeated or out of order.
    ///
    /// # Errors
    /// - [`TypeMismatch`](ReplicationError::TypeMismatch) or
    ///   [`ModelMismatch`](ReplicationError::ModelMismatch), which no later packet will cure.
    /// - [`Unrecognized`](ReplicationError::Unrecognized) for a packet that is cut, damaged or
    ///   from across a restart of either end. Carry on as if it were lost: if the sender and this
    ///   receiver are out of step, the next [`ack`](Self::ack)s make them start over.
    /// - Others for a packet with a sound checksum that is invalid or exceeds the options' limits.
    ///
    /// The entities are then as they were, and the [`events`](Self::events) too.
    pub fn read(&mut self, packet: &[u8]) -> Result<PacketStatus> {
        let opened = Envelope::open(packet, self.link.keys(self.options.connection))?;
        if opened.epoch < self.link.epoch {
            // While nothing is applied, the acks ask for this epoch already.
            let is_foreign =
                self.link.newest.0 > 0 && self.link.watch.suspect(&opened, self.link.epoch);
            return Err(if is_foreign {
                self.refuse_foreign(&opened)
            } else {
                ReplicationError::Unrecognized
            });
        }
        if let Some(Introduction::Hello(identity)) = opened.introduction {
            self.identity.require(identity)?;
        }
        let status = match self.model.clone() {
            None => self.read_body(&opened, BitSource::new(opened.body, opened.format)),
            Some(model) => {
                let mut residuals = std::mem::take(&mut self.residuals);
                let coder = model.tables.coder(RangeDecoder::new(opened.body));
                let status =
                    self.read_body(&opened, Modelled::new(coder, &model.layout, &mut residuals));
                self.residuals = residuals;
                status
            }
        }?;
        if status == PacketStatus::Stale {
            self.world.clear_events();
        }
        Ok(status)
    }

    fn read_body<S: Scheme + Source>(
        &mut self,
        opened: &Envelope<'_>,
        mut source: S,
    ) -> Result<PacketStatus> {
        let header = Header { number: opened.number, ..Header::default() }.code(&mut source);
        let rests_on_digest = opened.digest.is_some() && opened.introduction.is_none();
        if rests_on_digest
            && !(source.check().is_ok() && self.link.has_baseline_of(opened, &header))
        {
            return Err(ReplicationError::Unrecognized);
        }
        source.check()?;
        let restarts = opened.epoch > self.link.epoch;
        let mut restarted = restarts.then(|| Link::new(&self.layout, self.identity, opened.epoch));
        let link = restarted.as_mut().unwrap_or(&mut self.link);
        match link.standing(opened, &header) {
            Standing::Applies => link.advance(&header),
            Standing::Stale => return Ok(PacketStatus::Stale),
            Standing::Foreign => return Err(self.refuse_foreign(opened)),
        }
        let tick = link.baselines.tick().wrapping_add(header.elapsed);
        if !restarts && Some(tick) < self.tick {
            link.retreat();
            return Err(match opened.introduction {
                Some(_) => self.refuse_foreign(opened),
                None => ReplicationError::Malformed { reason: "its tick goes back in time" },
            });
        }

        let mut contents = link.blank_contents(&self.layout, self.world.len());
        (contents.number, contents.tick, contents.checksum) =
            (header.number, tick, opened.checksum);
        let setting = Setting {
            grammar: self.options.grammar(&self.layout, opened.format),
            max_entities: self.options.max_entities,
            baselines: &link.baselines,
            world: (!restarts).then_some(&self.world),
            body_len: opened.body.len(),
            is_numbered: header.repeat == 0,
        };
        let coverage = self.staging.read(source, &setting, &mut link.assembly, &mut contents);
        let coverage = coverage.inspect_err(|_| link.retreat())?;

        self.world.clear_events();
        self.world.events.reserve(contents.mentions.capacity());
        self.world.confirmed.reserve(contents.mentions.capacity());
        if let Some(link) = restarted {
            self.restart(link);
        }
        self.note_quality(&header);
        self.world.apply(
            &contents,
            self.staging.effects.drain(..),
            self.complete_tick.unwrap_or(0),
        );
        // A complete hello names all that is alive. Any more is from a sender that has since been
        // rebuilt, and goes when the new one gets an ack.
        let holds_more = opened.has_hello()
            && self.world.len()
                > contents.mentions.iter().filter(|mention| !mention.is_despawn()).count();
        self.link.commit(opened, &header, contents);
        self.tick = Some(tick);
        if coverage == Coverage::Complete && !holds_more
            || coverage == Coverage::CompleteUnlessLost && self.link.lost() == 0
        {
            self.complete_tick = self.tick;
        }
        Ok(PacketStatus::Applied)
    }

    /// Refuses a packet whose sender is out of step with this receiver, and asks it to start over.
    fn refuse_foreign(&mut self, packet: &Envelope<'_>) -> ReplicationError {
        self.link.watch.ask_for_epoch_after(packet.epoch.max(self.link.epoch));
        ReplicationError::Unrecognized
    }

    fn note_quality(&mut self, header: &Header) {
        if header.baseline > self.link.baseline {
            self.quality.note_round_trip(header.elapsed);
        }
        for behind in (0..WINDOW.min(header.number - self.link.newest.0)).rev() {
            self.quality.note_packet(behind > 0 || header.repeat > 0);
        }
    }

    fn restart(&mut self, link: Link) {
        self.world.despawn_all(self.tick.unwrap_or(0));
        (self.link, self.tick, self.complete_tick) = (link, None, None);
    }

    /// Starts over, as after a map change or a reconnect: every entity is despawned, with its
    /// event, and the sender's packets are refused until it has started over too.
    ///
    /// The sender does so by itself when it gets the next [`ack`](Self::ack).
    pub fn reset(&mut self) {
        self.world.clear_events();
        self.restart(Link::new(&self.layout, self.identity, self.link.epoch.saturating_add(1)));
    }

    /// The ack to pass to [`Sender::ack`](crate::Sender::ack).
    pub fn ack(&self) -> Ack {
        self.link.ack(self.options.connection)
    }

    /// The newest known value of an entity.
    pub fn get(&self, id: u64) -> Option<&T> {
        self.world.get(id)?.value.as_ref()
    }

    /// The number of entities.
    pub fn len(&self) -> usize {
        self.world.len()
    }

    /// Whether there are no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All entities with their ids, in no set order.
    pub fn iter(&self) -> Entities<'_, T> {
        self.world.iter()
    }

    /// What the last successful [`read`](Self::read) did, in order; nothing if the packet was
    /// stale. Handle these after each read, as the next replaces them.
    pub fn events(&self) -> &[EntityEvent] {
        &self.world.events
    }

    /// One for each [`Despawned`](EntityEvent::Despawned) among the [`events`](Self::events), in the
    /// same order: why and when the entity left, and its last value.
    pub fn despawns(&self) -> &[Despawn<T>] {
        &self.world.despawns
    }

    /// The entities that the last successful [`read`](Self::read) left absent, since they have taken a
    /// [peer's](Self::for_peer) value that a `T` can't hold, each with the cause.
    pub fn rejections(&self) -> &[(u64, ReplicationError)] {
        &self.world.rejections
    }

    /// As [`Sender::round_trip`](crate::Sender::round_trip), from what the packets show.
    pub fn round_trip(&self) -> Option<f32> {
        self.quality.round_trip()
    }

    /// As [`Sender::loss`](crate::Sender::loss).
    pub fn loss(&self) -> f32 {
        self.quality.loss()
    }

    /// The tick of the newest packet applied.
    pub fn tick(&self) -> Option<u64> {
        self.tick
    }

    /// The newest tick at which the whole world is known to have equalled the server's.
    ///
    /// While this is [`tick`](Self::tick), an entity that was not updated is unchanged. While it
    /// lags, the entity may have been left out.
    pub fn complete_tick(&self) -> Option<u64> {
        self.complete_tick
    }

    /// The tick of the last packet that carried an entity, or at which its pieces began. Its value
    /// was the server's at that tick, and still was at [`complete_tick`](Self::complete_tick) if
    /// that is later.
    pub fn updated_at(&self, id: u64) -> Option<u64> {
        Some(self.ticks_of(id)?.updated_at)
    }

    /// The last tick at which an entity is known to have had the value before its present one: where
    /// a rest ended, even if no packet was complete. `None` if it has not changed since its spawn.
    ///
    /// The old value held until this tick, so draw the change from here to
    /// [`updated_at`](Self::updated_at).
    pub fn changed_after(&self, id: u64) -> Option<u64> {
        self.ticks_of(id)?.changed_after
    }

    pub(crate) fn ticks_of(&self, id: u64) -> Option<Ticks> {
        Some(self.world.get(id)?.ticks)
    }

    pub(crate) fn confirmed(&self) -> &[u64] {
        &self.world.confirmed
    }

    pub(crate) fn generation(&self) -> u64 {
        self.world.generation
    }
}

impl<'a, T> IntoIterator for &'a Receiver<T> {
    type Item = (u64, &'a T);
    type IntoIter = Entities<'a, T>;

    fn into_iter(self) -> Entities<'a, T> {
        self.iter()
    }
}

impl<T: Pack> Default for Receiver<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver")
            .field("tick", &self.tick)
            .field("entities", &self.len())
            .finish_non_exhaustive()
    }
}
