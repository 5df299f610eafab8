//! Peers whose types are of different versions.

use std::collections::BTreeMap;

use fastrand::Rng;
use pack_core::{Pack, TypeSchema, encode, encode_delta};
use pack_stream::{
    DespawnCause, EntityEvent, Frames, InputEvent, InputOptions, InputReceiver, InputSender,
    Message, Model, Receiver, ReplicationError, ReplicationOptions, Sender, Trainer, Translator,
    compare, load_from_bytes, save_to_bytes,
};

use crate::network::{Network, Weather};
use crate::support::{Body, Session, circlers, held};

#[derive(Clone, Debug, PartialEq, Pack)]
enum Old {
    Ship {
        #[delta(scale = 0.1)]
        position: [f32; 2],
        #[pack(range = 0..=100)]
        hp: u8,
        #[pack(default = 7)]
        colour: u8,
        #[pack(owner_only)]
        ammo: Option<u8>,
        cargo: Vec<String>,
    },
    Rock(u8),
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum New {
    Drone,
    Rock(u8),
    Ship {
        #[pack(default = true)]
        shielded: bool,
        #[pack(rename = "hp", varint)]
        health: u32,
        #[delta(scale = 0.01, predict = linear)]
        position: [f32; 2],
        #[pack(owner_only)]
        ammo: Option<u8>,
        cargo: Vec<String>,
    },
}

fn random_new(random: &mut Rng) -> New {
    match random.u8(..8) {
        0 => New::Drone,
        1 => New::Rock(random.u8(..)),
        kind => New::Ship {
            shielded: random.bool(),
            health: random.u32(..110),
            position: [random.f32() * 9.0, -4.0],
            ammo: None,
            // The longest lists go in pieces.
            cargo: vec!["ore".into(); if kind == 2 { random.usize(..150) } else { 1 }],
        },
    }
}

fn random_old(random: &mut Rng) -> Old {
    let (position, cargo) = ([random.f32() * 9.0, 1.0], vec!["tea".into(); random.usize(..3)]);
    match random.bool() {
        true => Old::Rock(random.u8(..)),
        false => Old::Ship { position, hp: random.u8(..=100), colour: 1, ammo: None, cargo },
    }
}

/// Through a bad link, the reader holds only what a save of the writer's value would load as.
fn follows_the_rules_of_saves<
    W: Pack + Clone + PartialEq + std::fmt::Debug,
    R: Pack + Clone + PartialEq + std::fmt::Debug,
>(
    value: fn(&mut Rng) -> W,
    trains: bool,
) {
    let (random, options, peer) =
        (&mut Rng::with_seed(5), ReplicationOptions::new().history(500), TypeSchema::of::<W>());
    let model: Option<Model<W>> = trains.then(|| {
        let mut trainer = Trainer::new(2);
        (0..40).for_each(|tick| trainer.push(tick, [(1, &value(random))]).map(drop).unwrap());
        trainer.finish()
    });
    let mut receiver = match &model {
        Some(model) => Receiver::<R>::for_peer_with_model(&peer, options, &encode(model).unwrap()),
        None => Receiver::for_peer(&peer, options),
    }
    .unwrap();
    let mut server = Session::with(options, model.as_ref(), []);
    server.budget = 300;
    let loaded = |value: &W| load_from_bytes::<R>(&save_to_bytes(value).unwrap()).ok();
    let weather = Weather { loss: 0.2, duplication: 0.1, delay: (1, 4) };
    let (mut down, mut up) = (Network::new(weather), Network::new(weather));
    for tick in 0..400 {
        if tick < 300 {
            server.world.insert(random.u64(..20), value(random));
            server.world.remove(&random.u64(..60));
        }
        down.send(random, server.packet());
        for packet in down.advance() {
            receiver.read(&packet).unwrap();
            for event in receiver.events() {
                if let EntityEvent::Spawned(id) | EntityEvent::Changed(id) = *event {
                    let sent = server.frames.get(receiver.updated_at(id).unwrap(), id).unwrap();
                    assert_eq!(receiver.get(id), loaded(&sent).as_ref());
                }
            }
        }
        up.send(random, receiver.ack());
        up.advance().into_iter().for_each(|ack| _ = server.sender.ack(ack));
    }
    let expected = BTreeMap::from_iter(
        server.world.iter().filter_map(|(id, value)| Some((*id, loaded(value)?))),
    );
    assert!(expected.len() > 5);
    assert_eq!(held(&receiver), expected);
}

#[test]
fn either_version_follows_the_other_with_or_without_a_model() {
    for trains in [false, true] {
        follows_the_rules_of_saves::<New, Old>(random_new, trains);
        follows_the_rules_of_saves::<Old, New>(random_old, trains);
        follows_the_rules_of_saves::<New, New>(random_new, trains);
    }
}

fn ship(health: u32) -> New {
    New::Ship { shielded: false, health, position: [1.26, 0.0], ammo: Some(3), cargo: Vec::new() }
}

fn old_ship(hp: u8) -> Old {
    Old::Ship { position: [1.3, 0.0], hp, colour: 7, ammo: Some(3), cargo: Vec::new() }
}

#[test]
fn an_entity_is_absent_and_reported_while_the_type_cannot_hold_it() {
    let mut server = Session::new([(1, ship(50)), (2, New::Drone), (3, New::Rock(1))]);
    server.sender.set_owner(1, true);
    let mut receiver =
        Receiver::<Old>::for_peer(&TypeSchema::of::<New>(), ReplicationOptions::new()).unwrap();
    let mut step = |receiver: &mut Receiver<Old>, health| {
        server.world.insert(1, ship(health));
        receiver.read(&server.packet()).unwrap();
        server.sender.ack(receiver.ack());
        Vec::from_iter(receiver.rejections().iter().map(|(id, error)| format!("{id}: {error}")))
            .join("\n")
    };
    let report = step(&mut receiver, 50);
    assert!(report.starts_with("2: ") && report.contains("Drone"), "{report}");
    assert_eq!(held(&receiver), [(1, old_ship(50)), (3, Old::Rock(1))].into());

    let report = step(&mut receiver, 500);
    assert!(report.contains("1: ") && report.contains("hp"), "{report}");
    assert_eq!((receiver.len(), receiver.despawns()[0].cause), (1, DespawnCause::Incompatible));

    step(&mut receiver, 60);
    assert_eq!(
        (receiver.events(), receiver.get(1)),
        (&[EntityEvent::Spawned(1)][..], Some(&old_ship(60)))
    );
}

#[test]
fn a_change_that_no_value_survives_fails_at_once_and_names_the_field() {
    #[derive(Pack)]
    struct Text {
        heading: String,
    }
    #[derive(Pack)]
    struct More {
        mana: u8,
    }
    fn errors<T: Pack>() -> [String; 3] {
        let peer = TypeSchema::of::<Body>();
        let errors = [
            Translator::<T>::new(&peer).unwrap_err(),
            Receiver::<T>::for_peer(&peer, ReplicationOptions::new()).unwrap_err(),
            InputReceiver::<T>::for_peer(&peer, InputOptions::new()).unwrap_err(),
        ];
        errors.map(|error| error.to_string())
    }
    assert!(
        errors::<Text>().iter().all(|error| error.contains("heading")),
        "{:?}",
        errors::<Text>()
    );
    assert!(errors::<More>().iter().all(|error| error.contains("mana")), "{:?}", errors::<More>());
}

#[test]
fn messages_and_their_deltas_are_translated() {
    let translator = Translator::<Old>::new(&TypeSchema::of::<New>()).unwrap();
    let mut baseline = encode(&ship(9)).unwrap();
    assert_eq!(translator.decode(&baseline), Ok(old_ship(9)));
    assert!(translator.decode(&baseline[..baseline.len() - 1]).is_err());
    assert!(translator.decode(&[&baseline[..], &[0]].concat()).is_err());

    let mut follow = |from, to| {
        translator.decode_delta(&mut baseline, &encode_delta(&ship(from), &ship(to)).unwrap())
    };
    assert!(matches!(follow(9, 200), Err(ReplicationError::Incompatible { .. })));
    assert_eq!(follow(200, 30), Ok(old_ship(30)));
}

#[test]
fn inputs_arrive_exactly_and_one_that_cannot_be_held_is_a_gap() {
    let mut client = InputSender::<New>::new();
    let mut server =
        InputReceiver::<Old>::for_peer(&TypeSchema::of::<New>(), InputOptions::new()).unwrap();
    (1..)
        .zip([ship(1), New::Drone, New::Rock(4)])
        .for_each(|(tick, input)| client.push(tick, &input).unwrap());
    let mut packet = [0; 200];
    let len = client.write(&mut packet).unwrap();
    server.read(&packet[..len]).unwrap();
    assert_eq!(server.rejections()[0].0, 2);
    let expected = [
        InputEvent::Input { tick: 1, value: old_ship(1) },
        InputEvent::Gap(2..=2),
        InputEvent::Input { tick: 3, value: Old::Rock(4) },
    ];
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| server.pop())), expected);
    assert_eq!(client.ack(server.ack()), pack_stream::AckStatus::Accepted);
}

