//! Entities that are larger than a packet.

use std::collections::VecDeque;

use allocation_counter::measure;
use fastrand::Rng;
use pack_stream::{PacketStatus, Receiver, ReplicationError, ReplicationOptions};

use crate::support::{Session, random_bytes};

#[test]
fn a_late_joiner_gets_a_list_that_has_outgrown_the_packets() {
    let mut session = Session::new([(1, Vec::new())]);
    let bytes = random_bytes(1, 1300);
    for len in (10..=1300).step_by(10) {
        session.world.insert(1, bytes[..len].to_vec());
        session.round_trip();
        session.assert_equal();
    }
    (session.sender, session.receiver) = Default::default();
    (0..4).for_each(|_| _ = session.round_trip());
    session.assert_equal();
}

#[test]
fn a_mebibyte_arrives_whole_under_loss_while_it_changes_and_starves_nobody() {
    let mut session = Session::new([(0, random_bytes(1, 1 << 20)), (1, vec![0])]);
    let (mut random, mut acks, mut versions) = (Rng::with_seed(2), VecDeque::new(), Vec::new());
    while session.receiver.updated_at(0) < Some(600) {
        assert!(session.tick < 2000);
        if session.tick % 300 == 0 {
            let large = session.world.get_mut(&0).unwrap();
            large[random.usize(..1 << 20)] ^= 1;
            versions.push(large.clone());
            session.push();
        } else {
            session.world.insert(1, session.tick.to_le_bytes().to_vec());
            session.push();
        }
        let packet = session.write();
        if random.u8(..10) > 0 {
            session.read(&packet);
            assert!(session.receiver.updated_at(1) >= Some(session.tick - 1));
            if let Some(tick) = session.receiver.updated_at(0) {
                assert!(session.receiver.get(0) == Some(&versions[(tick as usize - 1) / 300]));
            }
        }
        acks.push_back(session.receiver.ack());
        if let Some(ack) = acks.pop_front_if(|_| session.tick > 5) {
            session.sender.ack(ack);
        }
    }
    // 875 packets would carry it with no loss and no headers.
    assert!(session.tick < 1200, "{}", session.tick);
}

#[test]
fn a_large_entity_is_not_starved_by_many_small_ones() {
    let mut session = Session::new([(0, random_bytes(1, 5000))]);
    session.budget = 300;
    for tick in 0..60 {
        session.world.extend((1..200).map(|id| (id, vec![tick; 4])));
        session.round_trip();
    }
    assert_eq!(session.receiver.get(0), session.world.get(&0));
    assert!((1..200).all(|id| session.receiver.updated_at(id) > Some(40)));
}

#[test]
fn one_that_despawns_on_the_way_never_appears_and_its_id_can_be_reused() {
    let mut session = Session::new([(1, random_bytes(1, 9000))]);
    (0..4).for_each(|_| _ = session.round_trip());
    session.world.clear();
    session.settle();
    assert!(session.receiver.is_empty());
    session.world.insert(1, random_bytes(2, 9000));
    (0..12).for_each(|_| _ = session.round_trip());
    session.assert_equal();
}

#[test]
fn the_limit_holds_at_both_ends() {
    let options = ReplicationOptions::new().max_entity_bytes(3000);
    let mut session = Session::with(options, None, [(1, random_bytes(1, 3001))]);
    assert_eq!(session.push(), [1]);

    let mut session = Session::new([(1, random_bytes(1, 60_000))]);
    session.receiver = Receiver::with_options(options, None);
    session.round_trip();
    let packet = session.packet();
    let mut status = Ok(PacketStatus::Applied);
    let heap = measure(|| status = session.receiver.read(&packet));
    assert_eq!(status, Err(ReplicationError::ValueTooLarge { limit: 3000 }));
    assert!(heap.bytes_max < 10_000, "{heap:?}");
}

#[test]
fn a_receiver_holds_only_a_few_unfinished_entities() {
    let mut session = Session::new((0..40).map(|id| (id, random_bytes(id, 70_000))));
    session.round_trip();
    let mut held = 0;
    for _ in 0..50 {
        let packet = session.write();
        held += measure(|| _ = session.receiver.read(&packet).unwrap()).bytes_current;
        session.sender.ack(session.receiver.ack());
    }
    assert!(session.receiver.is_empty());
    assert!((70_000..3 * 70_000).contains(&held), "{held}");
}
