//! Costs that must stay flat. The work is counted in the questions that a priority is asked.

use std::collections::VecDeque;

use allocation_counter::measure;
use pack_core::Pack;
use pack_stream::{Frames, Receiver, Sender};

use crate::support::{Session, circlers};

#[test]
fn spawns_are_not_repeated_while_they_are_likely_in_flight() {
    for warm_up in [0, 20] {
        let (mut session, mut acks, mut lengths) = (Session::new([]), VecDeque::new(), Vec::new());
        for tick in 0..warm_up + 12 {
            if tick == warm_up {
                session.world.extend(circlers(50));
            }
            let packet = session.packet();
            session.read(&packet);
            lengths.push(packet.len());
            acks.push_back(session.receiver.ack());
            if let Some(ack) = acks.pop_front_if(|_| tick >= 6) {
                session.sender.ack(ack);
            }
        }
        assert_eq!(lengths.iter().filter(|&&len| len > 20).count(), 1, "{lengths:?}");
        session.assert_equal();
    }
}

#[test]
fn a_client_that_never_acks_costs_no_more_as_time_passes() {
    let (mut frames, mut sender, mut packet) = (Frames::new(), Sender::new(), [0; 1200]);
    let mut play = |ticks: std::ops::Range<u64>| {
        let (mut asked, mut heap) = (0, 0);
        for tick in ticks {
            frames.push(tick, (10 * tick..10 * tick + 1000).map(|id| (id, &7u32))).unwrap();
            let priority = |_| {
                asked += 1;
                1.0
            };
            let write = || _ = sender.write_with(&frames, &mut packet, priority).unwrap();
            heap += measure(write).bytes_current;
        }
        (asked, heap)
    };
    let (_, first_heap) = play(0..200);
    let ((early, _), (late, growth)) = (play(200..400), play(400..600));
    assert!(late <= early, "{early} {late}");
    assert!(growth <= first_heap / 100, "{first_heap} {growth}");
}

#[test]
fn a_join_takes_work_in_proportion_to_the_world() {
    let [small, large] = [4000, 40_000].map(|count| {
        let (mut frames, mut sender, mut receiver) =
            (Frames::new(), Sender::new(), Receiver::<u64>::new());
        frames.push(0, (0..count).map(|id| (id, &7u64))).unwrap();
        let (mut packet, mut asked) = ([0; 1200], 0);
        while receiver.len() < count as usize {
            let priority = |id| {
                asked += 1;
                1 + id % 100
            };
            let len = sender.write_with(&frames, &mut packet, priority).unwrap();
            receiver.read(&packet[..len]).unwrap();
            sender.ack(receiver.ack());
        }
        asked
    });
    assert!(large <= 15 * small, "{small} {large}");
}

#[test]
fn a_sender_of_many_variants_is_small() {
    #[derive(Pack)]
    struct Kind(#[delta(scale = 0.1, predict = linear)] [f32; 3], #[delta] u16);
    #[derive(Pack)]
    enum Six<T> {
        A(T),
        B(T),
        C(T),
        D(T),
        E(T),
        F(T),
    }
    let mut frames = Frames::<Six<Six<Six<Kind>>>>::new();
    frames.push(0, []).unwrap();
    let heap = measure(|| _ = Sender::new().write(&frames, &mut [0; 64]).unwrap());
    assert!(heap.bytes_max < 20_000, "{heap:?}");
}
