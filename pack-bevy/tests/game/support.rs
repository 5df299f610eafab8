//! The tests' components, and ways to look at a game.

use std::collections::BTreeMap;
use std::fmt::Debug;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use pack_bevy::prelude::*;

use crate::network::{self, Client, Game, TICKS_A_SECOND, Weather};

pub const STORM: Weather = Weather { loss: 0.25, delay: (1, 7) };
pub const CLEAR: Weather = Weather { loss: 0.0, delay: (0, 0) };

#[derive(Component, Pack, Clone, Debug, Default, PartialEq)]
pub struct Ship {
    #[delta(scale = 0.25, predict = linear)]
    pub position: Vec2,
    #[pack(owner_only)]
    pub ammo: Option<u8>,
}

impl Ship {
    pub fn at(x: f32) -> Self {
        Self { position: Vec2::new(x, 0.0), ammo: None }
    }
}

#[derive(Component, Pack, Clone, Debug, PartialEq)]
#[component(immutable)]
pub struct Health(pub u16);

#[derive(Component, Pack, Clone, Debug, Default, PartialEq)]
pub struct Cargo(pub Vec<u32>);

pub fn plugin() -> PackPlugin {
    PackPlugin::default().tick_rate(TICKS_A_SECOND.into())
}

pub fn bare_app() -> App {
    let mut app = network::app(AuthMethod::ProtocolCheck);
    app.add_plugins(plugin());
    app
}

pub fn app() -> App {
    let mut app = bare_app();
    app.replicate_packed::<Ship>().replicate_packed::<Health>().replicate_packed::<Cargo>();
    app
}

/// A game whose clients have all been let in.
pub fn game(app: impl Fn() -> App, clients: usize, weather: Weather) -> Game {
    let mut game = Game::new(app(), weather, 7);
    (0..clients).for_each(|_| _ = game.join(app()));
    game.settle();
    game
}

impl Game {
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.server.world_mut().spawn((Replicated, bundle)).id()
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.server.world_mut().entity_mut(entity)
    }

    pub fn move_to(&mut self, entity: Entity, x: f32) {
        self.edit(entity).get_mut::<Ship>().unwrap().position.x = x;
    }

    pub fn settle(&mut self) {
        (0..120).for_each(|_| self.tick());
    }

    pub fn disconnect(&mut self, index: usize) -> App {
        let Client { mut app, entity, .. } = self.clients.remove(index);
        self.server.world_mut().try_despawn(entity).ok();
        app.insert_resource(NextState::Pending(ClientState::Disconnected)).update();
        let world = app.world_mut();
        for remote in Vec::from_iter(world.query_filtered::<Entity, With<Remote>>().iter(world)) {
            world.despawn(remote);
        }
        app
    }

    /// The snapped values of the replicated entities.
    pub fn truth<C: Component + Pack + Clone>(&mut self) -> BTreeMap<Entity, C> {
        let world = self.server.world_mut();
        let mut all = world.query_filtered::<(Entity, &C), With<Replicated>>();
        let snapped = |(entity, value): (Entity, &C)| {
            let mut value = value.clone();
            pack_core::snap(&mut value);
            (entity, value)
        };
        all.iter(world).map(snapped).collect()
    }

    #[track_caller]
    pub fn assert_converged<C: Component + Pack + Clone + PartialEq + Debug>(&mut self) {
        let truth = self.truth::<C>();
        for client in &self.clients {
            assert_eq!(client.all::<C>(), truth);
        }
    }
}

impl Client {
    pub fn local(&self, server_entity: Entity) -> Option<Entity> {
        self.app.world().resource::<ServerEntityMap>().to_client().get(&server_entity).copied()
    }

    pub fn get<C: Component + Clone>(&self, server_entity: Entity) -> Option<C> {
        self.app.world().get(self.local(server_entity)?).cloned()
    }

    /// By the server's entities.
    pub fn all<C: Component + Clone>(&self) -> BTreeMap<Entity, C> {
        let known = self.app.world().resource::<ServerEntityMap>().to_client().keys();
        known.filter_map(|&entity| Some((entity, self.get(entity)?))).collect()
    }
}

/// What a client's systems have seen as changed, in order.
#[derive(Resource)]
pub struct Seen<C>(pub Vec<C>);

pub fn watch<C: Component + Clone>(app: &mut App) {
    let note = |mut seen: ResMut<Seen<C>>, changed: Query<&C, Changed<C>>| {
        seen.0.extend(changed.iter().cloned());
    };
    app.insert_resource(Seen::<C>(Vec::new())).add_systems(Update, note);
}

pub fn take_seen<C: Component>(client: &mut Client) -> Vec<C> {
    std::mem::take(&mut client.app.world_mut().resource_mut::<Seen<C>>().0)
}

/// The reasons of an app's `Refused` events.
#[derive(Resource, Default)]
pub struct Refusals(pub Vec<String>);

pub fn note_refusals(app: &mut App) {
    let note = |event: On<Refused>, mut all: ResMut<Refusals>| all.0.push(event.reason.clone());
    app.init_resource::<Refusals>().add_observer(note);
}

pub fn refusals(app: &App) -> &[String] {
    &app.world().resource::<Refusals>().0
}
