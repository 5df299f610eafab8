//! Sends a player's controls, and follows the server's world.

use std::net::SocketAddr;

use pack_stream::{EntityEvent, InputSender, Receiver};

use crate::Result;
use crate::game::{Cargo, ClientHeader, Controls, DATAGRAM_BYTES, Entity, ServerHeader};
use crate::socket::LossySocket;

pub struct Client {
    pub socket: LossySocket,
    pub world: Receiver<Entity>,
    pub cargo: Receiver<Cargo>,
    pub inputs: InputSender<Controls>,
    pub despawns: usize,
    server: SocketAddr,
}

impl Client {
    pub fn new(server: SocketAddr, seed: u64) -> Result<Self> {
        let (world, cargo, inputs) = Default::default();
        Ok(Self { socket: LossySocket::bind(seed)?, world, cargo, inputs, despawns: 0, server })
    }

    pub fn send(&mut self) -> Result<()> {
        let header = ClientHeader { world_ack: self.world.ack(), cargo_ack: self.cargo.ack() };
        let mut datagram = [0; DATAGRAM_BYTES];
        let mut len = pack_core::encode_into(&header, &mut datagram)?;
        len += self.inputs.write(&mut datagram[len..])?;
        Ok(self.socket.send(&datagram[..len], self.server)?)
    }

    pub fn receive(&mut self) -> Result<()> {
        while let Some((datagram, from)) = self.socket.receive()? {
            if from == self.server
                && let Err(error) = self.read(&datagram)
            {
                eprintln!("ignored a packet: {error}");
            }
        }
        Ok(())
    }

    fn read(&mut self, datagram: &[u8]) -> Result<()> {
        let (header, len) = pack_core::decode_prefix::<ServerHeader>(datagram)?;
        let packets = datagram[len..].split_at_checked(header.cargo_bytes.into());
        let (cargo, world) = packets.ok_or("the datagram is cut short")?;
        self.inputs.ack(header.input_ack);
        self.cargo.read(cargo)?;
        self.world.read(world)?;
        let events = self.world.events().iter();
        self.despawns += events.filter(|event| matches!(event, EntityEvent::Despawned(_))).count();
        Ok(())
    }
}
