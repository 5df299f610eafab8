//! Pins the bytes of `docs/formats/packets.md`, written and read. Each fixture has one message a
//! line, in hex.

use std::collections::BTreeMap;

use pack_core::half_position::{Delivery, HalfPositionReceiver, HalfPositionSender};
use pack_core::{BitWriter, Pack};
use pack_stream::{
    AckStatus, InputEvent, InputReceiver, InputSender, Model, ReplicationOptions, Trainer,
};

use crate::bad_input::checksum;
use crate::support::Session;

pub fn fixture_path(file: &str) -> String {
    format!("{}/tests/replication/golden/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn fixture(name: &str) -> Vec<Vec<u8>> {
    let text = std::fs::read_to_string(fixture_path(&format!("{name}.hex"))).unwrap();
    let byte = |line: &str, at| u8::from_str_radix(&line[at..at + 2], 16).unwrap();
    text.lines().map(|line| (0..line.len()).step_by(2).map(|at| byte(line, at)).collect()).collect()
}

#[track_caller]
fn pinned(name: &str, written: &[Vec<u8>]) {
    assert_eq!(written, fixture(name), "{name}");
}

#[derive(Clone, Debug, PartialEq, Pack)]
struct Unit {
    #[delta(predict = linear)]
    position: [i32; 2],
    #[delta]
    #[pack(bits = 10)]
    ammo: u16,
    target: Option<u8>,
    name: String,
}

fn world(tick: u64) -> BTreeMap<u64, Unit> {
    let unit = |id: u64| {
        let time = if id == 3 { tick.min(4) } else { tick } as i32;
        let position = [time * time * id as i32, 5000 - 37 * time];
        let name = if id == 5 && tick > 6 { "a renamed unit" } else { "a unit" };
        let target = (id == 2 && tick > 4).then_some(tick as u8 / 3);
        (id * id, Unit { position, ammo: 1000 - (tick + id) as u16 / 4, target, name: name.into() })
    };
    (0..12).filter(|&id| id != 7 || !(5..8).contains(&tick)).map(unit).collect()
}

/// 14 ticks of format 1 with a loss, a short budget and late acks: each one's packet, then its ack.
/// A sender that gets those acks writes those packets, and a receiver follows them.
fn pin_session(name: &str, model: Option<&Model<Unit>>) {
    let mut session = Session::with(ReplicationOptions::new().connection(9), model, []);
    let messages = fixture(name);
    for (tick, [packet, ack]) in (0..).zip(messages.as_chunks().0) {
        (session.world, session.budget) = (world(tick), if tick == 9 { 24 } else { 1200 });
        assert_eq!(&session.packet(), packet, "{name}, tick {tick}");
        let ack = pack_core::decode(ack).unwrap();
        // The acks of the first round trip have an offer of format 2 added.
        assert_eq!(session.receiver.ack() == ack, !(1..=2).contains(&tick), "{name}, tick {tick}");
        if tick != 5 {
            session.read(packet);
        }
        assert_ne!(session.sender.ack(ack), AckStatus::Refused);
    }
    assert_eq!(session.tick, 14);
    session.assert_equal();
}

#[test]
fn packets_and_acks() {
    pin_session("packets", None);
}

#[test]
fn a_model_and_its_packets() {
    let mut trainer = Trainer::new(2);
    for tick in 0..40 {
        trainer.push(tick, world(tick).iter().map(|(id, unit)| (*id, unit))).unwrap();
    }
    let shipped = [pack_core::encode(&trainer.finish()).unwrap()];
    pinned("model", &shipped);
    pin_session("modelled_packets", Some(&pack_core::decode(&shipped[0]).unwrap()));
}

#[test]
fn a_packet_built_from_the_specification() {
    #[derive(Pack)]
    struct Hello(u32, Option<u32>, #[pack(varint)] u32, #[pack(varint)] u32);

    let fingerprint = pack_core::fingerprint::<u8>();
    let mut packet = vec![0, 0, 0, 1 << 1 | 1];
    packet.extend(
        pack_core::encode(&Hello((fingerprint ^ fingerprint >> 32) as u32, None, 0, 1)).unwrap(),
    );
    // No repeat, distance 1, tick 3; an inactive slot, gap 0, id 0, the value 200; a complete end.
    let body = "0 1000 000100  1 1000 1 00010011  0001";
    let mut writer = BitWriter::growing(&mut packet);
    body.chars().filter_map(|bit| bit.to_digit(2)).for_each(|bit| writer.write_bits(bit.into(), 1));
    writer.finish().unwrap();
    let check = checksum(&packet[3..]).to_le_bytes();
    packet[..3].copy_from_slice(&check[..3]);

    let mut session = Session::new([(0, 200u8)]);
    session.tick = 2;
    assert_eq!(session.packet(), packet);
    session.read(&packet);
    session.assert_equal();
}

#[test]
fn input_packets_and_acks() {
    let (mut client, mut server) = (InputSender::new(), InputReceiver::new());
    let mut messages = Vec::new();
    for tick in [10, 11, 12, 13, 16, 17] {
        let (value, mut packet) = (world(tick / 2)[&4].clone(), [0; 100]);
        client.push(tick, &value).unwrap();
        let len = client.write(&mut packet).unwrap();
        server.read(&packet[..len]).unwrap();
        assert_eq!(server.pop(), Some(InputEvent::Input { tick, value }));
        if tick == 12 {
            client.ack(server.ack());
        }
        messages.extend([packet[..len].to_vec(), pack_core::encode(&server.ack()).unwrap()]);
    }
    pinned("input", &messages);
}

#[test]
fn half_float_positions() {
    let mut messages = Vec::new();
    for delivery in [Delivery::Reliable, Delivery::Unreliable] {
        let (mut sender, mut receiver) =
            (HalfPositionSender::new(delivery), HalfPositionReceiver::new());
        for position in [100.0, 101.5, 102.25, -7.0].map(|x| [x, -x / 2.0, 0.0]) {
            let bytes = pack_core::encode(&sender.update(position).unwrap()).unwrap();
            receiver.apply(&pack_core::decode(&bytes).unwrap()).unwrap();
            assert_eq!(receiver.position(), Some(position));
            messages.push(bytes);
        }
    }
    pinned("half_position", &messages);
}