#[test]
fn neither_equal_nor_changed_schemas_allocate_for_a_packet() {
    #[derive(Pack)]
    struct Patched {
        #[pack(default)]
        shield: u8,
        #[delta(scale = 0.01)]
        position: [f32; 3],
    }
    fn allocations<T: Pack>() -> u64 {
        let mut receiver =
            Receiver::<T>::for_peer(&TypeSchema::of::<Body>(), ReplicationOptions::new()).unwrap();
        let mut server = Session::new(circlers(50));
        let mut step = |_| {
            server.circle();
            let packet = server.packet();
            let heap = allocation_counter::measure(|| _ = receiver.read(&packet).unwrap());
            server.sender.ack(receiver.ack());
            heap.count_total
        };
        (0..300).map(&mut step).skip(200).sum()
    }
    assert_eq!([allocations::<Body>(), allocations::<Patched>()], [0, 0]);
}

#[test]
fn a_hostile_schema_buys_neither_memory_nor_time() {
    #[derive(Pack)]
    struct Own {
        x: u8,
    }
    #[derive(Pack)]
    struct Vast {
        x: u8,
        padding: [[[u64; 4096]; 4096]; 64],
    }
    #[derive(Pack)]
    struct Wide {
        x: u8,
        padding: ([u64; 30], [u64; 30], [u64; 30]),
    }
    #[derive(Pack)]
    struct Endless {
        x: u8,
        nothing: Vec<[[(); 4096]; 4096]>,
    }

    let heap = allocation_counter::measure(|| {
        Receiver::<Own>::for_peer(&TypeSchema::of::<Vast>(), ReplicationOptions::new()).unwrap();
        let (wide, options) = (TypeSchema::of::<Wide>(), InputOptions::new().max_input_bytes(16));
        let error = InputReceiver::<Own>::for_peer(&wide, options).unwrap_err();
        assert!(error.to_string().contains("too large"), "{error}");
        let translator = Translator::<Own>::new(&TypeSchema::of::<Endless>()).unwrap();
        let message = encode(&(5u8, vec![(); 60])).unwrap();
        assert!(translator.decode(&message).is_err());
    });
    assert!(heap.bytes_max < 16 << 20, "{heap:?}");
}

