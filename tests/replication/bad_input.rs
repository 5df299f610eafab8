//! Damaged and forged packets, mismatched peers, and entities that can't be sent.

use fastrand::Rng;
use pack_stream::{
    Frames, Model, PacketStatus, Receiver, ReplicationError, ReplicationOptions, Sender, Trainer,
};

use crate::shapes::Thing;
use crate::support::{Body, Session, circlers, circling_model, held};

#[test]
fn every_cut_and_flipped_bit_is_refused_and_changes_nothing() {
    let model = circling_model();
    for model in [None, Some(&model)] {
        let mut session = Session::with(ReplicationOptions::new(), model, circlers(8));
        for _ in 0..5 {
            session.circle();
            let packet = session.packet();
            let state = |receiver: &Receiver<Body>| {
                (held(receiver), receiver.ack(), receiver.tick(), receiver.events().to_vec())
            };
            let before = state(&session.receiver);
            let cuts = (0..packet.len()).map(|len| packet[..len].to_vec());
            let flips = (0..packet.len() * 8).map(|bit| {
                let mut flipped = packet.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                flipped
            });
            for damaged in cuts.chain(flips).chain([[&packet[..], &[0]].concat()]) {
                assert_eq!(session.receiver.read(&damaged), Err(ReplicationError::Unrecognized));
            }
            assert_eq!(state(&session.receiver), before);
            session.read(&packet);
            session.sender.ack(session.receiver.ack());
            session.assert_equal();
        }
    }
}

/// CRC-32 under the connection number 0.
pub fn checksum(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
    !([0; 8].iter().chain(bytes)).fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// Changes a few bits or the length of all but the first `kept` bytes.
pub fn mutated(random: &mut Rng, packet: &[u8], kept: usize) -> Vec<u8> {
    let mut forged = packet.to_vec();
    for _ in 0..random.usize(1..4) {
        forged[random.usize(kept..packet.len())] ^= 1 << random.u8(..8);
    }
    if random.u8(..4) == 0 {
        forged.resize_with(random.usize(kept..packet.len() + 20), || random.u8(..));
    }
    forged
}

/// A mutated packet with a sound checksum.
fn forged(random: &mut Rng, packet: &[u8]) -> Vec<u8> {
    let mut forged = mutated(random, packet, 4);
    let change = checksum(&packet[3..]) ^ checksum(&forged[3..]);
    (0..3).for_each(|at| forged[at] ^= change.to_le_bytes()[at]);
    forged
}

fn forge_against(model: Option<&Model<Thing>>) {
    let options = ReplicationOptions::new().max_entities(500).max_entity_bytes(1000);
    let (mut applied, mut refused) = (0, 0);
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let world: Vec<_> = (0..12).map(|id| (id, Thing::random(&mut random))).collect();
        let mut session = Session::with(options, model, world);
        'rounds: for _ in 0..6 {
            session.world.values_mut().for_each(|thing| thing.change(&mut random));
            session.world.insert(random.u64(..20), Thing::random(&mut random));
            session.world.remove(&random.u64(..20));
            let packet = session.packet();
            for _ in 0..session.tick.pow(2) / 3 {
                let (forged, mut status) = (forged(&mut random, &packet), None);
                let heap =
                    allocation_counter::measure(|| status = Some(session.receiver.read(&forged)));
                assert!(heap.bytes_max < 1 << 20, "seed {seed}: {} bytes", heap.bytes_max);
                if status == Some(Ok(PacketStatus::Applied)) {
                    assert!(
                        session.receiver.iter().all(|(_, thing)| pack_core::encode(thing).is_ok())
                    );
                    applied += 1;
                    break 'rounds;
                }
                refused += 1;
            }
            // The refused ones have left the baselines as they were.
            session.read(&packet);
            session.sender.ack(session.receiver.ack());
            session.assert_equal();
        }
    }
    assert!(applied > 0 && refused > 100, "{applied} applied, {refused} refused");
}

