//! Spawns, changes, despawns, hiding and resets.

use pack_stream::EntityEvent::{Changed, Despawned, Spawned};
use pack_stream::{AckStatus, Frames, Receiver, ReplicationError, ReplicationOptions, Sender};

use crate::support::{Body, Session, circlers, held};

#[test]
fn events_follow_an_entitys_life() {
    let mut session = Session::new([(u64::MAX, 1u8)]);
    assert_eq!(session.unacked(), [Spawned(u64::MAX)]);
    assert_eq!(session.unacked(), [], "a repeated spawn is no event");
    session.world.insert(u64::MAX, 2);
    assert_eq!(session.unacked(), [Changed(u64::MAX)]);
    session.world.clear();
    assert_eq!(session.unacked(), [Despawned(u64::MAX)]);
    assert_eq!(session.unacked(), []);
    assert!(session.receiver.is_empty());
}

#[test]
fn a_reused_id_is_a_new_life_even_if_the_despawn_was_lost() {
    let mut session = Session::new([(7, 1u8)]);
    session.settle();
    session.world.clear();
    session.packet();
    session.world.insert(7, 1);
    assert_eq!(session.unacked(), [Despawned(7), Spawned(7)]);
    session.settle();
    session.assert_equal();
}

#[test]
fn a_change_that_is_undone_before_its_ack_is_still_sent() {
    let mut session = Session::new([(1, 10u8)]);
    session.settle();
    session.world.insert(1, 20);
    session.unacked();
    session.world.insert(1, 10);
    assert_eq!(session.unacked(), [Changed(1)]);
    session.assert_equal();
}

#[test]
fn an_ack_of_an_older_state_does_not_settle_a_newer_one() {
    let mut session = Session::new([(1, 10u8)]);
    session.unacked();
    session.world.insert(1, 20);
    session.packet();
    session.sender.ack(session.receiver.ack());
    session.unacked();
    session.assert_equal();
}

#[test]
fn hiding_and_showing_before_an_ack_reach_the_client() {
    let mut session = Session::new([(1, 10u8), (2, 20)]);
    session.settle();
    session.sender.set_visible(1, false);
    assert_eq!(session.unacked(), [Despawned(1)]);
    session.sender.set_visible(1, true);
    assert_eq!(session.unacked(), [Spawned(1)]);
    session.settle();
    session.assert_equal();
}

#[test]
fn a_hidden_entity_is_never_sent() {
    let mut session = Session::new([(1, 10u8), (2, 20)]);
    session.sender.set_default_visible(false);
    session.sender.set_visible(2, true);
    session.sender.set_visible(3, true);
    assert_eq!(session.unacked(), [Spawned(2)]);
    session.world.extend([(1, 11), (3, 30), (4, 40)]);
    assert_eq!(session.unacked(), [Spawned(3)]);
    session.sender.forget_visible(2);
    assert_eq!(session.unacked(), [Despawned(2)]);
    session.sender.set_default_visible(true);
    session.settle();
    session.assert_equal();
}

#[test]
fn a_world_at_rest_costs_only_a_header_and_outlives_the_history() {
    let options = ReplicationOptions::new().history(4);
    let mut session = Session::with(options, None, circlers(2000));
    session.settle();
    for _ in 0..20 {
        assert!(session.round_trip() <= 6);
    }
    for _ in 0..10 {
        session.push();
    }
    session.world.insert(5, Body::at(3.0));
    session.round_trip();
    assert_eq!(session.sender.stats().sent, 1);
    session.assert_equal();
}

#[test]
fn jitter_within_a_step_is_not_sent() {
    let mut session = Session::new([(1, Body::at(40.013))]);
    session.settle();
    for tick in 0..1000 {
        session.world.insert(1, Body::at(40.013 - (tick % 5) as f32 * 0.001));
        assert_eq!(session.unacked(), []);
        assert_eq!(session.sender.stats().sent, 0);
    }
}

#[test]
fn an_unmentioned_entity_is_held_and_not_extrapolated() {
    let mut session = Session::new([]);
    for x in 0..10 {
        session.world.insert(1, Body::at(x as f32));
        session.round_trip();
    }
    for _ in 0..5 {
        session.round_trip();
        session.assert_equal();
    }
    assert_eq!(session.receiver.updated_at(1), Some(10));
    assert_eq!(session.receiver.complete_tick(), Some(15));
}

