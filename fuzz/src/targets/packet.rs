//! Packets and acks, with and without a model. The input is the steps of a connection.

use std::sync::LazyLock;

use pack_core::{decode_prefix, encode};
use pack_stream::{Model, Trainer, TrainerOptions};

use crate::laws::{Subject, accepted};
use crate::parts::{Parts, first_byte, join, number, split};
use crate::samples::{Moving, World, borrowed, story};
use crate::session::seal::{MIXED_BYTES, V2_MIXED_BYTES, resealed};
use crate::session::{FULL_BUDGET, Session};
use crate::types::{Body, Entity};

pub const MAX_HEAP: u64 = 4 << 20;
const MAX_STEPS: usize = 16;
const SHORT_BUDGET: usize = 34;

// A step's first byte. The rest is its argument.
/// A tick in which nothing is lost.
const ROUND_TRIP: u8 = 0;
/// A tick whose packet is held back, under a budget.
const WRITE: u8 = 1;
/// One of the packets so far, counted from the newest.
const DELIVER: u8 = 2;
const ACK: u8 = 3;
/// The next tick's packet, with some bits flipped and its checksum repaired. Its budget is short if
/// the argument's length is even.
const TAMPER: u8 = 4;
/// A packet of the input's own, with its checksum repaired.
const FORGE: u8 = 5;
/// An ack with a sound check, for a packet's number and lost bits.
const FORGE_ACK: u8 = 6;
/// The argument as it is, as a packet and as an ack.
const NOISE: u8 = 7;
/// Either side is reset or rebuilt.
const RESET: u8 = 8;
/// Packets that are lost: enough to fill the window.
const FLOOD: u8 = 9;
/// The same in format 2, in place of the next tick's packet.
const FORGE_V2: u8 = 10;
/// A tick under a budget, whose packet is acked but never reaches the client.
const LIE: u8 = 11;
/// Several lossless ticks under a budget so short that entities go in pieces.
const TRICKLE: u8 = 12;
const STEP_KINDS: u8 = 13;

/// Worlds to replicate, and a model trained on them.
pub(super) struct Game<T> {
    pub story: Vec<World<T>>,
    pub model: Model<T>,
}

pub(super) static BODIES: LazyLock<Game<Body>> = LazyLock::new(|| Game::new(12));
pub(super) static ENTITIES: LazyLock<Game<Entity>> = LazyLock::new(|| Game::new(4));

impl<T: Moving> Game<T> {
    fn new(entities: u64) -> Self {
        let story = story(4, entities, 60);
        let mut trainer = Trainer::with_options(1, TrainerOptions::new().max_model_bytes(1500));
        for (tick, world) in (0..).zip(&story) {
            trainer.push(tick, borrowed(world)).unwrap();
        }
        Self { story, model: trainer.finish() }
    }

    /// The selector tells whether there is a model, the format, and where in the story to start.
    fn session(&self, selector: u8) -> Session<'_, T> {
        let start = usize::from(selector >> 2) % self.story.len();
        let mut session =
            Session::new(&self.story[start..], (selector & 2 != 0).then_some(&self.model));
        session.keeps_to_format_1 = selector >> 6 == 3;
        session
    }

    fn seeds(&self, selector: u8) -> [Vec<u8>; 4] {
        let (mut session, mut honest) = (self.session(selector), Vec::new());
        for tick in 0..6 {
            session.advance();
            let packet = session.write(if tick < 3 { FULL_BUDGET } else { SHORT_BUDGET });
            assert_eq!(session.key.changed(&packet, <[u8]>::to_vec), packet);
            honest.push(match tick == 0 || session.keeps_to_format_1 {
                true => [&[FORGE], &packet[MIXED_BYTES..]].concat(),
                false => [&[FORGE_V2], &packet[V2_MIXED_BYTES..]].concat(),
            });
            session.deliver(&packet, true);
            session.acknowledge(session.receivers[0].ack(), true);
        }
        let ack = [vec![NOISE], encode(&session.receivers[0].ack()).unwrap()].concat();
        let tampered =
            [&[ROUND_TRIP][..], &[ROUND_TRIP], &[TAMPER, 0, 9, 4], &[DELIVER], &[ACK], &ack];
        let rough = [
            &[ROUND_TRIP][..],
            &[WRITE, 40],
            &[DELIVER],
            &[FLOOD, 66],
            &[FORGE_ACK, 9, 5],
            &[RESET, selector],
        ];
        let in_pieces = [&[TRICKLE, 5][..], &[TAMPER, 0, 20, 1, 0], &[TRICKLE, 7], &[LIE, 40]];
        [
            join(selector, &honest),
            join(selector, &tampered),
            join(selector, &rough),
            join(selector, &in_pieces),
        ]
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let starts = (0..=u8::MAX).step_by(30);
    starts.flat_map(|start| [BODIES.seeds(start), ENTITIES.seeds(start | 1)]).flatten().collect()
}

