//! Interpolation.

use bevy::prelude::*;
use pack_bevy::prelude::*;

use crate::network::Weather;
use crate::support::*;

#[test]
fn an_interpolated_entity_glides_rests_and_sets_off_again() {
    let app = || {
        let mut app = app();
        app.register_required_components::<Ship, Interpolated>();
        watch::<Ship>(&mut app);
        watch::<Health>(&mut app);
        app
    };
    let mut game = game(app, 2, Weather { loss: 0.1, delay: (2, 5) });
    let (entity, mut x) = (game.spawn((Ship::at(0.0), Health(0))), 0.0);
    game.settle();
    for lap in 1..=3 {
        game.clients.iter_mut().for_each(|client| _ = take_seen::<Health>(client));
        game.edit(entity).insert(Health(lap));
        for _ in 0..200 {
            x += 1.0;
            game.move_to(entity, x);
            game.tick();
        }
        game.settle();
        game.assert_converged::<Ship>();
        for client in &mut game.clients {
            assert_eq!(take_seen::<Health>(client), [Health(lap)]);
            let path = Vec::from_iter(take_seen::<Ship>(client).iter().map(|it| it.position.x));
            let steps = Vec::from_iter(path.windows(2).map(|pair| pair[1] - pair[0]));
            let uneven = steps.iter().filter(|step| !(0.85..1.05).contains(*step)).count();
            assert!(steps.iter().all(|&step| step >= 0.0) && uneven < 15, "{steps:?}");
            assert!(steps.len() < 220 && path.iter().any(|x| x % 0.25 != 0.0), "{path:?}");
        }
    }
}

#[test]
fn an_entity_that_is_no_longer_interpolated_takes_its_newest_value() {
    let mut game = game(app, 1, CLEAR);
    let entity = game.spawn(Ship::at(0.0));
    game.settle();
    let local = game.clients[0].local(entity).unwrap();
    game.clients[0].app.world_mut().entity_mut(local).insert(Interpolated);
    for x in 1..=30u8 {
        game.move_to(entity, x.into());
        game.tick();
    }
    assert!((27.0..30.0).contains(&game.clients[0].get::<Ship>(entity).unwrap().position.x));
    game.clients[0].app.world_mut().entity_mut(local).remove::<Interpolated>();
    game.tick();
    game.assert_converged::<Ship>();
}
