//! The server's side of one client.

mod backlog;
mod draft;
mod holds;
mod interest;
mod link;
mod meter;
mod metered;
mod priority;
mod profile;
mod rests;
mod roster;
mod schedule;
mod scribe;
mod seats;
mod session;
mod stats;
#[cfg(test)]
mod tests;
mod transfers;
mod window;

use std::fmt;

use pack_core::{Pack, TypeSchema};

pub(crate) use self::link::Link;
pub use self::priority::Priority;
pub use self::profile::{PacketCost, PacketProfile};
pub use self::stats::{AckStatus, SendStats};
use super::error::Result;
use super::frames::Frames;
use super::model::Model;
use super::options::ReplicationOptions;
use super::wire::{Ack, Identity};
use crate::Message;

/// The priority that puts an entity first in every packet for as long as it is pending.
pub const ALWAYS: f32 = f32::INFINITY;

/// Writes the packets that keep one client's [`Receiver`](crate::Receiver) up to date.
///
/// An entity is *pending* from its spawn, change or despawn until a packet that carried that is
/// acked. Each packet holds as many pending entities as fit, against the client's acked state.
/// One that is too large for a packet goes in pieces, and appears when all have arrived.
///
/// ```
/// use pack_stream::{Frames, Receiver, Sender};
///
/// let (mut frames, mut sender) = (Frames::<u32>::new(), Sender::new());
/// let mut receiver = Receiver::<u32>::new();
/// let mut packet = [0; 1200];
///
/// frames.push(1, [(7, &100)])?;
/// let len = sender.write(&frames, &mut packet)?;
/// receiver.read(&packet[..len])?;
/// sender.ack(receiver.ack());
/// assert_eq!(receiver.get(7), Some(&100));
/// # Ok::<(), pack_stream::ReplicationError>(())
/// ```
pub struct Sender<T> {
    link: Link,
    model: Option<Model<T>>,
}

impl<T: Pack> Sender<T> {
    /// A sender with no model and the default options.
    pub fn new() -> Self {
        Self::with_options(ReplicationOptions::new(), None)
    }

    /// A sender that codes with a trained model. The receiver needs the same one.
    pub fn with_model(model: &Model<T>) -> Self {
        Self::with_options(ReplicationOptions::new(), Some(model))
    }

    /// A sender with these options, and maybe a model.
    pub fn with_options(options: ReplicationOptions, model: Option<&Model<T>>) -> Self {
        let link = Link::new(Identity::new::<T>(model.map(Model::digest)), options);
        Self { link, model: model.cloned() }
    }
}

impl Sender<Message> {
    /// A sender for [frames](Frames::for_schema) of a type that only a schema describes.
    pub fn for_schema(schema: &TypeSchema, options: ReplicationOptions) -> Self {
        Self { link: Link::new(Identity::of(schema.fingerprint(), None), options), model: None }
    }
}

impl<T> Sender<T> {
    /// Writes a packet for the newest frame, and returns its length. The buffer's length is the
    /// budget; when that is short, the pending entities take turns.
    ///
    /// Call it as often as you send: several times a tick, or once in several ticks. Passing other
    /// [`Frames`] than before counts as a [`reset`](Self::reset).
    ///
    /// # Errors
    /// [`NoFrame`](crate::ReplicationError::NoFrame) before the first push, and
    /// [`BudgetTooSmall`](crate::ReplicationError::BudgetTooSmall) if not even a header fits.
    pub fn write(&mut self, frames: &Frames<T>, packet: &mut [u8]) -> Result<usize> {
        self.link.prepare(&frames.store)?;
        self.finish(frames, packet, false)
    }

    /// Like [`write`](Self::write), but `priority` decides who goes first when the budget is short.
    ///
    /// It is asked once about each pending entity that is alive and visible. The answers add up
    /// until the entity is sent, so twice the priority means about twice as often. [`ALWAYS`] goes
    /// before all else. Zero, negative numbers and NaN go last, but nothing starves: an eighth of
    /// the places go to entities that have waited for over 32 packets.
    ///
    /// It is not asked about spawns and pieces that are on their way. When over 2,048 entities wait
    /// for their spawn, the weakest queue by their last answer, and are asked again after one packet
    /// for each 256 of them.
    ///
    /// # Errors
    /// As for [`write`](Self::write).
    pub fn write_with<P: Priority>(
        &mut self,
        frames: &Frames<T>,
        packet: &mut [u8],
        mut priority: impl FnMut(u64) -> P,
    ) -> Result<usize> {
        self.link.prepare(&frames.store)?;
        self.link.rank(&frames.store, |id| priority(id).to_priority());
        self.finish(frames, packet, true)
    }

