//! The arena's match in real time, for spectators over WebSocket. `npm start` in this folder runs it.
//!
//! `spectator FOLDER` writes the entities' schema there. `spectator FOLDER SECONDS` prints its port,
//! plays and records a match of that length, and then shows its end until standard input closes.

#![allow(dead_code, reason = "the arena's modules have more than this needs")]

#[path = "../arena"]
mod arena {
    pub mod bot;
    pub mod check;
    pub mod files;
    pub mod game;
    pub mod host;
    pub mod link;
    pub mod net;
    pub mod predict;
    pub mod seat;
    pub mod types;
    pub mod v1;
    pub mod version;
}

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use pack_core::TypeSchema;
use pack_stream::{Frames, Sender};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use self::arena::*;
use self::seat::{Seat, TICK};
use self::types::Entity;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// TCP has no datagrams to fit, so this only spreads a join over a few ticks.
const BUDGET: usize = 4000;

struct Spectator {
    socket: WebSocket<TcpStream>,
    sender: Sender<Entity>,
}

impl Spectator {
    /// The first message is the schema, so that a page of another version can follow.
    fn greet(stream: TcpStream) -> Result<Self> {
        stream.set_read_timeout(Some(Duration::from_secs(2)))?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(64))
            .max_frame_size(Some(64))
            .max_write_buffer_size(1 << 20);
        let mut socket = tungstenite::accept_with_config(stream, Some(config))?;
        socket.send(Message::binary(TypeSchema::of::<Entity>().to_bytes()))?;
        socket.get_ref().set_nonblocking(true)?;
        Ok(Self { socket, sender: Sender::new() })
    }

    fn update(&mut self, frames: &Frames<Entity>) -> Result<()> {
        while let Some(message) = unless_blocked(self.socket.read())? {
            if let Message::Binary(ack) = message {
                self.sender.ack(pack_core::decode(&ack)?);
            }
        }
        let mut packet = [0; BUDGET];
        let len = self.sender.write(frames, &mut packet)?;
        unless_blocked(self.socket.send(Message::binary(packet[..len].to_vec()))).map(drop)
    }
}

fn unless_blocked<T>(result: tungstenite::Result<T>) -> Result<Option<T>> {
    match result {
        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        other => Ok(Some(other?)),
    }
}

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [folder] => files::write_schemas(Path::new(folder)),
        [folder, seconds] => serve(Path::new(folder), seconds.parse()?),
        _ => Err("usage: spectator FOLDER [SECONDS]".into()),
    }
}

fn serve(folder: &Path, seconds: u64) -> Result<()> {
    let (listener, (arrive, arrivals)) =
        (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, mpsc::channel());
    println!("{}", listener.local_addr()?.port());
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .filter_map(|stream| Spectator::greet(stream).ok())
            .all(|spectator| arrive.send(spectator).is_ok())
    });
    let input = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));

    let mut host =
        host::Host { server: net::Server::new(), world: game::World::new(), sight: 40.0 };
    let mut bots =
        Vec::from_iter(game::PLAYERS.map(|id| Seat::<version::New>::connect(id, &mut host)));
    let (mut recorder, mut spectators, mut due) =
        (Some(files::start_recording(folder)?), Vec::new(), Instant::now());
    while !input.is_finished() {
        if let Some(recorder) = &mut recorder {
            host.server.transport.update(TICK);
            let events = host.tick()?;
            recorder.push_with_events(
                host.world.tick,
                host.world.entities.iter().map(|(id, entity)| (*id, entity)),
                &events,
            )?;
            bots.iter_mut().try_for_each(|bot| bot.tick(&mut host, &events, true))?;
        }
        if let Some(recorder) =
            recorder.take_if(|_| host.world.tick / u64::from(game::TICKS_A_SECOND) >= seconds)
        {
            recorder.finish()?;
            println!("The match is over, and its replay is in {}.", folder.display());
        }
        spectators.extend(arrivals.try_iter());
        spectators.retain_mut(|spectator| spectator.update(&host.server.frames).is_ok());
        due = Instant::now().max(due + TICK);
        thread::sleep(due - Instant::now());
    }
    Ok(())
}