#[test]
fn forged_packets_neither_panic_nor_over_allocate() {
    forge_against(None);
    forge_against(Some(&Trainer::new(1).finish()));
}

#[test]
fn garbage_is_refused() {
    let (mut random, mut session) = (Rng::with_seed(3), Session::new(circlers(3)));
    session.settle();
    for _ in 0..5000 {
        let garbage: Vec<_> = (0..random.usize(..40)).map(|_| random.u8(..)).collect();
        assert_eq!(session.receiver.read(&garbage), Err(ReplicationError::Unrecognized));
    }
    session.assert_equal();
}

#[test]
fn mismatched_peers_are_told_so() {
    let (model, other) = (circling_model(), Trainer::new(1).finish());
    let packet = |model| Session::with(ReplicationOptions::new(), model, circlers(2)).packet();
    let (plain, modelled) = (packet(None), packet(Some(&model)));
    assert_eq!(Receiver::<u32>::new().read(&plain), Err(ReplicationError::TypeMismatch));
    let mismatch = Err(ReplicationError::ModelMismatch);
    assert_eq!(Receiver::<Body>::new().read(&modelled), mismatch);
    assert_eq!(Receiver::with_model(&model).read(&plain), mismatch);
    assert_eq!(Receiver::<Body>::with_model(&other).read(&modelled), mismatch);
}

#[test]
fn an_entity_that_cannot_be_encoded_keeps_its_last_good_value() {
    let mut session = Session::new([(1, Body::at(1.0)), (2, Body::at(2.0))]);
    session.settle();
    let overhealed = Body { health: 101, ..Body::default() };
    session.world.extend([(1, Body::at(f32::NAN)), (2, Body::at(3.0)), (3, overhealed)]);
    assert_eq!(session.push(), [1, 3]);
    let causes: Vec<_> =
        session.frames.rejections().iter().map(|(_, error)| error.to_string()).collect();
    assert!(causes[0].contains("position") && causes[1].contains("health"), "{causes:?}");
    let packet = session.write();
    session.read(&packet);
    assert_eq!(held(&session.receiver), [(1, Body::at(1.0)), (2, Body::at(3.0))].into());
}

#[test]
fn frames_refuse_repeated_ids_old_ticks_and_excess() {
    let mut frames =
        Frames::with_options(ReplicationOptions::new().max_entities(2).max_entity_bytes(8));
    let [short, other, long] = ["a", "b", "far too long"].map(String::from);
    assert_eq!(Sender::new().write(&frames, &mut [0; 99]), Err(ReplicationError::NoFrame));
    frames.push(5, [(1, &short), (1, &other), (2, &long), (3, &short), (4, &short)]).unwrap();
    let expected = [
        (2, ReplicationError::ValueTooLarge { limit: 8 }),
        (1, ReplicationError::DuplicateId),
        (4, ReplicationError::TooManyEntities { limit: 2 }),
    ];
    assert_eq!(frames.rejections(), expected);
    assert_eq!(frames.push(6, [(1, &short), (1, &other), (4, &short)]), Ok(vec![1]));
    assert_eq!(frames.push(6, []), Err(ReplicationError::TickNotRising { tick: 6, newest: 6 }));
    assert_eq!([frames.get(6, 1), frames.get(6, 4)], [Some(short.clone()), Some(short)]);
}

#[test]
fn a_receiver_enforces_its_own_limits() {
    let packet = Session::new((0..3).map(|id| (id, "text".repeat(5)))).packet();
    let read = |options| Receiver::<String>::with_options(options, None).read(&packet);
    let options = ReplicationOptions::new();
    assert_eq!(read(options.max_entities(2)), Err(ReplicationError::TooManyEntities { limit: 2 }));
    assert!(
        read(options.max_entity_bytes(9)).unwrap_err().to_string().contains("max_entity_bytes")
    );
}
