//! What is allocated, and when.

use allocation_counter::measure;
use pack_stream::{Frames, Receiver, ReplicationOptions, Sender};

use crate::support::{Body, Session, circling_model};

#[test]
fn a_steady_state_allocates_nothing() {
    let model = circling_model();
    for (model, ranked) in [(None, false), (None, true), (Some(&model), true)] {
        let options = ReplicationOptions::new().history(8);
        let (mut frames, mut sender) =
            (Frames::with_options(options), Sender::with_options(options, model));
        let mut receiver = Receiver::with_options(options, model);
        let mut acks = [receiver.ack(); 6];
        let mut tick = |tick: u64| {
            let world: [_; 60] = std::array::from_fn(|id| Body::circling(id as u64, tick));
            let mut packet = [0; 100];
            frames.push(tick, (0..).zip(&world)).unwrap();
            sender.ack(acks[tick as usize % 6]);
            let len = match ranked {
                true => sender.write_with(&frames, &mut packet, |id| 1.0 + id as f32),
                false => sender.write(&frames, &mut packet),
            };
            receiver.read(&packet[..len.unwrap()]).unwrap();
            acks[tick as usize % 6] = receiver.ack();
        };
        (0..150).for_each(&mut tick);
        assert_eq!(
            measure(|| (150..300).for_each(&mut tick)).count_total,
            0,
            "{model:?}, {ranked}"
        );
    }
}

#[test]
fn memory_stops_growing_when_acks_never_come() {
    let mut session = Session::with(ReplicationOptions::new().max_entities(200), None, []);
    let mut churn = |ticks| {
        for _ in 0..ticks {
            let first = session.tick * 5;
            session.world = (first..first + 20).map(|id| (id, format!("{id:9}"))).collect();
            session.unacked();
        }
    };
    churn(300);
    let growth = measure(|| churn(1000)).bytes_current;
    assert!(growth < 1000, "{growth}");
    session.settle();
    session.assert_equal();
}
