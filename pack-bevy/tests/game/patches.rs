//! Clients of another version.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_bevy::prelude::*;

use crate::messages::{listen, take_inbox};
use crate::network::{self, Game};
use crate::support::*;

mod old {
    use super::*;

    #[derive(Component, Pack, Clone, Debug, PartialEq)]
    pub enum Unit {
        Tank { health: u8 },
    }

    #[derive(Message, Event, Pack, Debug)]
    pub struct Chat {
        pub text: String,
    }
}

#[derive(Component, Pack, Clone, Debug, PartialEq)]
enum Unit {
    Drone,
    Tank { burning: bool, health: u16 },
}

#[derive(Message, Event, Pack, Debug)]
struct Chat {
    #[pack(default = 1)]
    room: u8,
    text: String,
}

fn app_with<C: Component<Mutability = bevy::ecs::component::Mutable> + Pack>() -> App {
    let mut app = bare_app();
    note_refusals(app.replicate_packed::<C>());
    app
}

/// replicon's own check would tell the two `Chat`s apart by their modules.
fn chatting_app<M>() -> App
where
    M: Message + Event<Trigger<'static>: Default> + Pack + std::fmt::Debug,
{
    let mut app = network::app(AuthMethod::None);
    app.add_plugins(plugin()).add_packed_client_message::<M>(Channel::Ordered);
    app.add_packed_server_event::<M>(Channel::Ordered);
    listen::<M>(&mut app);
    note_refusals(&mut app);
    app
}

#[test]
fn a_compatible_patch_is_translated() {
    let mut game = Game::new(app_with::<Unit>(), STORM, 1);
    game.join(app_with::<old::Unit>());
    game.join(app_with::<Unit>());
    let entity = game.spawn(Unit::Drone);
    let tank = |health| Unit::Tank { burning: true, health };
    for (unit, health) in
        [(Unit::Drone, None), (tank(7), Some(7)), (Unit::Drone, None), (tank(8), Some(8))]
    {
        game.edit(entity).insert(unit.clone());
        let fresh = game.spawn(unit.clone());
        game.settle();
        for entity in [entity, fresh] {
            assert_eq!(
                game.clients[0].get(entity),
                health.map(|health| old::Unit::Tank { health })
            );
            assert_eq!(game.clients[1].get(entity), Some(unit.clone()));
        }
    }
    assert!(refusals(&game.server).is_empty());
}

#[test]
fn messages_are_translated_even_if_they_overtake_the_handshake() {
    for seed in 0..12 {
        let mut game = Game::new(chatting_app::<Chat>(), STORM, seed);
        game.join(chatting_app::<old::Chat>());
        game.tick();
        game.clients[0].app.world_mut().write_message(old::Chat { text: "hi".into() });
        let message = Chat { room: 5, text: "welcome".into() };
        game.server
            .world_mut()
            .server_trigger(ToClients { targets: SendTargets::CLIENTS_ONLY, message });
        game.settle();
        assert_eq!(take_inbox(&mut game.server), [r#"Chat { room: 1, text: "hi" }"#]);
        assert_eq!(take_inbox(&mut game.clients[0].app), [r#"Chat { text: "welcome" }"#]);
    }
}

#[track_caller]
fn assert_refused(mut server: App, client: App, words: &[&str]) {
    #[derive(Resource, Default)]
    struct Requests(Vec<Entity>);

    let note = |mut requests: MessageReader<DisconnectRequest>, mut all: ResMut<Requests>| {
        all.0.extend(requests.read().map(|request| request.client));
    };
    server.init_resource::<Requests>().add_systems(Last, note);
    let mut game = Game::new(server, STORM, 2);
    let entity = game.join(client);
    game.settle();
    for app in [&game.server, &game.clients[0].app] {
        let [reason] = refusals(app) else { panic!("{:?}", refusals(app)) };
        assert!(words.iter().all(|word| reason.contains(word)), "{reason}");
    }
    assert_eq!(game.server.world().resource::<Requests>().0, [entity]);
    assert!(!game.edit(entity).contains::<AuthorizedClient>());
    assert!(game.clients[0].all::<Remote>().is_empty());
}

#[test]
fn a_client_that_cannot_read_the_server_is_turned_away() {
    let mut server = app_with::<old::Unit>();
    server.world_mut().spawn((Replicated, old::Unit::Tank { health: 1 }));
    assert_refused(server, app_with::<Unit>(), &["`Unit`", "burning"]);
}

#[test]
fn a_client_that_the_server_cannot_read_is_turned_away() {
    #[derive(Message, Event, Pack, Debug)]
    struct Signed {
        text: String,
        signature: u64,
    }
    assert_refused(
        chatting_app::<Signed>(),
        chatting_app::<old::Chat>(),
        &["`Signed`", "signature"],
    );
}

#[test]
fn a_client_with_another_order_of_components_is_turned_away() {
    let (mut server, mut client) = (app_with::<Ship>(), app_with::<Cargo>());
    server.replicate_packed::<Cargo>();
    client.replicate_packed::<Ship>();
    assert_refused(server, client, &["`Ship`", "`Cargo`", "order"]);
}
