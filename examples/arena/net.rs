//! All the glue between pack and the transport, for both sides.

use std::collections::BTreeMap;
use std::time::Duration;

use pack_core::{TypeSchema, decode, decode_prefix, encode, encode_into};
use pack_stream::{ALWAYS, Frames, InputOptions, InputReceiver, InputSender, Receiver};
use pack_stream::{ReplicationOptions, Sender, Timeline, Translator};
use renet::DefaultChannel::{ReliableOrdered, Unreliable};
use renet::{ConnectionConfig, RenetClient, RenetServer};

use crate::Result;
use crate::game::{TICKS_A_SECOND, World, distance};
use crate::types::{Entity, Event, Input};
use crate::version::Version;

/// With renet's headers and an event or two, it stays within one datagram.
const MESSAGE_BYTES: usize = 1100;

pub struct Server {
    pub transport: RenetServer,
    pub frames: Frames<Entity>,
    /// By client id, which is also the id of the client's player.
    pub peers: BTreeMap<u64, (Sender<Entity>, InputReceiver<Input>)>,
}

impl Server {
    pub fn new() -> Self {
        let transport = RenetServer::new(ConnectionConfig::default());
        Self { transport, frames: Frames::new(), peers: BTreeMap::new() }
    }

    pub fn receive(&mut self) {
        for id in self.transport.clients_id() {
            if let Some(hello) = self.transport.receive_message(id, ReliableOrdered)
                && let Err(error) = self.welcome(id, &hello)
            {
                eprintln!("turned client {id} away: {error}");
                self.transport.disconnect(id);
            }
            let Some((sender, inputs)) = self.peers.get_mut(&id) else { continue };
            while let Some(message) = self.transport.receive_message(id, Unreliable) {
                // What can't be read counts as lost.
                let Ok((ack, len)) = decode_prefix(&message) else { continue };
                sender.ack(ack);
                let _ = inputs.read(&message[len..]);
            }
        }
        self.peers.retain(|&id, _| self.transport.is_connected(id));
    }

    fn welcome(&mut self, id: u64, hello: &[u8]) -> Result<()> {
        let inputs = InputReceiver::for_peer(&TypeSchema::from_bytes(hello)?, InputOptions::new())?;
        let schemas = [TypeSchema::of::<Entity>().to_bytes(), TypeSchema::of::<Event>().to_bytes()];
        self.transport.send_message(id, ReliableOrdered, encode(&schemas)?);
        let mut sender = Sender::new();
        sender.set_owner(id, true);
        self.peers.insert(id, (sender, inputs));
        Ok(())
    }

    /// Each client gets all events, and the entities within `sight` of its player.
    pub fn send(&mut self, world: &World, events: &[Event], sight: f32) -> Result<()> {
        self.frames.push(world.tick, world.entities.iter().map(|(id, entity)| (*id, entity)))?;
        for (&player, (sender, inputs)) in &mut self.peers {
            for event in events {
                self.transport.send_message(player, ReliableOrdered, encode(event)?);
            }
            let eye = world.entities[&player].position();
            let away = |entity: &Entity| distance(entity.position(), eye);
            let near = world.entities.iter().filter(|(_, entity)| away(entity) < sight);
            sender.set_visible_only(near.map(|(id, _)| *id));
            let priority = |id| match world.entities.get(&id) {
                Some(entity) if id != player => 1.0 / (1.0 + away(entity)),
                _ => ALWAYS,
            };
            let mut message = [0; MESSAGE_BYTES];
            let mut len = encode_into(&inputs.ack(), &mut message)?;
            len += sender.write_with(&self.frames, &mut message[len..], priority)?;
            self.transport.send_message(player, Unreliable, message[..len].to_vec());
        }
        Ok(())
    }
}

pub struct Client<V: Version> {
    pub transport: RenetClient,
    pub world: Receiver<V::Entity>,
    pub timeline: Timeline<V::Entity>,
    pub inputs: InputSender<V::Input>,
    pub events: Vec<V::Event>,
    /// `None` until the server's welcome has come.
    translator: Option<Translator<V::Event>>,
}

impl<V: Version> Client<V> {
    pub fn new() -> Self {
        let mut transport = RenetClient::new(ConnectionConfig::default());
        transport.send_message(ReliableOrdered, TypeSchema::of::<V::Input>().to_bytes());
        let (world, inputs, events, translator) = Default::default();
        let timeline = Timeline::new(TICKS_A_SECOND.into());
        Self { transport, world, timeline, inputs, events, translator }
    }

    pub fn receive(&mut self, now: Duration) -> Result<()> {
        while let Some(message) = self.transport.receive_message(ReliableOrdered) {
            if let Some(translator) = &self.translator {
                // An old client skips the events that it doesn't know.
                self.events.extend(translator.decode(&message).ok());
            } else {
                let [entity, event]: [Vec<u8>; 2] = decode(&message)?;
                let entity = TypeSchema::from_bytes(&entity)?;
                self.world = Receiver::for_peer(&entity, ReplicationOptions::new())?;
                self.translator = Some(Translator::new(&TypeSchema::from_bytes(&event)?)?);
            }
        }
        while let Some(message) = self.transport.receive_message(Unreliable) {
            let Ok((ack, len)) = decode_prefix(&message) else { continue };
            self.inputs.ack(ack);
            if self.translator.is_some() && self.world.read(&message[len..]).is_ok() {
                self.timeline.observe_at(&self.world, now);
            }
        }
        Ok(())
    }

    pub fn send(&mut self) -> Result<()> {
        let mut message = [0; MESSAGE_BYTES];
        let mut len = encode_into(&self.world.ack(), &mut message)?;
        len += self.inputs.write(&mut message[len..])?;
        self.transport.send_message(Unreliable, message[..len].to_vec());
        Ok(())
    }
}
