//! A bot of either version, on its own bad link to the server, under the checks.

use std::time::Duration;

use crate::Result;
use crate::bot::Bot;
use crate::check::{self, Checks};
use crate::game::TICKS_A_SECOND;
use crate::host::Host;
use crate::link::Link;
use crate::types::Event;
use crate::version::Version;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_A_SECOND as u64);

pub struct Seat<V: Version> {
    pub bot: Bot<V>,
    pub up: Link,
    pub down: Link,
    pub checks: Checks,
    /// Those that the server has sent it.
    events: Vec<Event>,
}

impl<V: Version> Seat<V> {
    pub fn connect(id: u64, host: &mut Host) -> Self {
        let mut bot = Bot::new(id);
        host.server.transport.add_connection(id);
        bot.client.transport.set_connected();
        let (up, down) = (Link::new(2 * id), Link::new(2 * id + 1));
        Self { bot, up, down, checks: Checks::default(), events: Vec::new() }
    }

    /// Runs the client between two ticks of the server, the first of which had these events.
    pub fn tick(&mut self, host: &mut Host, events: &[Event], is_playing: bool) -> Result<()> {
        let (id, tick, server) = (self.bot.id, host.world.tick, &mut host.server);
        if server.peers.contains_key(&id) {
            self.events.extend_from_slice(events);
        }
        self.down.send(tick, server.transport.get_packets_to_send(id)?);
        let transport = &mut self.bot.client.transport;
        transport.update(TICK);
        self.down.receive(tick).for_each(|datagram| transport.process_packet(&datagram));

        self.bot.frame(tick, is_playing)?;

        self.up.send(tick, self.bot.client.transport.get_packets_to_send());
        for datagram in self.up.receive(tick + 1) {
            server.transport.process_packet_from(&datagram, id)?;
        }
        let checked = self.checks.after_frame(&self.bot, &server.frames);
        Ok(checked.map_err(|error| format!("client {id}, tick {tick}: {error}"))?)
    }

    pub fn finish(self, host: &Host) -> Result<(Checks, [usize; 2])> {
        check::at_the_end(&self.bot, host, &self.events)
            .map_err(|error| format!("client {}: {error}", self.bot.id))?;
        Ok((self.checks, [self.down.bytes, self.up.bytes]))
    }
}
