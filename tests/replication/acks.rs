//! Agreeing on a baseline when packets and acks go astray.

use pack_stream::{Ack, AckStatus, PacketStatus};

use crate::damage::survives;
use crate::support::{Body, Session, circlers};

#[test]
fn two_packets_on_one_baseline_give_the_newer_in_either_order() {
    for order in [[0, 1], [1, 0]] {
        let mut session = Session::new([(1, Body::at(10.0))]);
        session.round_trip();
        let packets = [13.0, 15.0].map(|x| {
            session.world.insert(1, Body::at(x));
            session.push();
            session.packet()
        });
        let statuses = order.map(|index| session.receiver.read(&packets[index]).unwrap());
        assert_eq!(statuses[1] == PacketStatus::Stale, order == [1, 0]);
        assert_eq!(session.receiver.get(1), Some(&Body::at(15.0)));
    }
}

#[test]
fn an_overtaken_packet_never_becomes_a_baseline() {
    let mut session = Session::new([(1, Body::at(0.0)), (2, Body::at(0.0))]);
    session.round_trip();
    session.world.insert(1, Body::at(7.0));
    let early = session.packet();
    session.world.insert(1, Body::at(10.0));
    session.unacked();
    assert_eq!(session.receiver.read(&early), Ok(PacketStatus::Stale));
    session.sender.ack(session.receiver.ack());
    session.world.insert(1, Body::at(11.0));
    session.unacked();
    session.assert_equal();
}

#[test]
fn a_lost_spawn_is_sent_whole_again() {
    let mut session = Session::new([(1, Body::at(100.0))]);
    session.packet();
    session.world.insert(1, Body::at(101.0));
    session.unacked();
    assert_eq!(session.receiver.get(1), Some(&Body::at(101.0)));
}

#[test]
fn the_client_stays_current_through_an_ack_outage_longer_than_the_window() {
    for joined in [false, true] {
        let mut session = Session::new(circlers(10));
        if joined {
            session.settle();
        }
        for tick in 0..400 {
            session.circle();
            session.world.remove(&(tick / 50));
            session.world.insert(tick / 50 + 10, Body::at(1.0));
            if tick % 3 == 1 {
                session.packet();
            } else {
                session.unacked();
                session.assert_equal();
            }
        }
        assert_eq!(session.sender.stats().unacked_packets, 400);
        assert_eq!(session.sender.ack(session.receiver.ack()), AckStatus::Accepted);
        session.settle();
        session.assert_equal();
    }
}

#[test]
fn a_client_that_hears_nothing_for_long_recovers() {
    let mut session = Session::new(circlers(50));
    session.settle();
    for _ in 0..300 {
        session.circle();
        session.packet();
    }
    session.settle();
    session.assert_equal();
}

#[test]
fn repeated_and_old_acks_are_stale() {
    let mut session = Session::new([(1, 5u8)]);
    assert_eq!(session.sender.ack(Ack::default()), AckStatus::Stale);
    let acks = [(); 2].map(|()| {
        session.unacked();
        session.receiver.ack()
    });
    let statuses = [1, 1, 0].map(|index| session.sender.ack(acks[index]));
    assert_eq!(statuses, [AckStatus::Accepted, AckStatus::Stale, AckStatus::Stale]);
}

#[test]
fn an_ack_of_what_was_never_sent_is_refused() {
    let (mut ahead, mut behind) = (Session::new([(1, 5u8)]), Session::new([(1, 5u8)]));
    ahead.unacked();
    ahead.unacked();
    behind.packet();
    assert_eq!(behind.sender.ack(ahead.receiver.ack()), AckStatus::Refused);
    behind.unacked();
    behind.assert_equal();
}

#[test]
fn no_cut_or_flipped_bit_makes_an_acceptable_ack() {
    let mut session = Session::new([(1, 5u8)]);
    for _ in 0..10 {
        session.packet();
        session.unacked();
    }
    session.packet();
    let bytes = pack_core::encode(&session.receiver.ack()).unwrap();
    survives(&bytes, 0, |damaged| {
        let Ok(ack) = pack_core::decode(damaged) else { return false };
        assert!(damaged == bytes || session.sender.ack(ack) != AckStatus::Accepted, "{damaged:?}");
        true
    });
    assert_eq!(session.sender.ack(pack_core::decode(&bytes).unwrap()), AckStatus::Accepted);
}

#[test]
fn the_identity_costs_nothing_once_both_sides_are_in_step() {
    let mut session = Session::<u8>::new([]);
    assert!(session.round_trip() > 8);
    assert_eq!([(); 3].map(|()| session.round_trip()), [8, 6, 6]);
}
