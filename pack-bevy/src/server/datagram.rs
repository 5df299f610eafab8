//! Shares a client's datagram among the streams.

use bevy::diagnostic::Diagnostics;
use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::Settings;
use super::streams::{Demand, Priorities, Stream, Streams};
use crate::protocol::Protocol;
use crate::wire::Section;

/// No stream gets less, so that each has room for its header and a piece of a large entity.
const LEAST_SHARE: usize = 64;
/// renet takes a second datagram for a message within two bytes of its `max_size`.
const MARGIN: usize = 2;
/// The datagrams of so many ticks tell of a silence, as the first may be lost.
const TICKS_AFTER_SILENCE: u8 = 8;

/// The ticks in a row in which a client has had a datagram.
#[derive(Component, Default)]
pub struct Pace(u8);

pub fn send(
    mut storage: ResMut<ReplicationStorage>,
    mut messages: ResMut<ServerMessages>,
    mut clients: Query<(Entity, &ConnectedClient, &PriorityMap, &mut Pace)>,
    priorities: Query<&ReplicatePriority>,
    (settings, protocol): (Res<Settings>, Res<Protocol>),
    mut diagnostics: Diagnostics,
) -> Result {
    let streams = &mut Streams::of(&mut storage).all;
    let mut writer = Writer { sent: vec![0; streams.len()], streams, packet: Vec::new() };
    for (client, connection, own_priorities, mut pace) in &mut clients {
        let priority = |entity| {
            let common = || priorities.get(entity).map_or(1.0, |priority| priority.0);
            own_priorities.get(&entity).copied().unwrap_or_else(common)
        };
        let is_ranked = !(own_priorities.is_empty() && priorities.is_empty());
        let order = Order {
            client,
            budget: connection.max_size.saturating_sub(MARGIN),
            priorities: is_ranked.then_some(&priority),
            follows_silence: pace.0 < TICKS_AFTER_SILENCE,
        };
        let before = std::mem::take(&mut pace.0);
        for _ in 0..settings.max_datagrams {
            let Some(datagram) = writer.datagram(&order)? else { break };
            messages.send(client, protocol.server_channels.unreliable, datagram);
            pace.0 = before.saturating_add(1);
        }
    }
    for (stream, &bytes) in writer.streams.iter().zip(&writer.sent) {
        diagnostics.add_measurement(stream.diagnostic(), || bytes as f64);
    }
    Ok(())
}

struct Order<'a> {
    client: Entity,
    budget: usize,
    priorities: Priorities<'a>,
    follows_silence: bool,
}

struct Writer<'a> {
    streams: &'a mut [Box<dyn Stream>],
    /// The bytes by stream.
    sent: Vec<usize>,
    packet: Vec<u8>,
}

impl Writer<'_> {
    /// Each stream may take an equal share of what is left. The smallest demand goes first, so that
    /// the greater ones get what it spares. If there are too many, the longest waits are served.
    fn datagram(&mut self, order: &Order) -> Result<Option<Vec<u8>>> {
        let demands = self.streams.iter().map(|stream| stream.demand(order.client)).enumerate();
        let mut queue: Vec<(usize, Demand)> = demands.filter(|(_, it)| it.entities > 0).collect();
        // No backend takes a longer unreliable message, whatever it claims.
        let budget = order.budget.min(u16::MAX.into());
        queue.sort_by_key(|(_, demand)| demand.served_at);
        queue.truncate((budget / LEAST_SHARE).max(1));
        queue.sort_by_key(|(_, demand)| demand.bytes);

        let mut datagram = Vec::new();
        for (waiting, &(stream, _)) in (1..=queue.len()).rev().zip(&queue) {
            let share = (budget - datagram.len()) / waiting;
            self.packet.resize(share.saturating_sub(Section::OVERHEAD), 0);
            match self.streams[stream].write(order.client, &mut self.packet, order.priorities) {
                Ok(len) => {
                    let (packet, follows_silence) = (&self.packet[..len], order.follows_silence);
                    Section { stream, follows_silence, packet }
                        .write(waiting == 1, &mut datagram)?;
                    self.sent[stream] += len;
                }
                Err(error) => {
                    let client = order.client;
                    bevy::utils::once!(log::error!("client {client} gets no changes: {error}"));
                }
            }
        }
        Ok((!datagram.is_empty()).then_some(datagram))
    }
}
