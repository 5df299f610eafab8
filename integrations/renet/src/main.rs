//! A server and a client that replicate a fleet over renet, by UDP on the loopback interface.

mod client;
mod protocol;
mod server;

use std::net::{Ipv4Addr, UdpSocket};

use client::Client;
use protocol::{Ship, TICK};
use server::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SHIPS: u16 = 100;
const TICKS: usize = 120;
const MOST_TICKS_TO_CATCH_UP: usize = 600;

/// Returns the bytes of state that the server sent.
fn tick(server: &mut Server, client: &mut Client) -> Result<usize> {
    server.receive()?;
    let sent = server.send()?;
    client.update(0.5)?;
    std::thread::sleep(TICK);
    Ok(sent)
}

/// Runs both until the client has, bit for bit, what `snap` says that it will.
fn catch_up(server: &mut Server, client: &mut Client) -> Result {
    let mut expected = server.ships.clone();
    pack_core::snap(&mut expected);
    for _ in 0..MOST_TICKS_TO_CATCH_UP {
        if (0..).zip(&expected).all(|(id, ship)| client.ships.get(id) == Some(ship)) {
            return Ok(());
        }
        tick(server, client)?;
    }
    Err("the client never caught up with the server".into())
}

fn main() -> Result {
    let bind = || UdpSocket::bind((Ipv4Addr::LOCALHOST, 0));
    let socket = bind()?;
    let mut client = Client::new(bind()?, socket.local_addr()?)?;
    let ship = |i| Ship { heading: f32::from(i) * 3.6, ..Ship::default() };
    let mut server = Server::new(socket, (0..SHIPS).map(ship).collect())?;
    catch_up(&mut server, &mut client)?;
    println!("The client has connected, and sees {} ships.", client.ships.len());

    let mut sent = 0;
    for _ in 0..TICKS {
        server.fly();
        sent += tick(&mut server, &mut client)?;
    }
    catch_up(&mut server, &mut client)?;
    println!("After {TICKS} ticks it agrees on all, at {} bytes a packet.", sent / TICKS);
    println!("server: {:?}\nclient: {:?}", server.ships.first(), client.ships.get(0));
    Ok(())
}
