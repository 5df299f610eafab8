//! Other crates' components, and entities within components.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_bevy::prelude::*;

use crate::support::*;

#[derive(Pack)]
struct Place(#[delta(scale = 0.5)] Vec3);

impl From<Transform> for Place {
    fn from(transform: Transform) -> Self {
        Self(transform.translation)
    }
}

impl From<Place> for Transform {
    fn from(place: Place) -> Self {
        Self::from_translation(place.0)
    }
}

#[derive(Component, Pack, Clone, Debug, PartialEq)]
struct Targets(
    #[entities]
    #[pack(with = Vec<PackedEntity>)]
    Vec<Entity>,
);

fn app() -> App {
    let mut app = bare_app();
    app.replicate_packed_as::<Transform, Place>().replicate_packed::<Targets>();
    app
}

#[test]
fn a_transform_travels_as_the_users_type() {
    let mut game = game(app, 2, STORM);
    let entity = game.spawn(());
    for (sent, snapped) in [(1.1, 1.0), (2.4, 2.5)] {
        game.edit(entity).insert(Transform::from_xyz(sent, 0.0, 0.0));
        game.settle();
        for client in &game.clients {
            assert_eq!(client.get(entity), Some(Transform::from_xyz(snapped, 0.0, 0.0)));
        }
    }
}

#[test]
fn entities_are_mapped_also_before_they_arrive() {
    let mut game = game(app, 2, STORM);
    // The clients' own entities put the two worlds out of step.
    game.clients.iter_mut().for_each(|it| _ = it.app.world_mut().spawn_batch([(); 50]).count());
    let [first, second] =
        [(); 2].map(|()| game.server.world_mut().spawn(Transform::default()).id());
    let known = game.spawn(Transform::default());
    let hunter = game.spawn(Targets(vec![first, known]));
    game.settle();
    game.edit(hunter).insert(Targets(vec![first, known, second, Entity::PLACEHOLDER]));
    game.settle();
    let early = Vec::from_iter(game.clients.iter().map(|it| it.get::<Targets>(hunter).unwrap()));

    [first, second].into_iter().for_each(|target| _ = game.edit(target).insert(Replicated));
    game.settle();
    for (client, early) in game.clients.iter().zip(early) {
        let targets = [first, known, second].map(|target| client.local(target).unwrap());
        assert_eq!(early.0, [&targets[..], &[Entity::PLACEHOLDER]].concat());
        assert_eq!(client.get(hunter), Some(early));
        assert_eq!(client.all::<Transform>().len(), 3);
    }
}
