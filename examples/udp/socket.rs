//! A loopback socket that loses some of what it sends.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use crate::game::DATAGRAM_BYTES;

pub const LOSS: f32 = 0.2;

pub struct LossySocket {
    socket: UdpSocket,
    random: fastrand::Rng,
    /// Lost ones included.
    pub bytes_sent: usize,
}

impl LossySocket {
    pub fn bind(seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, random: fastrand::Rng::with_seed(seed), bytes_sent: 0 })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    pub fn send(&mut self, datagram: &[u8], to: SocketAddr) -> io::Result<()> {
        self.bytes_sent += datagram.len();
        if self.random.f32() >= LOSS {
            self.socket.send_to(datagram, to)?;
        }
        Ok(())
    }

    /// The next datagram that is waiting, if any.
    pub fn receive(&self) -> io::Result<Option<(Vec<u8>, SocketAddr)>> {
        let mut datagram = [0; DATAGRAM_BYTES];
        match self.socket.recv_from(&mut datagram) {
            Ok((len, from)) => Ok(Some((datagram[..len].to_vec(), from))),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}
