//! A peer of another version. The input is its schema, and the messages that it then sends as an
//! entity and as inputs.

use pack_core::{TypeSchema, encode};
use pack_stream::{
    Frames, InputEvent, InputOptions, InputReceiver, InputSender, Message, Receiver,
    ReplicationOptions, Sender, Timeline, Translator, compare,
};

use super::schema::{loaded, unsealed};
use crate::laws::{Subject, accepted, assert_round_trip};
use crate::parts::{join, split};
use crate::samples::many;
use crate::types::{Entity, NewUnit, OldUnit};

/// Messages are decoded under the default limits.
pub const MAX_HEAP: u64 = 128 << 20;
const OPTIONS: ReplicationOptions = ReplicationOptions::new().history(1).max_entities(16);

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(reader: u8) -> Vec<Vec<u8>> {
        let seed = |values: &[T]| {
            let messages = values.iter().map(|value| encode(value).unwrap());
            join(reader, &Vec::from_iter([unsealed::<T>()].into_iter().chain(messages)))
        };
        many(30).chunks(3).map(seed).collect()
    }
    [of::<OldUnit>(0), of::<NewUnit>(0), of::<OldUnit>(1), of::<Entity>(2)].concat()
}

pub fn check(input: &[u8]) {
    let (reader, mut parts) = split(input);
    let [schema] = parts.several();
    let Some(peer) = loaded(schema) else { return };
    let messages = Vec::from_iter(parts.take(4).map(|bytes| Message(bytes.into())));
    match reader % 3 {
        0 => read::<NewUnit>(&peer, &messages),
        1 => read::<OldUnit>(&peer, &messages),
        _ => read::<Entity>(&peer, &messages),
    };
}

fn read<T: Subject>(peer: &TypeSchema, messages: &[Message]) -> Option<()> {
    let changes = accepted(compare(peer, &TypeSchema::of::<T>()))?;
    let is_readable = changes.iter().all(|change| change.new_cannot_read.is_none());
    let translator = accepted(Translator::<T>::new(peer));
    assert!(translator.is_some() || !is_readable);
    let translator = translator?;

    let mut receiver = accepted(Receiver::<T>::for_peer(peer, OPTIONS))?;
    let mut frames = accepted(Frames::for_schema(peer, OPTIONS))?;
    let (mut sender, mut timeline) = (Sender::for_schema(peer, OPTIONS), Timeline::new(60.0));
    let mut server = accepted(InputReceiver::<T>::for_peer(peer, InputOptions::new()))?;
    let mut client = accepted(InputSender::for_schema(peer, InputOptions::new()))?;
    let mut packet = vec![0; 1 << 16];
    sender.set_owner(7, true);
    for (tick, message) in (1..).zip(messages) {
        let value =
            accepted(translator.decode(&message.0)).inspect(|value| _ = assert_round_trip(value));
        let expected = value.as_ref().map(encode);

        if frames.push_messages(tick, [(7, message)]).unwrap().is_empty() {
            let len = sender.write(&frames, &mut packet).unwrap();
            accepted(receiver.read(&packet[..len]))?;
            sender.ack(receiver.ack());
            if sender.stats().left_out == 0 && sender.stats().too_large.is_empty() {
                assert_eq!(receiver.get(7).map(encode), expected);
            }
            timeline.observe(&receiver);
            timeline.at(7, tick as f64 - 0.5);
        }
        if client.push_message(tick, message).is_ok() {
            let len = client.write(&mut packet).unwrap();
            accepted(server.read(&packet[..len]))?;
            client.ack(server.ack());
            let input = match server.pop().unwrap() {
                InputEvent::Input { value, .. } => Some(encode(&value)),
                _ => None,
            };
            assert_eq!(input, expected);
        }
    }
    Some(())
}
