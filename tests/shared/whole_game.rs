//! A game under loss, reordering, duplication, damage, outages and restarts.
//!
//! The module that includes this names each side's crates, so that either can be the release's.
//! `SIMULATED_PACKETS` sets the packets, for a longer run in a release build.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;

use super::{
    BOTH_ARE_NEW, Unit, client_core, client_stream, server_core, server_stream, set_owner,
};
use crate::network::{Network, Weather};

/// Few enough that they are reused all the time.
const IDS: u64 = 24;

type World = BTreeMap<u64, Rc<Unit>>;

impl Unit {
    fn random(random: &mut Rng) -> Self {
        let items = if BOTH_ARE_NEW && random.u8(..12) == 0 { random.u16(..900) } else { 2 };
        Self {
            position: [random.i16(..).into(), 0.0],
            ammo: Some(30),
            bag: (0..items).map(|key| (key * 7, random.u16(..))).collect(),
            log: Vec::new(),
        }
    }

    fn change(&mut self, random: &mut Rng) {
        self.position[0] += f32::from(random.u8(3..6)) / 4.0;
        match random.u8(..24) {
            0..3 => self.ammo = Some(random.u8(..)),
            3 => {
                self.bag.pop_first();
                self.bag.insert(random.u16(..), random.u16(..));
            }
            4 => {
                self.log.drain(..self.log.len() / 4);
                self.log.push(random.u32(..));
            }
            _ => {}
        }
    }
}

struct Game {
    random: Rng,
    tick: u64,
    connection: u64,
    world: World,
    hidden: BTreeSet<u64>,
    owned: BTreeSet<u64>,
    frames: server_stream::Frames<Unit>,
    sender: server_stream::Sender<Unit>,
    receiver: client_stream::Receiver<Unit>,
    down: Network<Vec<u8>>,
    up: Network<Vec<u8>>,
    /// What the client may see at each tick. A server that restarts may reach a tick again.
    truth: BTreeMap<u64, Vec<(World, BTreeSet<u64>)>>,
    packets: usize,
}

impl Game {
    fn new(seed: u64) -> Self {
        let (world, hidden, owned, frames, sender, receiver, truth) = Default::default();
        let (down, up) = (Network::new(Weather::CLEAR), Network::new(Weather::CLEAR));
        let (random, tick, connection, packets) = (Rng::with_seed(seed), 0, 0, 0);
        Self {
            random,
            tick,
            connection,
            world,
            hidden,
            owned,
            frames,
            sender,
            receiver,
            down,
            up,
            truth,
            packets,
        }
    }

    fn change_world(&mut self) {
        let random = &mut self.random;
        for (id, unit) in &mut self.world {
            if (id + self.tick / 32).is_multiple_of(3) {
                Rc::make_mut(unit).change(random);
            }
        }
        let id = random.u64(..IDS);
        match random.u8(..24) {
            0 => drop(self.world.remove(&id)),
            1 => drop(self.hidden.insert(id)),
            2..6 => drop(self.hidden.remove(&id)),
            6 | 7 => drop(self.owned.insert(id)),
            8 | 9 => drop(self.owned.remove(&id)),
            _ => drop(self.world.entry(id).or_insert_with(|| Unit::random(random).into())),
        }
        self.tell_sender_of(id);
    }

    fn tell_sender_of(&mut self, id: u64) {
        self.sender.set_visible(id, !self.hidden.contains(&id));
        set_owner(&mut self.sender, id, self.owned.contains(&id));
    }

    fn restart_server(&mut self) {
        let options = server_stream::ReplicationOptions::new().connection(self.connection);
        self.frames = server_stream::Frames::new();
        self.sender = server_stream::Sender::with_options(options, None);
        (0..IDS).for_each(|id| self.tell_sender_of(id));
        self.tick = [0, self.tick][self.random.usize(..2)];
    }

    fn restart_client(&mut self) {
        let options = client_stream::ReplicationOptions::new().connection(self.connection);
        self.receiver = client_stream::Receiver::with_options(options, None);
    }

    fn restart(&mut self) {
        match self.random.u8(..8) {
            0 => self.sender.reset(),
            1 => self.receiver.reset(),
            2 => {
                self.connection += 1;
                self.restart_server();
                self.restart_client();
            }
            // The release can't tell that its peer has been rebuilt.
            3 if BOTH_ARE_NEW => self.restart_server(),
            4 if BOTH_ARE_NEW => self.restart_client(),
            _ => {}
        }
    }