#[test]
fn messages_stand_in_for_the_type_at_either_end() {
    let (schema, options, random) =
        (TypeSchema::of::<New>(), ReplicationOptions::new(), &mut Rng::with_seed(2));
    let (mut frames, mut sender) =
        (Frames::for_schema(&schema, options).unwrap(), Sender::for_schema(&schema, options));
    let mut receiver = Receiver::for_schema(&schema, &schema, options, None).unwrap();
    let (mut typed, mut packet) = (Session::new([]), [0; 1200]);
    for tick in 1..100 {
        typed.world.insert(random.u64(..4), random_new(random));
        let world = BTreeMap::from_iter(
            typed.world.iter().map(|(id, value)| (*id, Message(encode(value).unwrap()))),
        );
        frames.push_messages(tick, world.iter().map(|(id, value)| (*id, value))).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        assert_eq!(packet[..len], typed.packet());
        receiver.read(&packet[..len]).unwrap();
        sender.ack(receiver.ack());
        typed.sender.ack(receiver.ack());
        assert_eq!(held(&receiver), world);
    }
    assert_eq!(frames.push_messages(100, [(9, &Message(vec![0xff; 3]))]).unwrap(), [9]);
}

#[test]
fn a_comparison_lists_each_change_and_who_cannot_read_it() {
    let [old, new] = [TypeSchema::of::<Old>(), TypeSchema::of::<New>()];
    assert_eq!(compare(&new, &new).unwrap(), []);
    let changes = compare(&old, &new).unwrap();
    let summary = Vec::from_iter(changes.iter().map(|change| {
        (&*change.path, change.old_cannot_read.is_some(), change.new_cannot_read.is_some())
    }));
    for expected in [
        ("Drone", true, false),
        ("Ship.hp", true, false),
        ("Ship.colour", false, false),
        ("Ship.shielded", false, false),
    ] {
        assert!(summary.contains(&expected), "{expected:?} in {changes:#?}");
    }
    assert!(summary.iter().all(|(path, ..)| !path.contains("cargo") && !path.contains("ammo")));
}
