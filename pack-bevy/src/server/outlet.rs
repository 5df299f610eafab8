//! One stream to one client.
//!
//! replicon has given the client each entity's first value, so an entity joins the stream only when
//! it changes. Its visibility is looked up only then too, since what rests sends nothing.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use fixedbitset::FixedBitSet;
use pack_core::Pack;
use pack_stream::{Ack, Frames, ReplicationError, ReplicationOptions, Sender};

use super::scopes::View;
use super::streams::{Demand, Priorities};
use crate::entity::{entity_of, id_of};

pub struct Outlet<P> {
    sender: Sender<P>,
    /// The entities in the stream, by index.
    shown: FixedBitSet,
    /// Those that changed while hidden, and that replicon may not send anew when they are shown.
    missed: EntityHashSet,
    /// These are in the stream whenever they are visible, as only it has their private fields.
    owned: EntityHashSet,
    /// Owned entities that must leave the stream and join it again.
    resent: Vec<Entity>,
    pending: usize,
    bytes_an_entity: usize,
    served_at: u64,
}

impl<P: Pack> Outlet<P> {
    pub fn new(connection: u64, owned: impl Iterator<Item = Entity>) -> Self {
        let mut sender =
            Sender::with_options(ReplicationOptions::new().connection(connection), None);
        sender.set_default_visible(false);
        let mut outlet = Self {
            sender,
            shown: default(),
            missed: default(),
            owned: default(),
            resent: default(),
            pending: 0,
            bytes_an_entity: 1,
            served_at: 0,
        };
        owned.for_each(|entity| outlet.set_owner(entity, true));
        outlet
    }

    pub fn set_owner(&mut self, entity: Entity, owns: bool) {
        self.sender.set_owner(id_of(entity), owns);
        if owns {
            self.owned.insert(entity);
        } else if self.owned.remove(&entity) {
            self.missed.insert(entity);
        }
    }

    pub fn resend(&mut self, entity: Entity) {
        self.resent.push(entity);
    }

    pub fn forget(&mut self, entity: Entity) {
        self.show(entity, false);
        self.missed.remove(&entity);
    }

    #[inline]
    fn show(&mut self, entity: Entity, is_shown: bool) {
        let index = entity.index_u32() as usize;
        if self.shown.contains(index) == is_shown {
            return;
        }
        if is_shown {
            self.shown.grow_and_insert(index);
            self.sender.set_visible(id_of(entity), true);
        } else {
            self.shown.remove(index);
            self.sender.forget_visible(id_of(entity));
        }
    }

    /// Catches up with a frame in which `news` have changed.
    pub fn follow(
        &mut self,
        frames: &Frames<P>,
        news: &[Entity],
        mut view: impl FnMut(Entity) -> View,
    ) -> Result<(), ReplicationError> {
        let (mut missed, owned) =
            (std::mem::take(&mut self.missed), std::mem::take(&mut self.owned));
        let mut look = |entity| {
            let view = view(entity);
            self.show(entity, view == View::Visible);
            view
        };
        missed.retain(|&entity| look(entity) == View::Paused);
        missed.extend(news.iter().copied().filter(|&entity| look(entity) != View::Visible));
        owned.iter().for_each(|&entity| _ = look(entity));
        (self.missed, self.owned) = (missed, owned);

        let mut resent = std::mem::take(&mut self.resent);
        resent.retain(|entity| self.shown.contains(entity.index_u32() as usize));
        for is_shown in [false, true].into_iter().skip(usize::from(resent.is_empty())) {
            resent.iter().for_each(|&entity| self.show(entity, is_shown));
            self.pending = self.sender.pending(frames)?;
        }
        Ok(())
    }

    pub fn demand(&self) -> Demand {
        let Self { pending: entities, bytes_an_entity, served_at, .. } = *self;
        Demand { entities, bytes: entities.saturating_mul(bytes_an_entity), served_at }
    }

    pub fn write(
        &mut self,
        frames: &Frames<P>,
        packet: &mut [u8],
        priorities: Priorities,
    ) -> Result<usize, ReplicationError> {
        let bytes = match priorities {
            None => self.sender.write(frames, packet)?,
            Some(priority) => {
                self.sender.write_with(frames, packet, |id| entity_of(id).map_or(0.0, priority))?
            }
        };
        let stats = self.sender.stats();
        self.pending = self.pending.saturating_sub(stats.sent).min(stats.left_out);
        self.bytes_an_entity = bytes.div_ceil(stats.sent.max(1));
        self.served_at = frames.tick().unwrap_or(0);
        Ok(bytes)
    }

    pub fn ack(&mut self, ack: Ack) {
        self.sender.ack(ack);
    }
}
