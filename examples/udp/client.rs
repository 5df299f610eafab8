//! Sends a player's controls, and follows the server's world.

use std::net::SocketAddr;

use pack_stream::{InputSender, Receiver};

use crate::Result;
use crate::game::{Controls, DATAGRAM_BYTES, Entity};
use crate::socket::LossySocket;

pub struct Client {
    pub socket: LossySocket,
    pub world: Receiver<Entity>,
    pub inputs: InputSender<Controls>,
    pub despawns: usize,
    server: SocketAddr,
}

impl Client {
    pub fn new(server: SocketAddr, seed: u64) -> Result<Self> {
        let (world, inputs) = Default::default();
        Ok(Self { socket: LossySocket::bind(seed)?, world, inputs, despawns: 0, server })
    }

    pub fn send(&mut self) -> Result<()> {
        let mut datagram = [0; DATAGRAM_BYTES];
        let mut len = pack_core::encode_into(&self.world.ack(), &mut datagram)?;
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
        let (ack, len) = pack_core::decode_prefix(datagram)?;
        self.inputs.ack(ack);
        self.world.read(&datagram[len..])?;
        self.despawns += self.world.despawns().len();
        Ok(())
    }
}
