//! A few types, and a server with one client.

use std::collections::BTreeMap;
use std::fmt::Debug;

use pack_core::Pack;
use pack_stream::{
    EntityEvent, Frames, Model, PacketStatus, Receiver, ReplicationOptions, Sender, Trainer,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Pack)]
pub struct Body {
    #[delta(scale = 0.01, predict = linear)]
    pub position: [f32; 3],
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    #[delta]
    pub heading: f32,
    #[pack(range = 0..=100)]
    pub health: u8,
}

impl Body {
    pub fn at(x: f32) -> Self {
        Self { position: [x, 0.0, 0.0], ..Self::default() }
    }

    /// Each id circles at a pace of its own.
    pub fn circling(id: u64, tick: u64) -> Self {
        let angle = (tick * (id % 5 + 1)) as f32 / 200.0 + id as f32;
        let position = [angle.cos() * 30.0, 1.0, angle.sin() * 30.0];
        Self { position, heading: angle.to_degrees(), health: 100 }
    }
}

pub fn circling_model() -> Model<Body> {
    let mut trainer = Trainer::new(1);
    for tick in 0..150 {
        let world: Vec<_> = (0..10).map(|id| Body::circling(id, tick)).collect();
        trainer.push(tick, (0..).zip(&world)).unwrap();
    }
    trainer.finish()
}

pub fn snapped<T: Pack + Clone>(value: &T) -> T {
    let mut value = value.clone();
    pack_core::snap(&mut value);
    value
}

pub fn held<T: Clone>(receiver: &Receiver<T>) -> BTreeMap<u64, T> {
    receiver.iter().map(|(id, value)| (id, value.clone())).collect()
}

pub struct Session<T> {
    pub world: BTreeMap<u64, T>,
    pub tick: u64,
    pub budget: usize,
    pub frames: Frames<T>,
    pub sender: Sender<T>,
    pub receiver: Receiver<T>,
}

impl<T: Pack + Clone + Debug + PartialEq> Session<T> {
    pub fn new(world: impl IntoIterator<Item = (u64, T)>) -> Self {
        Self::with(ReplicationOptions::new(), None, world)
    }

    pub fn with(
        options: ReplicationOptions,
        model: Option<&Model<T>>,
        world: impl IntoIterator<Item = (u64, T)>,
    ) -> Self {
        Self {
            world: world.into_iter().collect(),
            tick: 0,
            budget: 1200,
            frames: Frames::with_options(options),
            sender: Sender::with_options(options, model),
            receiver: Receiver::with_options(options, model),
        }
    }

    /// Starts the next tick, and returns the ids that were rejected.
    pub fn push(&mut self) -> Vec<u64> {
        self.tick += 1;
        self.frames.push(self.tick, self.world.iter().map(|(id, value)| (*id, value))).unwrap()
    }

    pub fn write(&mut self) -> Vec<u8> {
        let mut packet = vec![0; self.budget];
        let len = self.sender.write(&self.frames, &mut packet).unwrap();
        packet[..len].to_vec()
    }

    /// The next tick's packet, which is not delivered.
    pub fn packet(&mut self) -> Vec<u8> {
        assert_eq!(self.push(), []);
        self.write()
    }

    pub fn read(&mut self, packet: &[u8]) -> Vec<EntityEvent> {
        assert_eq!(self.receiver.read(packet), Ok(PacketStatus::Applied));
        self.receiver.events().to_vec()
    }

    /// A tick whose packet arrives, but whose ack is lost.
    pub fn unacked(&mut self) -> Vec<EntityEvent> {
        let packet = self.packet();
        self.read(&packet)
    }

    /// A tick in which nothing is lost. Returns the packet's length.
    pub fn round_trip(&mut self) -> usize {
        let packet = self.packet();
        self.read(&packet);
        self.sender.ack(self.receiver.ack());
        packet.len()
    }

    /// A lossless tick under a priority. Returns the ids that its packet carried.
    pub fn ranked_round_trip(&mut self, priority: impl FnMut(u64) -> f32) -> Vec<u64> {
        self.push();
        let mut packet = vec![0; self.budget];
        let len = self.sender.write_with(&self.frames, &mut packet, priority).unwrap();
        self.read(&packet[..len]);
        self.sender.ack(self.receiver.ack());
        let ids = self.world.keys().copied();
        ids.filter(|&id| self.receiver.updated_at(id) == Some(self.tick)).collect()
    }

    /// Runs lossless ticks until nothing is pending, and returns how many sent anything.
    pub fn settle(&mut self) -> usize {
        let sends = |_: &usize| {
            self.round_trip();
            self.sender.stats().sent > 0
        };
        let ticks = (0..10_000).take_while(sends).count();
        assert!(ticks < 10_000);
        ticks
    }

    #[track_caller]
    pub fn assert_equal(&self) {
        let world: BTreeMap<_, _> =
            self.world.iter().map(|(id, value)| (*id, snapped(value))).collect();
        assert_eq!(held(&self.receiver), world);
    }
}

impl Session<Body> {
    pub fn circle(&mut self) {
        for (id, body) in &mut self.world {
            *body = Body::circling(*id, self.tick);
        }
    }
}

pub fn circlers(count: u64) -> impl Iterator<Item = (u64, Body)> {
    (0..count).map(|id| (id, Body::circling(id, 0)))
}

pub fn random_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
