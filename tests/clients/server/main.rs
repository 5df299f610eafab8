//! The Rust side of the other languages' tests, which `.ci/clients` runs.
//!
//! With a folder, it writes there what Rust makes of a game, for them to match. With none, it takes a
//! client's input packets, a line each, and answers with acks. Bytes are in hexadecimal.

mod game;
#[path = "../../shared/network.rs"]
#[allow(dead_code, reason = "it is shared")]
mod network;
mod zoo;

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use pack_core::{Pack, TypeSchema, encode};
use pack_stream::{
    Frames, InputEvent, InputReceiver, Model, PacketStatus, Receiver, Recorder, RecorderOptions,
    Replay, ReplicationOptions, Sender, Timeline, Trainer,
};

use self::game::{Entity, Input, OldEntity, Pose};
use self::network::{Network, Weather};

const TICKS: u64 = 200;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn message<T: Pack>(value: &T) -> String {
    hex(&encode(value).unwrap())
}

/// Such as `1:0a,2:0b`.
fn listed(entities: impl Iterator<Item = (u64, String)>) -> String {
    Vec::from_iter(BTreeMap::from_iter(entities).iter().map(|(id, value)| format!("{id}:{value}")))
        .join(",")
}

fn borrowed<T>(world: &[(u64, T)]) -> impl Iterator<Item = (u64, &T)> {
    world.iter().map(|(id, value)| (*id, value))
}

/// A line for each packet that arrives: when, the packet, whether it applied, the ack, the entities,
/// the number that are rejected, the tick to draw, and the entities then.
fn lossy_run<W: Pack, R: Pack>(
    world: fn(u64) -> Vec<(u64, W)>,
    model: Option<&Model<W>>,
) -> String {
    let (peer, options) = (TypeSchema::of::<W>(), ReplicationOptions::new().connection(77));
    let mut receiver = match model {
        Some(model) => Receiver::<R>::for_peer_with_model(&peer, options, &encode(model).unwrap()),
        None => Receiver::for_peer(&peer, options),
    }
    .unwrap();
    let (mut frames, mut sender) = (Frames::new(), Sender::with_options(options, model));
    let (random, weather) =
        (&mut fastrand::Rng::with_seed(4), Weather { loss: 0.15, duplication: 0.1, delay: (1, 4) });
    let (mut down, mut up, mut lines) =
        (Network::new(weather), Network::new(weather), String::new());
    let mut timeline = Timeline::new(64.0).extrapolate(Duration::from_millis(125));
    for tick in 0..TICKS {
        let mut packet = [0; 400];
        assert_eq!(frames.push(tick, borrowed(&world(tick))), Ok(vec![]));
        let len = sender.write(&frames, &mut packet).unwrap();
        down.send(random, packet[..len].to_vec());
        for packet in down.advance() {
            let (applied, now) =
                (receiver.read(&packet).unwrap() == PacketStatus::Applied, tick as f64 / 64.0);
            timeline.observe_at(&receiver, Duration::from_secs_f64(now));
            let drawn = timeline.tick_to_draw(Duration::from_secs_f64(now)).unwrap();
            lines += &format!(
                "{now} {} {applied} {} {} {} {drawn} {}\n",
                hex(&packet),
                message(&receiver.ack()),
                listed(receiver.iter().map(|(id, value)| (id, message(value)))),
                receiver.rejections().len(),
                listed(timeline.entities_at(drawn).map(|(id, value)| (id, message(&value)))),
            );
        }
        up.send(random, receiver.ack());
        up.advance().into_iter().for_each(|ack| _ = sender.ack(ack));
    }
    assert!(receiver.len() >= 4 && receiver.get(u64::MAX).is_some() == (world(0).len() > 4));
    lines
}

/// The newer version's replay, and a line for each frame as the older plays it: the tick, the
/// entities and the events.
fn replay() -> (Vec<u8>, String) {
    let options = RecorderOptions::new().keyframe_interval(16).header(&game::pose(1, 2)).unwrap();
    let mut recorder = Recorder::with_options(Vec::new(), options.events::<Vec<String>>()).unwrap();
    for tick in (10..100).step_by(2) {
        let events = vec![vec![tick.to_string()]; tick as usize % 3];
        recorder.push_with_events(tick, borrowed(&game::ships(tick)), &events).unwrap();
    }
    let (file, mut lines) = (recorder.finish().unwrap(), String::new());
    let mut replay = Replay::<OldEntity, _>::open(Cursor::new(&file))
        .unwrap()
        .with_events::<Vec<String>>()
        .unwrap();
    while let Some(frame) = replay.next_frame().unwrap() {
        let entities = listed(frame.iter().map(|(id, value)| (id, message(value))));
        lines += &format!("{} {entities} {}\n", frame.tick(), frame.events().concat().join(","));
    }
    (file, lines)
}

fn write_fixtures(folder: &Path) {
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.join(name), bytes).unwrap();
    for (name, schema) in [
        ("Zoo", TypeSchema::of::<zoo::Zoo>()),
        ("Team", TypeSchema::of::<zoo::Team>()),
        ("Chain", TypeSchema::of::<zoo::Chain>()),
        ("Chat", TypeSchema::of::<Vec<String>>()),
        ("Entity", TypeSchema::of::<Entity>()),
        ("OldEntity", TypeSchema::of::<OldEntity>()),
        ("Pose", TypeSchema::of::<Pose>()),
        ("Input", TypeSchema::of::<Input>()),
    ] {
        write(&format!("{name}.schema"), &schema.to_bytes());
    }
    write("zoo.message", &encode(&zoo::zoo()).unwrap());
    write("header.message", &encode(&game::pose(1, 2)).unwrap());

    let mut trainer = Trainer::new(4);
    (0..60).for_each(|tick| _ = trainer.push(tick, borrowed(&game::world(tick))).unwrap());
    let model = trainer.finish();
    write("Entity.model", &encode(&model).unwrap());
    write("plain.run", lossy_run::<_, Entity>(game::world, None).as_bytes());
    write("patched.run", lossy_run::<_, OldEntity>(game::world, Some(&model)).as_bytes());
    write("ships.run", lossy_run::<_, Entity>(game::ships, None).as_bytes());
    let poses = |tick| (0..4).map(|id| (id, game::pose(id, tick))).collect();
    write("poses.run", lossy_run::<_, Pose>(poses, None).as_bytes());

    let (file, frames) = replay();
    write("match.replay", &file);
    write("match.frames", frames.as_bytes());
}

/// It fails unless it gets just the inputs that the clients are to send.
fn serve_inputs() {
    let mut inputs = InputReceiver::<Input>::new();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let byte = |at| u8::from_str_radix(&line[at..at + 2], 16).unwrap();
        inputs.read(&Vec::from_iter((0..line.len()).step_by(2).map(byte))).unwrap();
        println!("{}", message(&inputs.ack()));
    }
    for tick in 1..=TICKS {
        let mut value = Input { stick: [tick as f32 / 256.0, -1.0], slot: (tick / 7 % 10) as u8 };
        pack_core::snap(&mut value);
        assert_eq!(inputs.pop(), Some(InputEvent::Input { tick, value }));
    }
    assert_eq!(inputs.pop(), None);
}

fn main() {
    std::env::args_os().nth(1).map_or_else(serve_inputs, |folder| write_fixtures(folder.as_ref()));
}
