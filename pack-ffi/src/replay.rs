//! A replay that is played from memory.

#![allow(unsafe_code)]

use std::io::Cursor;

use pack_core::{Limits, TypeSchema};
use pack_stream::{DynamicReplay, Message, Replay, ReplayOptions};

use crate::call::{answer, bytes, run};
use crate::handles;
use crate::message::{Translating, schema_of};
use crate::value::{put_list, put_option};

/// Those of a message. A save's are more than a browser or a phone has.
const OPTIONS: ReplayOptions = ReplayOptions::new().limits(Limits::new());

struct Playing {
    replay: Replay<Message, Cursor<Vec<u8>>, Message>,
    entities: Translating,
    events: Option<Translating>,
    header: Option<(TypeSchema, Message)>,
}

/// Returns a handle to a player of a copy of the file, which any version of the types may have
/// recorded. `event_schema` is 0 to pass over the events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_replay_new(
    schema: i32,
    event_schema: i32,
    file: *const u8,
    len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let file = unsafe { bytes(file, len) };
    run(|| {
        let replay = DynamicReplay::with_options(Cursor::new(file?.to_vec()), OPTIONS)?;
        let entities = Translating::new(schema_of(schema)?, replay.schema().type_schema())?;
        let events = (event_schema != 0)
            .then(|| schema_of(event_schema))
            .transpose()?
            .zip(replay.event_schema());
        let events =
            events.map(|(own, stored)| Translating::new(own, stored.type_schema())).transpose()?;
        let header = replay
            .header_message()
            .map(|(schema, message)| (schema.type_schema().clone(), message));
        Ok(handles::insert(Playing { replay: replay.into_messages(), entities, events, header }))
    })
}

/// Result: the first tick and the last, as an optional pair of `u64`s; the number of frames, as a
/// `u64`; and whether the file was cut short, as a `bool`.
#[unsafe(no_mangle)]
pub extern "C" fn pack_replay_summary(replay: i32) -> i32 {
    answer(|out| {
        handles::with(replay, |Playing { replay, .. }| {
            put_option(out, replay.ticks().map(|_| []));
            out.extend(
                replay
                    .ticks()
                    .into_iter()
                    .flat_map(|ticks| [*ticks.start(), *ticks.end()])
                    .flat_map(u64::to_le_bytes),
            );
            out.extend(replay.frame_count().to_le_bytes());
            out.push(replay.is_truncated().into());
            Ok(())
        })
    })
}

/// Result: the recorder's header, as an optional value of that schema.
#[unsafe(no_mangle)]
pub extern "C" fn pack_replay_header(replay: i32, schema: i32) -> i32 {
    answer(|out| {
        let own = schema_of(schema)?;
        handles::with(replay, |Playing { header, .. }| {
            put_list(out, header, |out, (stored, message)| {
                Translating::new(own.clone(), stored)?.put(out, &message.0)
            })
        })
    })
}

/// Result: nothing after the last frame. Otherwise the next one: its `u64` tick; a list of entities,
/// each a `u64` id and a value; and a list of events. After an error, it goes on past the cause.
#[unsafe(no_mangle)]
pub extern "C" fn pack_replay_next(replay: i32) -> i32 {
    answer(|out| {
        handles::with(replay, |Playing { replay, entities, events, .. }| {
            let Some(frame) = replay.next_frame()? else { return Ok(()) };
            out.extend(frame.tick().to_le_bytes());
            put_list(out, frame, |out, (id, message)| {
                out.extend(id.to_le_bytes());
                entities.put(out, &message.0)
            })?;
            let events =
                frame.events().iter().filter_map(|message| Some((events.as_ref()?, message)));
            put_list(out, events, |out, (events, message)| events.put(out, &message.0))
        })
    })
}

/// Makes the first frame at or after `tick` the next.
#[unsafe(no_mangle)]
pub extern "C" fn pack_replay_seek(replay: i32, tick: u64) -> i32 {
    run(|| handles::with(replay, |Playing { replay, .. }| Ok(replay.seek(tick).map(|()| 0)?)))
}
