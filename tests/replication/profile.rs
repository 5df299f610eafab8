//! Where the bytes of packets go.

use std::collections::VecDeque;

use pack_core::Pack;
use pack_stream::{Model, PacketCost, PacketProfile, ReplicationOptions, Trainer};

use crate::support::{Body, Session, random_bytes};

#[derive(Clone, Debug, PartialEq, Pack)]
enum Entity {
    Player { body: Body, score: u32 },
    Sign(Vec<u8>),
    Tree,
}

fn world(tick: u64) -> Vec<(u64, Entity)> {
    let player = |id| (id, Entity::Player { body: Body::circling(id, tick), score: 7 });
    let sign = (20, Entity::Sign(random_bytes(1, 3000)));
    (0..8).map(player).chain([sign]).chain((tick < 50).then_some((30, Entity::Tree))).collect()
}

/// The packets of a link with late acks and some loss, and their profile if it is on.
fn play(model: Option<&Model<Entity>>, on: bool) -> (Vec<Vec<u8>>, Option<PacketProfile>) {
    let (mut session, mut acks) =
        (Session::with(ReplicationOptions::new(), model, []), VecDeque::new());
    session.sender.set_profiling(on);
    let tick = |tick| {
        session.world = world(tick).into_iter().collect();
        let packet = session.packet();
        if tick % 7 != 5 {
            session.read(&packet);
        }
        acks.push_back(session.receiver.ack());
        if let Some(ack) = acks.pop_front_if(|_| tick > 2) {
            session.sender.ack(ack);
        }
        packet
    };
    ((0..100).map(tick).collect(), session.sender.profile())
}

fn cost<'a>(costs: &'a [PacketCost], path: &str) -> &'a PacketCost {
    costs.iter().find(|cost| cost.path == path).unwrap_or_else(|| panic!("{path} in {costs:#?}"))
}

#[test]
fn it_accounts_for_every_byte_and_changes_none() {
    let mut trainer = Trainer::new(3);
    for tick in 0..40 {
        trainer.push(tick, world(tick).iter().map(|(id, entity)| (*id, entity))).unwrap();
    }
    for model in [None, Some(&trainer.finish())] {
        let ((packets, profile), unprofiled) = (play(model, true), play(model, false));
        let profile = profile.unwrap();
        assert_eq!((profile.packets, profile.bytes), (100, packets.concat().len() as u64));
        assert_eq!(unprofiled, (packets, None));
        // The headers are what is left, so a plausible rest shows that the others are right.
        assert!((550.0..900.0).contains(&profile.headers), "{profile}");
        let sum = |costs: &[PacketCost]| costs.iter().map(PacketCost::total).sum::<f64>();
        assert!((sum(&profile.variants) - sum(&profile.fields)).abs() < 1e-6);
    }
}

#[test]
fn it_tells_spawns_updates_and_resends_apart_by_field() {
    let profile = play(None, true).1.unwrap();
    let score = cost(&profile.fields, "Player.score");
    assert_eq!(score.spawns, 8.0 * 4.0);
    let position = cost(&profile.fields, "Player.body.position");
    assert!(position.updates > 5.0 * score.total(), "{profile}");
    let sign = cost(&profile.variants, "Sign");
    assert!((3000.0..3020.0).contains(&sign.spawns), "{profile}");
    assert!(sign.updates == 0.0 && sign.resends > 100.0 && profile.despawns > 0.0, "{profile}");
    assert!(profile.to_string().contains("  body.position"));
}