#[test]
fn a_late_joiner_gets_the_whole_world() {
    let mut session = Session::new(circlers(300));
    for _ in 0..100 {
        session.circle();
        session.push();
    }
    session.settle();
    session.assert_equal();
}

#[test]
fn ticks_may_jump_and_have_several_packets() {
    let mut session = Session::new([]);
    for tick in [0, 40_000, 65_535, 65_536, 1 << 32, 1 << 62, u64::MAX - 1, u64::MAX] {
        let body = Body::at((tick % 1000) as f32);
        session.frames.push(tick, [(1, &body)]).unwrap();
        for _ in 0..2 {
            let packet = session.write();
            session.read(&packet);
            assert_eq!(
                (session.receiver.tick(), session.receiver.get(1)),
                (Some(tick), Some(&body))
            );
        }
        session.sender.ack(session.receiver.ack());
    }
}

#[test]
fn frames_keep_a_history_for_lag_compensation() {
    let mut frames = Frames::with_options(ReplicationOptions::new().history(3));
    frames.push(1, [(1, &10u8)]).unwrap();
    frames.push(2, [(1, &11), (2, &20)]).unwrap();
    frames.push(5, [(2, &20)]).unwrap();
    frames.push(6, [(2, &21), (1, &12)]).unwrap();
    let over_time = |id| (1..=7).map(|tick| frames.get(tick, id)).collect::<Vec<_>>();
    assert_eq!(over_time(1), [None, Some(11), Some(11), Some(11), None, Some(12), None]);
    assert_eq!(over_time(2), [None, Some(20), Some(20), Some(20), Some(20), Some(21), None]);
}

#[test]
fn a_reset_of_either_side_starts_over_and_refuses_the_old_traffic() {
    for (sender, receiver) in [(true, false), (false, true), (true, true)] {
        let mut session = Session::new([(1, 10u8)]);
        let first = session.packet();
        session.read(&first);
        session.settle();
        session.unacked();
        let (old_ack, old_packet) = (session.receiver.ack(), session.packet());
        if sender {
            session.sender.reset();
        }
        if receiver {
            session.receiver.reset();
            assert_eq!(session.receiver.events(), [Despawned(1)]);
            assert_eq!(session.receiver.read(&old_packet), Err(ReplicationError::Unrecognized));
            session.sender.ack(session.receiver.ack());
        }
        session.world = [(2, 20)].into();
        for _ in 0..8 {
            session.unacked();
        }
        assert_eq!(session.sender.ack(old_ack), AckStatus::Refused);
        for old in [first, old_packet] {
            assert_eq!(session.receiver.read(&old), Err(ReplicationError::Unrecognized));
        }
        session.settle();
        session.assert_equal();
    }
}

#[test]
fn new_frames_restart_the_ticks() {
    let mut session = Session::new([(1, 10u8)]);
    session.tick = 500;
    session.settle();
    (session.frames, session.tick, session.world) = (Frames::new(), 0, [(1, 99)].into());
    assert_eq!(session.unacked(), [Despawned(1), Spawned(1)]);
    assert_eq!((session.receiver.tick(), held(&session.receiver)), (Some(1), [(1, 99)].into()));
}

#[test]
fn another_connections_traffic_is_refused() {
    let [mut old, mut new] = [1, 2].map(|number| {
        Session::with(ReplicationOptions::new().connection(number), None, [(1, 5u8)])
    });
    let packet = old.packet();
    old.read(&packet);
    new.packet();
    assert_eq!(new.receiver.read(&packet), Err(ReplicationError::Unrecognized));
    assert_eq!(new.sender.ack(old.receiver.ack()), AckStatus::Refused);
}

#[test]
fn senders_share_frames_across_threads() {
    let mut frames = Frames::new();
    frames.push(1, [(1, &5u8)]).unwrap();
    std::thread::scope(|scope| {
        for (mut sender, mut receiver) in [(); 2].map(|()| (Sender::new(), Receiver::<u8>::new())) {
            let frames = &frames;
            scope.spawn(move || {
                let mut packet = [0; 64];
                let len = sender.write(frames, &mut packet).unwrap();
                receiver.read(&packet[..len]).unwrap();
                assert_eq!(receiver.get(1), Some(&5));
            });
        }
    });
}
