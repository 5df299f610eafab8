//! Sharing a datagram.

use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_bevy::prelude::*;

use crate::network::{self, Game, MAX_SIZE};
use crate::support::*;

fn crowd(game: &mut Game) -> Vec<Entity> {
    let entities = Vec::from_iter((0..600).map(|_| game.spawn((Ship::default(), Health(0)))));
    game.settle();
    entities
}

/// Changes every component unpredictably. A ship's `y` is the tick.
fn shake(game: &mut Game, entities: &[Entity]) {
    for &entity in entities {
        let (noise, now) = (game.random.u16(..), game.now as f32);
        let ship = Ship { position: Vec2::new(noise.into(), now), ammo: None };
        game.edit(entity).insert((ship, Health(noise)));
    }
    game.tick();
}

#[test]
fn component_types_share_one_datagram_within_max_size() {
    let mut game = game(app, 2, STORM);
    let entities = crowd(&mut game);
    let small = game.clients[1].entity;
    game.edit(small).insert(ConnectedClient { max_size: 100 });
    game.edit(entities[0]).insert(Cargo::default());
    game.tick();
    game.edit(entities[0]).insert(Cargo((0..500).map(|i| i * 7919).collect()));
    for _ in 0..100 {
        shake(&mut game, &entities);
        let [large, small] = [0, 1].map(|index| &game.clients[index].down.datagrams[..]);
        assert!(matches!(large, [len] if (MAX_SIZE / 2..=MAX_SIZE).contains(len)), "{large:?}");
        assert!(matches!(small, [..=100]), "{small:?}");
    }
    for client in &game.clients {
        assert!(client.all::<Ship>().values().any(|ship| *ship != Ship::default()));
        assert!(client.all::<Health>().values().any(|health| health.0 != 0));
    }
    assert_eq!(game.clients[0].get::<Cargo>(entities[0]).unwrap().0.len(), 500);
    (0..8).for_each(|_| game.settle());
    game.assert_converged::<Ship>();
    game.assert_converged::<Health>();
    game.assert_converged::<Cargo>();
}

fn age(game: &Game, client: usize, entity: Entity) -> u64 {
    game.now - 1 - game.clients[client].get::<Ship>(entity).unwrap().position.y as u64
}

#[test]
fn priorities_decide_who_goes_first() {
    let mut game = game(app, 2, CLEAR);
    let entities = crowd(&mut game);
    let (urgent, favourite, client) = (entities[300], entities[400], game.clients[0].entity);
    game.edit(urgent).insert(ReplicatePriority(f32::INFINITY));
    game.edit(client).get_mut::<PriorityMap>().unwrap().insert(favourite, 1000.0);
    let mut oldest = [0; 3];
    for tick in 0..40 {
        shake(&mut game, &entities);
        let ages = [age(&game, 1, urgent), age(&game, 0, favourite), age(&game, 1, favourite)];
        oldest = std::array::from_fn(|i| if tick < 20 { 0 } else { oldest[i].max(ages[i]) });
    }
    assert!(oldest[..2] == [0, 0] && oldest[2] >= 2, "{oldest:?}");
}

#[test]
fn more_datagrams_carry_all_that_changes() {
    let app = || {
        let mut app = network::app(AuthMethod::ProtocolCheck);
        app.add_plugins(plugin().max_datagrams(16));
        app.replicate_packed::<Ship>().replicate_packed::<Health>();
        app
    };
    let mut game = game(app, 1, CLEAR);
    let entities = crowd(&mut game);
    (0..5).for_each(|_| shake(&mut game, &entities));
    game.assert_converged::<Ship>();
    game.assert_converged::<Health>();
    assert!((3..8).contains(&game.clients[0].down.datagrams.len()));
}

#[test]
fn diagnostics_show_the_bytes_of_each_component() {
    let mut game = game(app, 1, CLEAR);
    let entities = crowd(&mut game);
    shake(&mut game, &entities[..20]);
    let value = |app: &App, path| {
        app.world().resource::<DiagnosticsStore>().get(&path).unwrap().value().unwrap() as usize
    };
    let sent = [pack_bevy::sent_bytes::<Ship>(), pack_bevy::sent_bytes::<Health>()];
    let [ships, healths] = sent.map(|path| value(&game.server, path));
    assert!(ships > healths && healths > 40);
    assert!((1..=4).contains(&(game.clients[0].down.datagrams[0] - ships - healths)));
    assert_eq!(value(&game.server, pack_bevy::sent_bytes::<Cargo>()), 0);
    assert_eq!(value(&game.clients[0].app, pack_bevy::received_bytes::<Ship>()), ships);
}
