//! Replays, played as their own type, as a later version of it, and with no type.
//!
//! The input is damage, the five parts of the head, and records. The target adds the checksums,
//! and does the damage afterwards.

use std::io::Cursor;
use std::sync::LazyLock;

use pack_core::{BitReader, Pack, decode_prefix, encode};
use pack_stream::{DynamicReplay, Recorder, RecorderOptions, Replay, ReplayOptions};

use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{join, split};
use crate::samples::{Moving, World, borrowed, many, story};
use crate::types::{Entity, NewUnit, OldUnit};

pub const MAX_HEAP: u64 = 64 << 20;

const START: &[u8] = b"\x89PKR\x02";
const FIRST_START: &[u8] = b"\x89PKR\x01";
const MARKER: &[u8] = b"\xF7rec";
const OPTIONS: ReplayOptions = ReplayOptions::new().max_parts(2000).limits(LIMITS);
/// A sound chunk can hold thousands of frames in each byte.
const MAX_FRAMES: usize = 64;
const UNITS: u8 = 1;
/// The file is of version 1, which has no links.
const VERSION_1: u8 = 4;
/// From the second chunk on, the links are to another recording's first or previous chunk.
const OTHER_FIRST: u8 = 8;
const OTHER_PREVIOUS: u8 = 16;

/// The entities' schema, the events' schema, and the header's schema and value.
type Head = (Vec<u8>, Option<Vec<u8>>, Option<(Vec<u8>, Vec<u8>)>);

/// `frames_before`, `frames`, `first_tick` and `span`; then `body_len`; then `padding`.
#[derive(Pack)]
struct Heading(#[pack(varint)] ([u64; 4], u64, u64));

/// A heading without the body's length.
#[derive(Pack)]
struct Claims(#[pack(varint)] ([u64; 4], u64));

/// An input with no schema gets its type's, so that all mutations go to the chunks.
static SCHEMAS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [recording::<Entity>(0), recording::<OldUnit>(0)].map(|file| take_apart(&file)[1].clone())
});

fn recording<T: Moving>(seed: u64) -> Vec<u8> {
    let (units, options) = (many::<OldUnit>(3), RecorderOptions::new().keyframe_interval(4 + seed));
    let options = if seed % 4 == 3 { options.header(&units[0]).unwrap() } else { options };
    let mut recorder = Recorder::with_options(Vec::new(), options.events::<OldUnit>()).unwrap();
    for (tick, world) in (0..).zip(&story::<T>(seed, 1 + seed % 3, 10)) {
        let events = units.iter().take(if tick % 4 == seed { 2 } else { 0 });
        recorder.push_with_events(tick + tick / 5, borrowed(world), events).unwrap();
    }
    recorder.finish().unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for seed in 0..24 {
        for (kind, file) in [(0, recording::<Entity>(seed)), (UNITS, recording::<OldUnit>(seed))] {
            let mut parts = take_apart(&file);
            let whole = join(kind, &parts);
            assert_eq!(put_together(&whole), file);
            parts[1..3].fill(Vec::new());
            seeds.extend([whole, join(kind, &parts), join(kind, &parts[..parts.len() - 1])]);
            seeds.push(join(
                kind | [VERSION_1, OTHER_FIRST, OTHER_PREVIOUS][seed as usize % 3],
                &parts,
            ));
        }
    }
    seeds
}

fn take_apart(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut parts) = (&file[START.len()..file.len() - 8], Vec::new());
    while let Some(record) = rest.strip_prefix(MARKER) {
        let mut reader = BitReader::new(record);
        let Heading((frames, body_len, padding)) = reader.read().unwrap();
        let len = (reader.bit_position() as usize + if frames[0] > 0 { 48 } else { 0 }).div_ceil(8);
        let (body, after) = record[len + 4..].split_at(body_len as usize);
        if parts.is_empty() {
            let ((schema, events, header), len) = decode_prefix::<Head>(body).unwrap();
            let (header_schema, header) = header.unwrap_or_default();
            parts.extend([Vec::new(), schema, events.unwrap(), header_schema, header]);
            parts.push(body[len..].to_vec());
        } else {
            parts.push([&encode(&Claims((frames, padding))).unwrap(), body].concat());
        }
        rest = &after[4..];
    }
    parts
}

fn put_together(input: &[u8]) -> Vec<u8> {
    let (selector, mut parts) = split(input);
    let [damage, schema, events, header_schema, header, marks] = parts.several();
    let or_stock = |schema: &[u8], kind: u8| match schema {
        [] => SCHEMAS[usize::from(kind)].clone(),
        _ => schema.to_vec(),
    };
    let head: Head = (
        or_stock(schema, selector & UNITS),
        (events.len() != 1).then(|| or_stock(events, UNITS)),
        (!header_schema.is_empty()).then(|| (header_schema.to_vec(), header.to_vec())),
    );
    let start = if selector & VERSION_1 == 0 { START } else { FIRST_START };
    let (head, mut file, mut last_start) =
        ([&encode(&head).unwrap(), marks].concat(), start.to_vec(), 0);
    append(&mut file, start, Claims(([0; 4], 0)), None, &head);
    let mut links = None::<(u32, u16)>;
    for record in parts {
        let Ok((claims, len)) = decode_prefix::<Claims>(record) else { continue };
        last_start = file.len() as u64;
        let own = (start == START && claims.0.0[0] > 0).then(|| links.unwrap_or_default());
        let sum = append(&mut file, &head, claims, own, &record[len..]);
        let first = links.map_or(sum ^ u32::from(selector & OTHER_FIRST), |(first, _)| first);
        links = Some((first, sum as u16 ^ u16::from(selector & OTHER_PREVIOUS)));
    }
    file.extend(last_start.to_le_bytes());
    for &[low, high, flips] in damage.as_chunks().0 {
        let Some(at) = file.len().checked_sub(1 + usize::from(u16::from_le_bytes([low, high])))
        else {
            continue;
        };
        file[at] ^= flips;
        if flips == 0 {
            file.truncate(at);
        }
    }
    file
}

