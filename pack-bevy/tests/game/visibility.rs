//! Who sees which entity, and which fields.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_bevy::prelude::*;

use crate::support::*;

macro_rules! filters {
    ($($(#[$doc:meta])* $name:ident, $scope:ty, $lifetime:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Component)]
        #[component(immutable)]
        pub struct $name(pub Entity);

        impl VisibilityFilter for $name {
            type ClientComponent = AuthorizedClient;
            type Scope = $scope;
            const LIFETIME: ScopeLifetime = ScopeLifetime::$lifetime;

            fn is_visible(&self, client: Entity, _: Option<&AuthorizedClient>) -> bool {
                client != self.0
            }
        }
    )*};
}

filters! {
    /// From this client.
    Hidden, Entity, WhileVisible;
    Paused, Entity, AfterFirstVisibility;
    HealthHidden, SingleComponent<Health>, WhileVisible;
}

fn filtering_app() -> App {
    let mut app = app();
    app.add_visibility_filter::<Hidden>().add_visibility_filter::<Paused>();
    app.add_visibility_filter::<HealthHidden>();
    app
}

#[test]
fn no_byte_tells_of_a_hidden_or_paused_entity() {
    let mut game = game(filtering_app, 2, STORM);
    let (hidden, paused) = (game.spawn(Ship::at(0.0)), game.spawn(Ship::at(0.0)));
    let (blind, both) = (game.clients[0].entity, [hidden, paused]);
    for x in [0.0, 1.0] {
        both.iter().for_each(|&entity| game.move_to(entity, x));
        game.settle();
    }
    game.edit(hidden).insert(Hidden(blind));
    game.edit(paused).insert(Paused(blind));
    both.iter().for_each(|&entity| game.move_to(entity, 2.0));
    game.settle();

    let before = game.clients[0].down.bytes;
    for x in 3..60u8 {
        both.iter().for_each(|&entity| game.move_to(entity, x.into()));
        game.tick();
    }
    game.settle();
    assert_eq!(game.clients[0].down.bytes, before);
    assert_eq!(Vec::from_iter(game.clients[0].all()), [(paused, Ship::at(1.0))]);
    assert_eq!(game.clients[1].all::<Ship>(), game.truth());

    game.edit(hidden).remove::<Hidden>();
    game.edit(paused).remove::<Paused>();
    game.settle();
    game.assert_converged::<Ship>();
}

#[test]
fn a_filter_on_one_component_leaves_the_others_moving() {
    let mut game = game(filtering_app, 1, STORM);
    let entity = game.spawn((Ship::at(0.0), Health(1), HealthHidden(game.clients[0].entity)));
    game.settle();
    game.edit(entity).insert((Ship::at(4.0), Health(2)));
    game.settle();
    assert_eq!(game.clients[0].get(entity), Some(Ship::at(4.0)));
    assert_eq!(game.clients[0].get::<Health>(entity), None);
}

#[test]
fn only_the_owner_gets_private_fields() {
    let mut game = game(filtering_app, 2, STORM);
    game.clients.iter_mut().for_each(|client| watch::<Ship>(&mut client.app));
    let [first, second] = [0, 1].map(|index| game.clients[index].entity);
    let armed = |ammo| Ship { ammo: Some(ammo), ..default() };
    let entity = game.spawn((armed(9), OwnedBy(first)));
    let settled_ammo = |game: &mut crate::network::Game| {
        game.settle();
        [0, 1].map(|index| game.clients[index].get::<Ship>(entity).unwrap().ammo)
    };
    assert_eq!(settled_ammo(&mut game), [Some(9), None]);

    let before = game.clients[1].down.bytes;
    game.edit(entity).insert(armed(8));
    assert_eq!(settled_ammo(&mut game), [Some(8), None]);
    assert_eq!(game.clients[1].down.bytes, before);
    assert_eq!(take_seen::<Ship>(&mut game.clients[1]), [Ship::default()]);

    game.edit(entity).remove::<Ship>().insert(armed(8));
    assert_eq!(settled_ammo(&mut game), [Some(8), None]);
    game.edit(entity).insert(Hidden(first));
    game.tick();
    game.edit(entity).remove::<Hidden>();
    assert_eq!(settled_ammo(&mut game), [Some(8), None]);
    game.edit(entity).insert(OwnedBy(second));
    assert_eq!(settled_ammo(&mut game), [None, Some(8)]);
    game.edit(entity).remove::<OwnedBy>();
    assert_eq!(settled_ammo(&mut game), [None, None]);

    let late = game.join(filtering_app());
    game.edit(entity).insert(OwnedBy(late));
    assert_eq!(settled_ammo(&mut game), [None, None]);
    assert_eq!(game.clients[2].get(entity), Some(armed(8)));
}
