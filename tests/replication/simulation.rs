//! A changing world over a link in every kind of weather.
//!
//! `SIMULATED_PACKETS` sets the packets of each test, for a longer run in a release build.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use fastrand::Rng;
use pack_core::Pack;
use pack_stream::{
    ALWAYS, Ack, AckStatus, EntityEvent, Model, PacketStatus, ReplicationOptions, Trainer,
};

use crate::network::{Network, Weather};
use crate::shapes::{Thing, Walker};
use crate::support::{Session, held, snapped};

/// Few enough that they are reused all the time.
const IDS: u64 = 60;

struct Kind<T> {
    spawn: fn(&mut Rng) -> T,
    change: fn(&mut T, &mut Rng),
}

const THINGS: Kind<Thing> = Kind { spawn: Thing::random, change: Thing::change };
const WALKERS: Kind<Walker> = Kind { spawn: Walker::random, change: Walker::change };

struct Simulation<T> {
    random: Rng,
    session: Session<T>,
    hidden: BTreeSet<u64>,
    down: Network<Vec<u8>>,
    up: Network<Vec<u8>>,
    /// What the client should see at each tick.
    truth: BTreeMap<u64, BTreeMap<u64, T>>,
    /// The world as the events tell it, and each entity's last update.
    told: BTreeMap<u64, T>,
    updated: BTreeMap<u64, u64>,
    packets: usize,
}

impl<T: Pack + Clone + Debug + PartialEq> Simulation<T> {
    fn new(seed: u64, model: Option<&Model<T>>) -> Self {
        let mut random = Rng::with_seed(seed);
        let options = ReplicationOptions::new().history(random.usize(1..20));
        let options = options.max_entities(if random.bool() { IDS as usize } else { 1000 });
        let (down, up) = (Network::new(Weather::CLEAR), Network::new(Weather::CLEAR));
        let (hidden, truth, told, updated) = Default::default();
        let session = Session::with(options, model, []);
        Self { random, session, hidden, down, up, truth, told, updated, packets: 0 }
    }

    fn change_world(&mut self, kind: &Kind<T>, churn: u32) {
        let (random, session) = (&mut self.random, &mut self.session);
        for (id, value) in &mut session.world {
            if (id + session.tick / 64) % 4 != 0 {
                (kind.change)(value, random);
            }
        }
        for _ in 0..churn {
            let id = random.u64(..IDS);
            match random.u8(..16) {
                0 => drop(session.world.remove(&id)),
                1 => drop(self.hidden.insert(id)),
                2..6 => drop(self.hidden.remove(&id)),
                _ => drop(session.world.entry(id).or_insert_with(|| (kind.spawn)(random))),
            }
            session.sender.set_visible(id, !self.hidden.contains(&id));
        }
    }

    fn tick(&mut self, ranked: bool) {
        let (random, session) = (&mut self.random, &mut self.session);
        session.tick += [0, 0, 0, 0, 0, 0, 1, 300][random.usize(..8)];
        assert_eq!(session.push(), []);
        let visible = session.world.iter().filter(|(id, _)| !self.hidden.contains(id));
        self.truth.insert(session.tick, visible.map(|(id, value)| (*id, snapped(value))).collect());

        for _ in 0..[0, 1, 1, 1, 1, 2][random.usize(..6)] {
            let mut packet = vec![0; session.budget];
            let priority = |id| if id == 0 { ALWAYS } else { (id % 7) as f32 };
            let len = match ranked {
                true => session.sender.write_with(&session.frames, &mut packet, priority),
                false => session.sender.write(&session.frames, &mut packet),
            };
            packet.truncate(len.unwrap());
            self.down.send(random, packet);
            self.packets += 1;
        }
        for packet in self.down.advance() {
            if self.session.receiver.read(&packet).unwrap() == PacketStatus::Applied {
                self.check();
            }
        }
        self.up.send(&mut self.random, pack_core::encode(&self.session.receiver.ack()).unwrap());
        for bytes in self.up.advance() {
            let ack: Ack = pack_core::decode(&bytes).unwrap();
            assert_ne!(self.session.sender.ack(ack), AckStatus::Refused);
        }
    }

    fn check(&mut self) {
        let receiver = &self.session.receiver;
        for &event in receiver.events() {
            let value = |id| receiver.get(id).unwrap().clone();
            match event {
                EntityEvent::Spawned(id) => assert_eq!(self.told.insert(id, value(id)), None),
                EntityEvent::Changed(id) => {
                    assert_ne!(self.told.insert(id, value(id)).unwrap(), value(id))
                }
                EntityEvent::Despawned(id) => assert!(self.told.remove(&id).is_some()),
                _ => unreachable!(),
            }
        }
        assert_eq!(self.told, held(receiver));
        for (id, value) in receiver.iter() {
            let tick = receiver.updated_at(id).unwrap();
            assert_eq!(self.truth[&tick].get(&id), Some(value));
            assert!(self.updated.insert(id, tick) <= Some(tick), "{id} went back in time");
        }
        if receiver.complete_tick() == receiver.tick() {
            assert_eq!(self.told, self.truth[&receiver.tick().unwrap()]);
        }
    }

    fn run(mut self, kind: &Kind<T>) -> usize {
        for _ in 0..4 {
            self.down.weather = Weather::random(&mut self.random);
            self.up.weather = Weather::random(&mut self.random);
            self.session.budget = [30, 80, 200, 1200][self.random.usize(..4)];
            let (ranked, churn) = (self.random.bool(), [1, 1, 4, 40][self.random.usize(..4)]);
            for _ in 0..self.random.usize(20..150) {
                self.change_world(kind, churn);
                self.tick(ranked);
            }
        }
        (self.down.weather, self.up.weather, self.session.budget) =
            (Weather::CLEAR, Weather::CLEAR, 200);
        for _ in 0..50 {
            self.tick(false);
        }
        assert_eq!(self.told, self.truth[&self.session.tick]);
        assert_eq!(self.session.sender.stats().sent, 0);
        self.packets
    }
}

fn simulate<T: Pack + Clone + Debug + PartialEq>(
    first_seed: u64,
    kind: &Kind<T>,
    model: Option<&Model<T>>,
) {
    let wanted = std::env::var("SIMULATED_PACKETS").map_or(2500, |count| count.parse().unwrap());
    let (mut seed, mut packets) = (first_seed, 0);
    while packets < wanted {
        println!("seed {seed}");
        packets += Simulation::new(seed, model).run(kind);
        seed += 1;
    }
}

#[test]
fn an_enum_survives_any_weather() {
    simulate(0, &THINGS, None);
}

#[test]
fn a_struct_survives_any_weather() {
    simulate(1 << 20, &WALKERS, None);
}

#[test]
fn a_model_survives_any_weather() {
    let (mut random, mut trainer) = (Rng::with_seed(0), Trainer::new(4));
    let mut world: Vec<_> = (0..20).map(|_| Thing::random(&mut random)).collect();
    for tick in 0..100 {
        world.iter_mut().for_each(|thing| thing.change(&mut random));
        trainer.push(tick, (0..).zip(&world)).unwrap();
    }
    simulate(2 << 20, &THINGS, Some(&trainer.finish()));
}
