//! Packed messages and events.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_bevy::prelude::*;

use crate::network::Game;
use crate::support::{self, *};

#[derive(Message, Event, Pack, Clone, Debug, PartialEq)]
struct Steer(#[quant(step = 0.5, min = -1, max = 1)] f32);

#[derive(Message, Event, MapEntities, Pack, Clone, Debug, PartialEq)]
struct Aim(
    #[entities]
    #[pack(with = PackedEntity)]
    Entity,
);

/// All that an app has received, as text.
#[derive(Resource, Default)]
pub struct Inbox(pub Vec<String>);

pub fn listen<M: Message + Event + std::fmt::Debug>(app: &mut App) {
    app.init_resource::<Inbox>()
        .add_observer(|it: On<M>, mut inbox: ResMut<Inbox>| inbox.0.push(format!("{:?}", *it)))
        .add_observer(|it: On<FromClient<M>>, mut inbox: ResMut<Inbox>| {
            inbox.0.push(format!("{:?}", it.message));
        })
        .add_systems(Update, |mut it: MessageReader<FromClient<M>>, mut inbox: ResMut<Inbox>| {
            inbox.0.extend(it.read().map(|it| format!("{:?}", it.message)));
        });
}

pub fn take_inbox(app: &mut App) -> Vec<String> {
    let mut all = std::mem::take(&mut app.world_mut().resource_mut::<Inbox>().0);
    all.sort();
    all
}

pub fn app() -> App {
    let mut app = support::app();
    app.add_packed_client_message::<Steer>(Channel::Ordered)
        .add_mapped_packed_client_message::<Aim>(Channel::Ordered)
        .add_packed_client_event::<Steer>(Channel::Ordered)
        .add_mapped_packed_client_event::<Aim>(Channel::Ordered)
        .add_packed_server_event::<Steer>(Channel::Ordered)
        .add_mapped_packed_server_event::<Aim>(Channel::Ordered);
    listen::<Steer>(&mut app);
    listen::<Aim>(&mut app);
    app
}

fn to_all<M>(message: M) -> ToClients<M> {
    ToClients { targets: SendTargets::All, message }
}

fn game_with_target(app: impl Fn() -> App) -> (Game, Entity, Entity) {
    let mut game = game(app, 2, STORM);
    game.server.world_mut().spawn_batch([(); 50]).count();
    let target = game.spawn(());
    game.settle();
    let local = game.clients[0].local(target).unwrap();
    (game, target, local)
}

#[test]
fn a_clients_messages_and_events_arrive_snapped_and_mapped() {
    let (mut game, target, local) = game_with_target(app);
    let world = game.clients[0].app.world_mut();
    world.write_message(Steer(f32::NAN));
    world.write_message(Steer(0.4));
    world.write_message(Aim(local));
    world.client_trigger(Steer(-0.9));
    world.client_trigger(Aim(local));
    game.settle();
    let aim = format!("{:?}", Aim(target));
    assert_eq!(take_inbox(&mut game.server), [&aim, &aim, "Steer(-1.0)", "Steer(0.5)"]);
}

#[test]
fn the_servers_events_arrive_and_a_bad_one_is_dropped() {
    let (mut game, target, local) = game_with_target(app);
    let world = game.server.world_mut();
    world.server_trigger(to_all(Steer(f32::NAN)));
    world.server_trigger(to_all(Steer(0.4)));
    world.server_trigger(to_all(Aim(target)));
    game.settle();
    assert_eq!(take_inbox(&mut game.clients[0].app), [&format!("{:?}", Aim(local)), "Steer(0.5)"]);
    // A listen server's player gets them as they are.
    assert_eq!(take_inbox(&mut game.server)[1..], ["Steer(0.4)", "Steer(NaN)"]);
}

#[test]
fn the_servers_messages_arrive_snapped_and_mapped() {
    let (mut game, target, local) = game_with_target(|| {
        let mut app = bare_app();
        app.add_packed_server_message::<Steer>(Channel::Ordered)
            .add_mapped_packed_server_message::<Aim>(Channel::Ordered);
        app
    });
    game.weather = CLEAR;
    game.server.world_mut().write_message(to_all(Steer(0.4)));
    game.server.world_mut().write_message(to_all(Aim(target)));
    game.tick();
    let world = game.clients[0].app.world_mut();
    assert_eq!(Vec::from_iter(world.resource_mut::<Messages<Steer>>().drain()), [Steer(0.5)]);
    assert_eq!(Vec::from_iter(world.resource_mut::<Messages<Aim>>().drain()), [Aim(local)]);
}