    fn finish(&mut self, frames: &Frames<T>, packet: &mut [u8], ranked: bool) -> Result<usize> {
        let link = &mut self.link;
        let len =
            link.write(&frames.store, self.model.as_ref().map(Model::tables), packet, ranked)?;
        let rejected = frames.rejections().iter().map(|&(id, _)| id);
        link.stats.rejected.clear();
        link.stats.rejected.extend(rejected.filter(|&id| link.interest.shows(id)));
        Ok(len)
    }

    /// How many entities are pending as of the newest frame. With none, you may leave out this
    /// tick's packet, at the price of a [`complete_tick`](crate::Receiver::complete_tick) that lags.
    ///
    /// # Errors
    /// [`NoFrame`](crate::ReplicationError::NoFrame) before the first push.
    pub fn pending(&mut self, frames: &Frames<T>) -> Result<usize> {
        self.link.pending(&frames.store)
    }

    /// Takes an ack from the receiver. Acks may be lost, repeated or out of order.
    pub fn ack(&mut self, ack: Ack) -> AckStatus {
        self.link.ack(ack)
    }

    /// Shows or hides an id, whatever the default. To the client, hiding is a despawn.
    ///
    /// The choice holds before the id spawns and after it despawns, until
    /// [`forget_visible`](Self::forget_visible).
    pub fn set_visible(&mut self, id: u64, visible: bool) {
        self.link.interest.set_visible(id, Some(visible));
    }

    /// Returns an id to the default visibility, and frees the memory of its choice.
    pub fn forget_visible(&mut self, id: u64) {
        self.link.interest.set_visible(id, None);
    }

    /// Sets the visibility of the ids that have no choice of their own. At first they are visible.
    pub fn set_default_visible(&mut self, visible: bool) {
        self.link.interest.set_default_visible(visible);
    }

    /// Shows just these ids and hides all others, in place of every earlier choice and the default.
    /// Call it each tick with what is near the player; it takes time in proportion to the ids.
    pub fn set_visible_only(&mut self, ids: impl IntoIterator<Item = u64>) {
        self.link.interest.show_only(ids.into_iter());
    }

    /// Sets whether this client owns an id, and so gets its `#[pack(owner_only)]` fields. Other
    /// clients get `None` in them, and their packets are as if it had always been there.
    ///
    /// The choice holds before the id spawns and after it despawns, so take it back before the id is
    /// used for another's entity. That also frees its memory.
    ///
    /// ```
    /// use pack_stream::{Frames, Receiver, Sender};
    ///
    /// #[derive(pack_core::Pack)]
    /// struct Player {
    ///     #[pack(owner_only)]
    ///     ammo: Option<u8>,
    /// }
    ///
    /// let (mut frames, mut sender, mut packet) = (Frames::new(), Sender::new(), [0; 64]);
    /// frames.push(1, [(7, &Player { ammo: Some(30) }), (8, &Player { ammo: Some(2) })])?;
    /// sender.set_owner(7, true);
    /// let len = sender.write(&frames, &mut packet)?;
    ///
    /// let mut receiver = Receiver::<Player>::new();
    /// receiver.read(&packet[..len])?;
    /// assert_eq!([7, 8].map(|id| receiver.get(id).unwrap().ammo), [Some(30), None]);
    /// # Ok::<(), pack_stream::ReplicationError>(())
    /// ```
    pub fn set_owner(&mut self, id: u64, owns: bool) {
        self.link.set_owner(id, owns);
    }

    /// The ticks from a packet to the first write after its ack, averaged over the last 16 or so.
    /// `None` until there has been one.
    pub fn round_trip(&self) -> Option<f32> {
        self.link.quality.round_trip()
    }

    /// The share of the last 256 or so acked packets that were lost or overtaken, from 0 to 1.
    pub fn loss(&self) -> f32 {
        self.link.quality.loss()
    }

    /// Starts a new [`profile`](Self::profile), or ends it. While there is one, each packet is coded
    /// twice. The packets are the same either way.
    pub fn set_profiling(&mut self, on: bool) {
        self.link.meter = on.then(Box::default);
    }

    /// Where the bytes have gone since profiling was [turned on](Self::set_profiling), if it is.
    pub fn profile(&self) -> Option<PacketProfile> {
        self.link.meter.as_ref().map(|meter| meter.profile())
    }

    /// What the last write did.
    pub fn stats(&self) -> &SendStats {
        &self.link.stats
    }

    /// Starts over, as after a map change or a reconnect: the world is sent anew, and acks of
    /// earlier packets are refused. Visibility and ownership are kept.
    ///
    /// The receiver follows by itself at the first new packet, and refuses the old from then on.
    /// It also follows a new `Sender`, within a few round trips.
    pub fn reset(&mut self) {
        self.link.reset();
    }
}

impl<T: Pack> Default for Sender<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").field("stats", &self.link.stats).finish_non_exhaustive()
    }
}
