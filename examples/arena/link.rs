//! One direction of a bad link, in place of a socket. It loses, repeats, delays and reorders.

const LOSS: f64 = 0.05;
const REPEATS: f64 = 0.01;
const DELAY_TICKS: u64 = 3;
/// The share of datagrams that take up to two ticks more.
const LATE: f64 = 0.05;

pub struct Link {
    random: fastrand::Rng,
    /// Each with the tick at which it arrives.
    in_flight: Vec<(u64, Vec<u8>)>,
    pub bytes: usize,
}

impl Link {
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), in_flight: Vec::new(), bytes: 0 }
    }

    pub fn send(&mut self, tick: u64, datagrams: Vec<Vec<u8>>) {
        for datagram in datagrams {
            self.bytes += datagram.len();
            let fate = self.random.f64();
            for _ in 0..u8::from(fate >= LOSS) + u8::from(fate >= 1.0 - REPEATS) {
                let jitter = if self.random.f64() < LATE { self.random.u64(1..=2) } else { 0 };
                self.in_flight.push((tick + DELAY_TICKS + jitter, datagram.clone()));
            }
        }
    }

    pub fn receive(&mut self, tick: u64) -> impl Iterator<Item = Vec<u8>> {
        self.in_flight.extract_if(.., move |(due, _)| *due <= tick).map(|(_, datagram)| datagram)
    }
}
