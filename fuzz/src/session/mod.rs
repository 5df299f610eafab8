//! A server and a client, between which a target passes what it likes.

pub mod seal;

use std::collections::BTreeSet;

use pack_core::encode;
use pack_stream::{
    Ack, AckStatus, EntityEvent, Frames, Model, PacketStatus, Receiver, ReplicationOptions, Sender,
};

use self::seal::Key;
use crate::laws::{Subject, accepted, assert_round_trip, assert_same};
use crate::samples::{World, borrowed};

pub const OPTIONS: ReplicationOptions =
    ReplicationOptions::new().history(1).max_entities(64).max_entity_bytes(1000);
pub const FULL_BUDGET: usize = 1200;

/// Each side has a twin, which is spared whatever is refused or stale. As long as the twins act
/// alike, those have left no trace.
pub struct Session<'a, T> {
    story: &'a [World<T>],
    tick: u64,
    frames: Frames<T>,
    pub senders: [Sender<T>; 2],
    pub receivers: [Receiver<T>; 2],
    pub key: Key,
    /// The ids that the receiver's events have told of.
    alive: BTreeSet<u64>,
    /// Nothing forged has been accepted.
    honest: bool,
}

impl<'a, T: Subject> Session<'a, T> {
    pub fn new(story: &'a [World<T>], model: Option<&Model<T>>) -> Self {
        Self {
            story,
            tick: 0,
            frames: Frames::with_options(OPTIONS),
            senders: [(); 2].map(|()| Sender::with_options(OPTIONS, model)),
            receivers: [(); 2].map(|()| Receiver::with_options(OPTIONS, model)),
            key: Key::default(),
            alive: BTreeSet::new(),
            honest: true,
        }
    }

    fn world(&self, tick: u64) -> &'a World<T> {
        &self.story[tick as usize % self.story.len()]
    }

    pub fn advance(&mut self) {
        self.tick += 1;
        assert_eq!(self.frames.push(self.tick, borrowed(self.world(self.tick))), Ok(vec![]));
    }

    /// Empty if there is no frame yet, or no room.
    pub fn write(&mut self, budget: usize) -> Vec<u8> {
        let [packet, twin] = self.senders.each_mut().map(|sender| {
            let mut packet = vec![0; budget];
            let len = accepted(sender.write(&self.frames, &mut packet));
            packet.truncate(len.unwrap_or(0));
            packet
        });
        assert_eq!(packet, twin);
        packet
    }

    pub fn deliver(&mut self, packet: &[u8], honest: bool) {
        let [receiver, twin] = &mut self.receivers;
        let status = receiver.read(packet);
        if honest && self.honest {
            let unrecognized = Err(pack_stream::ReplicationError::Unrecognized);
            assert!(status.is_ok() || status == unrecognized, "{status:?}");
        }
        let applied = accepted(status) == Some(PacketStatus::Applied);
        if applied {
            assert_eq!(twin.read(packet), Ok(PacketStatus::Applied));
            assert_eq!(receiver.events(), twin.events());
            self.key.learn(packet, receiver.ack());
            self.honest &= honest;
        }
        let state = |of: &Receiver<T>| (of.ack(), of.tick(), of.complete_tick(), of.len());
        assert_eq!(state(receiver), state(twin));
        twin.iter().for_each(|(id, value)| assert_same(&receiver.get(id), &Some(value)));
        if applied {
            self.follow_events();
            self.assert_true_to_the_server();
        }
    }

    pub fn acknowledge(&mut self, ack: Ack, honest: bool) {
        if self.senders[0].ack(ack) == AckStatus::Accepted {
            assert_eq!(self.senders[1].ack(ack), AckStatus::Accepted);
            self.honest &= honest;
        }
    }

    pub fn reset_receiver(&mut self) {
        self.receivers.iter_mut().for_each(Receiver::reset);
        self.follow_events();
    }

    /// Writes a packet and its ack, and loses neither.
    pub fn round_trip(&mut self) {
        let packet = self.write(FULL_BUDGET);
        self.deliver(&packet, true);
        self.acknowledge(self.receivers[0].ack(), true);
    }

    /// Unless a lie was believed, the client soon has the server's world.
    pub fn assert_recovers(mut self) {
        self.advance();
        let caught_up = (0..if self.honest { 8 } else { 2 }).any(|_| {
            self.round_trip();
            self.receivers[0].complete_tick() == Some(self.tick)
        });
        assert!(caught_up || !self.honest);
    }

    fn follow_events(&mut self) {
        let receiver = &self.receivers[0];
        for &event in receiver.events() {
            let fits = match event {
                EntityEvent::Spawned(id) => self.alive.insert(id),
                EntityEvent::Changed(id) => self.alive.contains(&id),
                EntityEvent::Despawned(id) => self.alive.remove(&id),
                _ => false,
            };
            assert!(fits, "{event:?} in {:?}", receiver.events());
            if let EntityEvent::Spawned(id) | EntityEvent::Changed(id) = event
                && !self.honest
            {
                receiver.get(id).map(assert_round_trip);
            }
        }
        assert_eq!(self.alive.len(), receiver.len());
        assert!(self.alive.iter().all(|&id| receiver.get(id).is_some()));
    }

    fn assert_true_to_the_server(&self) {
        let receiver = &self.receivers[0];
        if !self.honest {
            return;
        }
        let complete = receiver.complete_tick().filter(|&tick| Some(tick) == receiver.tick());
        assert!(complete.is_none_or(|tick| self.world(tick).len() == receiver.len()));
        for (id, value) in receiver.iter() {
            let world = self.world(complete.or(receiver.updated_at(id)).unwrap());
            let (_, sent) = borrowed(world).find(|&(other, _)| other == id).unwrap();
            assert_eq!(encode(value), encode(sent));
        }
    }
}
