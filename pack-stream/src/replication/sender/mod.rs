//! The server's side of one client.

mod draft;
mod link;
mod priority;
mod roster;
mod schedule;
#[cfg(test)]
mod tests;

use std::fmt;

use pack_core::Pack;

pub(crate) use self::link::Link;
pub use self::priority::Priority;
use super::error::Result;
use super::frames::Frames;
use super::model::Model;
use super::options::ReplicationOptions;
use super::row::RowLayout;
use super::wire::{Ack, Identity};

/// The priority that puts an entity first in every packet for as long as it is pending.
pub const ALWAYS: f32 = f32::INFINITY;

/// Writes the packets that keep one client's [`Receiver`](crate::Receiver) up to date.
///
/// An entity is *pending* from its spawn, change or despawn until a packet that carried that is
/// acked. Each packet holds as many pending entities as fit, against the client's acked state.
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
    layout: RowLayout,
    model: Option<Model<T>>,
}

/// What a [`Sender`] did in its last write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SendStats {
    /// The spawns, updates and despawns in the packet.
    pub sent: usize,
    /// The pending entities that must wait for a later packet.
    pub left_out: usize,
    /// The ids of the entities whose turn came, but which would not fit the buffer even alone.
    /// They stay pending.
    pub too_large: Vec<u64>,
    /// The packets written since the newest acked one, this one included. A count that keeps
    /// rising means that the client has gone silent.
    pub unacked_packets: u64,
}

/// What a sender made of an ack. None of these calls for any action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AckStatus {
    /// It told the sender something new.
    Accepted,
    /// It is no newer than one that was accepted before, and was ignored.
    Stale,
    /// It does not answer anything that this sender has written since its last reset.
    Refused,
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
        let layout = RowLayout::of::<T>(options.max_entity_bytes);
        let link = Link::new(&layout, Identity::new::<T>(model.map(Model::digest)), options);
        Self { link, layout, model: model.cloned() }
    }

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
        self.link.write(&frames.store, self.model.as_ref().map(Model::tables), packet, false)
    }

    /// Like [`write`](Self::write), but `priority` decides who goes first when the budget is short.
    ///
    /// It is asked once about each pending entity that is alive and visible. The answers add up
    /// until the entity is sent, so twice the priority means about twice as often. [`ALWAYS`] goes
    /// before all else. Zero, negative numbers and NaN go last, but nothing starves: an eighth of
    /// the places go to entities that have waited for over 32 packets.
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
        self.link.write(&frames.store, self.model.as_ref().map(Model::tables), packet, true)
    }

    /// Takes an ack from the receiver. Acks may be lost, repeated or out of order.
    pub fn ack(&mut self, ack: Ack) -> AckStatus {
        self.link.ack(&self.layout, ack)
    }

    /// Shows or hides an id, whatever the default. To the client, hiding is a despawn.
    ///
    /// The choice holds before the id spawns and after it despawns, until
    /// [`forget_visible`](Self::forget_visible).
    pub fn set_visible(&mut self, id: u64, visible: bool) {
        self.link.roster.set_visible(id, Some(visible));
    }

    /// Returns an id to the default visibility, and frees the memory of its choice.
    pub fn forget_visible(&mut self, id: u64) {
        self.link.roster.set_visible(id, None);
    }

    /// Sets the visibility of the ids that have no choice of their own. At first they are visible.
    pub fn set_default_visible(&mut self, visible: bool) {
        self.link.roster.set_default_visible(visible);
    }

    /// What the last write did.
    pub fn stats(&self) -> &SendStats {
        &self.link.stats
    }

    /// Starts over, as after a map change or a reconnect: the world is sent anew, and acks of
    /// earlier packets are refused. Visibility is kept.
    ///
    /// The receiver follows by itself at the first new packet, and refuses the old from then on.
    pub fn reset(&mut self) {
        self.link.reset(&self.layout);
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
