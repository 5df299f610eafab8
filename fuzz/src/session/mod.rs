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

/// The receiver has a twin, which is spared whatever is refused or stale. As long as the two hold
/// the same entities, those have left no trace in them.
pub struct Session<'a, T> {
    story: &'a [World<T>],
    tick: u64,
    frames: Frames<T>,
    model: Option<Model<T>>,
    pub sender: Sender<T>,
    pub receivers: [Receiver<T>; 2],
    /// It may get packets that the client does not, and so gives sound acks that are lies.
    pub eavesdropper: Receiver<T>,
    pub key: Key,
    /// The acks make no offer of format 2.
    pub keeps_to_format_1: bool,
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
            model: model.cloned(),
            sender: Sender::with_options(OPTIONS, model),
            receivers: [(); 2].map(|()| Receiver::with_options(OPTIONS, model)),
            eavesdropper: Receiver::with_options(OPTIONS, model),
            key: Key::default(),
            keeps_to_format_1: false,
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
        let mut packet = vec![0; budget];
        let len = accepted(self.sender.write(&self.frames, &mut packet));
        packet.truncate(len.unwrap_or(0));
        packet
    }

    pub fn deliver(&mut self, packet: &[u8], honest: bool) {
        let [receiver, twin] = &mut self.receivers;
        let ack = receiver.ack();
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
        }
        // A forgery that is refused may still make the receiver ask for another epoch.
        self.honest &= honest || !applied && receiver.ack() == ack;
        let state = |of: &Receiver<T>| (of.tick(), of.complete_tick(), of.len());
        assert_eq!(state(receiver), state(twin));
        twin.iter().for_each(|(id, value)| assert_same(&receiver.get(id), &Some(value)));
        if applied {
            self.follow_events();
            self.assert_true_to_the_server();
        }
    }

    pub fn acknowledge(&mut self, ack: Ack, honest: bool) {
        let ack = if self.keeps_to_format_1 { self.key.without_offer(ack) } else { ack };
        let is_accepted = self.sender.ack(ack) == AckStatus::Accepted;
        self.honest &= honest || !is_accepted;
    }

    /// Format 1 makes no promises after this.
    pub fn rebuild(&mut self, sender: bool) {
        self.honest &= !self.keeps_to_format_1;
        if sender {
            self.sender = Sender::with_options(OPTIONS, self.model.as_ref());
        } else {
            self.receivers = [(); 2].map(|()| Receiver::with_options(OPTIONS, self.model.as_ref()));
            self.alive.clear();
        }
    }

    pub fn reset_receiver(&mut self) {
        self.receivers.iter_mut().for_each(Receiver::reset);
        self.follow_events();
    }

    /// Writes a packet and its ack, and loses neither.
    pub fn round_trip(&mut self, budget: usize) {
        let packet = self.write(budget);
        self.deliver(&packet, true);
        accepted(self.eavesdropper.read(&packet));
        self.acknowledge(self.receivers[0].ack(), true);
    }

    /// Unless a lie was believed, the client soon has the server's world.
    pub fn assert_recovers(mut self) {
        self.advance();
        let caught_up = (0..if self.honest { 80 } else { 2 }).any(|_| {
            self.round_trip(FULL_BUDGET);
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
