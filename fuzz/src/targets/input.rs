//! A client's input packets, and their acks. The input is the steps of a connection.

use std::iter::from_fn;
use std::sync::LazyLock;

use pack_core::{Pack, decode, decode_prefix, encode};
use pack_stream::{InputEvent, InputOptions, InputReceiver, InputSender, PacketStatus};

use super::packet::tampered;
use crate::laws::{Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{first_byte, join, number, split};
use crate::samples::{Moving, story};
use crate::session::seal::{MIXED_BYTES, checksum};
use crate::types::{Body, Entity};

pub const MAX_HEAP: u64 = 4 << 20;
const MAX_STEPS: usize = 16;
const OPTIONS: InputOptions = InputOptions::new().redundancy(4).max_queued(12);

// A step's first byte. The rest is its argument. All but the last three start with a tick.
const ROUND_TRIP: u8 = 0;
const LOSE: u8 = 1;
/// The packet, with some bits flipped and its checksum repaired.
const TAMPER: u8 = 2;
/// A packet of the input's own, with its checksum repaired.
const FORGE: u8 = 3;
/// An ack with a sound check, for a tick.
const FORGE_ACK: u8 = 4;
/// The argument as it is, as a packet and as an ack.
const NOISE: u8 = 5;
const STEP_KINDS: u8 = 6;

static BODIES: LazyLock<Vec<Body>> = LazyLock::new(inputs);
static ENTITIES: LazyLock<Vec<Entity>> = LazyLock::new(inputs);

#[derive(Pack)]
struct OpenAck(#[pack(varint)] Option<u64>, u16);

/// A few ticks of each of many entities.
fn inputs<T: Moving>() -> Vec<T> {
    let ticks = |seed| story::<T>(seed, 2, 5).into_iter().filter_map(|mut world| world.pop());
    (0..60).flat_map(ticks).map(|(_, value)| value).collect()
}

fn sealed(content: &[u8]) -> Vec<u8> {
    [&checksum(content).to_le_bytes()[..MIXED_BYTES], content].concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, inputs: &[T]) -> [Vec<u8>; 2] {
        let mut link = Link::new(&inputs[usize::from(selector)..]);
        let packet = [(); 3].map(|()| link.tick(0))[2].clone();
        assert_eq!(sealed(&packet[MIXED_BYTES..]), packet);
        let steps = [&[ROUND_TRIP][..], &[LOSE, 2], &[TAMPER, 0, 9, 4], &[FORGE_ACK, 2], &[NOISE]];
        [join(selector, &[[&[FORGE], &packet[MIXED_BYTES..]].concat()]), join(selector, &steps)]
    }
    (0..250).step_by(10).flat_map(|at| [of(at, &BODIES), of(at + 1, &ENTITIES)]).flatten().collect()
}

pub fn check(input: &[u8]) {
    let (selector, steps) = split(input);
    let (start, steps) = (usize::from(selector), steps.take(MAX_STEPS));
    match selector & 1 {
        0 => Link::new(&BODIES[start..]).run(steps),
        _ => Link::new(&ENTITIES[start..]).run(steps),
    }
}

struct Link<'a, T> {
    inputs: &'a [T],
    tick: u64,
    sender: InputSender<T>,
    /// The second is spared the packets that are refused.
    receivers: [InputReceiver<T>; 2],
    newest: Option<u64>,
    /// No forged packet has been accepted.
    honest: bool,
}

impl<'a, T: Subject> Link<'a, T> {
    fn new(inputs: &'a [T]) -> Self {
        let sender = InputSender::with_options(OPTIONS);
        let receivers = [(); 2].map(|()| InputReceiver::with_options(OPTIONS));
        Self { inputs, tick: 0, sender, receivers, newest: None, honest: true }
    }

    fn input(&self, tick: u64) -> &'a T {
        &self.inputs[tick as usize % self.inputs.len()]
    }

    fn tick(&mut self, skipped: u8) -> Vec<u8> {
        self.tick += 1 + u64::from(skipped);
        self.sender.push(self.tick, self.input(self.tick)).unwrap();
        let mut packet = vec![0; 1200];
        let len = self.sender.write(&mut packet).unwrap();
        packet[..len].to_vec()
    }

    fn run<'s>(mut self, steps: impl Iterator<Item = &'s [u8]>) {
        for step in steps {
            let (kind, argument) = first_byte(step);
            match kind % STEP_KINDS {
                ROUND_TRIP => {
                    let packet = self.tick(first_byte(argument).0);
                    let applied = self.deliver(&packet, true);
                    assert!(!applied || !self.honest || self.newest == Some(self.tick));
                    self.sender.ack(self.receivers[0].ack());
                }
                LOSE => drop(self.tick(first_byte(argument).0)),
                TAMPER => {
                    let content = tampered(&self.tick(0)[MIXED_BYTES..], argument);
                    self.deliver(&sealed(&content), false);
                }
                FORGE => drop(self.deliver(&sealed(argument), false)),
                FORGE_ACK => {
                    let tick = number(argument);
                    let ack = OpenAck(Some(tick), checksum(&tick.to_le_bytes()) as u16);
                    self.sender.ack(decode(&encode(&ack).unwrap()).unwrap());
                }
                _ => {
                    self.deliver(argument, false);
                    if let Some((ack, _)) = accepted(decode_prefix(argument)) {
                        self.sender.ack(ack);
                    }
                }
            }
        }
    }

    /// Returns whether the packet was applied.
    fn deliver(&mut self, packet: &[u8], honest: bool) -> bool {
        let [receiver, twin] = &mut self.receivers;
        let applied = accepted(receiver.read(packet)) == Some(PacketStatus::Applied);
        if applied {
            assert_eq!(twin.read(packet), Ok(PacketStatus::Applied));
            self.honest &= honest;
        }
        assert_eq!(receiver.ack(), twin.ack());
        let [events, expected] =
            [receiver, twin].map(|of| from_fn(|| of.pop()).collect::<Vec<_>>());
        assert_same(&events, &expected);
        assert_eq!(applied, !events.is_empty());
        for event in events {
            let ticks = match event {
                InputEvent::Gap(ticks) => ticks,
                InputEvent::Input { tick, value } => {
                    assert_round_trip(&value);
                    assert!(!self.honest || encode(&value) == encode(self.input(tick)));
                    tick..=tick
                }
                _ => unreachable!("a kind of event that this target does not know"),
            };
            assert!(Some(*ticks.start()) > self.newest && !ticks.is_empty());
            self.newest = Some(*ticks.end());
        }
        applied
    }
}