pub fn check(input: &[u8]) {
    match split(input) {
        (selector, steps) if selector & 1 == 0 => run(BODIES.session(selector), steps),
        (selector, steps) => run(ENTITIES.session(selector), steps),
    }
}

pub(super) fn run<T: Subject>(mut session: Session<'_, T>, steps: Parts<'_>) {
    let mut written = Vec::new();
    for step in steps.take(MAX_STEPS) {
        let (kind, argument) = first_byte(step);
        let (first, rest) = first_byte(argument);
        match kind % STEP_KINDS {
            ROUND_TRIP => {
                session.advance();
                session.round_trip(FULL_BUDGET);
            }
            WRITE => {
                session.advance();
                written.push(session.write(if first == 0 { FULL_BUDGET } else { first.into() }));
            }
            DELIVER => {
                if let Some(packet) = written.iter().nth_back(first.into()) {
                    session.deliver(packet, true);
                }
            }
            ACK => session.acknowledge(session.receivers[0].ack(), true),
            TAMPER => {
                session.advance();
                let packet = session.write([SHORT_BUDGET, FULL_BUDGET][argument.len() % 2]);
                let changed = session.key.changed(&packet, |content| tampered(content, argument));
                session.deliver(&changed, false);
                written.push(packet);
            }
            FORGE => session.deliver(&session.key.packet(argument), false),
            FORGE_ACK => session.acknowledge(session.key.ack(first.into(), number(rest)), false),
            NOISE => {
                session.deliver(argument, false);
                if let Some((ack, len)) = accepted(decode_prefix(argument)) {
                    assert_eq!(encode(&ack).unwrap(), argument[..len]);
                    session.acknowledge(ack, false);
                }
            }
            RESET if first & 8 != 0 => session.rebuild(first & 4 != 0),
            RESET if first & 4 == 0 => session.reset_receiver(),
            RESET => session.sender.reset(),
            FORGE_V2 => {
                session.advance();
                let packet = session.write(FULL_BUDGET);
                session.deliver(&resealed(&packet, argument), false);
            }
            LIE => {
                session.advance();
                let packet = session.write(first.into());
                accepted(session.eavesdropper.read(&packet));
                session.acknowledge(session.eavesdropper.ack(), false);
            }
            TRICKLE => (0..first % 8).for_each(|_| {
                session.advance();
                session.round_trip(SHORT_BUDGET);
            }),
            _ => written.extend((0..first % 70).map(|_| session.write(24)).last()),
        }
    }
    session.assert_recovers();
}

/// `changes` is a signed change of length, then pairs of a place and the bits to flip there.
pub(super) fn tampered(content: &[u8], changes: &[u8]) -> Vec<u8> {
    let (growth, flips) = first_byte(changes);
    let mut content = content.to_vec();
    content.resize(content.len().saturating_add_signed((growth as i8).into()).max(1), 0);
    for &[place, bits] in flips.as_chunks().0 {
        let place = usize::from(place) % content.len();
        content[place] ^= bits;
    }
    content
}
