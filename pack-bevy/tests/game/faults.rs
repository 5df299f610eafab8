//! Values that can't be encoded, and clients that send nonsense.

use std::sync::Mutex;

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use crate::network::Game;
use crate::support::*;

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_bad_value_is_logged_once_and_the_last_good_one_stays() {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Error);

    let mut game = game(app, 1, STORM);
    // Other tests log too, but none has an entity of this number.
    game.server.world_mut().spawn_batch([(); 5000]).count();
    let (entity, other) = (game.spawn(Ship::at(1.0)), game.spawn(Ship::at(0.0)));
    game.settle();
    game.join(app());
    for tick in 0..120u8 {
        game.move_to(entity, f32::NAN);
        game.move_to(other, tick.into());
        game.tick();
    }
    game.settle();
    for client in &game.clients {
        assert_eq!(
            [entity, other].map(|it| client.get(it)),
            [1.0, 119.0].map(|x| Some(Ship::at(x)))
        );
    }
    let mut lines = LOG.0.lock().unwrap().clone();
    lines.retain(|line| line.contains(&format!("entity {entity} ")));
    assert!(
        matches!(&lines[..], [it] if it.contains("`Ship`") && it.contains("`position`")),
        "{lines:?}"
    );

    game.move_to(entity, 2.0);
    game.settle();
    game.assert_converged::<Ship>();
}

#[test]
fn what_has_never_had_a_good_value_waits_for_one() {
    let mut game = game(app, 2, STORM);
    let (new, old) = (game.spawn((Ship::at(f32::NAN), Health(1))), game.spawn(Health(2)));
    game.settle();
    game.edit(old).insert(Ship::at(f32::NAN));
    game.settle();
    assert_eq!(Vec::from_iter(game.clients[0].all()), [(old, Health(2))]);
    assert!(game.clients[0].all::<Ship>().is_empty());

    [new, old].into_iter().for_each(|entity| game.move_to(entity, 3.0));
    game.settle();
    game.assert_converged::<Ship>();
    game.assert_converged::<Health>();
}

#[test]
fn nothing_that_a_client_sends_harms_the_server_or_the_others() {
    let app = crate::messages::app;
    let mut game = Game::new(app(), STORM, 3);
    note_refusals(&mut game.server);
    game.join(app());
    let entity = game.spawn(Ship::default());

    // All that an honest client sends, to be damaged.
    let mut honest = app();
    honest.insert_resource(NextState::Pending(ClientState::Connected)).finish();
    honest.update();
    let mut samples =
        Vec::from_iter(honest.world_mut().resource_mut::<ClientMessages>().drain_sent());
    let channels = game.server.world().resource::<RepliconChannels>().client_channels().len();
    samples.extend((0..channels).map(|channel| (channel, vec![1; 12].into())));

    for round in 0..300u16 {
        let hostile = game.server.world_mut().spawn(ConnectedClient { max_size: 1200 }).id();
        for _ in 0..3 {
            let mut inbox = game.server.world_mut().resource_mut::<ServerMessages>();
            for (channel, sample) in &samples {
                let mut bytes = sample.to_vec();
                let place = game.random.usize(..bytes.len());
                match game.random.u8(..5) {
                    0 => continue,
                    1 => bytes.truncate(place),
                    2 => bytes[place] ^= 1 << game.random.u8(..8),
                    3 => bytes[place..].fill_with(|| game.random.u8(..)),
                    _ => {}
                }
                inbox.insert_received(hostile, *channel, bytes);
            }
            game.move_to(entity, round.into());
            game.tick();
        }
        game.edit(hostile).despawn();
    }
    game.settle();
    game.assert_converged::<Ship>();
    assert!(refusals(&game.server).len() > 100);
}