/// A record's checksums also cover `earlier`. Returns the second.
fn append(
    file: &mut Vec<u8>,
    earlier: &[u8],
    Claims((frames, padding)): Claims,
    links: Option<(u32, u16)>,
    body: &[u8],
) -> u32 {
    let heading = Heading((frames, body.len() as u64, padding));
    let heading = links.map_or_else(|| encode(&heading), |links| encode(&(&heading, links)));
    let mut sum = crc32fast::Hasher::new();
    sum.update(earlier);
    file.extend(MARKER);
    for part in [&heading.unwrap(), body] {
        sum.update(part);
        file.extend(part);
        file.extend(sum.clone().finalize().to_le_bytes());
    }
    sum.finalize()
}

pub fn check(input: &[u8]) {
    let file = put_together(input);
    let Some(outline) = inspect(&file) else { return };
    match split(input).0 & 3 {
        UNITS => play::<OldUnit>(&file, &outline),
        3 => play::<NewUnit>(&file, &outline),
        _ => play::<Entity>(&file, &outline),
    }
}

/// The tick and the ids of each frame, if all of them could be read.
type Outline = Option<Vec<(u64, Vec<u64>)>>;

/// Reads the file as a tool would, if it opens.
fn inspect(file: &[u8]) -> Option<Outline> {
    let mut replay = accepted(DynamicReplay::with_options(Cursor::new(file), OPTIONS))?;
    accepted(replay.header());
    assert!(replay.chunks().iter().all(|chunk| chunk.bytes().end <= file.len() as u64));
    let (mut outline, mut sound) = (Vec::<(u64, Vec<u64>)>::new(), true);
    for _ in 0..MAX_FRAMES {
        match accepted(replay.next_frame()) {
            Some(Some(frame)) => {
                let ids: Vec<_> = frame.iter().map(|(id, _)| id).collect();
                assert!(ids.is_sorted_by(|a, b| a < b));
                assert!(outline.last().is_none_or(|&(tick, _)| tick < frame.tick()));
                outline.push((frame.tick(), ids));
            }
            Some(None) => {
                let survey = accepted(replay.survey());
                if sound {
                    let frames = outline.len() as u64;
                    assert_eq!((survey.unwrap().frames, replay.frame_count()), (frames, frames));
                }
                return Some(sound.then_some(outline));
            }
            None => sound = false,
        }
    }
    Some(None)
}

fn play<T: Subject>(file: &[u8], outline: &Outline) {
    let opened = Replay::<T, _>::with_options(Cursor::new(file), OPTIONS);
    let Some(mut replay) = accepted(opened.and_then(Replay::with_events::<NewUnit>)) else {
        return;
    };
    accepted(replay.header::<NewUnit>()).flatten().as_ref().map(assert_round_trip);
    let mut frames = Vec::<(u64, World<T>)>::new();
    for _ in 0..MAX_FRAMES {
        let Some(frame) = accepted(replay.next_frame()) else { continue };
        let Some(frame) = frame else { break };
        frame.events().iter().for_each(|event| drop(assert_round_trip(event)));
        frames.push((frame.tick(), frame.iter().map(|(id, value)| (id, value.clone())).collect()));
    }
    if let Some(outline) = outline {
        for (tick, world) in &frames {
            assert!(outline.contains(&(*tick, world.iter().map(|&(id, _)| id).collect())));
        }
    }
    if let Some((tick, world)) = frames.get(frames.len() / 2) {
        replay.seek(*tick).unwrap();
        let frame = replay.next_frame().unwrap().unwrap();
        assert_eq!(frame.tick(), *tick);
        assert_same::<Vec<_>>(&frame.iter().collect(), &borrowed(world).collect());
        assert_recorded_again(&mut frames);
    }
}

fn assert_recorded_again<T: Subject>(frames: &mut [(u64, World<T>)]) {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    frames.iter().for_each(|(tick, world)| recorder.push(*tick, borrowed(world)).unwrap());
    let mut replay = Replay::<T, _>::open(Cursor::new(recorder.finish().unwrap())).unwrap();
    for (tick, world) in frames {
        world.iter_mut().for_each(|(_, value)| pack_core::snap(value));
        let frame = replay.next_frame().unwrap().unwrap();
        assert_eq!(frame.tick(), *tick);
        assert_same::<Vec<_>>(&frame.iter().collect(), &borrowed(world).collect());
    }
}
