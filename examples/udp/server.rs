//! Runs the game, and keeps each client up to date.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use pack_stream::{ALWAYS, Frames, InputEvent, InputReceiver, Sender};

use crate::Result;
use crate::game::{Cargo, ClientHeader, Controls, DATAGRAM_BYTES, Entity, ServerHeader};
use crate::socket::LossySocket;

const ASTEROIDS: std::ops::Range<u64> = 100..300;
const FIRST_MINE: u64 = 1000;
const MINE_LIFE: u64 = 90;
const CARGO_BUDGET: usize = 32;

struct Connection {
    address: SocketAddr,
    world: Sender<Entity>,
    cargo: Sender<Cargo>,
    inputs: InputReceiver<Controls>,
}

pub struct Server {
    pub socket: LossySocket,
    /// By id. A ship's id is its connection's index.
    pub entities: BTreeMap<u64, Entity>,
    pub cargoes: Vec<Cargo>,
    pub world_frames: Frames<Entity>,
    cargo_frames: Frames<Cargo>,
    connections: Vec<Connection>,
}

impl Server {
    pub fn new() -> Result<Self> {
        Ok(Self {
            socket: LossySocket::bind(u64::MAX)?,
            entities: BTreeMap::new(),
            cargoes: Vec::new(),
            world_frames: Frames::new(),
            cargo_frames: Frames::new(),
            connections: Vec::new(),
        })
    }

    /// A real game's transport would first check who is calling.
    pub fn admit(&mut self, address: SocketAddr) {
        let ship = self.connections.len() as u64;
        let mut cargo = Sender::new();
        cargo.set_default_visible(false);
        cargo.set_visible(ship, true);
        let (world, inputs) = (Sender::new(), InputReceiver::new());
        self.connections.push(Connection { address, world, cargo, inputs });
        self.entities
            .insert(ship, Entity::Ship { position: [0.0; 2], name: format!("Ship {ship}") });
        self.cargoes.push(Cargo { fuel: 100.0, mines: 20 });
    }

    pub fn receive(&mut self) -> Result<()> {
        while let Some((datagram, from)) = self.socket.receive()? {
            let connection = self.connections.iter_mut().find(|known| known.address == from);
            let header = pack_core::decode_prefix::<ClientHeader>(&datagram);
            let (Some(connection), Ok((header, len))) = (connection, header) else { continue };
            connection.world.ack(header.world_ack);
            connection.cargo.ack(header.cargo_ack);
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
            let Some(Entity::Ship { position, .. }) = self.entities.get_mut(&(ship as u64)) else {
                return;
            };
            *position = [0, 1].map(|axis| position[axis] + controls.thrust[axis] * 0.3);
            let (position, cargo) = (*position, &mut self.cargoes[ship]);
            cargo.fuel -= 0.1;
            if controls.lay_mine && cargo.mines > 0 {
                cargo.mines -= 1;
                self.entities.insert(mine, Entity::Mine { position });
            }
        }
    }

    pub fn send(&mut self, tick: u64) -> Result<()> {
        self.world_frames.push(tick, self.entities.iter().map(|(id, entity)| (*id, entity)))?;
        self.cargo_frames.push(tick, (0..).zip(&self.cargoes))?;
        for (ship, connection) in (0..).zip(&mut self.connections) {
            let mut cargo = [0; CARGO_BUDGET];
            let cargo_bytes = connection.cargo.write(&self.cargo_frames, &mut cargo)?;
            let header =
                ServerHeader { input_ack: connection.inputs.ack(), cargo_bytes: cargo_bytes as u8 };

            let mut datagram = [0; DATAGRAM_BYTES];
            let mut len = pack_core::encode_into(&header, &mut datagram)?;
            datagram[len..][..cargo_bytes].copy_from_slice(&cargo[..cargo_bytes]);
            len += cargo_bytes;
            let priority = |id| match self.entities[&id] {
                _ if id == ship => ALWAYS,
                Entity::Asteroid { .. } => 1.0,
                Entity::Ship { .. } | Entity::Mine { .. } => 5.0,
            };
            len +=
                connection.world.write_with(&self.world_frames, &mut datagram[len..], priority)?;
            self.socket.send(&datagram[..len], connection.address)?;
        }
        Ok(())
    }
}
