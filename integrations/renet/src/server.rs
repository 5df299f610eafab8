use std::collections::HashMap;
use std::net::UdpSocket;
use std::time::UNIX_EPOCH;

use glam::Vec3;
use pack_stream::{Frames, Sender};
use renet::{ClientId, ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use crate::Result;
use crate::protocol::{Command, Ship, TICK, protocol_id};

/// Under the size at which renet splits a message, since losing one slice would lose them all.
const BUDGET: usize = 1100;

pub struct Server {
    renet: RenetServer,
    transport: NetcodeServerTransport,
    frames: Frames<Ship>,
    senders: HashMap<ClientId, Sender<Ship>>,
    tick: u64,
    steering: f32,
    pub ships: Vec<Ship>,
}

impl Server {
    pub fn new(socket: UdpSocket, ships: Vec<Ship>) -> Result<Self> {
        let config = ServerConfig {
            current_time: UNIX_EPOCH.elapsed()?,
            max_clients: 8,
            protocol_id: protocol_id(),
            public_addresses: vec![socket.local_addr()?],
            authentication: ServerAuthentication::Unsecure,
        };
        Ok(Self {
            renet: RenetServer::new(ConnectionConfig::default()),
            transport: NetcodeServerTransport::new(config, socket)?,
            frames: Frames::new(),
            senders: HashMap::new(),
            tick: 0,
            steering: 0.0,
            ships,
        })
    }

    pub fn fly(&mut self) {
        for ship in &mut self.ships {
            ship.heading += 3.0 * self.steering;
            let (sin, cos) = ship.heading.to_radians().sin_cos();
            ship.position += Vec3::new(cos, 0.0, sin) * 0.4;
        }
    }

    pub fn receive(&mut self) -> Result {
        self.renet.update(TICK);
        self.transport.update(TICK, &mut self.renet)?;
        while let Some(event) = self.renet.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    self.senders.insert(client_id, Sender::new())
                }
                ServerEvent::ClientDisconnected { client_id, .. } => {
                    self.senders.remove(&client_id)
                }
            };
        }
        for (&client, sender) in &mut self.senders {
            while let Some(bytes) = self.renet.receive_message(client, DefaultChannel::Unreliable) {
                match pack_core::decode::<Command>(&bytes) {
                    Ok(command) => {
                        sender.ack(command.ack);
                        self.steering = command.steering;
                    }
                    Err(error) => {
                        eprintln!("dropping client {client}: {error}");
                        self.renet.disconnect(client);
                    }
                }
            }
        }
        Ok(())
    }

    /// Sends every client this tick's state, and returns the number of bytes.
    pub fn send(&mut self) -> Result<usize> {
        self.tick += 1;
        self.frames.push(self.tick, (0..).zip(&self.ships))?;
        for (id, error) in self.frames.rejections() {
            eprintln!("ship {id} keeps its last good value: {error}");
        }
        let (mut packet, mut sent) = ([0; BUDGET], 0);
        for (&client, sender) in &mut self.senders {
            let len = sender.write(&self.frames, &mut packet)?;
            // Unreliable is right: a later packet makes up for a lost one, and none waits.
            self.renet.send_message(client, DefaultChannel::Unreliable, packet[..len].to_vec());
            sent += len;
        }
        self.transport.send_packets(&mut self.renet);
        Ok(sent)
    }
}
