//! What a game asks every tick.

use std::collections::VecDeque;

use fastrand::Rng;
use pack_stream::{DespawnCause, Frames, InputReceiver, InputSender, Receiver, Sender};

use crate::support::{Body, Session, circlers, held};

#[test]
fn a_despawn_has_its_cause_its_tick_and_the_last_value() {
    let mut session = Session::new([(1, 10u8), (2, 20), (3, 30)]);
    session.settle();
    session.world.remove(&1);
    session.packet();
    let died = session.tick;
    session.sender.set_visible(2, false);
    session.packet();
    session.unacked();
    let despawns = session.receiver.despawns().iter();
    assert_eq!(
        Vec::from_iter(despawns.map(|gone| (gone.id, gone.cause, gone.tick, gone.value))),
        [(1, DespawnCause::Died, died, 10), (2, DespawnCause::Hidden, died + 1, 20)]
    );
    session.unacked();
    assert_eq!(session.receiver.despawns(), []);
}

#[test]
fn one_call_sets_the_visible_set() {
    let (mut session, mut random) = (Session::new((0..50).map(|id| (id, id))), Rng::with_seed(1));
    session.sender.set_visible(7, true);
    for _ in 0..40 {
        let ids = Vec::from_iter((0..random.u8(..30)).map(|_| random.u64(..60)));
        session.sender.set_visible_only(ids.iter().copied());
        session.round_trip();
        let expected = ids.iter().filter(|&&id| id < 50).map(|&id| (id, id));
        assert_eq!(held(&session.receiver), expected.collect());
    }
}

#[test]
fn both_ends_know_the_round_trip_and_the_loss() {
    let (mut session, mut acks) = (Session::new(circlers(2)), VecDeque::new());
    assert_eq!((session.sender.round_trip(), session.receiver.round_trip()), (None, None));
    for tick in 0..1000 {
        session.circle();
        let packet = session.packet();
        if tick % 5 != 4 {
            session.read(&packet);
        }
        acks.push_back(session.receiver.ack());
        if let Some(ack) = acks.pop_front_if(|_| tick >= 5) {
            session.sender.ack(ack);
        }
    }
    assert_eq!(session.sender.round_trip(), Some(6.0));
    assert_eq!(session.receiver.round_trip().map(f32::round), Some(6.0));
    for loss in [session.sender.loss(), session.receiver.loss()] {
        assert!((loss - 0.2).abs() < 0.01, "{loss}");
    }
}

#[test]
fn queued_inputs_are_counted() {
    let (mut client, mut server, mut packet) =
        (InputSender::new(), InputReceiver::<u8>::new(), [0; 64]);
    (0..3).for_each(|tick| client.push(tick, &1u8).unwrap());
    let len = client.write(&mut packet).unwrap();
    server.read(&packet[..len]).unwrap();
    assert_eq!(server.queued(), 3);
    server.pop();
    assert_eq!(server.queued(), 2);
}

#[test]
fn a_rejected_entity_shows_in_the_stats_of_those_who_see_it() {
    let mut session = Session::new(circlers(3));
    session.sender.set_visible(2, false);
    session.settle();
    for id in [1, 2] {
        session.world.insert(id, Body { health: 101, ..Body::default() });
    }
    assert_eq!(session.push(), [1, 2]);
    session.write();
    assert_eq!(session.sender.stats().rejected, [1]);
    session.world.extend(circlers(3));
    session.packet();
    assert_eq!(session.sender.stats().rejected, []);
}

#[test]
fn the_end_of_a_rest_is_known_though_every_packet_is_full() {
    for (loss, wake) in [(0, 100), (30, 100), (30, 137)] {
        let mut session = Session::new((0..200).map(|id| (id, 0u32)));
        let (mut random, mut acks) = (Rng::with_seed(wake), VecDeque::new());
        session.budget = 100;
        while session.receiver.get(0).is_none_or(|&value| value == 0) {
            let tick = session.tick + 1;
            session.world.extend((1..200).map(|id| (id, random.u32(..))));
            session.world.insert(0, tick.saturating_sub(wake) as u32);
            let packet = session.packet();
            if random.u8(..100) >= loss {
                session.read(&packet);
            }
            acks.push_back(session.receiver.ack());
            if let Some(ack) = acks.pop_front_if(|_| tick > 3) {
                session.sender.ack(ack);
            }
        }
        assert_eq!(session.receiver.complete_tick(), None);
        assert_eq!(session.receiver.changed_after(0), Some(wake));
    }
}

#[test]
fn the_end_of_a_rest_is_known_though_its_packets_were_lost() {
    let mut session = Session::new([(1, 0u8)]);
    session.settle();
    assert_eq!(session.receiver.changed_after(1), None);
    (0..40).for_each(|_| _ = session.packet());
    let last_at_rest = session.tick;
    for value in 1..5 {
        session.world.insert(1, value);
        session.packet();
    }
    session.unacked();
    assert_eq!(session.receiver.changed_after(1), Some(last_at_rest));
}

#[test]
fn pushing_changes_gives_the_packets_of_pushing_everything() {
    let (mut whole, mut changes) = (Frames::<u16>::new(), Frames::<u16>::new());
    let mut senders = [Sender::new(), Sender::new()];
    let (mut world, mut random) = (std::collections::BTreeMap::new(), fastrand::Rng::with_seed(1));
    for tick in 1..200 {
        let (set, value, gone) = (random.u64(..20), random.u16(..3), random.u64(..60));
        let has_changed = world.insert(set, value) != Some(value) && set != gone;
        world.remove(&gone);
        whole.push(tick, world.iter().map(|(&id, value)| (id, value))).unwrap();
        changes.push_changes(tick, [(set, value)], [gone]).unwrap();
        assert_eq!(Vec::from_iter(changes.changed()), Vec::from_iter(has_changed.then_some(set)));

        let [mut first, mut second] = [[0; 400]; 2];
        assert_eq!(senders[0].write(&whole, &mut first), senders[1].write(&changes, &mut second));
        assert_eq!(first, second);
    }
}

#[test]
fn a_rest_is_told_after_packets_were_left_out() {
    let (mut frames, mut sender) = (Frames::<u16>::new(), Sender::new());
    let (mut receiver, mut packet, mut sent) = (Receiver::<u16>::new(), [0; 100], Vec::new());
    for tick in 1..=20 {
        frames.push(tick, [(7, &(tick.min(5) as u16 + u16::from(tick == 20)))]).unwrap();
        if sender.pending(&frames).unwrap() > 0 {
            let len = sender.write(&frames, &mut packet).unwrap();
            receiver.read(&packet[..len]).unwrap();
            sender.ack(receiver.ack());
            sent.push(tick);
        }
    }
    assert_eq!(sent, [1, 2, 3, 4, 5, 20]);
    assert_eq!(receiver.changed_after(7), Some(19));
}
