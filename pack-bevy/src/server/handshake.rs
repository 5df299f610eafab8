//! Swaps schemas with each client, and translates its messages by them.

use std::hash::{BuildHasher, RandomState};

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use pack_stream::{Message, Translator};

use super::Settings;
use crate::protocol::{Protocol, Refused, describe, pair};
use crate::wire::{Control, Hello};

/// How much of a client's messages may wait for its hello, which takes another channel.
const MOST_HELD_BYTES: usize = 1 << 20;
const MOST_REASON_CHARS: usize = 500;

#[derive(Component)]
pub struct Handshake {
    connection: u64,
    is_greeted: bool,
    stage: Stage,
}

enum Stage {
    /// The messages so far, each with the place of its type.
    Waiting {
        held: Vec<(usize, Bytes)>,
        bytes: usize,
    },
    /// By type. `None` if the client's is the same as ours.
    Reading(Vec<Option<Translator<Message>>>),
    Refused,
}

impl Default for Handshake {
    fn default() -> Self {
        let stage = Stage::Waiting { held: Vec::new(), bytes: 0 };
        Self { connection: RandomState::new().hash_one(()), is_greeted: false, stage }
    }
}

impl Handshake {
    pub fn connection(&self) -> u64 {
        self.connection
    }
}

pub fn exchange(
    mut commands: Commands,
    mut messages: ResMut<ServerMessages>,
    mut clients: Query<(Entity, &mut Handshake)>,
    (protocol, settings): (Res<Protocol>, Res<Settings>),
    time: Option<Res<Time<Fixed>>>,
) -> Result {
    let control = protocol.server_channels.control;
    for (client, mut handshake) in clients.iter_mut().filter(|(_, it)| !it.is_greeted) {
        let step = time.as_deref().copied().unwrap_or_default().timestep();
        let hello = Hello {
            connection: handshake.connection,
            ticks_a_second: settings.tick_rate.unwrap_or(step.as_secs_f64().recip()),
            types: describe(&protocol.from_server),
        };
        messages.send(client, control, pack_core::encode(&Control::Hello(hello))?);
        handshake.is_greeted = true;
    }

    let (mut ready, mut refusals) = (Vec::new(), Vec::new());
    for (client, message) in messages.drain_received(protocol.client_channels.control) {
        if let Ok((_, mut handshake)) = clients.get_mut(client) {
            match handshake.stage.read_control(&message, &protocol) {
                Ok(held) => ready.extend(held.into_iter().map(|held| (client, held))),
                Err(reason) => refusals.push((client, reason)),
            }
        }
    }
    for (place, entry) in protocol.from_client.iter().enumerate() {
        let received = messages.drain_received(entry.detail);
        ready.extend(received.map(|(client, message)| (client, (place, message))));
    }
    for (client, (place, message)) in ready {
        let Ok((_, mut handshake)) = clients.get_mut(client) else { continue };
        match handshake.stage.translate(place, message) {
            Ok(Some(own)) => {
                messages.insert_received(client, protocol.from_client[place].detail, own)
            }
            Ok(None) => {}
            Err(reason) => refusals.push((client, reason)),
        }
    }

    for (client, reason) in refusals {
        let reason: String = reason.chars().take(MOST_REASON_CHARS).collect();
        log::warn!("turning client {client} away: {reason:?}");
        messages.send(client, control, pack_core::encode(&Control::Refusal(reason.clone()))?);
        commands.write_message(DisconnectRequest { client });
        commands.trigger(Refused { client: Some(client), reason });
    }
    // replicon's own check may pass only after the refusal.
    for (client, _) in clients.iter().filter(|(_, it)| matches!(it.stage, Stage::Refused)) {
        commands.entity(client).try_remove::<AuthorizedClient>();
    }
    Ok(())
}

impl Stage {
    /// Returns the messages that need wait no longer, or why the client is refused.
    fn read_control(
        &mut self,
        message: &[u8],
        protocol: &Protocol,
    ) -> Result<Vec<(usize, Bytes)>, String> {
        match (std::mem::replace(self, Self::Refused), pack_core::decode(message)) {
            (Self::Refused, _) => Ok(Vec::new()),
            (Self::Waiting { held, .. }, Ok(Control::Hello(hello))) => {
                *self = Self::Reading(pair(&protocol.from_client, &hello, |entry, peer| {
                    let differs = entry.schema != *peer;
                    differs.then(|| Translator::for_schema(&entry.schema, peer)).transpose()
                })?);
                Ok(held)
            }
            (_, Ok(Control::Hello(_))) => Err("it has sent its types twice".into()),
            (_, Ok(Control::Refusal(reason))) => Err(reason),
            (_, Err(error)) => Err(format!("its handshake is damaged: {error}")),
        }
    }

    /// Returns the message in our own type, unless it must wait or is invalid.
    fn translate(&mut self, place: usize, message: Bytes) -> Result<Option<Bytes>, String> {
        match self {
            Self::Waiting { held, bytes } => {
                *bytes += message.len() + size_of::<(usize, Bytes)>();
                if *bytes > MOST_HELD_BYTES {
                    *self = Self::Refused;
                    return Err("it sends messages, but not its types".into());
                }
                held.push((place, message));
                Ok(None)
            }
            Self::Reading(translators) => Ok(match &translators[place] {
                None => Some(message),
                Some(translator) => translator
                    .decode(&message)
                    .inspect_err(|error| log::debug!("ignoring a client's message: {error}"))
                    .ok()
                    .map(|own| own.0.into()),
            }),
            Self::Refused => Ok(None),
        }
    }
}
