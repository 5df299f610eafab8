//! `owner_only` fields.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use pack_core::Pack;
use pack_stream::{EntityEvent, ReplicationOptions, Trainer};

use crate::support::{Session, random_bytes};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Pack)]
struct Gun {
    model: u8,
    #[pack(owner_only)]
    ammo: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum Entity {
    Player {
        #[delta(predict = linear)]
        x: i32,
        held: Gun,
        holstered: Vec<Option<Gun>>,
        by_slot: BTreeMap<u8, Gun>,
        #[pack(owner_only)]
        diary: Option<Vec<u8>>,
    },
    Crate(#[pack(owner_only)] Option<u16>),
}

fn player(x: i32, secret: Option<u8>) -> Entity {
    let gun = |model| Gun { model, ammo: secret };
    Entity::Player {
        x,
        held: gun(1),
        holstered: vec![None, Some(gun(2))],
        by_slot: [(4, gun(3))].into(),
        diary: secret.map(|secret| random_bytes(secret.into(), usize::from(secret) * 10)),
    }
}

#[test]
fn they_follow_the_owner_at_any_depth() {
    let mut session = Session::new([(1, player(0, Some(9))), (2, Entity::Crate(Some(5)))]);
    session.sender.set_owner(1, true);
    session.settle();
    assert_eq!(session.receiver.get(1), Some(&player(0, Some(9))));
    assert_eq!(session.receiver.get(2), Some(&Entity::Crate(None)));

    session.sender.set_owner(1, false);
    session.sender.set_owner(2, true);
    assert_eq!(session.unacked(), [EntityEvent::Changed(1), EntityEvent::Changed(2)]);
    assert_eq!(session.receiver.get(1), Some(&player(0, None)));
    assert_eq!(session.receiver.get(2), Some(&Entity::Crate(Some(5))));
    assert_eq!(session.frames.get(session.tick, 1), Some(player(0, Some(9))));
}

#[test]
fn others_get_the_very_packets_of_a_world_without_them() {
    let mut trainer = Trainer::new(2);
    for tick in 0..30 {
        trainer.push(tick, [(1, &player(tick as i32, Some(tick as u8)))]).unwrap();
    }
    let model = trainer.finish();
    for (model, ranked) in [(None, false), (None, true), (Some(&model), false)] {
        let session = || Session::with(ReplicationOptions::new(), model, []);
        let (mut real, mut blank, mut acks) = (session(), session(), VecDeque::new());
        let mut random = Rng::with_seed(3);
        for tick in 0..200 {
            // Players rest and wake, while their secrets change at other times.
            for id in 0..12 {
                let x = tick / (1 + id as i32 * 4);
                if id == 0 || random.u8(..4) == 0 || tick % (1 + id as i32 * 4) == 0 {
                    real.world.insert(id, player(x, Some(random.u8(..))));
                }
                blank.world.insert(id, player(x, None));
            }
            let [packet, expected] = [&mut real, &mut blank].map(|session| {
                session.push();
                let mut packet = [0; 40];
                let len = match ranked {
                    true => session.sender.write_with(&session.frames, &mut packet, |id| id),
                    false => session.sender.write(&session.frames, &mut packet),
                };
                packet[..len.unwrap()].to_vec()
            });
            assert_eq!(packet, expected, "tick {tick}");
            if random.u8(..5) > 0 {
                real.read(&packet);
            }
            acks.push_back(real.receiver.ack());
            if let Some(ack) = acks.pop_front_if(|_| tick > 2) {
                assert_eq!(real.sender.ack(ack), blank.sender.ack(ack));
            }
        }
        assert_eq!(real.receiver.len(), 12);
    }
}

#[test]
fn a_former_owner_hears_no_more_even_of_pieces_on_their_way() {
    let mut session = Session::new([(1, player(0, Some(255)))]);
    session.budget = 200;
    session.sender.set_owner(1, true);
    (0..4).for_each(|_| _ = session.round_trip());
    session.sender.set_owner(1, false);
    for _ in 0..30 {
        session.round_trip();
        assert!(session.receiver.get(1).is_none_or(|held| *held == player(0, None)));
    }
    assert_eq!(session.receiver.len(), 1);
}

#[test]
fn the_order_and_count_of_a_sets_keys_tell_nothing() {
    let guns = |ammo: [u8; 2]| BTreeSet::from(ammo.map(|ammo| Gun { model: 1, ammo: Some(ammo) }));
    let mut session = Session::new([(1, guns([1, 2])), (2, guns([3, 3]))]);
    session.settle();
    let blank = BTreeSet::from([Gun { model: 1, ammo: None }]);
    assert_eq!([1, 2].map(|id| session.receiver.get(id)), [Some(&blank); 2]);
}

#[test]
fn outside_replication_they_are_ordinary() {
    let gun = Gun { model: 1, ammo: Some(2) };
    assert_eq!(pack_core::encode(&gun), pack_core::encode(&(1u8, Some(2u8))));
    assert_eq!(
        pack_stream::load_from_bytes(&pack_stream::save_to_bytes(&gun).unwrap()).ok(),
        Some(gun)
    );
}
