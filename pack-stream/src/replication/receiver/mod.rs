//! The client's side.

mod link;
mod staging;
mod world;

use std::fmt;

use pack_core::__private::entropy::RangeDecoder;
use pack_core::Pack;

use self::link::{Link, Opened};
use self::staging::{Setting, Staging};
use self::world::World;
pub use self::world::{Entities, EntityEvent};
use super::error::{ReplicationError, Result};
use super::model::{Model, Modelled, ResidualLog};
use super::options::ReplicationOptions;
use super::row::RowLayout;
use super::wire::{Ack, BitSource, Coverage, Header, Identity, Scheme, Source};

/// Rebuilds a server's entities from the packets of one [`Sender`](crate::Sender); see there for an
/// example.
///
/// Every value that it holds is one that the server had, snapped, and no entity ever goes back in
/// time. Packets are checked against damage, not against forgery: that is the transport's job.
pub struct Receiver<T> {
    layout: RowLayout,
    options: ReplicationOptions,
    identity: Identity,
    model: Option<Model<T>>,
    residuals: ResidualLog,
    link: Link,
    staging: Staging<T>,
    world: World<T>,
    tick: Option<u64>,
    complete_tick: Option<u64>,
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
        let layout = RowLayout::of::<T>(options.max_entity_bytes);
        Self {
            options,
            identity: Identity::new::<T>(model.map(Model::digest)),
            model: model.cloned(),
            residuals: ResidualLog::default(),
            link: Link::new(&layout, 0),
            staging: Staging::new(),
            world: World::new(&layout),
            tick: None,
            complete_tick: None,
            layout,
        }
    }

    /// Applies a packet in full, or not at all. Packets may be lost, repeated or out of order.
    ///
    /// # Errors
    /// - [`TypeMismatch`](ReplicationError::TypeMismatch) or
    ///   [`ModelMismatch`](ReplicationError::ModelMismatch), which no later packet will cure.
    /// - [`Unrecognized`](ReplicationError::Unrecognized) for a packet that is cut, damaged or
    ///   from before a reset. Carry on as if it were lost.
    /// - Others for a packet with a sound checksum that is invalid or exceeds the options' limits.
    ///
    /// The receiver is then as it was, its [`events`](Self::events) too.
    pub fn read(&mut self, packet: &[u8]) -> Result<PacketStatus> {
        let opened = self.link.open(packet, self.identity, self.options.connection)?;
        let status = match self.model.clone() {
            None => self.read_body(&opened, BitSource::new(opened.body)),
            Some(model) => {
                let mut residuals = std::mem::take(&mut self.residuals);
                let coder = model.tables().coder(RangeDecoder::new(opened.body));
                let status =
                    self.read_body(&opened, Modelled::new(coder, model.layout(), &mut residuals));
                self.residuals = residuals;
                status
            }
        }?;
        if status == PacketStatus::Stale {
            self.world.events.clear();
        }
        Ok(status)
    }

    fn read_body<S: Scheme + Source>(
        &mut self,
        opened: &Opened<'_>,
        mut source: S,
    ) -> Result<PacketStatus> {
        let header = Header { number: opened.number, ..Header::default() }.code(&mut source);
        source.check()?;
        let restarts = opened.epoch > self.link.epoch;
        let mut restarted = restarts.then(|| Link::new(&self.layout, opened.epoch));
        let link = restarted.as_mut().unwrap_or(&mut self.link);
        if (header.number, header.repeat) <= link.newest {
            return Ok(PacketStatus::Stale);
        }

        link.advance(&header)?;
        let mut contents = link.blank_contents(&self.layout, self.world.len());
        let tick = link.baselines.tick().wrapping_add(header.elapsed);
        (contents.number, contents.tick, contents.checksum) =
            (header.number, tick, opened.checksum);
        let setting = Setting {
            layout: &self.layout,
            options: &self.options,
            baselines: &link.baselines,
            world: (!restarts).then_some(&self.world),
        };
        let coverage = match !restarts && Some(tick) < self.tick {
            true => Err(ReplicationError::Malformed { reason: "its tick goes back in time" }),
            false => self.staging.read(source, &setting, &mut contents),
        };
        let coverage = coverage.inspect_err(|_| link.retreat())?;

        self.world.events.clear();
        self.world.events.reserve(contents.mentions.capacity());
        if let Some(link) = restarted {
            self.restart(link);
        }
        self.world.apply(&contents, self.staging.effects.drain(..));
        self.link.commit(&header, contents);
        self.tick = Some(tick);
        if coverage == Coverage::Complete
            || coverage == Coverage::CompleteUnlessLost && self.link.lost() == 0
        {
            self.complete_tick = self.tick;
        }
        Ok(PacketStatus::Applied)
    }

    fn restart(&mut self, link: Link) {
        self.world.despawn_all();
        (self.link, self.tick, self.complete_tick) = (link, None, None);
    }

    /// Starts over, as after a map change or a reconnect: every entity is despawned, with its
    /// event, and the sender's packets are refused until it has started over too.
    ///
    /// The sender does so by itself when it gets the next [`ack`](Self::ack).
    pub fn reset(&mut self) {
        self.world.events.clear();
        self.restart(Link::new(&self.layout, self.link.epoch.saturating_add(1)));
    }
}

impl<T> Receiver<T> {
    /// The ack to pass to [`Sender::ack`](crate::Sender::ack).
    pub fn ack(&self) -> Ack {
        self.link.ack(self.options.connection)
    }

    /// The newest known value of an entity.
    pub fn get(&self, id: u64) -> Option<&T> {
        self.world.get(id).map(|entity| &entity.value)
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

    /// The tick of the last packet that carried an entity. Its value was the server's at that
    /// tick, and still was at [`complete_tick`](Self::complete_tick) if that is later.
    pub fn updated_at(&self, id: u64) -> Option<u64> {
        self.world.get(id).map(|entity| entity.updated_at)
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
