//! What goes into a packet that can't hold everything.

use std::collections::BTreeMap;

use pack_stream::{ALWAYS, Priority, ReplicationError, ReplicationOptions};

use crate::support::{Body, Session, circlers, circling_model};

fn crowded() -> Session<Body> {
    let mut session = Session::new(circlers(100));
    session.settle();
    session.budget = 60;
    session
}

/// How often each id is sent in 400 ticks, and the longest that any waits.
fn shares(priority: fn(u64) -> f32) -> (BTreeMap<u64, u32>, u64) {
    let (mut session, mut counts, mut wait) = (crowded(), BTreeMap::new(), 0);
    for _ in 0..400 {
        session.circle();
        for id in session.ranked_round_trip(priority) {
            *counts.entry(id).or_default() += 1;
        }
        let oldest = (0..100).filter_map(|id| session.receiver.updated_at(id)).min().unwrap();
        wait = wait.max(session.tick - oldest);
    }
    (counts, wait)
}

#[test]
fn entities_take_turns() {
    let mut session = crowded();
    for _ in 0..200 {
        session.circle();
        assert!(session.round_trip() <= 60);
        assert!((0..100).all(|id| session.tick - session.receiver.updated_at(id).unwrap() <= 16));
    }
    let stats = session.sender.stats();
    assert!(stats.left_out > 0 && stats.sent + stats.left_out == 100);
    assert!(session.receiver.complete_tick() < Some(10));
    session.settle();
    assert_eq!(session.receiver.complete_tick(), session.receiver.tick());
    session.assert_equal();
}

#[test]
fn three_times_the_priority_is_sent_about_three_times_as_often() {
    let (counts, _) = shares(|id| if id % 2 == 0 { 3.0 } else { 1.0 });
    let sum =
        |parity| counts.iter().filter(|(id, _)| *id % 2 == parity).map(|(_, n)| n).sum::<u32>();
    let ratio = f64::from(sum(0)) / f64::from(sum(1));
    assert!((2.4..3.6).contains(&ratio), "{ratio}");
}

#[test]
fn always_is_in_every_packet() {
    let (counts, _) = shares(|id| if id == 77 { ALWAYS } else { f32::MAX });
    assert_eq!(counts[&77], 400);
}

#[test]
fn no_priority_starves() {
    let (_, wait) = shares(|id| [1e30, 0.0, -5.0, f32::NAN, 1e-30][id as usize % 5]);
    assert!(wait < 150, "{wait}");
}

#[test]
fn only_pending_entities_are_asked_about() {
    let (mut session, mut asked) = (crowded(), Vec::new());
    session.world.insert(40, Body::at(1.0));
    session.world.remove(&41);
    session.ranked_round_trip(|id| {
        asked.push(id);
        1.0
    });
    assert_eq!(asked, [40]);
    session.assert_equal();
}

#[test]
fn ten_thousand_despawns_keep_to_the_budget() {
    for ranked in [false, true] {
        let mut session = Session::new((0..10_000).map(|id| (id, true)));
        session.settle();
        (session.budget, session.world) = (200, BTreeMap::new());
        let mut packets = 0;
        while !session.receiver.is_empty() {
            if ranked {
                session.ranked_round_trip(|_| 1.0);
            } else {
                session.round_trip();
            }
            packets += 1;
            assert!(packets < 40);
        }
        assert!(packets > 5);
    }
}

#[test]
fn an_entity_that_cannot_go_in_pieces_is_reported_and_blocks_nobody() {
    for ranked in [false, true] {
        let text = |id| "x".repeat(if id % 2 == 0 { 300 } else { 2 });
        let mut session = Session::new((0..40).map(|id| (id, text(id))));
        session.budget = 22;
        for _ in 0..30 {
            if ranked {
                session.ranked_round_trip(|id| if id % 2 == 0 { ALWAYS } else { 1.0 });
            } else {
                session.round_trip();
            }
        }
        let mut too_large = session.sender.stats().too_large.clone();
        too_large.sort();
        assert_eq!(too_large, (0..40).step_by(2).collect::<Vec<_>>());
        assert_eq!(session.receiver.len(), 20);
        session.budget = 32;
        session.settle();
        session.assert_equal();
    }
}

#[test]
fn entities_that_fit_only_alone_do_not_hold_up_small_ones() {
    let mut session =
        Session::new((0..30).map(|id| (id, "x".repeat(if id < 10 { 85 } else { 2 }))));
    session.budget = 100;
    for tick in 0..12 {
        session.world.insert(99, format!("{tick}").repeat(12));
        session.ranked_round_trip(|id| {
            if id == 99 {
                ALWAYS
            } else if id < 10 {
                1e9
            } else {
                1.0
            }
        });
    }
    assert!((10..30).all(|id| session.receiver.get(id).is_some()));
}

#[test]
fn every_budget_is_kept_with_and_without_a_model() {
    let model = circling_model();
    for model in [None, Some(&model)] {
        let mut session = Session::with(ReplicationOptions::new(), model, circlers(30));
        session.settle();
        for budget in 0..150 {
            session.circle();
            session.push();
            let mut packet = vec![0; budget];
            match session.sender.write(&session.frames, &mut packet) {
                Ok(len) => drop(session.read(&packet[..len])),
                Err(ReplicationError::BudgetTooSmall { needed, .. }) => {
                    assert!(budget < needed && needed < 16)
                }
                Err(error) => panic!("{error}"),
            }
            session.sender.ack(session.receiver.ack());
        }
        session.settle();
        session.assert_equal();
    }
}

#[test]
fn prediction_changes_the_cost_and_not_the_values() {
    #[derive(Clone, Debug, PartialEq, pack_core::Pack)]
    struct Differenced(#[delta] [i32; 3]);
    #[derive(Clone, Debug, PartialEq, pack_core::Pack)]
    struct Predicted(#[delta(predict = linear)] [i32; 3]);

    let (mut plain, mut predicted, mut bytes) = (Session::new([]), Session::new([]), (0, 0));
    for step in 0..100 {
        // Uneven ticks, since a velocity must be scaled by them.
        let tick = plain.tick + step % 4;
        (plain.tick, predicted.tick) = (tick, tick);
        for id in 0..20 {
            let position = [1000, -700, 90].map(|speed| speed * (id + 1) * (tick as i32 + 1));
            plain.world.insert(id as u64, Differenced(position));
            predicted.world.insert(id as u64, Predicted(position));
        }
        bytes = (bytes.0 + plain.round_trip(), bytes.1 + predicted.round_trip());
        plain.assert_equal();
        predicted.assert_equal();
    }
    assert!(bytes.1 * 3 < bytes.0 * 2, "{bytes:?}");
}

#[test]
fn a_priority_may_be_of_any_number_type() {
    fn sent<P: Priority>(priority: fn(u64) -> P) -> Vec<u64> {
        let (mut session, mut packet) = (crowded(), [0; 60]);
        session.circle();
        session.push();
        let len = session.sender.write_with(&session.frames, &mut packet, priority).unwrap();
        session.receiver.read(&packet[..len]).unwrap();
        (0..100).filter(|&id| session.receiver.updated_at(id) == Some(session.tick)).collect()
    }
    let by_float = sent(|id| id as f32);
    assert!(by_float.contains(&99) && !by_float.contains(&0));
    assert_eq!(sent(|id| id), by_float);
    assert_eq!(sent(|id| id as usize), by_float);
    assert_eq!(sent(|id| id as i64), by_float);
}
