//! Packets, acks and inputs, between a peer of each version.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::domain::ANY;
use crate::types::Entity;
use crate::value::{Change, Value, assert_arrived};

pub type World = BTreeMap<u64, Entity>;

/// One world for each tick. Entities change, spawn and despawn.
pub fn history() -> Vec<World> {
    let mut random = Rng::with_seed(1);
    let mut world: World = (0..12).map(|id| (id, Entity::sample(&mut random, ANY))).collect();
    let tick = |_| {
        for entity in world.values_mut() {
            (0..random.u8(..5)).for_each(|_| entity.change(&mut random, ANY, Change::Nudge));
        }
        let id = random.u64(..40);
        if world.remove(&id).is_none() && random.bool() {
            world.insert(id, Entity::sample(&mut random, ANY));
        }
        world.clone()
    };
    (0..60).map(tick).collect()
}

pub fn entities(world: &World) -> impl Iterator<Item = (u64, &Entity)> {
    world.iter().map(|(&id, entity)| (id, entity))
}

fn released_model(history: &[World]) -> Vec<u8> {
    let mut trainer = old_stream::Trainer::<Entity>::new(2);
    for (tick, world) in (0..).zip(history) {
        trainer.push(tick, entities(world)).unwrap();
    }
    old_core::encode(&trainer.finish()).unwrap()
}

macro_rules! crossing {
    ($module:ident: $from_core:ident $from:ident => $to_core:ident $to:ident) => {
        mod $module {
            use super::*;

            /// Some packets and acks are lost, and some packets have too little room.
            fn replicate(mut sender: $from::Sender<Entity>, mut receiver: $to::Receiver<Entity>) {
                let (mut frames, mut packet) = ($from::Frames::new(), [0; 16_384]);
                let mut complete = 0;
                for (tick, world) in (0..).zip(&history()) {
                    frames.push(tick, entities(world)).unwrap();
                    let budget = if tick % 11 == 5 { 400 } else { packet.len() };
                    let len = sender.write(&frames, &mut packet[..budget]).unwrap();
                    if tick % 7 == 3 {
                        continue;
                    }
                    receiver.read(&packet[..len]).unwrap();
                    if receiver.complete_tick() == Some(tick) {
                        complete += 1;
                        assert_eq!(receiver.len(), world.len());
                        for (id, entity) in entities(world) {
                            assert_arrived(receiver.get(id).unwrap(), entity);
                        }
                    }
                    if tick % 3 != 0 {
                        let ack = $to_core::encode(&receiver.ack()).unwrap();
                        let status = sender.ack($from_core::decode(&ack).unwrap());
                        assert_ne!(status, $from::AckStatus::Refused);
                    }
                }
                assert!(complete >= 40, "only {complete} ticks arrived whole");
            }

            #[test]
            fn packets_and_acks() {
                replicate($from::Sender::new(), $to::Receiver::new());
            }

            #[test]
            fn packets_under_the_releases_model() {
                let model = released_model(&history()[..30]);
                let sender = $from::Sender::with_model(&$from_core::decode(&model).unwrap());
                replicate(sender, $to::Receiver::with_model(&$to_core::decode(&model).unwrap()));
            }

            #[test]
            fn inputs_and_acks() {
                let (mut client, mut server) =
                    ($from::InputSender::new(), $to::InputReceiver::new());
                let (mut random, mut packet) = (Rng::with_seed(1), [0; 4096]);
                let (mut input, mut sent, mut received) =
                    (Entity::sample(&mut random, ANY), vec![], 0);
                for tick in 0..40 {
                    input.change(&mut random, ANY, Change::Nudge);
                    client.push(tick, &input).unwrap();
                    sent.push(input.clone());
                    let len = client.write(&mut packet).unwrap();
                    if tick % 5 == 2 {
                        continue;
                    }
                    server.read(&packet[..len]).unwrap();
                    while let Some(event) = server.pop() {
                        let $to::InputEvent::Input { tick, value } = event else {
                            panic!("{event:?}")
                        };
                        assert_arrived(&value, &sent[tick as usize]);
                        received += 1;
                    }
                    let ack = $to_core::encode(&server.ack()).unwrap();
                    assert_ne!(
                        client.ack($from_core::decode(&ack).unwrap()),
                        $from::AckStatus::Refused
                    );
                }
                assert_eq!(received, sent.len());
            }
        }
    };
}

crossing!(from_the_release: old_core old_stream => pack_core pack_stream);
crossing!(to_the_release: pack_core pack_stream => old_core old_stream);
