//! All streams, with their types erased.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use bevy::diagnostic::DiagnosticPath;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use pack_stream::{Ack, ReplicationError};

use crate::protocol::Protocol;
use crate::wire::StreamAck;

/// What one stream has for one client.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub entities: usize,
    /// A guess, from the last packet.
    pub bytes: usize,
    /// The tick of the last packet.
    pub served_at: u64,
}

pub type Priorities<'a> = Option<&'a dyn Fn(Entity) -> f32>;

/// The server's end of one component type's stream.
pub trait Stream: Any + Send + Sync {
    fn demand(&self, client: Entity) -> Demand;

    fn write(
        &mut self,
        client: Entity,
        packet: &mut [u8],
        priorities: Priorities,
    ) -> Result<usize, ReplicationError>;

    fn ack(&mut self, client: Entity, ack: Ack);
    fn diagnostic(&self) -> &DiagnosticPath;
}

/// It lives in replicon's storage, since that is all that a rule's functions can reach.
#[derive(Default)]
pub struct Streams {
    pub all: Vec<Box<dyn Stream>>,
    places: HashMap<TypeId, usize>,
    /// Its low 32 bits follow replicon's tick.
    pub tick: u64,
}

impl Streams {
    pub fn of(storage: &mut ReplicationStorage) -> &mut Self {
        storage.global.get_or_default()
    }

    pub fn add<S: Stream>(&mut self, stream: S) {
        self.places.insert(TypeId::of::<S>(), self.all.len());
        self.all.push(Box::new(stream));
    }

    pub fn get<S: Stream>(&mut self) -> &mut S {
        let stream: &mut dyn Any = &mut *self.all[self.places[&TypeId::of::<S>()]];
        stream.downcast_mut().expect("a stream is filed under its type")
    }
}

/// replicon's tick wraps, and starts over with the server. A stream's must always rise.
pub fn advance_tick(
    mut storage: ResMut<ReplicationStorage>,
    tick: Res<ServerTick>,
    mut extended: Local<u64>,
) {
    *extended += u64::from(tick.get().wrapping_sub(*extended as u32));
    let streams = Streams::of(&mut storage);
    streams.tick = (*extended).max(streams.tick + 1);
}

pub fn read_acks(
    mut storage: ResMut<ReplicationStorage>,
    mut messages: ResMut<ServerMessages>,
    protocol: Res<Protocol>,
) {
    let streams = Streams::of(&mut storage);
    for (client, message) in messages.drain_received(protocol.client_channels.unreliable) {
        // A damaged ack is as good as a lost one.
        let acks: Vec<StreamAck> = pack_core::decode(&message).unwrap_or_default();
        for StreamAck { stream, ack } in acks.into_iter().take(streams.all.len()) {
            if let Some(stream) = streams.all.get_mut(stream as usize) {
                stream.ack(client, ack);
            }
        }
    }
}
