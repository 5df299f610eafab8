//! Runs the game, and keeps each client up to date.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use pack_stream::{ALWAYS, Frames, InputEvent, InputReceiver, Sender};

use crate::Result;
use crate::game::{Cargo, Controls, DATAGRAM_BYTES, Entity};
use crate::socket::LossySocket;

const ASTEROIDS: std::ops::Range<u64> = 100..300;
const FIRST_MINE: u64 = 1000;
const MINE_LIFE: u64 = 90;

struct Connection {
    address: SocketAddr,
    world: Sender<Entity>,
    inputs: InputReceiver<Controls>,
}

pub struct Server {
    pub socket: LossySocket,
    /// By id. A ship's id is its connection's index.
    pub entities: BTreeMap<u64, Entity>,
    pub frames: Frames<Entity>,
    connections: Vec<Connection>,
}

impl Server {
    pub fn new() -> Result<Self> {
        Ok(Self {
            socket: LossySocket::bind(u64::MAX)?,
            entities: BTreeMap::new(),
            frames: Frames::new(),
            connections: Vec::new(),
        })
    }

    /// A real game's transport would first check who is calling.
    pub fn admit(&mut self, address: SocketAddr) {
        let ship = self.connections.len() as u64;
        let (mut world, inputs) = (Sender::new(), InputReceiver::new());
        world.set_owner(ship, true);
        self.connections.push(Connection { address, world, inputs });
        let (name, cargo) = (format!("Ship {ship}"), Some(Cargo { fuel: 100.0, mines: 20 }));
        self.entities.insert(ship, Entity::Ship { position: [0.0; 2], name, cargo });
    }

    pub fn receive(&mut self) -> Result<()> {
        while let Some((datagram, from)) = self.socket.receive()? {
            let connection = self.connections.iter_mut().find(|known| known.address == from);
            let ack = pack_core::decode_prefix(&datagram);
            let (Some(connection), Ok((ack, len))) = (connection, ack) else { continue };
            connection.world.ack(ack);
            if let Err(error) = connection.inputs.read(&datagram[len..]) {
                eprintln!("ignored a packet from {from}: {error}");
            }
        }
        Ok(())
    }

    pub fn simulate(&mut self, tick: u64) {
        for id in ASTEROIDS {
            let (radius, angle) = ((id - 90) as f32, id as f32 + tick as f32 / 600.0);
            let position = [radius * angle.cos(), radius * angle.sin()];
            self.entities.insert(id, Entity::Asteroid { position, spin: (tick * (id % 4)) as f32 });
        }
        // Each tick has one id for a mine, which is reused when that mine expires.
        let mine = FIRST_MINE + tick % MINE_LIFE;
        if self.entities.remove(&mine).is_none() {
            (0..self.connections.len()).for_each(|ship| self.steer(ship, mine));
        }
    }

    fn steer(&mut self, ship: usize, mine: u64) {
        while let Some(event) = self.connections[ship].inputs.pop() {
            // After a gap, the ship simply misses those moves.
            let InputEvent::Input { value: controls, .. } = event else { continue };
            let Some(Entity::Ship { position, cargo: Some(cargo), .. }) =
                self.entities.get_mut(&(ship as u64))
            else {
                return;
            };
            *position = [0, 1].map(|axis| position[axis] + controls.thrust[axis] * 0.3);
            let position = *position;
            cargo.fuel -= 0.1;
            if controls.lay_mine && cargo.mines > 0 {
                cargo.mines -= 1;
                self.entities.insert(mine, Entity::Mine { position });
            }
        }
    }

    pub fn send(&mut self, tick: u64) -> Result<()> {
        self.frames.push(tick, self.entities.iter().map(|(id, entity)| (*id, entity)))?;
        for (id, error) in self.frames.rejections() {
            eprintln!("entity {id} keeps its last good value: {error}");
        }
        for (ship, connection) in (0..).zip(&mut self.connections) {
            let mut datagram = [0; DATAGRAM_BYTES];
            let mut len = pack_core::encode_into(&connection.inputs.ack(), &mut datagram)?;
            let priority = |id| match self.entities[&id] {
                _ if id == ship => ALWAYS,
                Entity::Asteroid { .. } => 1.0,
                Entity::Ship { .. } | Entity::Mine { .. } => 5.0,
            };
            len += connection.world.write_with(&self.frames, &mut datagram[len..], priority)?;
            self.socket.send(&datagram[..len], connection.address)?;
        }
        Ok(())
    }
}
