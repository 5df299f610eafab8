//! A headless Bevy server and client that replicate a packed component through `bevy_replicon`.

mod network;
mod packed;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RepliconRenetPlugins;
use pack_core::Pack;

use packed::ReplicatePacked;

const SHIPS: u8 = 20;
const TICKS: u32 = 60;
const TICK: Duration = Duration::from_millis(16);
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Component, Pack, Clone, Debug, Default, PartialEq)]
#[pack(max_bits = 88)]
struct Ship {
    #[pack(bits = 6)]
    id: u8,
    #[quant(step = 0.02, min = -500, max = 500)]
    position: Vec3,
    #[quant(rotation, bits = 29)]
    rotation: Quat,
}

fn fly(mut ships: Query<&mut Ship>) {
    for mut ship in &mut ships {
        let turn = Quat::from_rotation_y(0.002 * f32::from(ship.id + 1));
        ship.rotation = (ship.rotation * turn).normalize();
        let forward = ship.rotation * Vec3::NEG_Z;
        ship.position += forward * 0.7;
    }
}

/// What the server and the client have in common.
fn app() -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon, RepliconRenetPlugins));
    app.replicate_packed::<Ship>().finish();
    app
}

fn ships(app: &mut App) -> Vec<Ship> {
    let world = app.world_mut();
    let mut ships: Vec<_> = world.query::<&Ship>().iter(world).cloned().collect();
    ships.sort_by_key(|ship| ship.id);
    ships
}

fn tick(server: &mut App, client: &mut App) {
    server.update();
    client.update();
    std::thread::sleep(TICK);
}

/// Runs both until the client has, bit for bit, what `snap` says that it will.
fn catch_up(server: &mut App, client: &mut App) -> Result {
    let mut expected = ships(server);
    pack_core::snap(&mut expected);
    let start = Instant::now();
    while ships(client) != expected {
        if start.elapsed() > PATIENCE {
            return Err("the client never caught up with the server".into());
        }
        tick(server, client);
    }
    Ok(())
}

fn main() -> Result {
    let (mut server, mut client) = (app(), app());
    network::connect(&mut client, network::listen(&mut server)?)?;

    server.world_mut().spawn_batch((0..SHIPS).map(|id| (Replicated, Ship { id, ..default() })));
    catch_up(&mut server, &mut client)?;
    println!("The client has connected, and sees {SHIPS} ships.");

    for _ in 0..TICKS {
        server.world_mut().run_system_cached(fly)?;
        tick(&mut server, &mut client);
    }
    catch_up(&mut server, &mut client)?;
    println!(
        "After {TICKS} ticks it agrees on all, at {} bytes each.",
        pack_core::max_bytes::<Ship>()
    );
    println!("server: {:?}\nclient: {:?}", ships(&mut server)[0], ships(&mut client)[0]);
    Ok(())
}