    fn damaged(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        // The release takes a flip in a packet's first bytes for a change of its number.
        let first = if BOTH_ARE_NEW { 0 } else { 4.min(bytes.len() - 1) };
        let at = self.random.usize(first..bytes.len());
        bytes[at] ^= 1 << self.random.u8(..8);
        bytes
    }

    fn play_tick(&mut self, budget: usize, ranked: bool) {
        self.tick += 1;
        let units = self.world.iter().map(|(id, unit)| (*id, &**unit));
        assert_eq!(self.frames.push(self.tick, units).unwrap(), []);
        let mut visible = self.world.clone();
        visible.retain(|id, _| !self.hidden.contains(id));
        self.truth.entry(self.tick).or_default().push((visible, self.owned.clone()));

        let mut packet = vec![0; budget];
        let len = match ranked {
            true => self.sender.write_with(&self.frames, &mut packet, |id| (id % 7) as f32),
            false => self.sender.write(&self.frames, &mut packet),
        };
        packet.truncate(len.unwrap());
        self.down.send(&mut self.random, packet);
        self.packets += 1;
        for packet in self.down.advance() {
            if self.random.u8(..10) == 0 {
                let damaged = self.damaged(&packet);
                assert!(self.receiver.read(&damaged).is_err(), "a flipped bit went unnoticed");
            }
            match self.receiver.read(&packet) {
                Ok(client_stream::PacketStatus::Applied) => self.check(),
                Ok(_) | Err(client_stream::ReplicationError::Unrecognized) => {}
                Err(error) => panic!("{error}"),
            }
        }
        self.up.send(&mut self.random, client_core::encode(&self.receiver.ack()).unwrap());
        for ack in self.up.advance() {
            let ack = if self.random.u8(..20) == 0 { self.damaged(&ack) } else { ack };
            if let Ok(ack) = server_core::decode(&ack) {
                self.sender.ack(ack);
            }
        }
    }

    fn holds(&self, id: u64, (world, owned): &(World, BTreeSet<u64>)) -> bool {
        let (Some(held), Some(real)) = (self.receiver.get(id), world.get(&id)) else {
            return false;
        };
        let ammo = real.ammo.filter(|_| owned.contains(&id) || !BOTH_ARE_NEW);
        (held.position, held.ammo, &held.bag, &held.log)
            == (real.position, ammo, &real.bag, &real.log)
    }

    fn holds_all(&self, truth: &(World, BTreeSet<u64>)) -> bool {
        truth.0.len() == self.receiver.len() && truth.0.keys().all(|&id| self.holds(id, truth))
    }

    fn check(&self) {
        for (id, _) in self.receiver.iter() {
            let tick = self.receiver.updated_at(id).unwrap();
            let is_real = self.truth[&tick].iter().any(|truth| self.holds(id, truth));
            assert!(is_real, "the server never had this value of {id} at tick {tick}");
        }
        if let Some(tick) = self.receiver.tick()
            && self.receiver.complete_tick() == Some(tick)
        {
            assert!(self.truth[&tick].iter().any(|truth| self.holds_all(truth)), "at tick {tick}");
        }
    }

    fn run(mut self) -> usize {
        for _ in 0..6 {
            self.restart();
            self.down.weather = Weather::random(&mut self.random);
            self.up.weather = Weather::random(&mut self.random);
            let (budget, ranked) = ([60, 200, 1200][self.random.usize(..3)], self.random.bool());
            for _ in 0..self.random.usize(1..200) {
                self.change_world();
                self.play_tick(budget, ranked);
            }
        }
        (self.down.weather, self.up.weather) = (Weather::CLEAR, Weather::CLEAR);
        (0..250).for_each(|_| self.play_tick(1200, false));
        assert_eq!(self.receiver.complete_tick(), Some(self.tick));
        assert!(self.holds_all(self.truth[&self.tick].last().unwrap()));
        self.packets
    }
}

#[test]
fn no_value_is_wrong_and_the_worlds_converge() {
    let wanted = std::env::var("SIMULATED_PACKETS").map_or(3000, |count| count.parse().unwrap());
    let (mut seed, mut packets) = (0, 0);
    while packets < wanted {
        println!("seed {seed}");
        packets += Game::new(seed).run();
        seed += 1;
    }
}
