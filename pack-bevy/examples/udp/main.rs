//! A headless server and a client over UDP. It fails unless they come to agree.

mod network;

use std::time::{Duration, Instant};

use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RepliconRenetPlugins;
use pack_bevy::prelude::*;

const SHIPS: u8 = 20;
const FLIGHT: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Component, Pack, Clone, Debug, PartialEq)]
#[require(Replicated, Transform, Interpolated)]
struct Ship {
    number: u8,
    #[pack(owner_only)]
    fuel: Option<u16>,
}

/// What the clients need of a `Transform`.
#[derive(Pack, Debug, PartialEq)]
struct Pose {
    #[delta(scale = 0.01, predict = linear)]
    translation: Vec3,
    #[quant(rotation, bits = 29)]
    #[delta(predict = linear)]
    rotation: Quat,
}

impl From<Transform> for Pose {
    fn from(Transform { translation, rotation, .. }: Transform) -> Self {
        Self { translation, rotation }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { translation, rotation }: Pose) -> Self {
        Self { translation, rotation, ..default() }
    }
}

/// The client's order to its own ship.
#[derive(Event, Pack)]
struct Refuel(#[pack(range = 0..=1000)] u16);

/// What the server and the client have in common.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins, RepliconRenetPlugins))
        .add_plugins(PackPlugin::default())
        .replicate_packed::<Ship>()
        .replicate_packed_as::<Transform, Pose>()
        .add_packed_client_event::<Refuel>(Channel::Ordered);
    app
}

fn launch(client: On<Add, AuthorizedClient>, mut commands: Commands) {
    commands.spawn((Ship { number: 0, fuel: Some(0) }, OwnedBy(client.entity)));
    commands.spawn_batch((1..SHIPS).map(|number| Ship { number, fuel: Some(500) }));
}

fn refuel(order: On<FromClient<Refuel>>, mut ships: Query<(&mut Ship, &OwnedBy)>) {
    for (mut ship, owner) in &mut ships {
        if order.client_id == ClientId::Client(owner.0) {
            ship.fuel = Some(order.message.0);
        }
    }
}

fn fly(mut ships: Query<(&Ship, &mut Transform)>, time: Res<Time>) {
    for (ship, mut transform) in ships.iter_mut().filter(|_| time.elapsed() < FLIGHT) {
        transform.rotate_y(0.1 * f32::from(ship.number + 1) * time.delta_secs());
        let forward = transform.forward();
        transform.translation += forward * 40.0 * time.delta_secs();
    }
}

fn fleet(app: &mut App) -> Vec<(Ship, Pose)> {
    let world = app.world_mut();
    let mut ships = world.query::<(&Ship, &Transform)>();
    let mut fleet = Vec::from_iter(ships.iter(world).map(|(ship, &at)| (ship.clone(), at.into())));
    fleet.sort_by_key(|(ship, _)| ship.number);
    fleet
}

/// The server's fleet as the client should come to see it, bit for bit.
fn expected(server: &mut App) -> Vec<(Ship, Pose)> {
    let mut fleet = fleet(server);
    pack_core::snap(&mut fleet);
    fleet.iter_mut().for_each(|(ship, _)| ship.fuel = (ship.number == 0).then_some(900));
    fleet
}

fn main() -> Result {
    let (mut server, mut client) = (app(), app());
    server.add_observer(launch).add_observer(refuel).add_systems(FixedUpdate, fly).finish();
    client.add_observer(|_: On<Add, Ship>, mut commands: Commands| {
        commands.client_trigger(Refuel(900));
    });
    client.finish();
    network::connect(&mut client, network::listen(&mut server)?)?;

    let (start, mut bytes) = (Instant::now(), None);
    let is_over = |server: &App| server.world().resource::<Time>().elapsed() > FLIGHT;
    while !is_over(&server)
        || fleet(&mut client).is_empty()
        || fleet(&mut client) != expected(&mut server)
    {
        if start.elapsed() > PATIENCE {
            return Err("the client never caught up with the server".into());
        }
        server.update();
        client.update();
        if !is_over(&server) {
            let diagnostics = server.world().resource::<DiagnosticsStore>();
            bytes =
                diagnostics.get(&pack_bevy::sent_bytes::<Transform>()).and_then(|it| it.average());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    println!("The client agrees on all {SHIPS} ships.");
    println!("In flight, their transforms took {:.0} bytes a tick.", bytes.unwrap_or(0.0));
    println!("Its own ship: {:?}\nAnother: {:?}", fleet(&mut client)[0], fleet(&mut client)[1]);
    Ok(())
}
