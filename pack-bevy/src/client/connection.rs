//! What the streams of a client share: the handshake, the datagrams, the acks and the clock.

use std::any::TypeId;

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use pack_stream::__private::Clock;
use pack_stream::{Ack, ReplicationOptions};

use crate::form::Form;
use crate::protocol::{Protocol, Refused, describe, pair};
use crate::wire::{Control, Hello, Section, StreamAck};

#[derive(Resource, Default)]
pub struct Connection {
    components: Vec<TypeId>,
    stage: Stage,
    /// This frame's packets, by stream.
    inboxes: Vec<Vec<Section<Bytes>>>,
    acks: Vec<StreamAck>,
}

enum Stage {
    /// Packed messages wait here with their channels, as they may overtake the server's hello.
    Waiting(Vec<(usize, Bytes)>),
    Reading(Timing),
    Refused,
}

impl Default for Stage {
    fn default() -> Self {
        Self::Waiting(Vec::new())
    }
}

/// One clock for all streams, so that all components are drawn at the same tick.
pub struct Timing {
    pub ticks_a_second: f64,
    clock: Clock,
    newest: u64,
}

impl Timing {
    pub fn note_arrival(&mut self, tick: u64, follows_silence: bool, time: &Time<Real>) {
        if tick > self.newest {
            self.newest = tick;
            if follows_silence {
                self.clock.resume(tick);
            }
            let rate = self.ticks_a_second;
            self.clock.arrive(time.elapsed_secs_f64() * rate, tick, rate);
        }
    }

    pub fn tick_to_draw(&mut self, time: &Time<Real>) -> Option<f64> {
        let rate = self.ticks_a_second;
        self.clock.tick_at(time.elapsed_secs_f64() * rate, rate, 0.0)
    }
}

impl Connection {
    /// Returns the number of the new stream.
    pub fn add_stream<F: Form>(&mut self) -> usize {
        let component = TypeId::of::<F::Component>();
        assert!(!self.components.contains(&component), "`{}` is packed twice", F::name());
        self.components.push(component);
        self.inboxes.push(Vec::new());
        self.inboxes.len() - 1
    }

    /// A stream's packets, if the server's types are known and can be read.
    pub fn inbox(&mut self, stream: usize) -> Option<(&mut Vec<Section<Bytes>>, &mut Timing)> {
        let Stage::Reading(timing) = &mut self.stage else { return None };
        Some((&mut self.inboxes[stream], timing))
    }

    pub fn ack(&mut self, stream: usize, ack: Ack) {
        self.acks.push(StreamAck { stream: stream as u32, ack });
    }
}

pub fn greet(
    mut connection: ResMut<Connection>,
    mut messages: ResMut<ClientMessages>,
    protocol: Res<Protocol>,
) -> Result {
    connection.stage = default();
    connection.inboxes.iter_mut().for_each(Vec::clear);
    let hello = Control::Hello(Hello { types: describe(&protocol.from_client), ..default() });
    messages.send(protocol.client_channels.control, pack_core::encode(&hello)?);
    Ok(())
}

/// An update holds values in the server's types, so it must wait for their schemas.
pub fn defer_updates(mut update: On<ShouldApplyReplication>, connection: Res<Connection>) {
    update.should_apply &= matches!(connection.stage, Stage::Reading(_));
}

/// Takes the plugin's own messages out of replicon's queues.
pub fn sort(
    mut commands: Commands,
    mut connection: ResMut<Connection>,
    mut messages: ResMut<ClientMessages>,
    mut storage: ResMut<ReplicationStorage>,
    protocol: Res<Protocol>,
) -> Result {
    let Connection { stage, inboxes, .. } = &mut *connection;
    if !matches!(stage, Stage::Reading(_)) {
        for &channel in &protocol.server_message_channels {
            let early = messages.drain_received(channel).map(|message| (channel, message));
            if let Stage::Waiting(held) = stage {
                held.extend(early);
            }
        }
    }
    for message in Vec::from_iter(messages.drain_received(protocol.server_channels.control)) {
        let reason = match (std::mem::replace(stage, Stage::Refused), pack_core::decode(&message)) {
            (Stage::Refused, _) => continue,
            (_, Ok(Control::Refusal(reason))) => reason,
            (Stage::Waiting(held), Ok(Control::Hello(hello))) => {
                match accept(&hello, &protocol, &mut storage) {
                    Ok(timing) => {
                        *stage = Stage::Reading(timing);
                        held.into_iter().for_each(|(id, it)| messages.insert_received(id, it));
                        continue;
                    }
                    Err(reason) => reason,
                }
            }
            (_, Ok(Control::Hello(_))) => "the server has sent its types twice".into(),
            (_, Err(error)) => format!("the server's handshake is damaged: {error}"),
        };
        log::error!("this client can't play on this server: {reason:?}");
        let refusal = pack_core::encode(&Control::Refusal(reason.clone()))?;
        messages.send(protocol.client_channels.control, refusal);
        commands.trigger(Refused { client: None, reason });
    }
    for mut datagram in messages.drain_received(protocol.server_channels.unreliable) {
        while let (Stage::Reading(_), Some(section)) = (&stage, Section::read(&mut datagram)) {
            if let Some(inbox) = inboxes.get_mut(section.stream) {
                inbox.push(section);
            }
        }
    }
    Ok(())
}

fn accept(
    hello: &Hello,
    protocol: &Protocol,
    storage: &mut ReplicationStorage,
) -> Result<Timing, String> {
    let Hello { connection, ticks_a_second, .. } = *hello;
    if !(ticks_a_second > 0.0 && ticks_a_second.is_finite()) {
        return Err(format!("the server claims to make {ticks_a_second} ticks a second"));
    }
    let options = ReplicationOptions::new().connection(connection);
    pair(&protocol.from_server, hello, |entry, peer| (entry.detail)(storage, peer, options))?;
    Ok(Timing { ticks_a_second, clock: Clock::default(), newest: 0 })
}

pub fn acknowledge(
    mut connection: ResMut<Connection>,
    mut messages: ResMut<ClientMessages>,
    protocol: Res<Protocol>,
) -> Result {
    if !connection.acks.is_empty() {
        messages.send(protocol.client_channels.unreliable, pack_core::encode(&connection.acks)?);
        connection.acks.clear();
    }
    Ok(())
}
