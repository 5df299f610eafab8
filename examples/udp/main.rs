//! A server and three clients play for three seconds over UDP on loopback, losing a fifth of their
//! datagrams. Run it with `cargo run --example udp`; `docs/guides/netcode.md` walks through it.

mod client;
mod game;
mod server;
mod socket;

use std::time::Duration;

use self::client::Client;
use self::game::{Controls, Entity, TICKS_A_SECOND};
use self::server::Server;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CLIENTS: u64 = 3;
const PLAYED_TICKS: u64 = 3 * TICKS_A_SECOND;
/// The world then stands still, so that the last losses are made good.
const ALL_TICKS: u64 = PLAYED_TICKS + TICKS_A_SECOND / 2;

fn main() -> Result<()> {
    let (mut server, mut clients) = (Server::new()?, Vec::new());
    for seed in 0..CLIENTS {
        let client = Client::new(server.socket.address()?, seed)?;
        server.admit(client.socket.address()?);
        clients.push(client);
    }

    for tick in 0..ALL_TICKS {
        for (ship, client) in (0..).zip(&mut clients) {
            client.receive()?;
            check_values(ship, client, &server)?;
            if tick < PLAYED_TICKS {
                let (sin, cos) = (ship as f32 * 2.0 + tick as f32 / 40.0).sin_cos();
                client
                    .inputs
                    .push(tick, &Controls { thrust: [sin, cos], lay_mine: tick % 25 == ship })?;
            }
            client.send()?;
        }
        server.receive()?;
        if tick < PLAYED_TICKS {
            server.simulate(tick);
        }
        server.send(tick)?;
        std::thread::sleep(Duration::from_secs(1) / TICKS_A_SECOND as u32);
    }

    let kbits = |bytes: usize| bytes as f64 * 0.008 * TICKS_A_SECOND as f64 / ALL_TICKS as f64;
    let down = kbits(server.socket.bytes_sent) / CLIENTS as f64;
    println!("At {:.0}% loss, the server sent each client {down:.1} kbit/s.", socket::LOSS * 100.0);
    for (ship, client) in (0..).zip(&clients) {
        check_equal(ship, client, &server)?;
        let (up, entities) = (kbits(client.socket.bytes_sent), client.world.len());
        println!(
            "Client {ship} sent {up:.1} kbit/s, saw {} despawns, and has the server's {entities} entities.",
            client.despawns,
        );
    }
    Ok(())
}

/// Whatever was lost, each value is the one that the server had when it sent it.
fn check_values(ship: u64, client: &Client, server: &Server) -> Result<()> {
    for (id, entity) in client.world.iter() {
        let tick = client.world.updated_at(id).max(client.world.complete_tick());
        let real = tick.and_then(|tick| server.frames.get(tick, id));
        if real.map(|real| as_seen(real, id == ship)).as_ref() != Some(entity) {
            return Err(format!("entity {id} is not what the server had").into());
        }
    }
    Ok(())
}

fn check_equal(ship: u64, client: &Client, server: &Server) -> Result<()> {
    if client.world.len() != server.entities.len()
        || client.world.complete_tick() < Some(PLAYED_TICKS)
    {
        return Err(format!("client {ship} has another world than the server").into());
    }
    check_values(ship, client, server)
}

fn as_seen(mut entity: Entity, by_its_owner: bool) -> Entity {
    if let Entity::Ship { cargo, .. } = &mut entity {
        cargo.take_if(|_| !by_its_owner);
    }
    entity
}
