use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::time::UNIX_EPOCH;

use pack_stream::Receiver;
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport, NetcodeTransportError};

use crate::Result;
use crate::protocol::{Command, Ship, TICK, protocol_id};

/// Loopback loses nothing, so the client throws away one packet in so many.
const LOSS_PERIOD: u32 = 5;

pub struct Client {
    renet: RenetClient,
    transport: NetcodeClientTransport,
    packets: u32,
    pub ships: Receiver<Ship>,
}

impl Client {
    pub fn new(socket: UdpSocket, server_addr: SocketAddr) -> Result<Self> {
        let authentication = ClientAuthentication::Unsecure {
            client_id: 1,
            protocol_id: protocol_id(),
            server_addr,
            user_data: None,
        };
        Ok(Self {
            renet: RenetClient::new(ConnectionConfig::default()),
            transport: NetcodeClientTransport::new(UNIX_EPOCH.elapsed()?, authentication, socket)?,
            packets: 0,
            ships: Receiver::new(),
        })
    }

    pub fn update(&mut self, steering: f32) -> Result {
        self.renet.update(TICK);
        match self.transport.update(TICK, &mut self.renet) {
            // Windows reports so that a datagram found no one listening. A timeout tells the rest.
            Err(NetcodeTransportError::IO(error)) if error.kind() == ErrorKind::ConnectionReset => {
            }
            updated => updated?,
        }
        while let Some(packet) = self.renet.receive_message(DefaultChannel::Unreliable) {
            self.packets += 1;
            if !self.packets.is_multiple_of(LOSS_PERIOD) {
                self.ships.read(&packet)?;
            }
        }
        if self.renet.is_connected() {
            let command = Command { ack: self.ships.ack(), steering };
            self.renet.send_message(DefaultChannel::Unreliable, pack_core::encode(&command)?);
            self.transport.send_packets(&mut self.renet)?;
        }
        Ok(())
    }
}
