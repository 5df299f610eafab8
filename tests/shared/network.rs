//! One direction of a link that loses, repeats and reorders.

use fastrand::Rng;

#[derive(Clone, Copy)]
pub struct Weather {
    pub loss: f64,
    pub duplication: f64,
    /// The least and the most ticks on the way.
    pub delay: (u64, u64),
}

impl Weather {
    pub const CLEAR: Self = Self { loss: 0.0, duplication: 0.0, delay: (1, 1) };
    pub const OUTAGE: Self = Self { loss: 1.0, ..Self::CLEAR };

    pub fn random(random: &mut Rng) -> Self {
        let least = random.u64(1..8);
        let delay = (least, least + [0, 3, 20, 100][random.usize(..4)]);
        match random.u8(..6) {
            0 => Self::OUTAGE,
            1 => Self::CLEAR,
            _ => Self { loss: random.f64() / 2.0, duplication: 0.2, delay },
        }
    }
}

pub struct Network<M> {
    pub weather: Weather,
    on_the_way: Vec<(u64, M)>,
    now: u64,
}

impl<M: Clone> Network<M> {
    pub fn new(weather: Weather) -> Self {
        Self { weather, on_the_way: Vec::new(), now: 0 }
    }

    pub fn send(&mut self, random: &mut Rng, message: M) {
        let Weather { loss, duplication, delay } = self.weather;
        for _ in 0..1 + usize::from(random.f64() < duplication) {
            if random.f64() >= loss {
                self.on_the_way.push((self.now + random.u64(delay.0..=delay.1), message.clone()));
            }
        }
    }

    /// Lets a tick pass, and returns what arrives.
    pub fn advance(&mut self) -> Vec<M> {
        self.now += 1;
        let due = self.on_the_way.extract_if(.., |(at, _)| *at <= self.now);
        due.map(|(_, message)| message).collect()
    }
}
