//! Spawns, insertions, removals, joins and restarts.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use crate::network::Game;
use crate::support::*;
use crate::visibility::Hidden;

/// One random change to the world. Values come from a small set, so that they often recur.
fn stir(game: &mut Game, alive: &mut Vec<Entity>) {
    let (choice, number) = (game.random.u8(..20), game.random.u16(..4));
    if alive.len() < 12 {
        alive.push(game.spawn((Ship::at(number.into()), Cargo::default())));
    }
    let (index, client) =
        (game.random.usize(..alive.len()), game.random.usize(..game.clients.len()));
    let client = game.clients[client].entity;
    let mut entity = game.edit(alive[index]);
    match choice {
        // replicon never tells of an entity that is hidden and despawned in one tick.
        0 => _ = (entity.remove::<Hidden>().id(), entity.despawn(), alive.swap_remove(index)),
        1 | 2 => _ = entity.remove::<Health>(),
        3 => _ = entity.remove::<Health>().insert(Health(number)),
        4..=8 => _ = entity.insert(Health(number)),
        9 => _ = entity.insert(Hidden(client)),
        10 | 11 => _ = entity.remove::<Hidden>(),
        12 => entity.get_mut::<Cargo>().unwrap().0.push(number.into()),
        _ => entity.get_mut::<Ship>().unwrap().position.x = f32::from(number) * 1.1,
    }
}

/// Every value that the server has held for one entity.
#[derive(Default)]
struct History {
    ships: Vec<Ship>,
    healths: Vec<Health>,
    cargoes: Vec<Cargo>,
}

#[test]
fn every_value_seen_was_the_servers_and_the_worlds_converge() {
    let app = || {
        let mut app = app();
        app.add_visibility_filter::<Hidden>();
        app
    };
    for seed in 0..3 {
        let (mut game, mut alive) = (Game::new(app(), STORM, seed), Vec::new());
        let mut had: HashMap<Entity, History> = HashMap::new();
        game.join(app());
        for tick in 1..=400 {
            match tick {
                50 | 130 => _ = game.join(app()),
                210 => {
                    let app = game.disconnect(0);
                    game.connect(app);
                }
                _ => {}
            }
            (0..4).for_each(|_| stir(&mut game, &mut alive));
            for (entity, ship) in game.truth() {
                had.entry(entity).or_default().ships.push(ship);
            }
            for (entity, health) in game.truth() {
                had.entry(entity).or_default().healths.push(health);
            }
            for (entity, cargo) in game.truth() {
                had.entry(entity).or_default().cargoes.push(cargo);
            }
            game.tick();
            for client in &game.clients {
                for entity in client.all::<Remote>().into_keys() {
                    let History { ships, healths, cargoes } = &had[&entity];
                    assert!(ships.contains(&client.get(entity).expect("it has a ship")));
                    assert!(cargoes.contains(&client.get(entity).expect("it has a cargo")));
                    assert!(client.get(entity).is_none_or(|health| healths.contains(&health)));
                }
            }
            if tick % 100 == 0 {
                alive.iter().for_each(|&entity| _ = game.edit(entity).remove::<Hidden>());
                game.settle();
                game.assert_converged::<Ship>();
                game.assert_converged::<Health>();
                game.assert_converged::<Cargo>();
            }
        }
    }
}

#[test]
fn a_value_that_returns_to_what_the_stream_last_told_arrives() {
    let mut game = game(app, 1, CLEAR);
    let entity = game.spawn(Health(0));
    game.settle();
    game.edit(entity).insert(Health(1));
    game.settle();

    // Only replicon's reliable update tells of the 2.
    game.edit(entity).remove::<Health>().insert(Health(2));
    game.server.update();
    let mut sent = game.server.world_mut().resource_mut::<ServerMessages>();
    sent.retain_sent(|&(_, channel, _)| channel == 0);
    game.run_clients();
    assert_eq!(game.clients[0].get(entity), Some(Health(2)));

    game.edit(entity).insert(Health(1));
    game.settle();
    game.assert_converged::<Health>();
}

#[test]
fn change_detection_fires_only_on_real_changes() {
    let mut game = game(app, 2, STORM);
    game.clients.iter_mut().for_each(|client| watch::<Ship>(&mut client.app));
    let entity = game.spawn(Ship::at(1.0));
    for (x, expected) in [(1.0, vec![1.0]), (1.1, vec![]), (2.0, vec![2.0]), (2.0, vec![])] {
        for _ in 0..120 {
            game.move_to(entity, x);
            game.tick();
        }
        for client in &mut game.clients {
            assert_eq!(
                take_seen::<Ship>(client),
                Vec::from_iter(expected.iter().copied().map(Ship::at))
            );
        }
    }
}

#[test]
fn a_world_at_rest_sends_nothing() {
    let mut game = game(app, 1, STORM);
    let entities = Vec::from_iter((0..50).map(|_| game.spawn(Ship::default())));
    game.settle();
    game.move_to(entities[7], 3.0);
    game.settle();
    let bytes = |game: &Game| game.clients[0].down.bytes + game.clients[0].up.bytes;
    let before = bytes(&game);
    game.move_to(entities[7], 3.01);
    game.settle();
    assert_eq!(bytes(&game), before);
    game.assert_converged::<Ship>();
}

#[test]
fn a_listen_server_keeps_its_own_exact_values() {
    let mut game = game(app, 2, STORM);
    watch::<Ship>(&mut game.server);
    let ship = Ship { position: Vec2::splat(0.1), ammo: Some(3) };
    let entity = game.spawn((ship.clone(), pack_bevy::Interpolated));
    game.settle();
    assert_eq!(game.server.world().resource::<Seen<Ship>>().0, [ship]);
    assert_eq!(game.clients[1].get(entity), Some(Ship::at(0.0)));
}

#[test]
fn a_server_may_stop_and_start_again() {
    let mut game = game(app, 1, STORM);
    let (kept, lost) = (game.spawn(Ship::at(1.0)), game.spawn(Ship::at(2.0)));
    game.settle();
    let client = game.disconnect(0);
    game.server.insert_resource(NextState::Pending(ServerState::Stopped)).update();
    game.edit(lost).despawn();
    game.move_to(kept, 5.0);
    game.server.update();
    game.server.insert_resource(NextState::Pending(ServerState::Running)).update();
    game.connect(client);
    for x in [5.0, 6.0, 7.0] {
        game.move_to(kept, x);
        game.settle();
        assert_eq!(Vec::from_iter(game.clients[0].all()), [(kept, Ship::at(x))]);
    }
}

#[test]
fn an_entity_that_is_replicated_again_catches_up() {
    let mut game = game(app, 2, STORM);
    let entity = game.spawn(Ship::at(1.0));
    game.settle();
    game.edit(entity).remove::<Replicated>();
    game.move_to(entity, 9.0);
    game.settle();
    assert_eq!(game.clients[0].get(entity), Some(Ship::at(1.0)));
    game.edit(entity).insert(Replicated);
    game.settle();
    game.assert_converged::<Ship>();
}

#[test]
fn a_change_just_after_replicon_has_sent_the_spawn_arrives() {
    let mut game = game(app, 1, CLEAR);
    let nudge = |mut ships: Query<&mut Ship, Added<Ship>>| {
        ships.iter_mut().for_each(|mut ship| ship.position.x += 1.0);
    };
    game.server.add_systems(PostUpdate, nudge.after(ServerSystems::Send));
    let entity = game.spawn(Ship::at(1.0));
    game.settle();
    assert_eq!(game.clients[0].get(entity), Some(Ship::at(2.0)));
}
