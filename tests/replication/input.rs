//! A client's inputs, and prediction on top of them.

use std::collections::BTreeMap;

use fastrand::Rng;
use pack_core::Pack;
use pack_stream::{AckStatus, Frames, InputEvent, InputOptions, InputReceiver, InputSender};
use pack_stream::{PacketStatus, Receiver, ReplicationError, Sender};

use crate::bad_input::{checksum, mutated};
use crate::damage::survives;
use crate::network::{Network, Weather};
use crate::support::snapped;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pack)]
struct Controls {
    #[quant(axis)]
    #[delta]
    stick: [f32; 2],
    jump: bool,
}

impl Controls {
    fn wander(&mut self, random: &mut Rng) {
        if random.bool() {
            self.stick = self.stick.map(|axis| (axis + random.f32() * 0.2 - 0.1).clamp(-1.0, 1.0));
        }
        self.jump = random.u8(..20) == 0;
    }
}

fn write<T: Pack>(sender: &mut InputSender<T>) -> Vec<u8> {
    let mut packet = [0; 500];
    let len = sender.write(&mut packet).unwrap();
    packet[..len].to_vec()
}

fn drain<T>(receiver: &mut InputReceiver<T>) -> Vec<InputEvent<T>> {
    std::iter::from_fn(|| receiver.pop()).collect()
}

#[test]
fn each_tick_arrives_once_in_order_or_is_reported_as_a_gap() {
    let mut gaps = 0;
    for seed in 0..10 {
        let (mut random, options) = (Rng::with_seed(seed), InputOptions::new().redundancy(4));
        let (mut client, mut server) =
            (InputSender::with_options(options), InputReceiver::with_options(options));
        let weather = Weather { loss: 0.6, duplication: 0.2, delay: (1, 6) };
        let (mut up, mut down) = (Network::new(weather), Network::new(weather));
        let (mut controls, mut sent, mut events) =
            (Controls::default(), BTreeMap::new(), Vec::new());
        for tick in 100..600 {
            if tick == 580 {
                up.weather = Weather::CLEAR;
            }
            if tick % 7 != 0 {
                controls.wander(&mut random);
                client.push(tick, &controls).unwrap();
                sent.insert(tick, snapped(&controls));
            }
            up.send(&mut random, write(&mut client));
            for packet in up.advance() {
                server.read(&packet).unwrap();
            }
            events.extend(drain(&mut server));
            down.send(&mut random, server.ack());
            down.advance()
                .into_iter()
                .for_each(|ack| assert_ne!(client.ack(ack), AckStatus::Refused));
        }
        for event in events {
            match event {
                InputEvent::Input { tick, value } => {
                    assert_eq!(sent.pop_first(), Some((tick, value)))
                }
                InputEvent::Gap(ticks) => {
                    assert!(ticks.contains(sent.keys().next().unwrap()));
                    sent.retain(|tick, _| !ticks.contains(tick));
                    gaps += 1;
                }
                _ => panic!("{event:?}"),
            }
        }
        assert!(sent.is_empty());
    }
    assert!(gaps > 10);
}

#[test]
fn a_repeated_input_costs_a_bit() {
    let mut client = InputSender::new();
    client.push(0, &Controls::default()).unwrap();
    let one = write(&mut client).len();
    (1..25).for_each(|tick| client.push(tick, &Controls::default()).unwrap());
    assert!(write(&mut client).len() <= one + 4);
}

#[test]
fn a_short_buffer_leaves_out_the_oldest() {
    let (mut client, mut server) = (InputSender::new(), InputReceiver::<u64>::new());
    (1..=9).for_each(|tick| client.push(tick, &tick).unwrap());
    assert!(matches!(client.write(&mut [0; 9]), Err(ReplicationError::BudgetTooSmall { .. })));
    let mut packet = [0; 20];
    let len = client.write(&mut packet).unwrap();
    server.read(&packet[..len]).unwrap();
    assert_eq!(
        drain(&mut server),
        [InputEvent::Gap(1..=8), InputEvent::Input { tick: 9, value: 9 }]
    );
}

#[test]
fn a_full_queue_holds_inputs_back_and_loses_none() {
    let mut client = InputSender::new();
    let mut server = InputReceiver::<u8>::with_options(InputOptions::new().max_queued(2));
    (0..5).for_each(|tick| client.push(tick, &1u8).unwrap());
    for ticks in [0..2, 2..4, 4..5] {
        assert_eq!(server.read(&write(&mut client)), Ok(PacketStatus::Applied));
        client.ack(server.ack());
        assert_eq!(
            drain(&mut server),
            ticks.map(|tick| InputEvent::Input { tick, value: 1 }).collect::<Vec<_>>()
        );
    }
}

#[test]
fn old_ticks_other_types_and_traffic_from_before_a_reset_are_refused() {
    let (mut client, mut server) = (InputSender::new(), InputReceiver::<u8>::new());
    client.push(5, &1u8).unwrap();
    assert_eq!(client.push(5, &1), Err(ReplicationError::TickNotRising { tick: 5, newest: 5 }));
    let packet = write(&mut client);
    assert_eq!(InputReceiver::<i8>::new().read(&packet), Err(ReplicationError::TypeMismatch));
    server.read(&packet).unwrap();
    assert_eq!(server.read(&packet), Ok(PacketStatus::Stale));
    let ack = server.ack();

    client.reset();
    server.reset();
    (0..9).for_each(|tick| client.push(tick, &2).unwrap());
    assert_eq!(server.read(&packet), Err(ReplicationError::Unrecognized));
    server.read(&write(&mut client)).unwrap();
    assert_eq!(client.ack(ack), AckStatus::Refused);
    assert_eq!(server.peek(), Some(&InputEvent::Input { tick: 0, value: 2 }));
}

