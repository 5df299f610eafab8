//! Pins packet format 2. `tests/golden/python/check_packets.py` reads the same transcript.
//!
//! Each line is a packet as it reached the receiver, and all that the receiver then knows: the
//! packet, its status, the ack, `tick` and `complete_tick`. If it was applied, `id:updated_at:
//! changed_after:CRC-32 of the plain value` follows for each entity, and `-id:cause:tick` for each
//! despawn.

use std::collections::{BTreeMap, VecDeque};

use pack_core::{Pack, TypeSchema, encode};
use pack_stream::{Model, PacketStatus, Receiver, ReplicationOptions, Trainer};

use crate::golden::fixture_path;
use crate::support::{Session, held};

const CONNECTION: u64 = 9;
const TICKS: u64 = 230;

#[derive(Clone, Debug, PartialEq, Pack)]
enum Entity {
    Unit {
        #[delta(scale = 0.5, predict = linear)]
        position: [f32; 2],
        #[quant(bits = 6, min = 0, max = 360, wrap)]
        #[delta]
        heading: f32,
        #[pack(owner_only, range = 1..=100)]
        ammo: Option<u8>,
        name: String,
    },
    Chest(BTreeMap<u16, u32>, Vec<u16>),
    Panel([bool; 20], #[pack(varint)] i32),
    Flag,
}

fn world(tick: u64) -> BTreeMap<u64, Entity> {
    let unit = |id: u64| {
        let time = match id {
            1 => tick.min(40),
            2 => tick.clamp(46, 60),
            _ => tick.min(30) / 3,
        } as f32;
        let (position, heading) = ([time * time / 8.0, 90.0 - 3.0 * time], time * 25.0);
        let name = if id == 1 && tick > 12 { "the first, renamed unit" } else { "the first unit" };
        let ammo = Some(100 - (tick.min(30) / 4) as u8);
        (id, Entity::Unit { position, heading, ammo, name: name.into() })
    };
    let turn = tick.clamp(20, 24) as u16;
    let stock = (turn..turn + 40).map(|key| (key * 3, u32::from(key).pow(4))).collect();
    let log = (turn..turn + if tick < 33 { 12 } else { 150 }).map(|line| line * 331).collect();
    let panel = Entity::Panel(
        std::array::from_fn(|at| at as u64 * 2 < tick.min(19)),
        -(tick.min(8) as i32),
    );
    let mut world: BTreeMap<_, _> = (1..=4).map(unit).collect();
    world.extend([
        (70, Entity::Chest(stock, log)),
        (5000, if tick < 50 { panel } else { Entity::Flag }),
    ]);
    world.retain(|&id, _| id != 4 || !(15..28).contains(&tick));
    world
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn deliver(receiver: &mut Receiver<Entity>, packet: &[u8]) -> String {
    let status = match receiver.read(packet) {
        Ok(PacketStatus::Applied) => "applied",
        Ok(_) => "stale",
        Err(_) => "refused",
    };
    let tick = |tick: Option<u64>| tick.map_or("-".into(), |tick| tick.to_string());
    let mut words = vec![hex(packet), status.into(), hex(&encode(&receiver.ack()).unwrap())];
    words.extend([receiver.tick(), receiver.complete_tick()].map(tick));
    if status == "applied" {
        for (id, entity) in held(receiver) {
            let [at, after] = [receiver.updated_at(id), receiver.changed_after(id)].map(tick);
            words.push(format!(
                "{id}:{at}:{after}:{:08x}",
                crc32fast::hash(&encode(&entity).unwrap())
            ));
        }
        words.extend(
            receiver
                .despawns()
                .iter()
                .map(|gone| format!("-{}:{:?}:{}", gone.id, gone.cause, gone.tick)),
        );
    }
    words.join(" ")
}

/// Late acks, losses, short budgets, a change of owner, an outage of the acks, a reset, and packets
/// that come again, with and without a flipped bit.
fn transcript(model: Option<&Model<Entity>>) -> Vec<String> {
    let mut session = Session::with(ReplicationOptions::new().connection(CONNECTION), model, []);
    let (mut lines, mut packets, mut acks) = (Vec::new(), Vec::new(), VecDeque::new());
    for tick in 0..TICKS {
        session.world = world(tick);
        session.budget = if (44..52).contains(&tick) { 11 } else { 120 };
        session.sender.set_owner(1, (5..22).contains(&tick));
        session.sender.set_visible(3, !(18..26).contains(&tick));
        if tick == 215 {
            session.sender.reset();
        }
        packets.push(session.packet());
        let is_quiet = (66..128).contains(&tick) || (150..205).contains(&tick);
        if ![4, 15, 16, 38, 46].contains(&tick) && (!is_quiet || tick % 16 == 0) {
            lines.push(deliver(&mut session.receiver, &packets[tick as usize]));
        }
        if [12, 148, 220].contains(&tick) {
            let mut again = packets[tick as usize % 128 % 50].clone();
            lines.push(deliver(&mut session.receiver, &again));
            again[0] ^= 1;
            lines.push(deliver(&mut session.receiver, &again));
        }
        acks.push_back(session.receiver.ack());
        if let Some(ack) = (acks.len() > 2).then(|| acks.pop_front()).flatten()
            && !(70..140).contains(&tick)
        {
            session.sender.ack(ack);
        }
    }
    for (id, entity) in &mut session.world {
        if let Entity::Unit { ammo, .. } = entity {
            assert!(ammo.take().is_some(), "{id}");
        }
    }
    session.assert_equal();
    lines
}

#[track_caller]
fn pinned(file: &str, lines: &[String]) {
    let fixture = std::fs::read_to_string(fixture_path(file)).unwrap();
    assert_eq!(fixture.lines().count(), lines.len());
    for (number, (pinned, line)) in (1..).zip(fixture.lines().zip(lines)) {
        assert_eq!(pinned, line, "{file}:{number}");
    }
}

#[test]
fn packets_and_acks() {
    pinned(
        "v2_schema.json",
        &Vec::from_iter(TypeSchema::of::<Entity>().to_json().lines().map(String::from)),
    );
    pinned("v2_packets.txt", &transcript(None));
}

#[test]
fn packets_under_a_model() {
    let mut trainer = Trainer::new(3);
    for tick in 0..60 {
        trainer.push(tick, world(tick).iter().map(|(id, entity)| (*id, entity))).unwrap();
    }
    let lines = transcript(Some(&trainer.finish()));
    let packet = |line: &String| line.split(' ').next().unwrap().into();
    pinned("v2_modelled_packets.hex", &Vec::from_iter(lines.iter().map(packet)));
}
