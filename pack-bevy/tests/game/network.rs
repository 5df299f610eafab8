//! A server and its clients, joined by a backend that loses, delays and reorders.

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use fastrand::Rng;

pub const TICKS_A_SECOND: u32 = 60;
pub const MAX_SIZE: usize = 1200;

/// An app that ticks at every update.
pub fn app(auth_method: AuthMethod) -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    app.add_plugins((MinimalPlugins, StatesPlugin))
        .add_plugins(replicon.set(RepliconSharedPlugin { auth_method }))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / TICKS_A_SECOND,
        ));
    app
}

#[derive(Clone, Copy)]
pub struct Weather {
    pub loss: f64,
    /// The least and the most ticks on the way.
    pub delay: (u64, u64),
}

/// One direction of a connection.
#[derive(Default)]
pub struct Link {
    on_the_way: Vec<(u64, usize, Bytes)>,
    /// The bytes sent on all channels, and the length of each unreliable message of the last tick.
    pub bytes: usize,
    pub datagrams: Vec<usize>,
}

impl Link {
    fn carry(
        &mut self,
        sent: impl Iterator<Item = (usize, Bytes)>,
        channels: &[Channel],
        (now, weather, random): (u64, Weather, &mut Rng),
    ) -> Vec<(usize, Bytes)> {
        self.datagrams.clear();
        for (channel, message) in sent {
            self.bytes += message.len();
            let mut due = now + random.u64(weather.delay.0..=weather.delay.1);
            if channels[channel] == Channel::Unreliable {
                self.datagrams.push(message.len());
                if random.f64() < weather.loss {
                    continue;
                }
            } else {
                while random.f64() < weather.loss.min(0.9) {
                    due += 2 * weather.delay.1 + 1;
                }
            }
            if channels[channel] == Channel::Ordered {
                let earlier = self.on_the_way.iter().filter(|(_, other, _)| *other == channel);
                due = earlier.map(|&(due, ..)| due).fold(due, u64::max);
            }
            self.on_the_way.push((due, channel, message));
        }
        let arrived = self.on_the_way.extract_if(.., |(due, ..)| *due <= now);
        arrived.map(|(_, channel, message)| (channel, message)).collect()
    }
}

pub struct Client {
    pub app: App,
    /// Its entity on the server.
    pub entity: Entity,
    pub down: Link,
    pub up: Link,
}

pub struct Game {
    pub server: App,
    pub clients: Vec<Client>,
    pub weather: Weather,
    pub random: Rng,
    pub now: u64,
}

impl Game {
    pub fn new(mut server: App, weather: Weather, seed: u64) -> Self {
        server.insert_resource(NextState::Pending(ServerState::Running)).finish();
        Self { server, clients: Vec::new(), weather, random: Rng::with_seed(seed), now: 0 }
    }

    pub fn join(&mut self, mut app: App) -> Entity {
        app.finish();
        self.connect(app)
    }

    pub fn connect(&mut self, mut app: App) -> Entity {
        app.insert_resource(NextState::Pending(ClientState::Connected));
        let entity = self.server.world_mut().spawn(ConnectedClient { max_size: MAX_SIZE }).id();
        self.clients.push(Client { app, entity, down: default(), up: default() });
        entity
    }

    pub fn tick(&mut self) {
        self.server.update();
        self.run_clients();
    }

    /// The rest of a tick, after the server's update.
    pub fn run_clients(&mut self) {
        self.now += 1;
        let channels = self.server.world().resource::<RepliconChannels>().clone();
        let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
        let mut sent: Vec<_> = server.drain_sent().collect();
        for Client { app, entity, down, up } in &mut self.clients {
            let own = sent.extract_if(.., |(client, ..)| client == entity);
            let own = own.map(|(_, channel, message)| (channel, message));
            let conditions = (self.now, self.weather, &mut self.random);
            for (channel, message) in down.carry(own, channels.server_channels(), conditions) {
                app.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
            }
            app.update();
            let mut client = app.world_mut().resource_mut::<ClientMessages>();
            let conditions = (self.now, self.weather, &mut self.random);
            let arrived = up.carry(client.drain_sent(), channels.client_channels(), conditions);
            for (channel, message) in arrived {
                server.insert_received(*entity, channel, message);
            }
        }
    }
}