#[test]
fn no_cut_or_flipped_bit_makes_an_acceptable_ack() {
    let (mut client, mut server) = (InputSender::new(), InputReceiver::<u8>::new());
    (300..310).for_each(|tick| client.push(tick, &7u8).unwrap());
    server.read(&write(&mut client)).unwrap();
    let bytes = pack_core::encode(&server.ack()).unwrap();
    survives(&bytes, 0, |damaged| {
        let Ok(ack) = pack_core::decode(damaged) else { return false };
        assert!(damaged == bytes || client.ack(ack) != AckStatus::Accepted, "{damaged:?}");
        true
    });
    assert_eq!(client.ack(server.ack()), AckStatus::Accepted);
}

#[test]
fn damaged_and_forged_packets_do_no_harm() {
    let (mut random, mut client, mut controls) =
        (Rng::with_seed(4), InputSender::new(), Controls::default());
    for tick in 0..20 {
        controls.wander(&mut random);
        client.push(tick, &(controls, "go".repeat(tick as usize / 8))).unwrap();
    }
    let packet = write(&mut client);
    let mut server = InputReceiver::<(Controls, String)>::new();
    for len in 0..packet.len() {
        assert_eq!(server.read(&packet[..len]), Err(ReplicationError::Unrecognized));
    }
    let mut refused = 0;
    for _ in 0..2000 {
        let mut forged = mutated(&mut random, &packet, 3);
        assert!(forged == packet || server.read(&forged) == Err(ReplicationError::Unrecognized));
        let check = checksum(&forged[3..]).to_le_bytes();
        forged[..3].copy_from_slice(&check[..3]);
        let mut server = InputReceiver::<(Controls, String)>::new();
        let heap = allocation_counter::measure(|| {
            if server.read(&forged).is_err() {
                assert_eq!((server.pop(), server.ack()), Default::default());
                refused += 1;
            }
        });
        assert!(heap.bytes_max < 1 << 20);
    }
    assert!(refused > 100);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pack)]
struct Car {
    #[delta(scale = 0.001, predict = linear)]
    position: [f32; 2],
    #[delta(scale = 0.001)]
    velocity: [f32; 2],
    /// The tick of the last input that went into it.
    #[delta(predict = linear)]
    driven: u64,
}

/// Whether each side snaps its inputs, and its state.
#[derive(Clone, Copy)]
struct Snapping(bool, bool);

fn drive(car: &mut Car, controls: &Controls, Snapping(input, state): Snapping) {
    let controls = if input { snapped(controls) } else { *controls };
    for axis in 0..2 {
        let drag = if controls.jump { 0.5 } else { 0.99 };
        car.velocity[axis] = car.velocity[axis] * drag + controls.stick[axis] / 6.0;
        car.position[axis] += car.velocity[axis] / 60.0;
    }
    car.driven += 1;
    if state {
        pack_core::snap(car);
    }
}

/// Plays 10,000 ticks under loss, rolling back to each state that the server sends. Returns the
/// ticks at which the client's prediction was not the server's state, bit for bit.
fn mispredictions(snapping: Snapping) -> usize {
    const TICKS: usize = 10_000;
    let (mut random, mut controls) = (Rng::with_seed(6), Controls::default());
    let weather = Weather { loss: 0.3, duplication: 0.1, delay: (2, 6) };
    let (mut up, mut down) = (Network::new(weather), Network::new(weather));
    let (mut input_sender, mut input_receiver) = (InputSender::new(), InputReceiver::new());
    let (mut frames, mut sender, mut receiver) =
        (Frames::new(), Sender::new(), Receiver::<Car>::new());
    let (mut client, mut server) = (Car::default(), Car::default());
    let (mut inputs, mut predicted, mut actual, mut rollbacks) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    for tick in 0..TICKS + 50 {
        if tick < TICKS {
            controls.wander(&mut random);
            input_sender.push(tick as u64, &controls).unwrap();
            inputs.push(controls);
            drive(&mut client, &controls, snapping);
            predicted.push(client);
        }
        up.send(&mut random, (write(&mut input_sender), receiver.ack()));

        for (packet, ack) in up.advance() {
            input_receiver.read(&packet).unwrap();
            sender.ack(ack);
        }
        for event in drain::<Controls>(&mut input_receiver) {
            let InputEvent::Input { value, .. } = event else { panic!("{event:?}") };
            drive(&mut server, &value, snapping);
            actual.push(server);
        }
        frames.push(tick as u64, [(0, &server)]).unwrap();
        let mut packet = [0; 64];
        let len = sender.write(&frames, &mut packet).unwrap();
        down.send(&mut random, (packet[..len].to_vec(), input_receiver.ack()));

        for (packet, ack) in down.advance() {
            input_sender.ack(ack);
            if receiver.read(&packet).unwrap() == PacketStatus::Applied {
                client = *receiver.get(0).unwrap();
                let unconfirmed = &inputs[client.driven as usize..];
                unconfirmed.iter().for_each(|controls| drive(&mut client, controls, snapping));
                rollbacks += 1;
            }
        }
    }
    assert!(rollbacks > 4000 && actual.len() == TICKS);
    let bits = |car: &Car| [car.position, car.velocity].map(|pair| pair.map(f32::to_bits));
    predicted.iter().zip(&actual).filter(|(a, b)| bits(a) != bits(b)).count()
}

#[test]
fn a_predicting_client_matches_its_server_only_if_both_snap_input_and_state() {
    assert_eq!(mispredictions(Snapping(true, true)), 0);
    for snapping in [Snapping(false, true), Snapping(true, false)] {
        assert!(mispredictions(snapping) > 5000);
    }
}
