//! A loopback socket that loses some of what it sends.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

pub const LOSS: f32 = 0.2;
/// On Windows, reading a datagram into a buffer that is too short is an error.
const LONGEST_DATAGRAM: usize = 1 << 16;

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
        if self.random.f32() < LOSS {
            return Ok(());
        }
        match self.socket.send_to(datagram, to) {
            // A full buffer is one more way to lose a datagram.
            Err(error) if error.kind() != ErrorKind::WouldBlock && !is_about_a_peer(&error) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// The next datagram that is waiting, if any.
    pub fn receive(&self) -> io::Result<Option<(Vec<u8>, SocketAddr)>> {
        let mut datagram = [0; LONGEST_DATAGRAM];
        loop {
            match self.socket.recv_from(&mut datagram) {
                Ok((len, from)) => return Ok(Some((datagram[..len].to_vec(), from))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
                Err(error) if is_about_a_peer(&error) => {}
                Err(error) => return Err(error),
            }
        }
    }
}

/// Windows reports on the next read that an earlier datagram found no one listening. The socket is
/// still good.
fn is_about_a_peer(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::ConnectionRefused)
}
