//! The server's main loop.

use pack_stream::InputEvent;

use crate::Result;
use crate::game::World;
use crate::net::Server;
use crate::types::Event;

/// With more inputs waiting than this, a player takes two steps in a tick.
const INPUT_BUFFER: usize = 3;

pub struct Host {
    pub server: Server,
    pub world: World,
    /// In metres.
    pub sight: f32,
}

impl Host {
    /// Plays one tick, and returns its events.
    pub fn tick(&mut self) -> Result<Vec<Event>> {
        let (Self { server, world, sight }, mut events) = (self, Vec::new());
        world.tick += 1;
        server.receive();
        for (&id, (_, inputs)) in &mut server.peers {
            if !world.entities.contains_key(&id) {
                events.push(world.join(id));
            }
            for _ in 0..1 + usize::from(inputs.queued() > INPUT_BUFFER) {
                // After a gap, the player simply misses those steps.
                if let Some(InputEvent::Input { tick, value }) = inputs.pop() {
                    world.apply(id, tick, &value);
                }
            }
        }
        world.step(&mut events);
        server.send(world, &events, *sight)?;
        Ok(events)
    }
}
