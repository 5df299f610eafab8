//! A receiver's entities between its packets.

#![allow(unsafe_code, reason = "for `no_mangle` alone")]

use std::time::Duration;

use pack_stream::{Message, Timeline};

use crate::call::{answer, run};
use crate::error::{Error, PackError, Result};
use crate::handles;
use crate::message::Schema;
use crate::receiver::Receiving;
use crate::value::{blend, put_list, put_option, put_value};

struct Drawing {
    receiver: i32,
    timeline: Timeline<Message>,
    blender: Blender,
}

struct Blender {
    schema: Schema,
    ends: [Vec<u8>; 2],
}

impl Blender {
    fn put(
        &mut self,
        out: &mut Vec<u8>,
        a: &Message,
        b: &Message,
        t: f64,
        seconds: f64,
    ) -> Result<()> {
        if std::ptr::eq(a, b) && seconds == 0.0 {
            return put_value(out, &self.schema, a);
        }
        for (end, message) in self.ends.iter_mut().zip([a, b]) {
            end.clear();
            put_value(end, &self.schema, message)?;
        }
        blend(out, &self.schema, [&self.ends[0], &self.ends[1]], t, seconds);
        Ok(())
    }
}

fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|error| Error::new(PackError::Argument, error))
}

/// Returns a handle to a timeline of the receiver's entities. It reaches `history` seconds back, and
/// keeps an entity moving for `extrapolation` seconds past its newest value.
#[unsafe(no_mangle)]
pub extern "C" fn pack_timeline_new(
    receiver: i32,
    ticks_a_second: f64,
    history: f64,
    extrapolation: f64,
) -> i32 {
    run(|| {
        if !(ticks_a_second > 0.0 && ticks_a_second.is_finite()) {
            return Err(Error::new(PackError::Argument, "a timeline needs a rate above zero"));
        }
        let timeline = Timeline::for_messages(ticks_a_second)
            .history(duration(history)?)
            .extrapolate(duration(extrapolation)?);
        let schema =
            handles::with(receiver, |receiving: &mut Receiving| Ok(receiving.schema.clone()))?;
        Ok(handles::insert(Drawing {
            receiver,
            timeline,
            blender: Blender { schema, ends: <_>::default() },
        }))
    })
}

/// Takes in the receiver's last packet, which arrived at `now`: seconds on any steady clock. Call it
/// after each.
#[unsafe(no_mangle)]
pub extern "C" fn pack_timeline_observe(timeline: i32, now: f64) -> i32 {
    run(|| {
        handles::with(timeline, |Drawing { receiver, timeline, .. }| {
            handles::with(*receiver, |Receiving { receiver, .. }| {
                timeline.observe_at(receiver, duration(now)?);
                Ok(0)
            })
        })
    })
}

/// Result: the tick to draw at `now`, as an optional `f64`.
#[unsafe(no_mangle)]
pub extern "C" fn pack_timeline_tick_to_draw(timeline: i32, now: f64) -> i32 {
    answer(|out| {
        let tick = handles::with(timeline, |Drawing { timeline, .. }| {
            Ok(timeline.tick_to_draw(duration(now)?))
        })?;
        put_option(out, tick.map(f64::to_le_bytes));
        Ok(())
    })
}

/// Result: the entity at a tick, as an optional value.
#[unsafe(no_mangle)]
pub extern "C" fn pack_timeline_at(timeline: i32, id: u64, tick: f64) -> i32 {
    answer(|out| {
        handles::with(timeline, |Drawing { timeline, blender, .. }| {
            let is_alive = timeline.at_with(id, tick, |_, _, _, _| ()).is_some();
            put_option(out, is_alive.then_some([]));
            timeline
                .at_with(id, tick, |a, b, t, seconds| blender.put(out, a, b, t, seconds))
                .unwrap_or(Ok(()))
        })
    })
}

/// Result: a list of all entities at a tick, each a `u64` id and a value.
#[unsafe(no_mangle)]
pub extern "C" fn pack_timeline_entities(timeline: i32, tick: f64) -> i32 {
    answer(|out| {
        handles::with(timeline, |Drawing { timeline, blender, .. }| {
            put_list(out, timeline.entities_with(tick, |_, _, _, _| ()), |out, (id, ())| {
                out.extend(id.to_le_bytes());
                timeline
                    .at_with(id, tick, |a, b, t, seconds| blender.put(out, a, b, t, seconds))
                    .unwrap_or(Ok(()))
            })
        })
    })
}
